"""A term in Chromium, through nginx: the teacher's and the student's main paths."""

import csv
import json
import re
import shutil

import pytest

from courses import COURSE, REFERENCE, answer, exercise, write_files, zipped
from programs import wait_until
from web_class import CONFIG, Gateway, Nginx, credentials, publish
from web_server import files_in

HOSTILE = "<img src=x onerror=alert(1)>"
PDF = b"%PDF-1.4\n\0\xff"


class Lab:
    def __init__(self, browser, daemon, gateway, nginx, folder):
        self.browser, self.daemon, self.gateway, self.nginx = browser, daemon, gateway, nginx
        self.teacher, self.folder = nginx.user("teacher"), folder
        self.click = browser.click
        self.cdp("Security.setIgnoreCertificateErrors", ignore=True)
        self.cdp("Browser.setDownloadBehavior", behavior="allow",
                 downloadPath=str(folder / "saved"))
        self.cdp("Page.setInterceptFileChooserDialog", enabled=True)

    def cdp(self, command, **arguments):
        self.browser.driver.execute_cdp_cmd(command, arguments)

    def visit(self, user, address, **size):
        self.cdp("Network.setExtraHTTPHeaders", headers={"Authorization": credentials(user)})
        self.browser.visit(f"{self.nginx.origin}/#{address}", **size)

    def choose(self, field, *paths):
        self.click(f"[data-name={field}] button", "folder" if paths[0].is_dir() else "file")
        self.browser.all("input[type=file]")[-1].send_keys("\n".join(map(str, paths)))
        self.browser.wait_for(f"[data-name={field}].filled")

    def type(self, name, text, index=0):
        field = self.browser.all(f"[name={name}]")[index]
        if field.get_attribute("type") == "datetime-local":
            self.browser.driver.execute_script("arguments[0].value = arguments[1]", field, text)
        else:
            field.clear()
            field.send_keys(text)

    def saved(self, name):
        wait_until((self.folder / "saved" / name).exists)
        return self.folder / "saved" / name

    def hand_in(self, student, files):
        reply = self.nginx.user(student).post("assignments/lab1/handin", files=files).ok()
        return reply["receipt"]

    def grade(self):
        run = self.teacher.post("assignments/lab1/grade", files={}).ok()["run"]
        self.teacher.finish(run)
        return run


@pytest.fixture
def lab(chromium, start_daemon, short_dir):
    daemon = start_daemon(CONFIG)
    nginx = Nginx(short_dir / "nginx", ["teacher", "s001", "s002", "s003", HOSTILE])
    gateway = Gateway(daemon, nginx.origin).start()
    try:
        nginx.start(gateway)
        yield Lab(chromium, daemon, gateway, nginx, short_dir)
        chromium.check_confined(nginx.origin)
    finally:
        chromium.driver.get("about:blank")
        nginx.stop()
        gateway.stop()


def work_of(student):
    return files_in(COURSE / "class" / student)


def test_the_teachers_path(lab):
    browser = lab.browser
    rubric = shutil.copytree(COURSE / "rubric", lab.folder / "lab1")
    write_files(rubric, {"report.json": {"manual": True, "answer": "report.pdf", "points": 2}})
    lab.visit("teacher", "view=assignments")
    lab.click("a", "Publish a rubric")
    lab.choose("rubric", rubric)
    lab.type("due", "2099-03-01T18:00")
    lab.type("penalty", "10")
    lab.click("button", "Publish")
    browser.wait_for("h1", "lab1 is published")
    assert "waits, hurries" in browser.texts("details")[0]

    lab.hand_in("s001", {**work_of("s001"), "report.pdf": PDF})
    lab.hand_in(HOSTILE, work_of("s001"))
    lab.click("a", "Go to the assignment")
    browser.wait_for("td", HOSTILE)
    lab.type("students", "s001")
    lab.type("due", "2099-03-08T18:00")
    lab.click("button", "Extend")
    browser.wait_for("td", "Mar 8, 2099")
    lab.type("students", "nobody-yet")
    lab.type("due", "2099-03-08T18:00")
    lab.click("button", "Extend")
    browser.wait_for(".banner", "nobody has signed in under that name")

    lab.click("button", "Grade")
    lab.click("dialog button.primary")
    browser.wait_for("h1", "2 students, 5 exercises")
    assert browser.texts(".attention > code") == []
    lab.click("a", "Settle 3 marks")
    browser.wait_for("h1", f"{HOSTILE}: invent")
    lab.cdp("Input.dispatchKeyEvent", type="keyDown", key="Enter", text="\r", autoRepeat=True,
            windowsVirtualKeyCode=13)
    lab.click("main button", "Skip")
    browser.wait_for(".facts", "2 of 3 marks")
    lab.click("button", "Previous")
    browser.wait_for(".facts", "1 of 3 marks")
    for student in (HOSTILE, "s001"):
        browser.wait_for("h1", f"{student}: invent")
        assert '"formula"' in browser.texts(".listing")[0]
        browser.press("ENTER")
    browser.wait_for("h1", "s001: report")
    [link] = browser.all("details a[download]")
    assert lab.teacher.request("GET", "/" + link.get_dom_attribute("href")).body == PDF
    lab.type("score", "1.5")
    browser.press("ENTER")
    browser.wait_for(".banner", "Give a reason")
    lab.type("reason", f"see {HOSTILE}")
    browser.press("ENTER")
    browser.wait_for("h1", "Every mark is settled")

    lab.click("a", "lab1")
    lab.click("button", "Release")
    lab.click("dialog button.primary")
    lab.click("dialog button", "Release all the same")
    browser.wait_for("button", "Hide again")
    lab.visit("s001", "view=assignments")
    assert browser.texts(".topbar nav a")[-1] == "Assignments"
    lab.click("a", "Marked")
    lab.click("a", "Your marks")
    browser.wait_for(".tile", "9.5 / 10")
    browser.wait_for("dd", f"by teacher: see {HOSTILE}")
    assert browser.all("main img") == []


