"""The baseline for --direct, on Spot's Python bindings. With TASKS it prints how many tests pass;
with RUBRIC CLASS it prints each answer's relation, witness, score and findings on its own tests.
"""

import json
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

import spot  # type: ignore

WORDS = {"always": "G", "eventually": "F", "implies": "->"}


def word(test: dict[str, Any], predicates: list[str]) -> Any:
    def letters(states: list[dict[str, int]]) -> str:
        return ";".join("&".join(name if state[name] else "!" + name for name in predicates)
                        for state in states)

    loop = test.get("loop", [dict.fromkeys(predicates, 0)])
    return spot.parse_word(f"{letters(test['prefix'])};cycle{{{letters(loop)}}}").as_automaton()


@cache
def translate(formula: Any) -> Any:
    return spot.translate(formula, "low", "any")


def passes(task: dict[str, Any]) -> int:
    automaton = translate(task["formula"])
    return sum(automaton.intersects(word(test, task["predicates"])) == test["expected"]
               for test in task["tests"])


class Exercise:
    def __init__(self, task: dict[str, Any]) -> None:
        self.reference = spot.formula(task["formula"])
        self.traces = [(word(test, task["predicates"]), test["expected"]) for test in task["tests"]]
        self.judged: dict[Any, dict[str, Any]] = {}

    def judge(self, answer: Any) -> dict[str, Any]:
        extra = translate(answer).intersecting_word(translate(spot.formula.Not(self.reference)))
        lost = translate(self.reference).intersecting_word(translate(spot.formula.Not(answer)))
        if not extra and not lost:
            return {"relation": "equivalent", "score": 1}
        right = [[translate(answer).intersects(trace) == outcome
                  for trace, expected in self.traces if expected == outcome]
                 for outcome in (True, False)]
        shares = sum(sum(group) / len(group) for group in right if group)
        relation = "incomparable" if extra and lost else "weaker" if extra else "stronger"
        return {"relation": relation, "witness": str(extra or lost),
                "score": 0.5 * max(0, shares - 1)}

    def mark(self, task: dict[str, Any]) -> dict[str, Any]:
        answer = spot.formula(re.sub("|".join(WORDS), lambda m: WORDS[m[0]], task["formula"]))
        if answer not in self.judged:
            self.judged[answer] = self.judge(answer)
        own = [(word(test, task["predicates"]), test) for test in task["tests"]]

        def at_odds_with(formula: Any) -> list[str]:
            automaton = translate(formula)
            return [test["name"] for trace, test in own
                    if automaton.intersects(trace) != test["expected"]]

        return {**self.judged[answer], "failing": at_odds_with(answer),
                "contradicting": at_odds_with(self.reference)}


def main(folder: Path, students: Path | None = None) -> Any:
    tasks = {path.name: json.loads(path.read_bytes()) for path in folder.glob("*.json")}
    if not students:
        return sum(map(passes, tasks.values()))
    exercises = {name: Exercise(task) for name, task in tasks.items()}
    return {f"{path.parent.name}/{path.stem}":
            exercises[path.name].mark(json.loads(path.read_bytes()))
            for path in students.glob("*/*.json")}


if __name__ == "__main__":
    print(json.dumps(main(*map(Path, sys.argv[1:]))))
