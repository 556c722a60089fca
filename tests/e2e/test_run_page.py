"""Finding one's way in the HTML report on a run: addresses, keys, search and small screens."""

import pytest

from programs import trace_task, wait_until, write_json
from tla_specs import needs_tlc, write_spec

COUNTER = """#define FULL (n >= limit)
byte %s;
byte table[3], limit = 40, n;
active proctype Idle() { byte k; end: false }
active proctype P() {
    byte k = 1;
    do
    :: !FULL -> n = n + k
    :: else -> assert(table[k] == n)
    od
}
""" % ", ".join(f"spare{i}" for i in range(20))
SHORT = "byte n; active proctype P() { n++; n++; n++; assert(n == 0) }"
ON_SCREEN = """return [...document.querySelectorAll(arguments[0])].map((element) => {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const seen = document.elementFromPoint(left + 2, (top + bottom) / 2);
  return top >= 0 && bottom <= innerHeight + 1 && right <= innerWidth && element.contains(seen);
})"""


@pytest.fixture
def page(chromium, daemon, tmp_path):
    """Runs the files, and opens the report."""
    def show(files, *args, **screen):
        for name, content in files.items():
            path = tmp_path / "lab" / name
            path.parent.mkdir(exist_ok=True)
            path.write_text(content) if isinstance(content, str) else write_json(path, content)
        daemon.run(tmp_path / "lab", "--report", tmp_path / "report.html", *args)
        chromium.open(tmp_path / "report.html", **screen)
        return chromium

    yield show
    chromium.check_quiet()


def many_tests(count, **settings):
    task = trace_task(**settings)
    return {**task, "tests": [{**task["tests"][0], "name": f"case{i}"} for i in range(count)]}


def on_screen(browser, selector):
    return browser.driver.execute_script(ON_SCREEN, selector)


def state_of(browser):
    """The filter, the open results, and the step and size of each stepper in them."""
    return browser.evaluate("""[
      document.querySelector('.choice :checked').value, document.querySelector('.search').value,
      ...[...document.querySelectorAll('details[open]:not(.group)')].map((row) => [
        row.querySelector('.name').textContent, row.querySelector('.position')?.value,
        row.querySelector('.step.current .number')?.textContent])]""")


def go(browser, move):
    getattr(browser.driver, move)()
    browser.settle()


def visit(browser, fragment):
    address = browser.driver.current_url.split("#")[0]
    browser.driver.get("about:blank")
    browser.driver.get(f"{address}#{fragment}")
    browser.settle()


def test_a_result_and_a_step_survive_reload_and_back(page):
    browser = page({"a_short.pml": SHORT, "long.pml": COUNTER, "fine.json": trace_task()})
    browser.click("label", "FAIL")
    browser.press("/", "long")
    browser.click("input.position")
    browser.press("END", *["BACKSPACE"] * 2, "57", "ENTER")
    at_57 = ["FAIL", "long", ["long / safety", "57", "57"]]
    assert state_of(browser) == at_57
    assert browser.driver.current_url.endswith("#status=FAIL&q=long&result=long%2Fsafety&step=57")
    go(browser, "refresh")
    assert state_of(browser) == at_57
    browser.driver.get("about:blank")
    go(browser, "back")
    assert state_of(browser) == at_57

    browser.press("/", *["DELETE"] * 4, *["BACKSPACE"] * 4)
    browser.click(".index a")
    browser.press("LEFT")
    assert state_of(browser) == ["FAIL", "", ["a_short / safety", "3", "3"]]
    go(browser, "back")
    go(browser, "back")
    assert state_of(browser) == at_57
    assert browser.texts("summary .name") == ["long / safety"]
    go(browser, "forward")
    go(browser, "forward")
    assert state_of(browser) == ["FAIL", "", ["a_short / safety", "3", "3"]]


