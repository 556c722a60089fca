import shutil
import tempfile
from pathlib import Path

import pytest

from programs import Daemon


@pytest.fixture
def short_dir():
    """A folder that every user can enter, with a path short enough for a socket."""
    path = Path(tempfile.mkdtemp(prefix="spind-"))
    path.chmod(0o755)
    yield path
    shutil.rmtree(path, ignore_errors=True)


@pytest.fixture
def start_daemon(short_dir):
    """Starts daemons, and at the end requires each running one to stop cleanly."""
    started = []

    def start(config=None, **settings):
        daemon = Daemon(short_dir / f"d{len(started)}", config, **settings)
        started.append(daemon)
        return daemon.start()

    yield start
    for daemon in started:
        daemon.stop()


@pytest.fixture
def daemon(start_daemon):
    return start_daemon()
