"""As a student, tries every command and every type of request for a leak of hidden material."""

import ctypes
import itertools
import os
import re
import shutil
import socket
import struct

import pytest

from courses import TEACHERS_TESTS, answer, exercise, trace, write_files
from programs import ROOT, SPINCTL, Output, frame

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="acting as other users needs root")

ZSTD = ctypes.CDLL("libzstd.so.1")
STUDENT, CLASSMATE = 61001, 61002
MODEL = "bool req; active proctype p() { do :: req = !req od }\n"
HARNESS = '#include "part.pml"\nltl SECRET_block { <> req }\n'
# Whatever a student must not see has this word in it, or is derived from the reference.
LEAK = re.compile(rb'SECRET|X X X|witness|misconception|the reference|"relation"|"score"')
RUBRIC = {
    "x.json": exercise("[] (a -> <> b) || (X X X false)", test_points=1, comment="SECRET", tests=[
        TEACHERS_TESTS[0], trace("SECRET_test", False, "11 10", hidden=True, note="SECRET")]),
    "own.json": exercise(open=True, tests=[trace("SECRET_example", True, "00")]),
    "m.json": {"model": "m.pml", "tests": [
        {"name": "live", "check": "safety", "expected": True},
        {"name": "SECRET_test", "ltl": "SECRET_block", "expected": True, "hidden": True}]},
    "m.pml": '#include "SECRET.h"\nltl SECRET_block { <> req }\n', "SECRET.h": MODEL,
    "h.json": {"model": "harness.pml", "answer": "part.pml", "tests": [
        {"name": "live", "check": "safety", "expected": True},
        {"name": "later", "ltl": "SECRET_block", "expected": True, "hidden": True}]},
    "harness.pml": HARNESS, "part.pml": "/* SECRET */" + MODEL}
WORK = {"x.json": answer("<> b", TEACHERS_TESTS[0]), "m.pml": MODEL, "part.pml": MODEL}


def unpack(blob):
    content = ctypes.create_string_buffer(1 << 20)
    size = ZSTD.ZSTD_decompress(content, ctypes.c_size_t(len(content)), blob,
                                ctypes.c_size_t(len(blob)))
    assert size >= 0
    return content.raw[:size]


def ask(daemon, uid, head):
    """The reply's head and its unpacked blobs, as bytes."""
    os.seteuid(uid)
    try:
        connection = daemon.connect()
    finally:
        os.seteuid(0)
    with connection, connection.makefile("rb") as stream:
        connection.sendall(frame(head))
        sizes = struct.unpack(">II", connection.recv(12, socket.MSG_WAITALL)[4:])
        text, body = stream.read(sizes[0]), stream.read(sizes[1])
    while body:
        end = 4 + struct.unpack(">I", body[:4])[0]
        text, body = text + unpack(body[4:end]), body[end:]
    return text


@pytest.fixture
def as_user(daemon, short_dir):
    program = shutil.copy(SPINCTL, short_dir)

    def spinctl(uid, *args):
        home = short_dir / str(uid)
        home.mkdir(exist_ok=True)
        os.chown(home, uid, uid)
        return daemon.spinctl(*args, program=program, user=uid, group=uid, extra_groups=[],
                              cwd=home, input="", errors="replace")
    return spinctl


@pytest.fixture
def runs(daemon, short_dir, tmp_path, as_user):
    """Every run of an assignment that is checked and graded, but not released."""
    assert daemon.json("assignment", "add", "lab", write_files(tmp_path, RUBRIC))["notes"]
    write_files(short_dir / "work", WORK)
    write_files(short_dir / "other", {"x.json": answer("a", title="SECRET")})
    assert Output(as_user(STUDENT, "handin", "lab", "../work", "--json"))["counts"] == {
        "pass": 3, "fail": 0, "error": 0}
    assert as_user(CLASSMATE, "handin", "lab", "../other").returncode == 0
    assert daemon.json("assignment", "check", "lab")["sound"]
    assert len(daemon.json("assignment", "grade", "lab")["students"]) == 2
    return [run for run, in daemon.sql("SELECT id FROM runs")]


