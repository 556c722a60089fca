"""The HTML reports, driven in a browser."""

import pytest

from courses import REFERENCE
from programs import trace_task, write_json
from report_class import grade_class
from tla_specs import PAYMENT, needs_tlc

HOSTILE = "</script><script>document.title='hacked'</script><img src=x onerror=alert(1)> @DATA@"
RELAY = """chan wire = [0] of { byte };
byte seen;
active proctype Sender() {
    wire ! 7;
    wire ! 9
}
active proctype Taker() {
    wire ? seen;
    wire ? seen;
    assert(seen == 7) /* <b>stale</b> */
}
"""


@pytest.fixture
def browser(chromium):
    yield chromium
    chromium.check_quiet()


@pytest.fixture
def open_report(browser, daemon, tmp_path):
    def open_last(*args, width=1280):
        page = tmp_path / "report.html"
        done = daemon.spinctl("report", "last", "-o", page, *args)
        assert done.returncode == 0, done.stderr
        browser.open(page, width)
        return page

    return open_last


@pytest.fixture
def mixed_run(daemon, tmp_path):
    write_json(tmp_path / "lab/a_fine.json", trace_task(name="привет"))
    write_json(tmp_path / "lab/reset.json", trace_task("[] (a -> X !a)", (0, 1, 1)))
    (tmp_path / "lab/torn.json").write_text("{")
    daemon.run(tmp_path / "lab")


def run_model(daemon, folder, text):
    (folder / "model.pml").write_text(text)
    return daemon.run(folder / "model.pml")


@pytest.mark.usefixtures("mixed_run")
def test_failures_come_first_and_filters_work_by_keyboard(browser, open_report):
    open_report()
    assert browser.texts("h1") == ["1 failed, 1 error, 1 passed"]
    assert browser.texts("summary .name") == ["reset / t", "torn", "a_fine", "привет"]
    browser.press("TAB", "TAB", "RIGHT", "RIGHT")
    assert browser.texts("summary .badge") == ["! ERROR"]
    browser.press("LEFT", "LEFT", "/", "Привет")
    assert browser.texts("summary .name") == ["a_fine", "привет"]
    browser.press(" nothing")
    assert browser.texts(".empty") == ["No result matches."]


@pytest.mark.usefixtures("mixed_run")
@pytest.mark.parametrize("width", [1280, 360])
def test_a_trace_is_a_timing_diagram(browser, open_report, width):
    open_report(width=width)
    assert browser.texts(".trouble .wave .label") == ["a", "!a", "X !a", "a -> X !a",
                                                      "[] (a -> X !a)"]
    assert browser.texts(".trouble .wave.predicate .digit") == ["0", "1", "1", "0"]
    assert browser.texts(".break text") == ["▲ breaks at t=1"]
    digits = [digit.rect["x"] for digit in browser.all(".trouble .wave.predicate .digit")]
    for mark, moments in ((".break rect", [1]), (".trouble .loop rect", [3])):
        box = browser.all(mark)[0].rect
        assert [t for t, x in enumerate(digits) if 0 < x - box["x"] < box["width"]] == moments
    assert not browser.overflows_sideways()


def test_a_long_trace_opens_at_its_break(browser, open_report, daemon, tmp_path):
    daemon.run(write_json(tmp_path / "long.json", trace_task("[] !a", [0] * 500 + [1] + [0] * 99)))
    open_report()
    assert browser.texts(".break text") == ["▲ breaks at t=500"]
    ticks = browser.texts(".timing .tick")
    browser.click("button", "Later")
    assert int(browser.texts(".timing .tick")[1]) == int(ticks[-1]) + 1


def test_users_text_stays_text(browser, open_report, daemon, tmp_path):
    task = {**trace_task(expected=False, name="<img src=x>"), "title": HOSTILE}
    task["tests"][0]["note"] = HOSTILE + "\x1b[2J\u202e"
    daemon.run(write_json(tmp_path / "<b>.json", task), "--label", HOSTILE)
    page = open_report()
    assert HOSTILE + r"\x1b[2J\u202e" in browser.texts("dd")
    assert browser.texts("summary .name") == ["<b> / <img src=x>"]
    assert not browser.all("img, b, main script") and "hacked" not in browser.driver.title
    assert "\x1b" not in page.read_text()


@pytest.mark.parametrize("width", [1280, 360])
def test_stepping_through_a_counterexample(browser, open_report, daemon, tmp_path, width):
    run_model(daemon, tmp_path, RELAY)
    open_report(width=width)
    assert browser.texts(".arrow text") == ["wire: 7", "wire: 9"]
    assert browser.texts(".source .current") == ["10 assert(seen == 7) /* <b>stale</b> */"]
    browser.click("button", "Back")
    assert browser.texts(".source .current") == ["9 wire ? seen;"]
    assert browser.texts(".state .changed") == ["seen 7 → 9"]
    browser.press("HOME")
    assert browser.texts(".state div") == ["seen 0"] and not browser.all(".source .current")
    browser.press("RIGHT")
    assert browser.texts(".caption strong") == ["Sender(0)"]
    assert browser.texts(".arrow.current text") == ["wire: 7"]
    assert not browser.overflows_sideways()


def test_messages_only_skips_the_other_steps(browser, open_report, daemon, tmp_path):
    run_model(daemon, tmp_path, "chan c = [2] of { byte }; byte n;"
              "active proctype P() { n++; c!5; n++; c!6; c?n; assert(false) }")
    open_report()
    assert browser.texts(".stub text") == ["c: 6"]
    browser.click("label", "Messages only")
    assert browser.texts(".step .number") == ["0", "2", "4", "5", "6"]
    browser.press("HOME", "RIGHT")
    assert browser.texts(".step.current .number") == ["2"]


