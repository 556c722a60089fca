"""Rewritings of a model that keep the answer to every question."""

from tree import mapped, var, walk, without_inlines

AWKWARD = ["accepted", "top_speed", "endless", "progress_bar", "u", "index_", "a_1_b", "Now"]


def mentions(model, *words):
    return any(word in node for node in walk(model) for word in words)


def has_priorities(model):
    return mentions(model, "set_priority", "_priority") or any(
        (n[0] == "proctype" and n[4]) or (n[0] == "run" and n[3]) for n in walk(model))


def can_be_interrupted(model):
    return has_priorities(model) or mentions(model, "unless") or any(
        node[0] == "proctype" and node[5] is not None for node in model)


def renamed(model):
    old = sorted({node[2] for node in walk(model) if node[0] == "declare"})
    new = dict(zip(old, AWKWARD + [f"long_name_{name}" for name in old]))
    return mapped(model, lambda node: tuple(
        new.get(part, part) if isinstance(part, str) else part for part in node))


def with_temporaries(model):
    """Each assigned value passes through a local."""
    if can_be_interrupted(model) or mentions(model, "mtype"):
        return model

    def change(node):
        if node[0] == "set" and not node[1][1].startswith("alias"):
            return ("atomic", [("set", var("passing"), node[2]), ("set", node[1], var("passing")),
                               ("set", var("passing"), 0)])
        if node[0] == "proctype":
            return (*node[:6], [("declare", "int", "passing", None, None), *node[6]])
        return node
    return mapped(model, change)


def with_bystanders(model):
    """Processes that count by themselves make a search so large that it is reduced."""
    if can_be_interrupted(model) or mentions(model, "_nr_pr", "run", "at"):
        return model
    counting = ("for", var("tick"), 1, 12, [("guard", 1)])
    return model + [("proctype", "bystander", 2, [], None, None,
                     [("declare", "byte", "tick", None, None), counting])]


REWRITINGS = {"as_is": lambda model: model, "renamed": renamed, "inlined": without_inlines,
              "temporaries": with_temporaries, "bystanders": with_bystanders}
