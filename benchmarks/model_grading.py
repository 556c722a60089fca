"""Grades 200 different locks on 4 tests each, beside `spin -run` under GNU parallel."""

import json
from pathlib import Path

from harness import CORES, Report, fresh_daemon, need_program, scratch, shell, timed

STUDENTS = 200
TESTS = [
    {"name": "no_deadlock", "check": "safety", "expected": True},
    {"name": "can_enter", "formula": "[] (inside == 0)", "expected": False},
    {"name": "exclusion", "formula": "[] (inside <= 1)", "expected": True},
    {"name": "served", "formula": "[] (wants[0] -> <> !wants[0])", "fair": True, "expected": True},
]
LOCK = """bool wants[2];
byte inside, turn%(id)d, work%(id)d;
active [2] proctype user%(id)d() {
    do
    :: wants[_pid] = true;
       turn%(id)d = 1 - _pid;
       %(guard)s;
       inside++;
       work%(id)d = %(id)d;
       inside--;
       wants[_pid] = false
    od
}
"""


def is_right(student: int) -> bool:
    return student % 4 > 0


def lock(student: int) -> str:
    """Peterson's; a wrong one forgets the turn, and deadlocks."""
    guard = "!wants[1 - _pid]" + (f" || turn{student} == _pid" if is_right(student) else "")
    return LOCK % {"id": student, "guard": guard}


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def stock_command(model: Path, test: dict[str, object]) -> str:
    flags = (f"-a {'-f ' if test.get('fair') else ''}-ltl {test['name']}" if "formula" in test
             else "-DNOCLAIM -DSAFETY")
    return f"cd $(mktemp -d -p .) && spin -run {flags} {model} | grep -q errors:\n"


def measure(report: Report) -> None:
    need_program("spin")
    need_program("parallel")
    blocks = "".join(f"ltl {test['name']} {{ {test['formula']} }}\n" for test in TESTS[1:])
    with scratch() as folder:
        write(folder / "rubric/lock.json", json.dumps({"model": "lock.pml", "tests": TESTS}))
        write(folder / "rubric/lock.pml", lock(STUDENTS + 1))
        for student in range(STUDENTS):
            write(folder / f"class/s{student:03}/lock.pml", lock(student))
            write(folder / f"stock/{student}.pml", lock(student) + blocks)
        with fresh_daemon() as daemon:
            ours = daemon.spinctl("grade", folder / "rubric", folder / "class", "--json")
        if ([student["score"] == 1 for student in ours.json()["students"]]
                != [is_right(student) for student in range(STUDENTS)]):
            raise AssertionError("the class was marked wrongly")

        sample = range(STUDENTS // 25)
        write(folder / "commands", "".join(stock_command(folder / f"stock/{student}.pml", test)
                                           for student in sample for test in TESTS))
        baseline = timed(lambda: shell(f"parallel -j {CORES} < commands", folder))
        report.speedup(f"{STUDENTS} models, cold; spin -run scaled up from {len(sample)}",
                       ours.seconds, baseline * STUDENTS / len(sample), 40, ours.peak_mb)
