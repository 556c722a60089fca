"""A deadline on the web: 300 signed-in students open their assignment and hand in."""

import hashlib
import http.client
import json
import os
import socket
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import BUILD, ROOT, Report, duration, scratch

STUDENTS = 300
PATIENCE_SECONDS = 120
COURSE = ROOT / "tasks" / "course"
PAGE = ["/", "/app.css", "/editor.js", "/app.js", "/icon.svg", "/api/session", "/api/assignments",
        "/api/assignments/lab1"]


class Visitor(http.client.HTTPConnection):
    """Stands for the proxy, with one connection for one user. It times what it asks."""

    def __init__(self, path: Path, user: str) -> None:
        super().__init__("lab.test")
        self.user = user
        self.seconds: list[float] = []
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.connect(str(path))
        self.sock.settimeout(PATIENCE_SECONDS)

    def fetch(self, path: str, body: dict[str, Any] | None = None) -> bytes:
        started = time.perf_counter()
        self.request("GET" if body is None else "POST", path,
                     None if body is None else json.dumps(body),
                     {"X-Remote-User": self.user, "Content-Type": "application/json"})
        response = self.getresponse()
        content = response.read()
        self.seconds.append(time.perf_counter() - started)
        if response.status != 200:
            raise AssertionError(f"{path}: {response.status} {content!r}")
        return content

    def call(self, path: str, body: dict[str, Any] | None = None) -> Any:
        return json.loads(self.fetch(f"/api/{path}", body))

    def await_page(self, run: int) -> Any:
        """A poll waits on purpose, so it is not timed; the page that follows it is."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            ended = self.call(f"runs/{run}/progress?ms=250")["summary"]["finished_at"]
            self.seconds.pop()
            if ended:
                return self.call(f"runs/{run}")
        raise AssertionError(f"run {run} did not end")


@contextmanager
def running(path: Path, *command: str | Path, user: int | None = None) -> Iterator[None]:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, user=user) as process:
        try:
            while not path.exists():
                if process.poll() is not None:
                    raise AssertionError(f"{command[0]} did not start")
                time.sleep(0.01)
            time.sleep(0.1)
            yield
        finally:
            process.terminate()


@contextmanager
def service() -> Iterator[Path]:
    with scratch() as folder:
        daemon, web, config = folder / "daemon", folder / "web", folder / "config.json"
        uid = str(os.geteuid())
        config.write_text(json.dumps({"gateway": uid, "gateway_staff": ["teacher"]}))
        with running(daemon, BUILD / "spind", "--socket", daemon, "--state", folder / "state",
                     "--config", config), running(
                web, BUILD / "spinctl", "web", "--socket", daemon, "--listen", web, "--origin",
                "https://lab.test", "--proxy-user", uid):
            yield web


def texts_in(folder: Path) -> dict[str, str]:
    return {path.name: path.read_text() for path in sorted(folder.iterdir())}


def work_of(number: int) -> dict[str, str]:
    """Four exercises. No two models are alike, so each is compiled."""
    files = texts_in(COURSE / "class" / f"s00{1 + number % 2}")
    files["lock.pml"] += f"short mine; active proctype own() {{ assert(mine != {number + 1}) }}\n"
    return files


def hash_of(files: dict[str, str]) -> str:
    lines = (f"{hashlib.sha256(text.encode()).hexdigest()}  {path}\n"
             for path, text in files.items())
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def hand_in(student: Visitor, number: int, at: float) -> tuple[float, float]:
    """The seconds to the receipt, and to the public results."""
    time.sleep(max(0, at - time.monotonic()))
    for path in PAGE:
        student.fetch(path)
    started = time.perf_counter()
    run = student.call("assignments/lab1/handin", {"files": work_of(number)})["run"]
    to_receipt = time.perf_counter() - started
    student.call("assignments")
    results = [it for task in student.await_page(run)["tasks"] for it in task["results"]]
    if not results or any(it["status"] == "ERROR" for it in results):
        raise AssertionError(f"run {run} has no verdicts")
    return to_receipt, time.perf_counter() - started


def percentile_95(samples: list[float]) -> float:
    return statistics.quantiles(samples, n=20)[-1]


def deadline(report: Report, seconds: int, under: float | None) -> None:
    with service() as path:
        teacher = Visitor(path, "teacher")
        rubric = {"files": texts_in(COURSE / "rubric")}
        teacher.await_page(teacher.call("assignments/lab1", rubric)["run"])
        students = [Visitor(path, f"student{number}") for number in range(STUDENTS)]
        start = time.monotonic() + 0.5
        with ThreadPoolExecutor(STUDENTS) as pool:
            waits = list(pool.map(hand_in, students, range(STUDENTS),
                                  [start + seconds * i / STUDENTS for i in range(STUDENTS)]))
        teacher = Visitor(path, "teacher")
        stored = {row["student"]: row["hash"]
                  for row in teacher.call("assignments/lab1/handins")["rows"]}
    lost = sum(stored.get(student.user) != hash_of(work_of(number))
               for number, student in enumerate(students))
    name = f"{STUDENTS} hand-ins in {seconds} s"
    times = [each for student in students for each in student.seconds]
    report.seconds(f"{name}: 95% of {len(times):,} page requests", percentile_95(times), under)
    report.figure(f"{name}: 95% of receipts, and of results",
                  ", ".join(duration(percentile_95(list(each))) for each in zip(*waits)))
    report.figure(f"{name}: lost", str(lost), "none", lost == 0)


def measure(report: Report) -> None:
    deadline(report, 60, under=0.25)
    deadline(report, 5, under=None)
