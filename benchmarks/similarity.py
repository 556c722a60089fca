"""Finds the disguised copies among 200 and among 2,000 models with a small common vocabulary."""

import json
import random
from pathlib import Path

from harness import Report, fresh_daemon, multiple, scratch
from model_grading import write

SMALL, LARGE = 200, 2000
COPIES = 20
STATEMENTS = 12  # in each of two processes
FORMS = [form.replace("N", str(number)) for number in range(1, 6) for form in (
    "{a} = N", "{a} = {b} + N", "{a} = {a} % N", "{b} = {a} * N", "{a} = ({a} > N -> 0 : {b})",
    "{b} = {b} & N")]


def model(seed: int, disguised: bool = False) -> str:
    """A copy has other names, layout and order of processes, and one more statement."""
    chance = random.Random(seed)
    bodies = [chance.choices(FORMS, k=STATEMENTS) for _ in range(2)]
    a, b, separator = ("left", "right", ";\n  ") if disguised else ("x", "y", "; ")
    if disguised:
        bodies = [bodies[1] + ["skip"], bodies[0]]
    return f"byte {a}, {b};\n" + "".join(
        f"active proctype {a}{index}() {{ atomic {{ {separator.join(body).format(a=a, b=b)} }} }}\n"
        for index, body in enumerate(bodies))


def compare(folder: Path, size: int) -> tuple[float, float, int, int]:
    """The seconds of a grading and of a regrade, the copies found, and the other pairs."""
    task = {"model": "m.pml", "tests": [{"name": "t", "check": "safety", "expected": True}]}
    write(folder / "rubric/m.json", json.dumps(task))
    write(folder / "rubric/m.pml", model(-1))
    for student in range(size):
        copied = student >= size - COPIES
        write(folder / f"class/s{student:04}/m.pml",
              model(student - (size - COPIES) if copied else student, copied))
    planted = {(f"s{first:04}", f"s{size - COPIES + first:04}") for first in range(COPIES)}
    with fresh_daemon() as daemon:
        cold = daemon.spinctl("grade", folder / "rubric", folder / "class", "--json")
        # The marks now come from the cache, and the comparison is made again.
        write(folder / f"class/s{COPIES:04}/m.pml", model(size))
        again = daemon.spinctl("grade", folder / "rubric", folder / "class", "--json")
    pairs = {tuple(pair["students"]) for pair in again.json()["similar"]}
    return cold.seconds, again.seconds, len(pairs & planted), len(pairs - planted)


def measure(report: Report) -> None:
    times = []
    for size in (SMALL, LARGE):
        with scratch() as folder:
            cold, again, found, others = compare(folder, size)
        report.figure(f"{size:,} models: copies found, and other pairs",
                      f"{found} of {COPIES}, {others}", "all", found == COPIES)
        report.seconds(f"{size:,} models, cold", cold)
        report.seconds(f"{size:,} models, compared again after one changed", again)
        times.append((cold, again))
    for name, small, large in zip(("cold", "compared again"), *times):
        report.figure(f"ten times the class, {name}", multiple(large / small), "at most 13x",
                      large <= 13 * small)
