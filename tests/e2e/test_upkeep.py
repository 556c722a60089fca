"""backup and prune."""

import os
import random
import shutil
import sqlite3
import stat
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from programs import ROOT, SPINCTL, frame, read_head, trace_task, wait_until, write_json

AGE_ALL = "UPDATE runs SET created_at = datetime('now', '-100 days')"


def bulky_tasks(folder, seed, count=4, tests=1):
    """Each takes 300 kB in the database."""
    chance = random.Random(seed)
    for i in range(count):
        task = trace_task()
        task["tests"] = [trace_task(name=f"s{seed}-{n}")["tests"][0] for n in range(tests)]
        write_json(folder / f"t{i}.json", {**task, "padding": chance.randbytes(300_000).hex()})
    return folder


def snapshots_of(daemon):
    links = []
    for descriptor in Path(f"/proc/{daemon.process.pid}/fd").iterdir():
        try:
            links.append(os.readlink(descriptor))
        except FileNotFoundError:
            continue
    return [link for link in links if "snapshot-" in link]


def test_a_backup_taken_under_load_restores(start_daemon, tmp_path):
    daemon = start_daemon()
    first = daemon.run(bulky_tasks(tmp_path / "a", 1, count=10))
    for i in range(300):
        write_json(tmp_path / "b" / f"{i}.json", trace_task(name=f"t{i}"))
    busy = daemon.submit(tmp_path / "b")
    copy = tmp_path / "out" / "copy.db"
    copy.parent.mkdir()
    copy.write_text("an older backup")
    assert daemon.json("backup", copy)["bytes"] == copy.stat().st_size > 3_000_000
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    with closing(sqlite3.connect(f"file:{copy}?mode=ro", uri=True)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert os.listdir(copy.parent) == ["copy.db"] and not snapshots_of(daemon)

    (tmp_path / "restored").mkdir()
    shutil.copy(copy, tmp_path / "restored" / "spind.db")
    restored = start_daemon(state=tmp_path / "restored")
    assert restored.json("show", 1)["results"] == first["results"]
    assert restored.json("wait", busy)["counts"] == {"pass": 300, "fail": 0, "error": 0}


def test_backup_to_standard_output(daemon):
    assert daemon.spinctl("backup", "-", text=False).stdout.startswith(b"SQLite format 3\0")


def test_an_abandoned_backup_leaves_nothing(daemon, tmp_path):
    daemon.run(bulky_tasks(tmp_path / "a", 1))
    with daemon.connect() as connection:
        connection.sendall(frame({"type": "backup"}))
        assert read_head(connection)["size"] > 1 << 20
        assert snapshots_of(daemon) and not list(daemon.state.rglob("snapshot-*"))
    wait_until(lambda: not snapshots_of(daemon))
    assert "interrupted" in daemon.request({"type": "backup", "offset": 4096})["error"]["detail"]


def test_a_killed_client_leaves_the_old_backup(daemon, tmp_path):
    target = tmp_path / "copy.db"
    target.write_text("old")
    with daemon.frozen(), subprocess.Popen(
            [SPINCTL, "--socket", daemon.socket, "backup", target]) as client:
        wait_until(lambda: len(os.listdir(f"/proc/{client.pid}/fd")) >= 5)
        client.kill()
    assert os.listdir(tmp_path) == ["copy.db"] and target.read_text() == "old"


def test_backup_replaces_neither_the_database_nor_a_pipe(daemon, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for target in (daemon.state / "spind.db", tmp_path / "pipe", tmp_path):
        before = target.stat().st_ino
        assert daemon.spinctl("backup", target).returncode == 2
        assert target.stat().st_ino == before


def test_prune(daemon, tmp_path):
    old, shared, kept = (bulky_tasks(tmp_path / str(seed), seed, count, tests=600)
                         for seed, count in enumerate((20, 2, 2)))
    for folder in (old, shared, kept):
        daemon.run(folder, "--direct")
    daemon.change(AGE_ALL)
    daemon.change("UPDATE runs SET kept = 1 WHERE id = 3")
    daemon.run(shared, "--direct")
    survivors = {run: daemon.show(run, name) for run, name in [(3, "t0/s2-0"), (4, "t1/s1-9")]}

    planned = daemon.json("prune", "--older-than", "90d", "--dry-run")
    assert (planned["runs"], planned["results"]) == (2, 22 * 600)
    assert daemon.sql("SELECT count(*) FROM runs") == [(4,)]
    assert daemon.json("prune", "--older-than", "101d")["runs"] == 0
    size = (daemon.state / "spind.db").stat().st_size
    done = daemon.json("prune", "--older-than", "90d")
    assert all(done[key] == planned[key] for key in ("runs", "results", "bytes"))

    assert sum(path.stat().st_size for path in daemon.state.glob("spind.db*")) < size / 3
    assert daemon.sql("SELECT id FROM runs ORDER BY id") == [(3,), (4,)]
    assert daemon.sql("SELECT count(*) FROM jobs") == [(4,)]
    assert daemon.sql("SELECT stored_bytes FROM users") == daemon.sql(
        "SELECT sum(stored_bytes) FROM runs")
    assert daemon.sql("PRAGMA foreign_key_check") == []
    assert b"s0-599" not in (daemon.state / "spind.db").read_bytes()
    assert len(daemon.json("results", "--limit", 0)["results"]) == 4 * 600
    assert daemon.show(3, "t0/s2-0") == survivors[3] and daemon.show(4, "t1/s1-9") == survivors[4]
    assert daemon.json("rerun", 4, "--no-cache")["counts"]["pass"] == 1200


def test_prune_spares_the_checks_that_a_later_run_reused(daemon, tmp_path):
    (tmp_path / "m.pml").write_text("init { assert(false) }")
    daemon.run(tmp_path)
    daemon.change(AGE_ALL)
    daemon.run(tmp_path)
    shown = daemon.show(2, "m/safety")
    assert daemon.json("prune", "--older-than", "1d")["runs"] == 1
    assert daemon.show(2, "m/safety") == shown and shown["evidence"]
    daemon.json("prune", "--older-than", "0s")
    assert daemon.sql("SELECT count(*) FROM jobs UNION SELECT count(*) FROM blobs") == [(0,)]


def test_prune_spares_marks_and_hand_ins(daemon):
    course = ROOT / "tasks" / "course"
    graded = daemon.json("grade", course / "rubric", course / "class")
    repeated = daemon.json("rerun", graded["run"])["run"]
    daemon.json("assignment", "add", "lab1", course / "rubric")
    daemon.json("handin", "lab1", course / "class" / "s001")
    marks = daemon.json("assignment", "grade", "lab1")["students"]
    daemon.run(ROOT / "tasks")
    before = [daemon.json("marks", run) for run in (graded["run"], repeated)]
    assert daemon.json("prune", "--older-than", "0s")["runs"] > 0
    assert [daemon.json("marks", run) for run in (graded["run"], repeated)] == before
    again = daemon.json("assignment", "grade", "lab1", "--no-cache")["students"]
    assert [student["score"] for student in again] == [student["score"] for student in marks]


def test_prune_spares_a_blob_that_any_table_refers_to(daemon, tmp_path):
    daemon.run(bulky_tasks(tmp_path, 1, count=2))
    daemon.change("CREATE TABLE extra (file INTEGER REFERENCES blobs)")
    daemon.change("INSERT INTO extra VALUES (2)")
    assert daemon.json("prune", "--older-than", "0s")["runs"] == 1
    assert daemon.sql("SELECT id FROM blobs") == [(2,)]


def test_every_reference_to_a_swept_table_has_an_index(daemon):
    """Without one, prune would scan the referring table for each row that it deletes."""
    assert daemon.sql("""
        SELECT t.name, link."from" FROM sqlite_schema t, pragma_foreign_key_list(t.name) link
        WHERE link."table" IN ('blobs', 'jobs', 'tasks') AND NOT EXISTS (
            SELECT 1 FROM pragma_index_list(t.name) i, pragma_index_info(i.name) c
            WHERE c.seqno = 0 AND c.name = link."from")""") == []


def test_an_interrupted_prune_shows_nothing_and_is_finished_later(daemon, tmp_path):
    daemon.run(bulky_tasks(tmp_path, 1, count=1))
    daemon.change("UPDATE runs SET outcome = 'pruned'")
    assert daemon.json("runs")["runs"] == daemon.json("results")["results"] == []
    assert daemon.spinctl("show", 1).returncode == daemon.spinctl("show", "last").returncode == 2
    daemon.json("prune", "--older-than", "1y")
    assert daemon.sql("SELECT count(*) FROM runs UNION SELECT count(*) FROM blobs") == [(0,)]


def test_pruning_is_automatic_only_if_configured(start_daemon, tmp_path):
    daemon = start_daemon()
    daemon.run(bulky_tasks(tmp_path, 1, count=1))
    daemon.change(AGE_ALL)
    daemon.stop()
    daemon.start().run(tmp_path)
    daemon.stop()
    assert "pruned" not in daemon.log()
    daemon = start_daemon({"prune_after_days": 30}, state=daemon.state)
    wait_until(lambda: "1 runs from before" in daemon.log())
    assert daemon.sql("SELECT id FROM runs") == [(2,)]


def test_prune_ends_when_an_old_run_lies_between_runs_that_stay(daemon, tmp_path):
    task = trace_task()
    task["tests"] = [{**task["tests"][0], "name": f"t{i}"} for i in range(1100)]
    path = write_json(tmp_path / "many.json", task)
    first, old, last = (daemon.run(path, "--direct")["run"] for _ in range(3))
    daemon.change(f"UPDATE runs SET created_at = '2020-01-01 00:00:00' WHERE id = {old}")
    assert daemon.json("prune", "--older-than", "1d", timeout=60)["runs"] == 1
    found = daemon.json("results", "--test", "many/t7")["results"]
    assert [result["run"] for result in found] == [last, first]


@pytest.mark.parametrize("place", ["a table's page", "the middle of a file"])
def test_a_damaged_database_replaces_no_backup(start_daemon, tmp_path, place):
    daemon = start_daemon({"tla2tools": "/nonexistent"})
    noise = os.urandom(40_000).hex()
    daemon.run(write_json(tmp_path / "t.json", {**trace_task(), "comment": noise}))
    copy = tmp_path / "copy.db"
    assert daemon.spinctl("backup", copy).returncode == 0
    good = copy.read_bytes()
    [(root,)] = daemon.sql("SELECT rootpage FROM sqlite_schema WHERE name = 'stages'")
    [(blob,)] = daemon.sql("SELECT data FROM blobs ORDER BY size DESC LIMIT 1")
    daemon.stop()
    content = bytearray((daemon.state / "spind.db").read_bytes())
    at = (root - 1) * 4096 if place == "a table's page" else max(
        content.find(blob[start:start + 64]) for start in (20_000, 20_100))
    content[at:at + 64] = b"\xff" * 64
    (daemon.state / "spind.db").write_bytes(content)
    daemon.start()

    done = daemon.spinctl("backup", copy)
    assert done.returncode == 2 and "damaged" in done.stderr and copy.read_bytes() == good
    report = daemon.json("doctor")
    assert "database" in [f["name"] for f in report["findings"] if f["status"] == "problem"]
    assert report.exit_status == 2
