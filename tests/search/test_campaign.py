"""A few seeds of campaign.py, and the same under ThreadSanitizer."""

import os
import shlex
import subprocess
from collections import Counter

import pytest

import side_by_side
import whole_way
from campaign import compare
from programs import ROOT
from side_by_side import Pair

MAIN = """
#include "checkers/spin/parallel/program.h"
int main(int argc, char **argv) { return parallel_main(argc - 1, argv + 1); }
"""
# Enough states for the table to grow, the keys to lengthen and the dive to run.
LARGE = """
byte cell[4]; chan c4 = [2] of { bit };
active [4] proctype counter() { end: do :: cell[_pid] < 4 -> cell[_pid]++ od }
proctype listener() { bit x; end: do :: c4?x od }
init { run listener(); do :: c4!0 :: c4!1 od }
never { do :: true :: cell[0] < 4 -> break od; accept: do :: cell[0] < 4 od }
"""


def disagreements(seeds, folder):
    tally = Counter()
    return [(seed, found) for seed in seeds for found in compare(seed, folder, tally)], tally


def test_verdicts_equal_those_of_an_unreduced_pan(tmp_path):
    found, tally = disagreements(range(1000, 1024), tmp_path)
    assert not found
    assert tally["formulas"] > 200 and tally["reduced"] and 0 < tally["violated"] < tally["runs"]


def test_verdicts_through_the_daemon_equal_those_of_pan():
    tally = Counter()
    assert not whole_way.disagreements(range(40), tally)
    assert tally["parallel: True"] > 20 and tally["parallel: False"] > 20


@pytest.fixture
def sanitized_search(tmp_path, monkeypatch):
    daemon = ROOT / "daemon"
    sources = [*daemon.glob("explore/*.c"), daemon / "worker" / "gauge.c", tmp_path / "main.c"]
    sources += [file for file in daemon.glob("checkers/spin/parallel/*.c") if file.stem != "launch"]
    (tmp_path / "main.c").write_text(MAIN)
    libraries = subprocess.check_output(
        ["pkg-config", "--cflags", "--libs", "glib-2.0", "libcjson"], text=True)
    subprocess.run(["gcc", "-fsanitize=thread", "-O1", "-g", "-D_GNU_SOURCE", "-ffunction-sections",
                    "-Wl,--gc-sections", f"-I{daemon}", f"-I{ROOT / 'include'}", *sources,
                    *shlex.split(libraries), "-o", tmp_path / "search"], check=True)
    # The sanitizer needs fixed addresses on kernels that randomise many bits.
    program = tmp_path / "program"
    program.write_text(f'#!/bin/sh\nG_SLICE=always-malloc \\\n'
                       f'exec /usr/bin/setarch -R {tmp_path / "search"} "$@"\n')
    os.chmod(program, 0o755)
    monkeypatch.setattr(side_by_side, "SPIND", program)


def test_the_search_has_no_data_race(tmp_path, sanitized_search):
    """The sanitizer writes to standard error, which fails a search."""
    pair = Pair(tmp_path / "large", LARGE)
    assert pair.compile()
    answers = [pair.by_spind("--ask=0,cycles,fair", "--grain=16", threads=threads,
                             private=pair.private_lines) for threads in (2, 8)]
    assert [(found.holds, found.states) for found in answers] == [(True, answers[0].states)] * 2
    assert answers[0].states > 50_000
    assert pair.by_spind("--ask=0,cycles", threads=8).holds is False
    assert not disagreements([1001], tmp_path / "small")[0]
