"""The baseline for --direct: checks a folder of trace tasks with Spot's Python bindings."""

import json
import sys
from pathlib import Path
from typing import Any

import spot  # type: ignore[import-not-found]


def word(test: dict[str, Any], predicates: list[str]) -> Any:
    def letters(states: list[dict[str, int]]) -> str:
        return ";".join("&".join(name if state[name] else "!" + name for name in predicates)
                        for state in states)

    loop = test.get("loop", [dict.fromkeys(predicates, 0)])
    return spot.parse_word(f"{letters(test['prefix'])};cycle{{{letters(loop)}}}").as_automaton()


def translate(formula: Any) -> Any:
    return spot.translate(formula, "low", "any")


def passes(task: dict[str, Any]) -> int:
    automaton = translate(task["formula"])
    return sum(automaton.intersects(word(test, task["predicates"])) == test["expected"]
               for test in task["tests"])


if __name__ == "__main__":
    print(sum(passes(json.loads(path.read_bytes())) for path in Path(sys.argv[1]).glob("*.json")))
