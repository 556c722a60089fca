"""Saves a file under `spinctl run --watch`, and times the way to the printed result."""

import json
import signal
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from harness import BUILD, Daemon, Report, duration, fresh_daemon, scratch

SAVES = 15
TARGET = 0.1
LOCK = """bool wants[2]; byte turn, inside; short edit = %d;
active [2] proctype User() {
    do
    :: wants[_pid] = true; turn = %s;
       !wants[1 - _pid] || turn == _pid;
       inside++; assert(inside == 1 && edit >= 0); inside--;
       wants[_pid] = false
    od
}
"""


def trace_task(edit: int) -> str:
    moments = [{"a": 0}] * edit + [{"a": 1}]
    return json.dumps({"predicates": ["a"], "formula": "<> a",
                       "tests": [{"name": "t", "prefix": moments, "expected": True}]})


def delays(daemon: Daemon, path: Path, text: Callable[[int], str], counts: str) -> list[float]:
    """Each save is a new text, so nothing comes from the cache. It is made as editors make it."""
    path.write_text(text(0))
    command: list[str | Path] = [BUILD / "spinctl", "--socket", daemon.socket, "run",
                                 "--watch", path]
    seconds = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          text=True) as watch:
        try:
            summaries = (line for line in watch.stdout or [] if line.startswith("run "))
            next(summaries)
            for edit in range(1, SAVES + 1):
                time.sleep(0.02)
                started = time.perf_counter()
                path.with_suffix(".new").write_text(text(edit))
                path.with_suffix(".new").rename(path)
                if counts not in next(summaries):
                    raise AssertionError(f"{path.name} did not give {counts}")
                seconds.append(time.perf_counter() - started)
        finally:
            watch.send_signal(signal.SIGINT)
    return seconds


def measure(report: Report) -> None:
    cases: list[tuple[str, str, Callable[[int], str], str]] = [
        ("a trace task", "task.json", trace_task, "1 PASS, 0 FAIL"),
        ("a model that holds", "good.pml", lambda n: LOCK % (n, "1 - _pid"), "1 PASS, 0 FAIL"),
        ("a model that fails", "bad.pml", lambda n: LOCK % (n, "_pid"), "0 PASS, 1 FAIL"),
        ("a syntax error", "torn.pml", lambda n: LOCK % (n, "("), "1 ERROR"),
    ]
    with scratch() as folder, fresh_daemon() as daemon:
        for name, file, text, counts in cases:
            seconds = delays(daemon, folder / file, text, counts)
            report.seconds(f"from a save to the result: {name} (worst: {duration(max(seconds))})",
                           statistics.median(seconds), under=TARGET)
