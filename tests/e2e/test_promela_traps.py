"""Models on which a plain SPIN run gives a wrong answer, or none."""

import csv

import pytest

from programs import BUILD, write_json
from promela_tools import SAFETY, TRAPS, check, notes, outcome

with open(TRAPS / "expected.tsv", encoding="utf-8", newline="") as table:
    ROWS = list(csv.DictReader(table, delimiter="\t"))

# Local counting that makes the full search outlast its time box, so that reduction is tried.
BALLAST = "active [4] proctype ballast() { byte n; do :: n < 40 -> n++ :: else -> break od }\n"


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['case']}-{row['check']}")
def test_expected_row(daemon, tmp_path, row):
    source = TRAPS / row["case"]
    models = list(source.glob("*.pml")) or [source.with_suffix(".pml")]
    for path in [*models, *source.glob("*/*.h")]:
        copy = tmp_path / path.relative_to(models[0].parent)
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(path.read_bytes())
    what, _, fair = row["check"].partition(" +")
    test = {"ltl": what[4:]} if what.startswith("ltl:") else {"check": what}
    task = {"model": models[0].name,
            "tests": [{"name": "t", "expected": True, "fair": bool(fair), **test}]}
    timeout = 1 if row["kind"] == "limit" else 30
    [result] = daemon.run(write_json(tmp_path / "task.json", task), "--timeout", timeout)["results"]
    wanted = {"holds": "holds", "violated": row["kind"], "error": f"error {row['kind']}"}
    assert outcome(result) == wanted[row["verdict"]], result["detail"]


def formula(text, **more):
    return {"formula": text, **more}


COUNTER = "byte x; active proctype p() { x = 1; x = 2 }\n"
ENDS_DARK = "bool lamp = true; active proctype p() { lamp = false }\n"
FINALLY_DARK = "never { do :: true :: !lamp -> break od; accept: do :: !lamp od }"
LONG_ATOMIC = "; ".join(f"a[{i}] = a[{i}] + 1" for i in range(300))

