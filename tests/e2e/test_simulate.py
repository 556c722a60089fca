"""`spinctl simulate`: random runs, chosen steps, and going on from a counterexample."""

import json
import re

import pytest

from cases import random_case
from courses import write_files
from promela_tools import SAFETY, check, write_task
from tree import text

RACE = """byte x;
active [2] proctype p() { byte t; t = x; x = t + 1; printf("%d saw %d\\n", _pid, t) }"""
SERVER = """mtype = { ask, stop }; chan c = [0] of { mtype }; chan log = [1] of { byte }; byte n;
active proctype server() {
    do
    :: c?ask -> atomic { n++; log!n }
    :: c?stop -> break
    :: n > 5 -> skip
    od
}
active proctype client() { c!ask; log?_; c!stop }"""


def model_at(folder, model):
    return write_files(folder, {"m.pml": model}) / "m.pml"


def simulate(daemon, *args):
    done = daemon.spinctl("simulate", "--json", *args)
    run = json.loads(done.stdout)
    assert done.returncode == {True: 0, False: 1, None: 2}[run.get("actual")]
    return run


def steps_of(run):
    return run["evidence"]["counterexample"]["steps"]


def last_values(run, count=None):
    values = dict(run["evidence"]["counterexample"].get("initial", {}))
    for step in steps_of(run)[:count]:
        values.update(step.get("changes", {}))
    return values


def dialogue(daemon, commands, *args):
    """What was printed after each prompt."""
    done = daemon.spinctl("simulate", "-i", *args, input="".join(f"{c}\n" for c in commands))
    return done.stdout.split("simulate> ")


def offered(screen):
    return re.findall(r"^ +\d+\) (\S+) +\S+ +(.*)$", screen, re.M)


def test_hello_world_is_seen(daemon, tmp_path):
    model = model_at(tmp_path, 'init { printf("Hello, "); printf("world %d\\n\\x1b[2J", 6 * 7) }')
    done = daemon.spinctl("simulate", model)
    assert done.returncode == 0 and "\n  Hello, world 42\n" in done.stdout
    assert "every process has ended" in done.stdout and "\x1b" not in done.stdout
    assert daemon.spinctl("simulate", model, "--output").stdout.startswith("Hello, world 42\n")
    assert daemon.json("runs")["runs"] == []


def test_a_seed_repeats_its_run_and_seeds_differ(daemon, tmp_path):
    model = model_at(tmp_path, RACE)
    runs = [simulate(daemon, model, "--seed", seed) for seed in range(16)]
    assert {last_values(run)["x"] for run in runs} == {"1", "2"}
    free = simulate(daemon, model)
    assert steps_of(simulate(daemon, model, "--seed", free["seed"])) == steps_of(free)


def test_an_endless_run_stops_and_says_so(daemon, tmp_path):
    model = model_at(tmp_path, "int x; init { do :: x++ od }")
    assert last_values(simulate(daemon, model, "--steps", 7)) == {"x": "7"}
    assert "stopped after 1000 steps" in daemon.spinctl("simulate", model).stdout
    assert "from 0 to 100000" in simulate(daemon, model, "--steps", 10**9)["detail"]


def test_messages_are_charted(daemon, tmp_path):
    shown = daemon.spinctl("simulate", model_at(tmp_path, SERVER)).stdout
    assert re.search(r"\|<-+\+ +c\?ask", shown) and re.search(r"\+-+>\| +log\?1", shown)


@pytest.mark.parametrize("body, kind, words", [
    ("x = 3; assert(x < 3)", "assertion", "x is 3"), ("x == 1", "deadlock", "x is 0"),
    ("x = 2; a[x] = 1", "index", r"a\[2\]"), ("x = 1; x = 1 / a[x]", "runtime", r"a\[1\] is 0"),
    ("x = ", "syntax", "expected"), ("chan c; c!1", "syntax|runtime", "initialised")])
def test_a_run_fails_as_a_search_would(daemon, tmp_path, body, kind, words):
    model = f"byte x, a[2];\ninit {{ {body} }}"
    run = simulate(daemon, model_at(tmp_path, model))
    assert re.fullmatch(kind, run["kind"]) and re.search(words, json.dumps(run))
    assert run["detail"] == check(daemon, tmp_path, model)["detail"]


def test_macros_and_includes_are_read(daemon, tmp_path):
    write_files(tmp_path, {"n.h": "byte n = N;"})
    model = model_at(tmp_path, '#include "n.h"\ninit { n++ }')
    assert last_values(simulate(daemon, model, "-D", "N=4")) == {"n": "5"}
    assert "one value" in simulate(daemon, model, "-D", "N=4,5")["detail"]


def test_only_promela_is_simulated(daemon, tmp_path):
    spec = write_files(tmp_path, {"A.tla": "---- MODULE A ----\n===="}) / "A.tla"
    assert "no Promela" in simulate(daemon, spec)["detail"]
    assert "is a folder" in daemon.spinctl("simulate", tmp_path).stderr


