"""Explores a small model with the interpreter, and decides properties on its graph of states."""

from collections import defaultdict

from meaning import COUNT, END, Machine, Unfit, offered


class Graph:
    """The states that a formula sees: those inside an atomic sequence are passed through."""

    def __init__(self, model, limit):
        self.machine = Machine(model)
        self.budget = limit
        self.watched = defaultdict(set)
        self.states, self.edges, self.able, self.numbers = [], [], [], {}
        self.rivals_for_timeout = False
        self.number(self.machine.initial())
        for state in self.states:
            steps = self.machine.steps(state, None)[0]
            self.able.append({after["movers"][0] for after, _ in steps})
            self.rivals_for_timeout |= self.machine.timed_out and len(self.able[-1]) > 1
            self.edges.append(self.successors(steps, frozenset(), 0))
        self.next = [{target for target, _ in edges} for edges in self.edges]
        self.all = set(range(len(self.states)))

    def number(self, state):
        number = self.numbers.setdefault(frozenset(state.items()), len(self.states))
        if number == len(self.states):
            self.states.append(state)
        return number

    def successors(self, steps, moved, depth):
        self.budget -= 1
        if self.budget < 0 or depth > 60:
            raise Unfit("too large, or endless inside atomic")
        found = set()
        for state, holder in steps:
            for name, values in state.pop("seen", ()):
                self.watched[name].add(values)
            movers = moved.union(state.pop("movers"))
            inner, seen = ([], True) if holder is None else self.machine.steps(state, holder)
            found |= ({(self.number(state), movers)} if seen
                      else self.successors(inner, movers, depth + 1))
        return found

    def where(self, condition):
        return {i for i in self.all if self.machine.value(self.states[i], None, condition)}

    def places(self, i):
        return [self.states[i][pid, "@at"] for pid in range(self.states[i].get(COUNT, 0))]

    def labelled(self, prefix):
        return {i for i in self.all if any(
            label.startswith(prefix) for node in self.places(i) for label in node.labels)}

    def deadlocks(self):
        def may_stay(node):
            return node.statement == END or any(
                label.startswith("end") for n in (node, *offered(node)) for label in n.labels)
        stopped = [i for i in self.all if not self.next[i]]
        return any(not may_stay(node) for i in stopped for node in self.places(i))

    def before(self, targets):
        """The states with a step into `targets`. A run that stops repeats its last state."""
        return {i for i in self.all if (self.next[i] or {i}) & targets}

    def reaching(self, targets, through):
        while (more := targets | (through & self.before(targets))) != targets:
            targets = more
        return targets

    def served(self, pid, inside):
        """Where the process cannot move, or can and stay inside."""
        return {i for i in inside if pid not in self.able[i] or any(
            pid in movers and target in inside for target, movers in self.edges[i])}

    def staying(self, inside, fair, recurring=None):
        """Where a run starts that stays `inside` for ever, and keeps meeting `recurring`."""
        while True:
            goals = [inside if recurring is None else inside & recurring]
            goals += [self.served(pid, inside) for pid in set().union(*self.able) if fair]
            kept = inside.intersection(*(self.before(self.reaching(g, inside)) for g in goals))
            if kept == inside:
                return inside
            inside = kept

    def progresses(self, fair):
        moving = {i for i in self.all if self.next[i]}
        return not self.staying(moving - self.labelled("progress"), fair)

    def never_accepts(self, fair):
        return not self.staying(self.all, fair, self.labelled("accept"))

    def satisfies(self, formula, fair):
        _, pattern, conditions = formula
        first = self.where(conditions[0])
        outside = self.all - self.where(conditions[-1])
        never = self.staying(outside, fair)
        return not {
            "[] {}": lambda: outside,
            "<> {}": lambda: 0 in never,
            "[] <> {}": lambda: never,
            "<> [] {}": lambda: self.staying(self.all, fair, outside),
            "[] ({} -> <> {})": lambda: first & never,
            "{} U {}": lambda: 0 in never | self.reaching(outside - first, outside),
        }[pattern]()
