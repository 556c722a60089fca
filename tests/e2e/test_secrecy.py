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
HARNESS = '''#include "part.pml" /* SECRET */
active proctype observer() { req }
ltl SECRET_block { <> req }
'''
# What a student must never see has the word SECRET in it, and what a release may show has HIDDEN.
# The rest is derived from the reference.
LEAK = re.compile(rb'SECRET|HIDDEN|X X X|witness|misconception|the reference|"relation"|"score"')
RUBRIC = {
    "x.json": exercise("[] (a -> <> b) || (X X X false)", test_points=1, comment="SECRET", tests=[
        TEACHERS_TESTS[0], trace("HIDDEN_test", False, "11 10", hidden=True, note="SECRET")]),
    "own.json": exercise(open=True, tests=[trace("SECRET_example", True, "00")]),
    "m.json": {"model": "m.pml", "tests": [
        {"name": "live", "check": "safety", "expected": True},
        {"name": "HIDDEN_test", "ltl": "SECRET_block", "expected": True, "hidden": True}]},
    "m.pml": '#include "SECRET.h"\nltl SECRET_block { <> req }\n', "SECRET.h": MODEL,
    "h.json": {"model": "harness.pml", "answer": "part.pml", "tests": [
        {"name": "live", "formula": "[] req", "expected": False},
        {"name": "later", "ltl": "SECRET_block", "expected": True, "hidden": True}]},
    "harness.pml": HARNESS, "part.pml": "/* SECRET */" + MODEL}
WORK = {"x.json": answer("<> b", TEACHERS_TESTS[0]), "m.pml": MODEL,
        "part.pml": MODEL.replace("!req", "req")}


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
        connection.settimeout(300)  # `doctor` tries every tool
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


def release(daemon):
    assert daemon.spinctl("assignment", "release", "lab").returncode == 0
    return re.compile(rb"SECRET|X X X|%d" % CLASSMATE)


@pytest.mark.parametrize("released", [False, True])
def test_no_request_leaks(daemon, runs, released):
    leak = release(daemon) if released else LEAK
    table = (ROOT / "daemon/server/requests/table.c").read_text()
    types = re.findall(r'\{"([\w-]+)", FOR_', table)
    [(own_run,)] = daemon.sql("SELECT id FROM runs WHERE uid = ?", STUDENT)
    places = daemon.sql("SELECT run_id, id FROM tasks UNION SELECT ?, id FROM tasks", own_run)

    def leaking(uid, kinds):
        return {kind for kind, (run, task) in itertools.product(kinds, places)
                if (kind != "doctor" or (run, task) == places[0])  # slow, and takes no fields
                and leak.search(ask(daemon, uid, {
                    "type": kind, "run": run, "other": run, "task_id": task, "slot": 0,
                    "name": "lab", "student": str(STUDENT), "user": "root", "uid": CLASSMATE,
                    "results": [{"task_id": task, "slot": 0}]}))}

    revealing = {"tasks", "files", "marks", "rubric", "trial"}
    assert leaking(0, revealing) == revealing and len(types) > 20
    assert leaking(STUDENT, types) == set()
    assert daemon.sql("SELECT released_run NOTNULL FROM assignments") == [(released,)]


