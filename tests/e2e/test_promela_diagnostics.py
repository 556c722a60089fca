"""Errors and warnings from which a beginner can fix a model."""

import csv
import json
import re

import pytest

from courses import write_files
from programs import ROOT, trace_task, write_json
from promela_tools import TRAPS, check, notes, outcome

BEGINNER = TRAPS.parent / "beginner"
NEED_A_SEARCH = {"byte_overflow.pml", "no_end_label.pml", "unfair_liveness.pml", "if_no_else.pml",
                 "vacuous.pml"}
with open(BEGINNER / "expected.tsv", encoding="utf-8", newline="") as table:
    ROWS = [row[:3] for row in list(csv.reader(table, delimiter="\t"))[1:]]


def lint(daemon, *args):
    done = daemon.spinctl("lint", "--json", *args)
    found = json.loads(done.stdout)
    assert done.returncode == (2 if found["errors"] else 0)
    return found["diagnostics"]


def lint_text(daemon, folder, model):
    return lint(daemon, write_files(folder, {"m.pml": model}) / "m.pml")


@pytest.mark.parametrize("file, lines, pattern", [r for r in ROWS if r[0] not in NEED_A_SEARCH])
def test_a_beginners_mistake_gets_one_message(daemon, file, lines, pattern):
    [found] = lint(daemon, BEGINNER / file)
    assert re.search(pattern, found["message"]), found["message"]
    assert not lines or str(found["line"]) in lines.split("|")


CORRECT = """#define N 3
#define FULL (count == N)
mtype = { put, got };
typedef Slot { byte value; bool used };
chan line = [2] of { mtype, byte };
Slot slots[N];
byte count;

inline store(v) {
    slots[count].value = v;
    count++
}

proctype producer(byte first; byte last) {
    byte i;
    for (i : first .. last) {
        line!put, i
    }
}

active proctype consumer() {
    byte item;
end:
    do
    :: line?put, item ->
        if
        :: FULL -> printf("dropped %d\\n", item)
        :: else -> atomic { store(item) }
        fi
    :: timeout -> break
    od;
    assert(count <= N)
}

init {
    run producer(1, 4)
}

ltl bounded { [] (count <= N) }
"""

# What is replaced, by what; the line of the message, and words in it.
DAMAGE = [
    ("#define N 3", "#define N = 3", 1, "a #define has no `=`"),
    ("#define N 3", "#define N 3;", 1, "part of the macro's value"),
    ("#define N 3", "#defin N 3", 1, "did you mean #define"),
    ("(count == N)", "(cuont == N)", 2, "did you mean `count`"),
    ("mtype = { put, got }", "enum { put, got }", 3, "write `mtype = { a, b }`"),
    ("bool used", "boolean used", 4, "the type is called `bool`"),
    ("[2] of { mtype, byte }", "[2] of mtype, byte", 5, "`[1] of { byte }`"),
    ("line = [2] of", "line[2] of", 5, "`chan line = [1] of { byte }`"),
    ("Slot slots[N]", "Slot[N] slots", 6, "follows its name"),
    ("Slot slots[N]", "Slot slots[N][N]", 6, "an array has one index"),
    ("store(v)", "store(byte v)", 9, "have no types"),
    (".value = v", ".valeu = v", 10, "did you mean `value`"),
    ("slots[count].value", "slots.value", 10, "`slots[0]`"),
    (".value = v", " = v", 10, "name a field"),
    (".value = v", ".value := v", 10, "write `=` to assign"),
    ("    count++", "    ++count", 11, "follow the variable"),
    ("    count++", "    count = count > 2 ? 0 : 1", 11, "`(c -> a : b)`"),
    ("    count++\n}", "    count++\n", 9, "this `{` has no closing `}`"),
    ("first; byte last", "first, byte last", 14, "write `;` before another type"),
    ("byte i;", "byte i, count;", 15, "a global variable already"),
    ("(i : first .. last)", "(i = first; i <= last; i++)", 16, "`for (i : 0 .. N - 1)"),
    ("for (i : first .. last)", "while (i < last)", 16, "`do :: condition"),
    ("line!put, i", "line!put, i, i", 17, "has 2 fields, and this sends 3"),
    ("line!put, i", "line!put, item", 17, "`item` is used before it is declared"),
    ("put, i\n    }", "put, i\n", 16, "this `{` has no closing `}`"),
    ("active proctype", "active proctyp", 21, "expected `proctype`"),
    ("consumer()", "consumer", 21, "`proctype P() { ... }`"),
    ("put, item ->", "put, item + 1 ->", 25, "`eval(...)`"),
    ("FULL ->", "FULL and item ->", 27, "write `&&`"),
    ("FULL ->", "count => N ->", 27, "write `>=`"),
    ("FULL ->", "(FULL ->", 27, "is not closed"),
    ('%d\\n", item', '%d\\n, item', 27, "string is not closed"),
    ("printf(", "print(", 27, 'write `printf("'),
    ("store(item)", "store(item, 1)", 28, "takes 1 argument, and this call gives it 2"),
    ("        fi\n", "", 26, "this `if` has no closing `fi`"),
    ("        fi\n", "        od\n", 29, "`if` ends with `fi`, not `od`"),
    (":: timeout -> break", ":: timeout -> goto ned", 30, "did you mean `end`"),
    ("count <= N)\n}", "count <= N\n        && true\n}", 32, "this `(` is not closed"),
    ("assert(count <= N)", "assert(FULL -> item)", 32, "no implication"),
    ("assert(count <= N)", "count = count\n    + 1", 33, "the line break"),
    ("run producer(1, 4)", "producer(1, 4)", 36, "start it with `run producer"),
    ("run producer(1, 4)", "run Producer(1, 4)", 36, "did you mean `producer`"),
    ("run producer(1, 4)\n}", "run producer(1, 4)\n}}", 37, "closes nothing"),
    ("[] (count <= N)", "[] (item <= N)", 39, "write `consumer:item`"),
    ("[] (count <= N)", "[] (count <= N", 39, "closing `)`"),
]


