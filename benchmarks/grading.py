"""Grades a generated class of 200 on the lab's 21 exercises, and one of ten times that size."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from baselines import ltl_checker_test_seconds, spot_script
from classes import OWN_TESTS, Generated, generate_class
from harness import Daemon, Finished, Report, duration, fresh_daemon, need_lab, scratch

STUDENTS = 200
LEAST_FORMULAS = 800
ROUNDS = 5


def grade(daemon: Daemon, rubric: Path, folder: Path, made: Generated, *args: str) -> Finished:
    """A wrong mark makes the figure void."""
    finished = daemon.spinctl("grade", rubric, folder, "--json", *args)
    marks = {(student["student"], mark["task"]): mark
             for student in finished.json()["students"] for mark in student["exercises"]}
    if (len(marks) * OWN_TESTS != made.tests
            or any(mark["problem"] or mark["own_tests"]["failing"] for mark in marks.values())
            or any(marks[answer]["relation"] != "equivalent" for answer in made.right)):
        raise AssertionError("the class was marked wrongly")
    return finished


def with_test_points(rubric: Path, paths: list[Path]) -> Path:
    shutil.copytree(need_lab(), rubric, copy_function=shutil.copyfile)
    rubric.chmod(0o755)
    for path in paths:
        task = json.loads(path.read_text(encoding="utf-8"))
        (rubric / path.name).write_text(json.dumps({**task, "test_points": 1}))
    return rubric


def middle(runs: Sequence[Finished]) -> Finished:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def against_spot(report: Report, folder: Path, made: Generated) -> None:
    def cold() -> Finished:
        with fresh_daemon() as daemon:
            return grade(daemon, need_lab(), folder, made, "--direct")

    rounds = [(cold(), spot_script(need_lab(), folder)) for _ in range(ROUNDS)]
    ours, theirs = (middle(side) for side in zip(*rounds))
    marks = theirs.json()
    for student in ours.json()["students"]:
        for mark in student["exercises"]:
            other = marks[f"{student['student']}/{mark['task']}"]
            if mark["relation"] != other["relation"] or abs(mark["score"] - other["score"]) > 1e-3:
                raise AssertionError(f"Spot gives {other} where spind gives {mark}")
    report.speedup("grade --direct, cold, against a script on Spot", ours.seconds, theirs.seconds,
                   at_least=2, peak_mb=ours.peak_mb)


def measure(report: Report) -> None:
    lab = need_lab()
    exercises = sorted(lab.glob("*.json"))
    with scratch() as folder:
        made = generate_class(lab, folder / "class", STUDENTS)
        if len(made.formulas) < LEAST_FORMULAS or len(made.test_sets) * OWN_TESTS != made.tests:
            raise AssertionError("the generated class is too uniform")
        report.figure(f"{STUDENTS} students, {made.tests:,} tests of their own",
                      f"{len(made.formulas):,} distinct formulas")
        baseline = made.tests * ltl_checker_test_seconds()
        with fresh_daemon() as daemon:
            first = grade(daemon, lab, folder / "class", made)
            report.speedup("grade, cold, against LTL_checker on the own tests alone", first.seconds,
                           baseline, at_least=3000, peak_mb=first.peak_mb)
            edited = with_test_points(folder / "edited", exercises[:1])
            again = grade(daemon, edited, folder / "class", made)
            report.seconds("regrade after one exercise changed", again.seconds,
                           peak_mb=again.peak_mb)
        with fresh_daemon() as daemon:
            scored = grade(daemon, with_test_points(folder / "scored", exercises), folder / "class",
                           made)
            report.speedup("grade, cold, with points for the own tests", scored.seconds, baseline,
                           peak_mb=scored.peak_mb)

        more = generate_class(lab, folder / "large", 10 * STUDENTS)
        with fresh_daemon() as daemon:
            large = grade(daemon, lab, folder / "large", more)
            ratio = large.seconds / first.seconds
            report.figure("ten times the class", f"{ratio:.1f}x ({duration(large.seconds)})",
                          "at most 11x", ratio <= 11, large.peak_mb)
            report.figure("the daemon's memory for that class", "", peak_mb=daemon.peak_mb())
        against_spot(report, folder / "class", made)
