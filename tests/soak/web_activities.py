"""What the soak test's users do in a browser."""

import time
from contextlib import suppress
from http.client import HTTPException
from itertools import count

from activities import TASKS, Session, write_counters, write_race, write_traces
from programs import wait_until
from web_server import files_in

ASSIGNMENT = "lab"
HANDED_IN = files_in(TASKS / "course" / "class" / "s001")


class WebSession(Session):
    """`caller` makes this user's requests."""

    def __init__(self, daemon, caller, folder):
        super().__init__(daemon, {}, folder, CHOICES)
        self.caller, self.tokens, self.receipts = caller, count(), []

    def call(self, method, path, body=None):
        """As the pages do, it repeats a call that got no answer."""
        def answer():
            try:
                reply = self.caller.request(method, f"/api/{path}", body)
            except (OSError, HTTPException):
                return None
            return reply.status != 503 and reply

        reply = wait_until(answer, 120)
        assert reply.status == 200, (path, reply.body)
        return reply

    def start(self, path, **body):
        token = f"{self.home.name}-{next(self.tokens)}"
        return self.call("POST", path, {**body, "token": token}).json()

    def check(self, folder, known, **settings):
        run = self.start("runs", files=files_in(folder), **settings)["run"]
        while "page" not in (now := self.call("GET", f"runs/{run}/progress?ms=200&page=1").json()):
            self.daemon.most_cores = max([self.daemon.most_cores,
                                          *(search["cores"] for search in now["searches"])])
        found = {"/".join(filter(None, (task["name"], result.get("test")))): result.get("actual")
                 for task in now["page"]["tasks"] for result in task["results"]}
        assert found == known, now
        self.results_checked += len(known)
        return run


def web_traces(session):
    with session.folder() as folder:
        run = session.check(folder, write_traces(session, folder), label=folder.name)
        listed = session.call("GET", f"runs?label={folder.name}").json()["runs"]
        assert [row["run"] for row in listed] == [run]
        assert b"t0" in session.call("GET", f"runs/{run}/report?format=junit").body


def web_model(session):
    with session.folder() as folder:
        known = write_race(session, folder)
        model = {"files": files_in(folder)}
        assert session.call("POST", "lint", model).json()["diagnostics"] == []
        start = session.call("POST", "simulate", {**model, "entry": "race.pml"}).json()
        assert len(start["choices"]) == 2
        run = session.check(folder, known)
        assert session.call("GET", f"runs/{run}/export").body.startswith(b"PK")


def web_search(session):
    with session.folder() as folder:
        session.check(folder, write_counters(session, folder), search="parallel")


def web_handin(session):
    files = {**HANDED_IN, "notes.txt": str(time.time()).encode()}
    session.receipts.append(session.start(f"assignments/{ASSIGNMENT}/handin", files=files)["run"])


def web_hang_up(session):
    """Leaves in the middle of an upload."""
    headers = {**session.caller.headers, "Content-Type": "application/json", "Content-Length": 9999}
    lines = "".join(f"{key}: {value.decode() if isinstance(value, bytes) else value}\r\n"
                    for key, value in headers.items())
    with suppress(OSError), session.caller.connect() as connection:
        connection.sendall(f"POST /api/runs HTTP/1.1\r\n{lines}\r\n{{".encode())


CHOICES = [web_traces] * 6 + [web_model, web_handin, web_hang_up] * 2 + [web_search]
