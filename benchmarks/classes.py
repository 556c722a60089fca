"""Generates a class of students who answer the lab's exercises."""

import json
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

# An operator with its operands, or a predicate's name alone.
Formula = tuple[Any, ...]
# The moments as bits of the predicates, and the length of the prefix.
Trace = tuple[tuple[int, ...], int]

OWN_TESTS = 13
SHARE_RIGHT = 0.7
BINARY = ["->", "||", "&&", "U"]  # from loosest to tightest
UNARY = ["!", "X", "[]", "<>"]
SPELLINGS: list[dict[str, str]] = [
    {}, {"[]": "G", "<>": "F"}, {"[]": "always", "<>": "eventually", "->": "implies"},
    {"[]": "□", "<>": "◇", "!": "¬", "&&": "∧", "||": "∨", "->": "→"}]


def parse(text: str) -> Formula:
    tokens = re.findall(r"\[\]|<>|->|&&|\|\||[!()]|\w+", text)[::-1]

    def operand() -> Formula:
        token = tokens.pop()
        if token != "(":
            return (token, operand()) if token in UNARY else (token,)
        inner = chain(0)
        tokens.pop()
        return inner

    def chain(level: int) -> Formula:
        if level == len(BINARY):
            return operand()
        left = chain(level + 1)
        while tokens and tokens[-1] == BINARY[level]:
            left = (tokens.pop(), left, chain(level + 1))
        return left

    return chain(0)


def spell(formula: Formula, words: dict[str, str]) -> str:
    sign = words.get(formula[0], formula[0])
    parts = [spell(part, words) for part in formula[1:]]
    return (sign if not parts else f"{sign} {parts[0]}" if len(parts) == 1
            else f"({parts[0]} {sign} {parts[1]})")


def negate(formula: Formula) -> Formula:
    return tuple(formula[1]) if formula[0] == "!" else ("!", formula)


def equivalents(formula: Formula) -> list[Formula]:
    match formula:
        case ("[]", p):
            return [("!", ("<>", negate(p))), ("&&", p, ("X", formula))]
        case ("<>", p):
            return [("!", ("[]", negate(p))), ("||", p, ("X", formula))]
        case ("X", p):
            return [("!", ("X", negate(p)))]
        case ("->", p, q):
            return [("||", negate(p), q), ("->", negate(q), negate(p))]
        case ("&&", p, q):
            return [("&&", q, p), ("!", ("||", negate(p), negate(q)))]
        case ("||", p, q):
            return [("||", q, p), ("->", negate(p), q)]
        case ("U", p, q):
            return [("U", ("&&", p, negate(q)), q), ("&&", formula, ("<>", q))]
    return []


def mistakes(formula: Formula) -> list[Formula]:
    changed: list[Formula] = [*formula[1:], negate(formula)]
    if len(formula) == 3:
        changed += [(sign, *formula[1:]) for sign in BINARY] + [(formula[0], *formula[:0:-1])]
    else:
        changed += [(sign, formula[-1] if len(formula) == 2 else formula) for sign in UNARY]
    return [other for other in changed if other != formula]


def rewrite(formula: Formula, options: Callable[[Formula], list[Formula]],
            chance: random.Random) -> Formula:
    """Replaces a random subformula by one of its options."""
    if len(formula) > 1 and chance.random() < 0.65:
        at = chance.randrange(1, len(formula))
        return (*formula[:at], rewrite(formula[at], options, chance), *formula[at + 1:])
    return chance.choice(options(formula) or [formula])


def values(formula: Formula, predicates: list[str], trace: Trace) -> int:
    """Bit t is the formula's value at moment t."""
    moments, prefix = trace
    last, everywhere = len(moments) - 1, (1 << len(moments)) - 1
    sign, rows = formula[0], [values(part, predicates, trace) for part in formula[1:]]

    def later(row: int) -> int:
        return row >> 1 | (row >> prefix & 1) << last

    def until(left: int, right: int) -> int:
        while (wider := right | left & later(right)) != right:
            right = wider
        return right

    if not rows:
        index = predicates.index(sign)
        return sum((moment >> index & 1) << t for t, moment in enumerate(moments))
    p, q = rows[0], rows[-1]
    if sign in ("U", "<>"):
        return until(p if sign == "U" else everywhere, q)
    if sign == "[]":
        return everywhere ^ until(everywhere, everywhere ^ p)
    return {"!": ~p, "X": later(p), "&&": p & q, "||": p | q, "->": ~p | q}[sign] & everywhere


@cache
def states(predicates: tuple[str, ...], moments: tuple[int, ...]) -> str:
    return json.dumps([{name: moment >> i & 1 for i, name in enumerate(predicates)}
                       for moment in moments])


def random_trace(predicates: int, chance: random.Random) -> Trace:
    prefix = chance.randint(2, 5)
    letters = chance.choices(range(1 << predicates), k=prefix + chance.randint(1, 2))
    return tuple(letters), prefix


def answer_file(formula: Formula, predicates: list[str], traces: list[Trace],
                chance: random.Random) -> str:
    """The student's tests all pass on the student's own formula."""
    names = tuple(predicates)
    tests = ",\n".join(
        f'    {{"name": "case_{number}", "prefix": {states(names, moments[:prefix])}, '
        f'"loop": {states(names, moments[prefix:])}, '
        f'"expected": {"true" if values(formula, predicates, (moments, prefix)) & 1 else "false"}}}'
        for number, (moments, prefix) in enumerate(traces))
    return (f'{{\n  "predicates": {json.dumps(predicates)},\n'
            f'  "formula": "{spell(formula, chance.choice(SPELLINGS))}",\n'
            f'  "tests": [\n{tests}\n  ]\n}}\n')


@dataclass
class Generated:
    tests: int = 0
    formulas: set[Formula] = field(default_factory=set)
    test_sets: set[int] = field(default_factory=set)
    right: set[tuple[str, str]] = field(default_factory=set)  # (student, exercise)


def generate_class(lab: Path, folder: Path, students: int, seed: int = 1) -> Generated:
    """Writes FOLDER/STUDENT/EXERCISE.json. A mutated answer can happen to be right too."""
    chance, made = random.Random(seed), Generated()
    for path in sorted(lab.glob("*.json")):
        task = json.loads(path.read_text(encoding="utf-8"))
        reference, predicates = parse(task["formula"]), task["predicates"]
        for number in range(1, students + 1):
            student, formula = f"s{number:04}", reference
            if chance.random() < SHARE_RIGHT:
                made.right.add((student, path.stem))
            else:
                formula = rewrite(formula, mistakes, chance)
            for _ in range(chance.randint(0, 3)):
                formula = rewrite(formula, equivalents, chance)
            traces = [random_trace(len(predicates), chance) for _ in range(OWN_TESTS)]
            made.tests += len(traces)
            made.formulas.add(formula)
            made.test_sets.add(hash(frozenset(traces)))
            (folder / student).mkdir(parents=True, exist_ok=True)
            (folder / student / path.name).write_text(
                answer_file(formula, predicates, traces, chance), encoding="utf-8")
    return made
