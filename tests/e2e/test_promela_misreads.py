"""Models that SPIN itself misreads, and that get the right verdict from the plain form."""

import csv

import pytest

from promela_tools import SAFETY, TRAPS, check, notes, outcome, shell, write_task

SAMPLES = TRAPS.parent / "promela-misreads"
with open(SAMPLES / "expected.tsv", encoding="utf-8", newline="") as table:
    ROWS = list(csv.reader(table, delimiter="\t"))[1:]


@pytest.mark.parametrize("file, test, right", [row[:3] for row in ROWS])
def test_expected_row(daemon, file, test, right):
    [result] = [r for r in daemon.run(SAMPLES / file)["results"] if r["test"] in (test, None)]
    got = {None: f"error:{result['kind']}", True: "holds", False: "violated"}[result["actual"]]
    assert got in right.split("|"), result["detail"]


PROGRESS, ACCEPTANCE = {"check": "progress"}, {"check": "acceptance"}
MOVER = "byte g; active proctype mover() { g = 1 }\n"
INBOX = "chan c = [2] of {byte, byte}; active [2] proctype client() { c!_pid + 1, 9 }\n"
PAIR = "typedef T { byte a; byte b[9] = 3 }\n"

CASES = {
    # A local whose index, argument or initial value reads a global
    "index_of_a_field": (MOVER + "typedef T { byte a[2] = {1, 2} } active proctype p() {"
                         " T t; byte x, y; x = t.a[g]; y = t.a[g]; assert(x == y) }", "assertion"),
    "index_of_a_target": (MOVER + "active proctype p() { byte a[2]; a[g] = 1; a[g] = 0;"
                          " assert(!a[0]) }", "assertion"),
    "index_in_a_guard": (MOVER + "active proctype p() { byte a[2] = {1, 0}; byte x;"
                         " a[g] -> x = a[g]; assert(x) }", "assertion"),
    # What pan takes for padding
    "last_bit_beside_a_priority": (
        "byte g; active proctype p() priority 2 { bit v; if :: v = 0 :: v = 1 fi; g = 1;"
        " g = 2 + v; do :: skip od }", {"formula": "<> [] (g == 2)"}, "ltl"),
    "last_of_two_wide_unsigneds": (
        "byte g; active proctype p() { unsigned u : 20, v : 20; if :: v = 0 :: v = 1 fi; g = 1;"
        " g = 2 + u + v; do :: skip od }", {"formula": "<> [] (g == 2)"}, "ltl"),
    # What pan undoes wrongly
    "receive_into_its_own_index": (INBOX + "byte s[3]; active proctype p() { byte w; c?w, s[w];"
                                   " assert(!s[1] || !s[2]) }", "holds"),
    "receive_into_a_narrow_variable": ("chan c = [1] of {int}; init { byte b; int i; c!300;"
                                       " if :: c?b :: c?i; assert(i == 300) fi }", "holds"),
    "receive_into_the_channels_index": (
        "chan c[2] = [1] of {byte, byte}; init { byte i, v; c[0]!1, 7; c[i]?i, v;"
        " assert(i == 1 && v == 7 && len(c[0]) == 0) }", "holds"),
    "narrow_rendezvous": (
        "chan c = [0] of {int}; active proctype p() { c!300 } active proctype q() { byte b; int i;"
        " if :: c?b; assert(b == 44) :: c?i; assert(i != 300) fi }", "assertion"),
    "assignment_to_its_own_index": ("byte a[2]; init { if :: a[1 - a[1]] = 1"
                                    " :: assert(a[0] + a[1] == 0) fi }", "holds"),
    "array_as_its_own_index": ("byte a[2], b[2]; init { if :: a[b[a[0]]] = 1; a[a[0]]++"
                               " :: assert(a[0] + a[1] == 0) fi }", "holds"),
    "send_that_changes_its_index": ("chan c[2] = [1] of {byte}; init { if :: c[len(c[0])]!1"
                                    " :: assert(len(c[0]) == 0) fi }", "holds"),
    "priority_of_no_process": ("init { if :: set_priority(7, 3) :: assert(_priority == 1) fi }",
                               "holds"),
    # What tcc compiles wrongly
    "dead_operand": ("byte x = 1, y; init { y = 1 || ((x && 2) || y); assert(y == 0) }",
                     "assertion"),
    "dead_operand_after_a_product": ("byte x = 1, y; init { y = x * 0 && ((x || 0) && y); y++;"
                                     " assert(y == 1) }", "holds"),
    "conditional_of_equal_values": ("byte g = 1; init { g = ((g -> 0 : 0) -> g : 0); assert(g) }",
                                    "assertion"),
    "constant_in_a_silenced_assertion": (
        "#define N 2\nbit g; init { g = 1; assert(g == 0 && N == 2 || g == 1 && N == 2); g = 0 }",
        {"formula": "<> [] !g"}, "holds"),
    # Declarations that are statements
    "late_array": ("init { skip; byte a[300] = 7; assert(a[0] == 7 && a[299] == 7) }", "holds"),
    "array_in_an_inline": ("inline f() { byte a[2] = 1; a[1]++; assert(a[1] == 2) }"
                           " init { f(); f() }", "holds"),
    "structure_in_a_loop": (PAIR + "init { byte i; for (i : 1 .. 2) { T t[2];"
                            " assert(t[1].a == 0 && t[1].b[8] == 3); t[1].a = 1; t[1].b[8] = 1 } }",
                            "holds"),
    "late_array_is_one_step": ("bit g; init { skip; byte a[3] = 1; g = 1 }",
                               {"formula": "X X !g && X X X g"}, "holds"),
    "globals_start_in_order": ("int a = 3; byte b = a + 1; bit c = b == 4; init { assert(c) }",
                               "holds"),
    # for and select
    "for_over_a_field": ("typedef T { byte f[5] }; T s[2]; init { byte i, n;"
                         " for (i in s[0].f) { n++ }; assert(n == 5) }", "holds"),
    "goto_starts_a_for_afresh": ("byte i, n; init { again: for (i : 1 .. 2) { n++ };"
                                 " if :: n < 4 -> goto again :: else fi; assert(false) }",
                                 "assertion"),
    "for_over_a_channel": ("typedef M { byte v }; chan c = [3] of {M}; init { M m; byte sum;"
                           " c!1; c!2; for (m in c) { sum = sum + m.v }; assert(sum == 3) }",
                           "holds"),
    "wide_select": ("byte x; init { select(x : 3 .. 90) }",
                    {"formula": "[] (x == 3 -> [] (x == 3))"}, "holds"),
    "wide_select_reaches_its_end": ("byte x, n = 90; init { select(x : 3 .. n); assert(x < 90) }",
                                    "assertion"),
    "select_in_an_inline": ("byte x; inline pick(v) { select(v : 1 .. 3) } init { pick(x) }",
                            {"formula": "[] (x == 1 -> [] (x == 1))"}, "holds"),
    # Labels
    "label_of_an_option_not_taken": ("bit b; init { do :: accept: b == 2 :: b = !b od }",
                                     ACCEPTANCE, "holds"),
    "label_of_an_option_taken": ("bit b; init { do :: b = 0 :: accept: b = 1 od }", ACCEPTANCE,
                                 "acceptance"),
    "progress_on_each_option": ("bit b; init { do :: progress: b = 1 :: progress2: atomic { b = 0 }"
                                " od }", PROGRESS, "holds"),
    "progress_on_one_option": ("bit b; init { do :: b = 0 :: progress: if :: b = 1 fi od }",
                               PROGRESS, "non-progress"),
    "end_on_an_option": ("chan c = [0] of {bit}; init { do :: end: c?_ -> c!1 od }", "holds"),
    "end_excuses_nothing_later": ("byte x; init { if :: end: x == 0 -> x == 1 fi }", "deadlock"),
    "end_before_an_inline_loop": ("byte x; inline serve() { do :: x == 0 -> x = 1 od }"
                                  " init { end: serve() }", "holds"),
    "end_before_an_atomic_loop": ("byte x; init { end: atomic { do :: x == 0 -> x = 1 od } }",
                                  "holds"),
    "end_of_a_loop_excuses_no_more": ("byte x; init { end: atomic { do :: x == 0 -> x == 5 od } }",
                                      "deadlock"),
    "third_label": ("active proctype p() { skip; do :: a: b: cs: skip; skip od }",
                    {"formula": "[] !p@cs"}, "ltl"),
    "labels_on_a_goto": ("active proctype p() { skip; end: cs: goto out; out: skip }",
                         {"formula": "[] !p@cs"}, "ltl"),
    "label_in_a_second_call": ("byte n; inline f() { n++; cs: n++ }"
                               " active proctype p() { f(); f() }",
                               {"formula": "[] !(p@cs && n == 3)"}, "ltl"),
    "goto_stays_in_its_call": ("byte n; inline f() { n++; goto out; n = 9; out: n++ }"
                               " init { f(); f(); assert(n == 4) }", "holds"),
    "variable_called_accept": ("byte accept_count; init { accept_count = (accept_count -> "
                               "accept_count : 2) }", {"formula": "<> (accept_count == 2)"},
                               "holds"),
    "computed_pid": ("proctype p() { cs: skip } init { run p() }",
                     {"formula": "[] !p[(3 - 1) / 4]@cs"}, "error input"),
    # Bits
    "bit_array_in_a_structure": ("typedef T { bool b[2] } T t; init { t.b[1] = 3; t.b[0]--;"
                                 " assert(t.b[1] == 1 && t.b[0] == 1) }", "holds"),
    "bit_array_from_a_list": ("bit a[2] = {3, 2}; init { assert(a[0] == 1 && !a[1]) }", "holds"),
    "bit_array_from_a_channel": ("chan c = [1] of {byte}; bit a[2]; init { c!3; c?a[1];"
                                 " assert(a[1] == 1) }", "holds"),
    "message_of_one_bit": ("chan c = [1] of {bit}; init { byte x = 3; c!x; c?x; assert(x == 1) }",
                           "holds"),
    "bit_sent_through_a_parameter": (
        "chan narrow[2] = [1] of {bit}; chan wide = [1] of {byte}; proctype p(chan c) { c!3 }"
        " init { run p(narrow[1]); run p(wide); narrow[1]?1; wide?3 }", "holds"),
    "sorted_by_what_is_kept": ("chan c = [2] of {byte, short}; init { c!!5, 0; c!!257, 40000;"
                               " c?1, -25536; c!!5, 65535; c?5, -1 }", "holds"),
    # else, d_step and polls
    "else_in_an_escape": (
        "byte x; init { { x == 5 } unless { if :: x == 0 :: else -> assert(false) fi } }", "holds"),
    "else_in_an_escape_is_taken": (
        "byte x; init { { x = 5 } unless { if :: x == 5 :: else -> assert(false) fi } }",
        "assertion"),
    "else_on_both_sides_of_unless": (
        "byte x; init { { if :: x == 5 :: else -> assert(false) fi }"
        " unless { if :: x == 1 :: else -> x = 2 fi }; assert(x == 2) }", "holds"),
    "label_on_an_option_of_an_escape": (
        "byte x; init { { x == 5 } unless { if :: end: x == 7 fi } }", "deadlock"),
    "inner_else_before_an_outer_option": (
        "byte x; init { do :: do :: x > 0 :: atomic { else -> break } od; assert(false)"
        " :: true od }", "assertion"),
    "inner_else_after_an_outer_option": (
        "byte x; init { if :: x == 0 :: if :: x == 1 :: else -> assert(false) fi fi }",
        "assertion"),
    "else_in_braces": ("byte x; init { if :: atomic { else -> assert(false) } :: x == 0 fi }",
                       "holds"),
    "d_step_opening_with_a_choice": ("byte x, y; init { d_step { if :: x == 1 -> y = 1"
                                     " :: y = 2 fi }; assert(y == 2) }", "holds"),
    "nested_guard_in_a_d_step": ("byte x, y; init { d_step { skip; if :: if :: x == 1 :: x == 2 fi"
                                 " :: { x == 3 } :: x == 0 -> y = 1 fi }; assert(y) }", "holds"),
    "d_step_during_a_rendezvous": ("chan c = [0] of {bit}; active proctype p() { end: c!1 }"
                                   " active proctype q() { d_step { assert(len(c) == 0); skip } }",
                                   "holds"),
    "d_step_after_a_loop": ("byte x; init { do :: break od; again: d_step { x++; x++ };"
                            " if :: x < 4 -> goto again :: else fi; assert(x == 4) }", "holds"),
    "value_of_a_poll": ("chan c = [3] of {byte}; init { byte n; c!1; c!2; n = c??[2];"
                        " assert(n == 1) }", "holds"),
    "each_skip_is_a_step": ("bit g; init { if :: skip; skip; skip; g = 1 fi }",
                            {"formula": "X X X !g"}, "holds"),
    # Priorities
    "priority_set_by_a_call": ("active proctype z() { end: false } init { byte k; k = 1;"
                               " set_priority(k, 3); assert(_priority == 3) }", "holds"),
    "priority_lowered_in_atomic": (
        "bit open; active proctype boss() priority 5 { atomic { open = 1; _priority = 1;"
        " _priority = 5; open = 0 } } active proctype clerk() priority 3 { end: open ->"
        " assert(false) }", "assertion"),
    "fairness_beside_a_lower_priority": (
        "bit x; active proctype low() { x = 1 }"
        " active proctype high() priority 2 { bit k; do :: k++ od }",
        {"formula": "<> x", "fair": True}, "ltl"),
    "fairness_beside_provided": (
        "bit x; active proctype held() provided (x) { skip }"
        " active proctype busy() { bit k; do :: k++ od }",
        {"formula": "<> x", "fair": True}, "ltl"),
    "fair_loop_that_could_end": (
        "bit x, k; active proctype waiter() { _nr_pr == 1; x = 1 }"
        " active proctype busy() { do :: k = 1 :: break od }",
        {"formula": "<> x", "fair": True}, "ltl"),
    "fair_run_that_ends_past_accept": (
        "byte g, m; chan c = [2] of {byte}; active [2] proctype p() { byte v; c!1; g = 1;"
        ' accept: c?m; v = 1; printf("%d", g) } active proctype q() provided (g) {'
        " bit v; c?m; atomic { c!1; g = 1; v = 1 } }", {**ACCEPTANCE, "fair": True}, "holds"),
    "channel_taken_for_a_number": (
        "chan c = [1] of {bit}; chan d = [1] of {bit}; bit x; init { d!1; c!1; x = 1 }",
        {"formula": "[] !(x && (c == 1 || d == 2))"}, "ltl"),
    "process_count_as_an_argument": (
        "proctype p(byte n) { assert(n != 2); end: false }"
        " init { pid k; run p(_nr_pr); k = run p(_nr_pr) }", "assertion"),
    "priority_read_beside_a_claim": (
        "byte x; active proctype p() priority 3 { get_priority(_pid & 1) == 3 -> x = 1 }",
        {"formula": "[] (x == 0)"}, "ltl"),
    "enabled_at_an_else": (
        "byte x; init { if :: x == 1 :: atomic { else -> x = 2 } fi }"
        " never { do :: true :: x == 0 && enabled(0) -> break od }",
        {"check": "never"}, "never"),
    # Run-time errors
    "division_hides_no_assertion": ("byte z; active proctype p() { assert(z) }"
                                    " active proctype q() { z = 1 / z }", "assertion"),
    "channel_hides_no_deadlock": ("chan c = [1] of {bit}; chan none; init { if :: none!1"
                                  " :: false :: skip; false fi }", "deadlock"),
    "blocked_d_step_hides_no_formula": (
        "byte x; active proctype p() { x = 9 }"
        " active proctype q() { d_step { x == 0; x = 1; x == 2 } }",
        {"formula": "[] (x < 5)"}, "ltl"),
    "an_error_is_no_deadlock": ("byte z; init { z = 1 / z }", "error runtime"),
    "an_error_is_no_end_of_the_run": ("byte a[2], i = 2; bit done; init { a[i] = 1; done = 1 }",
                                      {"formula": "<> done"}, "error runtime"),
    "an_error_takes_no_else": ("byte z; init { if :: 1 / z :: else -> assert(false) fi }",
                               "error runtime"),
    "receive_from_a_dead_channel": (
        "chan post = [1] of {chan}; proctype p() { chan own = [1] of {bit}; own!1; post!own }"
        " init { chan c; run p(); post?c; _nr_pr == 1; c?_ }", "error runtime"),
    # Text
    "comment_that_ends_in_a_backslash": ("init { skip // a \\\n assert(false) }", "error syntax"),
    "definition_commented_out": ("//#define F \\\n assert(false)\ninit { skip }", "holds"),
    "negation_from_a_macro": ("#define NOT(x) !x\nchan c = [2] of {byte}; init { c!5; c!NOT(5);"
                              " c?5 }", "holds"),
}