def test_correct_models_get_no_message(daemon, tmp_path):
    assert lint_text(daemon, tmp_path, CORRECT) == []
    assert lint(daemon, ROOT / "tasks" / "promela") == []


@pytest.mark.parametrize("old, new, line, words", DAMAGE, ids=[row[1] for row in DAMAGE])
def test_a_damaged_model_gets_its_cause_and_no_echoes(daemon, tmp_path, old, new, line, words):
    assert old in CORRECT
    found = lint_text(daemon, tmp_path, CORRECT.replace(old, new, 1))
    assert words in found[0]["message"] and found[0]["line"] == line, found
    assert [other["message"] for other in found[1:]] == []


@pytest.mark.parametrize("model, words", [
    ("typedef A {bit x}; typedef T {A a[2]}; chan c = [1] of {T}", "an array of structures"),
    ("typedef T {unsigned u : 3}; chan c = [1] of {T}", "cannot hold an `unsigned`"),
    ("typedef T {byte a[2]}; active proctype p(T t) { skip }", "cannot hold an array"),
    ("typedef T {bit a}; chan c = [1] of {T}; active proctype p() { T t; c?eval(t) }",
     "name a field"),
    ("bit x; active proctype p() { if :: x = 1 :: { x == 1 } unless { x == 0 } fi }",
     "`unless` cannot open one of several options"),
    ("chan c = [2] of {byte}; active proctype p() { c!2; c!!1 } trace { c!2; c!1 }",
     "another message than `!!` moves"),
    ("byte a[4]; active proctype p() { a[_nr_pr] = run p() }", "an index that reads _nr_pr")])
def test_what_spin_cannot_check_is_found_without_a_search(daemon, tmp_path, model, words):
    [found] = lint_text(daemon, tmp_path, model + "; init { skip }")
    assert words in found["message"]


@pytest.mark.parametrize("value, words", [("cuont", "did you mean `count`"), ("1 +", "expected")])
def test_an_error_between_the_arrow_and_the_colon_is_reported(daemon, tmp_path, value, words):
    found = lint_text(daemon, tmp_path, f"byte count; init {{ count = (count -> {value} : 0) }}")
    assert words in found[0]["message"]


def test_several_errors_are_reported_at_once_with_carets(daemon, tmp_path):
    folder = write_files(tmp_path, {"m.pml": '#include "m.h"\ninit {\n\t/* é */ x = 1 y;\n  f(x);\n'
                                             "  break\n}\n",
                                    "m.h": "byte x;\ninline f(a) { a = b }"})
    done = daemon.spinctl("lint", "m.pml", cwd=folder)
    assert done.returncode == 2 and done.stdout.splitlines()[:9] == [
        "m.pml:3:16: error: expected `;` or `->` before `y`, or an operator",
        "    3 |  /* é */ x = 1 y;",
        "      |                ^",
        "m.h:2:19: error: `b` is not declared; declare it above, as in `byte b`",
        "    2 | inline f(a) { a = b }",
        "      |                   ^",
        "m.pml:4:3: note: in the inline f, which is called here",
        "    4 |   f(x);",
        "      |   ^"]
    assert "m.pml:5:3: error: `break` leaves" in done.stdout
    printed = daemon.spinctl("run", "m.pml", cwd=folder).stdout
    assert all(line.replace(": error", "", 1) in printed or line in printed
               for line in done.stdout.splitlines())


