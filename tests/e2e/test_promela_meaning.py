"""A model means what its author reads in it, and the same in every test."""

import pytest

from promela_tools import SAFETY, check, notes, outcome, shell, write_task

JOIN = """byte x; proctype p() { x++ }
    init { run p(); run p(); _nr_pr == 1; x = 7;
           do :: x = 7 od; progress: skip }"""
STUCK = "byte x; init { x = 1; x == 2 }"
RESCUED = "byte x; init { x = 1; timeout; x = 2; do :: x = 2 od }"
BUSY = "byte x; init { do :: x = 1 - x od }"
STARTED = "proctype p() { byte v = 5; skip; cs: skip }\ninit { atomic { run p(); run p() } }"


def outcomes(daemon, folder, model, *tests):
    tests = [{"formula": test} if isinstance(test, str) else test for test in tests]
    return [outcome(r) for r in daemon.run(write_task(folder, model, *tests))["results"]]


def test_a_claim_is_not_counted_as_a_process(daemon, tmp_path):
    assert outcomes(daemon, tmp_path, JOIN, "<> (x == 7)", "[] (x < 7)", "[] (_nr_pr <= 3)",
                    "_nr_pr == 1") == ["holds", "ltl", "holds", "holds"]


@pytest.mark.parametrize("test, kind", [({"formula": "[] (x < 7)"}, "ltl"),
                                        ({"check": "progress"}, "non-progress")])
def test_a_counterexample_passes_the_wait_for_other_processes(daemon, tmp_path, test, kind):
    result = check(daemon, tmp_path, JOIN, test)
    steps = [step["text"] for step in result["evidence"]["counterexample"]["steps"]]
    assert outcome(result) == kind and "_nr_pr" in notes(result)
    assert steps.index("_nr_pr == 1") < steps.index("x = 7")


@pytest.mark.parametrize("fair", [False, True])
@pytest.mark.parametrize("formula, holds_in", [
    ("[] !timeout", [BUSY]), ("<> timeout", [STUCK, RESCUED]), ("<> [] timeout", [STUCK]),
    ("[] (x == 1 -> timeout)", [STUCK]), ("[] (timeout -> x == 1)", [STUCK, RESCUED, BUSY]),
    ("[] <> !timeout", [RESCUED, BUSY]), ("timeout", []), ("X timeout", [STUCK, RESCUED])])
def test_timeout_is_true_where_nothing_else_can_move(daemon, tmp_path, formula, holds_in, fair):
    for model in STUCK, RESCUED, BUSY:
        result = check(daemon, tmp_path, model, {"formula": formula, "fair": fair})
        assert outcome(result) == ("holds" if model in holds_in else "ltl"), model


def test_a_never_claim_sees_timeout(daemon, tmp_path):
    claim = "\nnever { do :: timeout -> break :: true od }"
    assert outcomes(daemon, tmp_path, STUCK + claim, {"check": "never"}) == ["never"]
    assert outcomes(daemon, tmp_path, BUSY + claim, {"check": "never"}) == ["holds"]


def test_the_export_repeats_a_search_for_timeout(daemon, tmp_path):
    run = daemon.run(write_task(tmp_path, STUCK, {"formula": "[] !timeout"}))
    daemon.spinctl("export", run["run"], tmp_path / "out")
    assert "errors: 1" in shell("sh commands.txt", tmp_path / "out" / "m" / "t0")


@pytest.mark.parametrize("formula", ["[] !(p[0]@cs && p[1]@cs)", "[] (p[0]:v != 5)"])
def test_holds_does_not_rest_on_the_pid_of_another_process(daemon, tmp_path, formula):
    result = check(daemon, tmp_path, STARTED, {"formula": formula})
    assert outcome(result) == "error input" and "belongs to init" in result["detail"]


def test_a_process_of_another_type_is_at_no_label(daemon, tmp_path):
    model = "byte i; proctype p() { skip; cs: skip }\ninit { skip; skip; skip; skip }"
    assert outcomes(daemon, tmp_path, model, "[] !p[i]@cs") == ["holds"]
    result = check(daemon, tmp_path, model, {"formula": "<> p[0]@cs"})
    assert outcome(result) == "ltl" and "belongs to init" in notes(result)


def test_a_pid_that_nobody_has_is_noted(daemon, tmp_path):
    result = check(daemon, tmp_path, STARTED, {"formula": "[] !(p[2]@cs && p[3]@cs)"})
    assert outcome(result) == "holds" and notes(result).count("never ran") == 1
    assert "p[3]" in notes(result)


