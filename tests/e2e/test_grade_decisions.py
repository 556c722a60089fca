"""What a teacher decides by hand, and which work it follows."""

import csv
import getpass
import shutil

import pytest

from courses import REFERENCE, answer, exercise, grade, marks_of, trace, write_files

RUBRIC = {"x.json": exercise(), "y.json": exercise()}
STUDENTS = {"s001/x.json": answer("a -> <> b"), "s001/y.json": answer(REFERENCE),
            "s002/x.json": answer(REFERENCE), "s002/y.json": answer("<> b")}


@pytest.fixture
def run(daemon, tmp_path):
    """A graded class in which s001/x is overridden."""
    run = grade(daemon, tmp_path, RUBRIC, STUDENTS)["run"]
    done = daemon.spinctl("override", run, "s001", "x", "0,75", "--reason", "appeal")
    assert "x: 0.75 of 1  (set by hand)" in done.stdout
    return run


def state(book, name="s001/x"):
    mark = marks_of(book)[name]
    return mark["score"], mark["problem"], mark.get("proposed")


def test_an_override_survives_regrades_and_a_restart(daemon, tmp_path, run):
    daemon.stop()
    daemon.start()
    book = grade(daemon, tmp_path, {"x.json": exercise(partial=0, title="New words")}, {})
    mark = marks_of(book)["s001/x"]
    assert (mark["score"], book["students"][0]["score"], book["changes"]) == (0.75, 1.75, [])
    assert [mark["override"][key] for key in ("author", "reason", "computed")] == [
        getpass.getuser(), "appeal", 0]
    assert state(daemon.json("rerun", "last")) == (0.75, None, None)
    daemon.spinctl("override", "last", "s001", "x", "none", "--reason", "withdrawn")
    assert state(daemon.json("show", run)) == (0.25, None, None)
    assert state(grade(daemon, tmp_path, {}, {})) == (0, None, None)


def test_an_override_follows_the_work_to_another_path(daemon, tmp_path, run):
    moved = shutil.copytree(tmp_path / "class", tmp_path / "submissions (1)")
    again = ["grade", tmp_path / "rubric", moved]
    assert state(daemon.json(*again)) == (0.75, None, None)
    write_files(moved, {"s001/x.json": answer("[] (a -> F b)")})
    assert state(daemon.json(*again)) == (None, "held", 1)


def test_a_namesake_in_another_class_is_left_alone(daemon, tmp_path, run):
    other = write_files(tmp_path / "other", {"s001/x.json": answer("G (a -> F b)"),
                                             "s002/x.json": STUDENTS["s001/x.json"]})
    book = daemon.json("grade", tmp_path / "rubric", other)
    assert [state(book), state(book, "s002/x")] == [(1, None, None), (0.25, None, None)]


def test_the_next_lab_under_the_same_path_is_held_until_confirmed(daemon, tmp_path, run):
    book = grade(daemon, tmp_path, {"x.json": exercise("[] b", [])},
                 {"s001/x.json": answer("[] b")}, "--csv", tmp_path / "marks.csv")
    assert state(book) == (None, "held", 1) and book["students"][0]["score"] is None
    [entry] = [entry for entry in book["attention"] if entry.get("student") == "s001"]
    assert "answer has changed" in entry["text"]
    with open(tmp_path / "marks.csv", encoding="utf-8-sig", newline="") as table:
        row = next(csv.DictReader(table))
    assert (row["score"], row["x"], row["problems"]) == ("", "", "x: held")

    confirmed = daemon.json(*entry["commands"][0].split()[1:])
    assert state(confirmed) == (1, None, None) and marks_of(confirmed)["s001/x"]["confirmed"]
    assert state(grade(daemon, tmp_path, {}, {})) == (1, None, None)
    assert state(daemon.json("show", run)) == (0.75, None, None)
    assert state(grade(daemon, tmp_path, RUBRIC, STUDENTS)) == (0.75, None, None)


