"""Submits Promela models, and runs stock SPIN by hand for comparison."""

import re
import shutil
import subprocess
from pathlib import Path

from programs import write_json

TRAPS = Path(__file__).resolve().parents[1] / "data" / "promela-traps"
QUICK_CC = "tcc" if shutil.which("tcc") else "gcc"
SAFETY = {"check": "safety"}


def write_task(folder, model, *tests, name="m"):
    """Tests are called t0, t1, ..."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.pml").write_text(model, encoding="utf-8")
    tests = [{"name": f"t{i}", "expected": True, **test} for i, test in enumerate(tests)]
    return write_json(folder / f"{name}.json", {"model": f"{name}.pml", "tests": tests})


def check(daemon, folder, model, test=SAFETY, *args):
    """One result, with its evidence."""
    run = daemon.run(write_task(folder, model, test), *args)
    result = run["results"][0]
    return daemon.show(run["run"], "m/t0") if result["test"] else result


def outcome(result):
    """"holds", or the kind of the violation, or "error KIND"."""
    if result["actual"] is None:
        return f"error {result['kind']}"
    return "holds" if result["actual"] else result["kind"]


def notes(result):
    return "\n".join((result.get("evidence") or {}).get("notes", []))


def shell(command, folder):
    return subprocess.run(command, shell=True, cwd=folder, text=True, errors="replace",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=280).stdout


def run_pan(folder, defines, flags):
    """Whether the pan.c in `folder` finds no error. A search cut short fails the test."""
    output = shell(f"{QUICK_CC} -w -DVECTORSZ=4096 -DNFAIR=4 {defines} -o pan pan.c && "
                   f"./pan -n -b -w16 {flags}", folder)
    assert "errors: " in output and not re.search("too small|out of memory", output), output
    return "errors: 0" in output
