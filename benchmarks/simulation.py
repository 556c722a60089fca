"""Times each answer of `spinctl simulate -i`, from the command to the next prompt."""

import statistics
import subprocess
import time
from pathlib import Path
from typing import IO

from harness import BUILD, Daemon, Report, duration, fresh_daemon, scratch
from watch import LOCK

COMMANDS = ["1", "1", "r", "b", "1"] * 8
TARGET = 0.05
PROMPT = b"simulate> "
QUEUE = """mtype = { ask, answer };
chan requests = [2] of { mtype, byte, chan };
proctype Client() {
    chan mine = [0] of { mtype, byte }; byte n;
    do :: requests!ask, n, mine; mine?answer, n; printf("got %d\\n", n) od
}
active proctype Server() {
    chan back; byte n;
    do :: requests?ask, n, back -> back!answer, (n + 1) % 10 od
}
init { atomic { run Client(); run Client(); run Client() } }
"""


def read_screen(output: IO[bytes]) -> None:
    screen = b""
    while not screen.endswith(PROMPT):
        screen += output.read(65536) or b"the end" + PROMPT
    if b"next:" not in screen:
        raise AssertionError(f"the simulation stopped: {screen.decode()}")


def delays(daemon: Daemon, model: Path) -> list[float]:
    command: list[str | Path] = [BUILD / "spinctl", "--socket", daemon.socket, "simulate", "-i",
                                 "--seed", "1", model]
    seconds = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          bufsize=0) as dialogue:
        assert dialogue.stdin and dialogue.stdout
        read_screen(dialogue.stdout)
        for line in COMMANDS:
            started = time.perf_counter()
            dialogue.stdin.write(f"{line}\n".encode())
            read_screen(dialogue.stdout)
            seconds.append(time.perf_counter() - started)
        dialogue.communicate(b"q\n")
    return seconds


def measure(report: Report) -> None:
    with scratch() as folder, fresh_daemon() as daemon:
        for name, text in ("a lock", LOCK % (0, "1 - _pid")), ("a server and its clients", QUEUE):
            (folder / "m.pml").write_text(text)
            seconds = delays(daemon, folder / "m.pml")
            report.seconds(f"an interactive step: {name} (worst: {duration(max(seconds))})",
                           statistics.median(seconds), under=TARGET)
