"""A database of format 1 opens with all that it held. tests/data/format-1/make.py wrote it."""

import json
import sqlite3
from contextlib import closing

import pytest

from courses import COURSE, marks_of
from lab_server import User, needs_root
from programs import ROOT

DATA = ROOT / "tests" / "data" / "format-1"
EXPECTED = json.loads((DATA / "expected.json").read_text())
GRADED = [shown for shown in EXPECTED["shown"] if "students" in shown]


@pytest.fixture
def upgrade(start_daemon, short_dir):
    def start(*changes):
        (short_dir / "old").mkdir()
        with closing(sqlite3.connect(short_dir / "old" / "spind.db")) as db:
            db.executescript((DATA / "spind.sql").read_text() + ";".join(changes))
        return start_daemon(state=short_dir / "old")

    return start


def assert_holds(new, old, where=""):
    """Later releases may add keys, and leave out those that are null."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds(new.get(key), value, f"{where}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for index, value in enumerate(old):
            assert_holds(new[index], value, f"{where}[{index}]")
    else:
        assert new == old, where


def scores(book):
    return {name: mark["score"] for name, mark in marks_of(book).items()}


def test_runs_owners_results_and_marks_are_the_same(upgrade):
    daemon = upgrade()
    assert_holds(daemon.json("runs")["runs"], EXPECTED["runs"])
    assert len({run["user"] for run in EXPECTED["runs"]}) == 3 and len(GRADED) == 3
    for shown in EXPECTED["shown"]:
        assert_holds(daemon.json("show", shown["run"]), shown, f"run {shown['run']}")
    assert daemon.sql("PRAGMA foreign_key_check") == []


def test_the_tables_are_those_of_a_new_database(upgrade, start_daemon):
    query = ("SELECT s.type, s.name, c.name, c.type, c.\"notnull\", c.pk FROM sqlite_schema AS s"
             " LEFT JOIN pragma_table_info(s.name) AS c ORDER BY 2, 3")
    assert upgrade().sql(query) == start_daemon().sql(query)


@needs_root
def test_students_keep_their_feedback_and_their_receipts(upgrade):
    daemon = upgrade()
    for uid, old in EXPECTED["feedback"].items():
        student = User(daemon, int(uid))
        new = student.json("feedback", "lab")
        assert_holds(new["students"], old["students"], uid)
        assert not any("formula" in exercise for exercise in new["exercises"])
        assert_holds(student.json("assignment", "list")["assignments"][0]["handins"],
                     EXPECTED["handins"][uid])


def test_the_course_goes_on_with_its_overrides(upgrade):
    daemon = upgrade()
    of_assignment, of_class = GRADED[:2]
    assert scores(daemon.json("assignment", "grade", "lab")) == scores(of_assignment)
    for book in (daemon.json("rerun", of_class["run"]),
                 daemon.json("grade", COURSE / "rubric", COURSE / "class", "--regrade",
                             of_class["run"])):
        assert [scores(book)[name] for name in ("s002/response", "s002/lock")] == [1.5, 2.5]
    assert daemon.spinctl("prune", "--older-than", "0s").returncode == 0
    assert daemon.request({"type": "verify"}) == {}


def test_a_grading_that_was_under_way_is_finished(upgrade):
    book = GRADED[0]
    [task] = [mark["task_id"] for name, mark in marks_of(book).items() if name == "61002/door"]
    daemon = upgrade(f"UPDATE tasks SET opened = 0, info = NULL, job_id = NULL WHERE id = {task}",
                     "UPDATE runs SET state = 'running', finished_at = NULL, pending = 1"
                     f" WHERE id = {book['run']}")
    assert scores(daemon.json("wait", book["run"])) == scores(book)
