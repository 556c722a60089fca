"""The service for a class: who a web user is, what is theirs, and what an upload can cost."""

import grp
import http.client
import json
import os
import pwd
import random
import re
import shutil
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

from courses import answer, exercise, zipped
from lab_server import Gate, User, many, needs_root
from programs import frame, read_head, trace_task, wait_until, write_json
from web_class import CONFIG, GATEWAY, Gateway, answers, publish

TASK = {"a.json": json.dumps(trace_task())}
RUBRIC = {"x.json": json.dumps(exercise())}
WORK = {"x.json": json.dumps(answer("[] a"))}
# Every Debian system has this account, and its group.
ACCOUNT = pwd.getpwnam("games")


@pytest.fixture
def start(start_daemon):
    started = []

    def start(**config):
        daemon = start_daemon({**CONFIG, **config})
        started.append(Gateway(daemon).start())
        return daemon, started[-1]

    yield start
    for gateway in started:
        gateway.stop()


def connect_as_gateway(daemon):
    return (daemon if GATEWAY == os.geteuid() else User(daemon, GATEWAY)).connect()


def ask(connection, **head):
    connection.sendall(frame(head))
    return read_head(connection)


def test_the_gateway_can_only_name_a_user_and_only_once(start):
    daemon, _ = start(staff_group=grp.getgrgid(os.getegid()).gr_name)
    with connect_as_gateway(daemon) as connection:
        for kind in ("runs", "stop", "submit", "whoami"):
            assert ask(connection, type=kind)["error"]["kind"] == "denied"
        assert ask(connection, type="act", user="ann") == {"user": "ann", "staff": False}
        assert ask(connection, type="act", user="teacher")["error"]["kind"] == "denied"
        assert ask(connection, type="whoami") == {"user": "ann", "staff": False}


def test_without_a_gateway_not_even_staff_act_for_others(daemon):
    assert daemon.request({"type": "act", "user": "ann"})["error"]["kind"] == "denied"