def student_lines(daemon, runs, own_run):
    commands = re.findall(r"^  (\w+) {2,}", daemon.spinctl("--help").stdout, re.M)
    actions = re.search(r"assignment ([\w|]+) ", daemon.spinctl("assignment").stderr)[1].split("|")
    assert {"show", "export", "marks", "feedback"} <= set(commands) and "get" in actions
    yield from ([command, *rest] for command in commands
                for rest in ([], ["lab"], ["lab", "../work"]))
    yield from (["assignment", action, *rest] for action in actions
                for rest in ([], ["lab"], ["lab", "got"], ["lab", "red", STUDENT, CLASSMATE]))
    yield from (["assignment", "add", "lab", "../work"], ["handin", "lab", "../work", "--dry-run"],
                ["assignment", "extend", "lab", STUDENT, "--due", "2999-01-01"],
                ["feedback", "lab", "--html", "feedback.html"], ["grade", "../work", ".."],
                ["runs", "--user", "root"], ["results", "--test", "*"])
    for run in own_run, runs[-1]:
        yield from ([command, run, *rest] for command in commands for rest in (
            [], [runs[-1]], [f"{STUDENT}/m/live"], [STUDENT, "x"], ["x (public)/answered"]))
    for run in runs:
        yield from (["show", run], ["export", run, f"export{run}"],
                    ["override", run, STUDENT, "x", 1, "--reason", "r"],
                    ["adjust", run, STUDENT, 1, "--reason", "r"])
        yield from (["report", run, "--format", form, *who] for who in ([], ["--student", STUDENT])
                    for form in ("text", "html", "junit", "csv", "json"))


def unpacked_page(text):
    """A page's scripts name every key, so only its data is searched."""
    data = re.search(r'id="data"[^>]*>(.*?)</script>', text, re.S)
    return data[1] if data else text


def test_no_command_leaks_before_or_after_release(daemon, short_dir, runs, as_user):
    [(own_run,)] = daemon.sql("SELECT id FROM runs WHERE uid = ?", STUDENT)
    lines = list(student_lines(daemon, runs, own_run))
    for released in False, True:
        leak = release(daemon) if released else LEAK
        for line, form in itertools.product(lines, ([], ["--json"])):
            done = as_user(STUDENT, *line, *form)
            assert not leak.search((unpacked_page(done.stdout) + done.stderr).encode()), line
        written = [path for path in (short_dir / str(STUDENT)).rglob("*") if path.is_file()]
        assert {"m.json", "feedback.html" if released else "x.json"} <= {p.name for p in written}
        assert not [path for path in written if re.search(b"SECRET|X X X", path.read_bytes())]
        assert daemon.sql("SELECT released_run NOTNULL FROM assignments") == [(released,)]
    assert daemon.sql("SELECT 1 FROM decisions UNION SELECT 1 FROM enrolments") == []
    assert daemon.state.stat().st_mode & 0o077 == 0


def test_release_shows_each_student_only_their_own(daemon, runs, as_user):
    daemon.spinctl("assignment", "release", "lab")
    done = as_user(STUDENT, "feedback", "lab", "--json")
    assert [student["student"] for student in Output(done)["students"]] == [str(STUDENT)]
    assert str(CLASSMATE) not in done.stdout and "witness" in done.stdout
    assert as_user(STUDENT + 9, "feedback", "lab").returncode == 2
    assert as_user(STUDENT, "show", runs[-1]).returncode == 2


def test_files_for_students_hold_no_secret(daemon, tmp_path, runs):
    daemon.spinctl("marks", "last", "--feedback", tmp_path / "out")
    texts = [(tmp_path / "out" / f"{STUDENT}.{kind}").read_text() for kind in ("txt", "html")]
    texts += [daemon.spinctl("report", "last", "--student", STUDENT, "--format", form).stdout
              for form in ("text", "html", "junit", "csv", "json")]
    assert all(texts) and not re.search(f"SECRET|X X X|{CLASSMATE}", "".join(texts))


def test_handins_count_against_the_students_quota(start_daemon, short_dir, tmp_path):
    daemon = start_daemon({"limits": {"user": {"stored_mb": 1}}})
    daemon.json("assignment", "add", "lab", write_files(tmp_path, {"x.json": exercise()}))
    write_files(short_dir / "work", {"x.json": answer("a", title=os.urandom(200_000).hex())})
    program = shutil.copy(SPINCTL, short_dir)
    attempts = [daemon.spinctl("handin", "lab", short_dir / "work", program=program, user=STUDENT)
                for _ in range(4)]
    assert attempts[0].returncode == 0 and "quota" in attempts[-1].stderr
