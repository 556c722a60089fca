"""run, submit, wait, show, cancel and export, and what the database keeps of them."""

import os
import pty
import re
import signal
import subprocess

import pytest

from programs import SPINCTL, script, spinctl, trace_task, wait_until, write_json


@pytest.fixture
def lab(tmp_path):
    write_json(tmp_path / "lab/good.json", trace_task())
    write_json(tmp_path / "lab/wrong.json", trace_task("[] (a -> X !a)", (0, 1, 1)))
    return tmp_path / "lab"


@pytest.fixture
def stuck(start_daemon, tmp_path):
    """A daemon whose spin never ends."""
    return start_daemon({"spin": script(tmp_path / "spin", "exec sleep 600")})


def on_terminal(daemon, *args, **environment):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    with subprocess.Popen([SPINCTL, "--socket", daemon.socket, *args], stdout=theirs,
                          stderr=theirs, env=environment):
        os.close(theirs)
        output = b""
        try:
            while chunk := os.read(ours, 4096):
                output += chunk
        except OSError:
            os.close(ours)
    return output.decode()


def test_exit_status_and_json(daemon, lab):
    assert daemon.run(lab / "good.json").exit_status == 0
    output = daemon.run(lab)
    assert (output.exit_status, output["run"], output["state"]) == (1, 2, "done")
    assert output["counts"] == {"pass": 1, "fail": 1, "error": 0}
    assert output["results"][1] == {
        "task": "wrong", "test": "t", "status": "FAIL", "expected": True, "actual": False,
        "kind": "ltl", "detail": "at t=1 `a` holds but `X !a` does not: `a` holds at t=2"}
    (lab / "bad.json").write_text("{")
    output = daemon.run(lab)
    assert output.exit_status == 2
    bad = output["results"][0]
    assert (bad["test"], bad["status"], bad["actual"]) == (None, "ERROR", None)


def test_submit_then_wait_and_show(daemon, lab):
    assert daemon.spinctl("submit", lab, "--label", "метка").stdout == "1\n"
    waited = daemon.json("wait", "last")
    assert waited.exit_status == 1 and waited["label"] == "метка"
    assert daemon.json("show", 1) == waited
    assert daemon.show(1, "wrong/t")["evidence"]["trace"]["moment"] == 1
    for args in (["show", 2], ["show", 1, "wrong/x"], ["wait", "x"], ["show"], ["nonsense"],
                 ["run", lab, "--timeout", 0], ["run", lab, "--depth", -1]):
        done = daemon.spinctl(*args)
        assert done.returncode == 2 and done.stderr.startswith("spinctl: ")


def test_text_sums_up_passes_and_shows_failures(daemon, lab):
    text = daemon.spinctl("run", lab).stdout
    assert re.match(r"PASS +good +1 test\nFAIL +wrong/t ", text)
    assert "[] (a -> X !a)" in text and text.endswith("run 1: 1 PASS, 1 FAIL, 0 ERROR\n")


def test_colour_only_on_a_terminal_and_never_from_users(daemon, lab):
    task = trace_task(expected=False)
    task["tests"][0]["note"] = "\x1b[2J"
    write_json(lab / "\x1b]0;x.json", task)
    assert "\x1b" not in daemon.spinctl("run", lab).stdout
    coloured = on_terminal(daemon, "show", "1")
    assert "\x1b[32mPASS" in coloured and "\x1b[2J" not in coloured and "\x1b]" not in coloured
    assert "\x1b" not in on_terminal(daemon, "show", "1", NO_COLOR="1")


def test_a_terminal_gets_a_progress_bar(start_daemon, tmp_path, lab):
    daemon = start_daemon({"spin": script(tmp_path / "spin", 'sleep 0.5; exec spin "$@"')})
    assert re.search(r"\r\[[#.]+\] run 1 running", on_terminal(daemon, "run", lab))


def test_the_cache_serves_only_equal_work(daemon, lab):
    def jobs_after(*args):
        daemon.run(lab, *args)
        return daemon.sql("SELECT count(*) FROM jobs")[0][0]

    assert [jobs_after(), jobs_after(), jobs_after("--no-cache"), jobs_after("--direct")] == [
        2, 2, 4, 6]
    write_json(lab / "wrong.json", trace_task("<> a", (0, 1, 1)))
    assert jobs_after() == 7
    assert daemon.json("show", "last")["counts"]["pass"] == 2
    (lab / "bad.json").write_text("{")
    assert [jobs_after(), jobs_after()] == [8, 9]


