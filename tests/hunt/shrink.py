"""Makes a model smaller for as long as it keeps showing a fault."""

from tree import text

WITH_BODY = ("block", "atomic", "d_step", "unless", "for", "each")


def contents(node):
    """The sequences of statements that could stand in a statement's place."""
    if isinstance(node, tuple) and node[0] in ("if", "do"):
        return node[1]
    if isinstance(node, tuple) and node[0] in WITH_BODY:
        return [part for part in node if isinstance(part, list)]
    return [[node[2]]] if isinstance(node, tuple) and node[0] == "label" else []


def cuts(tree):
    """Trees with one thing less, the larger cuts first."""
    if isinstance(tree, list):
        for i, part in enumerate(tree):
            for stand_in in [[]] * (len(tree) > 1) + contents(part):
                yield tree[:i] + stand_in + tree[i + 1:]
    elif isinstance(tree, tuple) and tree[0] in ("op", "unary", "choose"):
        yield from (part for part in tree[1:] if not isinstance(part, str))
    elif isinstance(tree, tuple) and tree[0] == "set":
        yield ("set", tree[1], 1)
    elif isinstance(tree, tuple) and tree[0] == "temporal":
        return
    for i, part in enumerate(tree if isinstance(tree, (list, tuple)) else ()):
        for smaller in cuts(part):
            yield type(tree)([*tree[:i], smaller, *tree[i + 1:]])


def shrink(model, shows_fault):
    start, shrunk = 0, False
    while True:
        for i, smaller in enumerate(cuts(model)):
            if i >= start and len(text(smaller)) < len(text(model)) and shows_fault(smaller):
                model, start, shrunk = smaller, i, True
                break
        else:
            if not shrunk:
                return model
            start, shrunk = 0, False
