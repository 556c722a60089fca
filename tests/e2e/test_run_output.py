"""What `run` prints about models: the table of a sweep, shared notes, sizes and times."""

import re

import pytest

from programs import trace_task, write_json
from test_report import csv_rows, report

COUNTER = """#warning unfinished
byte n;
active proctype P() { do :: n < N -> n++ :: else -> break od; assert(n < 3) }
ltl small { [] (n < 9) }
"""


@pytest.fixture
def counter(tmp_path):
    (tmp_path / "count.pml").write_text(COUNTER)
    return tmp_path / "count.pml"


def table(text):
    """Without the column of times, which must hold times."""
    lines = re.search(r"^sweep .*\n((?:.*(?:time| m?s|-)\n)+)", text, re.M)[1].splitlines()
    assert len({len(line) for line in lines}) == 1
    return [re.split(r"  +", line.strip())[:-1] for line in lines]


def test_a_sweep_is_a_table(daemon, counter):
    text = daemon.spinctl("run", counter, "-D", "N=2,3,4").stdout
    states = {r["test"]: str(r["states"]) for r in daemon.json("show", "last")["results"]}
    assert table(text) == [
        ["test", "N", "verdict", "states"],
        ["PASS", "safety", "2", "holds", states["safety[N=2]"]],
        *(["FAIL", "safety", n, "violated (assertion)", states[f"safety[N={n}]"]] for n in "34"),
        *(["PASS", "small", n, "holds", states[f"small[N={n}]"]] for n in "234")]
    assert text.count(" ms\n") + text.count(" s\n") == 6
    assert re.findall(r"FAIL +count/(\S+)", text) == ["safety[N=3]"]
    assert "spinctl show 1 'count/safety[N=4]'" in text
    assert table(daemon.spinctl("report", "last").stdout) == table(text)


def test_tests_may_have_different_parameters(daemon, counter, tmp_path):
    counter.write_text(COUNTER + "#ifdef LOSSY\n#endif\n")
    task = write_json(tmp_path / "task.json", {"model": "count.pml", "tests": [
        {"name": "a", "check": "safety", "expected": False, "defines": {"N": ["(1 == 1)", "+"]}},
        {"name": "b", "ltl": "small", "expected": True, "defines": {"LOSSY": [True], "N": [5]}},
        {"name": "c", "ltl": "small", "expected": True, "defines": {"N": 5}}]})
    assert [row[:-1] for row in table(daemon.spinctl("run", task).stdout)] == [
        ["test", "N", "LOSSY", "verdict"],
        ["FAIL", "a", "(1 == 1)", "-", "holds, but should not"],
        ["ERROR", "a", "+", "-", "no verdict (syntax)"],
        ["PASS", "b", "5", "true", "holds"]]


def test_a_trace_test_is_no_sweep_and_has_no_times(daemon, tmp_path):
    task = write_json(tmp_path / "t.json", trace_task(name="t[N=2]"))
    assert "sweep" not in daemon.spinctl("run", task).stdout
    assert "times" not in daemon.run(task)["results"][0]


@pytest.mark.parametrize("n", ["2", "3", "9", "2,3,9"])
def test_a_warning_is_printed_once_for_its_task(daemon, counter, n):
    assert daemon.spinctl("run", counter, "-D", f"N={n}").stdout.count("warning: #warning") == 1
    for result in daemon.json("show", "last")["results"]:
        assert "count.pml:1:2: warning: #warning unfinished" in result["notes"]


def test_a_warning_that_some_tests_lack_names_the_others(daemon, counter):
    counter.write_text(COUNTER.replace("#warning unfinished", "#if N > 1\n#warning large\n#endif"))
    assert re.findall(r" *(.*): count.pml.*large",
                      daemon.spinctl("run", counter, "-D", "N=1,2").stdout) == [
        "safety[N=2], small[N=2]"]


def test_sizes_and_times_are_fields(daemon, counter, tmp_path):
    failed, passed = daemon.run(counter, "-D", "N=3")["results"]
    assert {"generate_ms", "compile_ms", "verify_ms"} <= set(passed["times"])
    assert sum(failed["times"].values()) == pytest.approx(daemon.sql(
        "SELECT sum(wall_ms) FROM stages JOIN results USING (job_id) WHERE test = 'safety'")[0][0],
        abs=0.1)
    assert daemon.show("last", "count/safety")["times"] == failed["times"]
    rows = csv_rows(report(daemon, tmp_path / "out.csv"))
    assert list(rows[0])[:8] == "task test status expected actual kind detail note".split()
    for row, result in zip(rows, (failed, passed), strict=True):
        assert (int(row["states"]), int(row["depth"]), row["search"]) == (
            result["states"], result["depth"], result["search"])
        assert {key: float(cell) for key, cell in row.items()
                if cell and key.endswith("_ms")} == result["times"]
    assert (rows[0]["file"], rows[0]["line"]) == ("count.pml", "3")


@pytest.mark.parametrize("text, hint", [
    (COUNTER.replace("N", "LIMIT"), "-D LIMIT=3"),
    (COUNTER, "-D NAME=VALUE"),
    ("#ifndef N\n#error no N\n#endif\n" + COUNTER, "-D NAME=VALUE")])
def test_a_missing_macro_points_to_the_option(daemon, counter, text, hint):
    counter.write_text(text)
    assert hint in daemon.run(counter)["results"][0]["detail"]
