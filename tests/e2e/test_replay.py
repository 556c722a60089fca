"""Traces and counterexamples on the terminal: show, replay and run --replay."""

import copy
import json
import os
import pty
import random
import subprocess

import pytest

from evidence_samples import exchange, stored_result
from programs import SPINCTL, spinctl, trace_task, write_json


def lines_of(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def replay_stored(folder, result):
    write_json(folder / "result.json", result)
    return spinctl("--socket", folder / "no-daemon", "replay", folder)


def converse(arguments, *commands):
    """What replay prints on a terminal before the first command, and after each."""
    ours, theirs = pty.openpty()
    with subprocess.Popen([SPINCTL, *map(str, arguments)], stdin=theirs, stdout=theirs,
                          env={**os.environ, "NO_COLOR": "1"}) as process:
        os.close(theirs)
        screens = []
        for command in (*commands, "q"):
            screen = b""
            while not screen.endswith(b"replay> "):
                screen += os.read(ours, 65536)
            screens.append(lines_of(screen.decode()))
            os.write(ours, command.encode() + b"\n")
    os.close(ours)
    assert process.returncode == 0
    return screens


def test_a_trace_is_a_table_with_its_loop_and_break(daemon, tmp_path):
    task = write_json(tmp_path / "reset.json", trace_task("[] (a -> X !a)", (0, 1, 1)))
    lines = daemon.spinctl("run", task).stdout.splitlines()
    heading = lines_of("\n".join(lines)).index("t 0 1 2 [3]")
    assert lines[heading + 1].split() == ["a", "0", "1", "1", "[0]"]
    caret = next(line for line in lines if line.strip() == "^")
    assert caret.index("^") == lines[heading].index("1")
    assert "[ ] t=3 repeats for ever" in lines_of("\n".join(lines))


def test_a_long_trace_is_windowed_and_show_wraps_it(daemon, tmp_path):
    task = write_json(tmp_path / "long.json", trace_task("[] !a", [0] * 200 + [1] + [0] * 99))

    def moments(text):
        assert max(map(len, text.splitlines())) <= 100
        return [int(word.strip("[]")) for line in lines_of(text) if line.startswith("t ")
                for word in line.split()[1:]]

    brief = daemon.spinctl("run", task).stdout
    assert 200 in moments(brief) and len(moments(brief)) < 30
    assert "spinctl show 1 'long/t'" in brief
    assert moments(daemon.spinctl("show", 1, "long/t").stdout) == list(range(301))


def test_steps_and_their_chart(tmp_path):
    done = replay_stored(tmp_path, stored_result(counterexample=exchange()))
    assert lines_of(done.stdout)[3:-1] == [
        "0 initial state",
        "token = 7, seen = -1",
        "-- the cycle starts here --",
        "1 Client(1) token.pml:3 submit!token",
        "sends submit!0",
        "2 Server(0) token.pml:2 submit?seen",
        "receives submit?0 from step 1",
        "seen = 0",
        "-- back to step 1, for ever --",
        "Server(0) waits at token.pml:2",
        "",
        "step Server(0) Client(1)",
        "-- the cycle starts here --",
        "1 | ! submit!0",
        "2 |<---------+ submit?0",
    ]


def test_omitted_steps_count_and_stuttering_is_said(tmp_path):
    steps = [{"text": "Pay"}, {"text": "Ship"}]
    behaviour = {"steps": steps, "omitted": {"at": 1, "count": 40}, "stutter": True}
    done = replay_stored(tmp_path, stored_result(counterexample=behaviour))
    assert lines_of(done.stdout)[3:] == [
        "1 Pay", "... 40 steps were too many to keep ...", "42 Ship",
        "-- the last state repeats for ever --", ""]


def test_stepping_keeps_the_whole_state(tmp_path):
    write_json(tmp_path / "result.json", stored_result(counterexample=exchange(3)))
    start, first, fourth, back, end, again, unknown = converse(
        ["replay", tmp_path], "", "4", "b", "e", "n", "what")
    assert "step 0 of 6 initial state" in start and "seen = -1" in start
    assert "step 1 of 6 Client(1) token.pml:3 submit!token" in first
    assert "* seen = 1" in fourth and "token = 7" in fourth
    assert "seen = 0" in back
    assert "-- back to step 1, for ever --" in end
    assert "step 1 of 6 Client(1) token.pml:3 submit!token" in again
    assert any("q: quit" in line for line in unknown)


def test_stepping_through_a_trace_follows_its_loop(daemon, tmp_path):
    daemon.run(write_json(tmp_path / "a.json", trace_task("[] a", (1, 1))))
    screens = converse(["--socket", daemon.socket, "replay", "last", "a/t"], "n", "e", "n", "s")
    assert [next(line for line in screen if line.startswith("t=")) for screen in screens] == [
        "t=0", "t=1", "t=2", "t=2", "t=0"]


def test_stepping_shows_the_source_line(daemon, tmp_path):
    (tmp_path / "m.pml").write_bytes(
        b"byte n;\r\nactive proctype P() {\r\n\tn++; /* up */\r\n\tassert(n == 0)\r\n}")
    daemon.run(tmp_path / "m.pml")
    _, first = converse(["--socket", daemon.socket, "replay", "last", "m/safety"], "n")
    assert "> 3 n++; /* up */" in first and "* n = 1" in first


def test_run_prints_the_last_steps_and_show_prints_all(daemon, tmp_path):
    (tmp_path / "m.pml").write_text(
        "byte n; active proctype P() { do :: n < 50 -> n++ :: else -> assert(false) od }")
    brief = lines_of(daemon.spinctl("run", tmp_path / "m.pml").stdout)
    assert "n = 50" in brief and "n = 1" not in brief
    assert "more: spinctl show 1 'm/safety'" in brief
    assert "n = 1" in lines_of(daemon.spinctl("show", 1, "m/safety").stdout)


def test_an_exported_folder_replays_and_gets_its_trace_back(daemon, tmp_path):
    daemon.run(write_json(tmp_path / "a.json", trace_task("[] a", (1, 0))))
    daemon.spinctl("export", "last", tmp_path / "out")
    stored = daemon.spinctl("replay", "last", "a/t").stdout
    assert daemon.json("replay", "last", "a/t")["evidence"]["trace"]["moment"] == 1
    daemon.stop()
    trace = tmp_path / "out/a/t/trace.txt"
    written = trace.read_text()
    trace.unlink()
    done = daemon.spinctl("run", "--replay", trace.parent)
    assert (done.returncode, done.stdout) == (0, stored)
    assert trace.read_text() == written


def test_a_link_in_place_of_the_trace_is_not_followed(tmp_path):
    (tmp_path / "trace.txt").symlink_to(tmp_path / "elsewhere")
    assert replay_stored(tmp_path, stored_result(counterexample=exchange())).returncode == 0
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize("result, cause", [
    (stored_result(), "token/served has no counterexample to replay: it never ends"),
    ({"evidence": {}}, '"task" is missing'),
])
def test_nothing_to_replay_is_explained(tmp_path, result, cause):
    done = replay_stored(tmp_path, result)
    assert done.returncode == 2 and cause in done.stderr


def test_a_damaged_result_neither_crashes_nor_steers_the_terminal(tmp_path):
    trace = {"length": 3, "loop": 2, "moment": 1, "first": 0,
             "rows": [{"label": "a", "values": "110"}]}
    counterexample = {**exchange(), "omitted": {"at": 1, "count": 2}}
    sound = stored_result(trace=trace, counterexample=counterexample, notes=["note"])
    chance = random.Random(1)

    def places(value):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            if isinstance(value[key], (dict, list)):
                yield from places(value[key])

    for _ in range(200):
        result = copy.deepcopy(sound)
        for parent, key in chance.sample(list(places(result)), 3):
            parent[key] = chance.choice([None, -5, 9e14, 1e300, "\x1b[2J", "", [1], {"k": 1}])
        done = replay_stored(tmp_path, result)
        assert done.returncode in (0, 2), json.dumps(result)
        assert "\x1b" not in done.stdout + done.stderr
