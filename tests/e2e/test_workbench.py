"""The workbench in Chromium, on the real server, daemon and tools."""

import json
import random

import pytest

from courses import write_files
from programs import ROOT, wait_until
from tla_specs import needs_tlc
from workbench import COUNTER, Lab

ENDLESS = """int a, b, c;
active proctype p() { do :: a++ :: b = b * 3 + a :: c = c * 5 + b od }
active proctype q() { do :: assert(a != b || b != c || a == c) od }
"""
MARKUP = "<img src=x onerror=alert(1)>"


def student_mends_a_model(lab):
    lab.start("A lost update")
    lab.check("1 failed")
    assert lab.lit_line() == ["assert(count == 2)"]
    assert lab.texts(".step.current .number") == ["8"]
    lab.click(".controls button", "Back")
    assert lab.lit_line()[0].startswith("done == 2;")

    lab.retype("seen = count;", "atomic { seen = cuont;")
    lab.retype("seen + 1;", "seen + 1 };")
    assert lab.marked() == "cuont"
    assert "did you mean count" in lab.texts(".problem")[0]
    assert lab.texts(".outdated") == ["You have changed the project since this check."]

    lab.reload()
    lab.wait_for(".problem", "cuont")
    lab.wait_for(".step.current .number", "7")
    lab.retype("cuont", "count")
    assert lab.texts(".status") == ["✓ No errors in the text"]
    lab.chord("CONTROL", "ENTER")
    lab.wait_for(".outcome", "The test passed")
    assert lab.lit_line() == lab.texts(".outdated") == []


def test_a_student_mends_a_model(lab):
    student_mends_a_model(lab)


def test_the_main_path_in_firefox(firefox, web):
    lab = Lab(firefox, web)
    student_mends_a_model(lab)
    lab.click(".tabs button", "Simulator")
    lab.wait_for(".choices button")
    lab.click("button", "Run 100")
    lab.wait_for(".ending", "every process has ended")

    lab.start("LTL formula")
    lab.wait_for(".ending", "The formula holds")
    lab.click("[aria-label='q at t=2']")
    lab.wait_for(".ending", "The formula is violated")

    lab.click(".topbar a", "Runs")
    lab.wait_for(".past", "1 failed")
    lab.click(".past a", "1 failed")
    lab.wait_for(".stepper .source .current", "assert(count == 2)")


def test_every_example_and_new_file_is_read_without_errors(lab):
    cards = lab.texts("button.card:not(.tla) strong")
    assert len(cards) == 10
    for card in cards:
        lab.start(card.rsplit(" ", 1)[0])
        lab.until_idle()
        assert lab.texts(".status") == ["✓ No errors in the text"], card
    offered = lab.evaluate("EXAMPLES.flatMap((example) => example[2].split(' '))")
    assert [path for path in offered if not (ROOT / "tasks" / path).is_file()] == []


@needs_tlc
def test_a_spec_is_marked_and_stepped_through(lab):
    lab.start("TLA+ spec")
    assert lab.texts(".files button") == ["Spec.cfg", "Spec.tla"]
    lab.retype("(n + 1)", "(m + 1)")
    assert lab.marked() == "m" and "Unknown operator" in lab.texts(".problem")[0]
    lab.retype("(m + 1)", "(n + 1)")
    lab.retype("0..2", "0..1")
    lab.check("1 failed")
    assert lab.texts(".state .changed") == ["n 1 → 2"]
    assert lab.lit_line()[0].startswith("Next ==")
    lab.start("A crashing payment")
    assert "await" in lab.texts(".cm-keyword") and "Decide:" in lab.texts(".cm-def")


def test_the_stepper_opens_included_files_and_follows_edits(lab):
    lab.start("A stale token")
    lab.check("1 failed")
    lab.press("ARROW_LEFT", "ARROW_LEFT")
    assert lab.texts(".bench h1") == ["token.h"]
    assert lab.lit_line() == [":: else -> verdict ! refused"]
    lab.retype("#define", "\n\n#define")
    lab.click(".controls button", "Back")
    assert lab.lit_line() == [":: else -> verdict ! refused"]
    lab.driver.back()
    lab.wait_for(".step.current .number", "12")


