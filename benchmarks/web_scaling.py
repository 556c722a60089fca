"""Times every route of the web, and every page in Chromium, on one input and on ten times that."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from classes import generate_class
from harness import BUILD, Daemon, Report, Skip, fresh_daemon, need_lab, scratch
from model_grading import lock
from scaling import Times, report_growth, write_task
from simulation import QUEUE
from web_class import Visitor, running, texts_in
from workbench import signed_in, until_drawn

EXERCISE = "3.1 next_not_a"
GATEWAY_UID = 61002
ADD_LINK = """
document.querySelector('#next')?.remove();
document.body.append(html('a', {id: 'next', href: arguments[0]}));
"""


class Tour:
    """A teacher's calls and pages. Each is timed under its route or view."""

    def __init__(self, daemon: Daemon, gateway: Path, driver: Any) -> None:
        self.daemon, self.gateway, self.driver = daemon, gateway, driver
        self.teacher = Visitor(gateway, "teacher")
        self.times: Times = {}

    def fetch(self, route: str, *parts: str | int, visitor: Visitor | None = None,
              **values: Any) -> bytes:
        """`route` is as the server lists it, and `parts` stand for its :names."""
        method, pattern = route.split(" ")
        path = "/api/" + re.sub(r":\w+", "{}", pattern).format(*parts)
        visitor = visitor or self.teacher
        content = (visitor.fetch(path, values) if method == "POST"
                   else visitor.fetch(f"{path}?{urlencode(values)}"))
        self.times[route] = visitor.seconds[-1], 0
        return content

    def call(self, route: str, *parts: str | int, **values: Any) -> Any:
        return json.loads(self.fetch(route, *parts, **values))

    def finish(self, route: str, *parts: str | int, **values: Any) -> int:
        """Starts a run, and waits for its end."""
        run = int(self.call(route, *parts, **values)["run"])
        while not self.call("GET runs/:run/progress", run, ms=1000)["summary"]["finished_at"]:
            continue
        self.call("GET runs/:run/progress", run)
        return run

    def visit(self, view: str, proof: str, **keys: str | int) -> None:
        """`proof` matches an element that the page has only once it is drawn."""
        self.driver.execute_script(ADD_LINK, "#" + urlencode({"view": view, **keys}))
        seconds = until_drawn(self.driver, "#next", f"main[data-view={view}] {proof}")
        self.times[f"page {view}"] = seconds, 0


@contextmanager
def new_tour() -> Iterator[Tour]:
    """The calls pass through a gateway, and the browser uses a local `spinctl web`."""
    if os.geteuid() != 0:
        raise Skip("only root can start a gateway beside its own pages")
    config = {"gateway": str(GATEWAY_UID), "gateway_staff": ["teacher"]}
    with scratch() as folder, fresh_daemon(config) as daemon, signed_in(daemon) as driver:
        os.chown(folder, GATEWAY_UID, -1)
        for program in "spinctl", "spind-web":
            shutil.copy(BUILD / program, folder)
        with running(folder / "web", folder / "spinctl", "web", "--socket", daemon.socket,
                     "--listen", folder / "web", "--origin", "https://lab.test",
                     "--proxy-user", "0", user=GATEWAY_UID):
            yield Tour(daemon, folder / "web", driver)


def project(tour: Tour, folder: Path, size: int) -> None:
    for number in range(100 * size):
        write_task(folder / f"a{number}.json", "[] (p0 -> <> p1)", 2, 5, 4)
    files = texts_in(folder) | {f"m{number}.pml": lock(number) for number in range(4 * size)}
    for route in "GET ", "GET session", "GET status":
        tour.call(route)
    tour.call("POST lint", files=files)
    tour.call("POST simulate", files={"a.pml": QUEUE}, entry="a.pml", steps=2000 * size, seed=1)
    tour.call("POST pack", files=files, name="all")
    tour.call("POST unpack", files=files)
    run = tour.finish("POST runs", files=files)
    again = tour.finish("POST runs/:run/rerun", run)
    tour.call("GET runs/:run", run)
    tour.call("GET runs/:run/diff/:other", run, again)
    tour.call("GET runs/:run/files", run)
    tour.fetch("GET runs/:run/export", run, test="a*10/*")
    tour.fetch("GET runs/:run/report", run, format="html")
    tour.call("GET runs")
    tour.call("GET results", test="*a1*", limit=1000 * size)
    tour.visit("run", ".results section", run=run)
    tour.visit("compare", ".tiles", run=run, to=again)
    tour.visit("runs", ".past", q="a1")
    tour.driver.execute_script("createProject('all', arguments[0])", files)
    tour.visit("projects", ".cards")
    tour.visit("workbench", ".CodeMirror", project="all")
    unfinished = tour.call("POST runs/:run/rerun", run, no_cache=True)["run"]
    tour.call("POST runs/:run/priority", unfinished, priority=1)
    tour.call("POST runs/:run/cancel", unfinished)
    tour.visit("queue", ".tiles")


