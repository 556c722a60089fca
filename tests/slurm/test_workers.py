"""Workers under a real Slurm give the results of local ones, and come and go with the queue."""

import json
import random
import shutil
import signal
import socket
import subprocess

import pytest

from programs import ROOT, SPIND, script, trace_task, wait_until, write_json
from workload import many_tasks, problem, status

TASKS = [ROOT / "tasks", ROOT / "tasks" / "promela"]


def verdicts(output):
    return {name: (result["status"], result["actual"], result["kind"])
            for name, result in output.by_name().items()}


def workers_of(daemon):
    return {name for (name,) in daemon.sql("SELECT DISTINCT worker FROM jobs")}


def test_results_equal_the_local_ones(start_daemon):
    local, remote = start_daemon(jobs=1, slurm={"srun": "false"}), start_daemon()
    expected, actual = local.run(*TASKS), remote.run(*TASKS)
    assert actual.exit_status == 0 and verdicts(actual) == verdicts(expected)
    assert workers_of(remote) == {"slurm1", "slurm2"}
    assert remote.sql("SELECT tools FROM toolsets") == local.sql("SELECT tools FROM toolsets")

    jobs = remote.sql("SELECT count(*) FROM jobs")
    assert verdicts(remote.run(*TASKS)) == verdicts(expected)
    assert remote.sql("SELECT count(*) FROM jobs") == jobs


def test_workers_come_with_the_queue_and_go_when_idle(cluster, start_daemon, tmp_path):
    daemon = start_daemon({"idle_seconds": 0.5})
    (cluster.scratch / f"spind-worker@{socket.gethostname()}@killed" / "cache").mkdir(parents=True)
    assert cluster.jobs() == [] and status(daemon)["workers"] == []
    for name in "first", "second":
        assert daemon.run(many_tasks(tmp_path / name, 40), "--no-cache")["counts"]["pass"] == 40
        wait_until(lambda: not cluster.jobs() and not status(daemon)["workers"])
        assert list(cluster.scratch.iterdir()) == []


def test_settings_reach_slurm_and_status_shows_the_cluster(cluster, start_daemon, tmp_path):
    daemon = start_daemon({"workers": 1, "partition": "main", "account": "lab", "memory_mb": 700,
                           "time_minutes": 9})
    assert daemon.run(many_tasks(tmp_path, 3)).exit_status == 0
    job, node, *settings = cluster.command("squeue", "-h", "--format=%i %N %P %a %m %l").split()
    assert settings == ["main", "lab", "700M", "9:00"]
    assert f"job {job} on {node}" in daemon.spinctl("status").stdout
    findings = {finding["name"]: finding["status"] for finding in daemon.json("doctor")["findings"]}
    assert findings["cluster"] == findings["sandbox"] == "ok"


@pytest.mark.parametrize("limit_mb, asked", [(3000, "4152M"), (7500, "7628M"), (20000, "0")])
def test_by_default_a_worker_asks_for_what_the_limits_need(cluster, start_daemon, tmp_path,
                                                           limit_mb, asked):
    daemon = start_daemon({"workers": 1}, limits={"verify": {"memory_mb": limit_mb}})
    assert daemon.run(many_tasks(tmp_path, 1)).exit_status == 0 and problem(daemon) is None
    assert cluster.command("squeue", "-h", "--format=%m").split() == [asked]


def test_limits_and_sandbox_hold_on_a_node(start_daemon, tmp_path):
    (tmp_path / "secret.h").write_text("#define N 1\n")
    models = tmp_path / "models"
    models.mkdir()
    (models / "peek.pml").write_text(f'#include "{tmp_path}/secret.h"\ninit {{ assert(N) }}\n')
    (models / "huge.pml").write_text(
        "byte a, b, c, d; int pad[200];\ninit { do :: a = (a + 1) % 250 :: b = (b + 1) % 250"
        " :: c = (c + 1) % 250 :: d = (d + 1) % 250 od }\n")
    results = start_daemon({"memory_mb": 428}).run(models, "--search", "pan")["results"]
    assert [result["status"] for result in results] == ["ERROR", "ERROR"]
    assert results[0]["kind"] == "limit" and "300 MB" in results[0]["detail"]
    assert "secret.h" in results[1]["detail"]


