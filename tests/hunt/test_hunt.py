"""The quick, seeded form of hunt.py, and a check that it can find a fault."""

import pytest

from cases import questions, random_case
from hunt import disagreements, rewritten, smallest
from judges import REFUSED, by_pan, by_simulator, by_spind
from rewrite import REWRITINGS
from tree import text, var

CHANGES = list(REWRITINGS.values())


@pytest.mark.parametrize("search, seeds", [("auto", range(20)), ("parallel", range(20, 30)),
                                           ("shared", range(30, 50))])
def test_spind_agrees_with_the_interpreter(daemon, search, seeds):
    asked = [question for seed in seeds
             for question in rewritten(random_case(seed)[1], CHANGES[seed % len(CHANGES)])]
    answers = by_spind(daemon, asked, search)
    assert [(text(q.model), q.name, answer) for q, answer in disagreements(asked, answers)] == []
    assert answers.count(REFUSED) < len(asked) / 10 and {True, False} <= set(answers)


def test_spins_simulator_meets_only_values_that_the_interpreter_does():
    asked = [random_case(seed, without=["late", "select", "for", "initialisers", "pids"])[1][0]
             for seed in range(10)]
    assert disagreements(asked, map(by_simulator, asked)) == []


def test_a_misreading_by_stock_spin_is_found_and_shrunk():
    def judge(asked):
        return [by_pan(question, "", "") for question in asked]

    model = [("declare", "int", "a", None, 3), ("declare", "byte", "b", None, var("a")),
             ("proctype", "init", 1, [], None, None,
              [("set", var("a"), 1), ("watch", "w", [var("b")])])]
    asked = questions(model)[:1]
    [found] = disagreements(asked, judge(asked))
    small = text(smallest(judge, model, REWRITINGS["as_is"], found))
    assert "byte b = a" in small and "a = 1" not in small
