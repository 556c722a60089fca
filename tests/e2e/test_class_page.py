"""The page of a graded class, and what feedback explains, in Chromium and as text."""

import pytest

from browser import Browser
from courses import REFERENCE, answer, exercise, grade, write_files
from model_answers import TRANSFER, TRANSFER_TESTS
from report_class import grade_class, model

IN_VIEW = """(() => {
  const box = document.activeElement.getBoundingClientRect();
  const top = document.elementFromPoint(box.x + Math.min(box.width / 2, 9), box.y + box.height / 2);
  return document.activeElement.contains(top);
})()"""


@pytest.fixture(scope="module")
def browser():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def open_page(browser, daemon, tmp_path):
    def show(*args):
        daemon.spinctl("report", "last", "-o", tmp_path / "page.html", *args)
        browser.open(tmp_path / "page.html")

    yield show
    assert browser.driver.get_log("browser") == []


def test_to_look_at_is_the_terminals_list(browser, open_page, daemon, tmp_path):
    grade(daemon, tmp_path, {"x.json": exercise()}, {
        "s001/ex.json": answer(REFERENCE), "s 2/x.json": "{", "s003/x.json": answer(REFERENCE)})
    printed = daemon.spinctl("show", "last").stdout.split("To look at\n")[1].split("\n\n")[0]
    lines = [line.strip() for line in printed.splitlines() if not line.startswith("   ")]
    open_page()
    shown = zip(browser.texts(".attention > a"), browser.texts(".attention > span"))
    assert [f"{who.replace(' / ', '/')}: {text}" for who, text in shown] == lines
    assert len(lines) == 3
    assert browser.texts(".tile")[-1] == "3 to look at"
    command = "spinctl override --reason TEXT 1 's 2' x SCORE"
    assert command in browser.texts(".attention > code") and command in printed
    browser.click("label", "To look at")
    assert sorted(browser.texts("tbody th")) == ["s 2", "s001"]


def test_order_search_and_filter_live_in_the_address(browser, open_page, daemon, tmp_path):
    roster = write_files(tmp_path, {"r.csv": "id,name\ns1,Zoë Ng\ns2,Émile Roux\ns3,Ada Łoś\n"})
    grade(daemon, tmp_path, {"x.json": exercise()},
          {f"s{i}/x.json": answer(REFERENCE) for i in (1, 2, 3)}, "--roster", roster / "r.csv")
    open_page()
    browser.click("label", "By name")
    assert browser.texts("tbody th") == ["Ada Łoś", "Émile Roux", "Zoë Ng"]
    browser.press("/", "los")
    browser.click("tbody a", "Ada")
    assert browser.texts("h1") == ["Ada Łoś"]
    browser.driver.refresh()
    browser.press("ESCAPE")
    assert browser.evaluate("location.hash") == "#sort=name&search=los"
    assert browser.texts("tbody th") == ["Ada Łoś"]
    assert browser.texts(":checked + span") == ["By name", "All"]


def test_an_exercise_leads_to_its_wrong_answers(browser, open_page, daemon, tmp_path):
    grade_class(daemon, tmp_path)
    open_page()
    browser.click("thead a", "x")
    assert browser.texts("summary") == ["1 × x a -> <> b weaker", "1 × missing"]
    browser.press("ESCAPE")
    browser.click(".hardest a", "count")
    assert browser.texts("summary") == ["2 × fails low"]
    browser.click("[open] a", "s003")
    assert browser.texts(".source .current") == ["4 n = 3"]


def test_similar_models_stand_side_by_side(browser, open_page, daemon, tmp_path):
    rubric = {"m.json": {"model": "m.pml", "tests": TRANSFER_TESTS[:1]}, "m.pml": TRANSFER}
    grade(daemon, tmp_path, rubric,
          {"s1/m.pml": TRANSFER, "s2/m.pml": TRANSFER.replace("lost", "gone")})
    open_page()
    browser.click(".change a", "s1 and s2")
    assert browser.texts(".pair h2 a") == ["s1", "s2"]
    assert sum("lost++" in line or "gone++" in line for line in browser.texts(".listing mark")) == 2


def test_the_keyboard_gets_anywhere_in_a_few_presses(browser, open_page, daemon, tmp_path):
    grade(daemon, tmp_path, {"x.json": exercise()},
          {f"s{i:03}/x.json": answer("<> b") for i in range(150)}, "--direct")
    open_page()
    assert browser.texts("nav button")[:3] == [
        "1Hardest exercises", "2Students", "3Commonest wrong answers"]
    browser.press("3", "TAB")
    assert browser.texts("summary:focus .detail") == ["<> b"] and browser.evaluate(IN_VIEW)
    browser.press("/", "TAB", "TAB", "PAGE_DOWN", "PAGE_DOWN", "PAGE_DOWN", "ARROW_RIGHT")
    assert browser.evaluate(IN_VIEW)
    browser.press("PAGE_UP", "PAGE_UP", "ARROW_UP")
    assert browser.evaluate(IN_VIEW)
    browser.press("ENTER")
    assert browser.texts("h1") == ["s019"]
    browser.press("ESCAPE", "TAB")
    assert browser.texts("summary:focus .detail") == ["<> b"]


@pytest.fixture
def feedback(daemon, tmp_path):
    """The text of a released feedback that has something of everything."""
    tests = [{"name": "low", "formula": "[] (n < 2)", "expected": True, "hidden": True},
             {"name": "moves", "formula": "[] (n == 0)", "expected": False}]
    rubric = {"x.json": exercise(points=4, assume="[] <> !a"), "y.json": exercise(),
              "z.json": exercise(), "w.json": exercise(),
              "m.pml": model("teacher", 1), "m.json": {"model": "m.pml", "tests": tests},
              "typo.pml": model("teacher", 1)}
    daemon.spinctl("assignment", "add", "lab", write_files(tmp_path / "rubric", rubric))
    daemon.spinctl("handin", "lab", write_files(tmp_path / "work", {
        "x.json": answer("a -> <> b"), "m.pml": model("me", 2), "typo.pml": model("me", "= ="),
        "z.json": '{"predicates": ["a"],\n "formula": "a U"}', "w.json": '{\n"tests": [1 2]}'}))
    student = daemon.json("assignment", "grade", "lab")["students"][0]["student"]
    daemon.spinctl("override", "last", student, "y", 0.5, "--reason", "on paper")
    daemon.spinctl("assignment", "release", "lab")
    return daemon.spinctl("feedback", "lab", "--html", tmp_path / "own.html").stdout


def test_feedback_explains_itself_as_text(feedback):
    for words in ("score: 4 points x 0.5 at most for a wrong formula", "assuming: [] <> !a",
                  "score: 1 points x 1/2 tests passed", "property: [] (n < 2)", "m.pml:4",
                  "moves: this test expects a violation", "y: 0.5 of 1  (set by hand)",
                  ">    4     n = = =", '>    2  "formula"',
                  '>    2 "tests": [1 2]}\n' + 21 * " " + "^"):
        assert words in feedback
    assert "teacher */" not in feedback and REFERENCE not in feedback


def test_feedback_explains_itself_as_a_page(browser, feedback, tmp_path):
    browser.open(tmp_path / "own.html")
    fields = browser.texts("dd")
    assert {"[] <> !a", "[] (n < 2)", "1 points x 1/2 tests passed"} <= set(fields)
    assert {"expects a violation", "set by hand"} <= set(browser.texts(".tag"))
    assert browser.texts(".listing mark") == ["n = = =", '"tests": [1 2]}', '"formula": "a U"}']
    assert browser.texts(".source .current") == ["4 n = 2"]
