"""A wrong model can be fixed from what `spinctl run` prints."""

import csv
import re

import pytest

from courses import write_files
from promela_tools import TRAPS, check, notes, outcome

BEGINNER = TRAPS.parent / "beginner"
with open(BEGINNER / "expected.tsv", encoding="utf-8", newline="") as table:
    ROWS = [row[:3] for row in list(csv.reader(table, delimiter="\t"))[1:]]

WRONG = {
    "two locks in different orders": (
        """bool a, b;
        inline take(lock) {
            atomic { !lock -> lock = true }
        }
        active proctype p() { take(a); take(b); a = false; b = false }
        active proctype q() { take(b); take(a); a = false; b = false }""",
        r"p\(0\) is blocked: `!b` \(m.pml:3\) is false, as b is 1",
        r"q\(1\) is blocked: `!a` \(m.pml:3\) is false, as a is 1"),
    "replies in the wrong order": (
        """mtype = { ack, data };
        chan c = [2] of { mtype, byte };
        active proctype sender() { c!data,7; c!ack,0 }
        active proctype receiver() { byte v; c?ack,_; c?data,v }""",
        r"`c\?ack,_` \(m.pml:4\) cannot run, as the message at the head of c is \[data,7\]"),
    "a message for somebody else": (
        """chan c = [2] of { byte };
        proctype worker(chan jobs; byte me) { jobs?eval(me) }
        init { c!1; run worker(c, 2) }""", r"head of jobs is \[1\] and me is 2"),
    "a buffer that nobody empties": (
        """chan c = [2] of { byte };
        init { byte i; for (i : 1 .. 3) { c!i } }""", r"`c!i` .* c is full, with \[1\]\[2\]"),
    "two senders and no receiver": (
        """chan c = [0] of { bit };
        active [2] proctype p() { c!1; c?_ }""", "no process is ready to take this message from c"),
    "a case that is left out": (
        """typedef Light { byte colour }; Light lights[2]; bool on = true;
        init { byte i = 1; lights[i].colour = 2;
            if
            :: on && lights[i].colour == 0
            :: lights[i].colour == 1
            fi }""", r"\(m.pml:4\) is false, as lights\[1\].colour is 2 and i is 1;",
        r"\(m.pml:5\) is false", "there is no `else`"),
    "a lost update": (
        """byte n, done;
        active [2] proctype p() { byte t = 0; t = n; n = t + 1; done++ }
        init { done == 2; assert(done == 2 && n == 2) }""", "fails, as n is 1$"),
    "a counter that goes below 0": (
        """byte stock = 1;
        init { stock--; stock--; assert(stock <= 1) }""",
        "stock is 255", r"`stock--` \(m.pml:2\): -1 does not fit the byte stock, and wraps to 255"),
    "a message too large for its field": (
        """chan c = [1] of { byte };
        init { short v = 300; c!v; c?v; assert(v == 300) }""", "`c!v`.* 300 .* wraps to 44"),
    "an int that wraps": (
        """int big = 2147483647;
        init { big = big + 1; assert(big > 0) }""", "2147483648 does not fit the int big"),
    "a pid as an index": (
        """bool want[2];
        proctype p() { want[_pid] = true }
        init { atomic { run p(); run p() } }""",
        r"asks for want\[2\], as _pid is 2; the indices of want are 0..1"),
    "an average of nothing": (
        """byte sum, count;
        init { sum = 4; sum = sum / count }""", "divides by 0, as count is 0"),
    "waiting for a server to end": (
        """proctype server() { end: do :: false od }
        init { run server(); _nr_pr == 1 }""", "_nr_pr is 2"),
    "a lock that starves": (
        """bool lock, served;
        active proctype greedy() { do :: atomic { !lock -> lock = true }; lock = false od }
        active proctype patient() { atomic { !lock -> lock = true }; served = true; lock = false }
        ltl turn { <> served }""",
        r"patient\(1\) could move at times in the cycle", "it fails under --fair too"),
    "a goal that is never set": (
        """bit x; bool done;
        init { do :: x = 1 - x od } ltl ends { <> done }""", "it fails under --fair too"),
    "a half that says nothing": (
        """byte x;
        init { x = 1; x = 2 } ltl both { [] (x == 1 -> <> (x == 2)) && [] (x == 3 -> x == 0) }""",
        r"a part of the formula holds only because \(?x == 3\)? never happens"),
}


