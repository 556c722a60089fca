"""Large Promela searches beside a hand-tuned pan: time, memory, threads, and sharing the cores.

SEARCH_MODELS, if set, is a regular expression for the rows to measure.
"""

import json
import os
import re
import shutil
import sqlite3
import statistics
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from harness import (BUILD, CORES, Daemon, Finished, Report, Skip, fresh_daemon, multiple,
                     need_program, run_program, scratch)

OWN = Path(__file__).with_name("models")
PUBLIC = Path(os.environ.get("SPINS_MODELS", "/nonexistent")) / "tests"
LARGE_STATES = 5_000_000
ENDLESS = "int a, b = {}; active proctype p() {{ do :: a++ :: b++ :: a = a + b od }}"


@dataclass
class Case:
    """pan gets a table that fits, only the checks that are asked for, and a stack that costs no
    more than is used of it."""
    model: Path
    table_bits: int
    define: str = ""
    ltl: str = ""
    fair: str = ""  # the compiler's flags for it
    vector: int = 0  # if set, -DNCORE=2 is measured too
    holds: bool = True

    @property
    def name(self) -> str:
        kind = "safety" if not self.ltl else "fair LTL" if self.fair else "LTL"
        model = f"{self.model.stem} {self.define}".strip()
        return f"{model}, {kind if self.holds else 'violated'}"

    def pan(self, flags: str = "") -> str:
        checks = "-DNOCLAIM -DSAFETY" if not self.ltl else self.fair or "-DNOFAIR"
        claim = f"-a -N {self.ltl} {'-f' * bool(self.fair)}" if self.ltl else ""
        return ("spin -a m.pml 2>/dev/null && "
                "sed -i 's/(Trail \\*) emalloc((maxdepth/(Trail *) calloc(1, (maxdepth/' pan.c && "
                f"gcc -O2 -w {checks} {flags} -o pan pan.c && "
                f"./pan -n -w{self.table_bits} -m50000000 {claim} 2>&1")

    def task(self) -> dict[str, object]:
        test: dict[str, object] = {"name": "t", "expected": self.holds}
        test |= {"ltl": self.ltl, "fair": bool(self.fair)} if self.ltl else {"check": "safety"}
        return {"model": "m.pml", "tests": [test]}


CASES = [
    Case(OWN / "counters.pml", 24, vector=64),
    Case(PUBLIC / "beem/all/at.4.pm", 24, vector=128),
    Case(PUBLIC / "beem/all/fischer.6.pm", 24),
    Case(PUBLIC / "beem/all/iprotocol.4.pm", 23),
    Case(PUBLIC / "beem/all/elevator.3.pm", 25),
    Case(PUBLIC / "case_studies/phils/philo.pml", 22, "N=9", vector=192),
    Case(PUBLIC / "case_studies/phils/philo.pml", 24, "N=10", vector=192),
    Case(OWN / "tickets.pml", 23, "N=6"),
    Case(OWN / "narrow.pml", 24),
    Case(OWN / "window.pml", 23, "WINDOW=6", "faithful"),
    Case(OWN / "ring.pml", 23, "N=7", "elects"),
    Case(OWN / "ring.pml", 24, "N=8", "elects"),
    Case(OWN / "filter.pml", 23, "N=4", "served", fair="-DNFAIR=2"),
    Case(OWN / "table.pml", 20, "N=8", "fed", fair="-DNFAIR=6 -DNOREDUCE"),
    Case(OWN / "tickets.pml", 22, "N=4", "answered", fair="-DNFAIR=3"),
    Case(OWN / "tickets.pml", 22, "N=5", "answered", fair="-DNFAIR=3"),
]
VIOLATED = [Case(model, 24, holds=False) for model in (
    OWN / "far.pml", OWN / "leak.pml",
    *(PUBLIC / f"beem/all/{name}.pm" for name in (
        "adding.6", "bakery.6", "brp.4", "cambridge.4", "krebs.4", "leader_filters.7", "msmie.4")))]


def time_pan(case: Case, folder: Path, flags: str = "") -> tuple[Finished, int]:
    finished = run_program(["sh", "-c", case.pan(flags)], cwd=folder)
    if f"errors: {int(not case.holds)}" not in finished.output or "too small" in finished.output:
        raise AssertionError(finished.output)
    return finished, int(float(finished.output.rsplit(" states, stored", 1)[0].split()[-1]))


def peak_of_stages(daemon: Daemon) -> float:
    with closing(sqlite3.connect(f"file:{daemon.state}/spind.db?mode=ro", uri=True)) as db:
        return float(db.execute("SELECT max(peak_kb) / 1024.0 FROM stages").fetchone()[0])