def test_omitted_steps_are_marked_and_counted(browser, open_report, daemon, tmp_path):
    run_model(daemon, tmp_path,
              "int n; active proctype P() { do :: n < 149999 -> n++ :: else -> assert(false) od }")
    omitted = daemon.show("last", "model/safety")["evidence"]["counterexample"]["omitted"]
    open_report()
    assert browser.texts(".step.current .number") == ["300000"]
    browser.click("input.position")
    browser.press("END", *["BACKSPACE"] * 6, str(omitted["at"] + 1), "ENTER")
    assert browser.texts(".step.current .number") == [str(omitted["at"] + omitted["count"] + 1)]
    assert browser.texts(".chart .note") == [f"⋯ {omitted['count']:,} steps too many to keep"]


def test_stepping_follows_the_cycle(browser, open_report, daemon, tmp_path):
    run_model(daemon, tmp_path, "bit b; active proctype P() { do :: b = !b od } ltl on { <>[] b }")
    cycle = daemon.show("last", "model/on")["evidence"]["counterexample"]["cycle"]
    open_report()
    assert browser.texts(".chart .note") == ["↻ the cycle starts here"]
    browser.click("button", "Next")
    assert browser.texts(".step.current .number") == [str(cycle + 1)]


def test_a_very_long_counterexample_draws_only_what_is_in_view(
        browser, open_report, daemon, tmp_path):
    run_model(daemon, tmp_path,
              "int n; active proctype P() { do :: n < 49999 -> n++ :: else -> assert(false) od }")
    open_report()
    assert browser.texts(".step.current .number") == ["100000"]
    assert browser.texts(".state div") == ["n 49999"]
    browser.click("input.position")
    browser.press("END", *["BACKSPACE"] * 6, "2000", "ENTER")
    assert browser.texts(".state .changed") == ["n 999 → 1000"]
    assert browser.texts(".step.current .number") == ["2000"]
    assert len(browser.all("main *")) < 1000


@pytest.mark.usefixtures("mixed_run")
def test_the_timeline_tells_cached_work_apart(browser, open_report, daemon, tmp_path):
    open_report()
    assert {"generate", "compile", "verify"} <= set(browser.texts(".timeline strong"))
    assert "cached" not in browser.texts(".timeline strong")
    daemon.run(tmp_path / "lab/reset.json")
    open_report()
    assert browser.texts(".timeline strong") == ["cached"]


@pytest.mark.usefixtures("mixed_run")
def test_the_theme_can_be_switched(browser, open_report):
    open_report()
    light = browser.evaluate("getComputedStyle(document.body).backgroundColor")
    browser.click("button", "dark")
    assert browser.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_printing_opens_every_failure(browser, open_report, daemon, tmp_path):
    task = trace_task(expected=False)
    task["tests"] = [{**task["tests"][0], "name": f"t{i}"} for i in range(60)]
    daemon.run(write_json(tmp_path / "many.json", task))
    open_report()
    assert len(browser.all(".timing svg")) == 3
    browser.driver.print_page()
    assert len(browser.all(".timing svg")) == 60


@needs_tlc
def test_a_behaviour_of_a_spec_gets_the_same_stepper(browser, open_report, daemon):
    daemon.run(PAYMENT / "Pay2Crash.tla")
    open_report()
    assert browser.texts(".stepper .caption") == ["Crash ✕ then nothing can move"]
    assert 'order "commit" → "down"' in browser.texts(".state .changed")
    assert browser.texts(".source .current")[0].endswith("Crash:")


@pytest.mark.parametrize("width", [1280, 360])
def test_the_overview_of_a_class(browser, open_report, daemon, tmp_path, width):
    grade_class(daemon, tmp_path)
    open_report(width=width)
    assert browser.texts(".tile strong")[:3] == ["0.75", "0.25", "0–2"]
    assert browser.texts("tbody tr") == ["s003 0 ✕ –", "s002 0.25 ✕ 0.25", "s001 2 ✓ ✓"]
    assert browser.texts(".amount") == ["1", "1", "1"]
    assert browser.texts("summary > *") == ["1 ×", "x", "a -> <> b", "weaker"]
    assert browser.texts(".wave .label") == ["a", "b"]
    assert not browser.overflows_sideways()


def test_from_the_class_to_a_student_and_back(browser, open_report, daemon, tmp_path):
    grade_class(daemon, tmp_path)
    open_report()
    browser.press("/", "s002", "TAB", "TAB", "ENTER")
    assert browser.texts("h1") == ["s002"] and REFERENCE in browser.texts("dd")
    assert browser.texts(".source .current") == ["4 n = 2"]
    browser.click("a", "The whole class")
    assert browser.texts("tbody th") == ["s002"]
    browser.click("td a", "0.25")
    assert browser.texts("[open] > summary .name") == ["x"]


def test_a_regrade_shows_the_marks_that_moved(browser, open_report, daemon, tmp_path):
    first = grade_class(daemon, tmp_path)["run"]
    grade_class(daemon, tmp_path, "--regrade", first, partial=1)
    open_report()
    assert browser.texts(".change a, .change strong") == ["s002 / x", "0.25 → 0.5"]


def test_a_feedback_page(browser, open_report, daemon, tmp_path):
    grade_class(daemon, tmp_path)
    open_report("--student", "s002", width=360)
    assert browser.texts(".mark > summary .badge") == ["✕ 0 / 1", "◐ 0.25 / 1"]
    assert browser.texts(".state .changed") == ["n 0 → 2"]
    assert browser.texts(".wave .label") == ["a", "b"]
    assert not browser.all("main a") and not browser.overflows_sideways()
