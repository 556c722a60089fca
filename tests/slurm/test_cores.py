"""Long searches share the cores of an allocation as they share local ones."""

import subprocess
import tempfile
from pathlib import Path

import pytest

from cluster import obstacle, running_cluster
from lab_server import User
from programs import script, wait_until
from workload import many_tasks, status

ENDLESS = "int a, b = {}; active [2] proctype p() {{ do :: a++ :: b++ :: a = a + b od }}"
CUBE = "byte c[3]; active [3] proctype p() { end: do :: c[_pid] < 40 -> c[_pid]++ od }"


@pytest.fixture(scope="module")
def booted_cluster():
    if reason := obstacle():
        pytest.skip(reason)
    with running_cluster(cores=2) as cluster:
        yield cluster


@pytest.fixture
def folder(cluster):
    """One that other users can read."""
    with tempfile.TemporaryDirectory(dir=cluster.folder) as name:
        Path(name).chmod(0o755)
        yield Path(name)


def submit_endless(submitter, folder, number):
    (folder / f"{number}.pml").write_text(ENDLESS.format(number))
    return submitter.json("submit", folder / f"{number}.pml", "--timeout", 600)["run"]


def search_of(daemon, run):
    return (daemon.request({"type": "wait", "run": run})["searches"] or [{}])[0]


def await_cores(daemon, cores_by_run):
    wait_until(lambda: all(search_of(daemon, run).get("cores") == cores
                           for run, cores in cores_by_run.items()), 120)


def check_cube(daemon, folder):
    (folder / "cube.pml").write_text(CUBE)
    result, = daemon.run(folder / "cube.pml")["results"]
    assert (result["actual"], result["search"], result["states"]) == (True, "parallel", 81 ** 3)


def test_a_search_takes_the_cores_of_its_allocation_and_gives_them_back(cluster, start_daemon,
                                                                        folder):
    daemon = start_daemon({"workers": 1, "cpus": 2, "idle_seconds": 0.5})
    first = submit_endless(User(daemon, 61001), folder, 1)
    await_cores(daemon, {first: 2})
    second = submit_endless(User(daemon, 61002), folder, 2)
    await_cores(daemon, {first: 1, second: 1})
    assert cluster.jobs() == ["RUNNING"]
    daemon.json("cancel", first)
    await_cores(daemon, {second: 2})
    daemon.json("cancel", second)
    wait_until(lambda: not cluster.jobs() and not status(daemon)["workers"])
    assert list(cluster.scratch.iterdir()) == []


def test_searches_on_one_core_take_turns_and_pause(start_daemon, folder):
    daemon = start_daemon({"workers": 1})
    first = submit_endless(User(daemon, 61001), folder, 1)
    await_cores(daemon, {first: 1})
    assert daemon.run(many_tasks(folder / "quick", 3)).exit_status == 0
    second = submit_endless(User(daemon, 61002), folder, 2)
    for _ in range(2):
        await_cores(daemon, {first: 0, second: 1})
        await_cores(daemon, {first: 1, second: 0})
    daemon.json("priority", second, "high")
    paused = wait_until(lambda: (search := search_of(daemon, first))["rate"] == 0 and search)
    assert "paused" in daemon.spinctl("status").stdout
    daemon.json("cancel", second)
    wait_until(lambda: search_of(daemon, first)["states"] > paused["states"])
    assert "has ended" not in daemon.log()


def test_a_full_cluster_shuts_nobody_out(cluster, start_daemon, folder):
    with subprocess.Popen(["srun", "--cpus-per-task=2", "cat"], stdin=subprocess.PIPE,
                          **cluster.inside()):
        wait_until(lambda: cluster.jobs() == ["RUNNING"])
        daemon = start_daemon({"workers": 2, "cpus": 2})
        await_cores(daemon, {submit_endless(User(daemon, 61001), folder, 1): 2})
        check_cube(daemon, folder)
        assert sorted(cluster.jobs()) == ["PENDING", "RUNNING", "RUNNING"]


def test_a_search_gets_an_allocation_of_its_own_while_there_are_some(start_daemon, folder):
    daemon = start_daemon({"workers": 2})
    runs = [submit_endless(daemon, folder, number) for number in (1, 2)]
    await_cores(daemon, dict.fromkeys(runs, 1))
    assert {worker["name"] for worker in status(daemon)["workers"] if "search" in worker} == {
        "slurm1", "slurm2"}


def test_all_searches_of_a_cancelled_allocation_start_again(cluster, start_daemon, folder):
    daemon = start_daemon({"workers": 1, "cpus": 2})
    runs = [submit_endless(User(daemon, 61000 + number), folder, number) for number in (1, 2)]
    await_cores(daemon, dict.fromkeys(runs, 1))
    cluster.command("scancel", "--partition=main")
    wait_until(lambda: not any(search_of(daemon, run) for run in runs))
    await_cores(daemon, dict.fromkeys(runs, 1))


def test_without_further_steps_a_search_waits_its_turn(start_daemon, folder):
    srun = script(folder / "srun", """case "$*" in *--overlap*) echo no steps >&2; exit 1;; esac
        exec srun "$@" """)
    daemon = start_daemon({"workers": 1, "srun": srun})
    run = submit_endless(daemon, folder, 1)
    wait_until(lambda: "take no turns there for a minute: no steps" in daemon.log())
    daemon.json("cancel", run)
    check_cube(daemon, folder)
    assert daemon.log().count("no steps") == 1