def test_an_address_reaches_any_result(page):
    browser = page({"a&b #1.json": many_tests(120), "bad.json": many_tests(70, expected=False),
                    "short.pml": SHORT}, "--direct")
    for fragment, opened in [
            ("result=a%26b+%231/case119", ["case119", None, None]),
            ("result=bad/case69", ["bad / case69", None, None]),
            ("result=short/safety&step=57", ["short / safety", "4", "4"]),
            ("result=short/safety&step=0", ["short / safety", "0", "0"]),
            ("status=odd&result=short/safety&step=x", ["short / safety", "4", "4"])]:
        visit(browser, fragment)
        assert state_of(browser) == ["all", "", opened]
        assert on_screen(browser, "summary:focus") == [True]
    visit(browser, "result=<b>gone</b>")
    assert browser.texts(".banner") == ["! This run has no result <b>gone</b>."]


def test_a_held_key_leaves_the_address_at_its_last_step(page):
    browser = page({"long.pml": COUNTER})
    browser.press(*["LEFT"] * 80, *["RIGHT"] * 70, *["LEFT"] * 65)
    wait_until(lambda: browser.driver.current_url.endswith("&step=7"))


@pytest.mark.parametrize("width, count", [(1280, 60), (390, 20)])
def test_the_first_screen_lists_all_failures(page, width, count):
    browser = page({"a.pml": COUNTER, "b.json": many_tests(count, expected=False), "torn.json":
                    {"formula": "a U"}}, width=width, height=720)
    assert browser.texts(".index a") == [
        "✕ a / safety", "✕ b / case0", *(f"✕ … / case{i}" for i in range(1, count)), "! torn"]
    assert on_screen(browser, ".index a") == [True] * (count + 2)
    browser.click(".index a", f"case{count - 1}")
    assert browser.texts("summary:focus .name") == [f"b / case{count - 1}"]
    assert not browser.overflows_sideways()


@pytest.mark.parametrize("body, label", [
    ("n++; assert(n == 0)", "fails here"),
    ("n++; n++; n = 1 / (n - 2)", "then the error stops the run"),
    ("n++; n++; n == 0", "then nothing can move")])
def test_the_failing_step_stands_out(page, body, label):
    browser = page({"m.pml": f"byte n; active proctype P() {{ {body} }}"})
    assert browser.texts(".caption .badge") == [f"✕ {label}"]
    browser.press("LEFT")
    assert browser.texts(".caption .badge") == []
    assert browser.texts(".step.failing .number") == ["2"]
    assert browser.texts(".chart .failure") == [f"✕ {label}"]
    fills = browser.evaluate(
        "[...document.querySelectorAll('.step .band')].map((e) => getComputedStyle(e).fill)")
    assert len(set(fills)) == 3


def test_no_step_of_a_cycle_is_blamed(page):
    browser = page({"m.pml": "bit b; active proctype P() { do :: b = !b od } ltl on { <>[] b }"})
    assert browser.all(".step") and not browser.all(".failing")


def test_the_variables_of_a_step_come_first(page):
    browser = page({"long.pml": COUNTER})

    def first(count):
        assert len(browser.all(".state .changed, .state .used")) == count
        return browser.texts(".state .name")[:count]

    assert first(5) == ["n", "P(1):k", "table[0]", "table[1]", "table[2]"]
    browser.press("LEFT", "LEFT")
    assert first(2) == ["n", "P(1):k"] and browser.texts(".state .changed") == ["n 39 → 40"]
    browser.press("LEFT")
    assert first(2) == ["limit", "n"]


def test_arrow_keys_work_as_soon_as_a_result_is_open(page):
    browser = page({f"m{i}.pml": SHORT for i in range(4)})

    def steps():
        return "".join(row[1] for row in state_of(browser)[2:])

    browser.press("LEFT")
    assert steps() == "344"
    browser.click("summary", "m3")
    browser.press("LEFT", "UP")
    assert steps() == "3442"
    browser.click(".index a:nth-of-type(2)")
    browser.press("HOME", "RIGHT")
    assert state_of(browser)[2:] == [["m1 / safety", "1", "1"]]
    browser.press("/", "LEFT")
    assert steps() == "1"


