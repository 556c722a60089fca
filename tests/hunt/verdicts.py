"""Explores a small model with the interpreter, and decides properties on its graph of states."""

from collections import defaultdict

from meaning import COUNT, END, Machine, Unfit


class Graph:
    """The states that a formula sees: those inside an atomic sequence are passed through."""

    def __init__(self, model, limit):
        self.machine = Machine(model)
        self.budget = limit
        self.watched = defaultdict(set)
        self.states, self.next, self.numbers = [], [], {}
        self.number(self.machine.initial())
        for state in self.states:
            self.next.append(self.successors(self.machine.steps(state, None)[0], 0))
        self.all = set(range(len(self.states)))

    def number(self, state):
        number = self.numbers.setdefault(frozenset(state.items()), len(self.states))
        if number == len(self.states):
            self.states.append(state)
        return number

    def successors(self, steps, depth):
        self.budget -= 1
        if self.budget < 0 or depth > 60:
            raise Unfit("too large, or endless inside atomic")
        found = set()
        for state, holder in steps:
            for name, values in state.pop("seen", ()):
                self.watched[name].add(values)
            inner, seen = ([], True) if holder is None else self.machine.steps(state, holder)
            found |= {self.number(state)} if seen else self.successors(inner, depth + 1)
        return found

    def where(self, condition):
        return {i for i in self.all if self.machine.value(self.states[i], None, condition)}

    def places(self, i):
        return [self.states[i][pid, "@at"] for pid in range(self.states[i].get(COUNT, 0))]

    def deadlocks(self):
        return any(node.statement != END and not any(n.startswith("end") for n in node.labels)
                   for i in self.all if not self.next[i] for node in self.places(i))

    def before(self, targets, stutter=True):
        """The states with a step into `targets`. A run that stops repeats its last state."""
        return {i for i in self.all if (self.next[i] or ({i} if stutter else set())) & targets}

    def staying(self, inside, stutter=True):
        """The states from which a run stays in `inside` for ever."""
        while (kept := inside & self.before(inside, stutter)) != inside:
            inside = kept
        return inside

    def reaching(self, targets, through):
        while (more := targets | (through & self.before(targets))) != targets:
            targets = more
        return targets

    def recurring(self, targets):
        while (kept := targets & self.before(self.reaching(targets, self.all))) != targets:
            targets = kept
        return targets

    def progresses(self):
        idle = {i for i in self.all if not any(
            label.startswith("progress") for node in self.places(i) for label in node.labels)}
        return not self.staying(idle, stutter=False)

    def satisfies(self, formula):
        _, pattern, conditions = formula
        first = self.where(conditions[0])
        outside = self.all - self.where(conditions[-1])
        return not {
            "[] {}": lambda: outside,
            "<> {}": lambda: 0 in self.staying(outside),
            "[] <> {}": lambda: self.staying(outside),
            "<> [] {}": lambda: self.recurring(outside),
            "[] ({} -> <> {})": lambda: first & self.staying(outside),
            "{} U {}": lambda: 0 in self.staying(outside) | self.reaching(outside - first, outside),
        }[pattern]()
