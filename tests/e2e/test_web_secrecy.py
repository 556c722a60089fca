"""Every route of the class's service, tried by those who must learn nothing from it."""

import io
import json
import os
import zipfile
from urllib.parse import urlencode

import pytest

from courses import TEACHERS_TESTS, answer, exercise, trace, zipped
from lab_server import needs_root
from programs import trace_task
from web_class import CONFIG, Gateway, publish

SECRETS = {name: f"planted_{name}" for name in
           ("user", "label", "file", "model", "answer", "hidden", "reference", "reason")}
OWNER = SECRETS["user"]
SHEET = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,A,,100.00\n"
RUBRIC = {
    "x.json": json.dumps(exercise(
        tests=[*TEACHERS_TESTS, trace(SECRETS["hidden"], True, "01", hidden=True)])),
    "open.json": json.dumps({"open": True}),
    "m.json": json.dumps({"model": "m.pml", "tests": [
        {"name": "safe", "check": "safety", "expected": True}]}),
    "m.pml": f"/* {SECRETS['reference']} */ active proctype p() {{ skip }}\n"}
OWN_WORK = {"x.json": json.dumps(answer("[] a")), "m.pml": "active proctype p() { skip }\n"}
# A student may call these, though never on another's run.
FOR_STUDENTS = {
    "GET ", "GET session", "GET status", "POST runs", "POST lint", "POST simulate", "GET runs",
    "POST pack", "POST unpack",
    "GET results", "GET assignments", "GET assignments/:name",
    "GET assignments/:name/starter", "GET assignments/:name/handin",
    "POST assignments/:name/handin", "GET assignments/:name/feedback"}
PROTECTED = ["SELECT * FROM decisions", "SELECT * FROM assignments", "SELECT * FROM enrolments",
             "SELECT * FROM releases", "SELECT * FROM gradings",
             "SELECT runs.* FROM runs JOIN users USING (uid) WHERE name <> 'other'"]


class Term:
    """A teacher, a student with a run of their own, and another; the marks may be released."""

    def __init__(self, daemon, gateway, released):
        self.daemon, self.gateway = daemon, gateway
        teacher, owner = gateway.user("teacher"), gateway.user(OWNER)
        model = f"active proctype {SECRETS['model']}() {{ assert(false) }}\n"
        self.runs = [publish(teacher, files=RUBRIC), owner.check(
            {f"{SECRETS['file']}.pml": model}, label=SECRETS["label"])["run"]]
        own_tests = [trace(SECRETS["answer"], True, "01"), trace("no", False, "10")]
        work = {name: json.dumps(answer("<> b", *own_tests)) for name in ("x.json", "open.json")}
        for student, files in ((owner, work), (gateway.user("other"), OWN_WORK)):
            student.finish(student.post("assignments/lab1/handin", files=files).ok()["run"])
        graded = teacher.post("assignments/lab1/grade", files={}).ok()["run"]
        teacher.finish(graded)
        self.runs += [owner.get("runs").ok()["runs"][0]["run"], graded]
        teacher.post(f"runs/{graded}/override", student=OWNER, task="x", score=0.5,
                     reason=SECRETS["reason"]).ok()
        if released:
            teacher.post("assignments/lab1/release").ok()
        self.routes = teacher.get("").ok()["routes"]

    def requests(self, route):
        """Each is one that the route would accept from somebody, for some of the runs."""
        files = {**OWN_WORK, "sheet.csv": SHEET,
                 "class.zip": zipped({"A_1_assignsubmission_file/x.json": OWN_WORK["x.json"]})}
        body = {"entry": "m.pml", "student": OWNER, "students": [OWNER], "task": "open",
                "score": 0, "reason": "r", "priority": 1, "due": "2001-01-01", "group": "g",
                "sure": True, "assignment": "lab1", "course": "c", "class": "class.zip",
                "sheet": "sheet.csv", "user": OWNER,
                "files": RUBRIC if route["path"] == "assignments/:name" else files}
        for run in self.runs if ":run" in route["path"] else [0]:
            path = route["path"]
            for name, value in ((":run", run), (":other", self.runs[1]), (":name", "lab1")):
                path = path.replace(name, str(value))
            assert ":" not in path
            if route["method"] == "POST":
                yield "POST", f"/api/{path}", {
                    key: it for key, it in body.items() if key in route["takes"]}
                continue
            [(task, file)] = self.daemon.sql(
                "SELECT id, max(path) FROM tasks JOIN task_files ON task_id = id"
                " WHERE id = (SELECT min(id) FROM tasks WHERE run_id = ?)", run)
            for query in ({}, {"page": 1}, {"user": OWNER}, {"student": OWNER},
                          {"task_id": task, "path": file}):
                if set(query) <= set(route["takes"]):
                    yield "GET", f"/api/{path}?{urlencode(query)}", None

    def tour(self, caller, routes=None):
        """The statuses of each route, and the secrets that came out."""
        statuses, found = {}, set()
        for route in routes or self.routes:
            for request in self.requests(route):
                reply = caller.request(*request)
                statuses.setdefault(f"{route['method']} {route['path']}", set()).add(reply.status)
                found |= {name for name, it in SECRETS.items() if it.encode() in unpacked(reply)}
        return statuses, found

    def protected(self):
        return [self.daemon.sql(query) for query in PROTECTED]