VERDICTS = {
    "linux_is_a_name": ("byte linux, unix; init { linux = 2; assert(linux + unix == 2) }",
                        SAFETY, "holds"),
    "unread_noasserts": ("int noasserts; init { noasserts = 1; assert(false) }", SAFETY,
                         "assertion"),
    "unread_counter_stays_out_of_the_state": (
        "int depth; bit b; active proctype p() { do :: depth = b; b = !b od }", SAFETY, "holds"),
    "names_of_c": ("typedef State { byte rand }; State errno; byte long, EOF, BASE;"
                   "init { long = 1; assert(long + EOF + BASE + errno.rand == 1) }", SAFETY,
                   "holds"),
    "hidden_variable": ("hidden byte h; active proctype p() { do :: h++; assert(h < 3) od }",
                        SAFETY, "assertion"),
    "local_that_is_shared": (
        "local byte g; active proctype p() { g = 1; g = 0 } active proctype q() { assert(!g) }",
        SAFETY, "assertion"),
    "else_with_io": ("chan c = [1] of {bit}; init { if :: c?1 :: else fi }\n" + BALLAST
                     .replace("40", "9"), SAFETY, "holds"),
    "long_atomic": (f"init {{ byte a[300]; atomic {{ {LONG_ATOMIC} }}; assert(a[299]) }}", SAFETY,
                    "holds"),
    "int_wraps": ("int x = 2147483647; init { assert(x + 1 > x) }", SAFETY, "assertion"),
    "vector_grows_twice": ("proctype p() { int a[900]; end: a[0] } init { run p(); run p();"
                           "run p(); run p() }", SAFETY, "holds"),
    "fairness_for_many": ("bool b; active [40] proctype p() { b } active proctype q() { b = 0 }",
                          formula("[] <> !b", fair=True), "holds"),
    "shallow_bug_in_an_endless_model": (
        "int n; bool b; active proctype p() { assert(n != 3) } "
        "active proctype q() { do :: n++ od }", SAFETY, "assertion"),
    "end_label_excuses": ("active proctype p() { endless: false }", SAFETY, "holds"),
    "deadlock_in_the_first_state": ("active proctype p() { false }", SAFETY, "deadlock"),
    "deadlock_in_a_rendezvous": ("chan c = [0] of {bit}; active proctype p() { c!1 } "
                                 "active proctype q() { c?0 }", SAFETY, "deadlock"),
    "untrue_xs": ("chan c = [2] of {bit}; active [2] proctype p() { xs c; c!1 }\n" + BALLAST
                  .replace("40", "9"), SAFETY, "holds"),
    "trace_assertion": ("chan c = [2] of {bit}; init { c!1; c!1 } trace { c!1; c!0 }", SAFETY,
                        "trace"),
    "trace_assertion_is_no_formula": (
        "chan c = [2] of {bit}; init { c!1; c!1 } trace { c!1; c!0 }", formula("[] (len(c) < 3)"),
        "holds"),
    "index_in_a_formula_run": ("byte a[2], i = 2; init { a[i] = 1 }", formula("[] (a[0] == 0)"),
                               "error runtime"),
    "guarded_index_in_a_formula": ("byte a[2], i; init { i = 1; i = 2 }",
                                   formula("[] (i < 2 -> a[i] == 0)"), "holds"),
    "blocked_d_step": ("byte x; init { d_step { x = 1; x == 2 } }", SAFETY, "error runtime"),
    "wrong_number_of_fields": ("chan c = [1] of {bit, bit}; init { c!1 }", SAFETY,
                               "error runtime"),
    "division_in_an_initialiser": ("byte z; init { byte y = 1 / z; assert(y) }", SAFETY,
                                   "error runtime"),
    "too_many_processes": ("proctype p() { end: false } init { do :: run p() od }", SAFETY,
                           "error limit"),
    "priorities_with_rendezvous": (
        "chan c = [0] of {bit}; active proctype p() priority 2 { c!1 } "
        "active proctype q() { c?1 }", SAFETY, "error syntax"),
    "errors_counted_modulo_256": ("init { skip }\n" + "byte = ;\n" * 256, SAFETY, "error syntax"),
    "run_with_too_few_arguments": ("proctype p(byte a, b) { a = b } init { run p(1) }", SAFETY,
                                   "error syntax"),
    "deep_braces": ("init " + "{ " * 200 + "skip" + " }" * 200, SAFETY, "error syntax"),
    "no_process": ("byte x; proctype p() { x++ }", SAFETY, "error syntax"),
    "no_progress_label": (COUNTER, {"check": "progress"}, "error input"),
    "no_accept_label": (COUNTER, {"check": "acceptance"}, "error input"),
    "no_never_claim": (COUNTER, {"check": "never"}, "error input"),
    "second_never_claim": (COUNTER + "never a { do :: x < 9 od } never b { do :: x == 2 -> break "
                           ":: else od }", {"check": "never"}, "never"),
    "never_claim_ignores_the_models_assertion": (
        "init { assert(false) } never { do :: true od }", {"check": "never"}, "holds"),
    "never_claim_keeps_its_assertion": (COUNTER + "inline watch() { assert(x < 2) }\n"
                                        "never { do :: watch() od }", {"check": "never"}, "never"),
    "never_claim_ignores_the_models_accept": (
        "active proctype p() { accept: do :: true od } never { do :: true od }",
        {"check": "never"}, "holds"),
    "accept_label_in_an_inline_of_the_claim": (
        COUNTER + "inline stay() { accept: do :: x == 2 od }\n"
        "never { do :: true :: x == 2 -> break od; stay() }", {"check": "never"}, "never"),
    "np_in_a_claim": ("active proctype p() { skip; progress: skip }"
                      "never { do :: np_ :: !np_ -> break od }", {"check": "never"}, "never"),
    "fair_finite_run_of_a_never_claim": (ENDS_DARK + FINALLY_DARK,
                                         {"check": "never", "fair": True}, "never"),
    "fair_finite_run_at_an_accept_label": ("active proctype p() { skip; accept: false }",
                                           {"check": "acceptance", "fair": True}, "acceptance"),
    "fairness_with_rendezvous": (
        "chan c = [0] of {bit}; bit got; active proctype p() { c!1 } "
        "active proctype q() { c?got }\n" + BALLAST.replace("40", "5"),
        formula("<> got", fair=True), "holds"),
    "assertion_without_parentheses": ("byte x; init { assert x == 1; x = 7 }",
                                      formula("[] (x < 7)"), "ltl"),
    "run_inside_an_assertion": ("bit b; proctype p() { b = 1 } init { assert(run p()) }",
                                formula("<> b"), "holds"),
    "atomic_hides_its_middle": ("byte x; init { atomic { x = 1; x = 0 } }",
                                formula("[] (x == 0)"), "holds"),
    "next_counts_local_steps": ("bit g; init { byte l; l = 1; l = 2; g = 1 }",
                                formula("X X !g && X X X g"), "holds"),
    "dead_local_keeps_its_value": (
        "active proctype p() { byte l = 5; l == 5; end: false }", formula("[] (p:l == 5)"),
        "holds"),
    "probes": ("chan q = [1] of {bit}; init { q!1 }",
               formula("empty(q) && nfull(q) && <> [] (full(q) && !empty(q))"), "holds"),
    "less_than_minus_one": ("short x = -2; init { skip }", formula("[] (x<-1)"), "holds"),
    "long_condition": (COUNTER, formula("[] (" + " && ".join(f"x + {i} < 999" for i in range(300))
                                        + ")"), "holds"),
    "temporal_under_comparison": (COUNTER, formula("[] x > 0"), "error syntax"),
    "or_binds_looser_than_and": (COUNTER, formula("true || false && false"), "holds"),
    "one_instance": ("active proctype p() { skip; cs: skip }", formula("<> p@cs"), "holds"),
    "instances_by_pid": ("active [2] proctype p() { skip; cs: skip }",
                         formula("[] !(p[0]@cs && p[1]@cs)"), "ltl"),
    "accept_label_in_a_formula": ("active proctype p() { do :: skip; accepted: skip od }",
                                  formula("[] <> p@accepted"), "holds"),
    "select_keeps_its_one_step": ("byte x; init { select(x : 3 .. 5) }",
                                  formula("[] (x == 3 -> [] (x == 3))"), "holds"),
    "array_filled_at_the_top": ("init { byte a[3] = 7; assert(a[2] == 7) }", SAFETY, "holds"),
}


