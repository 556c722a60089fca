"""TLA+ tasks that cannot reach TLC. Most of these tests need neither Java nor the jar."""

import os
import shutil
import zipfile
from pathlib import Path

import pytest

from programs import trace_task, write_json
from tla_specs import JAR, PAYMENT, check, counter, needs_tlc, tools_of, write_spec


@pytest.mark.parametrize("key, cure", [("tla2tools", "github.com/tlaplus/tlaplus/releases"),
                                       ("java", "default-jre-headless")])
def test_a_missing_tool_costs_only_tla_tasks(start_daemon, tmp_path, key, cure):
    present = {"java": shutil.which("true"), "tla2tools": __file__}
    daemon = start_daemon({**present, key: str(tmp_path / "absent")})
    write_spec(tmp_path, "Count", counter())
    write_json(tmp_path / "trace.json", trace_task())
    results = daemon.run(tmp_path).by_name()
    assert results["trace/t"]["status"] == "PASS"
    assert results["Count/check"]["status"] == "ERROR" and cure in results["Count/check"]["detail"]


@needs_tlc
@pytest.mark.parametrize("damage", ["cut", "page", "tlc2/tool/Worker.class", "Sequences.tla"])
def test_a_damaged_jar_names_the_cure(start_daemon, short_dir, damage):
    jar = short_dir / "tla2tools.jar"
    if damage in ("cut", "page"):
        jar.write_bytes(Path(JAR).read_bytes()[:100000] if damage == "cut" else b"<html>404")
    else:
        with zipfile.ZipFile(JAR) as whole, zipfile.ZipFile(jar, "w") as part:
            for name in set(whole.namelist()):
                if not name.endswith(damage):
                    part.writestr(name, whole.read(name))
    result = check(start_daemon({"tla2tools": str(jar)}), PAYMENT / "Pay1NoCrash.tla")
    assert result["status"] == "ERROR"
    assert "is not a working tla2tools.jar" in result["detail"] and "download" in result["detail"]


@pytest.mark.parametrize("body, config", [
    (counter(), "INIT Init NEXT Next"),
    (counter(rest="CONSTANT N\nSpec == Init /\\ [][Next]_x\nSmall == x < N\nEnds == <>(x = N)\n"
                  "THEOREM Spec => []Small"),
     "SPECIFICATION Spec CONSTANT N = ... INVARIANT Small PROPERTY Ends"),
    ("(* --algorithm A { variable x = 0; define { Zero == x = 0 } { x := 1 } } *)",
     "SPECIFICATION Spec INVARIANT Zero")])
def test_a_spec_without_a_configuration_is_shown_one(daemon, tmp_path, body, config):
    (result,) = daemon.run(write_spec(tmp_path, "Count", body, None))["results"]
    assert result["kind"] == "input" and "needs a .cfg file" in result["detail"]
    assert result["detail"].endswith(f"write Count.cfg, such as: {config}")


def test_jars_are_found_in_conventional_places(start_daemon, short_dir):
    folder = short_dir / ".local" / "share" / "tla"
    (folder / "tlaps").mkdir(parents=True)
    for name in ("tla2tools.jar", "CommunityModules-deps.jar", "tlaps/TLAPS.tla"):
        (folder / name).touch()
    daemon = start_daemon(env={**os.environ, "HOME": str(short_dir), "TLA2TOOLS_JAR": ""})
    tools = tools_of(daemon)
    assert tools["tla2tools"]["path"] == str(folder / "tla2tools.jar")
    assert tools["tla_libraries"]["paths"] == [str(folder / "CommunityModules-deps.jar"),
                                               str(folder / "tlaps")]


@pytest.mark.parametrize("keys, cause", [
    ({"config": "Count.class"}, "tests[0].config: must be the path of a .cfg file"),
    ({"config": "Other.cfg"}, "tests[0].config: Other.cfg: no such file"),
    ({"config": "../Count.cfg"}, "leaves the submitted folder"),
    ({"config": 1}, "must be a file's path"),
    ({"confg": "Count.cfg"}, 'did you mean "config"'),
])
def test_bad_tests(daemon, tmp_path, keys, cause):
    write_spec(tmp_path, "Count", counter())
    (tmp_path / "Count.class").write_bytes(b"code")
    write_json(tmp_path / "task.json",
               {"model": "Count.tla", "tests": [{"name": "t", "expected": True, **keys}]})
    (result,) = daemon.run(tmp_path / "task.json")["results"]
    assert result["kind"] == "input" and cause in result["detail"]
    assert ("Count.class",) not in daemon.sql("SELECT path FROM task_files")
