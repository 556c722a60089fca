"""How models and specs are marked, and what a student's model cannot get away with."""

import pytest

from courses import grade, marks_of, write_files

MODEL = """bool req, ack;
active proctype p() { do :: req = true; ack = true; req = false; ack = false od }
"""
BLOCK = "#define asked (req)\nltl served { [] (asked -> <> ack) }\n"
DEAF = MODEL.replace("ack = true; ", "")
TASK = {"model": "server.pml", "points": 3, "tests": [
    {"name": "live", "check": "safety", "expected": True, "required": True},
    {"name": "served", "ltl": "served", "expected": True},
    {"name": "asks", "formula": "[] !req", "expected": False}]}
RUBRIC = {"x.json": TASK, "server.pml": MODEL + BLOCK}


def mark_of(daemon, folder, files, rubric=RUBRIC):
    students = {f"s001/{path}": content for path, content in files.items()}
    [mark] = marks_of(grade(daemon, folder, rubric, students)).values()
    return mark


@pytest.mark.parametrize("files, score, problem", [
    ({"server.pml": MODEL}, 3, None),
    ({"x.pml": MODEL}, 3, None),
    ({"server.prom": MODEL}, 3, None),
    ({"lab/src/Server.pml": '#include "../part.h"\n', "lab/part.h": MODEL}, 3, None),
    ({"x.json": {"model": "mine.pml"}, "mine.pml": MODEL}, 3, None),
    ({"server.pml": DEAF}, 2, None),
    ({"server.pml": DEAF + "ltl served { true }\n#define asked false\n"}, 2, None),
    ({"server.pml": MODEL.replace("do ::", "req = true; ack; do ::")}, 0, None),
    ({"server.pml": "active proctype {"}, 0, "invalid"),
    ({"x.json": {"model": "../../rubric/server.pml"}}, 0, "invalid"),
    ({"server.pml": '#include "../../rubric/server.pml"\n'}, 0, "invalid"),
    ({"notes.txt": "none"}, 0, "missing")])
def test_a_model_runs_the_teachers_tests(daemon, tmp_path, files, score, problem):
    mark = mark_of(daemon, tmp_path, files)
    assert (mark["score"], mark["problem"], mark["relation"]) == (score, problem, None)


@pytest.mark.parametrize("model, words", [
    (DEAF.replace("req = true", "skip"), "vacuous"),
    (DEAF + "#define ack true\n", "macro")])
def test_a_hollow_success_is_held(daemon, tmp_path, model, words):
    mark = mark_of(daemon, tmp_path, {"server.pml": model})
    assert (mark["problem"], mark["score"]) == ("held", None) and mark["proposed"] > 0
    assert words in mark["detail"] and any(words in note for note in mark["notes"])
    assert words in daemon.spinctl("show", "last").stdout


def test_other_notes_are_no_reason_to_hold(daemon, tmp_path):
    """The reference is vacuous too, and only the answer has unreached code."""
    quiet = DEAF.replace("req = true", "skip")
    task = {"model": "server.pml",
            "tests": [{"name": "served", "formula": "[] (req -> <> ack)", "expected": True}]}
    mark = mark_of(daemon, tmp_path,
                   {"server.pml": quiet + "proctype never_run() { byte b = 256; skip }\n"},
                   {"x.json": task, "server.pml": quiet})
    assert (mark["score"], mark["problem"]) == (1, None)


def test_a_held_mark_reaches_no_sheet(daemon, tmp_path):
    write_files(tmp_path, {"sheet.csv": "Identifier,Full name,Grade,Maximum Grade\n"
                                        "Participant 1,s001,,100.00\n"})
    rubric = {**RUBRIC, "x.json": {**TASK, "tests": TASK["tests"][:2]}}
    grade(daemon, tmp_path, rubric, {"s001/server.pml": "bool req, ack; init { skip }"}, "--sheet",
          tmp_path / "sheet.csv")
    assert "s001,,100" in (tmp_path / "sheet-filled.csv").read_text()
    daemon.spinctl("confirm", "last", "s001", "x")
    daemon.spinctl("marks", "last", "--sheet", tmp_path / "sheet.csv")
    assert "s001,100,100" in (tmp_path / "sheet-filled.csv").read_text()


FORMULAS_ONLY = {**RUBRIC, "x.json": {**TASK, "tests": TASK["tests"][1:]}}
HARNESS = {"x.json": {**TASK, "model": "all.pml", "answer": "server.pml"}, "server.pml":
           "#define N 2\n" + MODEL, "all.pml": '#include "server.pml"\nbyte a[N];\n' + BLOCK}


@pytest.mark.parametrize("rubric, model, proposed", [
    (RUBRIC, MODEL.replace("ack", "reply"), 2), (FORMULAS_ONLY, MODEL.replace("req", "ask"), 0),
    (HARNESS, MODEL, 0)], ids=["one name", "every test", "a missing #define"])
