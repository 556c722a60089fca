"""Which tests a folder of TLA+ files gives. No verdict is asked for, so these need no TLC."""

import json

import pytest

from programs import write_json
from tla_specs import INIT_NEXT, counter, module, write_spec

SMALL = INIT_NEXT + "INVARIANT Small\n"


@pytest.fixture
def plan(start_daemon, tmp_path):
    """Each test's name with its module and its .cfg, and the reason for each file left out."""
    daemon = start_daemon({"tla2tools": str(tmp_path / "absent")})

    def of(*paths):
        output = daemon.run(*(paths or ["."]), cwd=tmp_path)
        rows = daemon.sql("SELECT name || '/' || test, check_spec FROM results JOIN tasks "
                          "ON tasks.id = task_id WHERE results.run_id = ?", output["run"])
        checks = {name: json.loads(check) for name, check in rows}
        return ({name: (check["model"], check["config"]) for name, check in checks.items()},
                {entry["file"]: entry["reason"] for entry in output.get("left_out", [])})

    return of


def test_each_configuration_finds_its_module(plan, tmp_path):
    write_spec(tmp_path, "Base", counter(rest="Small == x < 2"))
    write_spec(tmp_path, "Typed", "EXTENDS Base\nTypeOK == x \\in Nat")
    write_spec(tmp_path, "Sized", "EXTENDS Base\nCONSTANTS Op(_, _), N\nThree == 3", None)
    configs = {"BaseSmall": SMALL, "TypedSmall": SMALL, "quick": SMALL, "check": SMALL,
               "Base_typed": INIT_NEXT + "INVARIANT TypeOK", "Base_typo": "INIT Innit",
               "three": INIT_NEXT + "CONSTANTS N <- Three Op <- Small"}
    for name, text in configs.items():
        (tmp_path / f"{name}.cfg").write_text(text)
    tests, left_out = plan()
    assert not left_out
    assert set(tests) == {"Base/check", "Base/BaseSmall", "Base/quick", "Base/check.cfg",
                          "Base/Base_typo", "Typed/check", "Typed/TypedSmall", "Typed/Base_typed",
                          "Sized/three"}
    assert tests["Sized/three"] == ("Sized.tla", "three.cfg")
    assert set(plan("Base.tla")[0]) == {"Base/check"}
    assert set(plan("Sized.tla")[0]) == {"Sized/three"}
    assert set(plan("quick.cfg", "BaseSmall.cfg")[0]) == {"Base/quick", "Base/BaseSmall"}


def test_what_belongs_nowhere_is_named(plan, tmp_path):
    for name in ("One", "Two"):
        write_spec(tmp_path, name, counter())
    write_spec(tmp_path, "One_proof", "EXTENDS One\nTHEOREM ASSUME NEW CONSTANT c PROVE TRUE", None)
    write_spec(tmp_path, "Helpers", "Twice(n) == <<n, n>>", None)
    (tmp_path / "shared.cfg").write_text(INIT_NEXT)
    (tmp_path / "stray.cfg").write_text("SPECIFICATION Gone")
    (tmp_path / "twofold.cfg").write_text("[flake8]")
    tests, left_out = plan()
    assert set(tests) == {"One/check", "Two/check"}
    assert set(left_out) == {"One_proof.tla", "Helpers.tla", "shared.cfg", "stray.cfg",
                             "twofold.cfg"}
    assert "fits both One.tla and Two.tla" in left_out["shared.cfg"]


def test_a_task_file_uses_up_only_its_own_configurations(plan, tmp_path):
    write_spec(tmp_path, "Pay", counter())
    for name in ("Crash", "Spare"):
        (tmp_path / f"{name}.cfg").write_text(INIT_NEXT)
    write_json(tmp_path / "Pay.json", {"model": "Pay.tla", "tests": [
        {"name": "base", "expected": True},
        {"name": "crash", "config": "Crash.cfg", "expected": False}]})
    assert set(plan()[0]) == {"Pay/base", "Pay/crash", "Pay.tla/Spare"}


def test_a_toolbox_folder_gives_its_models(plan, tmp_path):
    write_spec(tmp_path, "Count", counter(), None)
    toolbox = tmp_path / "Count.toolbox"
    for folder in ("Model_1", "Model_1_SnapShot_15"):
        write_spec(toolbox / folder, "MC", "EXTENDS Count")
        (toolbox / folder / "Count.tla").write_text(module("Count", counter()))
    for model in ("Model_1", "Model_2"):
        (toolbox / f"Count___{model}.launch").write_text("<launchConfiguration/>")
    for paths in (["."], ["-r", "."], ["Count.toolbox/"]):
        tests, left_out = plan(*paths)
        assert set(tests) == {"Count.toolbox/Model_1/MC/check"}
        assert set(left_out) == {"Count.toolbox/Count___Model_2.launch",
                                 "Count.toolbox/Model_1_SnapShot_15/MC.cfg"}