def test_arrow_keys_move_a_long_trace(page):
    browser = page({"long.json": trace_task("[] !a", [0] * 100 + [1] + [0] * 99)})
    first = int(browser.texts(".timing .tick")[1])
    browser.press("LEFT", "LEFT")
    assert int(browser.texts(".timing .tick")[1]) == first - 2


def test_a_step_fits_the_screen_of_a_phone(page):
    browser = page({"long.pml": COUNTER, "short.pml": SHORT}, width=390, height=660)
    browser.click(".index a")
    for _ in range(3):
        assert on_screen(browser, ".controls button, .caption, .variables") == [True] * 6
        assert on_screen(browser, ".state .changed, .state .used")[:5] in (
            [True] * count for count in (0, 2, 5))
        browser.click("button", "Back")
    assert not browser.overflows_sideways()


def test_search_finds_files_and_statuses(page):
    browser = page({
        "good.pml": '#include "limits.h"\nactive proctype P() { skip }', "limits.h": "",
        "short.pml": SHORT, "trace.json": trace_task(), "torn.json": {"formula": "a U"}})
    for words, found in [("limits.h", ["good", "safety"]), ("SHORT.pml", ["short / safety"]),
                         ("trace.json", ["trace", "t"]), ("fail", ["short / safety"]),
                         ("ERROR", ["torn"]), ("pass .pml", ["good", "safety"])]:
        browser.all(".search")[0].clear()
        browser.all(".search")[0].send_keys(words)
        assert browser.texts("summary .name") == found


def test_a_row_says_that_a_violation_was_expected(page):
    browser = page({"a.json": trace_task(expected=False), "b.json": trace_task("[] a")})
    assert browser.texts("summary .detail") == [
        "expected a violation, but the formula holds on this trace", "at t=0 a does not hold"]


@pytest.mark.parametrize("width", [1280, 390])
def test_a_diagnostic_has_its_line_and_a_caret(page, width):
    line = "\t/* <b>счёт 😀</b> and a comment that is too long for a phone */ cuont++"
    browser = page({"m.pml": f"byte count;\nactive proctype P() {{\n{line}\n}}"}, width=width)
    assert browser.texts(".diagnostic p") == [
        f"m.pml:3:{line.index('cuont') + 1} error: cuont is not declared; did you mean count?"]
    assert browser.texts(".excerpt") == [f"3 {line.strip()}".replace("cuont", "cuont ^ ")]
    assert browser.texts(".excerpt mark") == ["cuont ^"]
    mark, caret = (browser.all(selector)[0].rect for selector in (".excerpt mark", ".caret"))
    assert abs(caret["x"] - mark["x"]) < 1 and caret["y"] > mark["y"]
    assert not browser.overflows_sideways()


def test_a_warning_is_shown_once_and_files_left_out_are_named(page):
    browser = page({"m.pml": "#warning unfinished\n" + SHORT, "data.json": {"a": 1}})
    assert browser.texts(".diagnostic.warn p") == ["m.pml:1:2 warning: #warning unfinished"]
    notes = browser.texts(".notes li")
    assert "unfinished" not in str(notes) and any("data.json: " in note for note in notes)


@needs_tlc
def test_the_changed_parts_of_a_large_value_come_first(page, tmp_path):
    (tmp_path / "lab").mkdir()
    write_spec(tmp_path / "lab", "Parts", """EXTENDS Naturals
VARIABLES idle, f
Init == idle = 0 /\\ f = [i \\in 1..9 |-> "waiting"]
Next == f' = [f EXCEPT ![7] = "done"] /\\ UNCHANGED idle
Calm == f[7] = "waiting\"""", "INIT Init NEXT Next INVARIANT Calm")
    browser = page({})
    assert browser.texts(".state .name") == ["f[7]", "f", "idle"]
    assert browser.texts(".state .changed")[0] == 'f[7] "done"'
    assert browser.texts(".caption .badge") == ["✕ violated here"]