def unpacked(reply):
    text = str(reply.headers).encode() + reply.body
    if reply.body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(reply.body)) as archive:
            text += b"".join(map(archive.read, archive.namelist()))
    return text


@pytest.fixture
def term(request, start_daemon):
    daemon = start_daemon(CONFIG)
    gateway = Gateway(daemon).start()
    try:
        yield Term(daemon, gateway, getattr(request, "param", True))
    finally:
        gateway.stop()


def refusals(term, caller):
    before = term.protected()
    statuses, found = term.tour(caller)
    assert (found, term.protected()) == (set(), before)
    return set().union(*statuses.values())


def test_the_tour_works_on_every_route_and_finds_every_secret_for_those_who_may(term):
    def is_last(route):
        return route["method"] == "POST", route["path"].endswith("remove")

    own = [route for route in term.routes if route["path"] == "assignments/:name/feedback"]
    rest = sorted((route for route in term.routes if route not in own), key=is_last)
    feedback, _ = term.tour(term.gateway.user(OWNER), own)
    confirm = [route for route in rest if route["path"].endswith("confirm")]
    statuses, found = term.tour(term.gateway.user("teacher"), confirm + rest)
    assert [route for route, seen in {**statuses, **feedback}.items() if 200 not in seen] == []
    assert found == set(SECRETS)


@pytest.mark.parametrize("name", [None, ""])
def test_a_stranger(term, name):
    assert refusals(term, term.gateway.user(name)) == {401}


@pytest.mark.parametrize("term, told", [(False, set()), (True, {"hidden"})], indirect=["term"])
def test_another_student(term, told):
    """A release tells the names of the hidden tests."""
    before = term.protected()
    statuses, found = term.tour(term.gateway.user("other"))
    assert found <= told and term.protected() == before
    assert {route for route, seen in statuses.items() if 200 in seen} <= FOR_STUDENTS
    assert set().union(*statuses.values()) <= {200, 400, 403, 404}


@needs_root
def test_a_gateway_that_the_daemon_does_not_know(term):
    forged = Gateway(term.daemon, uid=61200).start()
    try:
        # The list of routes is the program's own, and needs no daemon.
        term.routes = [route for route in term.routes if route["path"]]
        for name in ("teacher", OWNER):
            assert refusals(term, forged.user(name)) == {403}
    finally:
        forged.stop()


def test_a_proxy_that_the_gateway_does_not_know(term):
    term.gateway.stop()
    term.gateway.command[-1] = str(os.geteuid() + 1)
    assert refusals(term, term.gateway.start().user("teacher")) == {403}


def test_a_stranger_at_one_users_port(web):
    web.check({"a.json": json.dumps(trace_task(name=SECRETS["answer"]))})
    for route in web.get("").ok()["routes"]:
        path = "/api/" + route["path"].replace(":run", "1").replace(":other", "1")
        body = {"files": {}} if route["method"] == "POST" else None
        for headers, status in (({"Cookie": None}, 401), ({"Host": "lab.example"}, 421),
                                ({"Origin": "http://lab.example"}, 403)):
            reply = web.request(route["method"], path, body, headers)
            assert reply.status == status and b"planted" not in reply.body
    assert len(web.get("runs").ok()["runs"]) == 1
