"""The ways to check trace tasks without spind."""

import json
import os
from functools import cache
from pathlib import Path

from harness import (Finished, Skip, fresh_daemon, median_of, need_lab, run_program, scratch, shell,
                     timed)

LAB_TESTS = 269
LTL_CHECKER = "spin -o3 -a model.pml && gcc -O2 -DNOREDUCE -o pan pan.c && ./pan -a -b -m10000 -w18"


def plain_model(task: dict[str, str], state: dict[str, int]) -> str:
    """A model of the smallest kind that LTL_checker writes, with SPIN's own claim."""
    declarations = "".join(f"bool {name} = {int(value)};\n" for name, value in state.items())
    step = "; ".join(f"{name} = 0" for name in state)
    return (f"{declarations}active proctype player() {{ do :: d_step {{ {step} }} od }}\n"
            f"ltl property {{ {task['formula']} }}\n")


@cache
def ltl_checker_test_seconds() -> float:
    """What LTL_checker's three commands take for one test of the lab, with a formula without X."""
    task = json.loads((need_lab() / "2.2 eventually_a_only_during_b.json").read_text())
    with scratch() as folder:
        (folder / "model.pml").write_text(plain_model(task, task["tests"][0]["prefix"][0]))
        return median_of(5, lambda: timed(lambda: shell(LTL_CHECKER, folder)))


def export_lab_models(folder: Path) -> None:
    """Writes each test's model.pml, with a ready-made claim: stock SPIN cannot translate X."""
    with fresh_daemon() as daemon:
        daemon.passing_run(need_lab(), passes=LAB_TESTS)
        daemon.spinctl("export", "last", folder)


def spot_script(*folders: Path) -> Finished:
    python = Path(os.environ.get("SPOT_BIN", "/nonexistent")) / "python3"
    if not python.exists():
        raise Skip("set SPOT_BIN to the bin folder of a conda-forge environment with Spot")
    return run_program([python, Path(__file__).with_name("spot_script.py"), *folders])