def test_check_takes_the_tasks_of_the_open_file(lab):
    task = {"model": "a.pml", "tests": [{"name": "t", "check": "safety", "expected": False}]}
    lab.open_files({"a.pml": COUNTER, "a.json": json.dumps(task), "b/c.pml": COUNTER})
    lab.check("The test passed")
    lab.check("1 failed, 1 passed", "button[title^=Every]")
    assert lab.texts("summary .name") == ["b/c / safety", "a / t"]
    assert (lab.texts(".bench h1"), lab.lit_line()) == (["b/c.pml"], ["assert(count == 2)"])


def test_settings_reach_the_check_and_the_errors(lab):
    lab.open_files({"m.pml": "init { assert(N < 3) }"})
    lab.wait_for(".problem", "N")
    lab.click("[aria-label=Settings]")
    lab.all(".settings textarea")[0].send_keys("N=2,3")
    lab.press("ESCAPE")
    lab.wait_for(".status", "No errors")
    lab.check("1 failed, 1 passed")
    assert lab.texts("summary .name") == ["m / safety[N=3]", "m / safety[N=2]"]
    lab.click(".onward")
    lab.wait_for(".ending", "assertion violated")


def test_a_long_search_shows_progress_survives_a_reload_and_is_cancelled(lab, daemon):
    lab.open_files({"m.pml": ENDLESS})
    lab.click("button.primary")
    lab.wait_for(".searches", "states")
    lab.reload()
    lab.wait_for(".searches", "states")
    lab.click(".progress button", "Cancel")
    lab.wait_for(".banner", "cancelled")
    assert lab.all(".outcome.good") == []
    assert daemon.sql("SELECT state FROM runs") == [("cancelled",)]


def test_the_simulator(lab):
    lab.open_files({"m.pml": COUNTER.replace("done++", 'printf("got %d\\n", seen); done++')})
    lab.click(".tabs button", "Simulator")
    lab.wait_for(".blocked", "is false, as done is 0")

    def step(process):
        lab.click(".choices button", process)
        lab.until_idle()

    for process in ["worker(0)", "worker(1)", "worker(0)"]:
        step(process)
    assert lab.lit_line() == ["count = seen + 1;"]
    lab.reload()
    lab.wait_for(".step.current .number", "3")
    step("worker(0)")
    assert lab.texts(".output") == ["got 0"]
    lab.press("u")
    lab.until_idle()
    assert lab.texts(".output") == []
    lab.click("button", "Run 100")
    lab.wait_for(".ending", "assertion violated")

    lab.all(".simulation [type=range]")[0].send_keys("\ue011", "\ue014")  # Home, Right
    lab.click(".onward", "Go on from here")
    lab.until_idle()
    assert lab.texts(".step .number") == ["0", "1"]
    lab.retype("done == 2;", "skip;")
    assert lab.texts(".outdated") and lab.texts(".blocked")
    lab.click("button", "Restart")
    lab.wait_for(".choices button", "skip")


def test_an_empty_model_and_an_error_in_the_simulator(lab):
    lab.open_files({"m.pml": ""})
    lab.wait_for(".problem", "the model is empty")
    lab.retype("", "init { byte a = 1; a--; a = 1 / a }")
    lab.click(".tabs button", "Simulator")
    lab.wait_for(".choices")
    lab.click("button", "Run 100")
    lab.wait_for(".ending", "division by zero")
    lab.click("button", "Undo")
    lab.wait_for(".choices button", "a = 1 / a")