@pytest.mark.parametrize("opening", ["", "atomic", "d_step"])
def test_an_array_is_filled_inside_braces(daemon, tmp_path, opening):
    model = f"init {{ {opening} {{ byte a[3] = 7; assert(a[2] == 7) }} }}"
    assert outcomes(daemon, tmp_path, model, SAFETY) == ["holds"]


def test_a_macro_may_follow_the_dots_of_a_range(daemon, tmp_path):
    model = "#define N 3\nbyte i, n; init { for (i : 0..N-1) { n++ }; select(i:1..N) }"
    assert outcomes(daemon, tmp_path, model, "<> (n == 3)", "[] (n <= 3)") == ["holds", "holds"]


@pytest.mark.parametrize("opening", ["#ifdef BUG", "#if defined(BUG)", "#if BUG",
                                     "#ifndef BUG\n#else", "#define BUG\n#ifdef BUG"])
def test_false_turns_a_switch_off(daemon, tmp_path, opening):
    model = f"init {{ assert(BUG == 0 || BUG == 1);\n{opening}\nassert(false)\n#endif\n}}"
    tests = [{**SAFETY, "defines": {"BUG": value}} for value in (False, True)]
    assert outcomes(daemon, tmp_path, model, *tests) == ["holds", "assertion"]


def test_signs_pasted_from_slides_are_read_as_they_show(daemon, tmp_path):
    (tmp_path / "n.h").write_text("#define N 3\n")
    model = """#include “n.h”
        chan c = [2] of { bit }; byte x;
        init { x = N – 1; x ≥ 2 ∧ x ≠ ‘a’ → c!1; c!¬x; c?1; x ≤ 2 –> x−−;
               printf(“a – b // %d\\n”, x); printf("“≤”"); assert(x ≠ 1) }"""
    result = check(daemon, tmp_path, model)
    steps = result["evidence"]["counterexample"]["steps"]
    assert result["detail"] == "assertion violated at m.pml:4: (x != 1)"
    assert "".join(step.get("output", "") for step in steps) == "a – b // 1\n“≤”"
    assert outcomes(daemon, tmp_path, model, "[] (x ≤ N – 1)") == ["holds"]


def test_a_label_that_opens_the_only_option_is_seen(daemon, tmp_path):
    model = """byte x; active proctype p() { x = 2
        do
        :: trying:
           x = 1
           x == 0; cs: skip
        od }"""
    assert outcomes(daemon, tmp_path, model, "<> p@trying", "[] (p@trying -> <> p@cs)") == [
        "holds", "ltl"]
    result = check(daemon, tmp_path, model, {"formula": "[] (p@trying -> x == 1) || [] (x != 1)"})
    assert [step["line"] for step in result["evidence"]["counterexample"]["steps"]] == [1, 4]


def test_a_label_that_opens_one_of_several_options_is_refused(daemon, tmp_path):
    model = """byte x; active proctype p() { do :: x == 5
        :: cs: x = 1 od }
        active proctype q() { cs: skip }"""
    result = check(daemon, tmp_path, model, {"formula": "[] !p@cs"})
    assert outcome(result) == "error syntax" and result["detail"].startswith("m.pml:2:12: ")
    assert outcomes(daemon, tmp_path, model, "[] !q@cs", SAFETY) == ["ltl", "holds"]


def test_timeout_ends_with_the_first_move_inside_atomic(daemon, tmp_path):
    model = """byte x;
        init { atomic { timeout; x = 1; if :: timeout -> x = 5 :: x == 1 fi }; assert(x < 5) }"""
    assert outcomes(daemon, tmp_path, model, SAFETY, "[] (x < 5)") == ["holds", "holds"]


def test_a_counterexample_keeps_the_models_spelling(daemon, tmp_path):
    model = """proctype p(chan c) { c!1; end: false }
        init { chan own = [1] of { bit }; run p(own); own?1; assert(!p[1]@end) }"""
    result = check(daemon, tmp_path, model)
    assert "p[1]@end" in result["detail"]
    assert result["evidence"]["counterexample"]["steps"][1]["changes"] == {"init(0):own": "[1]"}


@pytest.mark.parametrize("use", ["skip", "Outer o; o.inner.c!7; o.inner.c?7"])
def test_a_typedef_with_a_channel_need_not_be_used(daemon, tmp_path, use):
    model = f"""typedef Inner {{ chan c = [1] of {{ byte }} }}; typedef Outer {{ Inner inner }}
        init {{ {use} }}"""
    assert outcome(check(daemon, tmp_path, model)) == "holds"
