"""What the tests of TLA+ share."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest

from programs import ROOT, Daemon, trace_task, write_json


def tools_of(daemon):
    daemon.run(write_json(daemon.socket.with_name("task.json"), trace_task()), "--direct")
    return json.loads(daemon.sql("SELECT tools FROM toolsets")[0][0])


def installed_jar():
    """The one that a daemon finds by itself, or None."""
    with tempfile.TemporaryDirectory(prefix="spind-") as folder:
        daemon = Daemon(Path(folder)).start()
        try:
            return tools_of(daemon)["tla2tools"].get("path")
        finally:
            daemon.stop()


JAR = installed_jar()
DATA = ROOT / "tests" / "data" / "tla"
PAYMENT = ROOT / "tasks" / "tla"
INIT_NEXT = "INIT Init\nNEXT Next\n"

needs_tlc = pytest.mark.skipif(not JAR or not shutil.which("java"),
                               reason="needs Java, and tla2tools.jar (docs/tla.md)")


def module(name, body):
    return f"---- MODULE {name} ----\n{body}\n====\n"


def write_spec(folder, name, body, config=INIT_NEXT):
    folder.mkdir(parents=True, exist_ok=True)
    if config is not None:
        (folder / f"{name}.cfg").write_text(config, encoding="utf-8")
    path = folder / f"{name}.tla"
    path.write_text(module(name, body), encoding="utf-8")
    return path


def counter(step="x + 1", rest=""):
    return f"EXTENDS Naturals, TLC\nVARIABLE x\nInit == x = 0\nNext == x' = {step}\n{rest}"


def check(daemon, path, *args):
    """The only result of a run, with its evidence."""
    output = daemon.run(path, *args)
    (name,) = output.by_name()
    return daemon.show(output["run"], name)


def notes(result):
    return "\n".join((result.get("evidence") or {}).get("notes", []))
