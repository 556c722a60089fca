"""Trace tasks: verdicts, evidence, limits and broken tools."""

import json
import shutil

import pytest
from trace_tasks import EXAMPLES, long_task, make_task, reset_task, save, some_stays_task

MODES = pytest.mark.parametrize("mode", [(), ("--direct",)], ids=["spin", "direct"])


def statuses(report):
    return [result["status"] for result in report["results"]]


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


@MODES
def test_examples_pass_and_fail_when_flipped(daemon, tmp_path, mode):
    count = 0
    for path in EXAMPLES.glob("*.json"):
        task = json.loads(path.read_text(encoding="utf-8"))
        for test in task["tests"]:
            test["expected"] = not test["expected"]
            count += 1
        save(tmp_path / "flipped", task, path.stem)
    report, flipped = daemon.run(EXAMPLES, *mode), daemon.run(tmp_path / "flipped", *mode)
    assert (report.exit_status, statuses(report)) == (0, ["PASS"] * count)
    assert (flipped.exit_status, statuses(flipped)) == (1, ["FAIL"] * count)


def test_without_tcc(start_daemon):
    assert start_daemon(config={"quick_cc": None}).run(EXAMPLES).exit_status == 0


def test_violation_says_where_it_breaks(daemon, tmp_path):
    report = daemon.run(save(tmp_path, reset_task()))
    held, violated = report["results"]
    assert (held["actual"], held["kind"]) == (True, None)
    assert (violated["actual"], violated["kind"]) == (False, "ltl")
    assert violated["detail"] == "at t=1 `a` holds but `X !a` does not: `a` holds at t=2"
    assert daemon.show(report["run"], "task/twice")["evidence"]["trace"] == {
        "length": 4,
        "loop": 3,
        "moment": 1,
        "rows": [
            {"label": "a", "predicate": True, "values": "0110"},
            {"label": "!a", "values": "1001"},
            {"label": "X !a", "values": "0011"},
            {"label": "a -> X !a", "values": "1011"},
            {"label": "[] (a -> X !a)", "values": "0011"},
        ],
    }
    assert "moment" not in daemon.show(report["run"], "task/once")["evidence"]["trace"]


def test_reading_is_given_only_where_it_could_surprise(daemon, tmp_path):
    save(tmp_path / "tasks", reset_task(), "plain")
    save(tmp_path / "tasks", make_task("a b c", "a -> b -> c", t=("000", False)), "chain")
    report = daemon.run(tmp_path / "tasks")
    assert report.exit_status == 0
    assert daemon.show(report["run"], "chain/t")["evidence"]["reading"] == "(a -> b) -> c"
    assert "reading" not in daemon.show(report["run"], "plain/once")["evidence"]


def test_direct_needs_no_spin_and_says_so(start_daemon, tmp_path):
    daemon = start_daemon(config={"spin": "/nonexistent/spin"})
    path = save(tmp_path, reset_task())
    report = daemon.run(path, "--direct")
    assert statuses(report) == ["PASS", "PASS"]
    assert all("without SPIN" in result["detail"] for result in report["results"])
    assert statuses(daemon.run(path)) == ["ERROR"]


@MODES
def test_long_trace_keeps_a_window_round_the_violation(daemon, tmp_path, mode):
    report = daemon.run(save(tmp_path, long_task(100_000)), *mode)
    assert statuses(report) == ["PASS", "PASS"]
    trace = daemon.show(report["run"], "task/bad")["evidence"]["trace"]
    values = trace["rows"][0]["values"]
    assert (trace["length"], trace["moment"]) == (100_000, 99_997)
    assert len(values) <= 2000
    assert values[trace["moment"] - trace["first"]:] == "110"


@MODES
def test_64_predicates_with_an_exponential_automaton(daemon, tmp_path, mode):
    assert statuses(daemon.run(save(tmp_path, some_stays_task()), *mode)) == ["PASS", "PASS"]


