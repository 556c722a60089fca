"""The configuration, the private daemon, and doctor."""

import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from programs import ROOT, SPIND, script, spinctl, trace_task, wait_until, write_json


@pytest.fixture
def home(short_dir):
    """The environment of a user who has no daemon yet."""
    if os.path.exists("/run/spind"):
        pytest.skip("a system service is installed")
    environment = {key: value for key, value in os.environ.items()
                   if not key.startswith(("XDG_", "SPIND_"))}
    environment.update(HOME=str(short_dir), XDG_RUNTIME_DIR=str(short_dir / "run"))
    yield environment
    spinctl("stop", env=environment)


def test_a_private_daemon_starts_once_and_keeps_the_past(home, short_dir):
    task = write_json(short_dir / "a.json", trace_task())
    assert "not running" in spinctl("stop", env=home).stdout
    with ThreadPoolExecutor(6) as pool:
        numbers = pool.map(lambda _: spinctl("submit", task, env=home).stdout, range(6))
    assert sorted(map(int, numbers)) == [1, 2, 3, 4, 5, 6]
    for folder in ("run/spind", ".local/state/spind"):
        assert (short_dir / folder).stat().st_mode & 0o777 == 0o700
    other_session = {**home, "XDG_RUNTIME_DIR": str(short_dir / "elsewhere")}
    assert spinctl("wait", 6, env=other_session).returncode == 0
    assert spinctl("stop", env=home).stdout == "spind stopped\n"
    assert "1 PASS" in spinctl("wait", "last", env=home).stdout


def test_a_bad_private_configuration_is_named(home, short_dir):
    write_json(short_dir / ".config/spind/spind.json", {"jbos": 1})
    done = spinctl("status", env=home)
    assert done.returncode == 2 and 'unknown key "jbos"' in done.stderr


def test_a_named_daemon_that_is_down_is_an_error(home, short_dir):
    done = spinctl("status", env={**home, "SPIND_SOCKET": str(short_dir / "none")})
    assert done.returncode == 2 and "cannot reach spind" in done.stderr
    assert not (short_dir / ".local").exists()


def test_an_idle_daemon_exits(start_daemon):
    daemon = start_daemon(args=["--exit-idle", 1])
    assert daemon.process.wait(60) == 0 and not daemon.socket.exists()


@pytest.mark.parametrize("config, words", [
    ({"limits": {"verify": {"second": 1}}}, 'unknown key "limits.verify.second"'),
    ({"limits": 3}, "limits must be an object"),
    ({"jobs": 1.5}, "jobs must be a whole number"),
    ({"sandbox": "no"}, "sandbox must be true or false"),
    ({"staff_group": "no-such-group"}, "there is no group"),
])
def test_a_bad_configuration_stops_the_start(short_dir, config, words):
    done = subprocess.run([SPIND, "--config", write_json(short_dir / "c.json", config), "--state",
                           short_dir / "state"], capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and words in done.stderr


def test_the_shipped_configuration_is_valid(start_daemon):
    daemon = start_daemon(args=["--config", ROOT / "config/spind.json", "--jobs", 3])
    assert daemon.json("status")["cores"] == 3


def test_another_protocol_version_is_told_so(daemon):
    with daemon.connect() as connection:
        connection.sendall(b"SPD\x02" + bytes(8))
        assert b"protocol version 1 met version 2" in connection.recv(4096, socket.MSG_WAITALL)


def findings(daemon):
    report = daemon.json("doctor")
    assert report.exit_status == (0 if report["healthy"] else 2)
    return {finding["name"]: (finding["status"], finding["detail"])
            for finding in report["findings"]}


def test_doctor_finds_a_sound_machine_sound(daemon):
    found = findings(daemon)
    assert all(status != "problem" for status, _ in found.values()), found
    assert [found[name][0] for name in ("traces", "promela", "sandbox")] == ["ok"] * 3


@pytest.mark.parametrize("config, name, status, cure", [
    ({"spin": "no-such-spin"}, "spin", "problem", "install the package spin"),
    ({"cc": "/bin/true"}, "compiler", "problem", "a.out"),
    ({"quick_cc": None}, "quick_cc", "warning", "install the package tcc"),
    ({"bwrap": "no-such-bwrap"}, "promela", "problem", "install the package bubblewrap"),
    ({"sandbox": False}, "sandbox", "warning", '"sandbox": true'),
    ({"tla2tools": "/bin/true", "java": "no-such-java"}, "tla", "problem", "default-jre-headless"),
    pytest.param({"tla2tools": "/bin/true"}, "tla", "problem", "tla2tools",
                 marks=pytest.mark.skipif(not shutil.which("java"), reason="needs Java")),
])
def test_doctor_names_the_cure(start_daemon, config, name, status, cure):
    found, detail = findings(start_daemon(config))[name]
    assert found == status and cure in detail


@pytest.mark.parametrize("version, status", [("0.6.1", "problem"), ("0.10.0", "ok")])
def test_doctor_names_an_old_bubblewrap(start_daemon, tmp_path, version, status):
    bwrap = tmp_path / "bwrap"
    bwrap.write_text(f"#!/bin/sh\necho bubblewrap {version}\n")
    bwrap.chmod(0o755)
    found, detail = findings(start_daemon({"bwrap": str(bwrap)}))["bwrap"]
    assert (found, "too old" in detail) == (status, status == "problem")


def test_a_request_that_a_stop_cuts_short_goes_to_the_next_daemon(start_daemon, tmp_path):
    gate = tmp_path / "gate"
    spin = script(tmp_path / "spin", f'until [ -e {gate} ]; do sleep 0.02; done; exec spin "$@"')
    daemon = start_daemon({"spin": spin})
    daemon.run(write_json(tmp_path / "a.json", trace_task()), "--direct")
    with ThreadPoolExecutor() as pool:
        export = pool.submit(daemon.spinctl, "export", 1, tmp_path / "out")
        wait_until(lambda: daemon.json("status")["running"])
        daemon.stop()
        gate.touch()
        daemon.start()
    assert export.result().returncode == 0 and (tmp_path / "out/a/t/verify.log").exists()