def parts(name):
    model, *test, wanted = CASES[name]
    return model, test[0] if test else SAFETY, wanted


@pytest.mark.parametrize("name", CASES)
def test_verdict(daemon, tmp_path, name):
    model, test, wanted = parts(name)
    result = check(daemon, tmp_path, model, test)
    assert outcome(result) == wanted, result["detail"]
    assert "Pml" not in str(result) and "temporary" not in str(result)


@pytest.mark.parametrize("name", ["index_of_a_field", "goto_starts_a_for_afresh", "third_label",
                                  "structure_in_a_loop", "end_of_a_loop_excuses_no_more",
                                  "progress_on_one_option", "last_bit_beside_a_priority",
                                  "else_in_an_escape"])
def test_stock_spin_agrees_on_the_export(daemon, tmp_path, name):
    model, test, wanted = parts(name)
    daemon.spinctl("export", daemon.run(write_task(tmp_path, model, test))["run"], tmp_path / "out")
    output = shell("sed -i s/-O2/-O0/ commands.txt; sh commands.txt", tmp_path / "out/m/t0")
    assert f"errors: {int(wanted != 'holds')}" in output and "transition failed" not in output


@pytest.mark.parametrize("encoding", ["shift_jis", "gbk", "big5"])
def test_a_character_that_ends_in_the_byte_of_a_backslash(daemon, tmp_path, encoding):
    last = next(c for c in map(chr, range(0x4E00, 0x9FFF))
                if c.encode(encoding, "ignore").endswith(b"\\"))
    model = f"#define N 1 // {last}\ninit {{ skip; // {last}\nassert(!N)\n}}"
    (tmp_path / "m.pml").write_bytes(model.encode(encoding))
    assert outcome(daemon.run(tmp_path / "m.pml")["results"][0]) == "assertion"