def time_cold(task: Path, cores: int) -> tuple[float, float]:
    with fresh_daemon({"jobs": cores}) as daemon:
        return daemon.passing_run(task, "--timeout", 600, passes=1), peak_of_stages(daemon)


def time_ours(task: Path, cores: int = CORES) -> tuple[float, float]:
    """The median seconds and the highest peak: a run is too short to average out the noise."""
    seconds, peaks_mb = zip(*(time_cold(task, cores) for _ in range(3)))
    return statistics.median(seconds), max(peaks_mb)


def write_task(case: Case, folder: Path) -> Path:
    text = case.model.read_bytes()
    if case.define:
        name, value = case.define.split("=")
        text = re.sub(rf"(?m)^(#define {name}\s).*".encode(), rb"\g<1>" + value.encode(), text)
    (folder / "m.pml").write_bytes(text)
    (folder / "m.json").write_text(json.dumps(case.task()))
    return folder / "m.json"


def measure_case(report: Report, case: Case, ratios: dict[str, list[float]]) -> None:
    with scratch() as folder:
        task = write_task(case, folder)
        pan, states = time_pan(case, folder)
        seconds, peak_mb = time_ours(task)
        report.speedup(f"{case.name}: {states:,} states in pan", seconds, pan.seconds, 0.9, peak_mb)
        ratios["pan" if case.holds else "pan, on violations"].append(pan.seconds / seconds)
        if case.holds and states >= LARGE_STATES:
            report.figure("  memory", f"{peak_mb / pan.peak_mb:.0%} of {pan.peak_mb:.0f} MB",
                          "at most 33%", peak_mb <= pan.peak_mb / 3)
        if case.vector and CORES > 1:
            flags = f"-DNCORE=2 -DMEMLIM=6000 -DVMAX={case.vector} -DPMAX=16 -DQMAX=16"
            dual = time_pan(case, folder, flags)[0].seconds
            single = time_ours(task, 1)[0]
            double = seconds if CORES == 2 else time_ours(task, 2)[0]
            report.speedup("  beside -DNCORE=2", double, dual)
            report.speedup("  two threads beside one", double, single)
            ratios["-DNCORE=2"].append(dual / double)
            ratios["one thread"].append(single / double)


def measure_sharing(report: Report) -> None:
    if os.geteuid() != 0:
        raise Skip("only root can act as another user")
    with scratch() as folder, fresh_daemon() as daemon:
        task = write_task(CASES[0], folder)
        alone = daemon.passing_run(task, passes=1)
        for number in range(CORES):
            (folder / f"endless{number}.pml").write_text(ENDLESS.format(number))
        client = shutil.copy(BUILD / "spinctl", folder)
        run_program([client, "--socket", daemon.socket, "submit", *folder.glob("endless*"),
                     "--timeout", 86400], user=61001, cwd="/")
        time.sleep(2)
        beside = daemon.passing_run(task, "--no-cache", passes=1)
        report.figure("a search beside another user's endless ones",
                      f"{multiple(beside / alone)} as long as alone", "at most 3x",
                      beside <= 3 * alone)


def measure_capacity(report: Report) -> None:
    with fresh_daemon({"limits": {"verify": {"memory_mb": 1024}}}) as daemon:
        seconds = daemon.passing_run(OWN / "wide.pml", "--timeout", 600, passes=1)
        report.seconds("49.5 million states of 90 bytes within 1 GiB", seconds,
                       peak_mb=peak_of_stages(daemon))


def measure(report: Report) -> None:
    need_program("spin")
    pattern = os.environ.get("SEARCH_MODELS", "")
    targets = {"pan": 5, "-DNCORE=2": 3, "one thread": 1.7, "pan, on violations": 1}
    ratios: dict[str, list[float]] = {baseline: [] for baseline in targets}
    for case in CASES + VIOLATED:
        if not case.model.exists():
            print(f"  {case.name}: skipped; set SPINS_MODELS to a copy of utwente-fmt/spins")
        elif re.search(pattern, case.name):
            measure_case(report, case, ratios)
    for baseline, least in targets.items():
        if ratios[baseline]:
            mean = statistics.geometric_mean(ratios[baseline])
            report.figure(f"geometric mean of {len(ratios[baseline])}, beside {baseline}",
                          multiple(mean), f"at least {multiple(least)}", mean >= least)
    if re.search(pattern, "capacity"):
        measure_capacity(report)
    if re.search(pattern, "sharing"):
        measure_sharing(report)
