"""A large run is stored and cancelled in steps, and still appears whole or not at all."""

import subprocess

import pytest

from lab_server import Gate, write_batch
from programs import SPINCTL, frame, read_head, wait_until

FILES = 3000


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    return write_batch(tmp_path_factory.mktemp("batch"), FILES)


@pytest.fixture
def daemon(start_daemon, tmp_path):
    """It finishes no job."""
    return start_daemon({**Gate(tmp_path).config, "jobs": 1})


def stall_halfway(daemon, table):
    """The write that takes a run past half of its rows in this table never ends."""
    daemon.change(f"""CREATE TRIGGER stall AFTER INSERT ON {table}
        WHEN (SELECT count(*) FROM {table} WHERE run_id = new.run_id) = {FILES // 2} BEGIN
            SELECT (WITH n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n);
        END""")


def kill_and_start(daemon):
    daemon.kill()
    daemon.change("DROP TRIGGER stall")
    daemon.start()


def start_client(daemon, *args):
    return subprocess.Popen([SPINCTL, "--socket", daemon.socket, *map(str, args)],
                            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def assert_holds_only(daemon, runs):
    """Nothing else is stored, or charged to the user."""
    wait_until(lambda: daemon.sql("SELECT tasks FROM runs") == [(FILES,)] * runs)
    wait_until(lambda: daemon.sql("SELECT count(*) FROM blobs") == [(FILES if runs else 0,)])
    assert daemon.sql("SELECT count(*) FROM tasks") == [(FILES * runs,)]
    assert daemon.sql("SELECT queued_jobs, stored_bytes FROM users") == daemon.sql(
        "SELECT total(pending), total(stored_bytes) FROM runs")
    assert len(daemon.sql("SELECT DISTINCT stored_bytes FROM runs")) <= 1


@pytest.mark.parametrize("earlier", [0, 1], ids=["submit", "rerun"])
def test_half_a_run_is_never_seen_and_a_kill_leaves_none(daemon, batch, earlier):
    if earlier:
        daemon.submit(batch)
    stall_halfway(daemon, "tasks")
    with start_client(daemon, *(["rerun", 1] if earlier else ["submit", batch])) as client:
        try:
            wait_until(lambda: daemon.sql("SELECT 1 FROM runs WHERE id > ? AND tasks", earlier))
            assert len(daemon.json("runs")["runs"]) == earlier
            assert "there is no run" in daemon.spinctl("show", earlier + 1).stderr
            assert daemon.request({"type": "wait", "run": "last"}).get("summary", {}).get(
                "run", 0) == earlier
        finally:
            kill_and_start(daemon)
        wait_until(lambda: len(daemon.json("runs")["runs"]) > earlier)
        assert_holds_only(daemon, earlier + 1)
        client.kill()


def test_a_run_that_is_refused_halfway_leaves_nothing(start_daemon, batch):
    daemon = start_daemon({"limits": {"user": {"queued_jobs": FILES // 2}}})
    assert f"quota of {FILES // 2} queued jobs" in daemon.spinctl("submit", batch).stderr
    assert_holds_only(daemon, 0)


def test_a_token_that_arrives_twice_at_once_makes_one_run(daemon):
    tasks = [{"name": "a", "spec": {"entry": "a.json"}, "files": {}}] * (FILES // 2)
    with daemon.connect() as first, daemon.connect() as second:
        for kind in "add", "submit":
            with daemon.frozen():
                for connection in first, second:
                    connection.sendall(frame({"type": kind, "tasks": tasks, "token": "t"}))
            replies = [read_head(first), read_head(second)]
    assert replies[0]["run"] == replies[1]["run"]
    wait_until(lambda: daemon.sql("SELECT count(*) FROM tasks") == [(FILES,)])


def test_a_cancel_that_a_kill_cuts_short_is_finished_at_the_next_start(daemon, batch):
    run = daemon.submit(batch)
    stall_halfway(daemon, "results")
    with daemon.connect() as connection:
        connection.sendall(frame({"type": "cancel", "run": run}))
        try:
            wait_until(lambda: daemon.sql("SELECT error FROM runs")[0][0])
            assert daemon.json("runs")["runs"][0]["finished_at"] is None
        finally:
            kill_and_start(daemon)
    ended = daemon.json("wait", run)
    assert (ended["state"], ended["counts"]["error"]) == ("cancelled", FILES)
    assert len(daemon.json("results", "--limit", 0)["results"]) == FILES
    assert daemon.sql("SELECT queued_jobs FROM users") == [(0,)]


def test_results_that_come_in_during_a_cancel_count_once(start_daemon, batch):
    daemon = start_daemon()
    run = daemon.submit(batch, "--direct")
    daemon.json("cancel", run)
    ended = daemon.json("show", run)
    assert sum(ended["counts"].values()) == len(ended["results"]) == FILES
    assert ended["counts"]["pass"] == sum(row["status"] == "PASS" for row in ended["results"])