@pytest.mark.parametrize("name", VERDICTS)
def test_verdict(daemon, tmp_path, name):
    model, test, wanted = VERDICTS[name]
    result = check(daemon, tmp_path, model, test)
    assert outcome(result) == wanted, result["detail"]
    assert "Pml" not in result["detail"] and "file.0" not in result["detail"]


REFUSALS = {
    "dollar_string": ('init {\nprintf($"); puts("$) }', "m.pml:2", "$"),
    "accented_name": ("byte größe;\ninit { skip }", "m.pml:1", "ASCII"),
    "typographic_sign": ("byte x;\ninit { x–\n(x > 0) }", "m.pml:2", "U+2013"),
    "unknown_size": ("bit b;\nbyte a[N]; init { skip }", "m.pml:2", "#define N"),
    "undeclared": ("init {\n\nspeed = 1 }", "m.pml:3", "`speed` is not declared"),
    "open_block": ("init { skip }\nltl a { [] true", "m.pml:2", "closing `}`"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal_names_the_line_and_the_cure(daemon, tmp_path, name):
    model, place, words = REFUSALS[name]
    result = check(daemon, tmp_path, model)
    assert outcome(result) == "error syntax"
    assert result["detail"].startswith(f"{place}:") and words in result["detail"]


def test_a_label_of_several_instances_never_holds_by_the_first_alone(daemon, tmp_path):
    model = "active [2] proctype p() { if :: _pid == 1 -> bad: skip :: else fi }"
    refused = check(daemon, tmp_path, model, formula("[] !p@bad"))
    assert outcome(refused) == "error input" and "p[1]@label" in refused["detail"]
    violated = check(daemon, tmp_path, model.replace("== 1", "== 0"), formula("[] !p@bad"))
    assert outcome(violated) == "ltl" and "first alone" in notes(violated)


def commands_of(daemon, stage):
    return [row[0] for row in daemon.sql("SELECT command FROM stages WHERE stage = ?", stage)]


def is_reduced(daemon):
    return any("-DNOREDUCE" not in line for line in commands_of(daemon, "compile"))


def test_a_long_search_by_pan_is_reduced(daemon, tmp_path):
    result = check(daemon, tmp_path, COUNTER + BALLAST, formula("<> (x == 2)"), "--search", "pan")
    assert outcome(result) == "holds"
    assert is_reduced(daemon)


SMALL_BALLAST = BALLAST.replace("40", "8")
UNSOUND = {
    "next": (COUNTER, formula("[] (x == 2 -> X (x == 2))")),
    "remote_variable": ("active proctype p() { bit l; l = 1 }", formula("[] (p:l < 2)")),
    "pid_with_run": ("init { run p() } proctype p() { assert(_pid < 9) }", SAFETY),
    "last": ("init { assert(_last < 9) }", SAFETY),
    "unless": ("bit b; init { skip unless b }", SAFETY),
    "own_never_claim": (COUNTER + "never { do :: x < 9 od }", {"check": "never"}),
}


@pytest.mark.parametrize("name", UNSOUND)
def test_no_reduction_where_it_is_unsound(daemon, tmp_path, name):
    model, test = UNSOUND[name]
    result = check(daemon, tmp_path, SMALL_BALLAST + model, test, "--search", "pan")
    assert outcome(result) == "holds"
    assert not is_reduced(daemon)


def test_xr_is_not_trusted_beside_an_atomic_that_may_block(daemon, tmp_path):
    """With xr, reduction empties the channel first, and the atomic sequence never shows g == 1."""
    model = """chan c = [1] of {bit}; bit g, go;
        active proctype sender() { xs c; c!0; atomic { g = 1; c!1; g = 0 } }
        active proctype receiver() { xr c; c?_; c?_ }
        active proctype watcher() { assert(g == 0) }"""
    assert outcome(check(daemon, tmp_path, model)) == "assertion"
    assert daemon.spinctl("export", "last", tmp_path / "out").returncode == 0
    assert "xr" not in (tmp_path / "out" / "m" / "t0" / "model.pml").read_text()


LARGE = """byte cell[5]; int big = 2147483647; byte zero;
active [5] proctype p() { do :: cell[_pid] < 7 -> cell[_pid]++ :: cell[_pid] == 7 -> break od }
"""


@pytest.mark.parametrize("ending, wanted", [
    ("skip", "holds"), ("assert(big + 1 > big)", "assertion"), ("zero / zero", "error runtime")])
def test_the_optimised_verifier_agrees(daemon, tmp_path, ending, wanted):
    """pan tries the last process first, so the first one's early move comes at the very end."""
    first = f"active proctype first() {{ if :: atomic {{ start() -> {ending} }} :: skip fi }}"
    start = "#define start() (cell[0] == 7 && cell[1] + cell[2] + cell[3] + cell[4] == 0)\n"
    declarations, processes = LARGE.splitlines()
    model = f"{start}{declarations}\n{processes}\n{first}".replace(
        ":: skip fi", ":: cell[4] -> skip fi")
    assert outcome(check(daemon, tmp_path, model, SAFETY, "--search", "pan")) == wanted
    assert any("-O2" in line for line in commands_of(daemon, "compile"))
    result = check(daemon, tmp_path, model)
    assert (outcome(result), result["search"]) == (wanted, "parallel")


def test_a_fair_search_for_cycles_ends(daemon, tmp_path):
    """Stock pan descends to any depth limit on this model."""
    model = """bit a, b;
        active proctype p() { bit l; do :: l = b; accept: l = 0 od }
        active proctype q() { bit l; do :: if :: b = a :: l = b fi; l = b od }
        active proctype r() { bit l; do :: if :: l = 0 :: l = b fi; if :: a = !a :: a = 1 fi od }"""
    assert outcome(check(daemon, tmp_path, model, {"check": "acceptance", "fair": True})) != "holds"
    assert daemon.spinctl("export", "last", tmp_path / "out").returncode == 0
    first_search = (tmp_path / "out" / "m" / "t0" / "log.txt").read_text().split("$ ./pan")[1]
    assert "acceptance cycle" in first_search and "too small" not in first_search


DEEP = "int n; active proctype p() { do :: n < 30000 -> n++ :: else -> break od }"


def test_depth_is_a_hard_cap(daemon, tmp_path):
    result = check(daemon, tmp_path, DEEP, SAFETY, "--depth", 500)
    assert outcome(result) == "error limit"
    assert "--depth 500" in result["detail"] and "500 states" in result["detail"]
    assert "raise --depth" in result["detail"]
    assert outcome(check(daemon, tmp_path, DEEP, SAFETY, "--depth", 70000)) == "holds"


def test_only_a_search_that_ran_out_of_time_is_told_to_ask_for_more(start_daemon, tmp_path):
    model = "byte c[9]; active [9] proctype p() { do :: c[_pid] = c[(_pid + 1) % 9] + 1 od }"
    for limit, advised in ({"seconds": 0.5}, True), ({"memory_mb": 64}, False):
        daemon = start_daemon({"limits": {"verify": limit}})
        detail = check(daemon, tmp_path, model, SAFETY, "--search", "pan")["detail"]
        assert ("raise --timeout" in detail) == advised, detail


@pytest.mark.parametrize("model", [
    "int a, b; active proctype p() { end: do :: a < 9999 -> a++ :: b < 9999 -> b++ od }",
    "byte x; active proctype p() { atomic { do :: x++ :: x-- od } }"])
@pytest.mark.parametrize("search", ["pan", "auto"])
def test_memory_limit_is_no_verdict(start_daemon, tmp_path, model, search):
    daemon = start_daemon({"limits": {"verify": {"memory_mb": 64}}})
    result = check(daemon, tmp_path, model, SAFETY, "--search", search)
    assert outcome(result) == "error limit" and "memory limit of 64 MB" in result["detail"]
    # The sanitizers' own memory ends our search before it has counted that much.
    sanitized = "SPIND_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
    assert " states" in result["detail"] or (sanitized and search == "auto")