def test_the_user_chooses_and_goes_back(daemon, tmp_path):
    screens = dialogue(daemon, [1, 2, "b", "v", "b", 9, "what", "r 20", "o", "b", "b"],
                       model_at(tmp_path, RACE))
    assert offered(screens[0]) == offered(screens[5]) == [("p(0)", "t = x"), ("p(1)", "t = x")]
    assert offered(screens[1]) == offered(screens[3]) == [("p(0)", "x = t + 1"), ("p(1)", "t = x")]
    assert "x = 0" in screens[4] and "no step 9" in screens[6] and "q: quit" in screens[7]
    assert "every process has ended" in screens[8] and screens[9].count(" saw ") == 2
    assert offered(screens[10]) and "back at step 5" in screens[11]


def test_blocked_steps_say_why(daemon, tmp_path):
    screens = dialogue(daemon, [1, 1], model_at(tmp_path, SERVER))
    assert re.search(r"client\(1\) +m.pml:9 +c!ask +with +server\(0\) +m.pml:4 +c\?ask", screens[0])
    assert re.search(r"n > 5 +is false, as n is 0", screens[0])
    assert re.search(r"log\?_ +cannot run, as log is empty", screens[1])
    assert offered(screens[2]) == [("server(0)", "log!n")]


@pytest.mark.parametrize("model, offers, why", [
    ("byte x; active proctype a() { atomic { x++; x++ } } active proctype b() { x = 7 }",
     ["x++"], "a(0) is inside an atomic"),
    ("byte x; active proctype a() { atomic { x++; x == 7 } } active proctype b() { x = 7 }",
     ["x = 7"], "x is 1"),
    ("byte x; init { x++; { x = 5 } unless { x == 1 } }", ["x == 1"], "escape"),
    ("byte x; init { x++; if :: timeout :: x == 1 fi }", ["x == 1"], "something else can run"),
    ("byte x; init { x++; if :: timeout :: x == 2 fi }", ["timeout"], "x is 1"),
    ("byte x; init { x++; if :: else :: x == 1 fi }", ["x == 1"], "another option can"),
    ("byte x; active proctype a() priority 2 { x++; x++ } active proctype b() { x = 7 }",
     ["x++"], "priority"),
    ("byte x; active proctype a() provided (x == 0) { x++; x++ } active proctype b() { x = 7 }",
     ["x = 7"], "`provided` clause is false, as x is 1"),
    ("byte x; init { x++; if :: d_step { x == 1; x = 2 } :: x == 2 fi }",
     ["d_step { x == 1 ... }"], "x is 1")])
def test_what_can_run_follows_the_rules_of_the_search(daemon, tmp_path, model, offers, why):
    screen = dialogue(daemon, [1], model_at(tmp_path, model))[1]
    assert [what for _, what in offered(screen)] == offers and why in screen


def test_a_failing_step_can_be_taken_back(daemon, tmp_path):
    model = model_at(tmp_path, "byte x; init { if :: x = 1 / x :: assert(x) :: x++ fi }")
    screens = dialogue(daemon, [1, "b", 2, "b", 3], model)
    assert "division by zero" in screens[1] and "assertion violated" in screens[3]
    assert len(offered(screens[2])) == len(offered(screens[4])) == 3 and "x = 1" in screens[5]


def test_a_counterexample_is_a_place_to_start(daemon, tmp_path):
    model = "byte x; init { x = N; assert(x == 0); if :: x = 9 :: x = 2 fi; x++ }"
    run = daemon.run(write_task(tmp_path, model, {"formula": "[] (x != 10)",
                                                  "defines": {"N": 4}}))["run"]
    (tmp_path / "m.pml").write_text("spoilt")
    assert last_values(simulate(daemon, run, "m/t0", "--at", 1, "--steps", 0)) == {"x": "4"}
    screens = dialogue(daemon, ["b", 2, 1], run, "m/t0", "--at", 3)
    assert "x = 9" in screens[0]
    assert "only 4 steps" in daemon.spinctl("simulate", run, "m/t0", "--at", 5).stderr


def test_a_test_that_holds_has_no_place_to_start(daemon, tmp_path):
    run = daemon.run(write_task(tmp_path, RACE, SAFETY))["run"]
    assert "no counterexample" in daemon.spinctl("simulate", run, "m/t0").stderr


@pytest.mark.parametrize("seed", range(8))
def test_simulation_agrees_with_the_search(daemon, tmp_path, seed):
    questions = random_case(seed)[1]
    for i, question in enumerate(questions):
        test = {"ltl": question.name} if question.check == "ltl" else {"check": question.check}
        write_task(tmp_path, text(question.model), test, name=f"m{i}")
    run = daemon.run(tmp_path)
    for result in run["results"]:
        if result["actual"] is False:
            name = f"{result['task']}/t0"
            found = daemon.show(run["run"], name)
            followed = simulate(daemon, run["run"], name, "--steps", 0)
            assert "counterexample" in followed["evidence"], followed["detail"]
            assert last_values(followed) == last_values(found)
            assert result["kind"] not in ("assertion", "deadlock") or (
                followed["detail"] == result["detail"])
    for attempt in range(3):
        walked = simulate(daemon, tmp_path / "m0.pml", "--seed", attempt, "--steps", 60)
        expected = None if questions[0].holds else "deadlock"
        assert walked.get("kind") in (None, expected, run["results"][0]["kind"]), walked["detail"]