def test_names(start):
    _, gateway = start(staff_group=grp.getgrgid(ACCOUNT.pw_gid).gr_name)
    for name, staff in (("teacher", True), ("Teacher", False), ("games", True), ("0", False),
                        ("zoë o'brien@uni.example", False)):
        session = gateway.user(name).get("session").ok()
        assert (session["user"], session["staff"]) == (name, staff)
    for name in ("root", pwd.getpwuid(os.geteuid()).pw_name, "a\x1b[2J", "a" * 201):
        assert gateway.user(name).get("session").status == 403
    with gateway.connect() as connection:
        connection.sendall(b"GET /api/session HTTP/1.1\r\nHost: lab.test\r\n"
                           b"x-remote-user: teacher\r\nX-Remote-User: ann\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 401"


def test_a_page_that_another_left_open_does_not_act_for_the_next(start):
    _, gateway = start()
    assert gateway.user("zoë").get("session").ok()["sign_on"] == "zoë"
    page = {"Spind-Page-Of": "zo%C3%AB"}
    assert [gateway.user(name).request("POST", "/api/runs", {"files": TASK}, page).status
            for name in ("bob", "zoë")] == [401, 200]


def test_each_has_their_own_runs_and_cache_across_restarts(start):
    daemon, gateway = start()
    ann, bob = gateway.user("ann"), gateway.user("bob")
    cached = [user.check(TASK, token="same")["timeline"]["cached_jobs"] for user in (ann, bob)]
    daemon.stop()
    daemon.start()
    assert cached + [ann.check(TASK)["timeline"]["cached_jobs"]] == [0, 0, 1]
    assert [[it["run"] for it in user.get("runs").ok()["runs"]]
            for user in (ann, bob, gateway.user("cat"), gateway.user("teacher"))] == [
        [3, 1], [2], [], [3, 2, 1]]
    assert bob.get("runs/last").ok()["user"] == "bob"


def test_each_has_their_own_quota(start):
    daemon, gateway = start(limits={"user": {"stored_mb": 1, "connections": 4}})
    large = {"a.pml": f"/* {random.Random(1).randbytes(1 << 20).hex()} */"}
    status, detail = gateway.user("ann").post("runs", files=large).refusal()
    assert status == 429 and "quota" in detail

    def connect():
        connection = connect_as_gateway(daemon)
        assert "user" in ask(connection, type="act", user="cat")
        return connection

    with many(connect, 4):
        assert gateway.user("cat").get("runs").refusal() == (
            429, "you have reached your quota of 4 open connections")
        assert gateway.user("bob").check(TASK)["state"] == "done"


def test_each_has_their_own_share(start, short_dir):
    gate = Gate(short_dir)
    daemon, gateway = start(jobs=1, sandbox=False, **gate.config)
    models = {f"m{i}.pml": f"byte n; active proctype p() {{ assert(n != {i + 1}) }}"
              for i in range(24)}
    flood = gateway.user("ann").post("runs", files=models).ok()["run"]
    few = gateway.user("bob").post("runs", files=dict(list(models.items())[:2])).ok()["run"]
    gate.open()
    gateway.user("ann").finish(flood)
    last = "SELECT max(job_id) FROM results WHERE run_id = ?"
    assert daemon.sql(last, few) < daemon.sql(last, flood)


@needs_root
def test_a_user_with_an_account_is_the_same_in_the_shell(start, short_dir):
    daemon, gateway = start()
    shell, web = User(daemon, ACCOUNT.pw_uid), gateway.user("games")
    publish(gateway.user("teacher"), files=RUBRIC)
    first = shell.json("run", write_json(short_dir / "a.json", trace_task()))["run"]
    receipt = web.post("assignments/lab1/handin", files=WORK).ok()["receipt"]
    assert web.check(TASK)["timeline"]["cached_jobs"] == 1
    assert web.get(f"runs/{first}").status == 200
    [assignment] = shell.json("assignment", "list")["assignments"]
    assert [it["hash"] for it in assignment["handins"]] == [receipt["hash"]]


@needs_root
def test_one_who_gets_an_account_later_keeps_their_work(start):
    daemon, gateway = start()
    run = gateway.user("new").check(TASK)["run"]
    daemon.change("UPDATE users SET name = 'games', gateway_name = 'games' WHERE name = 'new'")
    assert User(daemon, ACCOUNT.pw_uid).json("show", "last")["run"] == run
    assert gateway.user("games").get("runs/last").ok()["run"] == run


@needs_root
def test_a_student_number_is_no_uid(start):
    daemon, gateway = start()
    publish(gateway.user("teacher"), files=RUBRIC, due="2001-01-01")
    for name in ("61001", str(ACCOUNT.pw_uid)):
        gateway.user(name).check(TASK)
        assert daemon.spinctl("assignment", "extend", "lab1", name, "--due",
                              "2099-01-01").returncode == 0
        [assignment] = gateway.user(name).get("assignments").ok()["assignments"]
        assert assignment["due"].startswith("2099")
        assert User(daemon, int(name)).json("runs")["runs"] == []
    with User(daemon, 1 << 31).connect() as connection:
        assert read_head(connection)["error"]["kind"] == "denied"


def test_restarts_lose_no_hand_in_and_double_none(start):
    daemon, gateway = start()
    publish(gateway.user("teacher"), files=RUBRIC)
    receipts, going = {}, threading.Event()

    def hand_in(student):
        while going.is_set():
            token, reply = os.urandom(8).hex(), None
            while not reply or reply.status == 503:
                time.sleep(0.005)
                with suppress(OSError, http.client.HTTPException):
                    reply = gateway.user(student).post("assignments/lab1/handin", files=WORK,
                                                       token=token)
            receipts[token] = reply.json().get("run", reply.body)

    going.set()
    students = [threading.Thread(target=hand_in, args=[f"s{i}"], daemon=True) for i in range(4)]
    for student in students:
        student.start()
    try:
        for victim in (daemon, gateway) * 3:
            count = len(receipts)
            wait_until(lambda: len(receipts) > count + 3)
            victim.kill()
            victim.start()
    finally:
        going.clear()
    for student in students:
        student.join(60)
    assert receipts == dict(daemon.sql("SELECT token, id FROM runs JOIN handins ON run_id = id"))


def children_of(pid):
    return [int(it) for it in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def test_an_upload_is_read_by_a_confined_child_whose_death_costs_one_call(start, short_dir):
    gate = Gate(short_dir)
    _, gateway = start(sandbox=False, **gate.config)
    ann, replies = gateway.user("ann"), []
    model = {"files": {"m.pml": "active proctype p() { skip }"}, "entry": "m.pml"}
    waiting = threading.Thread(target=lambda: replies.append(ann.post("simulate", **model)))
    waiting.start()
    [nursery] = children_of(gateway.process.pid)
    [child] = wait_until(lambda: children_of(nursery))
    wait_until(lambda: list(gateway.scratch.glob("*/m.pml")))
    process = Path(f"/proc/{child}")
    assert re.search(r"Max cpu time +20 ", (process / "limits").read_text())
    assert re.search(r"NoNewPrivs:\t1\nSeccomp:\t2", (process / "status").read_text())
    held = [os.readlink(fd) for fd in (process / "fd").iterdir() if int(fd.name) > 2]
    assert sum(name.startswith("socket:") for name in held) == 2
    os.kill(child, 9)
    waiting.join()
    gate.open()
    assert "could not be read within the limits" in replies[0].refusal()[1]
    assert ann.post("simulate", **model).status == 200
    assert list(gateway.scratch.iterdir()) == []


def test_a_killed_server_leaves_no_upload_behind(start, short_dir):
    _, gateway = start(sandbox=False, **Gate(short_dir).config)
    body = json.dumps({"files": {"m.pml": "init { skip }"}, "entry": "m.pml"})
    with gateway.connect() as connection:
        connection.sendall(b"POST /api/simulate HTTP/1.1\r\nHost: lab.test\r\n"
                           b"X-Remote-User: ann\r\nContent-Type: application/json\r\n"
                           b"Content-Length: %d\r\n\r\n%s" % (len(body), body.encode()))
        wait_until(lambda: list(gateway.scratch.glob("*/m.pml")))
        gateway.kill()
    wait_until(lambda: not list(gateway.scratch.iterdir()))


def test_an_archive_that_unpacks_to_too_much(start):
    _, gateway = start()
    publish(gateway.user("teacher"), files=RUBRIC)
    bomb = zipped({f"{i}.pml": " " * (30 << 20) for i in range(4)})
    reply = gateway.user("ann").post("assignments/lab1/handin", files={**WORK, "a.zip": bomb}).ok()
    assert reply["receipt"] and reply["left_out"] and reply["other_files"] == []


def test_only_staff_may_begin_a_large_upload(start):
    _, gateway = start()
    for name, size, status in (("ann", 100 << 20, 403), ("teacher", 600 << 20, 413)):
        headers = {"Content-Type": "application/json", "Content-Length": str(size)}
        assert gateway.user(name).request("POST", "/api/classes", None, headers).status == status


def test_one_users_calls_cannot_crowd_out_anothers(start):
    _, gateway = start()

    def begin_upload():
        connection = gateway.connect()
        connection.sendall(b"POST /api/runs HTTP/1.1\r\nHost: lab.test\r\nX-Remote-User: ann\r\n"
                           b"Content-Type: application/json\r\nContent-Length: 9\r\n"
                           b"Expect: 100-continue\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 100"
        return connection

    with many(begin_upload, 32):
        assert gateway.user("ann").get("runs").status == 429
        assert gateway.user("bob").get("runs").status == 200
    wait_until(lambda: gateway.user("ann").get("runs").status == 200)


@pytest.mark.skipif(not shutil.which("systemd-socket-activate"), reason="systemd is not installed")
def test_socket_activation(start_daemon):
    gateway = Gateway(start_daemon(CONFIG))
    notify = gateway.scratch / "notify"
    gateway.command[:0] = ["systemd-socket-activate", "--listen", gateway.socket, "--setenv",
                           f"NOTIFY_SOCKET={notify}"]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(notify))
        notify.chmod(0o666)
        manager.settimeout(60)
        gateway.launch()
        try:
            wait_until(lambda: answers(gateway.connect))
            assert manager.recv(100) == b"READY=1"
            assert gateway.user("ann").check(TASK)["state"] == "done"
        finally:
            gateway.stop()
    assert gateway.socket.is_socket()
