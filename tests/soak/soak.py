#!/usr/bin/python3
"""Keeps a daemon busy with shell and web users, cancels, restarts and kills: soak.py [MINUTES].

It fails on a wrong result, on memory or descriptors that grow within a daemon's life, and on any
process or file that is left. Other uids, and a class behind a gateway, take part only if it runs as
root; otherwise the web's user is the caller.
"""

import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from statistics import median

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
import activities  # noqa: E402
from lab_server import User, marked_environment, processes_using, workers_of  # noqa: E402
from programs import Daemon, wait_until  # noqa: E402
from web_activities import ASSIGNMENT, WebSession  # noqa: E402
from web_class import CONFIG, Gateway  # noqa: E402
from web_server import Web  # noqa: E402

AS_ROOT = os.geteuid() == 0
UIDS = (61001, 61002, 61003)
WEB_USERS = ("ann", "ben")
PAUSE_SECONDS = 0.5
ROUND_SECONDS = 5
# Each life's share of the time, and whether it ends in kill -9.
LIVES = [(0.42, False), *[(0.01, life % 3 > 0) for life in range(16)], (0.42, False)]
FEWEST_SAMPLES = 8
# The database's page caches fill slowly, so this much growth in half a life counts as flat.
SLACK = {"daemon KiB": 4096, "daemon descriptors": 0, "worker KiB": 2048, "worker descriptors": 0,
         "web KiB": 2048, "web descriptors": 0}


class Lab(Daemon):
    def __init__(self, folder):
        self.temporary = folder / "tmp"
        self.temporary.mkdir()
        super().__init__(folder / "daemon", {"jobs": 2, **(CONFIG if AS_ROOT else {})}, env={
            **marked_environment(folder / "daemon"), "TMPDIR": str(self.temporary)})
        self.up, self.ending = threading.Event(), threading.Event()
        self.known_marks, self.web = None, None
        self.most_cores = 0

    def open_web(self):
        """Returns its users."""
        if AS_ROOT:
            self.web = Gateway(self).start()
            return [self.web.user(name) for name in WEB_USERS]
        self.web = Web(self, env={**self.popen["env"], "XDG_RUNTIME_DIR": str(self.socket.parent)})
        return [self.web.start()]

    def restart(self, killed):
        self.up.clear()
        try:
            (self.kill if killed else self.stop)()
            self.start()
            if killed:
                self.web.kill()
                self.web.start()
        finally:
            self.up.set()

    def leftovers(self):
        """While it is idle, each worker has at most an empty folder, and the web one child."""
        lasting = {self.process.pid, *workers_of(self), self.web.process.pid,
                   *workers_of(self.web)[:1]}
        scratch = self.state / "scratch"
        return [*self.temporary.iterdir(), *scratch.glob("*/*"),
                *self.socket.parent.glob("gateway-*/tmp/*"),
                *(path for path in scratch.glob("*") if not path.is_dir()),
                *set(processes_using(self)) - lasting]


def usage(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("RssAnon:")[1].split()[0]), len(os.listdir(f"/proc/{pid}/fd"))


def sample_at_rest(lab):
    with suppress(AssertionError):
        wait_until(lambda: not lab.leftovers())
    assert not lab.leftovers(), lab.leftovers()
    workers = [usage(pid) for pid in workers_of(lab)]
    memory, descriptors = usage(lab.process.pid)
    # Reserve workers come as searches first need them, each with one descriptor, and stay.
    return dict(zip(SLACK, (memory, descriptors - len(workers), *map(max, zip(*workers)),
                            *usage(lab.web.process.pid))))


def check_flat(samples):
    """Compares the second quarter of a life with its last; the first one warms up."""
    quarter = len(samples) // 4
    flat = True
    for name, slack in SLACK.items():
        early, late = (median(sample[name] for sample in part)
                       for part in (samples[quarter:2 * quarter], samples[-quarter:]))
        print(f"  {name}: {early:.0f} early, {late:.0f} late")
        flat &= late <= early + slack
    assert flat, samples


