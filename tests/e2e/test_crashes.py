"""An acknowledged run survives a killed daemon, killed or frozen workers and a full disk."""

import errno
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from lab_server import Gate, marked_environment, processes_using, workers_of, write_batch
from programs import SPINCTL, SPIND, Daemon, script, trace_task, wait_until, write_json

KILLS = 50
MODEL = """byte x;
active [2] proctype p() {{ byte seen = x; x = seen + {step} }}
ltl bounded {{ [] (x <= {step}) }}
ltl grows {{ <> (x > 0) }}
"""


def write_mixed_batch(folder, number):
    """Passes, failures, a broken file, and a model whose tests are jobs of their own."""
    for i in range(8):
        write_json(folder / f"t{i}.json", trace_task(
            "X " * (i % 3) + "a", (0, 1, number % 2), expected=i % 2 == 0, name=f"n{number}"))
    write_json(folder / "broken.json", {"formula": number})
    (folder / "race.pml").write_text(MODEL.format(step=number + 1))
    return folder


def start_client(daemon, *args):
    return subprocess.Popen([SPINCTL, "--socket", daemon.socket, *map(str, args), "--json"],
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def output_of(client):
    text, complaints = client.communicate(timeout=600)
    assert text, complaints
    return json.loads(text)


def verdicts(output):
    keys = ("task", "test", "status", "expected", "actual", "kind")
    return output["counts"], [[result[key] for key in keys] for result in output["results"]]


def has_connected(client):
    with suppress(OSError):
        return any("socket" in os.readlink(fd) for fd in Path(f"/proc/{client.pid}/fd").iterdir())
    return False


def assert_nothing_is_left(daemon):
    daemon.stop()
    wait_until(lambda: not processes_using(daemon))
    assert not list(daemon.state.glob("scratch/*"))


@pytest.fixture
def start_marked(start_daemon, short_dir):
    return lambda config=None: start_daemon(config, env=marked_environment(short_dir / "d0"))


def test_fifty_kills_change_no_result(start_marked, start_daemon, tmp_path):
    daemon = start_marked()
    assert set(workers_of(daemon)) < set(processes_using(daemon))
    chance = random.Random(1)
    batches = [write_mixed_batch(tmp_path / str(number), number) for number in range(KILLS)]
    clients = []
    for batch in batches:
        # Once a client has connected it outlasts restarts, wherever they catch it.
        with daemon.frozen():
            clients.append(start_client(daemon, "run", batch))
            wait_until(lambda: has_connected(clients[-1]))
        time.sleep(chance.choice([0.005, 0.05, 0.3]) * chance.random())
        daemon.kill()
        daemon.start()
    outputs = [output_of(client) for client in clients]

    assert daemon.log().count("resuming") > KILLS // 2
    assert sorted(output["run"] for output in outputs) == list(range(1, KILLS + 1))
    assert daemon.sql("SELECT count(*), sum(pass + fail + error) FROM runs") == [
        (KILLS, daemon.sql("SELECT count(*) FROM results")[0][0])]
    assert len(daemon.json("results", "--limit", 0)["results"]) == KILLS * 12
    assert daemon.sql("PRAGMA integrity_check") == [("ok",)]
    assert daemon.sql("PRAGMA foreign_key_check") == []
    assert_nothing_is_left(daemon)
    undisturbed = start_daemon()
    for output, run in zip(outputs, [undisturbed.submit(batch) for batch in batches]):
        assert verdicts(output) == verdicts(undisturbed.json("wait", run))


def test_wait_reconnects(start_daemon, tmp_path):
    gate = Gate(tmp_path)
    daemon = start_daemon(gate.config)
    client = start_client(daemon, "wait", daemon.submit(write_batch(tmp_path / "t", 3)))
    wait_until(lambda: has_connected(client))
    daemon.stop()
    assert "reconnecting" in client.stderr.readline()
    gate.open()
    daemon.start()
    assert output_of(client)["counts"]["pass"] == 3


def test_a_second_daemon_is_refused(daemon, short_dir):
    for socket, state, words in [(short_dir / "other", daemon.state, "already using"),
                                 (daemon.socket, short_dir / "other", "already listening")]:
        done = subprocess.run([SPIND, "--socket", socket, "--state", state], timeout=60,
                              capture_output=True, text=True)
        assert done.returncode == 2 and words in done.stderr
    assert daemon.run(write_batch(short_dir / "t", 1)).exit_status == 0


def signal_workers(daemon, number):
    for worker in workers_of(daemon):
        os.kill(worker, number)


@pytest.mark.parametrize("number, words", [(signal.SIGKILL, "signal 9"), (signal.SIGSTOP, "froze")])
def test_jobs_outlive_their_workers(start_marked, tmp_path, number, words):
    gate = Gate(tmp_path)
    daemon = start_marked({**gate.config, "jobs": 1})
    run = daemon.submit(write_batch(tmp_path / "t", 20))
    wait_until(lambda: list(daemon.state.glob("scratch/*/*")))
    signal_workers(daemon, number)
    gate.open()
    assert daemon.json("wait", run)["counts"] == {"pass": 20, "fail": 0, "error": 0}
    assert words in daemon.log()
    assert_nothing_is_left(daemon)


def test_a_worker_that_ignores_a_cancel_is_replaced(start_marked, tmp_path):
    daemon = start_marked({**Gate(tmp_path).config, "jobs": 1})
    run = daemon.submit(write_batch(tmp_path / "t", 1))
    wait_until(lambda: list(daemon.state.glob("scratch/*/*")))
    signal_workers(daemon, signal.SIGSTOP)
    daemon.json("cancel", run)
    wait_until(lambda: daemon.json("status")["running"] == 0)
    assert "does not end" in daemon.log()
    assert_nothing_is_left(daemon)


def test_a_busy_worker_is_left_alone(start_daemon, tmp_path):
    daemon = start_daemon({"spin": script(tmp_path / "spin", 'sleep 12; exec spin "$@"')})
    assert daemon.run(write_batch(tmp_path / "t", 1)).exit_status == 0
    assert "killing" not in daemon.log()


def test_a_job_that_kills_its_worker_gets_three_attempts(start_daemon, tmp_path):
    attempts = tmp_path / "attempts"
    daemon = start_daemon({"spin": script(tmp_path / "spin", f"echo >>{attempts}; kill -9 $PPID")})
    [result] = daemon.run(write_batch(tmp_path / "t", 1))["results"]
    assert (result["status"], result["kind"]) == ("ERROR", "internal")
    assert attempts.read_text() == "\n" * 3
    assert daemon.json("rerun", "last", "--direct").exit_status == 0


class SmallDisk:
    """A tmpfs that only the daemon sees, in namespaces that `holder` keeps."""

    def __init__(self, holder, folder):
        self.enter = ["nsenter", "--target", str(holder.pid), "--user", "--mount",
                      "--preserve-credentials"]
        self.folder = folder
        self.filler = Path(f"/proc/{holder.pid}/root{folder}/filler")

    def fill(self):
        with pytest.raises(OSError) as full, open(self.filler, "ab", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))
        assert full.value.errno == errno.ENOSPC

    def free(self):
        self.filler.unlink()


