"""-D, sweeps and --fair, and keys that stand in the wrong place."""

import pytest

from programs import trace_task, write_json
from tla_specs import INIT_NEXT, needs_tlc, write_spec

MODEL = """#define N 2
#define M 1
byte x;
active proctype P() { x = N * M; assert(x < 4) }
#if N == 3
ltl small { [] (x < 3) }
#endif
"""
STARVES = """bool done;
active proctype Busy() { do :: skip; skip od }
active proctype Once() { done = true }
ltl finishes { <> done }
"""
SPEC = """EXTENDS Naturals, FiniteSets
CONSTANTS N, Names
Four == 4
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % (N * Cardinality(Names))
Small == x < Four"""
CONFIG = INIT_NEXT + "CONSTANTS N = 2\n  Names = {a}\nINVARIANT Small"


def verdicts(output):
    return [(result["test"], result["actual"]) for result in output["results"]]


def task(tmp_path, model, *tests):
    return write_json(tmp_path / "task.json", {"model": model, "tests": [
        {"name": f"t{i}", "expected": True, **test} for i, test in enumerate(tests)]})


def test_a_bare_model(daemon, tmp_path):
    path = tmp_path / "m.pml"
    path.write_text(MODEL)
    assert verdicts(daemon.run(path)) == [("safety", True)]
    assert verdicts(daemon.run(path, "-DN=4")) == [("safety", False)]
    assert verdicts(daemon.run(path, "-D", "N=3", "-D", "M")) == [
        ("safety", True), ("small", False)]
    assert verdicts(daemon.run(path, "-D", "N=2, 8/2", "--define", "M=(1<<1),1")) == [
        ("safety[N=2,M=(1<<1)]", False), ("safety[N=2,M=1]", True),
        ("safety[N=8_2,M=(1<<1)]", False), ("safety[N=8_2,M=1]", False)]
    assert ("small[N=3]", False) in verdicts(daemon.run(path, "-D", "N=2,3"))
    assert verdicts(daemon.run(path, "-D", "M=1,+")) == [
        ("safety[M=1]", True), ("safety[M=+]", None)]
    assert verdicts(daemon.run(path, "-D", "M=1,2", "--test", "m/safety[M=2]")) == [
        ("safety[M=2]", False)]
    assert daemon.run(path, "-D", "n=4")["counts"]["error"] == 1


def test_a_tests_own_values_win(daemon, tmp_path):
    (tmp_path / "m.pml").write_text(MODEL)
    path = task(tmp_path, "m.pml", {"check": "safety"}, {"check": "safety", "defines": {"N": 1}},
                {"check": "safety", "defines": {"N": [4, 2]}})
    assert verdicts(daemon.run(path, "-D", "N=5")) == [
        ("t0", False), ("t1", True), ("t2[N=4]", False), ("t2[N=2]", True)]
    assert verdicts(daemon.json("rerun", 1, "--failed")) == [("t0", False), ("t2[N=4]", False)]


def test_fairness(daemon, tmp_path):
    (tmp_path / "m.pml").write_text(STARVES)
    assert verdicts(daemon.run(tmp_path)) == [("safety", True), ("finishes", False)]
    assert verdicts(daemon.run(tmp_path, "--fair")) == [("safety", True), ("finishes", True)]
    task(tmp_path, "m.pml", {"ltl": "finishes"}, {"ltl": "finishes", "fair": False})
    assert verdicts(daemon.run(tmp_path, "--fair")) == [("t0", True), ("t1", False)]


@pytest.mark.parametrize("defines, words", [
    ({"N": []}, "is empty"), ({"N": [2, 2]}, "duplicate test name"), ({"N": [[2]]}, "N must be"),
    ({"N": list(range(40)), "M": list(range(40))}, "1000 combinations"), ([2], "must be like"),
    ({"N": ["1" * 300]}, "longer than 255")])
def test_bad_sweeps(daemon, tmp_path, defines, words):
    (tmp_path / "m.pml").write_text(MODEL)
    path = task(tmp_path, "m.pml", {"check": "safety", "defines": defines})
    (result,) = daemon.run(path)["results"]
    assert result["status"] == "ERROR" and words in result["detail"]


@pytest.mark.parametrize("args, words", [(["-D", "=3"], "needs NAME"), (["-DN=1,"], "missing"),
                                         (["-DN=1", "-DN=2"], "twice")])
def test_bad_options(daemon, args, words):
    done = daemon.spinctl("run", *args)
    assert done.returncode == 2 and words in done.stderr


@pytest.mark.parametrize("model, on_task, on_test, words", [
    ("m.pml", {"defines": {"N": 4}}, {}, "defines: belongs in each test"),
    ("m.pml", {"expected": False}, {}, "expected: belongs in each test"),
    ("m.pml", {}, {"model": "other.pml"}, "tests[0].model: belongs to the whole task"),
    ("m.pml", {}, {"config": "S.cfg"}, "tests[0].config: has no meaning here"),
    ("S.tla", {"config": "S.cfg"}, {}, "config: belongs in each test"),
    ("S.tla", {}, {"fair": True}, "it is for a test of a Promela model"),
    ("S.tla", {}, {"formula": "[] p"}, "tests[0].formula: has no meaning"),
    (None, {}, {"formula": "[] a"}, "tests[0].formula: belongs to the whole task"),
    (None, {"loop": [{"a": 1}]}, {}, "loop: belongs in each test"),
    (None, {}, {"defines": {"N": 1}}, "it is for a test of a model")])
def test_a_key_in_the_wrong_place(daemon, tmp_path, model, on_task, on_test, words):
    (tmp_path / "m.pml").write_text(MODEL)
    write_spec(tmp_path, "S", SPEC, CONFIG)
    own = {"check": "safety"} if model == "m.pml" else {}
    content = ({"model": model, "tests": [{"name": "t", "expected": True, **own}]} if model
               else trace_task())
    content["tests"][0].update(on_test)
    (result,) = daemon.run(write_json(tmp_path / "task.json", {**content, **on_task}))["results"]
    assert result["kind"] == "input" and words in result["detail"]


@pytest.mark.parametrize("value", ["1 \\* c", "1) ==== (2", '"open', "1\n2", 1.5, None])
def test_a_constant_stays_one_value(daemon, tmp_path, value):
    write_spec(tmp_path, "S", SPEC, CONFIG)
    (result,) = daemon.run(task(tmp_path, "S.tla", {"defines": {"N": value}}))["results"]
    assert result["kind"] == "input" and "N must be" in result["detail"]


@needs_tlc
def test_constants(daemon, tmp_path):
    path = write_spec(tmp_path, "S", SPEC, CONFIG)
    assert verdicts(daemon.run(path, "-D", 'Names={a,"b,c"},1..3')) == [
        ('check[Names={a,"b,c"}]', True), ("check[Names=1..3]", False)]
    output = daemon.run(task(tmp_path, "S.tla", {"defines": {"N": "Four", "Four": 5}},
                             {"defines": {"Four": -1}}, {"defines": {"n": 9}}))
    assert verdicts(output) == [("t0", True), ("t1", False), ("t2", None)]
    assert "no constant n to set; it has N, Names" in output["results"][2]["detail"]
