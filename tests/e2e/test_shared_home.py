"""Two hosts that mount one home folder. A preloaded library plays NFS with `nolock`."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from programs import SPIND, spinctl, trace_task, write_json

STAND_IN = """
#include <stdio.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>
int statfs(const char *path, struct statfs *disk)
{ disk->f_type = 0x6969; return access(path, F_OK); }
int lockf(int fd, int command, off_t size) { return 0; }
int gethostname(char *name, size_t size) { return snprintf(name, size, "%s", getenv("HOST")) < 0; }
"""


@pytest.fixture
def hosts(short_dir):
    if os.path.exists("/run/spind"):
        pytest.skip("a system service is installed")
    subprocess.run(["gcc", "-shared", "-fPIC", "-xc", "-", "-o", short_dir / "nfs.so"],
                   input=STAND_IN, text=True, check=True)
    both = [{"PATH": os.environ["PATH"], "HOME": str(short_dir), "HOST": name,
             "LD_PRELOAD": str(short_dir / "nfs.so"), "ASAN_OPTIONS": "verify_asan_link_order=0"}
            for name in ("pc1", "pc2")]
    yield both
    for host in both:
        spinctl("stop", env=host)


def labels(host):
    return [run["label"] for run in json.loads(spinctl("runs", "--json", env=host).stdout)["runs"]]


def test_each_host_has_a_private_daemon_and_a_database_of_its_own(hosts, short_dir):
    task = write_json(short_dir / "a.json", trace_task())
    state = short_dir / ".local/state/spind"
    for host in hosts * 2:
        assert spinctl("run", task, "--label", host["HOST"], env=host).returncode == 0
    assert spinctl("backup", short_dir / "copy.db", env=hosts[0]).returncode == 0
    assert not list(state.rglob("*-shm"))
    with closing(sqlite3.connect(state / "spind.db", timeout=0)) as db:
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            db.execute("SELECT count(*) FROM runs")
    for host in hosts:
        spinctl("stop", env=host)
    assert [labels(host) for host in reversed(hosts)] == [["pc2"] * 2, ["pc1"] * 2]


def test_a_named_state_passes_to_another_host_only_once_it_is_closed(hosts, start_daemon,
                                                                     short_dir):
    def refusal(host):
        done = subprocess.run([SPIND, "--state", first.state, "--socket", short_dir / "sock"],
                              env=host, capture_output=True, text=True, timeout=60)
        assert done.returncode == 2
        return done.stderr

    first = start_daemon(env=hosts[0])
    first.run(write_json(short_dir / "a.json", trace_task()))
    assert "in use on the host pc1" in refusal(hosts[1])
    first.stop()
    second = start_daemon(env=hosts[1], state=first.state)
    second.run(short_dir / "a.json")
    second.kill()
    assert f"remove {first.state}/spind.host" in refusal(hosts[0])
    assert len(second.start().json("runs")["runs"]) == 2
    second.stop()
    assert len(first.start().json("runs")["runs"]) == 2
