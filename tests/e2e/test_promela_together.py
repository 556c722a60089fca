"""The tests of one model share a verifier or a search, and get what they would alone."""

import json
import sqlite3

import pytest

from promela_tools import SAFETY, notes, outcome, shell, write_task

LOCK = """bool wants[2]; byte inside, turn, ghost;
    active [2] proctype user() {
        do :: wants[_pid] = true; turn = 1 - _pid; !wants[1 - _pid] || turn == _pid;
              inside++; cs: ghost = _pid; assert(inside == BOUND); inside--; wants[_pid] = false
           :: inside == 9 -> inside = 0
        od }"""
LOCK_TESTS = [SAFETY, *({"formula": text} for text in [
    "[] (inside <= 1)", "[] (inside == 0)", "[] !(user[0]@cs && user[1]@cs)", "[] <> wants[0]",
    "[] (inside == 2 -> <> ghost)", "<> [] (ghost == 0)", "true", "[] (turn && !turn)"]),
    {"formula": "[] <> wants[0]", "fair": True}, {"formula": "<> (inside == 3)", "fair": True}]
CUBE = """byte c[3];
    active [3] proctype p() { %s do :: d_step { c[_pid] < 50 -> c[_pid]++ } od }"""
INVARIANTS = [{"formula": f"[] (c[{i}] <= 50)"} for i in range(3)]


def stages(daemon, word):
    with sqlite3.connect(daemon.state / "spind.db") as database:
        return database.execute("SELECT count(*) FROM stages WHERE command GLOB ?",
                                [f"*{word}*"]).fetchone()[0]


def everything(daemon, run):
    return [daemon.show(run["run"], name) for name in run.by_name()]


@pytest.mark.parametrize("bound", [0, 1])
def test_one_verifier_gives_what_each_test_gets_alone(daemon, tmp_path, bound):
    task = write_task(tmp_path, LOCK.replace("BOUND", str(bound)), *LOCK_TESTS)
    run = daemon.run(task)
    assert (stages(daemon, " -a model.pml"), stages(daemon, " -fwrapv ")) == (1, 1)
    shared, alone = everything(daemon, run), everything(daemon, daemon.run(task, "--search", "pan"))
    assert {result["search"] for result in shared} == {"parallel"}
    assert [outcome(result) for result in shared] == [outcome(result) for result in alone]
    assert {"holds", "ltl"} <= {outcome(result) for result in shared}
    assert [notes(r) for r in shared if r["actual"]] == [notes(r) for r in alone if r["actual"]]
    assert "it holds under --fair" in notes(shared[4]) and "vacuous" in notes(shared[5])

    assert daemon.spinctl("export", run["run"], tmp_path / "out").returncode == 0
    for test in "t2", "t4", "t6", *["t0"] * (bound == 0):
        folder = tmp_path / "out" / "m" / test
        assert (folder / "model.pml").read_text().count("never") == (test != "t0")
        replay = shell("spin -t model.pml", folder)
        assert "trail ends after" in replay and "failed\n" not in replay, replay


@pytest.mark.parametrize("model, wanted", [
    ("byte x; init { x = 1; x == 2 }", ["deadlock", "holds", "ltl"]),
    ("byte x; init { run q(); _nr_pr == 1; x = 2 } proctype q() { x = 1 }",
     ["holds", "ltl", "holds"]),
    ("byte x, a[2]; init { x = 1; assert(a[x + 1] == 0); x = 2 }", ["index", "ltl", "holds"]),
    ("byte x, a[2]; init { x = 1; a[x + 1] = 0 }", ["index", "error runtime", "error runtime"]),
    ("byte x; chan c = [0] of { byte }; init { run q(); c!2; timeout }"
     " proctype q() { c?x; end: c?x }", ["holds", "ltl", "holds"]),
    ("byte x; chan c = [1] of { bit }; init { c!1; x = 2 } trace { c!0 }",
     ["trace", "ltl", "holds"]),
])
def test_each_test_still_answers_its_own_question(daemon, tmp_path, model, wanted):
    tests = SAFETY, {"formula": "[] (x < 2)"}, {"formula": "<> (x == 2)"}
    results = daemon.run(write_task(tmp_path, model, *tests))["results"]
    assert [outcome(result) for result in results] == wanted


def test_a_faulty_test_spoils_no_other(daemon, tmp_path):
    tests = [{"formula": text} for text in ["[] (y == 0)", "[] !user@cs", "[] (", "[] (inside < 2)",
                                            "false"]]
    results = daemon.run(write_task(tmp_path, LOCK, SAFETY, *tests), "-D", "BOUND=1")["results"]
    assert [outcome(result) for result in results] == [
        "holds", "error syntax", "ltl", "error syntax", "holds", "ltl"]


@pytest.mark.parametrize("cache", [[], ["--no-cache"]])
def test_each_value_of_a_sweep_has_one_verifier(daemon, tmp_path, cache):
    task = write_task(tmp_path, LOCK, *LOCK_TESTS[:3])
    for _ in range(2):
        run = daemon.run(task, "-D", "BOUND=0,1,2", *cache)
        found = {result["test"]: result for result in everything(daemon, run)}
        assert [outcome(found[f"t0[BOUND={n}]"]) for n in range(3)] == [
            "assertion", "holds", "assertion"]
        assert [found[f"t2[BOUND={n}]"]["evidence"]["counterexample"]["defines"]
                for n in range(3)] == [{"BOUND": str(n)} for n in range(3)]
    assert stages(daemon, " -a model.pml") == 3 * (1 + len(cache))
    assert daemon.spinctl("export", run["run"], tmp_path / "out").returncode == 0
    for result in (tmp_path / "out").glob("m/*/result.json"):
        holds = json.loads(result.read_text())["actual"]
        assert (result.parent / "model.pml.trail").exists() != holds


def test_safety_and_invariants_share_one_exploration(daemon, tmp_path):
    model = CUBE % "end:" + " init { if :: c[0] == 99 -> c[0] = 7 :: else fi }"
    run = daemon.run(write_task(tmp_path, model, SAFETY, *INVARIANTS))
    results = everything(daemon, run)
    assert [outcome(result) for result in results] == ["holds"] * 4
    assert len({result["states"] for result in results}) == 1 and results[0]["states"] > 51**3
    assert "c[0] = 7" in notes(results[0]) and "unreached" not in notes(results[1])
    assert stages(daemon, "--ask=0") == 0 and stages(daemon, "./pan") == 0


@pytest.mark.parametrize("label, first", [("end:", "holds"), ("", "deadlock")])
def test_a_deep_violation_is_that_tests_alone(daemon, tmp_path, label, first):
    deep = [{"formula": f"[] (c[0] + c[1] + c[2] < {n})"} for n in (149, 150)]
    run = daemon.run(write_task(tmp_path, CUBE % label, SAFETY, *deep, *INVARIANTS))
    results = everything(daemon, run)
    assert [outcome(result) for result in results] == [first, "ltl", "ltl"] + ["holds"] * 3
    assert [len(r["evidence"]["counterexample"]["steps"]) // 2 for r in results[1:3]] == [149, 150]


def test_a_shared_search_that_meets_a_limit_decides_nothing(daemon, tmp_path):
    model = "int a, b; active [2] proctype p() { do :: a++ :: b++ :: a = a + b od }"
    tests = SAFETY, {"formula": "[] (a != -7 || b != 1)"}
    results = daemon.run(write_task(tmp_path, model, *tests), "--timeout", 0.3)["results"]
    assert [outcome(result) for result in results] == ["error limit"] * 2
