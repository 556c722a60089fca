"""Our own search, as users meet it."""

import os
import pty
import re
import signal
import subprocess

import pytest

from lab_server import User, needs_root
from programs import ROOT, SPINCTL, script, wait_until
from promela_tools import SAFETY, TRAPS, check, notes, outcome, write_task

PARALLEL = ("--search", "parallel")
MODELS = ROOT / "benchmarks" / "models"
ENDLESS = "int a, b = {}; active [2] proctype p() {{ do :: a++ :: b++ :: a = a + b od }}"
CUBE = """byte c[3];
    active [3] proctype p() { int pad[100];
        end: do :: d_step { c[_pid] < 60 -> c[_pid] = c[_pid] + 1 + pad[0] } od }"""
NEAR = """byte a, b, c, d, n;
    active proctype goal() {
        do :: n < 20 -> n++ :: n == 20 && a + b + c + d == 0 -> assert(false) od }
    active proctype noise() {
        do :: a = (a + 1) % 24 :: b = (b + 1) % 24 :: c = (c + 1) % 24 :: d = (d + 1) % 3 od }"""


def steps_of(result):
    return result["evidence"]["counterexample"]["steps"]


def test_each_result_says_who_searched(daemon, tmp_path):
    small = "init { skip }"
    assert check(daemon, tmp_path, small)["search"] == "pan"
    assert check(daemon, tmp_path, small, SAFETY, *PARALLEL)["search"] == "parallel"
    assert check(daemon, tmp_path, CUBE)["search"] == "parallel"
    done = daemon.spinctl("run", tmp_path / "m.pml", "--search", "fast")
    assert done.returncode == 2 and "auto, pan or parallel" in done.stderr


def test_both_searches_agree_on_the_traps(daemon):
    def outcomes(*args):
        results = daemon.run(TRAPS, "--timeout", 1, *args).by_name()
        return {name: outcome(result) for name, result in results.items()}, results
    (ours, results), pans = outcomes(*PARALLEL), outcomes("--search", "pan")[0]
    decided = [name for name in pans if "error limit" not in (ours[name], pans[name])]
    assert [ours[name] for name in decided] == [pans[name] for name in decided]
    assert len(decided) > len(pans) * 3 / 4
    assert sum(result.get("search") == "parallel" for result in results.values()) > len(results) / 3


@pytest.mark.parametrize("model, test", [
    ("chan c = [1] of { bit }; init { c!1; c?1 } trace { c!1; c?1 }", SAFETY),
    ("bit b; init { b = 1; b = 0 }", {"formula": "<> (timeout || b)"}),
    ("int n; init { atomic { do :: n < 15000 -> n++ :: n < 0 :: n == 15000 -> break od;"
     " do :: n < 30000 -> n++ :: n < 0 :: n == 30000 -> break od } }", SAFETY),
])
def test_what_it_lacks_goes_to_pan(daemon, tmp_path, model, test):
    result = check(daemon, tmp_path, model, test, *PARALLEL)
    assert (outcome(result), result["search"]) == ("holds", "pan")


def test_unreached_code_is_that_which_pan_finds(daemon, tmp_path):
    model = """chan c = [0] of { bit }; byte n;
        active proctype p() { byte i; i++; if :: i == 5 -> n = 9 :: else fi; end: c!1; n = 7 }
        active proctype q() { end: c?0; n = 8 }"""
    ours = notes(check(daemon, tmp_path, model, SAFETY, *PARALLEL))
    assert ours == notes(check(daemon, tmp_path, model))
    assert re.findall(r"n = (\d)", ours) == ["9", "7", "8"]


@pytest.mark.parametrize("error", ["a[k] = 1", "n = 1 / n", "d_step { n++; n > 9 }"])
def test_an_error_hides_no_violation(daemon, tmp_path, error):
    model = f"""byte a[2], k = 2, n, level;
        active proctype fill() {{ level = 1; level = 9 }}
        active proctype probe() {{ byte i; i++; {error} }}"""
    for formula, wanted in ("[] (level < 5)", "ltl"), ("[] (level < 10)", "error runtime"):
        assert outcome(check(daemon, tmp_path, model, {"formula": formula}, *PARALLEL)) == wanted


