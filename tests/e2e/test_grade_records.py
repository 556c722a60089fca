"""Regrades, overrides, and what `grade` writes."""

import csv
import os
import shutil
import signal
import subprocess

from courses import (COURSE, REFERENCE, TEACHERS_TESTS, answer, exercise, grade, marks_of,
                     write_files)
from lab_server import Gate, workers_of
from programs import SPINCTL, wait_until

RUBRIC = {"x.json": exercise(), "y.json": exercise()}
STUDENTS = {"s001/x.json": answer("a -> <> b"), "s001/y.json": answer(REFERENCE),
            "s002/x.json": answer(REFERENCE), "s002/y.json": answer("<> b")}


def jobs_run_for(daemon, book):
    return [name for name, in daemon.sql(
        "SELECT name FROM tasks JOIN jobs ON jobs.id = job_id "
        "WHERE run_id = ?1 AND first_run = ?1 AND name LIKE 's%/%' ORDER BY name", book["run"])]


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


def test_printing_a_class_starts_no_job(daemon, tmp_path):
    students = {**STUDENTS, "s003/x.json": answer("!a || <> b"), "s004/x.json": answer("b")}
    book = grade(daemon, tmp_path, RUBRIC, students)
    assert [group["count"] for group in book["exercises"][0]["groups"]] == [2, 1]
    workers = workers_of(daemon)
    for pid in workers:
        os.kill(pid, signal.SIGSTOP)
    try:
        assert daemon.json("marks", "last", "--feedback", tmp_path / "out", timeout=20) == book
        assert daemon.spinctl("report", "last", "--format", "html", timeout=20).returncode == 0
    finally:
        for pid in workers:
            os.kill(pid, signal.SIGCONT)
    assert workers_of(daemon) == workers


def test_a_grading_goes_on_without_its_client_and_after_a_crash(start_daemon, tmp_path):
    gate = Gate(tmp_path)
    daemon = start_daemon({**gate.config, "sandbox": False})
    command = [SPINCTL, "--socket", daemon.socket, "grade", COURSE / "rubric", COURSE / "class"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as client:
        wait_until(lambda: daemon.sql("SELECT 1 FROM gradings WHERE phase = 'trying'"))
        client.kill()
    daemon.kill()
    gate.open()
    daemon.start()
    book = daemon.json("wait", "last")
    assert [marks_of(book)[f"s00{i}/lock"]["score"] for i in range(1, 5)] == [3, 2.25, 0, 0]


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
