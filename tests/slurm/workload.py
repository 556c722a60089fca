"""Work for the cluster's tests, and what they ask a daemon."""

import shutil
import subprocess

from programs import trace_task, wait_until, write_json


def status(daemon):
    return daemon.request({"type": "status"})["status"]


def problem(daemon):
    return status(daemon)["cluster"]["problem"]


def busy_workers(daemon):
    return [worker for worker in status(daemon)["workers"] if worker["state"] == "busy"]


def many_tasks(folder, count):
    for number in range(count):
        write_json(folder / f"{number}.json", trace_task(name=f"t{number}"))
    return folder


class Gate:
    """A spin that waits, on any model with the word `gated`, until the gate is opened."""

    def __init__(self, folder, models=2):
        self.folder, self.tasks = folder / "gate", folder / "gated"
        self.folder.mkdir(parents=True)
        self.tasks.mkdir()
        for number in range(models):
            (self.tasks / f"m{number}.pml").write_text(
                f"byte gated = {number}; init {{ assert(gated == {number}) }}\n")
        spin = self.folder / "spin"
        spin.write_text(f'#!/bin/sh\nif [ "$1" != -V ] && grep -qs gated ./*; then\n'
                        f'  while [ ! -e {self.folder}/open ]; do sleep 0.2; done\nfi\n'
                        f'exec {shutil.which("spin")} "$@"\n')
        spin.chmod(0o755)
        self.config = {"spin": str(spin), "sandbox_paths": [str(self.folder)]}

    def open(self):
        (self.folder / "open").touch()

    def await_waiting(self, count):
        command = ["pgrep", "--count", "--full", f"^/bin/sh {self.folder}/spin -[^V]"]
        wait_until(lambda: int(subprocess.run(command, capture_output=True).stdout) >= count, 60)
