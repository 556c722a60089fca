"""runs, results, diff and rerun."""

import fnmatch
import itertools
import os
import random
import shutil

import pytest

from lab_server import Gate
from programs import trace_task, write_json


def task_of(**passes):
    """A task whose tests pass or fail as told."""
    return {**trace_task(), "tests": [trace_task(name=name, expected=passing)["tests"][0]
                                      for name, passing in passes.items()]}


def write_tasks(folder, **tasks):
    shutil.rmtree(folder, ignore_errors=True)
    for name, task in tasks.items():
        write_json(folder / f"{name}.json", task)
    return folder


def names(results):
    return ["/".join(filter(None, (row["task"], row["test"]))) for row in results]


def found_runs(daemon, *args, **options):
    return [row["run"] for row in daemon.json("runs", *args, **options)["runs"]]


@pytest.fixture
def past(daemon, tmp_path):
    """Four runs: all PASS, some FAIL, some ERROR, and both."""
    good, bad = task_of(a=True), task_of(a=True, b=False)
    for label, tasks in [("one", {"good": good}), ("two", {"good": good, "bad": bad}),
                         ("one", {"broken": {}}), ("три", {"bad": bad, "broken": {}})]:
        daemon.run(write_tasks(tmp_path / "tasks", **tasks), "--label", label)
    return daemon


def test_runs_filters(past):
    for args, expected in [
        ((), [4, 3, 2, 1]), (("--limit", 2), [4, 3]), (("--label", "one"), [3, 1]),
        (("--label", "три"), [4]), (("--label", "on"), []), (("--status", "PASS"), [1]),
        (("--status", "fail"), [4, 2]), (("--status", "ERROR"), [4, 3]),
        (("--status", "done"), [4, 3, 2, 1]), (("--status", "running"), []),
        (("--status", "error", "--label", "one", "--user", os.getuid()), [3]),
        (("--user", "no-such-user"), []), (("--since", "1h"), [4, 3, 2, 1]),
        (("--since", "2999-01-01"), []),
    ]:
        assert found_runs(past, *args) == expected, args
    assert past.json("runs", "--limit", 3)["more"]
    assert not past.json("runs", "--limit", 4)["more"]
    assert past.json("runs")["runs"][0]["counts"] == {"pass": 1, "fail": 1, "error": 1}


def test_tables(past):
    assert past.spinctl("runs").stdout.splitlines()[1].split()[-5:] == [
        "done", "1", "1", "1", "три"]
    assert "FAIL    bad/b" in past.spinctl("results", "--status", "FAIL").stdout
    assert past.spinctl("results", "--test", "none").stdout == "no results found\n"


def test_since_takes_ages_and_local_dates(past):
    past.change("UPDATE runs SET created_at = datetime('now', '-10 days') WHERE id = 2")
    past.change("UPDATE runs SET created_at = '2020-03-01 22:30:00' WHERE id = 1")
    east = {"env": {**os.environ, "TZ": "UTC-3"}}
    for since, oldest in [("7d", 3), ("9 days", 3), ("2w", 2), ("241h", 2), ("yesterday", 3),
                          ("2020-03-02", 1), ("2020-03-02 01:30", 1), ("2020-03-02T01:30:01", 2),
                          ("2020-03-02T00:00Z", 2), ("999999y", 1)]:
        assert found_runs(past, "--since", since, **east)[-1] == oldest, since
        assert past.json("results", "--since", since, **east)["results"][-1]["run"] == oldest


@pytest.mark.parametrize("args", [
    ("runs", "--since", "7"), ("runs", "--since", "2026-02-30"), ("runs", "--since", "3M"),
    ("runs", "--status", "good"), ("results", "--status", "done"), ("runs", "--limit", "-1"),
    ("runs", "--test", "x"), ("diff", "1", "2"), ("rerun", "last"), ("prune",),
])
def test_misuse(daemon, args):
    done = daemon.spinctl(*args)
    assert (done.returncode, done.stdout) == (2, "") and done.stderr.startswith("spinctl: ")


def test_results_search_agrees_with_a_plain_scan(daemon, tmp_path):
    """The runs are concurrent and fill several rows of the catalog and several pages."""
    chance = random.Random(1)
    runs = []
    for run in range(6):
        tasks = {name: task_of(**{f"{chance.choice('abé')}{i}[x]": chance.random() < 0.9
                                  for i in range(chance.randrange(300, 600))})
                 for name in ("lock", f"q{run}", "ворота")}
        runs.append(daemon.submit(write_tasks(tmp_path / "t", **tasks), "--direct",
                                  "--label", f"label{run % 2}"))
    everything = [(run, name, row["status"]) for run in reversed(runs)
                  for name, row in daemon.json("wait", run).by_name().items()]
    assert daemon.sql("SELECT count(*) FROM catalog")[0][0] > 2

    globs = ["*", "lock/*", "*/?1?[[]x]", "*[!a-b]29*", "в*/é1*", "q[2-4]/*7*", "*zz*", "*[x",
             everything[-1][1]]
    for glob, status, label, limit in itertools.product(globs, [None, "FAIL"], [None, 1], [0, 7]):
        expected = [(run, name) for run, name, got in everything
                    if (name == glob or fnmatch.fnmatchcase(name, glob))
                    and status in (None, got) and label in (None, (run - 1) % 2)]
        rows = daemon.json("results", "--test", glob, "--limit", limit,
                           *(["--status", status] if status else []),
                           *(["--label", "label1"] if label else []))["results"]
        assert list(zip((row["run"] for row in rows), names(rows))) == expected[:limit or None]


