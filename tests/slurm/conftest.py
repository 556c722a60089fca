import pytest

from cluster import obstacle, running_cluster
from programs import Daemon, wait_until


@pytest.fixture(scope="module")
def booted_cluster():
    if reason := obstacle():
        pytest.skip(reason)
    with running_cluster() as cluster:
        yield cluster


@pytest.fixture
def cluster(booted_cluster):
    """Two free nodes, each for one worker. No test may leave an allocation behind."""
    booted_cluster.settle()
    yield booted_cluster
    booted_cluster.settle()
    wait_until(lambda: not booted_cluster.jobs())


@pytest.fixture
def start_daemon(cluster):
    """Starts daemons that have no worker of their own, unless `jobs` says so."""
    started = []

    def start(slurm=None, **config):
        slurm = {"workers": 2, "scratch": str(cluster.scratch), **(slurm or {})}
        folder = cluster.folder / f"daemon{len(list(cluster.folder.glob('daemon*')))}"
        started.append(Daemon(folder, {"jobs": 0, "slurm": slurm, **config}, **cluster.inside()))
        return started[-1].start()

    yield start
    for daemon in started:
        daemon.stop()
