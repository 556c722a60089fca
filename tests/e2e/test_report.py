"""spinctl report: the choice of format, text, JUnit XML and CSV."""

import csv
import json
import os
import re
import subprocess
from xml.etree import ElementTree

import pytest

from courses import REFERENCE
from programs import SPINCTL, trace_task, wait_until, write_json
from report_class import grade_class

NOTE = '=1+1, "да" <b>&\x1b[2J\uffff'
SHOWN = '=1+1, "да" <b>&\\x1b[2J'


@pytest.fixture
def mixed_run(daemon, tmp_path):
    task = trace_task("[] a", (1, 0), name="сброс")
    task["tests"][0]["note"] = NOTE
    task["tests"].append({**task["tests"][0], "name": "fine", "expected": False})
    write_json(tmp_path / "lab/a&b.json", task)
    (tmp_path / "lab/torn.json").write_text("{")
    daemon.run(tmp_path / "lab")


def report(daemon, path, *args):
    done = daemon.spinctl("report", "last", "-o", path, *args)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return path


def csv_rows(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def junit_cases(path):
    root = ElementTree.parse(path).getroot()
    for element in root, *root:
        assert [int(element.get(count)) for count in ("tests", "failures", "errors")] == [
            len(element.findall(f".//{tag}")) for tag in ("testcase", "failure", "error")]
    return {(case.get("classname"), case.get("name")): case.find("*")
            for case in root.iter("testcase")}


@pytest.mark.usefixtures("mixed_run")
def test_junit_has_a_case_for_each_result(daemon, tmp_path):
    cases = junit_cases(report(daemon, tmp_path / "out.xml"))
    assert {name: getattr(child, "tag", None) for name, child in cases.items()} == {
        ("a&b", "сброс"): "failure", ("a&b", "fine"): None, ("torn", "(file)"): "error"}
    assert SHOWN in cases["a&b", "сброс"].text
    assert "the formula breaks at t=1" in cases["a&b", "сброс"].text


@pytest.mark.usefixtures("mixed_run")
def test_csv_keeps_cyrillic_and_runs_no_formula(daemon, tmp_path):
    rows = csv_rows(report(daemon, tmp_path / "out.CSV"))
    assert [(row["test"], row["status"], row["actual"]) for row in rows] == [
        ("сброс", "FAIL", "false"), ("fine", "PASS", "false"), ("", "ERROR", "")]
    assert rows[0]["note"].startswith("'" + SHOWN)


@pytest.mark.usefixtures("mixed_run")
def test_text_is_the_default_and_format_wins_over_the_extension(daemon, tmp_path):
    text = daemon.spinctl("report", "last").stdout
    assert SHOWN in text and "PASS   a&b/fine" in text
    assert report(daemon, tmp_path / "out.html", "--format", "text").read_text() == text
    assert daemon.json("report", "last")["results"][0]["evidence"]["trace"]["moment"] == 1


@pytest.mark.usefixtures("mixed_run")
@pytest.mark.parametrize("args, cause", [
    (["-o", "out.pdf"], '"out.pdf" names no format'),
    (["--format", "pdf"], '"pdf" names no format'),
    (["--student", "s001"], "--student needs a graded class"),
    (["-o", "absent/out.html"], "absent/out.html"),
])
def test_misuse_is_explained(daemon, tmp_path, args, cause):
    done = daemon.spinctl("report", "last", *args, cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr


def test_an_unfinished_run_does_not_look_like_a_success(daemon, tmp_path):
    (tmp_path / "slow.pml").write_text(
        "int a, b; active proctype P() { do :: a++ :: b++ od }")
    daemon.submit(tmp_path / "slow.pml")
    done = daemon.spinctl("report", "last", "-o", tmp_path / "out.xml")
    daemon.spinctl("cancel", "last")
    assert "has not finished" in done.stderr
    assert junit_cases(tmp_path / "out.xml")["run 1", "(finished)"].tag == "error"


def test_run_writes_its_own_reports(daemon, tmp_path):
    task = write_json(tmp_path / "lab/t.json", trace_task(expected=False))
    names = [f"out.{extension}" for extension in ("xml", "csv", "html", "txt", "json")]
    options = [f"--report={name}" for name in names]
    for _ in range(2):
        done = daemon.spinctl("run", ".", *options, cwd=task.parent)
        assert done.returncode == 1 and "0 PASS, 1 FAIL, 0 ERROR" in done.stdout
    for name in names:
        assert (task.parent / name).read_text() == report(daemon, tmp_path / name).read_text()


@pytest.mark.parametrize("args, cause", [
    (["absent"], "absent: No such file"),
    (["t.json", "--test", "t/other"], "nothing to check"),
    (["t.json", "--timeout", "0"], "--timeout must be"),
    (["t.json", "--socket", "no-daemon"], "no-daemon"),
])
def test_an_earlier_green_report_never_outlives_a_failed_run(daemon, tmp_path, args, cause):
    write_json(tmp_path / "t.json", trace_task())
    reports = ["-o", "out.xml", "-o", "out.html"]
    assert daemon.spinctl("run", "t.json", *reports, cwd=tmp_path).returncode == 0
    assert junit_cases(tmp_path / "out.xml") == {("t", "t"): None}
    assert daemon.spinctl("run", *args, *reports, cwd=tmp_path).returncode == 2
    [error] = junit_cases(tmp_path / "out.xml").values()
    assert error.tag == "error" and cause in error.text
    assert not (tmp_path / "out.html").exists()


def test_a_closed_pipe_costs_no_report(daemon, tmp_path):
    task = write_json(tmp_path / "t.json", trace_task())
    reading, writing = os.pipe()
    os.close(reading)
    done = daemon.spinctl("run", task, "-o", tmp_path / "out.csv", capture_output=False,
                          stdout=writing)
    os.close(writing)
    assert done.returncode == 0 and len(csv_rows(tmp_path / "out.csv")) == 1


def test_a_killed_run_leaves_a_red_report(daemon, tmp_path):
    task, out = write_json(tmp_path / "t.json", trace_task()), tmp_path / "out.xml"
    daemon.spinctl("run", task, "-o", out)
    with daemon.frozen():
        client = subprocess.Popen([SPINCTL, "--socket", daemon.socket, "run", task, "-o", out])
        try:
            wait_until(lambda: "</error>" in out.read_text())
        finally:
            client.kill()
            client.wait()
    assert [case.tag for case in junit_cases(out).values()] == ["error"]


@pytest.mark.parametrize("name, cause", [
    ("t.json", "is no report"), ("out.pdf", "names no format"), ("absent/out.xml", "absent/")])
def test_a_bad_place_for_the_report_is_refused_before_the_run(daemon, tmp_path, name, cause):
    task = write_json(tmp_path / "t.json", trace_task())
    done = daemon.spinctl("run", "t.json", "-o", name, cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr
    assert json.loads(task.read_text()) == trace_task() and not daemon.sql("SELECT * FROM runs")


def test_a_class_in_junit_csv_and_text(daemon, tmp_path):
    grade_class(daemon, tmp_path, "--csv", tmp_path / "marks.csv")
    cases = junit_cases(report(daemon, tmp_path / "out.xml"))
    assert [name for name, child in cases.items() if child is None] == [
        ("s001", "count"), ("s001", "x")]
    assert cases["s003", "x"].get("type") == "missing"
    assert cases["s002", "x"].get("message").startswith("0.25 of 1: weaker")
    assert csv_rows(report(daemon, tmp_path / "out.csv")) == csv_rows(tmp_path / "marks.csv")
    assert "a -> <> b" in daemon.spinctl("report", "last").stdout


@pytest.mark.parametrize("extension", ["txt", "html", "xml", "csv"])
def test_a_students_report_holds_nothing_of_the_others(daemon, tmp_path, extension):
    grade_class(daemon, tmp_path)
    text = report(daemon, tmp_path / f"out.{extension}", "--student", "s002").read_text()
    assert set(re.findall(r"s00\d", text)) == {"s002"}


def test_feedback_pages_hold_their_own_work_and_no_reference(daemon, tmp_path):
    grade_class(daemon, tmp_path, "--feedback", tmp_path / "pages")

    def data_of(page):
        return str(json.loads(re.search('id="data">(.*?)</script>', page.read_text())[1]))

    whole = data_of(report(daemon, tmp_path / "class.html"))
    own = data_of(tmp_path / "pages/s002.html")
    assert "by s002" in own and "by teacher" not in own
    for secret in REFERENCE, "[] (!a || <> b)", "s001", "by s003", str(tmp_path):
        assert secret in whole and secret not in own
    assert own == data_of(report(daemon, tmp_path / "s002.html", "--student", "s002"))
