"""Regrades, overrides, and what `grade` writes."""

import csv
import getpass
import shutil

import pytest

from courses import (COURSE, REFERENCE, TEACHERS_TESTS, answer, exercise, grade, marks_of,
                     write_files)

RUBRIC = {"x.json": exercise(), "y.json": exercise()}
STUDENTS = {"s001/x.json": answer("a -> <> b"), "s001/y.json": answer(REFERENCE),
            "s002/x.json": answer(REFERENCE), "s002/y.json": answer("<> b")}


def jobs_run_for(daemon, book):
    return [name for name, in daemon.sql(
        "SELECT name FROM tasks JOIN jobs ON jobs.id = job_id "
        "WHERE run_id = ?1 AND first_run = ?1 ORDER BY name", book["run"])]


def test_the_example_course(daemon):
    book = daemon.json("grade", COURSE / "rubric", COURSE / "class", "--roster",
                       COURSE / "roster.csv")
    marks = marks_of(book)
    assert book.exit_status == 0 and len(marks) == 5 * 4
    assert [marks[f"s00{i}/lock"]["score"] for i in range(1, 6)] == [3, 2.25, 0, 0, 0]
    assert [marks[f"s00{i}/door"]["problem"] for i in (2, 3, 5)] == [None, "invalid", "missing"]
    text = daemon.spinctl("show", "last").stdout
    assert "2 x req -> <> ack" in text and "s005: missing: every exercise" in text


def test_a_regrade_reruns_what_changed_and_tells_who_moved(daemon, tmp_path):
    first = grade(daemon, tmp_path, RUBRIC, STUDENTS)
    assert first["previous"] is None and first["changes"] == []
    second = grade(daemon, tmp_path, {"x.json": exercise(tests=TEACHERS_TESTS[:3])}, {})
    assert jobs_run_for(daemon, second) == ["s001/x", "s002/x"]
    [change] = second["changes"]
    assert [change[key] for key in ("student", "task", "before", "after")] == ["s001", "x", .25, .5]
    assert second["previous"] == first["run"] and "tests changed" in change["why"]

    third = grade(daemon, tmp_path, {}, {"s002/y.json": answer("G (a -> F b)")})
    assert jobs_run_for(daemon, third) == ["s002/y"]
    assert "s002/y: 0 -> 1: the answer changed" in daemon.spinctl("wait", "last").stdout


def test_equal_answers_share_a_job(daemon, tmp_path):
    book = grade(daemon, tmp_path, {"x.json": exercise()},
                 {"s001/x.json": answer("a"), "s002/lab/X.json": answer("a")})
    assert daemon.sql("SELECT count(*), count(DISTINCT job_id) FROM tasks "
                      "WHERE run_id = ? AND name LIKE '%/x'", book["run"]) == [(2, 1)]


def test_an_override_survives_regrades_and_a_restart(daemon, tmp_path):
    run = grade(daemon, tmp_path, RUBRIC, STUDENTS)["run"]
    done = daemon.spinctl("override", run, "s001", "x", "0,75", "--reason", "appeal")
    assert "x: 0.75 of 1" in done.stdout
    daemon.stop()
    daemon.start()
    book = grade(daemon, tmp_path, {"x.json": exercise(partial=0)}, {})
    mark = marks_of(book)["s001/x"]
    assert (mark["score"], book["students"][0]["score"], book["changes"]) == (0.75, 1.75, [])
    assert [mark["override"][key] for key in ("author", "reason", "computed")] == [
        getpass.getuser(), "appeal", 0]

    shutil.copytree(tmp_path / "class", tmp_path / "moved")
    write_files(tmp_path / "moved", {"s001/x.json": answer("false")})
    again = ["grade", tmp_path / "rubric", tmp_path / "moved"]
    assert marks_of(daemon.json(*again))["s001/x"]["score"] == 0
    mark = marks_of(daemon.json(*again, "--regrade", run))["s001/x"]
    assert mark["score"] == 0.75 and mark["confirm"] and "changed" in mark["notes"][0]

    daemon.spinctl("override", "last", "s001", "x", "none", "--reason", "a new answer")
    assert marks_of(daemon.json("show", "last"))["s001/x"]["score"] == 0


