"""Workers with several CPUs."""

import pytest

from cluster import obstacle, running_cluster
from programs import wait_until


@pytest.fixture(scope="module")
def booted_cluster():
    if reason := obstacle():
        pytest.skip(reason)
    with running_cluster(cores=2) as cluster:
        yield cluster


def test_a_search_uses_the_cores_of_its_allocation(cluster, start_daemon, tmp_path):
    daemon = start_daemon({"workers": 1, "cpus": 2})
    (tmp_path / "endless.pml").write_text(
        "int a, b; active [2] proctype p() { do :: a++ :: b++ :: a = a + b od }")
    run = daemon.submit(tmp_path / "endless.pml", "--timeout", 600)
    search, = wait_until(lambda: daemon.request({"type": "wait", "run": run})["searches"], 120)
    assert search["cores"] == 2 and search["states"] > 0
    daemon.json("cancel", run)
    (tmp_path / "cube.pml").write_text(
        "byte c[3]; active [3] proctype p() { end: do :: c[_pid] < 40 -> c[_pid]++ od }")
    result, = daemon.run(tmp_path / "cube.pml")["results"]
    assert (result["actual"], result["search"], result["states"]) == (True, "parallel", 81 ** 3)