def test_large_messages_arrive_intact(start_daemon, tmp_path):
    chance = random.Random(1)
    task = trace_task()
    task["tests"][0]["note"] = chance.randbytes(3_000_000).hex()
    daemon = start_daemon()
    run = daemon.run(write_json(tmp_path / "large.json", task))
    assert run.exit_status == 0
    assert daemon.spinctl("export", run["run"], tmp_path / "out").returncode == 0
    assert (tmp_path / "out" / "large" / "t" / "model.pml").exists()


def test_an_installed_program_is_recorded_as_itself(start_daemon, tmp_path):
    installed = tmp_path / "spind"
    shutil.copy(SPIND, installed)
    daemon = start_daemon({"program": str(installed)})
    assert daemon.run(many_tasks(tmp_path / "tasks", 1)).exit_status == 0
    [(tools,)] = daemon.sql("SELECT tools FROM toolsets")
    seconds, nanoseconds = divmod(installed.stat().st_mtime_ns, 10**9)
    assert f"at {seconds}.{nanoseconds:09}" in json.loads(tools)["spind"]["stamp"]


@pytest.mark.parametrize("on_first_node, cause", [
    (r"printf 'SPD\143\0\0\0\2\0\0\0\0{}'; exec cat >/dev/null", "version 99"),
    (r"""printf 'SPD\1\0\0\0\34\0\0\0\0{"type":"hello","host":"n1"}'; exec cat >/dev/null""",
     "install the same release"),
    ("exec /no/such/spind", "/no/such/spind"),
    ("PATH=/nowhere", "spin was not found"),
    ("PATH=$FOLDER:$PATH", "the sandbox cannot start"),
], ids=["protocol", "release", "program", "tools", "sandbox"])
def test_an_unfit_node_is_reported_and_left_alone(start_daemon, tmp_path, on_first_node, cause):
    script(tmp_path / "bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    program = script(tmp_path / "spind", f"""FOLDER={tmp_path}
        if [ "$SLURMD_NODENAME" = n1 ]; then echo >>$FOLDER/visits; {on_first_node}; fi
        exec {SPIND} "$@" """)
    daemon = start_daemon({"workers": 1, "program": program, "idle_seconds": 0.1})
    for _ in range(2):
        assert daemon.run(many_tasks(tmp_path / "tasks", 5), "--no-cache")["counts"]["pass"] == 5
        wait_until(lambda: not status(daemon)["workers"])
    assert "node n1" in problem(daemon) and cause in problem(daemon)
    assert (tmp_path / "visits").read_text() == "\n"
    assert daemon.sql("SELECT count(*) FROM toolsets") == [(1,)]


@pytest.mark.parametrize("slurm, cure", [
    ({"partition": "none"}, "correct slurm.partition"),
    ({"memory_mb": 999999}, "lower slurm.memory_mb"),
    ({"srun": "/no/such/srun"}, "set slurm.srun"),
    ({"scratch": "/no/such/folder"}, "slurm.scratch"),
])
def test_a_wrong_setting_is_named(start_daemon, tmp_path, slurm, cure):
    daemon = start_daemon(slurm)
    daemon.submit(many_tasks(tmp_path, 1))
    assert cure in wait_until(lambda: problem(daemon))
    doctor = daemon.spinctl("doctor")
    assert doctor.returncode != 0 and cure in " ".join(doctor.stdout.split())


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_no_allocation_outlives_the_daemon(cluster, start_daemon, tmp_path, how):
    with subprocess.Popen(["srun", "cat"], stdin=subprocess.PIPE, **cluster.inside()):
        wait_until(lambda: cluster.jobs() == ["RUNNING"])
        daemon = start_daemon()
        daemon.run(many_tasks(tmp_path, 10))
        wait_until(lambda: sorted(cluster.jobs()) == ["PENDING", "RUNNING", "RUNNING"])
        daemon.process.send_signal(how)
        daemon.process.wait()
        wait_until(lambda: cluster.jobs() == ["RUNNING"])
        assert list(cluster.scratch.iterdir()) == []
