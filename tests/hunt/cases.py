"""Questions on a model whose answers the interpreter knows.

A verdict is one bit, so most questions are made sharp: a model's watches become assertions that
allow just the values that can occur, or all but one of them, and so do formulas on its globals.
"""

import itertools
import random
from dataclasses import dataclass

from generate import random_model
from meaning import Unfit
from tree import mapped, one_of, walk, without_inlines
from verdicts import Graph

MOST_ROWS = 12


@dataclass
class Question:
    name: str
    model: list
    check: str  # "safety", "progress", "acceptance", or "ltl" for the block `name`
    holds: bool
    fair: bool = False


def asserting(model, watched):
    def change(node):
        if node[0] == "watch" and len(watched[node[1]]) <= MOST_ROWS:
            return ("assert", one_of(node[2], watched[node[1]]))
        return node
    return mapped(model, change)


def sharp_formulas(graph, rng):
    scalars = graph.machine.scalars()
    rng.shuffle(scalars)
    for size in 4, 2, 1:
        shown = scalars[:size]
        rows = list(dict.fromkeys(tuple(graph.machine.value(state, None, s) for s in shown)
                                  for state in graph.states))
        if len(rows) <= MOST_ROWS:
            invariants = {"only": one_of(shown, rows),
                          "last": ("unary", "!", one_of(shown, rows[-1:]))}
            return [("ltl", name, ("temporal", "[] {}", [condition]))
                    for name, condition in invariants.items()]
    return []


def questions(model, least=1, limit=600):
    """Raises Unfit for a model with too few or too many states, or one that fails at run time."""
    rng = random.Random(0)
    graph = Graph(model, limit)
    if len(graph.states) < least:
        raise Unfit("too small")
    exact = asserting(model, graph.watched) + sharp_formulas(graph, rng)
    asked = [Question("safety", exact, "safety", not graph.deadlocks())]
    # Whether a process that waits for a timeout is able to move is not settled.
    fair = len(graph.states) % 2 == 0 and not graph.rivals_for_timeout
    asked += [Question(unit[1], exact, "ltl", graph.satisfies(unit[2], fair), fair)
              for unit in exact if unit[0] == "ltl"]
    labels = [node[1] for node in walk(without_inlines(model)) if node[0] == "label"]
    for prefix, check, decide in [("progress", "progress", graph.progresses),
                                  ("accept", "acceptance", graph.never_accepts)]:
        if any(label.startswith(prefix) for label in labels):
            asked.append(Question(check, exact, check, decide(fair), fair))
    small = [name for name, rows in graph.watched.items() if 0 < len(rows) <= MOST_ROWS]
    if small and asked[0].holds:
        name = max(small, key=lambda n: len(graph.watched[n]))
        graph.watched[name].remove(rng.choice(sorted(graph.watched[name])))
        asked.append(Question("tight", asserting(model, graph.watched), "safety", False))
    return asked


def random_case(seed, without=(), least=12, limit=600):
    """A random model that is finite and has no run-time error, and the questions on it."""
    for attempt in itertools.count():
        model = random_model(f"{seed}/{attempt}", without)
        try:
            return model, questions(model, least, limit)
        except Unfit:
            continue
