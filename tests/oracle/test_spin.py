"""Formulas read as in SPIN's ltl blocks, and stock SPIN takes the claims."""
import random
import re
import shutil

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("spin"), reason="spin is not installed")

MODEL = """
chan q = [1] of { byte }; byte i; byte a[3];
active proctype p() {
    byte x;
    q!7;
cs: x = 1;
    q?_;
    do :: i < 3 -> i++ :: else -> break od
}
"""


def test_grouping_is_spins(ltl_tool, output, tmp_path):
    """SPIN reads a formula without parentheses just as it reads our grouping of it."""
    choose = random.Random(5).choice
    unary = ["", "", "!", "[] ", "<> ", "always ", "eventually "]
    binary = ["U", "W", "V", "&&", "||", "->", "<->", "until", "stronguntil", "weakuntil",
              "release", "implies", "equivalent"]
    arithmetic = ["+", "-", "*", "<", ">=", "==", "!=", "&", "^", "|"]

    def operand():
        return choose([choose(unary) + choose("abc"),
                       f"a {choose(arithmetic)} b {choose(arithmetic)} c"])

    def spins_reading(formula):
        (tmp_path / "m.pml").write_text(f"byte a, b, c; init {{ skip }} ltl f {{ {formula} }}")
        printed = output("spin", "-P/bin/cat", "-d", "m.pml", cwd=tmp_path)
        return re.search("^ltl f: .*", printed, re.M)[0]

    formulas = [f"{operand()} {choose(binary)} {operand()} {choose(binary)} {operand()}"
                for _ in range(150)]
    grouped = output(ltl_tool, "read", "--predicates=a,b,c", *formulas).splitlines()
    assert [spins_reading(text) for text in grouped] == [spins_reading(text) for text in formulas]


@pytest.mark.parametrize("formula, found", [
    ("[] empty(q)", "end state in claim reached"),
    ("[] (empty(q) <-> nfull(q))", None),
    ("[] (p@cs -> full(q) && q?[7] && X (p[0]:x == 1))", None),
    ("[] (i < 3 -> a[i] == 0)", None),
    ("[] ((i > 1 -> 'a' : 0) == 0 || i<-1)", "end state in claim reached"),
    ("<> (len(q) == 2)", "acceptance cycle"),
    ("<> [] (i == 3)", None),
    ("[] <> (i == 2)", "acceptance cycle"),
    ("true", None),
    ("false", "end state in claim reached"),
])
def test_pan_runs_the_claim(ltl_tool, output, tmp_path, formula, found):
    (tmp_path / "m.pml").write_text(MODEL + output(ltl_tool, "claim", f"!({formula})"))
    output("spin", "-a", "m.pml", cwd=tmp_path)
    output(shutil.which("tcc") or "cc", "-DNOREDUCE", "-o", "pan", "pan.c", cwd=tmp_path)
    report = output("./pan", "-a", "-w10", cwd=tmp_path)
    assert f"pan:1: {found}" in report if found else "errors: 0" in report
