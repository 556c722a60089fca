#!/usr/bin/python3
"""Compares the parallel search with pan through the daemon, whose own tree says what to reduce.

    PYTHONPATH=tests/e2e tests/search/whole_way.py FIRST_SEED END_SEED
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from programs import Daemon
from promela_tools import SAFETY, write_task
from quitters import Quitters
from talkers import Talkers

PATTERNS = ["[] p", "<> p", "[] <> p", "<> [] p", "[] (p -> <> q)", "p U q"]


def write_tasks(seed, folder):
    """Each test is a task, or the tests would share a search without reduction."""
    rng = random.Random(seed)
    quits = seed % 2
    maker = Quitters(rng) if quits else Talkers(rng, passes_channels=seed % 3 > 0)
    model, conditions = maker.subject()
    tests = [{"check": "progress", "fair": True} if quits else SAFETY]
    for pattern in rng.sample(PATTERNS, 3):
        atoms = {name: f"({rng.choice(conditions)})" for name in "pq"}
        formula = "".join(atoms.get(sign, sign) for sign in pattern)
        tests.append({"formula": formula, "fair": rng.random() < (0.9 if quits else 0.3)})
    for number, test in enumerate(tests):
        write_task(folder, model, test, name=f"seed{seed}-{number}")


def answers(seeds):
    with tempfile.TemporaryDirectory() as folder:
        for seed in seeds:
            write_tasks(seed, Path(folder, "tasks"))
        daemon = Daemon(Path(folder)).start()
        try:
            return [daemon.run(Path(folder, "tasks"), "--search", search).by_name()
                    for search in ("parallel", "pan")]
        finally:
            daemon.stop()


def disagreements(seeds, tally):
    ours, pans = answers(seeds)
    tally.update(f"{result.get('search')}: {result['actual']}" for result in ours.values())
    return [f"{name}: {pans[name]['detail']}; not {result['detail']}"
            for name, result in ours.items() if result["actual"] != pans[name]["actual"]]


def main(first, end):
    tally = Counter()
    found = disagreements(range(first, end), tally)
    print(*found, dict(tally), sep="\n")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