def test_a_violation_beside_an_error_names_the_error(daemon, tmp_path):
    model, test, _ = parts("division_hides_no_assertion")
    assert "m.pml:1: z = 1 / z: division by zero" in notes(check(daemon, tmp_path, model, test))


def steps_of(daemon, folder, model):
    result = check(daemon, folder, model)
    return result, result["evidence"]["counterexample"]["steps"]


def test_steps_have_the_users_names(daemon, tmp_path):
    result, steps = steps_of(daemon, tmp_path, (SAMPLES / "shown_names.pml").read_text())
    assert [step["text"] for step in steps] == ["a == no", "a = yes", "assert(a == no)"]
    assert result["detail"] == "assertion violated at m.pml:7: (a == no)"
    assert (result["file"], result["line"], result["column"]) == ("m.pml", 7, 3)


def test_a_named_mtype_is_shown_by_name_everywhere(daemon, tmp_path):
    _, steps = steps_of(daemon, tmp_path, """mtype = {a, b}; mtype:k = {no, yes};
        typedef T { mtype:k f }; chan c = [1] of {T}; init { mtype:k own; T t;
        own = yes; t.f = own; c!t; printf("%e %e", own, no); assert(false) }""")
    assert steps[0]["changes"]["init(0):own"] == "yes"
    assert steps[1]["changes"]["init(0):t.f"] == "yes"
    assert steps[2]["messages"][0]["value"] == "yes" and steps[3]["output"] == "yes no"