def hand_in(tour: Tour, students: list[Path]) -> Visitor:
    """Returns the last who did. The browser's own user hands in too."""
    tour.daemon.spinctl("handin", "lab", students[0])
    for folder in students:
        student = Visitor(tour.gateway, folder.name)
        run = tour.call("POST assignments/:name/handin", "lab", visitor=student,
                        files=texts_in(folder))["run"]
    student.await_page(run)
    for route in "", "/:name", "/:name/starter", "/:name/handin":
        tour.fetch(f"GET assignments{route}", "lab", visitor=student)
    return student


def settle(tour: Tour, run: int, names: list[str]) -> None:
    mark = {"student": names[0], "task": EXERCISE}
    tour.call("GET runs/:run", run)
    tour.call("GET runs/:run/marks", run)
    checked = tour.call("GET runs/:run/dossier", run, **mark)["students"][0]["exercises"][0]
    tour.fetch("GET runs/:run/file", run, task_id=checked["task_id"], path=f"{EXERCISE}.json")
    tour.visit("grading", "div.grid", run=run)
    tour.visit("settle", "form.decision", run=run)
    tour.call("POST runs/:run/confirm", run, student=names[0], task="open")
    tour.call("POST runs/:run/override", run, **mark, score=1, reason="appeal")
    tour.call("POST runs/:run/adjust", run, student=names[0], score=1, reason="bonus")
    sheet = "Identifier,Full name,Grade,Maximum Grade\n" + "".join(
        f"Participant {number},{name},,10\n" for number, name in enumerate(names))
    tour.call("POST runs/:run/sheet", run, files={"sheet.csv": sheet}, sheet="sheet.csv")
    tour.fetch("GET runs/:run/feedback", run)


def term(tour: Tour, folder: Path, size: int) -> None:
    generate_class(need_lab(), folder, 20 * size, seed=3)
    students = sorted(folder.iterdir())
    names = [student.name for student in students]
    rubric = {path.name: path.read_text() for path in need_lab().glob("*.json")}
    for student in students:
        (student / "open.json").write_text(rubric[f"{EXERCISE}.json"])
    rubric["open.json"] = json.dumps({"open": True})

    trial = tour.finish("POST assignments/:name", "lab", files=rubric)
    tour.call("GET runs/:run/trial", trial, published="lab")
    review = tour.finish("POST assignments/:name/review", "lab")
    tour.visit("publish", "form")
    tour.visit("trial", ".rows", name="lab", run=review)
    last = hand_in(tour, students)
    tour.call("GET assignments/:name/handins", "lab")
    run = tour.finish("POST assignments/:name/grade", "lab", direct=True)
    settle(tour, run, names)
    tour.call("POST assignments/:name/release", "lab", sure=True)
    tour.call("GET assignments/:name/feedback", "lab", visitor=last)
    tour.call("POST assignments/:name/extend", "lab", students=names, due="2100-01-01")
    tour.call("POST assignments/:name/group", "lab", students=names, group="all")
    tour.visit("assignments", ".past")
    for view in "assignment", "manage", "feedback":
        tour.visit(view, "section", name="lab")
    tour.call("POST assignments/:name/unrelease", "lab")

    work = {f"class/{student.name}/{name}": text
            for student in students for name, text in texts_in(student).items()}
    tour.finish("POST classes", files=work, course="upload", assignment="lab", direct=True,
                **{"class": "class"})
    tour.call("GET classes")
    tour.visit("upload", "form")
    tour.call("POST assignments/:name/remove", "lab", sure=True)


def times_of(shape: Callable[[Tour, Path, int], None], untimed: set[str], size: int) -> Times:
    with scratch() as folder, new_tour() as tour:
        shape(tour, folder, size)
    untimed.difference_update(tour.times)
    return tour.times


def everything() -> set[str]:
    with new_tour() as tour:
        routes = tour.call("GET ")["routes"]
        views = tour.driver.execute_script("return [...views.keys()]")
    return {f"{it['method']} {it['path']}" for it in routes} | {f"page {it}" for it in views}


def measure(report: Report) -> None:
    untimed = everything()
    for shape in project, term:
        report_growth(report, shape.__name__, partial(times_of, shape, untimed))
    report.figure("routes and pages not timed", ", ".join(sorted(untimed)) or "none", "none",
                  not untimed)
