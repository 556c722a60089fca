"""Publishing a rubric, handing in, marking and releasing."""

import hashlib
import os

import pytest

from courses import (COURSE, REFERENCE, TEACHERS_TESTS, answer, exercise, marks_of, trace,
                     write_files)
from lab_server import relayed
from programs import Output, spinctl

TESTS = TEACHERS_TESTS[:3] + [{**TEACHERS_TESTS[3], "hidden": True}]
RUBRIC = {"x.json": exercise(tests=TESTS), "y.json": exercise()}


@pytest.fixture
def publish(daemon, tmp_path):
    def add(*args, rubric=RUBRIC):
        done = daemon.spinctl("assignment", "add", "lab", write_files(tmp_path / "rubric", rubric),
                              *args)
        assert done.returncode == 0, done.stderr
    return add


@pytest.fixture
def hand_in(daemon, tmp_path):
    return lambda files: daemon.json("handin", "lab", write_files(tmp_path / "work", files))


def test_a_handin_gets_a_receipt_and_the_public_results(daemon, tmp_path, publish, hand_in):
    publish()
    own = trace("mine", True, "00", predicates="aq")
    got = hand_in({"x.json": answer("<> q", own, predicates="aq")})
    assert {name: result["status"] for name, result in got.by_name().items()} == {
        "x/mine": "FAIL", "x (public)/answered": "PASS", "x (public)/quiet": "FAIL",
        "x (public)/ignored": "PASS"}
    assert got.exit_status == 0 and [(p["task"], p["problem"]) for p in got["problems"]] == [
        ("y", "missing")]
    listing = f"{hashlib.sha256((tmp_path / 'work/x.json').read_bytes()).hexdigest()}  x.json\n"
    assert got["receipt"]["hash"] == hashlib.sha256(listing.encode()).hexdigest()
    [assignment] = daemon.json("assignment", "list")["assignments"]
    assert assignment["handins"][0]["time"] == got["receipt"]["time"]
    assert daemon.spinctl("export", got["run"], tmp_path / "out").returncode == 0
    assert (tmp_path / "out" / "x (public)" / "quiet" / "model.pml").exists()


def test_the_last_handin_on_time_counts(daemon, publish, hand_in):
    publish()
    hand_in({"x.json": answer("true")})
    counted = hand_in({"x.json": answer("a -> <> b")})["receipt"]
    assert daemon.spinctl("assignment", "release", "lab").returncode == 0
    assert hand_in({"x.json": answer(REFERENCE)})["receipt"]["late"] and not counted["late"]

    [student] = daemon.json("assignment", "grade", "lab")["students"]
    assert (student["score"], student["handin"]["hash"]) == (0.25, counted["hash"])
    assert "late" in student["notes"][0] and not student["late"]
    [student] = daemon.json("assignment", "grade", "lab", "--latest")["students"]
    assert (student["score"], student["late"]) == (1, True)


def test_a_late_handin_is_marked_and_flagged_until_the_date_moves(daemon, publish, hand_in):
    publish("--due", "2020-01-01 12:00+02:00")
    receipt = hand_in({"x.json": answer(REFERENCE)})["receipt"]
    assert (receipt["late"], receipt["due"]) == (True, "2020-01-01 10:00:00")
    publish()
    [student] = daemon.json("assignment", "grade", "lab")["students"]
    assert (student["score"], student["late"]) == (1, True)
    publish("--due", "2999-01-01")
    assert not daemon.json("assignment", "grade", "lab")["students"][0]["late"]


def test_feedback_follows_release_and_overrides(daemon, publish, hand_in):
    publish()
    hand_in({"x.json": answer("a -> <> b")})
    book = daemon.json("assignment", "grade", "lab")
    assert "not released" in daemon.spinctl("feedback", "lab").stderr
    daemon.spinctl("assignment", "release", "lab")
    publish(rubric={"x.json": exercise(points=8)})
    assert daemon.json("assignment", "grade", "lab")["changes"][0]["after"] == 2
    assert daemon.json("feedback", "lab")["students"][0]["score"] == 0.25
    student = book["students"][0]["student"]
    daemon.spinctl("override", book["run"], student, "x", 1, "--reason", "ok")
    daemon.spinctl("override", "last", student, "x", 7, "--reason", "ok")
    daemon.spinctl("adjust", "last", student, 1, "--reason", "ok")
    assert daemon.json("feedback", "lab")["students"][0]["score"] == 0.25
    daemon.spinctl("assignment", "release", "lab")
    assert "x: 7 of 8  (set by hand)" in daemon.spinctl("feedback", "lab").stdout


