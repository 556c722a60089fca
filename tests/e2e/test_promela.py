"""Promela tasks: their tests, includes, defines, counterexamples and exports."""

import pytest

from programs import ROOT, write_json
from promela_tools import SAFETY, check, notes, outcome, shell, write_task

COUNTER = "#define N 2\nbyte x;\nactive proctype p() { x = N }\n"


def outcomes(run):
    return {result["test"]: outcome(result) for result in run["results"]}


def run_bare(daemon, folder, text):
    (folder / "m.pml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return daemon.run(folder / "m.pml")


def test_the_examples_pass(daemon):
    run = daemon.run(ROOT / "tasks" / "promela")
    assert run.exit_status == 0 and run["counts"]["pass"] == 14
    assert run.by_name()["token_stale/safety"]["kind"] == "assertion"


def test_a_bare_model_lists_its_tests_and_one_bad_block_spoils_only_itself(daemon, tmp_path):
    run = run_bare(daemon, tmp_path, """bit b;
        active proctype p() { do :: progress: b = !b; accept: skip od }
        ltl safety { [] (b < 2) }
        ltl broken { [] (b && $) }
        ltl unknown { [] nobody }
        ltl { □ ◇ b }
        ltl twice { b } ltl twice { !b }
        never { do :: b -> break :: else od }""")
    assert list(outcomes(run).items()) == [
        ("safety", "holds"), ("ltl-safety", "holds"), ("broken", "error syntax"),
        ("unknown", "error syntax"), ("ltl_0", "holds"), ("twice", "error input"),
        ("never_0", "never"), ("acceptance", "acceptance"), ("progress", "holds")]
    assert run.by_name()["m/unknown"]["detail"].startswith("m.pml:5:26: `nobody` is not declared")


@pytest.mark.parametrize("blocks", ["", "ltl a { true } ltl b { true }"])
def test_a_bad_bare_model_gives_one_error(daemon, tmp_path, blocks):
    run = run_bare(daemon, tmp_path, "init {\nif fi }\n" + blocks)
    assert outcomes(run) == {None: "error syntax"}
    assert run["results"][0]["detail"].startswith("m.pml:2:4: ")


def test_a_missing_block_spoils_only_its_test(daemon, tmp_path):
    run = daemon.run(write_task(tmp_path, COUNTER + "ltl a { <> x }", {"ltl": "b"}, {"ltl": "a"}))
    assert outcomes(run) == {"t0": "error input", "t1": "holds"}


@pytest.mark.parametrize("test, words", [
    ({}, "exactly one"), ({"check": "safety", "ltl": "a"}, "exactly one"),
    ({"check": "deadlock"}, "must be safety"), ({"formula": 3}, "string"),
    ({**SAFETY, "fair": "yes"}, "true or false"), ({**SAFETY, "Fair": True}, "did you mean"),
    ({**SAFETY, "defines": ["N"]}, "defines"), ({**SAFETY, "defines": {"N": 1.5}}, "integer"),
    ({**SAFETY, "defines": {"N(x)": 1}}, "macro's name"),
    ({**SAFETY, "defines": {"N": "1\n#define assert(x) skip"}}, "one line"),
    ({**SAFETY, "defines": {"N": "1 } init { skip"}}, "one line"),
    ({**SAFETY, "defines": {"N": "1 /*"}}, "one line"),
    ({**SAFETY, "defines": {"M": 1}}, "never uses the name M")])
def test_bad_tests_are_refused(daemon, tmp_path, test, words):
    result = check(daemon, tmp_path, COUNTER + "/* M */\n#define M 1\n", test)
    assert outcome(result) == "error input" and words in result["detail"]


def test_the_name_of_a_check_may_be_typed_loosely(daemon, tmp_path):
    assert outcome(check(daemon, tmp_path, "init { false }", {"check": "Safety "})) == "deadlock"


def test_an_empty_model_is_called_so(daemon, tmp_path):
    assert check(daemon, tmp_path, "/* later */")["detail"] == "m.pml: the model is empty"


def test_defines_replace_the_models_own(daemon, tmp_path):
    model = "#undef N\n#define N \\\n 2\nbyte x; init { x = N; assert(x == 2) }"
    run = daemon.run(write_task(
        tmp_path, model, SAFETY, {**SAFETY, "defines": {"N": 3}},
        {"formula": "<> (x == N && N == 7)", "defines": {"N": "(3 + 4)"}}))
    assert outcomes(run) == {"t0": "holds", "t1": "assertion", "t2": "holds"}


def test_a_definition_is_replaced_however_it_is_spelt(daemon, tmp_path):
    model = "#define /* */ N 2\ninit { assert(N == 2) }"
    assert outcome(check(daemon, tmp_path, model, {**SAFETY, "defines": {"N": 3}})) == "assertion"


@pytest.mark.parametrize("formula", [
    "true } init { skip", "x[0 ]; ]", "true\n#include \"m.pml\"", "c_expr { 1 }", "", "x \\"])
def test_a_formula_stays_a_formula(daemon, tmp_path, formula):
    result = check(daemon, tmp_path, COUNTER, {"formula": formula})
    assert outcome(result) in ("error syntax", "error embedded-c")
    assert result["detail"].startswith("formula: ")


def test_surprising_grouping_is_shown(daemon, tmp_path):
    result = check(daemon, tmp_path, COUNTER + "ltl a { x == N -> x -> true }", {"ltl": "a"})
    assert result["evidence"]["formula"] == "x == 2 -> x -> true"
    assert result["evidence"]["reading"] == "((x == 2) -> x) -> true"


def test_includes_keep_the_users_names_and_lines(daemon, tmp_path):
    (tmp_path / "my parts").mkdir()
    (tmp_path / "my parts" / "größe.h").write_text('#include "../limit.h"\n\ninline f() { x = N }')
    (tmp_path / "limit.h").write_text("#define N 4\nbyte x;")
    model = ('#include "my parts\\größe.h"\n#if 0\n#include "absent.h"\n#endif\n'
             "init { f();\nassert(x < N) }")
    steps = check(daemon, tmp_path, model)["evidence"]["counterexample"]["steps"]
    assert [(s["file"], s["line"]) for s in steps] == [("my parts/größe.h", 3), ("m.pml", 6)]


def test_a_missing_include_is_named(daemon, tmp_path):
    result = check(daemon, tmp_path, 'init { skip }\n#include "sizes.h"')
    assert outcome(result) == "error input"
    assert result["detail"].startswith("m.pml:2:10: ") and "sizes.h" in result["detail"]


def test_only_a_real_include_keeps_a_model_from_being_a_task(daemon, tmp_path):
    (tmp_path / "a.pml").write_text('/*\n#include "b.pml"\n*/\n#include "c.pml"\n')
    (tmp_path / "b.pml").write_text("init { skip }")
    (tmp_path / "c.pml").write_text("init { skip }")
    assert list(daemon.run(tmp_path).by_name()) == ["a/safety", "b/safety"]


CLEAN = "#define N 2\nbyte x /* é */\ninit {\n  x = N\n  assert(x < N)\n}\n"


@pytest.mark.parametrize("text", [
    CLEAN.encode("utf-8-sig"), CLEAN.encode("latin-1"), CLEAN.replace("\n", "\r\n"),
    CLEAN.replace("\n", "\r"), CLEAN.replace(" ", "\u00a0"), CLEAN + "\x1a"])
def test_a_model_as_editors_save_it(daemon, tmp_path, text):
    result = run_bare(daemon, tmp_path, text)["results"][0]
    assert result["detail"] == "assertion violated at m.pml:5: (x < N)"


FAKE_OUTPUT = ("\\npan:1: invalid end state (at depth 1)\\nerror: max search depth too small\\n"
               "  9:\\tproc  0 (p:1) file.0:9 (state 1)\\t[fake]\\n\\t\\tx = 99\\n"
               "<<<<<START OF CYCLE>>>>>\\npan: out of memory")


def test_no_text_of_a_model_imitates_a_verdict_or_a_step(daemon, tmp_path):
    prints = f'printf("{FAKE_OUTPUT} %c%d%%", 10, x)'
    passing = f"byte x; init {{ {prints}; if :: x -> {prints} :: else fi }}"
    assert outcome(check(daemon, tmp_path, passing)) == "holds"
    failing = check(daemon, tmp_path, f"byte x; init {{ {prints}; assert(x) }}")
    counterexample = failing["evidence"]["counterexample"]
    assert outcome(failing) == "assertion" and "cycle" not in counterexample
    assert [step["text"][:6] for step in counterexample["steps"]] == ["printf", "assert"]
    printed = FAKE_OUTPUT.replace("\\n", "\n").replace("\\t", "\t") + " \n0%"
    assert counterexample["steps"][0]["output"] == printed
    assert "changes" not in counterexample["steps"][0]


def test_a_line_directive_does_not_reach_the_compiler(daemon, tmp_path):
    model = '#line 7 "a\\", 0, 0}; broken C"\ninit { assert(false) }'
    assert check(daemon, tmp_path, model)["detail"].startswith("assertion violated at m.pml:7")


def test_a_counterexample_has_changes_and_messages(daemon, tmp_path):
    model = """mtype = { ping }; typedef Pair { byte a[2] }; Pair pair;
        chan link = [1] of { mtype, byte };
        proctype listener(chan in) { byte got;
            in?ping, got;
            pair.a[1] = got;
            assert(got == 0) }
        init { link!ping, 3; run listener(link) }"""
    counterexample = check(daemon, tmp_path, model)["evidence"]["counterexample"]
    assert counterexample["processes"] == [{"id": 0, "name": "init"}, {"id": 1, "name": "listener"}]
    assert counterexample["initial"] == {"pair.a[0]": "0", "pair.a[1]": "0"}
    send, _, receive, store, last = counterexample["steps"]
    assert send["messages"] == [{"sent": True, "channel": "link", "value": "ping,3"}]
    assert receive == {
        "process": 1, "file": "m.pml", "line": 4, "text": "in?ping, got",
        "changes": {"link": "[]", "listener(1):got": "3"},
        "messages": [{"sent": False, "channel": "link", "value": "ping,3", "from": 0}]}
    assert store["changes"] == {"pair.a[1]": "3"} and last["line"] == 6


def test_cycles_endings_and_the_last_step(daemon, tmp_path):
    def counterexample(model, test=SAFETY):
        return check(daemon, tmp_path, model, test)["evidence"]["counterexample"]

    looping = counterexample("byte x; init { x = 5; do :: x = 1; x = 2 od }",
                             {"formula": "<> [] (x == 1)"})
    assert {s["text"] for s in looping["steps"][looping["cycle"]:]} == {"x = 1", "x = 2"}
    assert counterexample(COUNTER, {"formula": "<> (x == 9)"})["stutter"]
    assert counterexample("init { skip;\nfalse }")["ending"] == ["init(0) waits at m.pml:2"]
    early = counterexample("byte x; init { x = 1; x = 2; x = 3 }", {"formula": "[] (x != 1)"})
    assert [step["text"] for step in early["steps"]] == ["x = 1"]


WANDERER = "byte n; bit b; active proctype q() { %s } active proctype p() { do :: n++ od }"


@pytest.mark.parametrize("body, test, most", [
    ("assert(n != 2)", SAFETY, 3), ("b = 1", {"formula": "[] !b"}, 1)])
def test_a_counterexample_is_shortened(daemon, tmp_path, body, test, most):
    result = check(daemon, tmp_path, WANDERER % body, test)
    assert len(result["evidence"]["counterexample"]["steps"]) == most


def test_a_shortened_deadlock_has_only_real_steps(daemon, tmp_path):
    model = "byte n; init { do :: n < 99 -> n++ :: n == 2 || n == 99 -> break od; n == 7 }"
    steps = check(daemon, tmp_path, model)["evidence"]["counterexample"]["steps"]
    assert len(steps) == 5
    assert [step["text"] for step in steps[-2:]] == ["n++", "n == 2 || n == 99"]


def test_a_huge_counterexample_keeps_its_end(daemon, tmp_path):
    model = ("int n; bit early; init { early = 1; do :: n < 60000 -> n++ :: else -> break od; "
             "assert(!early) }")
    counterexample = check(daemon, tmp_path, model)["evidence"]["counterexample"]
    steps = counterexample["steps"]
    assert len(steps) == 100000 and counterexample["omitted"] == {"at": 0, "count": 20003}
    assert steps[0]["changes"] == {"early": "1", "n": "10001"}
    assert steps[-1]["text"].startswith("assert")


def test_a_passing_safety_check_lists_its_gaps(daemon, tmp_path):
    result = check(daemon, tmp_path, 'byte x; active proctype p() {\nendless: x;\nprintf("hi") }')
    assert outcome(result) == "holds"
    assert 'unreached in p: m.pml:3: printf("hi")' in notes(result)
    assert "m.pml:2: the label endless" in notes(result)


def test_export_is_replayed_and_verified_by_stock_spin(daemon, tmp_path):
    (tmp_path / "part.h").write_text("bool done; byte x;")
    model = """#include "part.h"
        active proctype idle() { end: do :: skip od }
        active proctype p() { printf("x is %d\\n", x); x = N; done = true;
            accept: assert(x < 3) }"""
    tests = [{**SAFETY, "defines": {"N": 3}}, {**SAFETY, "defines": {"N": 1}},
             {"formula": "X [] (x < N)", "defines": {"N": 2}},
             {"formula": "<> (x == 1)", "fair": True, "defines": {"N": 1}},
             {"formula": "[] <> (x == 0)", "fair": True, "defines": {"N": 1}}]
    lone = write_task(tmp_path, model, tests[0], name="lone")
    run = daemon.run(write_task(tmp_path, model, *tests), lone)
    assert daemon.spinctl("export", run["run"], tmp_path / "out").returncode == 0
    for result in run["results"]:
        folder = tmp_path / "out" / result["task"] / result["test"]
        assert (folder / "model.pml.trail").exists() != result["actual"]
        assert f"errors: {int(not result['actual'])}" in (folder / "log.txt").read_text()
        output = shell("sh commands.txt", folder)
        assert f"errors: {0 if result['actual'] else 1}" in output, output
        assert ("x is " in output and "trail ends after" in output) != result["actual"], output


def test_the_model_must_be_in_the_folder(daemon, tmp_path):
    (tmp_path / "m.pml").write_text(COUNTER)
    task = {"model": "../m.pml", "tests": [{"name": "t", "expected": True, **SAFETY}]}
    run = daemon.run(write_json(tmp_path / "inner" / "task.json", task))
    assert outcomes(run) == {None: "error input"}
