"""`spinctl lint` on TLA+ specs and on JSON; test_promela_diagnostics.py has Promela."""

import json

from courses import write_files
from programs import ROOT
from tla_specs import module, needs_tlc

CONFIG = "INIT Init\nNEXT Next\nINVARIANT Small\n"
SPEC = "EXTENDS Naturals\nVARIABLE n\nInit == n = 0\nNext == n' = n + 1\nSmall == n >= 0"


def places(daemon, *paths):
    done = daemon.spinctl("lint", "--json", *paths)
    found = json.loads(done.stdout)
    assert found["left_out"] == [] and done.returncode == (2 if found["errors"] else 0)
    return [(each["file"].split("/")[-1], each.get("line"), each["message"])
            for each in found["diagnostics"]]


def test_a_slip_in_json_has_its_line_and_column(daemon, tmp_path):
    folder = write_files(tmp_path, {"t.json": '{"predicates": ["a"],\n "formula": "a" "tests"}'})
    assert daemon.spinctl("lint", "t.json", cwd=folder).stdout.startswith(
        "t.json:2:17: error: not valid JSON")


def test_a_flaw_in_a_task_has_its_key(daemon, tmp_path):
    task = {"predicates": ["é"], "formula": "[] (é -> b)",
            "tests": [{"name": "t", "expected": True, "prefix": [{"é": 1}]}]}
    write_files(tmp_path, {"t.json": json.dumps(task)})
    [flaw] = json.loads(daemon.spinctl("lint", "--json", tmp_path / "t.json").stdout)["diagnostics"]
    assert (flaw["key"], flaw["character"]) == ("formula", 10)


@needs_tlc
def test_a_spec_is_read_but_not_searched(daemon, tmp_path):
    def lint(spec=SPEC, config=CONFIG):
        return places(daemon, write_files(tmp_path, {"M.tla": module("M", spec), "M.cfg": config}))

    assert lint() == []  # its search would never end
    assert lint(SPEC.replace(">= 0", "> 0")) == []
    assert places(daemon, ROOT / "tasks" / "tla" / "Pay2Crash.tla") == []
    for found, (file, line, words) in [
            (lint(SPEC.replace("n + 1", "m + 1")), ("M.tla", 5, "Unknown operator")),
            (lint(SPEC.replace("Init ==", "Init =")), ("M.tla", 4, "Init")),
            (lint(config=CONFIG.replace("Small", "Big")), ("M.cfg", 3, "Big"))]:
        assert found[0][:2] == (file, line) and len(found) == 1
        assert words in found[0][2] and not found[0][2].startswith(file)
    assert daemon.sql("SELECT count(*) FROM runs") == [(0,)]
