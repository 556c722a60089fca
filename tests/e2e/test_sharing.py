"""Fairness, quotas, and clients that misbehave."""

import random
import socket
import struct
import subprocess

import pytest

from lab_server import Gate, User, many, needs_root, write_batch
from programs import SPINCTL, frame, read_head, trace_task, wait_until, write_json


def quotas(**limits):
    return {"limits": {"user": limits}}


def order_of_service(daemon):
    return [run for run, in daemon.sql("SELECT first_run FROM jobs ORDER BY id")]


def served_before_the_end_of(run, order):
    return order[:len(order) - order[::-1].index(run)]


@pytest.fixture
def gate(short_dir):
    return Gate(short_dir)


@needs_root
def test_cores_are_shared_among_users_before_runs(start_daemon, short_dir, gate):
    daemon = start_daemon({**gate.config, "jobs": 1})
    greedy, modest = User(daemon, 61001), User(daemon, 61002)
    for run in range(8):
        greedy.json("submit", write_batch(short_dir / f"g{run}", 40, f"g{run}-"))
    run = modest.json("submit", write_batch(short_dir / "m", 30))["run"]
    gate.open()
    modest.json("wait", run)
    # Shares by run would have let 240 of the other's jobs go first.
    assert len(served_before_the_end_of(run, order_of_service(daemon))) < 30 + 120


def test_a_small_run_overtakes_its_users_large_one(start_daemon, short_dir, gate):
    daemon = start_daemon({**gate.config, "jobs": 1})
    large = write_batch(short_dir / "large", 250)
    daemon.submit(large)
    new = daemon.submit(write_batch(short_dir / "small", 3, "s"))
    shared = daemon.submit(large / "t0249.json")
    gate.open()
    for run in (new, shared):
        daemon.json("wait", run)
    assert daemon.sql("SELECT max(job_id) FROM tasks WHERE run_id > 1")[0][0] < 50


@pytest.mark.parametrize("level, first, second", [("high", 2, 1), ("low", 1, 2)])
def test_priority_decides_and_outlasts_a_restart(start_daemon, short_dir, gate, level, first,
                                                 second):
    daemon = start_daemon({**gate.config, "jobs": 1})
    for name in "ab":
        daemon.submit(write_batch(short_dir / name, 40, name))
    daemon.json("priority", 2, level)
    daemon.stop()
    gate.open()
    daemon.start().json("wait", second)
    assert served_before_the_end_of(first, order_of_service(daemon)).count(second) < 5


def test_a_quick_job_passes_searches_that_fill_every_core(start_daemon, short_dir):
    daemon = start_daemon({"jobs": 1})
    for i in range(3):
        (short_dir / f"endless{i}.pml").write_text(
            f"int a, b = {i}; active proctype p() {{ do :: a < b + 5 -> a++ :: b < a -> b++ od }}")
    searches = daemon.submit(*short_dir.glob("*.pml"), "--timeout", 600)
    wait_until(lambda: any(worker.get("seconds", 0) > 1
                           for worker in daemon.json("status")["workers"]))
    assert daemon.run(write_batch(short_dir / "quick", 1)).exit_status == 0
    assert daemon.json("show", searches)["counts"] == {"pass": 0, "fail": 0, "error": 0}


@needs_root
def test_quota_of_queued_jobs(start_daemon, short_dir, gate):
    daemon = start_daemon({**gate.config, **quotas(queued_jobs=5)})
    user, batch = User(daemon, 61001), write_batch(short_dir / "t", 3)
    user.json("submit", batch)
    for args in (["submit", batch], ["rerun", 1]):
        done = user.spinctl(*args)
        assert done.returncode == 2 and "quota of 5 queued jobs" in done.stderr
    assert User(daemon, 61002).json("submit", batch)["run"] == 2
    user.json("cancel", 1)
    assert user.json("submit", batch)["run"] == 3


