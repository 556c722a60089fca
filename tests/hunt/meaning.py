"""An interpreter for the trees of tree.py that shares nothing with SPIN. Slow, and plain.

A state is a dict without its zeros. Its keys are (owner, name, index, field, index...) for
variables, where the owner is a pid or None, and (pid, "@at"), (pid, "@priority"), (pid, "@type")
and (None, "@count") for processes. A channel's value is the key under which it keeps its messages.
A step leaves who made it under "movers", and what its watches saw under "seen".
"""

import operator
from dataclasses import dataclass, field

from tree import var, walk, without_inlines

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "&": operator.and_,
             "|": operator.or_, "^": operator.xor, ">>": operator.rshift, "==": operator.eq,
             "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">=": operator.ge,
             "/": lambda a, b: int(a / b), "%": lambda a, b: a - int(a / b) * b,
             "&&": lambda a, b: bool(a and b), "||": lambda a, b: bool(a or b)}
UNARY = {"!": operator.not_, "-": operator.neg, "~": operator.invert}
COUNT = (None, "@count")


class Unfit(Exception):
    """The model fails at run time, or its meaning is not settled."""


def cut(kind, value):
    if kind == "chan":
        return value
    if kind in ("short", "int"):
        half = 1 << (15 if kind == "short" else 31)
        return (value + half) % (2 * half) - half
    return value % (1 << (1 if kind in ("bit", "bool") else int(kind.partition("/")[2] or 8)))


def put(state, key, value):
    if value:
        state[key] = value
    else:
        state.pop(key, None)


@dataclass(eq=False)
class Node:
    """A place in a process. `atomic` names the outermost atomic sequence around it."""
    statement: tuple
    after: "Node" = None
    atomic: object = None
    escapes: tuple = ()
    labels: set = field(default_factory=set)


END = ("end",)
JUMPS = ("link", "goto", "break")


class Flow:
    """Turns a body into nodes."""

    def __init__(self, body, sizes):
        self.sizes, self.labelled, self.gotos, self.choices = sizes, [], [], []
        self.start = self.sequence(body, Node(END), None, None, ())
        for node in self.gotos:
            node.after = dict(self.labelled)[node.statement[1]]
        for choice in self.choices:
            nodes = offered(choice)
            if sum(node.statement == ("else",) for node in nodes) > 1 or any(
                    node.escapes != choice.escapes for node in nodes):
                raise Unfit("two else in one place, or an unless that opens an option")
        for label, node in self.labelled:
            landing(node)[0].labels.add(label)

    def sequence(self, statements, after, *context):
        for statement in reversed(statements):
            after = self.statement(statement, after, *context)
        return after

    def statement(self, statement, after, out, atomic, escapes):
        node = Node(statement, after, atomic, escapes)
        inner = (out, atomic, escapes)
        self.choices += [node] * (statement[0] in ("if", "do"))
        match statement:
            case ("label", label, labelled):
                node = self.statement(labelled, after, *inner)
                self.labelled.append((label, node))
            case ("goto", _):
                self.gotos.append(node)
            case ("break",):
                node.after = out
            case ("if", options):
                node.statement = ("choice", [self.sequence(o, after, *inner) for o in options])
            case ("do", options):
                node.statement = ("choice", [self.sequence(o, node, after, atomic, escapes)
                                             for o in options])
            case ("block", body):
                node = self.sequence(body, after, *inner)
            case ("atomic", body):
                node.statement = ("link",)
                node.after = self.sequence(body, after, out, atomic or node, escapes)
            case ("d_step", body):
                if any(inner[0] == "unless" for inner in walk(body)):
                    raise Unfit("an unless in a d_step")
                node.statement = ("d_step", self.sequence(body, Node(END), None, None, ()))
            case ("unless", body, escape):
                node = self.sequence(body, after, out, atomic,
                                     (*escapes, self.sequence(escape, after, *inner)))
            case ("each", counter, array, body):
                node = self.statement(("for", counter, 0, self.sizes[array[1]] - 1, body),
                                      after, *inner)
            case ("for", counter, low, high, body):
                loop = ("do", [[("guard", ("op", "<=", counter, high)), *body,
                                ("count", counter, "+")], [("else",), ("break",)]])
                node = self.sequence([("set", counter, low), loop], after, *inner)
        return node