def test_no_request_leaks(daemon, runs):
    table = (ROOT / "daemon/server/requests/table.c").read_text()
    types = re.findall(r'\{"([\w-]+)", FOR_', table)
    [(own_run,)] = daemon.sql("SELECT id FROM runs WHERE uid = ?", STUDENT)
    places = daemon.sql("SELECT run_id, id FROM tasks UNION SELECT ?, id FROM tasks", own_run)

    def leaking(uid, kinds):
        return {kind for kind, (run, task) in itertools.product(kinds, places)
                if (kind != "doctor" or (run, task) == places[0])  # slow, and takes no fields
                and LEAK.search(ask(daemon, uid, {
                    "type": kind, "run": run, "other": run, "task_id": task, "slot": 0,
                    "name": "lab", "student": str(STUDENT), "user": "root",
                    "results": [{"task_id": task, "slot": 0}]}))}

    revealing = {"tasks", "files", "marks", "rubric"}
    assert leaking(0, revealing) == revealing and len(types) > 20
    assert leaking(STUDENT, types) == set()
    assert daemon.sql("SELECT released_run FROM assignments") == [(None,)]


def test_no_command_leaks(daemon, short_dir, runs, as_user):
    commands = re.findall(r"^  (\w+) {2,}", daemon.spinctl("--help").stdout, re.M)
    assert {"show", "export", "marks", "feedback"} <= set(commands)
    lines = [[command, *rest] for command in commands for rest in ([], ["lab"], ["lab", "../work"])]
    lines += [["assignment", action, "lab"] for action in ("check", "grade", "release")]
    lines += [["assignment", "list"], ["assignment", "add", "lab", "../work"],
              ["grade", "../work", ".."], ["runs", "--user", "root"], ["results", "--test", "*"]]
    for run in runs:
        lines += [[command, run, *rest] for command in commands for rest in (
            [], [runs[-1]], [f"{STUDENT}/m/live"], [STUDENT, "x"], ["x (public)/answered"])]
        lines += [["override", run, STUDENT, "x", 1, "--reason", "r"]]
        lines += [["report", run, "--format", form] for form in ("text", "html", "junit", "csv")]
    for line in lines:
        done = as_user(STUDENT, *line, *([] if "--format" in line else ["--json"]))
        if "--format" not in line or done.returncode:
            assert not LEAK.search((done.stdout + done.stderr).encode()), line
        assert "SECRET" not in done.stdout, line
    written = [path for path in (short_dir / str(STUDENT)).rglob("*") if path.is_file()]
    assert written and not [path for path in written if b"SECRET" in path.read_bytes()]
    assert daemon.sql("SELECT count(*) FROM overrides") == [(0,)]
    assert daemon.sql("SELECT released_run FROM assignments") == [(None,)]
    assert daemon.state.stat().st_mode & 0o077 == 0


def test_release_shows_each_student_only_their_own(daemon, runs, as_user):
    daemon.spinctl("assignment", "release", "lab")
    done = as_user(STUDENT, "feedback", "lab", "--json")
    assert [student["student"] for student in Output(done)["students"]] == [str(STUDENT)]
    assert str(CLASSMATE) not in done.stdout and "witness" in done.stdout
    assert as_user(STUDENT + 9, "feedback", "lab").returncode == 2
    assert as_user(STUDENT, "show", runs[-1]).returncode == 2


def test_handins_count_against_the_students_quota(start_daemon, short_dir, tmp_path):
    daemon = start_daemon({"limits": {"user": {"stored_mb": 1}}})
    daemon.json("assignment", "add", "lab", write_files(tmp_path, {"x.json": exercise()}))
    write_files(short_dir / "work", {"x.json": answer("a", title=os.urandom(200_000).hex())})
    program = shutil.copy(SPINCTL, short_dir)
    attempts = [daemon.spinctl("handin", "lab", short_dir / "work", program=program, user=STUDENT)
                for _ in range(4)]
    assert attempts[0].returncode == 0 and "quota" in attempts[-1].stderr
