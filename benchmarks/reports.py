"""Writes HTML reports on a large class, a large run and a long counterexample, and opens them."""

import os
import subprocess
from pathlib import Path

from classes import generate_class
from harness import (Daemon, Report, duration, fresh_daemon, median_of, need_lab, need_program,
                     run_program, scratch)

BROWSER_FLAGS = ["--headless=new", "--disable-background-networking", "--disable-component-update",
                 "--disable-sync", "--disable-quic", "--no-first-run", "--window-size=1280,900",
                 *["--no-sandbox"] * (os.geteuid() == 0)]
STUDENTS = 200
LONG_MODEL = """chan wire = [1] of { int };
active proctype Sender() { int n; do :: wire ! n; n++ od }
active proctype Taker() { int seen; do :: wire ? seen; assert(seen < 24999) od }
"""


def show(page: Path, action: str) -> tuple[float, str]:
    """Starts a browser for one page."""
    flags = [*BROWSER_FLAGS, f"--user-data-dir={page.parent / 'profile'}"]
    finished = run_program([need_program("chromium"), *flags, action, page.as_uri()],
                           stderr=subprocess.DEVNULL)
    return finished.seconds, finished.output


def seconds_to_paint(page: Path) -> float:
    return median_of(3, lambda: show(page, f"--screenshot={page.with_suffix('.png')}")[0])


def measure_page(report: Report, daemon: Daemon, folder: Path, name: str, proof: str) -> None:
    """`proof` is markup that the last run's page holds only once it has been drawn."""
    page, blank = folder / "report.html", folder / "blank.html"
    blank.write_text("<!DOCTYPE html>")
    written = daemon.spinctl("report", "last", "-o", page)
    if written.exit_status != 0 or proof not in show(page, "--dump-dom")[1]:
        raise AssertionError(f"the report on {name} was not drawn")
    report.seconds(f"{name}: write", written.seconds, under=2, peak_mb=written.peak_mb)
    megabytes = page.stat().st_size / 1e6
    report.figure(f"{name}: size", f"{megabytes:.2f} MB", "under 10 MB", megabytes < 10)
    baseline = duration(seconds_to_paint(blank))
    report.seconds(f"{name}: start a browser and paint (blank: {baseline})",
                   seconds_to_paint(page), under=2)


def measure(report: Report) -> None:
    lab = need_lab()
    need_program("chromium")
    with scratch() as folder, fresh_daemon() as daemon:
        made = generate_class(lab, folder / "class", STUDENTS)
        daemon.spinctl("grade", lab, folder / "class")
        measure_page(report, daemon, folder, f"class of {STUDENTS}", f">{STUDENTS} students, ")

        daemon.passing_run("-r", "--direct", folder / "class", passes=made.tests)
        measure_page(report, daemon, folder, f"{made.tests:,} results", f">All {made.tests:,} ")

        (folder / "long.pml").write_text(LONG_MODEL)
        daemon.spinctl("run", folder / "long.pml")
        result = daemon.spinctl("show", "last", "long/safety", "--json").json()["results"][0]
        steps = len(result["evidence"]["counterexample"]["steps"])
        measure_page(report, daemon, folder, f"{steps:,} steps", 'class="step current')
