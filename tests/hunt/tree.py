"""Promela as nested tuples, and its text. `text` is the list of every kind of node.

A node is a tuple that starts with its kind, a number stands for itself, and every sequence is a
list. A reference is ("var", name, index or None, reference to a field or None).
"""


def var(name, index=None, field=None):
    return ("var", name, index, field)


def joined(operator, parts, otherwise):
    if len(parts) < 2:
        return parts[0] if parts else otherwise
    half = len(parts) // 2
    return ("op", operator, joined(operator, parts[:half], 0), joined(operator, parts[half:], 0))


def one_of(expressions, rows):
    """The condition that the expressions have the values of one of the rows."""
    return joined("||", [joined("&&", [("op", "==", *pair) for pair in zip(expressions, row)], 1)
                         for row in sorted(rows)], 0)


def walk(tree):
    """Every node, outer ones first."""
    if isinstance(tree, tuple):
        yield tree
    if isinstance(tree, (tuple, list)):
        for part in tree:
            yield from walk(part)


def mapped(tree, change):
    """A copy in which `change` has replaced each node, inner ones first."""
    if isinstance(tree, list):
        return [mapped(part, change) for part in tree]
    if isinstance(tree, tuple):
        return change(tuple(mapped(part, change) for part in tree))
    return tree


def without_inlines(model):
    inlines = {}

    def expand(node):
        if node[0] != "call":
            return node
        _, _, parameters, body = inlines[node[1]]
        values = {var(name): value for name, value in zip(parameters, node[2], strict=True)}
        return ("block", mapped(body, lambda n: values.get(var(n[1]), n) if n[0] == "var" else n))

    units = []
    for unit in model:
        unit = mapped(unit, expand)
        if unit[0] == "inline":
            inlines[unit[1]] = unit
        else:
            units.append(unit)
    return units


def commas(nodes):
    return ", ".join(map(text, nodes))


def indented(statements):
    return ";\n".join(map(text, statements)).replace("\n", "\n   ")


def braces(statements):
    return "{\n   " + indented(statements) + "\n}"


def declaration(kind, name, size, value):
    kind, _, width = kind.partition("/")
    head = f"{kind} {name}" + (f" : {width}" if width else "") + (f"[{size}]" if size else "")
    if isinstance(value, list):
        return f"{head} = {{{commas(value)}}}"
    return head if value is None else f"{head} = {text(value)}"


def process(name, count, parameters, priority, provided, body):
    start = {0: "", 1: "active "}.get(count, f"active [{count}] ")
    head = f"{start}proctype {name}({'; '.join(map(text, parameters))})"
    return (("init" if name == "init" else head) + (f" priority {priority}" if priority else "")
            + ("" if provided is None else f" provided ({text(provided)})") + " " + braces(body))


def text(node):
    match node:
        case int():
            return str(node) if node >= 0 else f"({node})"
        case list():
            return "".join(text(unit) + ";\n" for unit in node)

        # Expressions
        case ("var", name, index, field):
            return (name + ("" if index is None else f"[{text(index)}]")
                    + (f".{text(field)}" if field else ""))
        case ("word" | "symbol", name):
            return name
        case ("op", operator, left, right):
            return f"({text(left)} {operator} {text(right)})"
        case ("unary", operator, operand):
            return f"({operator}{text(operand)})"
        case ("choose", condition, yes, no):
            return f"({text(condition)} -> {text(yes)} : {text(no)})"
        case ("function", name, argument):
            return f"{name}({text(argument)})"
        case ("poll", sign, channel, fields):
            return f"{text(channel)}{sign}[{commas(fields)}]"
        case ("at", name, pid, label):
            return f"{name}[{pid}]@{label}"
        case ("remote", name, pid, local):
            return f"{name}[{pid}]:{text(local)}"
        case ("temporal", pattern, conditions):
            return pattern.format(*(f"({text(condition)})" for condition in conditions))

        # Statements
        case ("guard", condition):
            return text(condition)
        case ("set", target, value):
            return f"{text(target)} = {text(value)}"
        case ("count", target, sign):
            return f"{text(target)}{sign}{sign}"
        case ("send" | "receive", sign, channel, fields):
            return f"{text(channel)}{sign}{commas(fields)}"
        case ("copy", sign, channel, fields):
            return f"{text(channel)}{sign}<{commas(fields)}>"
        case ("else" | "break" as word,):
            return word
        case ("goto", label):
            return f"goto {label}"
        case ("label", label, statement):
            return f"{label}: {text(statement)}"
        case ("if" | "do" as word, options):
            lines = "".join(f":: {indented(option)}\n" for option in options)
            return f"{word}\n{lines}{word[::-1]}"
        case ("block", body):
            return braces(body)
        case ("atomic" | "d_step" as word, body):
            return f"{word} {braces(body)}"
        case ("unless", body, escape):
            return f"{braces(body)} unless {braces(escape)}"
        case ("for", counter, low, high, body):
            return f"for ({text(counter)} : {text(low)} .. {text(high)}) {braces(body)}"
        case ("each", counter, array, body):
            return f"for ({text(counter)} in {text(array)}) {braces(body)}"
        case ("select", target, low, high):
            return f"select({text(target)} : {text(low)} .. {text(high)})"
        case ("call", name, arguments):
            return f"{name}({commas(arguments)})"
        case ("run", name, arguments, priority):
            return f"run {name}({commas(arguments)})" + (f" priority {priority}" * bool(priority))
        case ("set_priority", pid, priority):
            return f"set_priority({text(pid)}, {priority})"
        case ("assert", condition):
            return f"assert({text(condition)})"
        case ("print", values) | ("watch", _, values):
            return f'printf("{"%d " * len(values)}\\n", {commas(values)})'
        case ("xr" | "xs" as word, channel):
            return f"{word} {text(channel)}"

        # Declarations. The type of `unsigned u : 3` is "unsigned/3".
        case ("declare", *parts):
            return declaration(*parts)
        case ("channel", capacity, types):
            return f"[{capacity}] of {{ {', '.join(types)} }}"
        case ("mtype", kind, names):
            return f"{kind} = {{ {', '.join(names)} }}"
        case ("typedef", name, fields):
            return f"typedef {name} {braces(fields)}"
        case ("inline", name, parameters, body):
            return f"inline {name}({', '.join(parameters)}) {braces(body)}"
        case ("proctype", *parts):
            return process(*parts)
        case ("ltl", name, formula):
            return f"ltl {name} {{ {text(formula)} }}"
    raise ValueError(node)
