"""Seeded random Promela models. Each draws a few features, so that those meet often."""

import random
from dataclasses import dataclass, replace

from tree import var, walk, without_inlines

FEATURES = """arrays structures inlines mtypes unsigned wide initialisers channels rendezvous
    channel_values sorted random polls exclusive atomic d_step else nested_guards timeout unless
    provided priorities for select gotos end progress accept run late remote pids""".split()
PATTERNS = ["[] {}", "<> {}", "[] <> {}", "<> [] {}", "[] ({} -> <> {})", "{} U {}"]
SIMPLE = ("guard", "set", "send", "receive")
SYMBOLS = {"mtype": ["red", "green", "blue"], "mtype:answer": ["no", "yes"]}


@dataclass
class Place:
    """What a statement may use where it stands."""
    names: list
    depth: int = 0
    opens: bool = False
    in_loop: bool = False
    in_atomic: bool = False
    in_d_step: bool = False
    in_inline: bool = False

    def inner(self, **changes):
        return replace(self, names=list(self.names), depth=self.depth + 1, **changes)


class Generator:
    def __init__(self, seed, without):
        self.rng = random.Random(seed)
        self.pick = self.rng.choice
        share = self.pick([0.15, 0.25, 0.4])
        self.features = {name for name in FEATURES if self.chance(share)} - set(without)
        if self.features & {"rendezvous", "channel_values", "sorted", "random", "polls"}:
            self.features.add("channels")
        if "rendezvous" in self.features:
            self.features -= {"priorities", "polls", "exclusive"}
        self.count = 0
        self.typedefs, self.inlines, self.message, self.claims = {}, [], [], []

    def chance(self, share):
        return self.rng.random() < share

    def uses(self, feature, share=1.0):
        return feature in self.features and self.chance(share)

    def fresh(self, prefix):
        self.count += 1
        return f"{prefix}{self.count}"

    # Declarations

    def number_type(self):
        if self.uses("unsigned", 0.3):
            return self.pick(["unsigned/1", "unsigned/2", "unsigned/3"])
        return self.pick(["short", "int"] if self.uses("wide", 0.4) else ["bit", "bool", "byte"]
                         + ["byte"] * 2)

    def declaration(self, place, prefix, plain=False):
        kind = self.number_type()
        if not plain and self.uses("mtypes", 0.3):
            kind = self.pick(list(SYMBOLS))
        if not plain and self.typedefs and self.chance(0.4):
            kind = self.pick(list(self.typedefs))
        size = 2 if not plain and "/" not in kind and self.uses("arrays", 0.5) else None
        value = None
        if kind in SYMBOLS:
            value = ("symbol", self.pick(SYMBOLS[kind]))
        elif kind not in self.typedefs and self.chance(0.4):
            value = self.constant()
            if self.uses("initialisers") and place.names:
                value = self.expression(place, 1, pure=True)
            if size and not place.depth and self.chance(0.5):
                value = [self.rng.randrange(4) for _ in range(size)]
        return ("declare", kind, self.fresh(prefix), size, value)

    def declare(self, place, prefix, plain=False):
        place.names.append(self.declaration(place, prefix, plain))
        return place.names[-1]

    def channel_declaration(self, place, prefix):
        capacity = 0 if self.uses("rendezvous", 0.75) else self.rng.randint(1, 3)
        size = 2 if self.uses("arrays", 0.4) else None
        place.names.append(("declare", "chan", self.fresh(prefix), size,
                            ("channel", capacity, self.message)))
        return place.names[-1]

    # Expressions

    def constant(self):
        if self.uses("wide", 0.2):
            return self.pick([-1, 255, 256, 257, 40000])
        return self.rng.randrange(4 if self.chance(0.3) else 2)

    def holds(self, kind, wanted):
        return wanted(kind) or any(self.holds(d[1], wanted) for d in self.typedefs.get(kind, []))

    def reference(self, place, wanted, names=None):
        """A variable, element or field whose type is `wanted`, if there is one."""
        fitting = [d for d in names or place.names if self.holds(d[1], wanted)]
        if not fitting:
            return None
        _, kind, name, size, _ = self.pick(fitting)
        inner = None if wanted(kind) else self.reference(place, wanted, self.typedefs[kind])
        return var(name, self.index(place) if size else None, inner)

    def is_number(self, kind):
        return kind not in self.typedefs and kind not in SYMBOLS and kind != "chan"

    def scalar(self, place):
        return var(self.pick([d[2] for d in place.names if self.is_number(d[1]) and not d[3]]))

    def number(self, place):
        return self.reference(place, self.is_number)

    def channel(self, place):
        return self.reference(place, "chan".__eq__)

    def index(self, place):
        return self.rng.randrange(2) if self.chance(0.4) else ("op", "&", self.scalar(place), 1)

    def expression(self, place, depth=2, pure=False):
        if not pure and self.uses("pids", 0.12):
            return ("word", self.pick(["_pid", "_nr_pr"]))
        if not pure and self.uses("priorities", 0.08):
            return self.pick([("word", "_priority"), ("function", "get_priority", 1)])
        if not pure and self.uses("channels", 0.1):
            return ("function", "len", self.channel(place))
        if not pure and not place.in_inline and self.uses("polls", 0.1):
            return self.poll(place)
        if not depth or self.chance(0.5):
            return self.number(place) if self.chance(0.7) else self.constant()
        left, right = (self.expression(place, depth - 1, pure) for _ in range(2))
        return self.pick([
            ("op", "%", ("op", self.pick("+-*"), left, right), 3),
            ("op", "%", ("op", "+", left, 1), 3),
            ("op", self.pick(["&", "|", "^", "==", "<", "&&", "||"]), left, right),
            ("op", self.pick([">>", "/"]), left, 2), ("unary", self.pick("!!-~"), left),
            left if pure else ("choose", left, right, self.constant())])

    def condition(self, place, pure=False):
        if self.uses("mtypes", 0.2) and (pair := self.symbol_pair(place)):
            return ("op", self.pick(["==", "!="]), *pair)
        return ("op", self.pick(["==", "!=", "!=", "<=", ">="]), self.number(place),
                self.expression(place, 1, pure))

    def symbol_pair(self, place):
        kind = self.pick(list(SYMBOLS))
        target = self.reference(place, kind.__eq__)
        return target and (target, ("symbol", self.pick(SYMBOLS[kind])))

    # Channels

    def fields(self, place, kinds, number):
        """One argument for each field. A structure goes whole, or field by field."""
        arguments = []
        for kind in kinds:
            whole = not self.is_number(kind) and self.reference(place, kind.__eq__)
            if kind in SYMBOLS:
                symbol = ("symbol", self.pick(SYMBOLS[kind]))
                arguments.append(whole if whole and self.chance(0.5) else symbol)
            elif kind in self.typedefs:
                leaves = [d[1] for d in self.typedefs[kind] for _ in range(d[3] or 1)]
                arguments += [whole] if whole else self.fields(place, leaves, number)
            else:
                arguments.append(number())
        return arguments

    def pattern(self, place):
        taken = []

        def number():
            target = self.number(place)
            if self.chance(0.35) or target in taken:
                return self.pick([self.rng.randrange(2), ("word", "_"),
                                  ("function", "eval", self.number(place))])
            taken.append(target)
            return target
        return self.fields(place, self.message, number)

    def poll(self, place):
        fields = [0 if f == ("word", "_") else f for f in self.pattern(place)]
        return ("poll", "??" if self.uses("random", 0.5) else "?", self.channel(place), fields)

    def send(self, place):
        return ("send", "!!" if self.uses("sorted", 0.6) else "!", self.channel(place),
                self.fields(place, self.message, lambda: self.expression(place, 1)))

    def receive(self, place):
        return ("copy" if self.uses("polls", 0.3) else "receive",
                "??" if self.uses("random", 0.5) else "?", self.channel(place), self.pattern(place))

    def pass_channel(self, place):
        target = self.pick([d[2] for d in place.names if d[2].startswith("alias")])
        return self.pick([("send", "!", var("post"), [self.channel(place)]),
                          ("receive", "?", var("post"), [var(target)]),
                          ("set", var(target), self.channel(place))])

    # Statements

    def assignment(self, place):
        if self.uses("mtypes", 0.2) and (pair := self.symbol_pair(place)):
            return ("set", *pair)
        narrow = self.reference(place, lambda kind: kind in ("bit", "bool") or "/" in kind)
        if narrow and self.chance(0.2):
            return ("count", narrow, self.pick("+-"))
        return ("set", self.number(place), self.expression(place))

    def guard(self, place):
        if not place.in_d_step and self.uses("timeout", 0.4):
            return ("guard", ("word", "timeout"))
        if self.uses("polls", 0.5):
            probe = ("function", self.pick(["empty", "nempty", "full", "nfull"]))
            return ("guard", self.pick([(*probe, self.channel(place)), self.poll(place)]))
        return ("guard", self.condition(place) if self.chance(0.9) else 1)

    def watch(self, place):
        return ("watch", self.fresh("w"), [self.number(place), self.expression(place, 0)])

    def options(self, place, loop):
        inner = {"opens": True, "in_loop": loop or place.in_loop}
        options = [self.sequence(place.inner(**inner)) for _ in range(self.rng.randint(1, 2))]
        for option in options:
            if not place.in_d_step and option[0][0] in SIMPLE and self.uses("end", 0.2):
                option[0] = ("label", self.fresh("end"), option[0])
        if loop and (place.in_atomic or self.chance(0.7)):
            options.append(self.pick([[], [self.guard(place)]]) + [("break",)])
        if (not place.opens or self.uses("nested_guards")) and self.uses("else", 0.7):
            rest = [("else",), *self.sequence(place.inner())]
            if not place.in_d_step and self.uses("nested_guards", 0.3):
                rest = [("atomic", [("else",), self.assignment(place)])]
            options.append(rest)
        self.rng.shuffle(options)
        return ("do" if loop else "if", options)

    def counted_loop(self, place):
        counters = [d[2] for d in place.names if d[1] == "byte" and not d[3]]
        arrays = [d[2] for d in place.names if d[3]]
        if not counters:
            return self.assignment(place)
        counter = self.pick(counters)
        inner = place.inner(opens=False, in_loop=True)
        if len(counters) > 1:
            inner.names = [d for d in inner.names if d[2] != counter]
        if arrays and self.chance(0.4):
            return ("each", var(counter), var(self.pick(arrays)), self.sequence(inner))
        return ("for", var(counter), self.rng.randrange(2), self.pick([1, self.index(place)]) or 1,
                self.sequence(inner))

    def select(self, place):
        wide = [d[2] for d in place.names if d[1] in ("byte", "short", "int") and not d[3]]
        high = self.pick([2, ("op", "+", self.index(place), 1)])
        return ("select", var(self.pick(wide)), self.rng.randrange(2), high)

    def call(self, place):
        return ("call", self.pick(self.inlines)[1], [self.scalar(place), self.index(place)])

    def statement(self, place):
        free = not place.in_d_step
        may_block = free or place.opens
        nests = place.depth < 3 and (not place.opens or self.uses("nested_guards"))
        blocks = place.depth < 3
        has = self.features.__contains__
        makers = [
            (6, self.assignment), (2, self.watch),
            (may_block * (5 if place.opens else 1), self.guard),
            (3 * (may_block and has("channels")), self.send),
            (3 * (may_block and has("channels")), self.receive),
            (2 * (may_block and has("channel_values")), self.pass_channel),
            (2 * nests, lambda p: self.options(p, False)),
            (nests and free, lambda p: self.options(p, True)),
            (2 * (blocks and has("for")), self.counted_loop),
            (2 * (free and has("select")), self.select),
            (3 * bool(self.inlines and blocks), self.call),
            (blocks and has("late"), lambda p: ("block", self.sequence(p.inner()))),
            (3 * (blocks and has("atomic")),
             lambda p: ("atomic", self.sequence(p.inner(in_atomic=True), 2))),
            (3 * (blocks and has("d_step")), lambda p: ("d_step", self.sequence(
                p.inner(opens=True, in_d_step=True, in_atomic=True, in_loop=False), 2))),
            (3 * (blocks and free and not place.opens and has("unless")), lambda p: (
                "unless", self.sequence(p.inner(opens=True), 2),
                self.sequence(p.inner(opens=True)))),
            (has("priorities"),
             lambda p: ("set_priority", self.index(p), self.rng.randint(1, 3)))]
        return self.rng.choices([m for _, m in makers], [w for w, _ in makers])[0](place)

    def labelled(self, place, statement):
        if place.in_d_step or statement[0] == "unless":
            return statement
        kinds = ["gotos"] * (not place.in_inline)
        if statement[0] not in ("for", "each", "select"):
            kinds += ["end", "remote"] + ["progress", "accept"] * (not place.in_atomic)
        for kind in kinds:
            if self.uses(kind, 0.25):
                label = self.fresh({"gotos": "again", "remote": "cs"}.get(kind, kind))
                statement = ("label", label, statement)
        return statement

    def sequence(self, place, least=1):
        statements = []
        for _ in range(self.rng.randint(least, max(least, 3 - place.depth // 2))):
            if (statements or place.depth) and self.uses("late", 0.25):
                statements.append(self.declare(replace(place, depth=1), "t"))
                place.opens = False
            statement = self.statement(place)
            statements.append(self.labelled(place, statement) if statements else statement)
            place.opens = False
        if place.in_loop and self.chance(0.15):
            statements.append(("break",))
        elif not place.in_d_step and not place.in_inline and self.uses("gotos", 0.25):
            # The target is chosen once all the labels are known.
            statements.append(("goto", None))
        return statements

    def aimed(self, tree, labels):
        if isinstance(tree, list):
            kept = [part for part in tree if labels or part != ("goto", None)]
            return [self.aimed(part, labels) for part in kept]
        if tree == ("goto", None):
            return ("goto", self.pick(labels))
        return tuple(self.aimed(p, labels) for p in tree) if isinstance(tree, tuple) else tree

    # Units

    def globals(self, place):
        units = [("mtype", *pair) for pair in SYMBOLS.items() if self.uses("mtypes")]
        for _ in range(self.rng.randint(1, 2) * self.uses("structures")):
            fields = [self.declaration(Place([]), "f") for _ in range(self.rng.randint(1, 2))]
            units.append(("typedef", self.fresh("T"), fields))
            self.typedefs[units[-1][1]] = fields
        place.names.append(("declare", "byte", "g", None, self.pick([None, 1])))
        units += [place.names[0]]
        units += [self.declare(place, "g") for _ in range(self.rng.randint(1, 3))]
        if self.uses("channels"):
            kinds = ["bit", "byte", "byte", *self.typedefs, *["int", "short"] * self.uses("wide"),
                     *list(SYMBOLS) * self.uses("mtypes")]
            self.message += [self.pick(kinds) for _ in range(self.rng.randint(1, 2))]
            units += [self.channel_declaration(place, "c") for _ in range(self.rng.randint(1, 2))]
            if self.uses("exclusive") and not units[-1][3]:
                self.claims += [(word, var(units[-1][2])) for word in ("xr", "xs")]
        if self.uses("channel_values"):
            units.append(("declare", "chan", "post", None, ("channel", 1, ["chan"])))
            units.append(("declare", "chan", "alias", None, var(
                place.names[-1][2], 0 if place.names[-1][3] else None)))
            place.names.append(units[-1])
        return units

    def inline(self, outer):
        place = outer.inner(in_inline=True, opens=True)
        parameters = [self.fresh("target"), self.fresh("value")]
        place.names.append(("declare", "short", parameters[0], None, None))
        body = self.sequence(place)
        body.insert(self.rng.randint(0, 1), ("set", var(parameters[0]), var(parameters[1])))
        self.inlines.append(("inline", self.fresh("do_"), parameters, body))
        return self.inlines[-1]

    def process(self, outer, count):
        place = Place(list(outer.names))
        parameters = []
        if not count:
            parameters = [("declare", self.pick(["bit", "byte"]), self.fresh("a"), None, None)]
            parameters += [("declare", "chan", self.fresh("alias"), None, None)] * self.uses(
                "channels")
        place.names += parameters
        head = [self.declare(place, "v") for _ in range(self.rng.randint(1, 2))]
        if self.uses("channel_values", 0.3):
            head.append(self.channel_declaration(place, "own"))
        if self.claims and count == 1:
            head.append(self.claims.pop())
        place.opens = loops = self.chance(0.3)
        body = self.sequence(place, 2) + [self.watch(place)]
        body = [("do", [body])] if loops else body
        targets = [n[1] for n in walk(body) if n[0] == "label" and not n[1].startswith("end")]
        priority = self.rng.randint(1, 3) if count and self.uses("priorities", 0.6) else None
        provided = self.condition(outer, pure=True) if self.uses("provided", 0.5) else None
        return ("proctype", self.fresh("p"), count, parameters, priority, provided,
                head + self.aimed(body, targets))

    def starter(self, place, started):
        runs = [("run", unit[1], [self.channel(place) if d[1] == "chan" else
                                  self.expression(place, 1) for d in unit[3]],
                 self.rng.randint(1, 3) if self.uses("priorities") else None)
                for unit in started for _ in range(self.rng.randint(1, 2))]
        body = self.pick([runs, [("atomic", runs)]]) + [self.assignment(place)]
        return ("proctype", "init", 1, [], None, None, body)

    def remote_conditions(self, processes):
        conditions, first = [], 0
        for _, name, count, _, _, _, body in processes:
            for label in [node[1] for node in walk(body) if node[0] == "label" and count
                          and not node[1].startswith("end")]:
                pid = first + self.rng.randrange(count)
                conditions.append(("at", name, pid, label))
                if self.is_number(body[0][1]) and not body[0][3]:
                    value = ("op", "==", ("remote", name, pid, var(body[0][2])), 1)
                    conditions.append(("op", "&&", conditions[-1], value))
            first += count
        return conditions

    def formula(self, place, processes):
        remote = self.remote_conditions(processes)
        pattern = self.pick(PATTERNS)
        return ("temporal", pattern, [
            self.pick(remote) if remote and self.uses("remote", 0.7)
            else self.condition(place, pure=True) for _ in range(pattern.count("{}"))])

    def model(self):
        place = Place([])
        units = self.globals(place)
        units += [self.inline(place) for _ in range(self.rng.randint(1, 2) * self.uses("inlines"))]
        # Most random models deadlock, which would hide their assertions.
        processes = [("proctype", "keeper", 1, [], None, None, [
            ("do", [[("guard", ("word", "timeout"))]])])] * self.chance(0.6)
        processes += [self.process(place, self.pick([1, 1, 1, 2]))
                      for _ in range(self.pick([1, 2, 2, 2, 3]) - self.uses("run"))]
        if self.uses("run"):
            processes.append(self.process(place, 0))
            processes.append(self.starter(place, processes[-1:]))
        expanded = without_inlines(self.inlines + processes)
        return units + processes + [("ltl", f"property{i}", self.formula(place, expanded))
                                    for i in range(2)]


def random_model(seed, without=()):
    """A tree for `tree.text`. It may fail at run time, unlike those of `cases.random_case`."""
    return Generator(seed, without).model()