def test_a_result_has_the_place_of_its_error(daemon, tmp_path):
    def result_of(model):
        return daemon.run(write_files(tmp_path, {"m.pml": model}))["results"][0]

    result = result_of("#define F(a) a +\ninit { F(1) }")
    assert (result["file"], result["line"], result["column"]) == ("m.pml", 2, 13)
    result = result_of("#define F nobody\ninit { F }")
    assert (result["line"], result["column"]) == (1, 11)
    assert result["diagnostics"][0]["notes"][0]["message"] == "in the macro F, which is used here"


WARNINGS = [
    ("byte x; init { if :: x = 1 -> skip :: x == 2 fi }", "this guard assigns"),
    ("byte x; init { if :: x = 1 -> skip :: else fi }", "this guard assigns"),
    ("byte x; /* x = 1 /* one */ */ init { skip }", "closes no comment"),
    ("byte x = 256; init { skip }", "256 does not fit `x`"),
    ("bit b; init { b = 2 }", "2 does not fit `b`"),
    ("short s; init { s = 200 * 200 }", "wraps to -25536"),
    ("chan c = [1] of {byte}; init { c!-1 }", "-1 does not fit"),
    ("init { int i = 3000000000 }", "does not fit an int"),
    ("proctype idle() { skip } init { skip }", "idle never starts"),
    ("byte i; init { for (i : 0 .. 255) { break } }", "never ends"),
    ("byte x; init { x = 5\n - 2 }", "a condition of its own"),
    ('init { printf("%d") }', "asks for 1 value"),
    ("byte a[3] = {1, 2}; init { skip }", "the last value fills the rest"),
    ("byte x; init { if :: x == 0 -> skip\n else -> skip fi }", "opens no option"),
]


@pytest.mark.parametrize("model, words", WARNINGS)
def test_a_warning_stands_beside_a_pass(daemon, tmp_path, model, words):
    result = check(daemon, tmp_path, model)
    assert outcome(result) == "holds" and words in notes(result)


@pytest.mark.parametrize("model", [
    "byte x; init { if :: x = 1 -> skip :: x = 2 -> skip fi; x == 1 || x == 2 }",
    "byte x = ~0; short s = -5; init { skip }",
    "byte a[3], i; init { for (i : 0 .. 3) { if :: i < 3 -> a[i] = 1 :: else fi } }",
    "chan c; proctype p(chan d) { d!1 } init { chan own = [1] of {bit}; c = own; c!1; run p(c) }",
    "#define DEBUG 0\nbit on; init { if :: on == DEBUG :: on == 1 fi }"])
def test_what_may_be_meant_gets_no_warning(daemon, tmp_path, model):
    assert lint_text(daemon, tmp_path, model) == []


def test_lint_reads_task_files_and_makes_no_run(daemon, tmp_path):
    folder = write_files(tmp_path, {"m.pml": "byte a[N]; init { skip }"})
    write_json(folder / "m.json", {"model": "m.pml", "tests": [
        {"name": "t", "expected": True, "formula": "[] nobody", "defines": {"N": 2}}]})
    write_json(folder / "trace.json", trace_task(formula="<> (a"))
    assert [(found["file"].split("/")[-1], found["severity"])
            for found in lint(daemon, folder)] == [("m.json: formula", "error"),
                                                   ("trace.json", "error")]
    assert lint(daemon, folder / "m.pml", "-DN=2") == []
    [found] = lint(daemon, folder / "m.pml", "-D", "N=0")
    assert "the size of an array is from 1" in found["message"]
    assert daemon.sql("SELECT count(*) FROM runs") == [(0,)]


def test_a_source_line_cannot_steer_the_terminal(daemon, tmp_path):
    folder = write_files(tmp_path, {"m.pml": "init { /* \x1b[2J */ nobody }"})
    printed = daemon.spinctl("lint", folder).stdout.splitlines()
    assert "\x1b" not in "".join(printed) and printed[1].index("nobody") == printed[2].index("^")
