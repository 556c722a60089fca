"""What a term brings: extensions, penalties, groups, templates and second thoughts."""

import json

import pytest

from courses import COURSE, REFERENCE, TEACHERS_TESTS, answer, exercise, write_files
from lab_server import User, needs_root
from model_answers import CROSSING, CROSSING_TESTS, CROSSINGS

RUBRIC = {"x.json": exercise(points=10), "y.json": exercise(points=10)}


@pytest.fixture
def publish(daemon, short_dir):
    def add(*args, rubric=RUBRIC):
        return daemon.spinctl("assignment", "add", "lab", write_files(short_dir / "rubric", rubric),
                              *args)

    return add


@pytest.fixture
def work(short_dir):
    return write_files(short_dir / "work", {name: answer(REFERENCE) for name in RUBRIC})


def totals(daemon):
    return {student["student"]: student["score"]
            for student in daemon.json("assignment", "grade", "lab")["students"]}


@needs_root
def test_an_extension_spares_one_student_the_penalty(daemon, publish, work):
    publish("--due", "2020-01-01 12:00Z", "--late-penalty", 10)
    first, second = User(daemon, 61001), User(daemon, 61002)
    for student in first, second:
        assert student.json("handin", "lab", work)["receipt"]["late"]
    daemon.change("UPDATE runs SET created_at = '2020-01-03 12:00:01' WHERE uid > 0")
    assert totals(daemon) == {"61001": 14, "61002": 14}

    daemon.spinctl("assignment", "extend", "lab", 61001, "--due", "2020-01-03 13:00Z")
    assert totals(daemon) == {"61001": 20, "61002": 14}
    assert [user.json("assignment", "list")["assignments"][0]["due"]
            for user in (first, second)] == ["2020-01-03 13:00:00", "2020-01-01 12:00:00"]
    assert "61001" not in second.spinctl("assignment", "list", "--json").stdout
    daemon.spinctl("assignment", "release", "lab")
    assert "late penalty: -6 (30%)" in second.spinctl("feedback", "lab").stdout

    daemon.spinctl("assignment", "extend", "lab", 61002, "--due", "2999-01-01")
    assert "open until 2999" in daemon.spinctl("assignment", "release", "lab", input="").stderr
    daemon.spinctl("assignment", "extend", "lab", 61001, 61002, "--due", "none")
    assert totals(daemon) == {"61001": 14, "61002": 14}


@needs_root
def test_a_group_shares_its_handins_and_its_marks(daemon, publish, work):
    publish()
    daemon.spinctl("assignment", "group", "lab", "red", 61001, 61002, 61003)
    User(daemon, 61001).json("handin", "lab", work / "x.json")
    second = User(daemon, 61002).json("handin", "lab", work / "y.json")
    assert [entry["earlier"] for entry in second["answers"]] == [True, False]
    assert User(daemon, 61004).json("handin", "lab", work / "y.json")["problems"][0]["task"] == "x"
    assert totals(daemon) == {"61001": 20, "61002": 20, "61003": 20, "61004": 10}
    daemon.spinctl("assignment", "release", "lab")
    assert User(daemon, 61003).json("feedback", "lab")["students"][0]["score"] == 20


@needs_root
def test_a_group_is_not_similar_to_itself(daemon, publish, short_dir):
    task = {"model": "m.pml", "tests": CROSSING_TESTS[1:2]}
    publish(rubric={"m.json": task, "m.pml": CROSSING})
    daemon.spinctl("assignment", "group", "lab", "red", 61001, 61002, 61003)
    work = write_files(short_dir / "work", {"m.pml": CROSSINGS["right_amber"]})
    for uid in 61002, 61004:
        User(daemon, uid).json("handin", "lab", work)
    book = daemon.json("assignment", "grade", "lab")
    assert [pair["students"] for pair in book["similar"]] == [["61001", "61004"]]


def test_a_handin_tells_of_a_slip_in_own_tests(daemon, publish, work):
    publish()
    (work / "x.json").write_text(json.dumps(exercise()).replace('"quiet",', '"quiet"'))
    got = daemon.json("handin", "lab", work)
    assert got.by_name()["x"]["status"] == "ERROR"
    assert got.by_name()["x (public)/quiet"]["status"] == "PASS"


def test_a_dry_run_gives_results_and_no_receipt(daemon, publish, work):
    publish()
    got = daemon.json("handin", "lab", work, "--dry-run")
    assert (got["receipt"], got["counts"]["pass"]) == (None, 2 * len(TEACHERS_TESTS))
    assert daemon.json("assignment", "list")["assignments"][0]["handins"] == []


def test_get_writes_exercises_and_templates_but_replaces_nothing(daemon, tmp_path, publish):
    lock = json.loads((COURSE / "rubric" / "lock.json").read_text())
    rubric = {"x.json": exercise(title="Respond"), "lock.json": {**lock, "template": "start.pml"},
              "lock.pml": (COURSE / "rubric" / "lock.pml").read_text(),
              "start.pml": "byte inside;\n"}
    assert "templates: start.pml" in publish(rubric=rubric).stdout
    folder = tmp_path / "lab"
    assert daemon.json("assignment", "get", "lab", folder)["written"] == [
        "lock.json", "lock.pml", "x.json"]
    task = json.loads((folder / "x.json").read_text())
    assert (task["title"], task["formula"]) == ("Respond", "")
    assert (folder / "lock.pml").read_text() == "byte inside;\n"

    write_files(folder, {"x.json": {**task, "formula": REFERENCE}, "lock.pml": rubric["lock.pml"]})
    assert daemon.json("assignment", "get", "lab", folder)["written"] == []
    assert daemon.json("handin", "lab", folder)["counts"]["error"] == 0
    assert list(totals(daemon).values()) == [4]


def test_a_template_cannot_be_the_solution(publish):
    model = "init { skip }\n"
    task = {"model": "m.pml", "template": "start/m.pml",
            "tests": [{"name": "t", "check": "safety", "expected": True}]}
    done = publish(rubric={"x.json": task, "m.pml": model, "start/m.pml": model})
    assert done.returncode == 2 and "is a reference answer" in done.stderr


def test_remove_asks_before_it_drops_handins(daemon, publish, work):
    publish()
    daemon.json("handin", "lab", work)
    daemon.spinctl("assignment", "release", "lab")
    graded = daemon.json("show", "last")
    assert "1 hand-ins" in daemon.spinctl("assignment", "remove", "lab").stderr
    assert daemon.spinctl("assignment", "remove", "lab", "--yes").returncode == 0
    assert daemon.json("assignment", "list")["assignments"] == []
    assert daemon.spinctl("prune", "--older-than", "0s").returncode == 0
    assert daemon.json("show", graded["run"])["students"] == graded["students"]
    publish()
    assert "not released" in daemon.spinctl("feedback", "lab").stderr
    assert daemon.json("assignment", "list")["assignments"][0]["graded_run"] is None
