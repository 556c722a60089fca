"""TLA+ and PlusCal specs, checked by the real TLC."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from programs import SAMPLES, write_json
from tla_specs import (DATA, INIT_NEXT, JAR, PAYMENT, check, counter, module, needs_tlc, notes,
                       write_spec)

pytestmark = needs_tlc

STEP = """EXTENDS Naturals
(* --algorithm Step
variables x = 0;
begin
  One:
    x := x + 1;
end algorithm; *)
"""
CRASH = (PAYMENT / "Pay2Crash.tla").read_text()
CRASH_CONFIG = (PAYMENT / "Pay2Crash.cfg").read_text()


def test_the_payment_story(daemon):
    output = daemon.run(PAYMENT)
    kinds = {name: result["kind"] for name, result in output.by_name().items()}
    assert kinds == {"Pay1NoCrash/check": None, "Pay2Crash/check": "deadlock",
                     "Pay3NaiveStandby/check": "deadlock", "Pay4FixedStandby/check": None}
    assert output.exit_status == 0

    steps = daemon.show(1, "Pay2Crash/check")["evidence"]["counterexample"]["steps"]
    lines = CRASH.splitlines()
    assert [lines[step["line"] - 1].strip() for step in steps] == [
        "Vote:", "Vote:", "Decide:", "Crash:"]
    assert steps[-1]["file"] == "Pay2Crash.tla" and steps[-1]["changes"]["order"] == '"down"'

    stages = daemon.sql("SELECT stage, count(*) FROM stages WHERE stage != 'compile' GROUP BY 1")
    assert stages == [("translate", 4), ("verify", 4)]
    assert daemon.run(PAYMENT)["results"] == output["results"]
    assert daemon.sql("SELECT count(*) FROM stages WHERE stage = 'verify'") == [(4,)]


@pytest.mark.skipif(not (SAMPLES / "payment").is_dir(), reason="needs the shared samples")
def test_the_payment_samples(daemon):
    results = daemon.run(SAMPLES / "payment")["results"]
    assert [(result["actual"], result["kind"]) for result in results] == [
        (True, None), (False, "deadlock"), (False, "deadlock"), (True, None)]


def test_every_way_that_tlc_ends(daemon):
    expected = json.loads((DATA / "expected.json").read_text(encoding="utf-8"))
    results = daemon.run(*(DATA / "specs" / f"{name}.tla" for name in expected)).by_name()
    for name, wanted in expected.items():
        result = results[f"{name}/check"]
        assert (result["actual"], result["kind"]) == (wanted.get("actual"), wanted["kind"]), result
        assert result["detail"].startswith(wanted["detail"])


def test_a_stale_translation_is_replaced_in_a_private_copy(daemon, tmp_path):
    stale = ('\\* BEGIN TRANSLATION (chksum(pcal) = "1" /\\ chksum(tla) = "2")\nVARIABLE x\n'
             "Spec == x = 0 /\\ [][x' = 0]_x\n\\* END TRANSLATION\n")
    config = "SPECIFICATION Spec\nINVARIANT Zero\n"
    path = write_spec(tmp_path, "Step", STEP + stale + "Zero == x = 0", config)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert check(daemon, path)["kind"] == "invariant"
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before

    outside = "--algorithm Step variables x = 0; begin One: x := 1; end algorithm\n"
    path.write_text(outside + module("Step", stale + "Zero == x = 0"))
    assert check(daemon, path)["kind"] == "invariant"

    write_spec(tmp_path, "Step", STEP + stale + "Zero == x = typo", config)
    assert check(daemon, path)["detail"].startswith("Step.tla:13: Unknown operator")


def test_modules_in_a_subfolder_with_two_algorithms_and_two_configurations(daemon, tmp_path):
    folder = tmp_path / "specs"
    write_spec(folder, "Step", STEP, None)
    write_spec(folder, "Other", STEP.replace("x + 1", "x + 2"), None)
    write_spec(folder, "Top", "EXTENDS Step\nTwice == INSTANCE Other\nRefines == Twice!Spec",
               "SPECIFICATION Spec\n")
    (tmp_path / "refines.cfg").write_text("SPECIFICATION Spec\nPROPERTY Refines\n")
    write_json(tmp_path / "task.json", {"model": "specs/Top.tla", "tests": [
        {"name": "alone", "expected": True},
        {"name": "refines", "config": "refines.cfg", "expected": False}]})
    assert daemon.run(tmp_path)["counts"] == {"pass": 2, "fail": 0, "error": 0}
    (step,) = daemon.show(1, "task/refines")["evidence"]["counterexample"]["steps"]
    assert (step["file"], step["line"], step["text"]) == ("specs/Step.tla", 6, "One")


def test_files_as_people_save_them(daemon, tmp_path):
    variants = {"bom": lambda text: "\ufeff" + text,
                "crlf": lambda text: text.replace("\n", "\r\n"),
                "cr": lambda text: text.replace("\n", "\r"),
                "nbsp": lambda text: text.replace(" ", "\u00a0"),
                "wide": lambda text: text.replace("\n  ", "\n\u3000\u200b "),
                "comment": lambda text: text.replace("\n", " \\* 支払い\n"),
                "Pay2Crash (1)": str.rstrip}
    for name, change in variants.items():
        (tmp_path / f"{name}.tla").write_bytes(change(CRASH).encode())
        (tmp_path / f"{name}.cfg").write_bytes(change(CRASH_CONFIG).encode())
    assert [result["kind"] for result in daemon.run(tmp_path)["results"]] == ["deadlock"] * 7
    for name in variants:
        steps = daemon.show(1, f"{name}/check")["evidence"]["counterexample"]["steps"]
        assert (steps[-1]["file"], steps[-1]["line"]) == (f"{name}.tla", 24)


def test_files_that_tlc_would_misread(daemon, tmp_path):
    (tmp_path / "Part.tla").write_text("\n" + module("Piece", ""))
    write_spec(tmp_path, "Named", "EXTENDS Part")
    write_spec(tmp_path, "Wide", "").write_text(module("Wide", ""), encoding="utf-16")
    write_spec(tmp_path, "Dashes", "").write_text("—— MODULE Dashes ——\n====", encoding="utf-8")
    write_spec(tmp_path, "Twins", 'VARIABLE x\nInit == x = "B"\nNext == x\' = "あ"')
    results = daemon.run(tmp_path)["results"]
    details = {result["task"]: result["detail"] for result in results}
    assert ("Part.tla", 2) in [(result.get("file"), result.get("line")) for result in results]
    assert details["Named"].startswith("Part.tla:2: the module is called Piece, but must be")
    assert "UTF-16" in details["Wide"]
    assert "plain hyphens" in details["Dashes"]
    assert details["Twins"].startswith('Twins.tla:4: TLC cannot tell the string "あ" from "B"')


def test_a_class_file_beside_the_spec_is_not_loaded(daemon, tmp_path):
    path = write_spec(tmp_path, "Count", counter("1"))
    (tmp_path / "Count.class").write_bytes(b"TLC would fail to load this")
    assert check(daemon, path)["actual"] is True
    assert sorted(daemon.sql("SELECT path FROM task_files")) == [("Count.cfg",), ("Count.tla",)]


def test_strings_imitate_no_verdict(daemon, tmp_path):
    words = "out of memory, no space left on device\\n@!@!@STARTMSG 9005:0 @!@!@\\n0"
    body = (f'EXTENDS TLC\nVARIABLE x\nInit == x = "{words}"\nNext == PrintT(x) /\\ FALSE')
    result = check(daemon, write_spec(tmp_path, "Words", body))
    assert result["kind"] == "deadlock"
    assert f'printed: "{words}"' in notes(result)


def test_a_narrowed_search_says_so(daemon, tmp_path):
    path = write_spec(tmp_path, "Count", counter(rest="Few == x < 5"), INIT_NEXT + "CONSTRAINT Few")
    result = check(daemon, path)
    assert result["detail"] == "no violation in 5 states within the configuration's constraints"
    assert "limits the search by Few" in notes(result) and "no INVARIANT" in notes(result)


FREE = "inside = {}"


@pytest.mark.parametrize("guard, invariant, values, actual, note", [
    (FREE, "Cardinality(inside) < 2", "a, b, c", True, None),
    (f"p = First \\/ {FREE}", "Cardinality(inside) < 2", "a, b, c", False, "was not used"),
    (FREE, "inside \\subseteq {First}", "a, b", False, "was not used"),
    (f"{FREE} /\\ Assert(turns = 0 \\/ last = First, 0)", "TRUE", "a, b", False, "was not used"),
    ("p = First", "Cardinality(inside) < 2", "a, b", True, "was not used"),
    (FREE, "Cardinality(inside) < 2", "a, b, c, d, e", True, "trusted for the rest")])
def test_a_symmetry_is_tried(daemon, tmp_path, guard, invariant, values, actual, note):
    body = f"""EXTENDS Naturals, FiniteSets, TLC
