"""A shared server: latency under others' load, a crowd of clients, and a long history."""

import itertools
import json
import os
import shutil
import sqlite3
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from harness import (BUILD, CORES, Argument, Daemon, Report, duration, fresh_daemon,
                     medians_in_turns, scratch)

OTHER_UID = 61001
SEARCH = "int a, b = {}; active proctype p() {{ do :: a < b + 5 -> a++ :: b < a -> b++ od }}\n"
# Each is a million results: runs, tasks in a run, tests in a task.
SHAPES = [(5, 20_000, 10), (4_000, 25, 10), (1_000_000, 1, 1)]
FILTERS = {
    "--user": ["s000", "s007", "nobody"],
    "--label": ["lab1", "none"],
    "--since": ["7d"],
    "--status": ["PASS", "ERROR"],
}
GLOBS = ["*", "exercise_1/*", "*zzz*", "*_7777*/*", "*_1*/*_0?", "*/answered_[xy]"]


def new_tasks(folder: Path) -> Iterator[Path]:
    """Files of which no two have the same formula, so that no cache can help."""
    folder.mkdir()
    for number in itertools.count():
        moments = [bit == "1" for bit in f"{number:014b}"]
        formula = "a"
        for holds in reversed(moments):
            formula = f"{'a' if holds else '!a'} && X ({formula})"
        test = {"name": folder.name, "expected": True,
                "prefix": [{"a": holds} for holds in [*moments, True]]}
        path = folder / f"{number}.json"
        path.write_text(json.dumps({"predicates": ["a"], "formula": formula, "tests": [test]}))
        yield path


def as_another_user(daemon: Daemon, folder: Path, *args: Argument) -> "subprocess.Popen[bytes]":
    """Without root it is the same user, which makes the test no easier."""
    program = shutil.copy(BUILD / "spinctl", folder)
    return subprocess.Popen([program, "--socket", daemon.socket, *map(str, args)],
                            stdout=subprocess.DEVNULL,
                            user=OTHER_UID if os.geteuid() == 0 else None)


def latency_under(load: Callable[[Path], object], warm_up: float) -> float:
    """The 95th percentile, over the runs that began and ended while the load lasted."""
    with scratch() as folder, fresh_daemon() as daemon:
        load(folder / "load")
        if as_another_user(daemon, folder, "submit", folder / "load", "--timeout", 600).wait():
            raise AssertionError("the load was refused")
        time.sleep(warm_up)
        samples = []
        for task in itertools.islice(new_tasks(folder / "new"), 100):
            seconds = daemon.passing_run(task, passes=1)
            if not daemon.spinctl("runs", "--status", "running", "--json").json()["runs"]:
                break
            samples.append(seconds)
        if len(samples) < 20:
            raise AssertionError("the load ended too soon")
        return statistics.quantiles(samples, n=20)[-1]


def huge_run(report: Report, folder: Path) -> None:
    """`folder` holds the files as load/. Small runs follow each other while each command lasts."""
    with scratch() as own, fresh_daemon() as daemon:
        tasks = new_tasks(own / "new")
        daemon.passing_run(next(tasks), passes=1)
        for args in ["submit", str(folder / "load")], ["cancel", "last"]:
            started, samples = time.perf_counter(), list[float]()
            with as_another_user(daemon, own, *args) as client:
                while client.poll() is None or len(samples) < 2:
                    samples.append(daemon.passing_run(next(tasks), passes=1))
            if client.returncode:
                raise AssertionError(f"{args[0]} failed")
            report.seconds(f"`{args[0]}` of 100,000 files", time.perf_counter() - started)
            report.seconds(f"  another user's task meanwhile, 95th percentile of {len(samples)}",
                           statistics.quantiles(samples, n=20, method="inclusive")[-1], under=0.25)
            report.seconds("  the slowest", max(samples))


def write_searches(folder: Path) -> None:
    folder.mkdir()
    for number in range(4 * CORES):
        (folder / f"{number}.pml").write_text(SEARCH.format(number))


def crowd(report: Report, count: int) -> None:
    with scratch() as folder, fresh_daemon() as daemon:
        tasks = list(itertools.islice(new_tasks(folder / "crowd"), count))
        started = time.perf_counter()
        clients = [subprocess.Popen([BUILD / "spinctl", "--socket", daemon.socket, "run", task],
                                    stdout=subprocess.DEVNULL) for task in tasks]
        passed = sum(client.wait() == 0 for client in clients)
        report.figure(f"{count} clients at once",
                      f"{passed} done in {duration(time.perf_counter() - started)}",
                      "all finish", passed == count, daemon.peak_mb())


