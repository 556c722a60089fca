"""Who may do what, shown with real uids for every type of request."""

import grp
import json
import re
import stat

import pytest

from lab_server import Gate, User, needs_root, write_batch
from programs import ROOT, frame, read_head, trace_task, write_json

pytestmark = needs_root

STAFF_GROUP = grp.getgrnam("staff")
SECRET = "only-s001-knows"
PLACE = {"task_id": 1, "slot": 0}

# Each is a valid request about run 1.
FOR_THE_OWNER = {
    "wait": {}, "tasks": {}, "show": {}, "stages": {}, "evidence": {"results": [PLACE]},
    "files": PLACE, "export": PLACE, "rerun": {}, "cancel": {},
}
FOR_STAFF = {
    "priority": {}, "backup": {}, "prune": {"before": "2000-01-01 00:00:00"}, "grade": {},
    "marks": {}, "override": {}, "publish": {}, "rubric": {}, "handins": {}, "release": {},
    "review": {}, "trial": {}, "confirm": {}, "adjust": {}, "extend": {}, "team": {},
    "courses": {}, "unrelease": {}, "remove": {}, "verify": {}, "stop": {},
}
FOR_ANYONE = ["add", "submit", "lint", "simulate", "runs", "results", "status", "doctor",
              "assignments", "assignment", "handin", "last-handin", "feedback", "act", "whoami"]


class Lab:
    """Two students and a teacher. Run 1 is the first student's."""

    def __init__(self, daemon, folder):
        self.daemon = daemon
        self.owner, self.other = User(daemon, 61001), User(daemon, 61002)
        self.teacher = User(daemon, 61003, groups=[STAFF_GROUP.gr_gid])
        self.task = write_json(folder / f"{SECRET}.json", trace_task(name=SECRET, expected=False))
        assert self.owner.json("run", self.task, "--label", SECRET)["run"] == 1


@pytest.fixture
def lab(start_daemon, short_dir):
    return Lab(start_daemon({"staff_group": STAFF_GROUP.gr_name}), short_dir)


def test_every_type_of_request_is_covered_here():
    table = (ROOT / "daemon/server/requests/table.c").read_text()
    assert dict(re.findall(r'\{"([^"]+)",\s+(\w+)', table)) == {
        **dict.fromkeys(FOR_THE_OWNER, "FOR_RUN_OWNER"), **dict.fromkeys(FOR_STAFF, "FOR_STAFF"),
        **dict.fromkeys(FOR_ANYONE, "FOR_ANYONE")}


@pytest.mark.parametrize("kind", FOR_THE_OWNER)
def test_a_run_is_for_its_owner_and_staff(lab, kind):
    request = {"type": kind, "run": 1, **FOR_THE_OWNER[kind]}
    missing = json.dumps(lab.other.request({**request, "run": 9})).replace("9", "1")
    assert "no run 1" in missing
    for disguise in ({}, {"uid": 0, "staff": True}, {"padding": "x" * 10_000}):
        assert json.dumps(lab.other.request({**request, **disguise})) == missing
    assert "error" in lab.other.request({**request, "run": "last"})
    for caller in (lab.owner, lab.teacher, lab.daemon):
        assert "error" not in caller.request(request)


@pytest.mark.parametrize("kind", FOR_STAFF)
def test_staff_requests(lab, kind):
    request = {"type": kind, "run": 1, **FOR_STAFF[kind]}
    for disguise in ({}, {"padding": "x" * 10_000}):
        assert lab.owner.request({**request, **disguise})["error"]["kind"] == "denied"
    assert lab.teacher.request(request).get("error", {}).get("kind") in (None, "input")
    if kind == "stop":
        assert lab.daemon.process.wait(60) == 0


def test_open_requests_tell_nothing_of_others(lab):
    for kind in FOR_ANYONE:
        reply = lab.other.request({"type": kind, "run": 1, **PLACE})
        allowed = ["denied"] if kind == "act" else [None, "input"]
        assert reply.get("error", {}).get("kind") in allowed, kind
        assert SECRET not in json.dumps(reply) and "61001" not in json.dumps(reply), kind


def test_ones_own_run_opens_no_task_of_another(lab, short_dir):
    own = lab.other.json("run", write_batch(short_dir / "own", 1))["run"]
    for kind, nothing in [("tasks", {"rows": []}), ("files", {"files": {}}),
                          ("evidence", {"evidence": [None]})]:
        assert lab.other.request({"type": kind, "run": own, **PLACE, "results": [PLACE]}) == nothing
    assert "error" in lab.other.request({"type": "export", "run": own, **PLACE})