def test_a_counterexample_leads_into_the_simulator(lab):
    lab.open_files({"m.pml": COUNTER})
    lab.check("1 failed")
    lab.click(".controls button", "Start")
    lab.press("ARROW_RIGHT", "ARROW_RIGHT")
    lab.click(".onward")
    lab.wait_for(".choices button", "count = seen + 1")
    assert lab.texts(".step .number") == ["0", "1", "2"]
    lab.driver.back()
    lab.wait_for(".outcome", "1 failed")


def test_traces_are_drawn_and_judged_without_a_run(lab, daemon):
    lab.start("LTL formula")
    lab.retype('"tests"', '// kept\n"tests"')

    def verdict_after(selector, text=""):
        lab.click(selector, text)
        lab.until_idle()
        return lab.texts(".ending")[0]

    assert verdict_after("[aria-label='q at t=2']").startswith("✕ FAIL The formula is violated")
    assert lab.texts(".break text") == ["▲ breaks at t=0"]
    assert "<> q" in lab.texts(".wave.derived .label")
    lab.press("ARROW_RIGHT", "SPACE")
    lab.until_idle()
    assert lab.texts(".ending") == ["✓ PASS The formula holds"]
    assert "holds" in verdict_after("button", "+ Moment")
    assert "violated" in verdict_after("[aria-label='p at t=4']")
    assert "holds" in verdict_after("option", "repeat from t=3")
    lab.click("[aria-label='p at t=1']")
    lab.chord("CONTROL", "z")
    assert "holds" in verdict_after("button", "New test")
    assert "FAIL" in verdict_after("option", "is violated")
    assert lab.texts(".tests button") == ["✓ first", "✕ test_2", "New test"]

    lab.all("input.code")[1].click()
    lab.answer("p, r, s")
    lab.wait_for(".ending", "q is not a declared predicate")
    assert lab.marked() == "q"
    lab.all("input.code")[0].click()
    lab.answer("[] (p -> <> r)")
    lab.until_idle()
    task = json.loads(lab.text().replace("// kept\n", ""))
    assert "// kept" in lab.text() and task["predicates"] == ["p", "r", "s"]
    drawn = [["".join(map(str, state.values())) for state in task["tests"][0][part]]
             for part in ("prefix", "loop")]
    assert drawn == [["100", "000", "000"], ["010", "100"]]
    assert daemon.sql("SELECT count(*) FROM runs") == [(0,)]
    lab.reload()
    lab.wait_for(".tests [aria-current]", "✕ test_2")
    lab.check("1 failed, 1 passed")


def test_an_open_exercise_is_drawn_from_nothing(lab):
    lab.open_files({"t.json": '{"open": true, "predicates": [], "formula": "", "tests": null}'})
    lab.wait_for(".drawing")
    for field, text in ((1, "on"), (0, "<> on")):
        lab.all("input.code")[field].click()
        lab.answer(text)
        lab.until_idle()
    lab.click("button", "New test")
    lab.wait_for(".ending", "The formula is violated")
    lab.click("[aria-label='on at t=1']")
    lab.wait_for(".ending", "The formula holds")


@pytest.mark.parametrize("old, new, marked", [
    ('"p": 1', '"p": 2', '{"p":2,"q":0}'), ("<> q", "<> 😀 q", "😀"), ('q)",', 'q)"', '"'),
])
def test_errors_in_a_trace_task_are_marked(lab, old, new, marked):
    lab.open_files({"t.json": lab.evaluate("TRACE_STARTER").replace(old, new)})
    lab.wait_for(".problem")
    assert lab.marked().replace(" ", "") == marked


def drop(lab, *paths):
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        lab.driver.execute_cdp_cmd("Input.dispatchDragEvent",
                                   {"type": step, "x": 400, "y": 300, "data": data})


