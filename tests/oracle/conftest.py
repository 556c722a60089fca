"""Fixtures for the tests that hold the LTL library against Spot and SPIN."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest


def output_of(*command, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True,
                          timeout=300, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.fixture(scope="session")
def output():
    """Runs a command that must succeed, and returns what it printed."""
    return output_of


@pytest.fixture(scope="session")
def ltl_tool():
    tool = Path(os.environ.get("SPIND_BUILD", "build")).resolve() / "tests" / "ltl_tool"
    assert tool.exists(), f"{tool} is missing: build the target unit_tests"
    return tool


@pytest.fixture(scope="session")
def spot():
    """The folder of Spot's programs."""
    found = shutil.which("ltlcross", path=os.environ.get("SPOT_BIN")) or shutil.which("ltlcross")
    if not found:
        pytest.skip("Spot is not installed: put its programs on PATH, or their folder in SPOT_BIN")
    return Path(found).parent


@pytest.fixture(scope="session")
def random_formulas(spot):
    """Seeded random formulas, in a syntax that both Spot and spind read."""
    def generate(seed, count, sizes, atoms, leave_out=""):
        text = output_of(spot / "randltl", f"--seed={seed}", f"-n{count}", f"--tree-size={sizes}",
                         "--simplify=0", "--full-parentheses",
                         f"--ltl-priorities=xor=0,M=0{leave_out}", *atoms)
        return text.replace("&", "&&").replace("|", "||").splitlines()
    return generate