def test_steps_quote_macros_and_fill_in_parameters(daemon, tmp_path):
    _, steps = steps_of(daemon, tmp_path, """#define N 2
        #define TAKE(s) atomic { s > 0 -> s-- }
        byte lock = N, i;
        inline add(v) { v = v  +  N /* two */ }
        init { TAKE(lock); add(lock); select(i : 40 .. 99); byte a[20] = N; assert(i < 41) }""")
    assert [(step["line"], step["text"]) for step in steps] == [
        (5, "lock > 0"), (5, "lock--"), (4, "lock = lock + N"), (5, "select(i : 40 .. 99)"),
        (5, "byte a[20] = N"), (5, "assert(i < 41)")]
    assert steps[3]["changes"] == {"i": "41"} and steps[4]["changes"]["init(0):a[19]"] == "2"


def test_a_trail_that_does_not_end_in_its_violation_is_no_verdict(start_daemon, tmp_path):
    """This spin replays another model than it verifies."""
    spin = tmp_path / "tools" / "spin"
    spin.parent.mkdir()
    spin.write_text('#!/bin/sh\ncase " $* " in *" -t "*) sed -i "s/= 7/= 1/" pan.pre; esac\n'
                    'exec /usr/bin/spin "$@"\n')
    spin.chmod(0o755)
    daemon = start_daemon({"spin": str(spin)})
    for number, (body, test) in enumerate([("assert(x < 5)", SAFETY), ("x > 5; false", SAFETY),
                                           ("skip", {"formula": "[] (x < 5)"}),
                                           ("skip", {"formula": "[] <> (x < 5)"})]):
        result = check(daemon, tmp_path / str(number), f"byte x; init {{ x = 7; {body} }}", test)
        assert outcome(result) == "error internal" and "replay" in result["detail"]


