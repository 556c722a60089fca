"""Tiny random models that put fairness to work: processes spin, wait for each other, start others
and end, so that a cycle is fair or not by a single step."""


class Quitters:
    def __init__(self, rng):
        self.rng, self.pick = rng, rng.choice
        self.capacity = self.pick([0, 1])
        self.guards = ["a", "!a", "b", "!b", "done", *rng.sample(
            ["_nr_pr == 1", "_nr_pr < 3", "timeout", "c!1", "c?_", "c?_"], 3)]
        self.actions = ["a = 1", "a = 0", "a = !a", "b = 1", "b = 0", "done = 1", "skip"]
        self.labels = 0

    def step(self):
        step = self.pick(self.guards if self.rng.random() < 0.35 else self.actions)
        return self.pick([step] * 4 + [f"atomic {{ {step}; {self.pick(self.actions)} }}",
                                       f"atomic {{ {step}; {self.pick(self.guards)} }}"])

    def progress(self):
        self.labels += 1
        return f"progress{self.labels}: skip"

    def loop(self):
        options = [self.step() for _ in range(self.rng.randint(1, 2))]
        options += self.pick([[], ["break"], ["break"], [f"{self.step()}; break"]])
        if self.rng.random() < 0.3:
            options.append(f"{self.step()}; {self.progress()}")
        self.rng.shuffle(options)
        return f"do :: {' :: '.join(options)} od"

    def body(self, *extras):
        parts = [self.pick([self.step, self.step, self.loop, self.loop, *extras])()
                 for _ in range(self.rng.randint(1, 3))]
        return "; ".join(parts)

    def subject(self):
        """A model's text, and conditions on its globals."""
        starters = [lambda: "run child()", lambda: "do :: _nr_pr < 4 -> run child() :: break od"]
        processes = [f"active proctype p{i}() {{ {self.body(*starters[:self.pick([0, 0, 2])])} }}\n"
                     for i in range(self.rng.randint(2, 3))]
        return (f"bit a, b, done; chan c = [{self.capacity}] of {{ bit }};\n"
                f"proctype child() {{ {self.body()}; {self.progress()} }}\n" + "".join(processes),
                ["a", "!a", "b", "done", "done", "done || b"])
