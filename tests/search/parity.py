#!/usr/bin/python3
"""parity.py MODEL...: compares the states and the unreached statements of the parallel search with
those of an unreduced pan. Models that are too large, or that it leaves to pan, are only counted."""

import re
import subprocess
import sys
import tempfile
from collections import Counter

from side_by_side import Pair

MOST_STATES = 200_000
FOR_PAN_ALONE = re.compile(r"\b(c_(code|expr|decl|state|track)|hidden|(no)?trace|np_)\b")


def compare(path, folder):
    text = subprocess.run(["gcc", "-E", "-P", "-x", "c", path], capture_output=True,
                          encoding="latin-1").stdout
    pair = None if FOR_PAN_ALONE.search(text) else Pair(folder, text)
    if not pair or not pair.usable or not pair.compile("-DNOCLAIM", "-DSAFETY"):
        return "not for both"
    try:
        ours = pair.by_spind("--ask=0,safety", "--exhaust", f"--states={MOST_STATES}", threads=2)
        pans = ours.holds and pair.by_pan("-c0", "-w18", f"-m{4 * MOST_STATES}")
    except subprocess.TimeoutExpired:
        return "unfinished"
    if not pans or pans.states is None:
        return "unfinished"
    if (ours.states, ours.unreached) == (pans.states, pans.unreached):
        return "equal"
    print(f"{path}: {pans.states} states, not {ours.states}; unreached for one alone: "
          f"{sorted(ours.unreached ^ pans.unreached)}", flush=True)
    return "different"


def main(paths):
    with tempfile.TemporaryDirectory() as folder:
        tally = Counter(compare(path, folder) for path in paths)
    print(dict(tally))
    return tally["different"] > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
