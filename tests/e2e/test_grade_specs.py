"""How TLA+ specs are marked, and which of a rubric's modules the student writes."""

import pytest

from courses import grade, marks_of, write_files
from tla_specs import module, needs_tlc

pytestmark = needs_tlc


def counter(step=2, name="Counter", start="0"):
    return module(name, f"EXTENDS Naturals\nVARIABLE n\nInit == n = {start}\n"
                        f"Next == n' = (n + {step}) % 4")


TASK = {"model": "Check.tla", "tests": [{"name": "even", "expected": True}]}
RUBRIC = {"x.json": TASK, "Check.tla": module("Check", "EXTENDS Counter\nEven == n % 2 = 0"),
          "Check.cfg": "INIT Init\nNEXT Next\nINVARIANT Even\n", "Counter.tla": counter()}
UTIL = module("Util", "EXTENDS Naturals\nInc(n) == (n + 2) % 4")
COUNT = module("Count", "EXTENDS Util\nVARIABLE n\nInit == n = 0 \\* SECRET\nNext == n' = Inc(n)\n"
                        "Even == n % 2 = 0")
WHOLE = {"x.json": {**TASK, "model": "Count.tla"}, "Count.tla": COUNT, "Util.tla": UTIL,
         "Count.cfg": RUBRIC["Check.cfg"]}


def states(book):
    return [(mark["score"], mark["problem"]) for mark in marks_of(book).values()]


def test_a_spec_is_checked_by_the_teachers_module(daemon, tmp_path):
    shaped = module("Counter", "VARIABLE n\nInit == n = <<0>>\nNext == n' = n")
    students = {"s001/lab/Counter.tla": counter(6), "s002/Counter.tla": counter(1),
                "s002/Check.cfg": "INIT Init\nNEXT Next\n", "s003/Check.tla": RUBRIC["Check.tla"],
                "s004/Counter.tla": shaped, "s005/Counter.tla": "nonsense"}
    assert states(grade(daemon, tmp_path, RUBRIC, students)) == [
        (1, None), (0, None), (0, "missing"), (None, "held"), (0, "invalid")]


def test_a_module_keeps_its_name_in_another_letter_case(daemon, tmp_path):
    rubric = {**RUBRIC, "Check.tla": RUBRIC["Check.tla"].replace("Counter", "counter"),
              "counter.tla": counter(name="counter")}
    del rubric["Counter.tla"]
    assert states(grade(daemon, tmp_path, rubric, {"s001/Counter.tla": counter()})) == [(1, None)]


@pytest.mark.parametrize("rubric", [
    WHOLE, {name: text for name, text in WHOLE.items() if name != "x.json"},
    {**WHOLE, "Util.tla": module("Util", "EXTENDS Naturals\nVARIABLE m\nInc(n) == n\nA == m' = m")},
    {**RUBRIC, "Util.tla": UTIL,
     "Check.tla": RUBRIC["Check.tla"].replace("EXTENDS Counter", "EXTENDS Counter, Util")}],
    ids=["helper", "bare", "helper with steps", "answer and helper"])
def test_a_rubric_that_leaves_the_answer_unclear_is_refused(daemon, tmp_path, rubric):
    done = daemon.spinctl("assignment", "add", "lab", write_files(tmp_path, rubric))
    assert done.returncode == 2 and "unclear which file the student writes" in done.stderr
    assert daemon.json("assignment", "list")["assignments"] == []


def test_a_named_answer_stays_secret_and_may_use_the_helper(daemon, tmp_path):
    rubric = {**WHOLE, "x.json": {**WHOLE["x.json"], "answer": "Count.tla"}}
    added = daemon.json("assignment", "add", "lab", write_files(tmp_path / "rubric", rubric))
    assert added["public"][0]["files"] == ["Count.cfg"]
    assert states(grade(daemon, tmp_path, {}, {
        "s001/Count.tla": "nonsense", "s002/Count.tla": COUNT})) == [(0, "invalid"), (1, None)]


def test_a_test_without_a_config_runs_at_hand_in(daemon, tmp_path):
    added = daemon.spinctl("assignment", "add", "lab", write_files(tmp_path / "rubric", RUBRIC))
    assert "your files: Check.cfg, Check.tla\n" in added.stdout
    got = daemon.json("handin", "lab", write_files(tmp_path / "work", {"Counter.tla": counter(6)}))
    assert got.by_name()["x (public)/even"]["status"] == "PASS"
