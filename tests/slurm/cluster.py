"""A real Slurm cluster of two nodes on loopback, in a network namespace of its own."""

import ctypes
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

NODES = ("n1", "n2")
PROGRAMS = ("slurmctld", "slurmd", "srun", "munged", "mungekey", "ip", "unshare")
SEARCH_PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"
CLONE_NEWNET = 0x40000000
PR_SET_PDEATHSIG = 1
LIBC = ctypes.CDLL(None, use_errno=True)


def obstacle() -> str | None:
    """Why no cluster can be started here, if so."""
    missing = [name for name in PROGRAMS if not shutil.which(name, path=SEARCH_PATH)]
    if missing:
        return f"Slurm is not installed (missing: {', '.join(missing)})"
    if os.geteuid() != 0:
        return "starting Slurm needs root"
    if subprocess.run(["unshare", "--net", "true"], capture_output=True).returncode != 0:
        return "network namespaces are not available"
    return None


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.scratch = folder / "scratch"
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.environment = {**os.environ, "PATH": SEARCH_PATH,
                            "SLURM_CONF": str(folder / "slurm.conf")}
        # The namespace has no name, so it cannot outlive the processes in it.
        with subprocess.Popen(["unshare", "--net", "sh", "-c", "echo; read _"],
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
            assert holder.stdout and holder.stdout.readline()
            self.namespace = os.open(f"/proc/{holder.pid}/ns/net", os.O_RDONLY)

    def enter(self) -> None:
        if LIBC.setns(self.namespace, CLONE_NEWNET) != 0:
            raise OSError(ctypes.get_errno(), "cannot enter the cluster's namespace")
        LIBC.prctl(PR_SET_PDEATHSIG, signal.SIGTERM)

    def inside(self) -> dict[str, Any]:
        """The options with which subprocess starts a program in the cluster's network."""
        return {"env": self.environment, "preexec_fn": self.enter}

    def command(self, *words: str | Path) -> str:
        output: str = subprocess.check_output(words, text=True, **self.inside())
        return output

    def start(self, name: str) -> None:
        folder = self.folder
        commands = {
            "munged": ["munged", "--foreground", "--force", f"--socket={folder}/munge.sock",
                       f"--key-file={folder}/munge.key", f"--pid-file={folder}/munge.pid",
                       f"--seed-file={folder}/munge.seed"],
            "controller": ["slurmctld", "-D"],
            **{node: ["slurmd", "-D", "-N", node] for node in NODES},
        }
        with open(folder / f"{name}.log", "ab") as log:
            self.processes[name] = subprocess.Popen(commands[name], stdout=log, stderr=log,
                                                    stdin=subprocess.DEVNULL, **self.inside())

    def stop(self, name: str, how: signal.Signals = signal.SIGTERM) -> None:
        process = self.processes.pop(name)
        process.send_signal(how)
        process.wait(60)

    def steps(self, node: str) -> list[int]:
        """The process ids of the slurmstepd that run jobs on a node."""
        pids = []
        for path in (self.folder / "spool" / node).glob(f"{node}_*.*"):
            with socket.socket(socket.AF_UNIX) as step:
                if step.connect_ex(str(path)) == 0:
                    pids.append(step.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED))
        return pids

    def jobs(self) -> list[str]:
        """The state of each allocation."""
        return self.command("squeue", "--noheader", "--format=%T").split()

    def settle(self) -> None:
        """Starts whatever is not running, and waits until both nodes are free."""
        for name in ("controller", *NODES):
            if name not in self.processes:
                self.start(name)
        deadline = time.monotonic() + 90
        while self.command("sinfo", "--noheader", "--Node", "--format=%t").split() != ["idle"] * 2:
            assert time.monotonic() < deadline, (self.folder / "controller.log").read_text()
            time.sleep(0.05)

    def boot(self, cores: int) -> None:
        self.command("ip", "link", "set", "lo", "up")
        # With 127.0.0.1 alone, getaddrinfo takes the host to have no IPv4.
        self.command("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
        for name in ("scratch", "state", *(f"spool/{node}" for node in NODES)):
            (self.folder / name).mkdir(parents=True)
        template = Path(__file__).with_name("slurm.conf").read_text()
        (self.folder / "slurm.conf").write_text(template.format(
            folder=self.folder, host=socket.gethostname().split(".")[0], cores=cores))
        self.command("mungekey", "--create", "--keyfile", self.folder / "munge.key")
        self.start("munged")
        while not (self.folder / "munge.sock").exists():
            assert self.processes["munged"].poll() is None, "munged did not start"
            time.sleep(0.01)
        self.settle()

    def shut_down(self) -> None:
        if "controller" in self.processes:
            subprocess.run(["scancel", "--partition=main"], **self.inside())
        for name in reversed(list(self.processes)):
            self.stop(name)
        os.close(self.namespace)


@contextmanager
def running_cluster(cores: int = 1) -> Iterator[Cluster]:
    """Each node takes `cores` workers."""
    with tempfile.TemporaryDirectory(prefix="slurm-") as name:
        os.chmod(name, 0o755)
        cluster = Cluster(Path(name))
        try:
            cluster.boot(cores)
            yield cluster
        finally:
            cluster.shut_down()