@pytest.mark.parametrize("changed, proposed", [
    (exercise(points=4), 1), (exercise("a -> <> b", [trace("t", True, "11")]), 1)])
def test_a_changed_exercise_holds_the_mark(daemon, tmp_path, run, changed, proposed):
    book = grade(daemon, tmp_path, {"x.json": changed}, {})
    assert state(book) == (None, "held", proposed)
    assert "exercise has changed" in marks_of(book)["s001/x"]["detail"]


def test_named_courses_share_nothing(daemon, tmp_path):
    first = grade(daemon, tmp_path, RUBRIC, STUDENTS, "--course", "spring")
    daemon.spinctl("override", "last", "s001", "x", 1, "--reason", "r")
    other = grade(daemon, tmp_path, {}, {}, "--course", "autumn")
    assert (other["previous"], state(other)) == (None, (0.25, None, None))
    moved = shutil.move(tmp_path / "class", tmp_path / "moved")
    again = daemon.json("grade", tmp_path / "rubric", moved, "--course", "spring")
    assert (again["course"], again["previous"], state(again)[0]) == ("spring", first["run"], 1)


def test_a_manual_exercise_is_kept_and_waits_for_its_mark(daemon, tmp_path):
    rubric = write_files(tmp_path / "rubric", {
        "essay.json": {"manual": True, "answer": "report.pdf", "points": 5}})
    write_files(tmp_path / "all", {"s001/Report.PDF": "%PDF\0\1", "s002/notes.txt": ""})
    archive = shutil.make_archive(tmp_path / "class", "zip", tmp_path / "all")
    book = daemon.json("grade", rubric, archive)
    assert [state(book, "s001/essay"), state(book, "s002/essay")] == [
        (None, "held", None), (0, "missing", None)]
    assert (6,) in daemon.sql("SELECT size FROM blobs JOIN task_files ON blob_id = id"
                              " WHERE path = 'Report.PDF'")
    assert "no mark is proposed" in daemon.spinctl("confirm", "last", "s001", "essay").stderr
    daemon.spinctl("override", "last", "s001", "essay", 4, "--reason", "clear")
    assert state(daemon.json("grade", rubric, archive), "s001/essay") == (4, None, None)


def test_an_adjustment_changes_the_total_of_this_work(daemon, tmp_path):
    grade(daemon, tmp_path, RUBRIC, STUDENTS)
    assert "+1.5 from" in daemon.spinctl("adjust", "last", "s001", 1.5, "--reason", "extra").stdout
    daemon.spinctl("adjust", "last", "s002", -3, "--reason", "no report")

    def totals(book):
        return [student["score"] for student in book["students"]]

    assert totals(grade(daemon, tmp_path, {}, {})) == [2.75, 0]
    daemon.spinctl("adjust", "last", "s002", "none", "--reason", "found it")
    assert totals(daemon.json("show", "last")) == [2.75, 1]
    next_lab = {name: exercise("[] b", []) for name in RUBRIC}
    assert totals(grade(daemon, tmp_path, next_lab, {
        path: answer("[] b") for path in STUDENTS})) == [2, 2]


@pytest.mark.parametrize("arguments, cause", [
    (["override", "s001", "x", "1"], "--reason"),
    (["override", "s001", "x", "2", "--reason", "r"], "from 0 to 1"),
    (["override", "s001", "x", "much", "--reason", "r"], "not a score"),
    (["override", "s009", "x", "1", "--reason", "r"], "no student"),
    (["override", "s001", "z", "1", "--reason", "r"], "no exercise"),
    (["confirm", "s001", "x"], "not held"), (["adjust", "s001", "1"], "--reason")])
def test_a_bad_decision_is_refused(daemon, tmp_path, arguments, cause):
    grade(daemon, tmp_path, RUBRIC, STUDENTS)
    done = daemon.spinctl(arguments[0], "last", *arguments[1:])
    assert done.returncode == 2 and cause in done.stderr
    assert daemon.sql("SELECT count(*) FROM decisions") == [(0,)]