@pytest.fixture
def disk(short_dir):
    folder = short_dir / "disk"
    folder.mkdir()
    mount = f"mount -t tmpfs -o size=24m none {folder} && echo mounted && exec cat"
    with subprocess.Popen(["unshare", "--map-root-user", "--mount", "sh", "-c", mount], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if holder.stdout.readline() != "mounted\n":
            pytest.skip("this user cannot mount a tmpfs in a namespace")
        yield SmallDisk(holder, folder)


@pytest.mark.parametrize("restart", [False, True])
def test_a_full_disk_is_waited_out(disk, short_dir, tmp_path, start_daemon, restart):
    daemon = Daemon(short_dir / "d", state=disk.folder / "state")
    daemon.command = disk.enter + daemon.command
    batch = write_batch(write_mixed_batch(tmp_path / "t", 0), 300, "more")
    try:
        signal_workers(daemon.start(), signal.SIGSTOP)
        run = daemon.submit(batch)
        disk.fill()
        signal_workers(daemon, signal.SIGCONT)
        wait_until(lambda: disk.fill() or daemon.json("status")["waiting_for_disk"])
        noise = random.Random(1).randbytes(3 << 20).hex()
        refused = daemon.spinctl("submit", write_json(tmp_path / "late.json", {"noise": noise}))
        assert refused.returncode == 2 and "full" in refused.stderr
        assert daemon.json("show", run)["state"] != "done"
        if restart:
            daemon.kill()
            disk.fill()
            daemon.start()
        disk.free()
        assert verdicts(daemon.json("wait", run)) == verdicts(start_daemon().run(batch))
        assert daemon.log().count("held back") < 10
        daemon.json("backup", tmp_path / "copy.db")
    finally:
        daemon.stop()
    with closing(sqlite3.connect(tmp_path / "copy.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("SELECT count(*) FROM runs").fetchall() == [(1,)]


def test_a_run_too_large_for_the_disk_gives_its_room_back(disk, short_dir, tmp_path):
    daemon = Daemon(short_dir / "d", state=disk.folder / "state")
    daemon.command = disk.enter + daemon.command
    chance = random.Random(1)
    for number in range(2500):
        write_json(tmp_path / "t" / f"{number}.json", {"noise": chance.randbytes(12000).hex()})
    try:
        assert "full" in daemon.start().spinctl("submit", tmp_path / "t").stderr
        wait_until(lambda: shutil.disk_usage(disk.filler.parent).used < 2 << 20)
        assert daemon.run(write_batch(tmp_path / "small", 3)).exit_status == 0
    finally:
        daemon.stop()


def test_export_outlasts_a_kill(daemon, tmp_path):
    run = daemon.run(write_batch(tmp_path / "t", 12))["run"]
    client = start_client(daemon, "export", run, tmp_path / "out")
    wait_until(lambda: list(tmp_path.glob("out/*/*/result.json")))
    daemon.kill()
    daemon.start()
    _, complaints = client.communicate(timeout=600)
    assert client.returncode == 0 and "reconnecting" in complaints, complaints
    assert len(list(tmp_path.glob("out/*/*/result.json"))) == 12