def test_an_early_release_needs_a_yes_and_can_be_undone(daemon, publish, hand_in):
    publish("--due", "2999-01-01")
    hand_in({"x.json": answer("true")})
    refused = daemon.spinctl("assignment", "release", "lab", input="")
    assert refused.returncode == 2 and "open until 2999" in refused.stderr
    assert "not released" in daemon.spinctl("feedback", "lab").stderr
    assert daemon.spinctl("assignment", "release", "lab", "--yes").returncode == 0
    assert not hand_in({"x.json": answer(REFERENCE)})["receipt"]["late"]
    assert daemon.json("feedback", "lab")["students"][0]["score"] == 0
    daemon.spinctl("assignment", "unrelease", "lab")
    assert "not released" in daemon.spinctl("feedback", "lab").stderr


def test_unrelease_reopens_an_assignment_without_a_date(daemon, publish, hand_in):
    publish()
    hand_in({"x.json": answer("true")})
    daemon.spinctl("assignment", "release", "lab")
    assert hand_in({"x.json": answer(REFERENCE)})["receipt"]["late"]
    daemon.spinctl("assignment", "unrelease", "lab")
    [student] = daemon.json("assignment", "grade", "lab")["students"]
    assert (student["score"], student["late"]) == (1, False)


def test_a_corrected_file_leaves_the_other_answers(daemon, tmp_path, publish, hand_in):
    publish()
    first = hand_in({"old/x.json": answer("true"), "y.json": answer(REFERENCE),
                     "report.pdf": "%PDF\0", "film.mp4": "x" * (9 << 20)})
    assert first["other_files"] == ["report.pdf"]
    assert [file["file"] for file in first["left_out"]] == ["film.mp4"]
    corrected = write_files(tmp_path / "new", {"X.json": answer(REFERENCE)}) / "X.json"
    receipt = daemon.spinctl("handin", "lab", corrected).stdout
    for line in "x: X.json\n", "y: y.json, kept from the last hand-in\n", "also kept: report.pdf\n":
        assert line in receipt
    assert daemon.json("assignment", "grade", "lab")["students"][0]["score"] == 2
    assert daemon.json("handin", "lab", corrected, "--afresh")["problems"][0]["task"] == "y"


def test_a_corrected_header_replaces_the_earlier_one(daemon, tmp_path, publish, hand_in):
    model = '#include "n.h"\ninit { assert(N == 2) }\n'
    publish(rubric={"m.pml": model, "n.h": "#define N 2\n"})
    assert hand_in({"src/m.pml": model, "src/n.h": "#define N 1\n"})["counts"]["fail"] == 1
    header = write_files(tmp_path / "new", {"n.h": "#define N 2\n"}) / "n.h"
    assert daemon.json("handin", "lab", header)["counts"]["pass"] == 1
    assert daemon.json("assignment", "grade", "lab")["students"][0]["score"] == 1


def test_a_handin_that_would_bury_a_newer_one_is_refused(daemon, publish, hand_in):
    publish()
    hand_in({"x.json": answer(REFERENCE)})
    task = {"name": "t", "spec": {"entry": ".keep", "grading": "keep"}, "files": {}}
    reply = daemon.request({"type": "handin", "name": "lab", "base": 0, "tasks": [task]})
    assert "hand in again" in reply["error"]["detail"]


def test_grading_moves_no_handin_through_the_client(daemon, tmp_path, publish, hand_in):
    publish()
    hand_in({"x.json": answer(REFERENCE, title=os.urandom(300_000).hex())})
    with relayed(daemon) as (socket, moved):
        done = spinctl("--socket", socket, "assignment", "grade", "lab", "--json")
    assert Output(done)["students"][0]["score"] == 1 and 0 < sum(moved) < 20_000


