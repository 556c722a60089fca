"""What the tests of a shared server need: other users, batches of work, and its processes."""

import os
import select
import shutil
import socket
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from programs import SPINCTL, frame, read_head, script, trace_task, write_json

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")


class User:
    """A real uid, which needs no account."""

    def __init__(self, daemon, uid, gid=None, groups=()):
        self.daemon, self.uid, self.gid, self.groups = daemon, uid, gid or uid, list(groups)
        # The build folder may be closed to others.
        self.program = daemon.socket.with_name("spinctl")
        if not self.program.exists():
            shutil.copy(SPINCTL, self.program)

    def options(self):
        return {"program": self.program, "user": self.uid, "group": self.gid,
                "extra_groups": self.groups, "cwd": "/"}

    def spinctl(self, *args):
        return self.daemon.spinctl(*args, **self.options())

    def json(self, *args):
        return self.daemon.json(*args, **self.options())

    def connect(self):
        own_groups = os.getgroups()
        os.setgroups(self.groups)
        os.setegid(self.gid)
        os.seteuid(self.uid)
        try:
            return self.daemon.connect()
        finally:
            os.seteuid(0)
            os.setegid(0)
            os.setgroups(own_groups)

    def request(self, head, *blobs):
        with self.connect() as connection:
            connection.sendall(frame(head, *blobs))
            return read_head(connection)


def write_batch(folder, count, name="t"):
    """Files that all pass, and of which no two are equal work."""
    for i in range(count):
        write_json(folder / f"{name}{i:04}.json", trace_task(name=f"{name}{i}"))
    return folder


class Gate:
    """A stand-in for spin that holds every job until the gate is open."""

    def __init__(self, folder):
        self.path = folder / "gate"
        self.config = {"spin": script(
            folder / "spin", f'until [ -e {self.path} ]; do sleep 0.02; done; exec spin "$@"')}

    def open(self):
        self.path.touch()


def workers_of(daemon):
    pid = daemon.process.pid
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def processes_using(daemon):
    """The live workers and tools of this daemon or of an earlier one on its state."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            clues = (process / "cmdline").read_bytes() + (process / "environ").read_bytes()
            if bytes(daemon.socket.parent) + b"/" in clues:
                found.append(int(process.name))
    return found


def marked_environment(folder):
    """For a daemon in this folder, so that processes_using knows its workers."""
    return {**os.environ, "SPIND_TEST_MARK": f"{folder}/"}


@contextmanager
def many(connect, count):
    connections = []
    try:
        connections.extend(connect() for _ in range(count))
        yield connections
    finally:
        for connection in connections:
            connection.close()


@contextmanager
def relayed(daemon):
    """A socket for one connection to the daemon, and the sizes of all that passes through it."""
    moved = []

    def relay(listener):
        with listener.accept()[0] as client, daemon.connect() as server:
            other = {client: server, server: client}
            while data := (end := select.select(other, [], [])[0][0]).recv(1 << 16):
                moved.append(len(data))
                other[end].sendall(data)

    with socket.socket(socket.AF_UNIX) as listener:
        path = daemon.socket.with_name("relay")
        listener.bind(str(path))
        listener.listen()
        thread = threading.Thread(target=relay, args=[listener], daemon=True)
        thread.start()
        yield path, moved
        thread.join(30)
