"""Whatever happens to the cluster in mid-run, each test gets one result, and the right one."""

import os
import signal

from programs import wait_until
from workload import Gate, busy_workers, many_tasks, problem, status


def assert_passes_once(daemon, run, tests):
    assert daemon.json("wait", run)["counts"] == {"pass": tests, "fail": 0, "error": 0}
    assert daemon.sql("SELECT count(*) FROM jobs GROUP BY key HAVING count(*) > 1") == []


def allocations(daemon):
    return {entry["job"] for entry in status(daemon)["cluster"]["allocations"] if entry["job"]}


def await_allocations_other_than(daemon, earlier):
    wait_until(lambda: not allocations(daemon) & earlier and busy_workers(daemon), 90)


def test_scancel_is_never_the_jobs_fault(cluster, start_daemon, tmp_path):
    gate = Gate(tmp_path)
    daemon = start_daemon(**gate.config)
    run = daemon.submit(gate.tasks)
    for _ in range(4):  # more often than a job may fail
        gate.await_waiting(2)
        cancelled = allocations(daemon)
        cluster.command("scancel", *cancelled)
        await_allocations_other_than(daemon, cancelled)
    gate.open()
    assert_passes_once(daemon, run, 2)
    daemon.stop()
    assert list(cluster.scratch.iterdir()) == []


def test_scancel_amid_many_quick_jobs(cluster, start_daemon, tmp_path):
    daemon = start_daemon()
    run = daemon.submit(many_tasks(tmp_path, 2000))
    wait_until(lambda: daemon.sql("SELECT count(*) FROM jobs") > [(50,)])
    with daemon.frozen():
        cluster.command("scancel", "--partition=main")
    assert_passes_once(daemon, run, 2000)
    assert "has ended" in daemon.log()


def test_a_killed_slurmd_stops_no_job(cluster, start_daemon, tmp_path):
    gate = Gate(tmp_path, models=6)
    daemon = start_daemon(**gate.config)
    run = daemon.submit(gate.tasks)
    gate.await_waiting(2)
    cluster.stop("n1", signal.SIGKILL)
    gate.open()
    assert_passes_once(daemon, run, 6)
    cluster.start("n1")


def test_the_jobs_of_a_dead_node_run_elsewhere(cluster, start_daemon, tmp_path):
    gate = Gate(tmp_path)
    daemon = start_daemon(**gate.config)
    run = daemon.submit(gate.tasks)
    gate.await_waiting(2)
    [step] = cluster.steps("n1")
    cluster.stop("n1", signal.SIGKILL)
    os.kill(step, signal.SIGKILL)
    gate.open()
    assert_passes_once(daemon, run, 2)
    assert len(daemon.sql("SELECT DISTINCT worker FROM jobs")) == 1
    cluster.start("n1")


def test_an_expired_allocation_is_replaced(cluster, start_daemon, tmp_path):
    gate = Gate(tmp_path, models=1)
    daemon = start_daemon({"workers": 1, "time_minutes": 9}, **gate.config)
    run = daemon.submit(gate.tasks, "--timeout", 100)
    gate.await_waiting(1)
    cluster.command("scontrol", "update", f"JobId={allocations(daemon).pop()}", "EndTime=now+1")
    wait_until(lambda: "DUE TO TIME LIMIT" in daemon.log(), 200)
    gate.open()
    assert_passes_once(daemon, run, 1)


def test_local_workers_carry_on_while_the_controller_is_down(cluster, start_daemon, tmp_path):
    cluster.stop("controller")
    gate = Gate(tmp_path, models=4)
    daemon = start_daemon(jobs=1, **gate.config)
    run = daemon.submit(gate.tasks)
    assert "slurmctld" in wait_until(lambda: problem(daemon), 60)
    gate.open()
    assert_passes_once(daemon, run, 4)


def test_work_waits_for_the_controller(cluster, start_daemon, tmp_path):
    cluster.stop("controller")
    daemon = start_daemon()
    run = daemon.submit(many_tasks(tmp_path, 5))
    wait_until(lambda: problem(daemon), 60)
    cluster.start("controller")
    assert_passes_once(daemon, run, 5)
    assert problem(daemon) is None
