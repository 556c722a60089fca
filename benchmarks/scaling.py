"""Times every command on inputs of several shapes, and on ten times each. None may grow faster."""

import json
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from classes import generate_class
from harness import Argument, Report, duration, fresh_daemon, need_lab, scratch
from model_grading import TESTS, lock, write
from simulation import QUEUE

# Ten times the input, with room for caches that the larger one outgrows.
MOST_GROWTH = 13
# Below this, a ratio measures noise.
INSTANT_SECONDS = 0.05

Commands = Iterator[tuple[str, list[Argument]]]
Shape = Callable[[Path, int], Commands]
# By name: the seconds, and the client's peak memory or 0.
Times = dict[str, tuple[float, float]]


def write_task(path: Path, formula: str, predicates: int, tests: int, moments: int) -> None:
    """Expects every test to hold, so that those which do not are printed in full. The loop is
    drawn first, so that a longer trace ends as the shorter one does."""
    chance, names = random.Random(path.name), [f"p{i}" for i in range(predicates)]

    def states(count: int) -> list[dict[str, int]]:
        return [{name: chance.getrandbits(1) for name in names} for _ in range(count)]

    task: dict[str, Any] = {"predicates": names, "formula": formula, "tests": [
        {"name": f"t{i}", "loop": states(2), "prefix": states(moments), "expected": True}
        for i in range(tests)]}
    path.write_text(json.dumps(task))


def reports(run: int) -> Commands:
    for kind in ("text", "html", "junit", "csv"):
        yield f"report {kind}", ["report", run, "--format", kind]


def life_of_a_run(folder: Path, result: str, direct: bool = True) -> Commands:
    yield "run", ["run", folder]
    yield "run, cached", ["run", folder]
    if direct:
        yield "run --direct", ["run", folder, "--direct"]
    yield "wait --json", ["wait", 1, "--json"]
    yield "show", ["show", 1]
    yield "show one", ["show", 1, result]
    yield "replay", ["replay", 1, result]
    yield "export one", ["export", 1, folder / ".export", "--test", result]
    yield from reports(1)
    yield "diff", ["diff", 1, 2]
    yield "rerun", ["rerun", 1]
    yield "submit", ["submit", folder, "--no-cache"]
    yield "cancel", ["cancel", "last"]


def many_files(folder: Path, size: int) -> Commands:
    for number in range(400 * size):
        write_task(folder / f"a{number}.json", "[] (p0 -> <> p1)", 2, 5, 4)
    yield from life_of_a_run(folder, "a0/t0")
    yield "export 1 in 100", ["export", 1, folder / ".export", "--test", "a*10/*"]


def many_tests(folder: Path, size: int) -> Commands:
    write_task(folder / "a.json", "[] (p0 -> (p1 U p2))", 3, 3000 * size, 4)
    yield from life_of_a_run(folder, "a/t0")


def long_trace(folder: Path, size: int) -> Commands:
    """The formula holds, which is the costly case: the search has to see everything."""
    write_task(folder / "a.json", "[]<> p0 && []<> (!p1 && X !p2)", 3, 1, 30000 * size)
    yield from life_of_a_run(folder, "a/t0")


def many_predicates(folder: Path, size: int) -> Commands:
    formula = " && ".join(f"[] (p{i} -> <> p{i + 1})" for i in range(50 * size - 1))
    write_task(folder / "a.json", formula, 50 * size, 20, 50)
    yield from life_of_a_run(folder, "a/t0")


def deep_formula(folder: Path, size: int) -> Commands:
    formula, wrappers = "p0", ("X ({})", "p1 U ({})", "p2 || [] ({})", "!p0 && <> ({})")
    for level in range(20 * size):
        formula = wrappers[level % 4].format(formula)
    write_task(folder / "a.json", formula, 3, 20, 50)
    yield from life_of_a_run(folder, "a/t0")


def long_counterexample(folder: Path, size: int) -> Commands:
    (folder / "a.pml").write_text(
        "chan wire = [1] of { int };\n"
        "active proctype Sender() { int n; do :: wire ! n; n++ od }\n"
        f"active proctype Taker() {{ int n; do :: wire ? n; assert(n < {2400 * size}) od }}\n")
    yield from life_of_a_run(folder, "a/safety", direct=False)
    yield "simulate from its end", ["simulate", 1, "a/safety"]


