#!/usr/bin/python3
"""Compares the parallel search with an unreduced pan on random models and formulas.

    PYTHONPATH=tests/e2e:tests/hunt tests/search/campaign.py FIRST_SEED END_SEED

All formulas of a model are parts of one never claim, which the environment chooses among. So a
model is compiled once.
"""

import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from generate import Generator, Place
from side_by_side import Pair
from talkers import Talkers
from tree import text

FORMULAS = 24
MOST_STATES = 3000
CHOICE = '-DFORMULA=atoi(getenv("F"))'
# pan undoes some of these statements wrongly, and the daemon rewrites them before SPIN sees them.
WITHOUT = ["sorted", "exclusive", "late"]
# Automata for the negations of formulas in p and q, as {state: [(condition, next state)]}.
PATTERNS = {
    "[] p": {"start": [("!p", "accept"), ("1", "start")], "accept": [("1", "accept")]},
    "<> p": {"accept": [("!p", "accept")]},
    "[] <> p": {"start": [("!p", "accept"), ("1", "start")], "accept": [("!p", "accept")]},
    "<> [] p": {"start": [("!p", "accept"), ("1", "start")], "accept": [("1", "start")]},
    "[] (p -> <> q)": {"start": [("p && !q", "accept"), ("1", "start")],
                       "accept": [("!q", "accept")]},
    "p U q": {"accept": [("!q", "accept"), ("!p && !q", "accept_all")],
              "accept_all": [("1", "accept_all")]},
    "[] <> p -> [] <> q": {"start": [("1", "start"), ("!q", "wait")],
                           "wait": [("!q", "wait"), ("p && !q", "accept")],
                           "accept": [("!q", "wait")]},
}


def claim(rng, conditions):
    first, states = [], []
    for number in range(FORMULAS):
        automaton = PATTERNS[rng.choice(list(PATTERNS))]
        atoms = {name: f"({rng.choice(conditions)})" for name in "pq"}

        def options(state, guard="1"):
            return [f":: {guard} && {''.join(atoms.get(sign, sign) for sign in condition)} "
                    f"-> goto {target}{number}\n" for condition, target in automaton[state]]
        first += options(next(iter(automaton)), f"c_expr {{ FORMULA == {number} }}")
        states += [f"{state}{number}: if\n{''.join(options(state))}fi;\n" for state in automaton]
    return f"never {{ if\n{''.join(first)}fi;\n{''.join(states)}}}\n"


def random_subject(seed):
    """A model's text, and conditions on its globals and labels."""
    generator = Generator(seed, WITHOUT)
    units = [unit for unit in generator.model() if unit[0] != "ltl"]
    place = Place([unit for unit in units if unit[0] == "declare"])
    conditions = [generator.condition(place, pure=True) for _ in range(8)]
    processes = [unit for unit in units if unit[0] == "proctype"]
    conditions += [c for c in generator.remote_conditions(processes) if c[0] == "at"][:3]
    written = [text([("ltl", "f", ("temporal", "{}", [c]))]) for c in conditions]
    return text(units), [f[f.index("{") + 1:f.rindex("}")] for f in written]


def agrees(pair, expected, found, fair, unfair):
    """`pan -f` can miss a run that ends or deadlocks, which is always fair."""
    if fair and expected.holds and found.holds is False:
        return pair.trail_stutters() and unfair.holds is False
    return expected.holds == found.holds


def compare_cycles(pair, flag, rng, tally, **options):
    unfair, stutters = None, False
    for fair in False, True:
        expected = pair.by_pan(flag, "-n", *["-f"] * fair, **options)
        if expected.holds is None:
            tally["undecided by pan"] += 1
            return
        threads = rng.choice([1, 2, 8])
        found = pair.by_spind("--ask=0,cycles" + ",fair" * fair, threads=threads,
                              private=pair.private_lines, **options)
        tally.update({"runs": 1, f"on {threads} threads": 1, "violated": not found.holds})
        if not agrees(pair, expected, found, fair, unfair) or (stutters and found.holds):
            yield f"{flag} {options} fair={fair}: {expected.holds}, not {found.holds}"
        unfair, stutters = expected, found.holds is False and pair.trail_stutters()


def compare_safety(pair, rng, tally, whole):
    counted = pair.by_pan("-c0")
    if counted.states is None:
        return
    if (whole.states, whole.unreached) != (counted.states, counted.unreached):
        yield f"{counted.states} states, not {whole.states}; or other unreached statements"
    reduced = pair.by_spind("--ask=0,safety", threads=rng.choice([1, 2, 8]),
                            private=pair.private_lines)
    tally.update({"runs": 1, "reduced": bool(reduced.holds) and reduced.states < whole.states})
    if reduced.holds != counted.holds or (reduced.holds and reduced.unreached != whole.unreached):
        yield f"safety: {counted.holds}, not {reduced.holds}; or other unreached statements"


def compare(seed, folder, tally):
    """Yields each disagreement."""
    rng = random.Random(seed)
    model, conditions = Talkers(rng).subject() if seed % 2 else random_subject(seed)
    pair = Pair(folder, model + claim(rng, conditions))
    if not pair.usable or not pair.compile(CHOICE, "-DNOCLAIM"):
        return
    try:
        whole = pair.by_spind("--ask=0,safety", "--exhaust", f"--states={MOST_STATES}",
                              threads=rng.choice([1, 2, 8]), seconds=20)
    except subprocess.TimeoutExpired:  # a d_step may loop for ever
        tally["endless"] += 1
        return
    if not whole.holds or whole.states < 8:
        return
    tally["models"] += 1
    yield from compare_safety(pair, rng, tally, whole)
    if "progress" in model and pair.compile(CHOICE, "-DNP"):
        yield from compare_cycles(pair, "-l", rng, tally)
    for number in range(FORMULAS if pair.compile(CHOICE) else 0):
        tally["formulas"] += 1
        yield from compare_cycles(pair, "-a", rng, tally, env={"F": str(number)})


def main(first, end):
    tally = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(first, end):
            for disagreement in compare(seed, Path(folder), tally):
                tally["disagreements"] += 1
                print(f"seed {seed}: {disagreement}", flush=True)
    print(dict(tally))
    return tally["disagreements"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
