"""Writes spind.sql and expected.json with the programs of release 1.0. Run it as root:

    SPIND_BUILD=FOLDER_OF_THOSE_PROGRAMS python3 tests/data/format-1/make.py
"""

import json
import re
import shutil
import socket
import sqlite3
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "e2e"))

from courses import COURSE, write_files  # noqa: E402
from lab_server import User  # noqa: E402
from programs import Daemon  # noqa: E402

LAB = Path("/tmp/lab")
IDLE = "bool wants[2]; byte inside;\ninit { inside = 1 }\n"
RENAMED = "bool asks[2]; byte inside;\ninit { inside = 1 }\n"


def fill(daemon: Daemon, first: User, second: User) -> None:
    course = Path(shutil.copytree(COURSE, LAB / "course"))
    rubric, students = course / "rubric", course / "class"
    write_files(students, {"s004/lock.pml": IDLE, "s006/lock.pml": RENAMED})
    first.json("run", rubric / "response.json", "--label", "practice")
    second.json("run", students / "s002" / "lock.pml")

    daemon.json("grade", rubric, students, "--roster", course / "roster.csv")
    daemon.json("override", "last", "s002", "response", 1.5, "--reason", "appeal")
    daemon.json("override", "last", "s002", "lock", 2.5, "--reason", "nearly")
    daemon.json("override", "last", "s003", "door", 1, "--reason", "a slip")
    daemon.json("override", "last", "s004", "door", 1, "--reason", "wrong student")
    daemon.json("override", "last", "s004", "door", "none", "--reason", "withdrawn")
    shutil.copy(students / "s002" / "door.json", students / "s003")
    daemon.json("grade", rubric, students, "--roster", course / "roster.csv")

    daemon.json("assignment", "add", "lab", rubric, "--due", "2999-01-01")
    first.json("handin", "lab", students / "s001")
    second.json("handin", "lab", students / "s002")
    daemon.json("assignment", "grade", "lab")
    daemon.json("override", "last", second.uid, "response", 2, "--reason", "oral")
    daemon.json("assignment", "release", "lab")
    second.json("handin", "lab", students / "s003")


def main() -> None:
    LAB.mkdir(parents=True)
    daemon = Daemon(LAB / "daemon").start()
    users = User(daemon, 61001), User(daemon, 61002)
    try:
        fill(daemon, *users)
        runs = daemon.json("runs")["runs"]
        expected = {"runs": runs, "shown": [daemon.json("show", run["run"]) for run in runs],
                    "feedback": {user.uid: user.json("feedback", "lab") for user in users},
                    "handins": {
                        user.uid: user.json("assignment", "list")["assignments"][0]["handins"]
                        for user in users}}
    finally:
        daemon.stop()
    dump = "\n".join(sqlite3.connect(daemon.state / "spind.db").iterdump())
    dump = re.sub(rf"\b{socket.gethostname()}\b", "lab", dump)
    dump = dump.replace(str(LAB), "/lab")
    (HERE / "spind.sql").write_text(
        f"PRAGMA application_id = 0x53504E44;\nPRAGMA user_version = 1;\n{dump}\n")
    (HERE / "expected.json").write_text(json.dumps(expected).replace(str(LAB), "/lab") + "\n")
    shutil.rmtree(LAB)


main()
