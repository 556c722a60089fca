"""2,000 files on Slurm workers against local ones, and how many cores one daemon can feed."""

import json
import os
import runpy
import sqlite3
import statistics
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from classes import generate_class
from harness import CORES, ROOT, Daemon, Report, Skip, fresh_daemon, need_lab, scratch

FILES = 2000
TINY_JOBS = 20000
REPEATS = 5


@dataclass
class Batch:
    seconds: float
    jobs: int
    daemon_cpu_seconds: float
    worker_cpu_seconds: float
    counts: dict[str, int]


def cpu_seconds(pid: int | str, with_children: bool = False) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ticks = fields[11:15] if with_children else fields[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def usage(daemon: Daemon) -> tuple[int, float, float]:
    """The jobs stored so far, and the CPU time of the daemon and of its local workers."""
    pid = daemon.process.pid
    workers = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    with closing(sqlite3.connect(f"file:{daemon.state}/spind.db?mode=ro", uri=True)) as db:
        (jobs,) = db.execute("SELECT count(*) FROM jobs").fetchone()
    return jobs, cpu_seconds(pid), sum(cpu_seconds(worker, True) for worker in workers)


def run_batch(daemon: Daemon, *args: str | Path) -> Batch:
    jobs, own, workers = usage(daemon)
    finished = daemon.spinctl("run", "-r", "--json", *args)
    jobs_after, own_after, workers_after = usage(daemon)
    counts = finished.json()["counts"]
    if counts["error"]:
        raise AssertionError(f"the batch gave {counts}")
    return Batch(finished.seconds, jobs_after - jobs, own_after - own, workers_after - workers,
                 counts)


def batch_on(files: Path, config: dict[str, Any], **options: Any) -> tuple[float, Batch]:
    """The seconds that the lab takes while the workers start, and then the batch, all uncached."""
    with fresh_daemon(config, **options) as daemon:
        starting = run_batch(daemon, need_lab()).seconds
        while any(worker["state"] == "starting"
                  for worker in daemon.spinctl("status", "--json").json()["workers"]):
            continue
        return starting, run_batch(daemon, files)


def write_batch(folder: Path) -> None:
    exercises = len(list(need_lab().glob("*.json")))
    generate_class(need_lab(), folder, FILES // exercises + 1)
    for path in sorted(folder.glob("*/*.json"))[FILES:]:
        path.unlink()


def tiny_jobs() -> Batch:
    """Jobs that cost a worker next to nothing, so that the daemon sets the pace."""
    with scratch() as folder, fresh_daemon() as daemon:
        for number in range(TINY_JOBS):
            test = {"name": f"t{number}", "prefix": [{"a": 1}], "expected": True}
            (folder / f"{number}.json").write_text(
                json.dumps({"predicates": ["a"], "formula": "a", "tests": [test]}))
        return run_batch(daemon, folder, "--direct")


def report_capacity(report: Report, local: list[Batch]) -> None:
    tiny = tiny_jobs()
    report.figure(f"{TINY_JOBS:,} tiny jobs, from client to database",
                  f"{tiny.jobs / tiny.seconds:,.0f} jobs/s")
    report.figure("the same, for each CPU second of the daemon alone",
                  f"{tiny.jobs / tiny.daemon_cpu_seconds:,.0f} jobs/s")
    jobs = sum(batch.jobs for batch in local)
    own = sum(batch.daemon_cpu_seconds for batch in local)
    work = sum(batch.worker_cpu_seconds for batch in local)
    report.figure("lab-sized files, for each CPU second of the daemon alone",
                  f"{jobs / own:,.0f} jobs/s")
    report.figure(f"cores that one core of daemon feeds at {work / jobs * 1000:.1f} ms a job",
                  f"{work / own:,.0f}")


def measure(report: Report) -> None:
    slurm = runpy.run_path(str(ROOT / "tests" / "slurm" / "cluster.py"))
    if reason := slurm["obstacle"]():
        raise Skip(reason)
    local, remote = [], []
    with scratch() as files, slurm["running_cluster"]((CORES + 1) // 2) as cluster:
        write_batch(files)
        config = {"jobs": 0, "slurm": {"workers": CORES, "scratch": str(cluster.scratch)}}
        for _ in range(REPEATS):
            local.append(batch_on(files, {"jobs": CORES})[1])
            remote.append(batch_on(files, config, **cluster.inside()))
            cluster.settle()
    if any(batch.counts != local[0].counts for _, batch in remote):
        raise AssertionError("Slurm workers gave other results than local ones")
    report.speedup(f"{FILES:,} files on running Slurm workers / on local workers",
                   statistics.median(batch.seconds for _, batch in remote),
                   statistics.median(batch.seconds for batch in local), 0.8)
    report.seconds("the lab, including the start of the first Slurm workers",
                   statistics.median(starting for starting, _ in remote))
    report_capacity(report, local)