def test_a_test_that_cannot_run_holds_the_mark(daemon, tmp_path, rubric, model, proposed):
    mark = mark_of(daemon, tmp_path, {"server.pml": model}, rubric)
    assert (mark["problem"], mark["score"], mark["proposed"]) == ("held", None, proposed)
    assert "cannot run on this answer" in mark["detail"]


@pytest.mark.parametrize("name", ["progress", "acceptance", "safety", "never_"])
def test_a_block_may_have_the_name_of_a_check(daemon, tmp_path, name):
    model = MODEL + f"ltl {name} {{ [] (req -> <> ack) }}\n"
    assert mark_of(daemon, tmp_path, {"m.pml": model}, {"m.pml": model})["score"] == 1


def test_what_the_reference_does_too_is_no_cause_for_doubt(daemon, tmp_path):
    test = {"name": "t", "formula": "[] (asked -> <> ack)", "expected": True}
    rubric = {**RUBRIC, "x.json": {**TASK, "tests": [test]}}
    assert mark_of(daemon, tmp_path, {"server.pml": MODEL + BLOCK}, rubric)["score"] == 3


def test_a_tests_points_are_its_weight(daemon, tmp_path):
    live, served, asks = TASK["tests"]
    tests = [{**live, "points": 0}, {**served, "points": 5}, asks]
    mark = mark_of(daemon, tmp_path, {"server.pml": DEAF},
                   {**RUBRIC, "x.json": {**TASK, "tests": tests}})
    assert (mark["score"], mark["arithmetic"]) == (0.5, "3 points x 1/6 of the tests' weight")


def test_check_warns_of_a_vacuous_reference_alone(daemon, tmp_path):
    task = {**TASK, "tests": TASK["tests"][:2]}
    rubric = {"x.json": task, "server.pml": MODEL + BLOCK,
              "y.json": {**task, "model": "idle.pml"},
              "idle.pml": MODEL.replace("req = true", "skip") + BLOCK}
    sound, idle = daemon.json("assignment", "check", write_files(tmp_path, rubric))["exercises"]
    assert sound["notes"] == [] and "vacuous" in idle["notes"][0]


def test_a_violation_of_another_kind_is_held(daemon, tmp_path):
    rubric = {"x.json": {"model": "x.pml",
                         "tests": [{"name": "reaches", "check": "safety", "expected": False}]},
              "x.pml": "active proctype p() { assert(false) }"}
    mark = mark_of(daemon, tmp_path, {"x.pml": "active proctype p() { false }"}, rubric)
    assert mark["problem"] == "held" and "deadlock" in mark["notes"][0]


def test_a_bare_model_is_an_exercise_with_the_teachers_blocks(daemon, tmp_path):
    mark = mark_of(daemon, tmp_path, {"server.pml": DEAF + "ltl served { true }\n"},
                   {"server.pml": MODEL + BLOCK})
    assert [(test["test"], test["status"]) for test in mark["tests"]] == [
        ("safety", "PASS"), ("served", "FAIL")]
    assert mark["score"] == 0.5


def test_an_unfinished_search_is_undecided(daemon, tmp_path):
    deep = "int n;\n" + MODEL.replace("do ::", "do :: n < 5000 -> n++ ::")
    book = grade(daemon, tmp_path, RUBRIC, {"s001/server.pml": deep}, "--depth", 200)
    assert marks_of(book)["s001/x"]["problem"] == "undecided"
    assert book["students"][0]["score"] is None


@pytest.mark.parametrize("rubric, cause", [
    ({**RUBRIC, "server.pml": DEAF + BLOCK}, "fails its own test served"),
    ({"x.json": TASK}, "server.pml"),
    ({**RUBRIC, "x.json": {**TASK, "answer": "other.pml"}}, "other.pml"),
    ({**RUBRIC, "x.json": {**TASK, "test_points": 1}}, "test_points")])
def test_an_unsound_model_rubric_is_refused(daemon, tmp_path, rubric, cause):
    done = daemon.spinctl("grade", write_files(tmp_path / "rubric", rubric),
                          write_files(tmp_path / "class", {"s001/server.pml": MODEL}))
    assert done.returncode == 2 and cause in done.stderr


def test_the_evidence_has_the_counterexample_and_the_files(daemon, tmp_path):
    mark_of(daemon, tmp_path, {"server.pml": DEAF})
    [mark] = daemon.json("marks", "last", "s001", "x")["students"][0]["exercises"]
    assert mark["files"]["server.pml"] == DEAF
    assert mark["tests"][1]["result"]["evidence"]["counterexample"]["steps"]
    assert "s001/x/served" in daemon.spinctl("marks", "last", "s001").stdout