def test_folders_and_files_are_dropped(lab, tmp_path):
    folder = write_files(tmp_path / "lab 1", {
        "m.pml": '#include "parts/n.h"\r\ninit { assert(N == 1) }\r\n', ".git/HEAD": "x",
        "parts/n.h": "#define N 2\n", "m.pdf": "\0"})
    (folder / "Old.tla").write_text('ASSUME "ä" = "ö"', encoding="latin-1")
    drop(lab, folder)
    lab.wait_for(".project", "lab 1")
    assert "Old.tla (not saved as UTF-8)" in lab.texts(".toast")[0]
    assert lab.texts(".files > *") == ["m.pml", "parts/", "n.h"]
    assert "m.pdf (not text)" in lab.texts(".toast")[0]
    lab.check("1 failed")

    (folder / "parts/n.h").write_text("#define N 1\n", encoding="utf-16")
    drop(lab, folder / "parts")
    lab.wait_for("dialog", "Replace 1 file?")
    lab.click("dialog button", "Replace")
    lab.wait_for(".bench h1", "parts/n.h")
    assert lab.text() == "#define N 1\n"
    lab.check("The test passed")


def test_a_project_leaves_and_returns_as_a_zip(lab, tmp_path):
    lab.driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                               {"behavior": "allow", "downloadPath": str(tmp_path)})
    files = {"m.pml": COUNTER, "parts/ё.h": "#define N 1\n"}
    lab.open_files(files, "mine")
    lab.choose(".project", "Download")
    wait_until((tmp_path / "mine.zip").exists)
    lab.retype("count == 2", "true")
    lab.go("view=projects")
    lab.wait_for(".cards")
    drop(lab, tmp_path / "mine.zip")
    lab.wait_for(".project", "mine (2)")
    assert lab.evaluate("projectFiles('mine (2)')") == files


def test_the_reader_of_task_files_agrees_with_the_browsers(lab):
    """On seeded damage to a task, wherever the browser's own parser takes the text."""
    task, chance = lab.evaluate("TRACE_STARTER"), random.Random(1)
    texts = []
    for _ in range(2000):
        at = chance.randrange(len(task))
        filler = chance.choice(["", *'{}[]",:\\/1 ', "/*", "[" * 5000, '"\\u0041"', "-1e3"])
        texts.append(task[:at] + filler + task[at + chance.randrange(4):])
    read, differing = lab.driver.execute_script("""
        const own = (text) => JSON.stringify(readJson(text)?.value);
        const native = (text) => { try { return JSON.stringify(JSON.parse(text)); } catch {} };
        const valid = arguments[0].filter((text) => (own(text), native(text)));
        return [valid.length, valid.filter((text) => own(text) !== native(text))];""", texts)
    assert read > 200 and differing == []


def test_files_and_projects_are_made_renamed_and_deleted(lab):
    lab.start("Promela model")
    lab.choose("[aria-label='Add files']", "New file")
    lab.answer("../x.pml")
    assert "no part of it may start with a dot" in lab.texts(".complaint")[0]
    lab.answer("model.pml")
    assert lab.texts(".complaint") == ["The project already has model.pml."]
    lab.answer("b.h")
    lab.wait_for(".bench h1", "b.h")
    lab.press("#define N 1")
    lab.wait_for(".status", "No task uses this file")
    lab.choose("[aria-label='This file']", "Rename")
    lab.answer("sizes.h")
    lab.wait_for(".bench h1", "sizes.h")
    assert (lab.texts(".files button"), lab.text()) == (["model.pml", "sizes.h"], "#define N 1")

    lab.choose(".project", "Rename")
    lab.answer("mine")
    lab.wait_for(".project", "mine")
    lab.click(".topbar a", "Runs")
    lab.click(".topbar a", "Workbench")
    lab.wait_for(".bench h1", "sizes.h")
    for left in ("model.pml", ""):
        lab.choose("[aria-label='This file']", "Delete")
        lab.click("dialog button", "Delete")
        wait_until(lambda: "".join(lab.texts(".files button")) == left)
    lab.wait_for(".invitation", "no files")
    lab.choose(".project", "Delete")
    lab.click("dialog button", "Delete")
    lab.wait_for(".cards")
    assert lab.evaluate("localStorage.length") == 0