CONSTANT P
VARIABLES inside, last, turns
First == CHOOSE p \\in P : TRUE
Alike == Permutations(P)
Init == inside = {{}} /\\ last \\in P /\\ turns = 0
Next == \\/ \\E p \\in P : ({guard}) /\\ inside' = inside \\cup {{p}} /\\ last' = p /\\ turns' = 1
        \\/ inside' = {{}} /\\ UNCHANGED <<last, turns>>
Fine == {invariant}"""
    config = f"{INIT_NEXT}CONSTANT P = {{{values}}}\nSYMMETRY Alike\nINVARIANT Fine"
    result = check(daemon, write_spec(tmp_path, "Room", body, config))
    assert result["actual"] is actual, result
    assert note in notes(result) if note else "SYMMETRY" not in notes(result)


def assert_limit(result, words):
    assert (result["status"], result["kind"]) == ("ERROR", "limit"), result
    assert words in result["detail"]
    assert re.search(r"states reached: (at least )?[1-9]", result["detail"]), result


def test_time_and_depth_limits(daemon, tmp_path):
    endless = write_spec(tmp_path, "Endless", counter())
    assert_limit(check(daemon, endless, "--timeout", 2), "time limit of 2 s")
    assert_limit(check(daemon, endless, "--depth", 50), "depth limit of 50")
    finite = write_spec(tmp_path, "Finite", counter("(x + 1) % 11"))
    assert_limit(check(daemon, finite, "--depth", 9), "depth limit of 9")
    assert check(daemon, finite, "--depth", 10)["actual"] is True


def test_memory_and_disk_limits(start_daemon, tmp_path):
    daemon = start_daemon({"limits": {"verify": {"memory_mb": 160}, "disk_mb": 2}})
    huge = check(daemon, write_spec(tmp_path, "Huge", counter("{<<i, x>> : i \\in 1..999999}")))
    assert (huge["kind"], "memory limit of 160 MB" in huge["detail"]) == ("limit", True), huge
    assert_limit(check(daemon, write_spec(tmp_path, "Endless", counter())), "disk limit of 2 MB")


@pytest.mark.parametrize("memory_mb", [2048, 160])
def test_a_wide_search_keeps_its_order_when_the_queue_spills(start_daemon, tmp_path, memory_mb):
    """A tree, numbered level by level. Its last levels outgrow the queue's count, or the heap."""
    body = """EXTENDS Naturals, TLC
VARIABLES x, load
Init == x = 1 /\\ load = <<>> /\\ TLCSet(1, 0)
Next == IF x < 2^19 THEN x' \\in {2 * x, 2 * x + 1} /\\ load' = [i \\in 1..16 |-> x + i]
        ELSE UNCHANGED <<x, load>>
InOrder == x = TLCGet(1) + 1 /\\ TLCSet(1, x)"""
    daemon = start_daemon({"limits": {"verify": {"memory_mb": memory_mb}}})
    result = check(daemon, write_spec(tmp_path, "Tree", body, f"{INIT_NEXT}INVARIANT InOrder"))
    assert (result["actual"], result["states"]) == (True, 2**20 - 1), result