def long_simulation(folder: Path, size: int) -> Commands:
    (folder / "a.pml").write_text(QUEUE)
    command: list[Argument] = ["simulate", folder / "a.pml", "--seed", 1, "--steps", 5000 * size]
    yield "simulate", command
    for flag in "--output", "--json":
        yield f"simulate {flag}", [*command, flag]


def wide_model(folder: Path, size: int) -> Commands:
    """Many proctypes with many options. The first step of the last one fails."""
    options = "".join(f":: turn == {i} -> own = {i}\n" for i in range(30))
    (folder / "a.pml").write_text(
        "byte turn = 99;\n"
        + "".join(f"active proctype p{i}() {{ byte own; do {options} od }}\n"
                  for i in range(20 * size))
        + "init { turn = 3; assert(turn == 4) }\n")
    yield "lint", ["lint", folder]
    yield "simulate", ["simulate", folder / "a.pml", "--seed", 1]
    yield "run", ["run", folder]


def many_models(folder: Path, size: int) -> Commands:
    for number in range(20 * size):
        (folder / f"m{number}.pml").write_text(lock(number))
    yield "lint", ["lint", folder]
    yield "run", ["run", folder]
    yield "export", ["export", 1, folder / ".export"]


def many_warnings(folder: Path, size: int) -> Commands:
    numbers = range(1000 * size)
    (folder / "a.pml").write_text(
        "".join(f"byte v{i}, unused{i};\n" for i in numbers)
        + "init {" + "".join(f"v{i} = 300; v{i} == 300;\n" for i in numbers) + "}\n")
    yield "lint", ["lint", folder]
    yield "lint --json", ["lint", folder, "--json"]


def many_properties(folder: Path, size: int) -> Commands:
    (folder / "a.pml").write_text(
        "byte n;\nactive proctype p() { do :: n = (n + 1) % 100 od }\n"
        + "".join(f"ltl f{i} {{ []<> (n == {i} + {i % 2} * 100) }}\n" for i in range(10 * size)))
    yield "lint", ["lint", folder]
    yield "run", ["run", folder]


def long_sweep(folder: Path, size: int) -> Commands:
    (folder / "a.pml").write_text("#define N 1\n#define M 1\ninit { assert(N != M) }\n")
    sweep = ["-D", "M=1,2", "-D", f"N={','.join(map(str, range(10 * size)))}"]
    yield "lint", ["lint", folder, *sweep]
    yield "run", ["run", folder, *sweep]
    yield "run, cached", ["run", folder, *sweep]
    yield from reports(1)


def large_model(folder: Path, size: int) -> Commands:
    """Half a megabyte for each step of size."""
    numbers = range(4200 * size)
    (folder / "a.pml").write_text(
        "typedef T {" + "".join(f"byte f{i};\n" for i in numbers) + "}\nT t;\n"
        + "".join(f"#define M{i} {i % 9}\ninline do{i}(a) {{ a = M{i} }}\n" for i in numbers)
        + "active proctype p() {" + "".join(f"at{i}: do{i}(t.f{i}); byte v{i};\n" for i in numbers)
        + "}\ninit {" + "".join(f"p@at{i};\n" for i in numbers) + "}\n")
    yield "lint", ["lint", folder]


def long_history(folder: Path, size: int) -> Commands:
    for _ in range(100 * size):
        yield "", ["run", need_lab(), "--direct", "--label", "old"]
    yield "runs", ["runs", "--label", "none"]
    yield "results", ["results", "--test", "*/none"]
    yield "status", ["status"]
    yield "doctor", ["doctor"]
    yield "backup", ["backup", folder / "backup.db"]
    yield "prune", ["prune", "--older-than", "2100-01-01"]
    yield "stop", ["stop"]


def class_of_students(folder: Path, size: int) -> Commands:
    generate_class(need_lab(), folder / "class", 30 * size, seed=2)
    yield "grade", ["grade", need_lab(), folder / "class"]
    yield from reports(1)
    yield "marks", ["marks", 1, "--csv", folder / "marks.csv"]
    yield "marks --feedback", ["marks", 1, "--feedback", folder / "feedback"]
    yield "marks of one student", ["marks", 1, "s0001"]
    yield "override", ["override", 1, "s0001", "3.1 next_not_a", 1, "--reason", "appeal"]
    yield "regrade", ["grade", need_lab(), folder / "class"]