def test_opened_tasks_cannot_outgrow_that_quota(start_daemon, short_dir):
    daemon = start_daemon({"jobs": 1, **quotas(queued_jobs=4)})
    (short_dir / "m.pml").write_text("init { skip }")
    tests = [{"name": f"t{i}", "check": "safety", "expected": True} for i in range(5)]
    task = write_json(short_dir / "a.json", {"model": "m.pml", "tests": tests})
    apart = ("--search", "pan")  # so that each test is a job
    assert daemon.run(task, *apart).exit_status == 0
    # Both openings come from the cache, while no check of the first can have ended.
    daemon.change("UPDATE jobs SET key = NULL WHERE reply ->> 'verdict' NOTNULL")
    other = write_json(short_dir / "other" / "a.json", {"model": "m.pml", "tests": tests})
    (short_dir / "other" / "m.pml").write_text("init { skip }")
    output = daemon.run(task, other, *apart)
    assert output["counts"] == {"pass": 5, "fail": 0, "error": 1}
    assert "quota of 4 queued jobs" in output["results"][-1]["detail"]


def bulky(path, size, seed=0):
    return write_json(path, {**trace_task(), "padding": random.Random(seed).randbytes(size).hex()})


@needs_root
def test_quota_of_stored_bytes_until_a_prune(start_daemon, short_dir):
    daemon = start_daemon(quotas(stored_mb=1))
    user, task = User(daemon, 61001), bulky(short_dir / "a.json", 600_000)
    user.json("run", task)
    done = user.spinctl("run", task)
    assert done.returncode == 2 and "quota of 1 MB of stored runs" in done.stderr
    assert User(daemon, 61002).json("run", task).exit_status == 0
    assert daemon.run(task).exit_status == daemon.run(task).exit_status == 0
    daemon.json("prune", "--older-than", "0s")
    assert user.json("run", task).exit_status == 0


@needs_root
def test_results_cannot_outgrow_the_quota_either(start_daemon, short_dir):
    daemon = start_daemon(quotas(stored_mb=1))
    task = {**trace_task(), "tests": [trace_task(name=f"{i:0200}")["tests"][0] for i in range(999)]}
    for i in range(20):
        write_json(short_dir / "t" / f"{i}.json", task)
    output = User(daemon, 61001).json("run", short_dir / "t", "--direct")
    errors = [result for result in output["results"] if result["status"] == "ERROR"]
    assert len(errors) > 10 and all("quota of 1 MB" in error["detail"] for error in errors)


@needs_root
def test_quota_of_connections(start_daemon):
    daemon = start_daemon(quotas(connections=5))
    user = User(daemon, 61001)
    with many(user.connect, 5):
        assert "quota of 5 open connections" in user.spinctl("status").stderr
        assert User(daemon, 61002).spinctl("status").returncode == 0
    wait_until(lambda: user.spinctl("status").returncode == 0)


def test_quota_of_bytes_in_transit(start_daemon, short_dir):
    daemon = start_daemon(quotas(upload_mb=1))
    done = daemon.spinctl("run", bulky(short_dir / "a.json", 1_200_000))
    assert done.returncode == 2 and "quota of 1 MB in transit" in done.stderr


def test_unread_replies_count_against_that_quota(start_daemon, short_dir):
    daemon = start_daemon(quotas(upload_mb=2))
    daemon.run(bulky(short_dir / "a.json", 900_000))
    with many(daemon.connect, 20) as readers:
        for reader in readers:
            reader.sendall(frame({"type": "files", "run": 1, "task_id": 1}))
        beginnings = [reader.recv(100, socket.MSG_PEEK) for reader in readers]
    assert sum(b'"files"' in beginning for beginning in beginnings) <= 3
    wait_until(lambda: daemon.spinctl("export", 1, short_dir / "out").returncode == 0)


def test_slow_and_silent_clients_hold_up_nobody(daemon, short_dir):
    whole = frame({"type": "status"})
    with many(daemon.connect, 150) as stalled:
        for i, connection in enumerate(stalled[1:]):
            connection.sendall(whole[:i % len(whole)])
        stalled[0].setblocking(False)
        with pytest.raises(BlockingIOError):
            while True:
                stalled[0].send(whole * 100)
        assert daemon.run(write_batch(short_dir / "t", 2)).exit_status == 0
        for byte in whole:
            stalled[1].sendall(bytes([byte]))
        assert "status" in read_head(stalled[1])
        daemon.stop()


