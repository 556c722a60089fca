"""Random models in which reduction has much to do: most steps are local, and most channels have one
sender and one receiver. Now and then a process breaks that rule, looks on, or is impatient."""

import re


class Talkers:
    def __init__(self, rng, passes_channels=False):
        """With `passes_channels`, `init` starts the processes and gives them the channels."""
        self.rng, self.pick, self.passes_channels = rng, rng.choice, passes_channels
        self.count = rng.randint(2, 3)
        self.labels = []
        self.in_ring = rng.random() < 0.5  # a token goes round, so that few models deadlock

    def rarely(self, usual, *others):
        return self.pick(others) if self.rng.random() < 0.12 else usual

    def transfer(self, me):
        anyone = self.rng.randrange(self.count)
        if self.rng.random() < 0.5:
            return f"c{self.rarely((me + 1) % self.count, anyone)}!{self.pick('xx01')}"
        return f"c{self.rarely(me, anyone)}?{self.rarely(self.pick('xxx01'), 'g')}"

    def simple(self, me):
        channel = f"c{self.rng.randrange(self.count)}"
        usual = self.pick([self.transfer(me)] * 4 * (not self.in_ring) + [
            "x = 1 - x", "y = x", "g = x", "h = (h + 1) % 3", "x = g"])
        return self.rarely(usual, f"h = len({channel})", f"len({channel}) == 0", "g == x",
                           "timeout", "x != y")

    def statement(self, me, depth):
        if depth > 1 or self.rng.random() < 0.65:
            return self.simple(me)
        first, second = self.sequence(me, depth + 1), self.sequence(me, depth + 1)
        choice = f"if\n:: {self.simple(me)};\n{first}\n:: {self.simple(me)};\n{second}\nfi"
        return self.rarely(self.pick([choice, f"if\n:: x == 0;\n{first}\n:: else;\n{second}\nfi"]),
                           f"atomic {{\n{self.simple(me)};\n{self.simple(me)}\n}}",
                           f"if\n:: {self.transfer(me)}\n:: else;\n{first}\nfi")

    def sequence(self, me, depth):
        statements = [self.statement(me, depth) for _ in range(self.rng.randint(1, 3 - depth))]
        if len(statements) > 1 and self.rng.random() < 0.25:
            label = f"{self.pick(['at', 'progress', 'end'])}{len(self.labels)}"
            self.labels.append(f"p{me}[{me + self.passes_channels}]@{label}")
            statements[-1] = f"{label}: {statements[-1]}"
        return ";\n".join(statements)

    def process(self, me):
        start = f"c{(me + 1) % self.count}!x;\n" * self.pick([0, 1])
        body = self.sequence(me, 0)
        loop = f"do\n:: {self.simple(me)};\n{body}\n:: {self.simple(me)}\nod"
        rest = self.pick([body, loop, loop])
        if self.in_ring:
            turn = [f"c{me}?{self.pick('xxyg')}", f"c{(me + 1) % self.count}!{self.pick('xy1')}"]
            first, second = turn if me else reversed(turn)
            start, rest = "", f"do\n:: {self.simple(me)};\n{first};\n{body};\n{second}\nod"
        code = f"{{\nbit x, y;\n{start}{rest}\n}}\n"
        if not self.passes_channels:
            return f"active proctype p{me}() {code}"
        return re.sub(r"\bc(\d)", r"d\1", f"proctype p{me}(chan {self.channels()}) {code}")

    def channels(self):
        return ", ".join(f"c{i}" for i in range(self.count))

    def subject(self):
        """A model's text, and conditions on its globals and labels."""
        # SPIN writes other code where all channels are of one kind.
        sizes = self.pick([[0], [1, 2], [0, 1, 1, 2, 2], [0, 1, 1, 2, 2]])
        channels = "".join(f"chan c{i} = [{self.pick(sizes)}] of {{ bit }};\n"
                           for i in range(self.count))
        processes = "".join(self.process(me) for me in range(self.count))
        runs = "; ".join(f"run p{me}({self.channels()})" for me in range(self.count))
        processes += f"init {{ atomic {{ {runs} }} }}\n" * self.passes_channels
        conditions = ["g", "!g", "h == 0", "h != 2", "g == h", *self.labels[:2]]
        conditions += ["len(c0) < 1"] * (self.rng.random() < 0.1)
        return f"bit g;\nbyte h;\n{channels}{processes}", conditions
