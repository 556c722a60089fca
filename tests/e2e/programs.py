"""Drives the built spind and spinctl."""

import json
import os
import re
import signal
import socket
import sqlite3
import struct
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SPIND_BUILD", ROOT / "build")).resolve()
SPIND = BUILD / "spind"
SPINCTL = BUILD / "spinctl"
SAMPLES = ROOT.parent / "shared" / "samples"
CRASH = re.compile(r"Sanitizer|runtime error:|assertion .*failed")


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return value


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")
    return path


def trace_task(formula="<> a", values=(0, 1), expected=True, name="t"):
    """A task with one test on the predicate `a`."""
    test = {"name": name, "prefix": [{"a": value} for value in values], "expected": expected}
    return {"predicates": ["a"], "formula": formula, "tests": [test]}


def spinctl(*args, **options):
    options = {"capture_output": True, "text": True, "timeout": 300, **options}
    done = subprocess.run([options.pop("program", SPINCTL), *map(str, args)], **options)
    assert done.returncode >= 0 and "Sanitizer" not in str(done.stderr), done.stderr
    return done


def frame(head, *blobs):
    head = json.dumps(head).encode()
    body = b"".join(struct.pack(">I", len(blob)) + blob for blob in blobs)
    return b"SPD\x01" + struct.pack(">II", len(head), len(body)) + head + body


def read_head(connection):
    """The head of the next message, or None if the daemon hung up."""
    prefix = connection.recv(12, socket.MSG_WAITALL)
    if not prefix:
        return None
    head, body = struct.unpack(">II", prefix[4:])
    with connection.makefile("rb") as stream:
        return json.loads(stream.read(head + body)[:head])


class Output(dict):
    """What a command printed with --json, and its exit status."""

    def __init__(self, done):
        assert done.stdout, done.stderr
        super().__init__(json.loads(done.stdout))
        self.exit_status = done.returncode

    def by_name(self):
        return {"/".join(filter(None, (r["task"], r["test"]))): r for r in self["results"]}


class Daemon:
    def __init__(self, folder, config=None, args=(), state=None, **popen):
        folder.mkdir(exist_ok=True)
        self.socket = folder / "sock"
        self.state = state or folder / "state"
        self.log_path = folder / "log"
        self.command = [SPIND, "--socket", self.socket, "--state", self.state, *map(str, args)]
        if config is not None:
            self.command += ["--config", write_json(folder / "config.json", config)]
        self.popen = popen
        self.process = None

    def start(self):
        with open(self.log_path, "ab") as log:
            self.process = subprocess.Popen(self.command, stderr=log, **self.popen)
        wait_until(self.is_up)
        return self

    def is_up(self):
        assert self.process.poll() is None, self.log()
        try:
            reply = self.request({"type": "status"})
            # The gateway's account is refused whatever it asks for itself.
            return "status" in reply or reply.get("error", {}).get("kind") == "denied"
        except (FileNotFoundError, ConnectionError):
            return False

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
            assert self.process.wait(60) == 0, self.log()
        assert not CRASH.search(self.log()), self.log()

    def kill(self):
        self.process.kill()
        self.process.wait()

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def log(self):
        return self.log_path.read_text(errors="replace")

    def connect(self):
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(60)
        try:
            connection.connect(str(self.socket))
        except OSError:
            connection.close()
            raise
        return connection

    def request(self, head, *blobs):
        with self.connect() as connection:
            connection.sendall(frame(head, *blobs))
            return read_head(connection) or {}

    def spinctl(self, *args, **options):
        return spinctl("--socket", self.socket, *args, **options)

    def json(self, *args, **options):
        return Output(self.spinctl(*args, "--json", **options))

    def run(self, *args, **options):
        return self.json("run", *args, **options)

    def submit(self, *args, **options):
        return self.json("submit", *args, **options)["run"]

    def show(self, run, name):
        return self.json("show", run, name)["results"][0]

    def change(self, statement):
        """Edits the database behind the daemon's back, such as to age a run."""
        with closing(sqlite3.connect(self.state / "spind.db")) as db, db:
            db.execute(statement)

    def sql(self, query, *values):
        with closing(sqlite3.connect(f"file:{self.state}/spind.db?mode=ro", uri=True)) as db:
            return db.execute(query, values).fetchall()


def script(path, body):
    """A shell script that stands in for a tool, and answers the question for its version."""
    path.write_text(f'#!/bin/sh\ncase "$1" in -V|--version) echo stand-in; exit;; esac\n{body}\n')
    path.chmod(0o755)
    return str(path)