def class_of_models(folder: Path, size: int) -> Commands:
    write(folder / "rubric/lock.json", json.dumps({"model": "lock.pml", "tests": TESTS}))
    write(folder / "rubric/lock.pml", lock(1))
    write(folder / "class/held/lock.pml", lock(1).replace("wants", "flag"))
    for student in range(20 * size):
        write(folder / f"class/s{student}/lock.pml", lock(student))
    yield "grade", ["grade", folder / "rubric", folder / "class"]
    yield "marks", ["marks", 1]
    yield "confirm", ["confirm", 1, "held", "lock"]
    yield "adjust", ["adjust", 1, "s1", 1, "--reason", "bonus"]
    yield "regrade", ["grade", folder / "rubric", folder / "class"]


def many_students(folder: Path, size: int) -> Commands:
    students = range(70000, 70000 + 500 * size)
    yield "", ["assignment", "add", "lab", need_lab(), "--due", "2100-01-01"]
    yield "assignment group", ["assignment", "group", "lab", "all", *students]
    yield "assignment extend", ["assignment", "extend", "lab", *students, "--due", "2100-02-01"]
    yield "assignment list", ["assignment", "list"]
    yield "assignment remove", ["assignment", "remove", "lab"]


def many_exercises(folder: Path, size: int) -> Commands:
    for copy in range(2 * size):
        for task in need_lab().glob("*.json"):
            (folder / f"{copy} {task.name}").write_bytes(task.read_bytes())
    yield "assignment add", ["assignment", "add", "lab", folder]
    for step in ("check", "list"):
        yield f"assignment {step}", ["assignment", step, *["lab"] * (step == "check")]
    yield "assignment get", ["assignment", "get", "lab", folder.with_name("starter")]
    yield "handin --dry-run", ["handin", "lab", folder, "--dry-run"]
    yield "handin", ["handin", "lab", folder]
    yield "handin again", ["handin", "lab", folder]
    yield "assignment grade", ["assignment", "grade", "lab"]
    yield "assignment release", ["assignment", "release", "lab"]
    yield "feedback", ["feedback", "lab"]
    yield "feedback --html", ["feedback", "lab", "--html", folder.with_name("feedback.html")]
    yield "assignment unrelease", ["assignment", "unrelease", "lab"]
    yield "assignment remove", ["assignment", "remove", "lab", "--yes"]


SHAPES: list[Shape] = [many_files, many_tests, long_trace, many_predicates, deep_formula,
                       long_counterexample, long_simulation, wide_model, many_models,
                       many_warnings, many_properties, long_sweep, large_model, long_history,
                       class_of_students, class_of_models, many_students, many_exercises]


def times_of(shape: Shape, size: int) -> Times:
    """For each command that has a name."""
    times: Times = {}
    with scratch() as parent, fresh_daemon() as daemon:
        folder = parent / shape.__name__
        folder.mkdir()
        for name, command in shape(folder, size):
            finished = daemon.spinctl(*command)
            if finished.exit_status not in (0, 1):
                raise AssertionError(f"{shape.__name__}: {command}: {finished.output[-500:]}")
            times[name] = finished.seconds, finished.peak_mb
    times.pop("", None)
    return times


def best_times(time_size: Callable[[int], Times], size: int) -> Times:
    rounds = [time_size(size) for _ in range(3)]
    return {name: min(times[name] for times in rounds) for name in rounds[0]}


def report_growth(report: Report, shape: str, time_size: Callable[[int], Times]) -> None:
    small, large = best_times(time_size, 1), best_times(time_size, 10)
    for name, (seconds, peak_mb) in large.items():
        growth = seconds / small[name][0]
        report.figure(f"{shape.replace('_', ' ')}: {name}",
                      f"{duration(small[name][0])} to {duration(seconds)} ({growth:.1f}x)",
                      "linear", growth <= MOST_GROWTH or seconds < INSTANT_SECONDS, peak_mb or None)


def measure(report: Report) -> None:
    for shape in SHAPES:
        report_growth(report, shape.__name__, partial(times_of, shape))