def test_a_replaced_rubric_finds_its_answers_in_old_handins(daemon, publish, hand_in):
    publish()
    hand_in({"x.json": answer(REFERENCE), "z.json": answer(REFERENCE)})
    publish(rubric={"z.json": exercise(points=4)})
    assert daemon.json("assignment", "grade", "lab")["students"][0]["score"] == 5


def test_models_are_handed_in_with_their_public_tests(daemon):
    assert daemon.spinctl("assignment", "add", "lab", COURSE / "rubric").returncode == 0
    got = daemon.json("handin", "lab", COURSE / "class" / "s002").by_name()
    assert got["lock (public)/exclusion"]["status"] == "FAIL" and "lock (public)/served" not in got
    assert got["invent/once"]["status"] == "PASS"
    direct = marks_of(daemon.json("grade", COURSE / "rubric", COURSE / "class"))
    for mark in marks_of(daemon.json("assignment", "grade", "lab")).values():
        assert mark["score"] == direct[f"s002/{mark['task']}"]["score"]


@pytest.mark.parametrize("shown, results", [(False, []), (True, ["x (public)/live"])])
def test_a_module_with_hidden_tests_is_shown_on_request(daemon, publish, hand_in, shown, results):
    model = "active proctype p() { skip }\n"
    tests = [{"name": name, "check": "safety", "expected": True, "hidden": name == "later"}
             for name in ("live", "later")]
    publish(rubric={"x.json": {"model": "all.pml", "answer": "part.pml", "show_model": shown,
                               "tests": tests},
                    "all.pml": '#include "part.pml"\n', "part.pml": model})
    assert list(hand_in({"part.pml": '#include "own.h"\n', "own.h": model}).by_name()) == results
    assert daemon.json("assignment", "grade", "lab")["students"][0]["score"] == 1


def test_check_proposes_tests_that_catch_every_survivor(daemon, publish):
    publish(rubric={"x.json": exercise(tests=TESTS[:1])})
    first = daemon.json("assignment", "check", "lab")["exercises"][0]
    assert 0 < len(first["proposals"]) <= len(first["survivors"]) < first["mutants"]
    assert first["survivors"][0]["formula"] in daemon.spinctl("assignment", "check", "lab").stdout
    publish(rubric={"x.json": exercise(tests=TESTS[:1] + first["proposals"])})
    assert daemon.json("assignment", "check", "lab")["exercises"][0]["survivors"] == []


def test_check_tells_of_a_reference_that_fails(daemon, tmp_path):
    rubric = write_files(tmp_path, {**RUBRIC, "x.json": exercise("[] (a -> b)")})
    review = daemon.json("assignment", "check", rubric)
    assert review.exit_status == 2 and not review["sound"]
    assert [bool(entry["flaws"]) for entry in review["exercises"]] == [True, False]
    assert daemon.spinctl("assignment", "add", "lab", rubric).returncode == 2
    assert daemon.json("assignment", "list")["assignments"] == []


@pytest.mark.parametrize("arguments, cause", [
    (["handin", "other", "."], "no assignment"), (["handin", "lab", "empty"], "nothing was handed"),
    (["handin", "lab", "huge"], "at most"), (["assignment"], "usage"),
    (["assignment", "add", "lab", "rubric", "--due", "1/3/2027"], "is not a time"),
    (["assignment", "add", "a\nb", "rubric"], "printable")])
def test_misuse_is_refused(daemon, tmp_path, publish, arguments, cause):
    publish()
    write_files(tmp_path, {"empty/notes.txt": "", "huge/x.json": " " * 4_500_000,
                           "huge/y.json": " " * 4_500_000})
    done = daemon.spinctl(*arguments, cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr
    assert daemon.sql("SELECT count(*) FROM handins") == [(0,)]


def test_an_earlier_run_cannot_be_turned_into_a_handin(daemon, tmp_path, publish):
    publish()
    run = daemon.submit(write_files(tmp_path / "work", {"x.json": exercise()}))
    [(token,)] = daemon.sql("SELECT token FROM runs WHERE id = ?", run)
    assert "error" in daemon.request({"type": "handin", "name": "lab", "token": token})
    assert daemon.sql("SELECT count(*) FROM handins") == [(0,)]