def fill(state: Path, runs: int, tasks: int, tests: int) -> None:
    with fresh_daemon(state=state):
        pass
    with closing(sqlite3.connect(state / "spind.db")) as db, db:
        db.execute("PRAGMA cache_size = -500000")
        for statement in Path(__file__).with_name("history.sql").read_text().split(";")[:-1]:
            db.execute(statement, {"runs": runs, "tasks": tasks, "tests": tests})


def combinations(filters: dict[str, list[str]]) -> Iterator[list[str]]:
    for values in itertools.product(*([None, *choices] for choices in filters.values())):
        yield [f"{option}={value}" for option, value in zip(filters, values) if value]


def query_seconds(daemon: Daemon, args: list[str]) -> float:
    """The whole command. The least of several tries is the one that nothing else disturbed."""
    tries = [daemon.spinctl(*args, "--json") for _ in range(3)]
    if any(finished.exit_status for finished in tries):
        raise AssertionError(f"spinctl {' '.join(args)} failed")
    return min(finished.seconds for finished in tries)


def page_seconds(daemon: Daemon, run: int) -> float:
    """`show RUN` prints all pages, so this is its time for each."""
    results = len(daemon.spinctl("show", run, "--json").json()["results"])
    return query_seconds(daemon, ["show", str(run)]) / -(-results // 1000)


def submit_seconds(daemon: Daemon, task: Path) -> float:
    seconds = daemon.spinctl("submit", task, "--direct").seconds
    daemon.spinctl("wait", "last")
    return seconds


def prune_seconds(daemon: Daemon, folder: Path) -> tuple[float, float]:
    """For the oldest fifth; and the 95th percentile of the submissions made meanwhile."""
    task = next(new_tasks(folder / "during"))
    started, samples = time.perf_counter(), []
    with subprocess.Popen([BUILD / "spinctl", "--socket", daemon.socket, "prune", "--older-than",
                           "275d"], stdout=subprocess.DEVNULL) as prune:
        while prune.poll() is None:
            samples.append(daemon.spinctl("submit", task, "--direct").seconds)
            time.sleep(0.02)
    if prune.returncode:
        raise AssertionError("prune failed")
    return time.perf_counter() - started, statistics.quantiles(samples, n=20)[-1]


def history(report: Report, runs: int, tasks: int, tests: int) -> None:
    shape = f"1,000,000 results in {runs:,} runs"
    with scratch() as folder:
        fill(folder / "state", runs, tasks, tests)
        with fresh_daemon(state=folder / "state") as daemon, fresh_daemon() as empty:
            for command, filters in [("runs", FILTERS), ("results", {**FILTERS, "--test": GLOBS})]:
                seconds, args = max((query_seconds(daemon, [command, *args]), args)
                                    for args in combinations(filters))
                report.seconds(f"{shape}: slowest `{command}`", seconds, under=0.05)
                report.figure("  which is", " ".join(args) or "unfiltered")
            one = query_seconds(daemon, ["show", "1", f"exercise_{tasks}/answered_{tests - 1}"])
            report.seconds(f"{shape}: `show`", max(one, page_seconds(daemon, 1)), under=0.05)
            fresh = new_tasks(folder / "new")
            ours, baseline = medians_in_turns(101, lambda: submit_seconds(daemon, next(fresh)),
                                              lambda: submit_seconds(empty, next(fresh)))
            report.figure(f"{shape}: submit / on none", f"{duration(ours)} / {duration(baseline)}",
                          "at most 1.25x", ours < 1.25 * baseline)
            report.figure(f"{shape}: prune / a submit meanwhile",
                          " / ".join(map(duration, prune_seconds(daemon, folder))))
            report.figure(f"{shape}: the daemon's memory", "", "under 100 MB",
                          daemon.peak_mb() < 100, daemon.peak_mb())


def measure(report: Report) -> None:
    report.seconds("a new task beside another user's 4,000 files, 95th percentile", latency_under(
        lambda folder: list(itertools.islice(new_tasks(folder), 4000)), warm_up=0), under=0.25)
    report.seconds("a new task beside searches on every core, 95th percentile",
                   latency_under(write_searches, warm_up=6), under=0.25)
    with scratch() as folder:
        list(itertools.islice(new_tasks(folder / "load"), 100_000))
        huge_run(report, folder)
    crowd(report, 500)
    for shape in SHAPES:
        history(report, *shape)