def test_results_of_checks_and_of_a_cancel_are_found_once(start_daemon, tmp_path):
    daemon = start_daemon()
    (tmp_path / "m.pml").write_text("bool a; init { a = true } ltl set { <> a }")
    daemon.run(tmp_path / "m.pml")
    assert names(daemon.json("results")["results"]) == ["m/safety", "m/set"]

    daemon = start_daemon(Gate(tmp_path).config)
    daemon.submit(write_tasks(tmp_path / "t", x=task_of(a=True), y=task_of(b=True)))
    assert daemon.json("results")["results"] == []
    daemon.json("cancel", 1)
    assert names(daemon.json("results", "--status", "ERROR")["results"]) == ["x", "y"]
    assert found_runs(daemon, "--status", "cancelled") == [1]


def test_runs_pages(daemon, tmp_path):
    daemon.run(write_tasks(tmp_path / "t", good=task_of(a=True)))
    daemon.change("WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200)"
                  " INSERT INTO runs (uid, options, no_cache, state, outcome, created_at)"
                  " SELECT uid, '{}', 0, 'done', iif(i % 3, 'pass', 'fail'), created_at"
                  " FROM n, runs")
    assert found_runs(daemon, "--limit", 0) == list(range(1201, 0, -1))


def test_diff(daemon, tmp_path):
    daemon.run(write_tasks(tmp_path / "t", x=task_of(same=True, breaks=True, heals=False, old=True),
                           dies=task_of(a=True, b=False), revives={}, stays={}))
    daemon.run(write_tasks(tmp_path / "t", x=task_of(same=True, breaks=False, heals=True, new=True),
                           dies={}, revives=task_of(a=True), stays={}))
    diff = daemon.json("diff", 1, "last")
    assert {key: sorted(names(value)) for key, value in diff.items() if type(value) is list} == {
        "broken": ["dies/a", "x/breaks"], "fixed": ["revives/a", "x/heals"],
        "changed": ["dies/b"], "added": ["x/new"], "removed": ["x/old"]}
    assert diff["unchanged"] == 2
    assert "Began to fail:\n  PASS  -> FAIL   x/breaks\n" in daemon.spinctl("diff", 1, 2).stdout


def test_rerun_uses_the_stored_bytes_and_settings(daemon, tmp_path):
    folder = write_tasks(tmp_path / "t", x=task_of(a=True, b=False), y=task_of(c=True))
    first = daemon.run(folder, "--label", "lab", "--test", "x/*", "--direct")
    shutil.rmtree(folder)
    second = daemon.json("rerun", "last", "--no-cache", "--timeout", 5)
    assert (second["run"], second.exit_status) == (2, 1)
    assert second["results"] == first["results"]
    assert daemon.sql("SELECT label, options ->> 'direct', options ->> 'timeout' FROM runs") == [
        ("lab", 1, None), ("lab", 1, 5)]
    assert daemon.sql("SELECT first_run FROM jobs") == [(1,), (2,)]


def test_rerun_failed(daemon, tmp_path):
    daemon.run(write_tasks(tmp_path / "t", x=task_of(a=True, b=False, c=True), y=task_of(d=True),
                           z={}))
    for flags in (["--failed"], ["--failed", "--no-cache"], []):
        again = daemon.json("rerun", "last", *flags)
        assert names(again["results"]) == ["x/b", "z"]
        assert (again["counts"], again.exit_status) == ({"pass": 0, "fail": 1, "error": 1}, 2)
        assert daemon.show("last", "x/b") == daemon.show(1, "x/b")
    assert daemon.run(tmp_path / "t" / "x.json")["counts"]["pass"] == 2


def test_rerun_failed_needs_a_failure(daemon, tmp_path):
    daemon.run(write_tasks(tmp_path / "t", x=task_of(a=True)))
    done = daemon.spinctl("rerun", 1, "--failed")
    assert done.returncode == 2 and "no FAIL or ERROR" in done.stderr
    assert found_runs(daemon) == [1]


def test_a_repeated_rerun_is_stored_once(daemon, tmp_path):
    daemon.run(write_tasks(tmp_path / "t", x=task_of(a=True)))
    request = {"type": "rerun", "run": "last", "token": "again"}
    assert [daemon.request(request)["run"] for _ in range(2)] == [2, 2]


def test_a_large_run_from_the_cache_is_complete(daemon, tmp_path):
    """It is looked up in several batches, some of whose work is not in the cache."""
    tasks = {f"t{i:03}": task_of(**{f"a{i}": True}) for i in range(700)}
    daemon.run(write_tasks(tmp_path / "t", **dict(list(tasks.items())[:350])), "--direct")
    output = daemon.run(write_tasks(tmp_path / "t", **tasks), "--direct")
    assert names(output["results"]) == [f"t{i:03}/a{i}" for i in range(700)]
    assert output["counts"]["pass"] == 700
    assert daemon.sql("SELECT count(*) FROM jobs WHERE first_run = 2") == [(350,)]