def test_other_tools_get_no_old_verdict(start_daemon, lab):
    first = start_daemon()
    assert first.run(lab / "good.json").exit_status == 0
    first.stop()
    assert start_daemon({"spin": "/bin/false"}, state=first.state).run(lab)["counts"]["error"] == 2


def test_the_database_is_readable(daemon, lab):
    daemon.run(lab)
    assert daemon.sql("SELECT run, task, test, status FROM verdicts") == [
        (1, "good", "t", "PASS"), (1, "wrong", "t", "FAIL")]
    stages = daemon.sql("SELECT stage, command, exit, wall_ms, peak_kb FROM stages")
    assert {stage[0] for stage in stages} >= {"translate", "generate", "compile", "verify"}
    assert all(exit == 0 and wall >= 0 and peak > 0 for _, _, exit, wall, peak in stages)
    assert "Spin Version" in daemon.sql("SELECT tools ->> '$.spin.version' FROM toolsets")[0][0]
    assert daemon.sql("PRAGMA user_version") == [(2,)]


def interrupt(daemon, *args):
    process = subprocess.Popen([SPINCTL, "--socket", daemon.socket, *args], text=True,
                               stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def catches_sigint():
        with open(f"/proc/{process.pid}/status") as status:
            return int(status.read().split("SigCgt:")[1].split()[0], 16) >> (signal.SIGINT - 1) & 1

    wait_until(catches_sigint)
    process.send_signal(signal.SIGINT)
    return process.communicate(timeout=60)[0], process.returncode


def test_ctrl_c_cancels_run(stuck, lab):
    text, status = interrupt(stuck, "run", lab)
    assert status == 2 and "cancelled" in text
    shown = stuck.json("show", 1)
    assert shown["state"] == "cancelled"
    assert [result["kind"] for result in shown["results"]] == ["cancelled"] * 2
    wait_until(lambda: stuck.json("status")["running"] == 0)


def test_ctrl_c_only_stops_wait(stuck, lab):
    stuck.submit(lab)
    text, status = interrupt(stuck, "wait", "1")
    assert status == 2 and "goes on" in text
    assert [run["run"] for run in stuck.json("status")["runs"]] == [1]
    assert stuck.json("cancel", 1)["cancelled"] and not stuck.json("cancel", 1)["cancelled"]


def test_shared_work_goes_on_while_one_run_needs_it(start_daemon, tmp_path, lab):
    gate = tmp_path / "gate"
    spin = script(tmp_path / "spin", f'until [ -e {gate} ]; do sleep 0.02; done; exec spin "$@"')
    daemon = start_daemon({"spin": spin})
    first, second = daemon.submit(lab), daemon.submit(lab)
    daemon.spinctl("cancel", first)
    gate.touch()
    assert daemon.json("wait", second)["counts"] == {"pass": 1, "fail": 1, "error": 0}
    assert daemon.json("show", first)["counts"] == {"pass": 0, "fail": 0, "error": 2}
    assert daemon.sql("SELECT count(*) FROM jobs") == [(2,)]


def test_export_stays_in_its_folder_and_leaves_no_old_trail(daemon, lab, tmp_path):
    write_json(tmp_path / "lab/in/wrong.json", trace_task())
    daemon.run("..", ".", cwd=lab / "in")
    assert daemon.spinctl("export", 1, tmp_path / "out").returncode == 0
    assert (tmp_path / "out/__/wrong/t/trace.txt").exists() and not (tmp_path / "wrong").exists()
    assert "FAIL   ../wrong/t" in (tmp_path / "out/report.txt").read_text()

    folder = tmp_path / "again/wrong/t"
    for task, has_trail in ((lab / "wrong.json", True), (lab / "in/wrong.json", False)):
        daemon.run(task)
        daemon.spinctl("export", "last", tmp_path / "again")
        assert (folder / "model.pml.trail").exists() == has_trail


def test_every_command_has_help_with_examples():
    commands = re.findall(r"^  (\w+)  +[A-Z]", spinctl("--help").stdout, re.M)
    assert {"run", "submit", "wait", "show", "status", "cancel", "export", "stop"} <= set(commands)
    for command in commands:
        done = spinctl(command, "--help")
        assert done.returncode == 0 and f"spinctl {command}" in done.stdout.split("Examples:")[1]
