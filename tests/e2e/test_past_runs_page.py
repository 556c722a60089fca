"""The web's pages of past runs, in Chromium."""

import io
import zipfile

import pytest

from programs import ROOT, trace_task, write_json
from workbench import COUNTER


@pytest.fixture
def past(lab, web):
    """Run 1 fails and run 2 mends it; run 3 is about something else."""
    fine = "init { skip }"
    web.check({"Counter.pml": COUNTER, "fine.pml": fine}, label="week 1")
    web.check({"Counter.pml": COUNTER.replace("== 2)", "> 0)"), "new.pml": fine}, label="week 1")
    web.check({"broken.pml": "init {"}, label="week 2")
    lab.click(".topbar a", "Runs")
    lab.wait_for(".past")
    return lab


def test_runs_are_searched_and_opened(past):
    assert past.texts(".past .name") == ["Run 3 week 2", "Run 2 week 1", "Run 1 week 1"]
    past.click("option", "Errors")
    past.wait_for(".past", "Run 1", gone=True)
    assert past.texts(".past .detail") == ["1 error"]
    past.click("option", "Any status")
    past.click("h1")
    past.press("/", "count SAFE")
    past.wait_for(".past .detail", "assertion violated")
    past.reload()
    past.wait_for(".past")
    assert past.texts(".past .name") == ["Run 2 Counter/safety", "Run 1 Counter/safety"]
    past.click(".past a", "Run 1")
    past.wait_for(".source .current", "assert(count == 2)")
    past.driver.back()
    past.wait_for(".past .name", "Run 2 Counter/safety")
    past.go("view=runs&label=week+2")
    past.wait_for(".past", "Run 1", gone=True)
    past.go("view=runs&q=[nothing")
    past.wait_for(".empty", "Nothing matches")


def test_two_runs_are_compared(past):
    for run in (2, 1):
        past.click(f"[aria-label='Compare run {run}']")
    past.click("button", "Compare two")
    past.wait_for("h1", "From run 1 to run 2")
    assert past.texts("h2") == ["Fixed 1", "New 1", "Gone 1"]
    assert past.texts(".past .name") == ["Counter/safety", "new/safety", "fine/safety"]
    past.click("h1 a", "run 2")
    past.wait_for("h1", "All 2 tests passed")
    past.click("button", "Compare")
    past.wait_for("dialog")
    past.press("ENTER")
    past.wait_for("h1", "From run 1 to run 2")


def test_a_run_is_repeated_exported_and_opened_in_the_workbench(past, web):
    past.go("view=run&run=1")
    past.wait_for("h1", "1 failed, 1 passed")
    past.click("button", "Download")
    export = past.all(".popup a")[0].get_attribute("href")
    archive = zipfile.ZipFile(io.BytesIO(web.get(export.split("/api/")[1]).body))
    assert "run-1/Counter/safety/model.pml" in archive.namelist()
    past.press("ESCAPE")
    past.click("button", "Repeat failed")
    past.wait_for("h1", "1 failed, 0 passed")
    assert past.address()["run"] == "4"
    past.driver.back()
    past.wait_for("h1", "1 failed, 1 passed")
    past.click("button", "Open in the workbench")
    past.wait_for(".failing-line", "assert(count == 2)")
    assert (past.texts(".files button"), past.text()) == (["Counter.pml", "fine.pml"], COUNTER)
    assert past.texts(".outdated") == []


def test_a_run_of_several_folders_opens_with_all_its_files(lab, daemon, tmp_path):
    for folder, formula in [("a", "<> a"), ("b", "a")]:
        write_json(tmp_path / folder / "t.json", trace_task(formula))
    daemon.run(tmp_path / "a", tmp_path / "b", ROOT / "tasks/promela/token_stale.pml")
    lab.go("view=run&run=last")
    lab.wait_for("h1", "2 failed, 1 passed")
    lab.click("button", "Open in the workbench")
    lab.wait_for(".CodeMirror")
    lab.check("2 failed, 1 passed", "button[title^=Every]")


def test_wrong_addresses_say_so(lab):
    for fragment, selector, words in [
            ("view=run&run=99", ".banner", "99"), ("view=nowhere", "h1", "no such page"),
            ("view=workbench&project=gone", ".toast", "no project called gone")]:
        lab.go(fragment)
        lab.wait_for(selector, words)