@pytest.mark.parametrize("file, lines, pattern", ROWS)
def test_a_beginners_mistake_is_named(daemon, file, lines, pattern):
    shown = daemon.spinctl("run", BEGINNER / file).stdout
    assert re.search(pattern, shown.replace(file[:-4], "m")), shown
    assert not lines or re.search(rf"{file}:({lines})\b", shown)


@pytest.mark.parametrize("name", WRONG)
def test_a_failure_explains_itself(daemon, tmp_path, name):
    model, *patterns = WRONG[name]
    shown = daemon.spinctl("run", write_files(tmp_path, {"m.pml": model}) / "m.pml").stdout
    assert all(re.search(pattern, shown, re.M) for pattern in patterns), shown
    assert "`end:`" not in shown


@pytest.mark.parametrize("fair, words", [(False, "it holds under --fair"), (True, "")])
def test_fairness_is_offered_only_where_it_is_off(daemon, tmp_path, fair, words):
    model = (BEGINNER / "unfair_liveness.pml").read_text()
    result = check(daemon, tmp_path, model, {"ltl": "finishes", "fair": fair})
    assert outcome(result) == ("holds" if fair else "ltl")
    assert words in notes(result) and ("Worker(1) could move all" in notes(result)) != fair


@pytest.mark.parametrize("opening, could", [("atomic", False), ("d_step", False), ("", True)])
def test_nobody_could_move_inside_anothers_atomic_sequence(daemon, tmp_path, opening, could):
    model = f"""bool lock = true, served;
        active proctype greedy() {{ do :: {opening} {{ lock = false; lock = true }} od }}
        active proctype patient() {{ !lock -> served = true }}"""
    result = check(daemon, tmp_path, model, {"formula": "<> served"})
    assert outcome(result) == "ltl" and ("patient(1) could move" in notes(result)) == could


def test_a_trigger_that_happens_gets_no_note(daemon, tmp_path):
    result = check(daemon, tmp_path, "byte x; init { x = 1; x = 2 }",
                   {"formula": "[] (x == 1 -> <> (x == 2))"})
    assert outcome(result) == "holds" and not notes(result)


def test_a_started_process_shows_all_its_variables_once(daemon, tmp_path):
    model = """mtype:light = { red, green }; typedef Pair { byte a = 4; byte b }
        proctype P(byte limit; Pair given) {
            byte x = limit + _pid + 1, same[2]; mtype:light l = green; Pair own;
            same[0] = 0; own.b = given.b; l = red; assert(x < limit) }
        init { Pair p; p.b = 9; run P(3, p) }"""
    result = check(daemon, tmp_path, model)
    changes = [{name.removeprefix("P(1):"): text for name, text in step.get("changes", {}).items()}
               for step in result["evidence"]["counterexample"]["steps"]]
    assert changes[1:] == [
        {"limit": "3", "given.a": "4", "given.b": "9", "x": "5", "same[0]": "0", "same[1]": "0",
         "l": "green", "own.a": "4", "own.b": "0"}, {}, {"own.b": "9"}, {"l": "red"}, {}]
    assert "x is 5 and limit is 3" in notes(result)


def test_a_step_at_an_end_label_is_shown_under_a_claim(daemon, tmp_path):
    result = check(daemon, tmp_path, "byte x; init { x = 1; end: x = 2; x = 3 }",
                   {"formula": "[] (x < 3)"})
    steps = result["evidence"]["counterexample"]["steps"]
    assert [step["text"] for step in steps] == ["x = 1", "x = 2", "x = 3"]
