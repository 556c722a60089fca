"""What the users of the soak test do. Each activity asserts that it got the known answer."""

import random
import shutil
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from programs import ROOT, Output, frame, trace_task, write_json

TASKS = ROOT / "tasks"
RACE = """byte x;
active [2] proctype p() {{ byte seen; seen = x; x = seen + {step} }}
ltl bounded {{ [] (x <= {step}) }}
ltl grows {{ <> (x > 0) }}
"""
ENDLESS = "int a, b;\nactive proctype p() {{ do :: a++ :: b = b + {step} od }}\n"
# Half a million states, of which only the last breaks `never_full`.
COUNTERS = """byte cell[6]; short edit = {edit};
active [6] proctype p() {{ end: do :: d_step {{ cell[_pid] < 8 && edit > 0; cell[_pid]++ }} od }}
ltl never_full {{ [] (cell[0] + cell[1] + cell[2] + cell[3] + cell[4] + cell[5] < 48) }}
"""
COUNTERS_VERDICTS = {"counters/safety": True, "counters/never_full": False}


class Session:
    """One user's commands, with a folder that only they use."""

    def __init__(self, daemon, options, folder, choices):
        self.daemon, self.options, self.home, self.choices = daemon, options, folder, choices
        folder.mkdir()
        self.chance = random.Random(folder.name)
        self.results_checked = 0

    def spinctl(self, *args):
        """A command that finds the daemon down has done nothing, so it is typed again."""
        for _ in range(1000):
            done = self.daemon.spinctl(*args, **self.options)
            if done.returncode != 2 or "cannot reach" not in done.stderr:
                return done
            self.daemon.up.wait()
        raise AssertionError(done.stderr)

    def succeed(self, *args):
        done = self.spinctl(*args)
        assert done.returncode == 0, (args, done.stderr)
        return done.stdout

    def json(self, *args):
        return Output(self.spinctl(*args, "--json"))

    @contextmanager
    def folder(self):
        path = Path(tempfile.mkdtemp(dir=self.home))
        path.chmod(0o777)
        yield path
        shutil.rmtree(path)

    def expect(self, output, known):
        found = {name: result["actual"] for name, result in output.by_name().items()}
        assert (output["state"], found) == ("done", known), output
        self.results_checked += len(known)


def write_traces(session, folder):
    """New tasks, a broken one among them, and their verdicts."""
    (folder / "broken.json").write_text("{")
    known = {"broken": None}
    for number in range(session.chance.randint(1, 20)):
        values = session.chance.choices((0, 1), k=12)
        steps = session.chance.randrange(len(values))
        write_json(folder / f"t{number}.json", trace_task("X " * steps + "a", values))
        known[f"t{number}/t"] = bool(values[steps])
    return known


def write_race(session, folder):
    (folder / "race.pml").write_text(RACE.format(step=session.chance.randint(1, 100)))
    return {"race/safety": True, "race/bounded": False, "race/grows": True}


def traces(session):
    with session.folder() as folder:
        known = write_traces(session, folder)
        flags = session.chance.choice([(), ("--direct",)])
        session.expect(session.json("run", folder, *flags), known)


def model(session):
    with session.folder() as folder:
        known = write_race(session, folder)
        run = session.json("submit", folder, "--no-cache")["run"]
        session.expect(session.json("wait", run), known)


def write_counters(session, folder):
    (folder / "counters.pml").write_text(COUNTERS.format(edit=session.chance.randint(1, 30000)))
    return COUNTERS_VERDICTS


def search(session):
    """However its cores come and go, it visits each state once."""
    with session.folder() as folder:
        known = write_counters(session, folder)
        output = session.json("run", folder, "--search", "parallel")
        session.expect(output, known)
        safety = output.by_name()["counters/safety"]
        assert (safety["search"], safety["states"]) == ("parallel", 9 ** 6), safety


def export(session):
    with session.folder() as folder:
        known = write_race(session, folder)
        output = session.json("run", folder)
        session.expect(output, known)
        session.succeed("export", output["run"], folder / "out")
        assert len(list(folder.glob("out/race/*/result.json"))) == len(known)
        assert "seen" in session.succeed("replay", folder / "out" / "race" / "bounded")


def queries(session):
    with session.folder() as folder:
        known = write_traces(session, folder)
        run = session.json("run", folder, "--label", folder.name)["run"]
        assert [row["run"] for row in session.json("runs", "--label", folder.name)["runs"]] == [run]
        assert len(session.json("results", "--label", folder.name)["results"]) == len(known)
        assert "t0" in session.succeed("report", run, "--format", "junit")
        session.succeed("status")
        session.expect(session.json("rerun", run), known)


def cancel(session):
    with session.folder() as folder:
        (folder / "endless.pml").write_text(ENDLESS.format(step=session.chance.randint(1, 9999)))
        run = session.json("submit", folder)["run"]
        session.daemon.ending.wait(session.chance.random() / 2)
        session.succeed("cancel", run)
        output = session.json("wait", run)
        assert output["state"] == "cancelled", output
        assert {result["kind"] for result in output["results"]} == {"cancelled"}, output


def drop_connections(session):
    """Hangs up within a frame, or without reading the answer."""
    heads = [{"type": "wait", "run": "last", "ms": 5000}, {"type": "add", "tasks": []},
             {"type": "results"}, {"type": "backup", "offset": 0}]
    for head in heads:
        whole = frame(head, b"x" * 5000)
        with suppress(OSError), session.daemon.connect() as connection:
            connection.sendall(whole[:session.chance.choice([5, 100, len(whole)])])


def marks(session, *flags):
    course = session.home.parent / "course"
    book = session.json("grade", course / "rubric", course / "class", *flags)
    assert book.exit_status == 0, book
    return [(student["student"], mark["task"], mark["score"], mark["problem"])
            for student in book["students"] for mark in student["exercises"]]


def grade(session):
    known = session.daemon.known_marks
    assert marks(session, *session.chance.choice([(), ("--no-cache",)])) == known
    session.results_checked += len(known)


def prune(session):
    session.succeed("prune", "--older-than", "1m")


STUDENTS = [traces] * 8 + [queries] * 3 + [model] * 2 + [export, cancel, search]
STAFF = STUDENTS + [drop_connections] * 4 + [prune] * 2 + [grade]