def test_reduction_stays_on_beside_remote_references_and_process_counts(daemon, tmp_path):
    model = """byte g; active [4] proctype p() { byte i;
        do :: i < 20 -> i++ :: else -> break od; g++; here: _nr_pr > 0 }"""
    result = check(daemon, tmp_path, model, {"formula": "[] (p[0]@here -> g > 0)"}, *PARALLEL)
    assert outcome(result) == "holds" and result["states"] < 1000


def test_channels_with_one_user_at_each_end_are_reduced(daemon, tmp_path):
    ring = (MODELS / "ring.pml").read_text().replace("xr from;", "").replace("xs to;", "")
    result = check(daemon, tmp_path, ring, {"ltl": "elects", "defines": {"N": 5}}, *PARALLEL)
    assert outcome(result) == "holds" and result["states"] < 2000


@pytest.mark.parametrize("own, other", [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_a_channel_parameter_may_be_of_either_kind(daemon, tmp_path, own, other):
    model = f"""chan c = [{own}] of {{ byte }}; chan spare = [{other}] of {{ byte }}; byte g;
        proctype sender(chan to) {{ byte i; do :: g = 1 - g; to!i; i = (i + 1) % 3 od }}
        proctype receiver(chan from) {{ byte x; do :: from?x; g = x od }}
        init {{ atomic {{ run sender(c); run receiver(c) }} }}"""
    for test, wanted in (SAFETY, "holds"), ({"formula": "[] (g != 2)"}, "ltl"):
        result = check(daemon, tmp_path, model, test, *PARALLEL)
        assert (outcome(result), result["search"]) == (wanted, "parallel")


@pytest.mark.parametrize("rival, wanted", [
    ("skip", "holds"), ("c!2", "assertion"), ("c?_", "assertion"),
    ("if :: len(c) == 1 && g == 0 -> assert(false) :: else fi", "assertion")])
def test_a_late_rival_on_a_channel_is_noticed(daemon, tmp_path, rival, wanted):
    model = f"""chan c = [3] of {{ byte }}; byte g, clock;
        active proctype sender() {{ c!0; c!1 }}
        active proctype receiver() {{ byte x; end0: c?x; assert(x == 0); g = 1 }}
        active proctype late() {{ do :: clock < 9 -> clock++ :: else -> break od; end1: {rival} }}
        active proctype reader() {{ clock < 99 }}"""
    assert outcome(check(daemon, tmp_path, model, SAFETY, *PARALLEL)) == wanted


@pytest.mark.parametrize("size, search", [("24", "parallel"), ("5", "pan")])
def test_a_near_violation_has_a_short_counterexample(daemon, tmp_path, size, search):
    result = check(daemon, tmp_path, NEAR.replace("24", size), SAFETY, "--search", search)
    assert (len(steps_of(result)), result["search"]) == (42, search)


def test_a_far_violation_is_found(daemon, tmp_path):
    model = """byte a, b, c, d; int round;
        active [2] proctype noise() { do :: a++ :: b++ :: c++ :: d = a + b + c + d od }
        active proctype main_loop() { do :: round++; assert(round < 5000 || d == 77) od }"""
    assert outcome(check(daemon, tmp_path, model, SAFETY, *PARALLEL)) == "assertion"


def test_wide_states_are_stored_compactly(start_daemon, tmp_path):
    daemon = start_daemon({"limits": {"verify": {"memory_mb": 64}}})
    result = check(daemon, tmp_path, CUBE)
    assert (outcome(result), result["states"]) == ("holds", 61 ** 3)


def test_a_state_may_be_larger_than_expected(daemon, tmp_path):
    model = "int a[30000]; init { a[29999] = 1; assert(a[29999] == 0) }"
    result = check(daemon, tmp_path, model, SAFETY, *PARALLEL)
    assert (outcome(result), result["search"]) == ("assertion", "parallel")


def test_states_that_do_not_fit_never_hold(start_daemon, tmp_path):
    daemon = start_daemon({"limits": {"verify": {"memory_mb": 24}}})
    result = check(daemon, tmp_path, ENDLESS.format(0), SAFETY, "--timeout", 5)
    assert outcome(result) == "error limit" and "memory limit of 24 MB" in result["detail"]


@pytest.mark.parametrize("search", ["auto", "pan"])
def test_a_slow_optimiser_ends_no_check(start_daemon, short_dir, search):
    slow = script(short_dir / "cc", "while :; do :; done")
    daemon = start_daemon({"cc": slow, "limits": {"compile": {"seconds": 0.5}}})
    model = "byte c[5]; active [5] proctype p() { end: do :: c[_pid] < 6 -> c[_pid]++ od }"
    assert outcome(check(daemon, short_dir / "m", model, SAFETY, "--search", search)) == "holds"


def submit_endless(submitter, folder, count):
    folder.mkdir()
    for number in range(count):
        (folder / f"endless{number}.pml").write_text(ENDLESS.format(number))
    return submitter.json("submit", folder, "--timeout", 86400)["run"]


def searches(daemon):
    return [worker["search"] for worker in daemon.json("status")["workers"] if "search" in worker]


def test_a_long_search_takes_the_idle_cores_and_shows_its_progress(start_daemon, short_dir):
    daemon = start_daemon({"jobs": 2})
    run = submit_endless(daemon, short_dir / "a", 1)
    search, = wait_until(lambda: searches(daemon))
    assert search["cores"] == 2 and search["states"] > 0 and search["depth"] > 0
    assert re.search(r"states, \S+/s, depth \d+", daemon.spinctl("status").stdout)
    assert daemon.request({"type": "wait", "run": run})["searches"][0]["cores"] == 2
    second = submit_endless(daemon, short_dir / "b", 2)
    wait_until(lambda: [search["cores"] for search in searches(daemon)] == [1, 1])
    daemon.json("cancel", second)
    wait_until(lambda: [search["cores"] for search in searches(daemon)] == [2])


def test_pan_shows_its_progress_too(start_daemon, short_dir):
    daemon = start_daemon()
    daemon.submit(write_task(short_dir / "m", ENDLESS.format(0), SAFETY), "--search", "pan")
    search, = wait_until(lambda: searches(daemon))
    assert search["states"] >= 100000 and search["depth"] > 0 and search["memory_mb"] > 0


@pytest.mark.parametrize("when", ["at once", "in its last words"])
def test_a_pan_that_aborts_in_malloc_has_crashed_and_met_no_limit(start_daemon, tmp_path, when):
    daemon = start_daemon({"embedded_c": True})
    damage = "c_code { void damage(int n) { char *volatile p = malloc(8); free(p); free(p); } }"
    body = "damage(0);" if when == "at once" else "signal(SIGINT, damage); for (;;) {}"
    result = check(daemon, tmp_path, f"{damage}\ninit {{ c_code {{ {body} }} }}", SAFETY,
                   "--timeout", 0.5)
    assert outcome(result) == "error runtime" and "pan crashed" in result["detail"]


@needs_root
def test_endless_searches_shut_nobody_out(start_daemon, short_dir):
    daemon = start_daemon({"jobs": 2})
    submit_endless(User(daemon, 61001), short_dir / "a", 3)
    before = wait_until(lambda: len(searches(daemon)) == 2 and searches(daemon))
    assert outcome(check(daemon, short_dir / "m", CUBE, SAFETY)) == "holds"
    assert all(now["states"] >= then["states"] for now, then in zip(searches(daemon), before))


def test_a_paused_search_stands_still_and_goes_on(start_daemon, short_dir):
    daemon = start_daemon({"jobs": 1})
    submit_endless(daemon, short_dir / "a", 1)
    wait_until(lambda: searches(daemon))
    urgent = daemon.submit(write_task(short_dir / "b", ENDLESS.format(9), SAFETY), "--timeout", 999)
    daemon.json("priority", urgent, "high")
    paused = wait_until(lambda: searches(daemon)[0]["rate"] == 0 and searches(daemon)[0])
    assert paused["cores"] == 0 and "paused" in daemon.spinctl("status").stdout
    daemon.json("cancel", urgent)
    wait_until(lambda: searches(daemon)[0]["states"] > paused["states"])


def test_closing_the_terminal_cancels_the_run(daemon, short_dir):
    task = write_task(short_dir / "m", ENDLESS.format(0), SAFETY)
    terminal, own = pty.openpty()
    command = [SPINCTL, "--socket", daemon.socket, "run", task, "--timeout", "999"]

    def heed_hangups():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
    with subprocess.Popen(command, stdout=own, stderr=own, env={"TERM": "xterm"},
                          preexec_fn=heed_hangups) as client:
        os.close(own)
        shown = b""
        while b" states, " not in shown:
            shown += os.read(terminal, 4096)
        os.close(terminal)
        client.send_signal(signal.SIGHUP)
    assert daemon.json("runs")["runs"][0]["state"] == "cancelled"