def test_two_tabs_share_their_text(lab):
    lab.open_files({"m.pml": COUNTER})
    first, url = lab.driver.current_window_handle, lab.driver.current_url
    lab.driver.switch_to.new_window("tab")
    lab.visit(url)
    lab.retype("count == 2", "count > 0")
    lab.driver.close()
    lab.driver.switch_to.window(first)
    wait_until(lambda: "count > 0" in lab.text())
    lab.check("The test passed")


def test_full_storage_is_announced_and_loses_nothing_meanwhile(lab):
    lab.open_files({"m.pml": COUNTER})
    lab.driver.execute_script("""for (let size = 1 << 22, key = 0; size; key++)
        try { localStorage.setItem(key, 'x'.repeat(size)); } catch { size >>= 1; }""")
    lab.retype("count == 2", "count == 2 || count == 1 || count == 0")
    assert "storage is full" in lab.texts(".banner")[0]
    lab.check("The test passed")
    lab.driver.execute_script("store('0', null)")
    lab.wait_for(".banner", gone=True)
    lab.reload()
    assert "count == 0" in lab.text()


@pytest.mark.parametrize("stopped", ["daemon", "web"])
def test_a_check_outlasts_a_restart(lab, stopped, request):
    server = request.getfixturevalue(stopped)
    lab.open_files({"m.pml": COUNTER})
    server.kill()
    lab.click("button.primary")
    lab.wait_for(".connection", "does not answer")
    server.start()
    lab.wait_for(".outcome", "1 failed")
    lab.wait_for(".connection", gone=True)
    assert request.getfixturevalue("daemon").sql("SELECT count(*) FROM runs") == [(1,)]


def test_text_stays_text(lab):
    model = f'init {{ printf("{MARKUP}"); assert(false) }}'
    lab.open_files({f"{MARKUP}.pml": model, "bad.pml": MARKUP}, MARKUP)
    lab.check("1 failed, 1 error", "button[title^=Every]")
    lab.click(".tabs button", "Simulator")
    lab.wait_for(".choices", MARKUP)
    assert lab.all("main img") == []
    for view in ("view=projects", "view=runs", "view=runs&q=img", "view=run&run=1"):
        lab.go(view)
        lab.wait_for("main", MARKUP)
        assert lab.all("main img") == []


def test_the_keyboard_alone_gets_in_and_out_of_the_editor(lab):
    lab.open_files({"m.pml": COUNTER})

    def tab_to(selector):
        for _ in range(30):
            if lab.evaluate(f"document.activeElement.matches({selector!r})"):
                return
            lab.press("TAB")
        raise AssertionError(selector)

    tab_to(".CodeMirror textarea")
    lab.press("TAB", "// a/b 12\n")
    assert lab.text().startswith("\t// a/b 12\n")
    lab.chord("CONTROL", "ENTER")
    lab.wait_for(".outcome", "1 failed")
    lab.press("ESCAPE")
    tab_to("summary")
    lab.press("ARROW_UP")
    assert lab.lit_line() == ["done == 2;"]


def test_phone_width_and_the_dark_theme(lab):
    lab.resize(390, 780)
    light = lab.evaluate("getComputedStyle(document.body).backgroundColor")
    lab.click("[aria-label='Light / dark']")
    lab.start("A stale token")
    lab.check("1 failed")
    assert lab.texts(".source .current") == ["21 assert(answer == accepted);"]
    assert lab.evaluate("document.querySelector('.outcome').getBoundingClientRect().top") < 400
    assert not lab.overflows_sideways()
    lab.start("Request and answer")
    lab.until_idle()
    assert not lab.overflows_sideways()
    for view in ("projects", "runs", "run&run=1", "compare&run=1&to=1"):
        lab.go(f"view={view}")
        lab.reload()
        assert not lab.overflows_sideways(), view
    assert lab.evaluate("getComputedStyle(document.body).backgroundColor") != light