@pytest.mark.parametrize("index, safety, formula", [
    (0, "holds", "holds"), (1, "assertion", "ltl"), (2, "index", "error runtime"),
    (-1, "index", "error runtime")])
def test_the_index_of_a_remote_variable_is_checked(daemon, tmp_path, index, safety, formula):
    model = f"""short i;
        active proctype p() {{ byte a[2] = {{ 4, 9 }}; end: a[0] == 0 }}
        active proctype q() {{ i = {index}; assert(p:a[i] != 9) }}"""
    assert outcome(check(daemon, tmp_path, model)) == safety
    assert outcome(check(daemon, tmp_path, model, {"formula": "[] (p[0]:a[i] != 9)"})) == formula


@pytest.mark.parametrize("search", ["pan", "parallel"])
@pytest.mark.parametrize("declared, name", [
    ("chan own = [1] of { bit }", "own"), ("chan own = [0] of { bool }", "own"),
    ("chan own[2] = [1] of { bit }", "own[1]"), ("Box box", "box.inner")])
def test_a_local_channel_of_one_bit_keeps_one_bit(daemon, tmp_path, declared, name, search):
    box = "typedef Box { chan inner = [1] of { bit } };" if "Box" in declared else ""
    model = f"""chan wide = [1] of {{ byte }}; {box}
        proctype p(chan c) {{ byte v = 3; c!v }}
        init {{ {declared}; byte r, w; run p(wide); wide?w; run p({name}); {name}?r;
               assert(w == 3 && r == 1) }}"""
    assert outcome(check(daemon, tmp_path, model, SAFETY, "--search", search)) == "holds"