def test_the_students_path(lab):
    browser = lab.browser
    publish(lab.teacher, due="2099-03-01T18:00Z")
    lab.visit("s001", "")
    browser.wait_for(".due .assignment", "2099")
    lab.click("a", "lab1")
    browser.wait_for(".brief", "Every request is acknowledged")
    lab.click("[aria-label='Open response in the workbench']")
    browser.wait_for(".exercise", "Every request")
    assert "lock.pml" in browser.texts(".files button")
    browser.evaluate("""(({CodeMirror: editor}) => editor.setValue(
        editor.getValue().replace(/"formula":\\s*""/, '"formula": "[] (req -> X ack)"'))
        )(document.querySelector('.CodeMirror'))""")
    lab.click("a", "Hand in")
    lab.click("button", "Only run the public tests")
    browser.wait_for(".receipt", "nothing was handed in")
    assert browser.texts("table") == []
    lab.click("button", "Hand in")
    browser.wait_for(".receipt h2", "Handed in")
    browser.wait_for(".receipt", "response: response.json")
    browser.wait_for("summary", "response (public) / answered")
    assert "response / answered" not in browser.texts("summary .name")
    [receipt] = lab.teacher.get("assignments/lab1/handins").ok()["rows"]
    browser.reload()
    browser.wait_for(".receipt", receipt["hash"])

    packed = lab.folder / "work.zip"
    packed.write_bytes(zipped({"work/door.json": work_of("s001")["door.json"]}))
    lab.click("label", "From this computer")
    lab.choose("work", packed)
    lab.click("button", "Hand in")
    browser.wait_for(".receipt", "response: response.json, kept from the last hand-in")
    wait_until(lambda: len(browser.texts("tbody tr")) == 2)
    assert "hurries_later" not in browser.texts("body")[0]


def test_a_project_that_was_left_behind_does_not_undo_newer_answers(lab):
    publish(lab.teacher)
    lab.hand_in("s001", {"response.json": work_of("s002")["response.json"]})
    lab.visit("s001", "view=assignment&name=lab1")
    lab.click("button", "Open in the workbench")
    lab.browser.wait_for(".CodeMirror")
    newer = work_of("s001")
    lab.hand_in("s001", {**newer, "lock.pml": b"/* \xe4 */" + newer["lock.pml"]})
    lab.click("a", "Hand in")
    lab.click("button", "Hand in")
    lab.browser.wait_for("dialog", "door.json, invent.json, lock.pml, response.json: unchanged")
    lab.click("dialog button", "Cancel")
    lab.browser.wait_for("[aria-busy]", gone=True)
    lab.browser.evaluate("saveFile('lab1', 'door.json', fileText('lab1', 'door.json') + ' ')")
    lab.click("button", "Hand in")
    lab.click("dialog button.primary")
    lab.browser.wait_for(".receipt", "lock: lock.pml, kept from the last hand-in")
    assert "door: door.json invent" in lab.browser.texts(".receipt")[0]


@pytest.mark.parametrize("victim", ["daemon", "gateway"])
def test_a_hand_in_outlasts_a_restart(lab, victim):
    publish(lab.teacher)
    lab.visit("s001", "view=assignment&name=lab1")
    lab.choose("work", COURSE / "class/s001")
    getattr(lab, victim).kill()
    lab.click("button", "Hand in")
    lab.browser.wait_for(".connection", "Trying again")
    getattr(lab, victim).start()
    lab.browser.wait_for(".receipt", "Handed in")
    lab.browser.wait_for(".connection", "Trying again", gone=True)
    assert lab.daemon.sql("SELECT count(*) FROM handins") == [(1,)]


