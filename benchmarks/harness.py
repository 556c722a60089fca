"""What the benchmarks share: a fresh daemon, timing, and the table of figures.

A benchmark is a module here with a function `measure(report: Report) -> None`.
"""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("SPIND_BUILD", ROOT / "build")).resolve()
SAMPLES = Path(os.environ.get("SPIND_SAMPLES", ROOT.parent / "shared" / "samples"))
CORES = len(os.sched_getaffinity(0))

Argument = str | int | float | Path


class Skip(Exception):
    """A benchmark lacks something that it needs."""


def need_program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise Skip(f"{name} is not installed")
    return path


def need_lab() -> Path:
    """LTL_checker's 21 task files."""
    lab = SAMPLES / "ltl-lab"
    if not lab.is_dir():
        raise Skip("set SPIND_SAMPLES to a folder that holds LTL_checker's tasks as ltl-lab/")
    return lab


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="spind-bench-") as name:
        os.chmod(name, 0o755)
        yield Path(name)


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def median_of(repeats: int, seconds: Callable[[], float]) -> float:
    return statistics.median(seconds() for _ in range(repeats))


def medians_in_turns(repeats: int, *sides: Callable[[], float]) -> list[float]:
    """The sides take turns, so that they meet the same noise."""
    rounds = [[side() for side in sides] for _ in range(repeats)]
    return [statistics.median(samples) for samples in zip(*rounds)]


def shell(command: str, folder: Path) -> str:
    """Runs a baseline's command line, which must succeed."""
    return subprocess.run(command, shell=True, cwd=folder, check=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace").stdout


@dataclass
class Finished:
    seconds: float
    peak_mb: float
    exit_status: int
    output: str

    def json(self) -> Any:
        return json.loads(self.output)


def run_program(command: Sequence[Argument], **options: Any) -> Finished:
    """Times a whole program. GNU time starts it, since a child's peak memory counts from that of
    its parent; this adds about half a millisecond."""
    with tempfile.TemporaryFile() as output, scratch() as folder:
        folder.chmod(0o777)  # the program may run as another user
        peak = folder / "peak"
        words = ["/usr/bin/time", "-q", "-f", "%M", "-o", str(peak), *map(str, command)]
        started = time.perf_counter()
        status = subprocess.run(words, stdout=output, **options).returncode
        seconds = time.perf_counter() - started
        output.seek(0)
        return Finished(seconds, int(peak.read_text()) / 1024, status,
                        output.read().decode(errors="replace"))


@dataclass
class Daemon:
    socket: Path
    state: Path
    process: "subprocess.Popen[bytes]"

    def spinctl(self, *args: Argument, **options: Any) -> Finished:
        return run_program([BUILD / "spinctl", "--socket", self.socket, *args], **options)

    def passing_run(self, *args: Argument, passes: int) -> float:
        """The seconds that `spinctl run` takes. A wrong result makes the figure void."""
        finished = self.spinctl("run", *args, "--json")
        counts = finished.json()["counts"]
        if counts != {"pass": passes, "fail": 0, "error": 0}:
            raise AssertionError(f"expected {passes} PASS, but got {counts}")
        return finished.seconds

    def peak_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def fresh_daemon(config: dict[str, Any] | None = None, state: Path | None = None,
                 **options: Any) -> Iterator[Daemon]:
    """A daemon that is up and has done nothing yet; on an empty state folder by default."""
    with scratch() as folder:
        (folder / "config.json").write_text(json.dumps(config or {}))
        socket, state = folder / "sock", state or folder / "state"
        command: list[str | Path] = [BUILD / "spind", "--socket", socket, "--state", state,
                                     "--config", folder / "config.json"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
            daemon = Daemon(socket, state, process)
            try:
                while daemon.spinctl("status", stderr=subprocess.DEVNULL).exit_status != 0:
                    if process.poll() is not None:
                        raise AssertionError("spind did not start")
                    time.sleep(0.01)
                yield daemon
            finally:
                process.terminate()


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:,.{seconds < 100:d}f} s"


def multiple(ratio: float) -> str:
    return f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.3g}x"


class Report:
    """Prints one line for each figure, and remembers the targets that were missed."""

    def __init__(self) -> None:
        self.missed: list[str] = []

    def figure(self, name: str, value: str, target: str = "", met: bool = True,
               peak_mb: float | None = None) -> None:
        verdict = f"{target}: {'met' if met else 'MISSED'}" if target else ""
        memory = "" if peak_mb is None else f"{peak_mb:.0f} MB"
        print(f"  {name:<62} {value:<34} {memory:>7}  {verdict}".rstrip(), flush=True)
        if not met:
            self.missed.append(name)

    def speedup(self, name: str, ours: float, baseline: float, at_least: float | None = None,
                peak_mb: float | None = None) -> None:
        value = f"{multiple(baseline / ours)} ({duration(ours)} / {duration(baseline)})"
        target = "" if at_least is None else f"at least {multiple(at_least)}"
        self.figure(name, value, target, baseline / ours >= (at_least or 0), peak_mb)

    def seconds(self, name: str, ours: float, under: float | None = None,
                peak_mb: float | None = None) -> None:
        target = "" if under is None else f"under {duration(under)}"
        self.figure(name, duration(ours), target, under is None or ours < under, peak_mb)