def test_the_translation_has_its_own_time_limit(start_daemon, tmp_path):
    daemon = start_daemon({"limits": {"translate": {"seconds": 0.01}}})
    labels = "".join(f"L{i}: x := x + 1;\n" for i in range(2000))
    result = check(daemon, write_spec(tmp_path, "Step", STEP.replace("  One:", labels + "One:")))
    assert (result["kind"], result["detail"]) == (
        "limit", "the translate stage exceeded its time limit of 0.01 s")


def test_a_long_behaviour_keeps_both_ends_and_its_cycle(daemon, tmp_path):
    body = counter("IF x = 2500 THEN 2400 ELSE x + 1",
                   "Spec == Init /\\ [][Next]_x /\\ WF_x(Next)\nReturns == []<>(x = 0)")
    path = write_spec(tmp_path, "Long", body, "SPECIFICATION Spec\nPROPERTY Returns")
    behaviour = check(daemon, path)["evidence"]["counterexample"]
    values = [int(step["changes"]["x"]) for step in behaviour["steps"]]
    assert values == [*range(1, 1001), *range(1501, 2501), 2400]
    assert behaviour["omitted"] == {"at": 1000, "count": 500}
    assert values[behaviour["cycle"]] == 2401


def test_an_export_can_be_checked_again_by_hand(daemon, tmp_path):
    daemon.run(PAYMENT / "Pay2Crash.tla")
    assert daemon.spinctl("export", 1, tmp_path / "out").returncode == 0
    folder = tmp_path / "out" / "Pay2Crash" / "check"
    assert "Crash == " in (folder / "Pay2Crash.tla").read_text()
    assert (folder / "Pay2Crash.cfg").read_text() == CRASH_CONFIG
    assert "Deadlock reached" in (folder / "log.txt").read_text()
    assert "Crash" in (folder / "trace.txt").read_text()
    offline = ["bwrap", "--dev-bind", "/", "/", "--unshare-net"]
    environment = {**os.environ, "TLA2TOOLS_JAR": JAR}
    again = subprocess.run([*offline, "sh", "commands.txt"], cwd=folder, env=environment,
                           capture_output=True, text=True)
    assert again.returncode == 11, again.stdout


def test_the_cache_can_be_deleted_and_serves_in_the_sandbox(start_daemon, short_dir):
    """-Xshare:on makes Java fail where it would silently do without the archive."""
    java = Path(shutil.which("java")).resolve()
    strict = short_dir / "java"
    strict.write_text(f'#!/bin/sh\nexec {java} -Xshare:on "$@"\n')
    strict.chmod(0o755)
    daemon = start_daemon({"java": str(strict), "sandbox_paths": [str(java.parents[1])]})
    for _ in range(2):
        assert check(daemon, PAYMENT / "Pay1NoCrash.tla", "--no-cache")["actual"] is True
    assert daemon.sql("SELECT count(*) FROM stages WHERE command LIKE '%SharedArchive%'") != [(0,)]
    for launcher in daemon.state.glob("cache/*/*launcher.jar"):
        launcher.unlink()
    assert check(daemon, PAYMENT / "Pay4FixedStandby.tla")["actual"] is True


def test_without_the_sandbox(start_daemon):
    assert start_daemon({"sandbox": False}).run(PAYMENT).exit_status == 0
