"""Promela models: Debian's examples beside `spin -run`."""

import json
import re
import shlex
import shutil
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import (CORES, Daemon, Report, Skip, fresh_daemon, need_program, run_program, scratch,
                     shell, timed)

EXAMPLES = Path("/usr/share/doc/spin/examples/Examples")
QUICK_SECONDS = 1.0
STOCK_FLAGS = {"safety": "-DNOCLAIM -DSAFETY", "acceptance": "-DNOCLAIM -a", "progress": "-DNP -l"}
NO_VERDICT = re.compile(r"too small|out of memory|rror[:,] |ref to uninit")


@dataclass
class Check:
    model: Path
    test: str
    seconds: float = 0
    holds: bool = False

    def stock_command(self) -> str:
        """spin writes fixed names, so each run has a folder of its own."""
        flags = STOCK_FLAGS.get(self.test, f"-a -N {self.test}")
        return (f"cd $(mktemp -d -p .) && spin -E-I{shlex.quote(str(self.model.parent))} "
                f"-run {flags} {shlex.quote(str(self.model))}")

    def as_test(self) -> dict[str, object]:
        return {"name": self.test, "check" if self.test in STOCK_FLAGS else "ltl": self.test,
                "expected": self.holds}


def quick_checks(examples: Path, folder: Path) -> list[Check]:
    """The checks to which `spin -run` gives a verdict within a second."""
    with fresh_daemon() as daemon:
        results = daemon.spinctl("run", "-r", examples, "--timeout", 2, "--json").json()["results"]
    checks = []
    for result in results:
        check = Check(examples / f"{result['task']}.pml", result["test"])
        if result["test"] is None or check.model.name == "patterns.pml":
            continue
        stock = run_program(["timeout", QUICK_SECONDS, "sh", "-c", check.stock_command()],
                            cwd=folder, stderr=subprocess.STDOUT)
        if "errors: " in stock.output and not NO_VERDICT.search(stock.output):
            check.seconds, check.holds = stock.seconds, "errors: 0" in stock.output
            checks.append(check)
    return checks


def write_task(model: Path, checks: list[Check]) -> Path:
    path = model.with_name(f"{model.stem}.json")
    path.write_text(json.dumps({"model": model.name, "tests": [c.as_test() for c in checks]}))
    return path


def time_alone(daemon: Daemon, check: Check) -> float:
    return daemon.passing_run(write_task(check.model, [check]), "--no-cache", passes=1)


def measure_examples(report: Report) -> None:
    if not EXAMPLES.is_dir():
        raise Skip(f"{EXAMPLES} is missing")
    need_program("parallel")
    with scratch() as folder:
        examples = Path(shutil.copytree(EXAMPLES, folder / "examples"))
        checks = quick_checks(examples, folder)
        with fresh_daemon() as daemon:
            ours = [time_alone(daemon, check) for check in checks]
        report.speedup(f"one check, median of {len(checks)} of SPIN's examples",
                       statistics.median(ours), statistics.median(c.seconds for c in checks), 10)

        models = dict.fromkeys(check.model for check in checks)
        tasks = [write_task(model, [c for c in checks if c.model == model]) for model in models]
        (folder / "commands").write_text("".join(f"{c.stock_command()}\n" for c in checks))
        baseline = timed(lambda: shell(f"parallel -j {CORES} < commands", folder))
        with fresh_daemon() as daemon:
            batch = daemon.passing_run(*tasks, passes=len(checks))
        report.speedup("the same as one batch, beside GNU parallel", batch, baseline, 5)


def measure(report: Report) -> None:
    need_program("spin")
    measure_examples(report)