def keep_busy(session, until):
    done = Counter()
    while time.monotonic() < until and not session.daemon.ending.is_set():
        activity = session.chance.choice(session.choices)
        activity(session)
        done[activity.__name__] += 1
        time.sleep(session.chance.random() * PAUSE_SECONDS)
    return done


def play_round(lab, sessions, seconds, interruption=None):
    """All users work for a while. `interruption` happens half-way."""
    until = time.monotonic() + seconds
    with ThreadPoolExecutor(len(sessions)) as pool:
        users = [pool.submit(keep_busy, session, until) for session in sessions]
        try:
            if interruption:
                time.sleep(seconds / 2)
                interruption()
            return sum((user.result() for user in users), Counter())
        except BaseException:
            lab.ending.set()
            raise


def live(lab, sessions, seconds, killed):
    done, samples = Counter(), []
    until = time.monotonic() + seconds
    while until - time.monotonic() > 2 * ROUND_SECONDS:
        done += play_round(lab, sessions, ROUND_SECONDS)
        samples.append(sample_at_rest(lab))
    if len(samples) >= FEWEST_SAMPLES:
        print(f"A life of {seconds:.0f} s with {done.total()} activities:")
        check_flat(samples)
    rest = max(until - time.monotonic(), 1)
    return done + play_round(lab, sessions, rest, lambda: lab.restart(killed))


def open_sessions(lab, folder):
    """Those at a shell, of whom the first is staff, and those in a browser."""
    shutil.copytree(activities.TASKS / "course", folder / "course")
    homes = (folder / f"user{number}" for number in count())
    others = [User(lab, uid).options() for uid in UIDS] if AS_ROOT else [{}]
    shells = [activities.Session(lab, {}, next(homes), activities.STAFF),
              *(activities.Session(lab, user, next(homes), activities.STUDENTS) for user in others)]
    return shells, [WebSession(lab, caller, next(homes)) for caller in lab.open_web()]


def soak(lab, folder, minutes):
    shells, browsers = open_sessions(lab, folder)
    sessions = shells + browsers
    sessions[0].succeed("assignment", "add", ASSIGNMENT, folder / "course" / "rubric")
    lab.known_marks = activities.marks(sessions[0])
    assert all(score is not None for _, _, score, _ in lab.known_marks), lab.known_marks
    done = sum((live(lab, sessions, share * minutes * 60, killed) for share, killed in LIVES),
               Counter())
    sample_at_rest(lab)
    lab.web.stop()
    lab.stop()
    wait_until(lambda: not processes_using(lab))
    assert not [*lab.temporary.iterdir(), *lab.state.glob("scratch/*")]
    assert lab.sql("SELECT count(*) FROM runs WHERE finished_at IS NULL") == [(0,)]
    assert lab.sql("PRAGMA integrity_check") == [("ok",)]
    assert lab.sql("PRAGMA foreign_key_check") == []
    receipts = sorted((run,) for browser in browsers for run in browser.receipts)
    assert lab.sql("SELECT run_id FROM handins ORDER BY 1") == receipts
    kills = sum(killed for _, killed in LIVES)
    print(f"Passed: {len(sessions)} users, {len(LIVES) - kills} restarts, {kills} kills,",
          f"{sum(session.results_checked for session in sessions)} results checked,",
          f"searches on up to {lab.most_cores} cores;",
          ", ".join(f"{times} {name}" for name, times in done.most_common()))


def main():
    minutes = float(sys.argv[1]) if len(sys.argv) > 1 else 10
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.umask(0o022)
    folder = Path(tempfile.mkdtemp(prefix="spind-soak-"))
    folder.chmod(0o755)
    print(f"Working in {folder}, which stays if the test fails", flush=True)
    lab = Lab(folder).start()
    lab.up.set()
    try:
        soak(lab, folder, minutes)
    finally:
        if lab.web:
            lab.web.stop()
        lab.stop()
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