def test_a_platforms_zip_and_sheet(lab):
    browser = lab.browser
    folder = write_files(lab.folder, {
        "rubric/x.json": exercise(),
        "sheet.csv": "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n"
        + "".join(f"Participant {i},Zoë {i},-,,100.00,-\n" for i in (1, 2, 3))})
    (folder / "class.zip").write_bytes(zipped({
        f"Zoë {i}_{i}_assignsubmission_file/x.json": json.dumps(answer(formula))
        for i, formula in ((1, REFERENCE), (2, "[] ("))}))
    lab.visit("teacher", "view=upload")
    for field, name in (("class", "class.zip"), ("rubric", "rubric"), ("sheet", "sheet.csv")):
        lab.choose(field, folder / name)
    lab.type("course", "logic")
    lab.click("button", "Grade")
    lab.click(".attention a", "Zoë 2")
    lab.click("button", "Change a mark")
    lab.click(".popup a", "x")
    browser.wait_for(".listing", "[] (")
    browser.press("0.5", "TAB", "a slip", "ENTER")
    browser.wait_for(".tile", "0.5 / 1")
    lab.click("a", "The whole class")
    lab.click("button", "Fill in the sheet")
    with open(lab.saved("sheet-filled.csv"), newline="", encoding="utf-8") as filled:
        assert [row["Grade"] for row in csv.DictReader(filled)] == ["100", "50", ""]
    browser.wait_for(".sheet-notes", "Zoë 3")
    lab.click(".topbar a", "Assignments")
    lab.click(".past a", "logic")
    browser.wait_for("h1", "1 exercise")


def test_a_rubric_comes_as_a_zip_and_its_date_changes_without_it(lab):
    (lab.folder / "week 2.zip").write_bytes(zipped({"x.json": json.dumps(exercise())}))
    lab.visit("teacher", "view=publish")
    lab.choose("rubric", lab.folder / "week 2.zip")
    lab.click("button", "Publish")
    lab.click("a", "Go to the assignment")
    lab.click("button", "Rubric")
    lab.click(".popup a", "the date")
    lab.browser.wait_for("h1", "Change week 2")
    lab.type("due", "2099-03-08T18:00")
    lab.click("button", "Publish")
    lab.click("a", "Go to the assignment")
    lab.browser.wait_for(".facts", "Mar 8, 2099")
    assert [it["task"] for it in lab.teacher.get("assignments/week%202").ok()["exercises"]] == ["x"]


def test_a_flawed_rubric_is_refused_with_its_flaws(lab):
    folder = write_files(lab.folder / "lab2", {"x.json": exercise("true")})
    lab.visit("teacher", "view=publish")
    lab.choose("rubric", folder)
    lab.click("button", "Publish")
    lab.browser.wait_for("h1", "The rubric is refused")
    assert "ignored" in lab.browser.texts("details")[0]
    assert lab.teacher.get("assignments").ok()["assignments"] == []


def test_the_queue(lab):
    endless = "int a, b;\nactive [2] proctype p() { do :: a++ :: b++ :: assert(a + b != -5) od }\n"
    student = lab.nginx.user("s002")
    run = student.post("runs", files={"m.pml": endless}).ok()["run"]
    lab.visit("teacher", "view=queue")
    lab.browser.wait_for("td", "s002")
    # The table is drawn anew every second.
    lab.browser.evaluate(f"document.querySelector('[data-key=\"{run} priority\"]').focus()")
    lab.browser.press("ENTER")
    lab.browser.wait_for("td", "high")
    lab.browser.press("TAB", "ENTER")
    lab.click("dialog button.primary")
    lab.browser.wait_for(".hint", "Nothing is waiting")
    assert student.finish(run)["state"] == "cancelled"


def test_every_view_has_an_address_and_fits_a_phone(lab):
    trial = publish(lab.teacher, due="2001-03-01", late_penalty=1)
    handins = [lab.hand_in(student, work_of(student)) for student in ("s001", "s002")]
    run = lab.grade()
    lab.teacher.post("assignments/lab1/release").ok()
    views = {
        "s002": ["assignments", f"assignment&name=lab1&run={handins[1]['run']}",
                 "feedback&name=lab1"],
        "teacher": ["assignments", "publish", f"trial&name=lab1&run={trial}&published=1", "upload",
                    "manage&name=lab1", f"grading&run={run}", f"settle&run={run}", "queue",
                    f"settle&run={run}&student=s002&task=lock"]}
    for user, addresses in views.items():
        lab.visit(user, "view=runs", width=360, height=740)
        assert lab.browser.evaluate(
            "((nav) => nav.scrollWidth <= nav.clientWidth)(document.querySelector('.topbar nav'))")
        for address in addresses:
            lab.browser.driver.execute_script(
                f"document.querySelector('h1').remove(); location.hash = 'view={address}'")
            lab.browser.wait_for("h1")
            lab.browser.settle()
            assert not lab.browser.overflows_sideways(), address
            text = lab.browser.evaluate("(expandForPaper(), document.body.innerText)")
            assert not re.search(r"undefined|NaN|\[object|cannot be shown", text), address
    lab.visit("s003", "view=publish")
    assert lab.browser.texts("h1") == ["This page is for staff"]


def test_nginx_lets_nobody_name_themselves(lab):
    claim = {"X-Remote-User": "teacher"}
    assert lab.nginx.user(None).request("GET", "/api/session", headers=claim).status == 401
    session = lab.nginx.user("s001").request("GET", "/api/session", headers=claim).ok()
    assert (session["user"], session["staff"], session["shared"]) == ("s001", False, True)
    for headers, status in (({"Origin": "https://lab.example"}, 403), ({"Host": "other"}, 421)):
        assert lab.teacher.request("GET", "/api/session", headers=headers).status == status
