"""A stage that exceeds a limit dies with its children, and the ERROR names stage and limit."""

from pathlib import Path

import pytest

from programs import script, trace_task, wait_until, write_json

SMALL = {"seconds": 0.3, "memory_mb": 64, "output_mb": 1}


def is_alive(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@pytest.mark.parametrize("tool, stage, misdeed, limit", [
    ("spin", "generate", "while :; do :; done", "time limit of 0.3 s"),
    ("spin", "generate", "sleep 600", "time limit of 0.3 s"),
    ("spin", "generate", "yes", "output limit of 1 MB"),
    ("quick_cc", "compile", "exec dd if=/dev/zero of=big bs=1M count=2", "output limit of 1 MB"),
    ("quick_cc", "compile", "dd if=/dev/zero of=/dev/null bs=200M", "memory limit of 64 MB"),
])
def test_limit(start_daemon, tmp_path, tool, stage, misdeed, limit):
    pids = tmp_path / "pids"
    stand_in = script(tmp_path / "tool", f"sleep 600 & echo $! >>{pids}; {misdeed}")
    daemon = start_daemon({tool: stand_in, "limits": {stage: SMALL}})
    [result] = daemon.run(write_json(tmp_path / "a.json", trace_task()))["results"]
    assert (result["status"], result["kind"]) == ("ERROR", "limit")
    assert f"the {stage} stage exceeded its {limit}" in result["detail"]
    wait_until(lambda: not any(map(is_alive, pids.read_text().split())))
    assert not list(daemon.state.glob("scratch/*/*"))


def test_timeout_option_replaces_the_configured_time(start_daemon, tmp_path):
    daemon = start_daemon({"spin": script(tmp_path / "spin", "while :; do :; done")})
    output = daemon.run(write_json(tmp_path / "a.json", trace_task()), "--timeout", 0.2)
    assert "time limit of 0.2 s" in output["results"][0]["detail"]