def test_table_of_a_huge_formula_is_bounded(daemon, tmp_path):
    names = [f"p{i}" for i in range(200)]
    formula = " && ".join(f"[] ({name} -> X !{name})" for name in names)
    report = daemon.run(save(tmp_path, make_task(" ".join(names), formula, t=("1" * 200, True))))
    evidence = daemon.show(report["run"], "task/t")["evidence"]
    assert statuses(report) == ["PASS"]
    assert len(evidence["trace"]["rows"]) == 128 + 40
    assert evidence["trace"]["rows"][-1]["label"].startswith("[] (p0 -> X !p0) && ")
    assert "leaves out" in evidence["notes"][0]


def test_depth_cap_fails_only_the_deep_test(daemon, tmp_path):
    task = make_task("a", "<> a", before=("0 1", True), deep=("0 " * 200, False),
                     after=("0", False))
    path = save(tmp_path, task)
    report = daemon.run(path, "--depth", "50")
    deep = report["results"][1]
    assert (report.exit_status, statuses(report)) == (2, ["PASS", "ERROR", "PASS"])
    assert (deep["kind"], deep["actual"]) == ("limit", None)
    assert "verify stage exceeded its depth limit of 50" in deep["detail"]
    assert daemon.run(path).exit_status == 0


BROKEN_TOOLS = {
    "silent": "exit 0",
    "failing": "exit 1",
    "hanging": "exec sleep 60",
    "rubbish": "for f in pan pan.c pan.t; do echo rubbish > $f; done; chmod +x pan",
    "always_holds": "printf '#!/bin/sh\\necho test 0 errors 0 depth 1"
    "\\necho test 1 errors 0 depth 1"
    "\\necho State-vector 1 byte, depth reached 1, errors: 0\\n' > pan; chmod +x pan",
}


@pytest.mark.parametrize("key", ["spin", "quick_cc"])
@pytest.mark.parametrize("flaw", BROKEN_TOOLS)
def test_broken_tool_gives_error_and_poisons_nothing(start_daemon, tmp_path, key, flaw):
    """The tool's own file never changes, so the toolset and its cache stay the same."""
    real = shutil.which("spin" if key == "spin" else "gcc")
    mended = tmp_path / "mended"
    tool = script(
        tmp_path / "tool",
        f'[ -e "{mended}" ] && exec {real} "$@"\n[ "$PWD" = / ] && exit\n{BROKEN_TOOLS[flaw]}',
    )
    daemon = start_daemon(config={key: tool})
    path = save(tmp_path, reset_task())
    report = daemon.run(path, *(("--timeout", "0.05") if flaw == "hanging" else ()))
    assert (report.exit_status, statuses(report)) == (2, ["ERROR"])
    assert report["results"][0]["kind"] == ("limit" if flaw == "hanging" else "internal")
    mended.touch()
    assert statuses(daemon.run(path)) == ["PASS", "PASS"]


def test_missing_compiler_names_the_cure(start_daemon, tmp_path):
    daemon = start_daemon(config={"cc": "/nonexistent/cc", "quick_cc": None})
    (result,) = daemon.run(save(tmp_path, reset_task()))["results"]
    assert result["status"] == "ERROR"
    assert "install" in result["detail"]


def test_disagreement_with_the_evaluator_is_no_verdict(start_daemon, tmp_path):
    """This compiler's verifier never leaves t=0, which is enough for its trial run."""
    compiler = script(
        tmp_path / "cc",
        '[ -e pan.m ] && sed -i "s/now.moment + 1 < current->length/0/" pan.m\n'
        '[ -e pan.m ] && sed -i "s/: current->prefix/: 0/" pan.m\n'
        'exec gcc "$@"',
    )
    report = start_daemon(config={"quick_cc": compiler}).run(save(tmp_path, reset_task()))
    assert statuses(report) == ["PASS", "ERROR"]
    assert report["results"][1]["kind"] == "internal"
    assert "disagree" in report["results"][1]["detail"]