def test_commands(lab, short_dir):
    for args in (["show", 1], ["wait", 1], ["diff", 1, 1], ["rerun", 1], ["cancel", 1],
                 ["export", 1, short_dir / "out"], ["replay", 1, f"{SECRET}/{SECRET}"]):
        done = lab.other.spinctl(*args)
        assert (done.returncode, done.stdout) == (2, "") and "no run 1 of yours" in done.stderr


@pytest.mark.parametrize("kind", ["runs", "results"])
def test_searches(lab, short_dir, kind):
    lab.other.json("run", write_batch(short_dir / "own", 1))

    def found(user, *args):
        return [(row["run"], row["user"]) for row in user.json(kind, *args)[kind]]

    assert found(lab.other) == found(lab.other, "--user", 61002) == [(2, "61002")]
    assert found(lab.other, "--label", SECRET) == []
    assert found(lab.teacher) == [(2, "61002"), (1, "61001")]
    assert found(lab.teacher, "--user", 61001) == [(1, "61001")]
    known, unknown = (lab.other.spinctl(kind, "--user", name) for name in (61001, 61009))
    assert known.returncode == 2 and known.stderr == unknown.stderr


def test_users_share_neither_cache_nor_tokens(lab):
    lab.other.json("run", lab.task)
    assert lab.daemon.sql("SELECT first_run FROM jobs") == [(1,), (2,)]
    [(token,)] = lab.daemon.sql("SELECT token FROM runs WHERE id = 1")
    assert "run" not in lab.other.request({"type": "submit", "token": token})


def test_a_rerun_by_staff_is_theirs_alone(lab):
    charged = lab.daemon.sql("SELECT stored_bytes FROM users WHERE uid = 61001")
    assert lab.teacher.json("rerun", 1)["run"] == 2
    assert lab.owner.spinctl("show", 2).returncode == 2
    assert lab.daemon.sql("SELECT stored_bytes FROM users WHERE uid = 61001") == charged
    lab.owner.json("rerun", 1)
    assert lab.daemon.sql("SELECT job_id FROM tasks ORDER BY id") == [(1,), (2,), (1,)]


def test_who_is_staff(start_daemon):
    def is_staff(daemon, **ids):
        return "error" not in User(daemon, 61003, **ids).request({"type": "backup"})

    daemon = start_daemon({"staff_group": STAFF_GROUP.gr_name})
    assert is_staff(daemon, gid=STAFF_GROUP.gr_gid)
    assert is_staff(daemon, groups=[61010, STAFF_GROUP.gr_gid])
    assert not is_staff(daemon, groups=[0, 61010])
    assert not is_staff(start_daemon(), gid=STAFF_GROUP.gr_gid)


def test_the_state_is_closed_to_others(lab):
    assert stat.S_IMODE(lab.daemon.state.stat().st_mode) == 0o700


def test_status_gives_others_work_as_counts(start_daemon, short_dir):
    daemon = start_daemon({**Gate(short_dir).config, "jobs": 1})
    owner, other = User(daemon, 61001), User(daemon, 61002)
    owner.json("submit", write_batch(short_dir / "t", 5), "--label", SECRET)
    seen = other.json("status")
    assert (seen["runs"], seen["others"]) == ([], {"runs": 1, "jobs": 5})
    assert not any("run" in worker for worker in seen["workers"])
    assert SECRET not in other.spinctl("status").stdout
    for status in (owner.json("status"), daemon.json("status")):
        assert [run["label"] for run in status["runs"]] == [SECRET]


def test_a_snapshot_stays_with_its_connection(lab):
    with lab.teacher.connect() as connection:
        connection.sendall(frame({"type": "backup"}))
        assert "size" in read_head(connection)
        assert "error" in lab.teacher.request({"type": "backup", "offset": 1})


def test_the_log_says_who_did_what(lab):
    lab.other.spinctl("stop")
    lab.teacher.json("priority", 1, "high")
    lab.daemon.stop()
    for line in ["run 1 submitted by 61001", "run 1 done: 0 PASS, 1 FAIL, 0 ERROR",
                 "stop of 61002 refused", "run 1 given priority 1 by 61003"]:
        assert line in lab.daemon.log()