def nested(levels):
    return [nested(levels - 1)] if levels else []


def raw(head, body=b""):
    return b"SPD\x01" + struct.pack(">II", len(head), len(body)) + head + body


TASK = {"name": "a", "spec": {"entry": "a.json"}, "files": {}}


@pytest.mark.parametrize("garbage, words", [
    (b"GET / HTTP/1.1\r\n\r\n", "protocol"),
    (b"SPD\x01" + b"\xff" * 8, "over the limit"),
    (raw(b""), "malformed"), (raw(b"[]"), "malformed"), (raw(b'{"type": "\xff"}'), "malformed"),
    (raw(b"[" * 100_000), "malformed"), (raw(b"{}", b"\0\0\0\x09x"), "malformed"),
    (frame({"type": 7}), "unknown type"),
    (frame({"type": "submit", "tasks": [TASK], "options": {"a": nested(100)}}), "nest"),
    (frame({"type": "submit", "tasks": [TASK], "options": {"a": "x" * 9000}}), "options"),
    (frame({"type": "submit", "tasks": [TASK], "label": "x" * 201}), "200 characters"),
    (frame({"type": "submit", "tasks": [{**TASK, "name": "x" * 5000}]}), "name"),
    (frame({"type": "submit", "tasks": [{**TASK, "files": {"a.json": 0}}]}, b"junk"), "damaged"),
    (frame({"type": "results", "test": "*" * 5000}), "pattern"),
    (frame({"type": "prune", "before": "zzz"}), "time"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_garbage_gets_a_reason(daemon, garbage, words):
    with daemon.connect() as connection:
        connection.sendall(garbage)
        assert words in read_head(connection)["error"]["detail"]
    assert daemon.sql("SELECT count(*) FROM runs") == [(0,)]


def test_fields_of_the_wrong_type_harm_nothing(daemon, short_dir):
    daemon.run(write_batch(short_dir / "t", 1))
    chance = random.Random(1)
    kinds = ["add", "submit", "wait", "tasks", "show", "stages", "evidence", "files", "export",
             "runs", "results", "rerun", "cancel", "priority", "backup", "prune", "handin"]
    keys = ["tasks", "token", "label", "options", "after", "task_id", "slot", "name", "results",
            "user", "since", "status", "test", "limit", "failed", "priority", "offset", "before"]
    values = [None, True, -1, 1, 1e300, -1e300, 2**40, "", "*[", [], [None], [TASK], {},
              {"run": -1e300, "slot": -2**31, "task_id": "x", "timeout": -1, "test": 1}]
    for _ in range(1500):
        fields = {key: chance.choice(values) for key in chance.sample(keys, 6)}
        reply = daemon.request({"type": chance.choice(kinds), "run": 1, **fields})
        assert reply.get("error", {}).get("kind") != "internal", (fields, reply)
    assert daemon.json("runs", "--limit", 0)["runs"][-1]["counts"]["pass"] == 1


def test_clients_that_hang_up_at_once(daemon, short_dir):
    daemon.run(write_batch(short_dir / "t", 1))
    for kind in ["wait", "export", "rerun", "backup", "doctor", "results", "status"] * 10:
        with daemon.connect() as connection:
            connection.sendall(frame({"type": kind, "run": 1, "task_id": 1, "ms": 1000}))
    wait_until(lambda: daemon.sql("SELECT count(*) FROM runs WHERE pass = 1") == [(11,)])


def test_a_hundred_clients_at_once(daemon, short_dir):
    files = sorted(write_batch(short_dir / "t", 100).iterdir())
    clients = [subprocess.Popen([SPINCTL, "--socket", daemon.socket, "run", file],
                                stdout=subprocess.DEVNULL) for file in files]
    assert [client.wait(300) for client in clients] == [0] * 100
    assert daemon.sql("SELECT count(*), sum(pass) FROM runs") == [(100, 100)]