def landing(node, atomic=None):
    """Where a jump from `node` on ends, and whether it stays inside `atomic`."""
    stays = atomic is not None
    for _ in range(100):
        stays = stays and node.atomic is atomic
        if node.statement[0] not in JUMPS:
            return node, stays
        node = node.after
    raise Unfit("a loop of jumps")


def offered(node):
    """What a process at `node` can choose from. A jump that opens an option is a step."""
    match node.statement:
        case ("link",):
            return offered(node.after)
        case ("choice", options):
            return [leaf for option in options for leaf in offered(option)]
    return [node]


def is_else(node):
    return is_else(node.after) if node.statement == ("link",) else node.statement == ("else",)


class Machine:
    def __init__(self, model):
        model = without_inlines(model)
        self.declared = {n[2]: n for n in walk(model) if n[0] == "declare"}
        self.globals = {n[2]: n for n in model if n[0] == "declare"}
        self.typedefs = {n[1]: n[2] for n in model if n[0] == "typedef"}
        self.symbols = {name: len(n[2]) - i for n in model if n[0] == "mtype"
                        for i, name in enumerate(n[2])}
        self.processes = {n[1]: n for n in model if n[0] == "proctype"}
        self.timeout = self.timed_out = False
        self.heads, self.starts = {}, {}
        sizes = {name: n[3] for name, n in self.declared.items()}
        for name, (*_, body) in self.processes.items():
            size = next(i for i, s in enumerate(body) if s[0] not in ("declare", "xr", "xs"))
            self.heads[name] = [s for s in body[:size] if s[0] == "declare"]
            self.starts[name] = landing(Flow(body[size:], sizes).start)[0]

    def initial(self):
        state = {}
        for declaration in self.globals.values():
            self.initialise(state, None, (None,), declaration)
        for name, (_, _, count, _, priority, _, _) in self.processes.items():
            for _ in range(count):
                self.start(state, name, [], priority)
        return state

    def start(self, state, name, values, priority):
        pid = state.get(COUNT, 0)
        state.update({COUNT: pid + 1, (pid, "@at"): self.starts[name], (pid, "@type"): name,
                      (pid, "@priority"): priority or 1})
        for parameter, value in zip(self.processes[name][3], values):
            put(state, (pid, parameter[2]), cut(parameter[1], value))
        for declaration in self.heads[name]:
            self.initialise(state, pid, (pid,), declaration)

    def initialise(self, state, pid, owner, declaration):
        _, kind, name, size, value = declaration
        for i in range(size or 1):
            key = (*owner, name, i) if size else (*owner, name)
            if kind in self.typedefs:
                for inner in self.typedefs[kind]:
                    self.initialise(state, pid, key, inner)
            elif isinstance(value, tuple) and value[0] == "channel":
                state[key] = (*key, "@messages")
                state[(*key, "@messages", "shape")] = (value[1], tuple(self.flat(value[2])))
            else:
                first = value[i] if isinstance(value, list) else value or 0
                put(state, key, cut(kind, self.value(state, pid, first)))

    def flat(self, kinds):
        for kind in kinds:
            if kind in self.typedefs:
                yield from self.flat(d[1] for d in self.typedefs[kind] for _ in range(d[3] or 1))
            else:
                yield kind

    # Values

    def place(self, state, pid, reference):
        """The key and the type of a reference."""
        key = (None if reference[1] in self.globals else pid,)
        while reference:
            _, name, index, reference = reference
            key += (name,) if index is None else (name, self.value(state, pid, index))
            if index is not None and not 0 <= key[-1] < self.declared[name][3]:
                raise Unfit("a bad index")
        return key, self.declared[name][1]

    def leaves(self, key, kind):
        if kind not in self.typedefs:
            return [(key, kind)]
        return [leaf for _, inner, name, size, _ in self.typedefs[kind] for i in range(size or 1)
                for leaf in self.leaves((*key, name, i) if size else (*key, name), inner)]

    def store(self, state, pid, target, value):
        key, kind = self.place(state, pid, target)
        put(state, key, cut(kind, value))

    def value(self, state, pid, node):
        match node:
            case int():
                return node
            case ("var", *_):
                return state.get(self.place(state, pid, node)[0], 0)
            case ("op", sign, left, right):
                return cut("int", OPERATORS[sign](self.value(state, pid, left),
                                                  self.value(state, pid, right)))
            case ("unary", sign, operand):
                return int(UNARY[sign](self.value(state, pid, operand)))
            case ("choose", condition, yes, no):
                return self.value(state, pid, yes if self.value(state, pid, condition) else no)
            case ("symbol", name):
                return self.symbols[name]
            case ("word", name):
                return {"timeout": int(self.timeout), "_pid": pid, "_nr_pr": state.get(COUNT, 0),
                        "_priority": state.get((pid, "@priority"))}[name]
            case ("function", "eval", argument):
                return self.value(state, pid, argument)
            case ("function", "get_priority", other):
                return state.get((self.value(state, pid, other), "@priority"), 0)
            case ("function", name, channel):
                key, capacity, _ = self.channel(state, pid, channel)
                size = len(state.get(key, ()))
                return int({"len": size, "empty": not size, "nempty": size > 0,
                            "full": size == capacity, "nfull": size < capacity}[name])
            case ("poll", sign, channel, fields):
                messages = state.get(self.channel(state, pid, channel)[0], ())
                return int(self.matching(state, pid, sign, fields, messages) is not None)
            case ("at", name, other, label):
                return int(state.get((other, "@type")) == name
                           and label in state[other, "@at"].labels)
            case ("remote", _, other, local):
                return self.value(state, other, local)
        raise ValueError(node)

    # Channels

    def channel(self, state, pid, reference):
        key = self.value(state, pid, reference)
        if not key or (*key, "shape") not in state:
            raise Unfit("no such channel")
        return key, *state[(*key, "shape")]

    def places(self, state, pid, argument):
        """The variables that a message's argument names: none, one, or a structure's."""
        is_variable = isinstance(argument, tuple) and argument[0] == "var"
        return self.leaves(*self.place(state, pid, argument)) if is_variable else []

    def matching(self, state, pid, sign, fields, messages):
        wanted = []
        for argument in fields:
            free = len(self.places(state, pid, argument)) + (argument == ("word", "_"))
            wanted += [None] * free or [self.value(state, pid, argument)]
        for i, message in enumerate(messages[:1] if sign == "?" else messages):
            if all(w in (None, value) for w, value in zip(wanted, message, strict=True)):
                return i
        return None

    def take(self, state, pid, fields, message):
        values = list(message)
        for argument in fields:
            for key, kind in self.places(state, pid, argument) or [(None, None)]:
                value = values.pop(0)
                if key:
                    put(state, key, cut(kind, value))

    def send(self, state, pid, sign, channel, fields):
        key, capacity, kinds = self.channel(state, pid, channel)
        values = [value for argument in fields for value in (
            [state.get(k, 0) for k, _ in self.places(state, pid, argument)]
            or [self.value(state, pid, argument)])]
        message = tuple(cut(*pair) for pair in zip(kinds, values, strict=True))
        if not capacity:
            return [{**state, "offer": (key, message)}]
        queue = state.get(key, ())
        slot = next((i for i, m in enumerate(queue) if sign == "!!" and m > message), len(queue))
        return [{**state, key: (*queue[:slot], message, *queue[slot:])}] * (len(queue) < capacity)

    def receive(self, state, pid, kind, sign, channel, fields):
        key = self.channel(state, pid, channel)[0]
        state = dict(state)
        offer = state.pop("offer", None)
        queue = (offer[1],) * (offer[0] == key) if offer else state.get(key, ())
        slot = self.matching(state, pid, sign, fields, queue)
        if slot is None:
            return []
        self.take(state, pid, fields, queue[slot])
        if kind == "receive":
            put(state, key, queue[:slot] + queue[slot + 1:])
        return [state]

    # Steps

    def effects(self, state, pid, statement):
        """The states that a statement can lead to. Half a rendezvous leaves an "offer" in it."""
        match statement:
            case ("receive" | "copy", *_):
                return self.receive(state, pid, *statement)
            case ("d_step", first):
                return self.d_step(state, pid, first)
            case _ if "offer" in state:
                return []
            case ("send", *parts):
                return self.send(state, pid, *parts)
            case ("guard", condition):
                return [dict(state)] * bool(self.value(state, pid, condition))
            case ("select", target, low, high):
                values = range(low, self.value(state, pid, high) + 1)
                return [s for v in values for s in self.effects(state, pid, ("set", target, v))]
            case ("end",):
                rest = {key: value for key, value in state.items() if key[0] != pid}
                put(rest, COUNT, pid)
                return [rest] * (state[COUNT] == pid + 1)
        state = dict(state)
        match statement:
            case ("set", target, value):
                self.store(state, pid, target, self.value(state, pid, value))
            case ("count", target, sign):
                self.store(state, pid, target, self.value(state, pid, ("op", sign, target, 1)))
            case ("declare", *_):
                self.initialise(state, pid, (pid,), statement)
            case ("run", name, arguments, priority):
                self.start(state, name, [self.value(state, pid, a) for a in arguments], priority)
            case ("set_priority", other, priority):
                other = self.value(state, pid, other)
                put(state, (other, "@priority"), priority * (other < state[COUNT]))
            case ("watch", name, values):
                seen = (name, tuple(self.value(state, pid, value) for value in values))
                state["seen"] = (*state.get("seen", ()), seen)
        return [state]

    def first_step(self, state, pid, node):
        """Inside a d_step, the first option that can run is taken."""
        match node.statement:
            case ("link",):
                return self.first_step(state, pid, node.after)
            case ("choice", options):
                ordered = sorted(options, key=is_else)
                return next(filter(None, (self.first_step(state, pid, o) for o in ordered)), None)
        return next(((s, node.after) for s in self.effects(state, pid, node.statement)), None)

    def d_step(self, state, pid, node):
        for count in range(200):
            if node.statement == END:
                return [state]
            step = self.first_step(state, pid, node)
            if not step and not count:
                return []
            if not step or "offer" in state or "offer" in step[0]:
                break
            state, node = step
        raise Unfit("a d_step that blocks, loops or holds a rendezvous")

    def steps_by(self, state, pid, node):
        """Pairs of a next state and the process that then holds an atomic sequence."""
        steps = []
        for after in self.effects(state, pid, node.statement):
            stays = False
            if node.statement != END:
                after[pid, "@at"], stays = landing(node.after, node.atomic)
            after["movers"] = (*after.get("movers", ()), pid)
            if "offer" in after:
                steps += [step for other in range(state[COUNT]) if other != pid
                          for step in self.steps_of(after, other)]
            else:
                steps.append((after, pid if stays else None))
        return steps

    def steps_from(self, state, pid, node):
        """An `else` looks at the options of its own `if` or `do`."""
        match node.statement:
            case ("link",):
                return self.steps_from(state, pid, node.after)
            case ("choice", options):
                for fallback in False, True:
                    if steps := [step for option in options if is_else(option) == fallback
                                 for step in self.steps_from(state, pid, option)]:
                        break
                return steps
        return self.steps_by(state, pid, node)

    def steps_of(self, state, pid):
        provided = self.processes[state[pid, "@type"]][5]
        if provided is not None and not self.value(state, pid, provided):
            return []
        at = state[pid, "@at"]
        for start in (*at.escapes, at):
            if steps := self.steps_from(state, pid, start):
                return steps
        return []

    def steps(self, state, holder):
        """The steps from a state, and whether a formula sees it."""
        for self.timeout in False, True:
            moves = {pid: self.steps_of(state, pid) for pid in range(state.get(COUNT, 0))}
            top = max((state[pid, "@priority"] for pid in moves if moves[pid]), default=0)
            moves = {p: steps for p, steps in moves.items() if state[p, "@priority"] == top}
            if not self.timeout and moves.get(holder):
                return moves[holder], False
            if top:
                break
        self.timed_out, self.timeout = self.timeout, False
        return [step for steps in moves.values() for step in steps], True

    def scalars(self):
        """References to the global numbers."""
        def references(declaration):
            _, kind, name, size, _ = declaration
            inner = [r for d in self.typedefs.get(kind, []) for r in references(d)] or [None]
            return [var(name, i, r) for i in (range(size) if size else [None]) for r in inner]
        return [r for d in self.globals.values() if d[1] != "chan" for r in references(d)]