@pytest.mark.parametrize("arguments, cause", [
    (["s001", "x", "1"], "--reason"), (["s001", "x", "2", "--reason", "r"], "from 0 to 1"),
    (["s001", "x", "much", "--reason", "r"], "not a score"),
    (["s009", "x", "1", "--reason", "r"], "no student"),
    (["s001", "z", "1", "--reason", "r"], "no exercise")])
def test_a_bad_override_is_refused(daemon, tmp_path, arguments, cause):
    grade(daemon, tmp_path, RUBRIC, STUDENTS)
    done = daemon.spinctl("override", "last", *arguments)
    assert done.returncode == 2 and cause in done.stderr
    assert daemon.sql("SELECT count(*) FROM overrides") == [(0,)]


def test_one_command_shows_the_evidence(daemon, tmp_path):
    grade(daemon, tmp_path, RUBRIC, STUDENTS)
    text = daemon.spinctl("marks", "last", "s001", "x").stdout
    for words in ("x: 0.25 of 1", "answer: a -> <> b", f"reference: {REFERENCE}", "wrongly accepts",
                  "gets wrong: second", "partial 0.5", "rubric/x.json"):
        assert words in text
    assert "s002" not in text and "y: " not in text


def test_files_for_the_teacher_and_the_students(daemon, tmp_path):
    students = {**STUDENTS, "=cmd/x.json": answer("a", predicates=["a", "\x1b[2J"])}
    grade(daemon, tmp_path, RUBRIC, students, "--csv", tmp_path / "marks.csv", "--feedback",
          tmp_path / "out" / "feedback")
    with open(tmp_path / "marks.csv", encoding="utf-8-sig", newline="") as table:
        rows = list(csv.reader(table))
    assert len(rows) == 4 and not any(cell.startswith("=") for row in rows for cell in row)
    feedback = (tmp_path / "out" / "feedback" / "s002.txt").read_text()
    assert "s002: 1 of 2" in feedback and "wrongly" in feedback
    assert "s001" not in feedback and feedback.count(REFERENCE) == 1
    assert "\x1b" not in daemon.spinctl("show", "last").stdout


def test_a_moodle_zip_and_its_worksheet(daemon, tmp_path):
    write_files(tmp_path / "all", {"s001_17_assignsubmission_file/x.json": answer(REFERENCE)})
    archive = shutil.make_archive(tmp_path / "lab", "zip", tmp_path / "all")
    write_files(tmp_path, {"sheet.csv": "Identifier,Full name,Grade,Maximum Grade,"
                                        "Last modified (grade),Feedback comments\n"
                                        "Participant 17,s001,,10.00,-,\n"})
    done = daemon.spinctl("grade", write_files(tmp_path / "rubric", RUBRIC), archive, "--sheet",
                          tmp_path / "sheet.csv")
    assert done.returncode == 0, done.stderr
    with open(tmp_path / "sheet-filled.csv", newline="") as sheet:
        [row] = csv.DictReader(sheet)
    assert float(row["Grade"]) == 5 and "missing" in row["Feedback comments"]


def test_a_class_of_several_pages(daemon, tmp_path):
    rubric = {f"x{i}.json": exercise() for i in range(40)}
    students = {f"s{i:03}/x{i % 40}.json": answer(REFERENCE) for i in range(120)}
    grade(daemon, tmp_path, rubric, students, "--direct")
    book = grade(daemon, tmp_path, {"x39.json": exercise(points=2)}, {}, "--direct")
    assert [s["student"] for s in book["students"]] == [f"s{i:03}" for i in range(120)]
    assert [change["student"] for change in book["changes"]] == ["s039", "s079", "s119"]


def test_rerun_grades_the_stored_files_and_prune_spares_the_marks(daemon, tmp_path):
    first = grade(daemon, tmp_path, RUBRIC, STUDENTS)
    assert daemon.spinctl("prune", "--older-than", "0s").returncode == 0
    assert daemon.sql("SELECT id FROM runs") == [(first["run"],)]
    again = daemon.json("rerun", first["run"], "--failed", "--no-cache")
    assert (again.exit_status, again["previous"], again["changes"]) == (0, first["run"], [])
    assert [student["score"] for student in again["students"]] == [1.25, 1]
