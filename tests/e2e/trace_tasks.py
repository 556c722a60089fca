"""Writes trace tasks for tests."""

from pathlib import Path
from typing import Any

from programs import ROOT, write_json

EXAMPLES = ROOT / "tasks"


def make_task(predicates: str, formula: str, **tests: tuple[str, bool]) -> dict[str, Any]:
    """Each test is (trace, expected). In "10 01|11" a group is a state; the loop follows `|`."""
    names = predicates.split()

    def states(text: str) -> list[dict[str, int]]:
        return [dict(zip(names, map(int, group), strict=True)) for group in text.split()]

    entries = []
    for name, (trace, expected) in tests.items():
        prefix, _, loop = trace.partition("|")
        entry = {"name": name, "expected": expected, "prefix": states(prefix)}
        entries.append(entry | {"loop": states(loop)} if loop else entry)
    return {"predicates": names, "formula": formula, "tests": entries}


def save(folder: Path, task: dict[str, Any], name: str = "task") -> Path:
    return write_json(folder / f"{name}.json", task)


def reset_task() -> dict[str, Any]:
    return make_task("a", "[] (a -> X !a)", once=("0 1", True), twice=("0 1 1", False))


def some_stays_task() -> dict[str, Any]:
    """The automaton of this formula's violations has 2^64 states."""
    names = [f"p{i}" for i in range(64)]
    dropouts = ["1" * i + "0" + "1" * (63 - i) for i in range(64)]
    return make_task(
        " ".join(names),
        " || ".join(f"[] {name}" for name in names),
        last_stays=("1" * 64 + "|" + " ".join(dropouts[:-1]), True),
        none_stays=("1" * 64 + "|" + " ".join(dropouts), False),
    )


def long_task(states: int) -> dict[str, Any]:
    pulses = "1 0 " * (states // 2 - 2)
    return make_task(
        "a",
        "[] (a -> X !a)",
        good=(f"0|{pulses} 1 0 0", True),
        bad=(f"0|{pulses} 1 1 0", False),
    )
