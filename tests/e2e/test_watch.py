"""spinctl run --watch."""

import json
import queue
import signal
import subprocess
import threading

import pytest

from programs import SPINCTL, trace_task, wait_until, write_json

ENDLESS = "int a, b; active proctype P() { do :: a++ :: b++ od }"


def model(condition, head=""):
    return f"{head}\nactive proctype P() {{ assert({condition}) }}\n"


class Watch:
    def __init__(self, daemon, folder, args):
        self.process = subprocess.Popen(
            [SPINCTL, "--socket", daemon.socket, "run", "--watch", "--json", *args],
            cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.lines = queue.Queue()
        threading.Thread(target=lambda: [*map(self.lines.put, self.process.stdout)]).start()

    def said(self):
        """What it prints before it next waits for a save."""
        return "".join(iter(lambda: self.lines.get(timeout=60),
                            "spinctl: watching for a save; Ctrl-C ends\n"))

    def statuses(self):
        self.run = json.loads(self.said())
        return [result["status"] for result in self.run["results"]]

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)


@pytest.fixture
def watch(daemon, tmp_path):
    started = []

    def start(*args):
        started.append(Watch(daemon, tmp_path, args))
        return started[-1]

    yield start
    for each in started:
        assert each.stop() in (0, 1, 2)
        assert "Sanitizer" not in "".join(each.lines.queue)


def in_place(path, text):
    path.write_text(text)


def by_renaming(path, text):
    path.with_name(".new").write_text(text)
    path.with_name(".new").rename(path)


def with_backup(path, text):
    path.rename(path.with_name("old~"))
    path.write_text(text)
    path.with_name("old~").unlink()


@pytest.mark.parametrize("save", [in_place, by_renaming, with_backup])
def test_each_save_is_one_run(watch, tmp_path, save):
    path = tmp_path / "m.pml"
    path.write_text(model("true"))
    watching = watch("m.pml")
    assert watching.statuses() == ["PASS"]
    for run, (condition, status) in enumerate(
            [("false", "FAIL"), ("(", "ERROR"), ("1 > 2", "FAIL"), ("1 > 2", "FAIL")], 2):
        (tmp_path / "notes.txt").write_text(condition)
        save(path, model(condition))
        assert watching.statuses() == [status] and watching.run["run"] == run
    assert watching.stop() == 1


def test_new_and_missing_includes_are_followed(watch, tmp_path):
    (tmp_path / "m.pml").write_text(model("true"))
    watching = watch("m.pml")
    assert watching.statuses() == ["PASS"]
    (tmp_path / "m.pml").write_text(model("N == 1", '#include "lib/deep/n.h"'))
    assert watching.statuses() == ["ERROR"]
    (tmp_path / "lib/deep").mkdir(parents=True)
    by_renaming(tmp_path / "lib/deep/n.h", "#define N 1\n")
    assert watching.statuses() == ["PASS"]
    (tmp_path / "lib/deep/n.h").write_text("#define N 2\n")
    assert watching.statuses() == ["FAIL"]


def test_a_folder_gains_and_loses_tasks_and_holds_the_report(watch, tmp_path):
    write_json(tmp_path / "a.json", trace_task())
    watching = watch(".", "-r", "--report", "out.json")
    assert watching.statuses() == ["PASS"]
    (tmp_path / "more").mkdir()
    by_renaming(tmp_path / "more/b.json", json.dumps(trace_task(expected=False)))
    assert watching.statuses() == ["PASS", "FAIL"]
    (tmp_path / "a.json").unlink()
    assert watching.statuses() == ["FAIL"]
    assert json.loads((tmp_path / "out.json").read_text())["run"] == watching.run["run"] == 3


def test_a_file_may_vanish_and_come_back(watch, tmp_path):
    (tmp_path / "m.pml").write_text(model("true"))
    watching = watch("m.pml", "--report", "out.csv")
    assert watching.statuses() == ["PASS"]
    (tmp_path / "m.pml").unlink()
    assert "m.pml: No such file" in watching.said() and not (tmp_path / "out.csv").exists()
    by_renaming(tmp_path / "m.pml", model("true"))
    assert watching.statuses() == ["PASS"]


def test_a_save_cancels_the_search_of_the_old_text(watch, daemon, tmp_path):
    (tmp_path / "m.pml").write_text(ENDLESS)
    watching = watch("m.pml", "--timeout", "300")
    wait_until(lambda: daemon.sql("SELECT id FROM runs"))
    (tmp_path / "m.pml").write_text(model("true"))
    assert watching.statuses() == ["PASS"]
    assert daemon.sql("SELECT state FROM runs ORDER BY id") == [("cancelled",), ("done",)]


def test_ctrl_c_cancels_the_run_under_way(watch, daemon, tmp_path):
    (tmp_path / "m.pml").write_text(ENDLESS)
    watching = watch("m.pml", "--timeout", "300")
    wait_until(lambda: daemon.sql("SELECT id FROM runs"))
    assert watching.stop() == 2
    assert daemon.sql("SELECT state FROM runs") == [("cancelled",)]


def test_misuse_ends_at_once(daemon, tmp_path):
    done = daemon.spinctl("run", "--watch", tmp_path / "absent.pml")
    assert done.returncode == 2 and "absent.pml: No such file" in done.stderr
    assert "--watch" in daemon.spinctl("submit", "--watch", tmp_path).stderr
