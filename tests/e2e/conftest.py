import os
import shutil
import tempfile
from pathlib import Path

import pytest

from browser import Browser, Firefox
from programs import Daemon
from web_server import Web
from workbench import Lab


@pytest.fixture(scope="module")
def chromium():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def short_dir():
    """A folder that every user can enter, with a path short enough for a socket."""
    path = Path(tempfile.mkdtemp(prefix="spind-"))
    path.chmod(0o755)
    yield path
    shutil.rmtree(path, ignore_errors=True)


def link_tlc_kits(source, target):
    for jar in source.glob("*/*-launcher.jar"):
        (target / jar.parent.name).mkdir(parents=True, exist_ok=True, mode=0o700)
        for file in jar.parent.iterdir():
            copy = target / jar.parent.name / file.name
            if file.suffix in (".jar", ".jsa", ".txt") and not copy.exists():
                os.link(file, copy)


@pytest.fixture(scope="module")
def tlc_kits():
    """What one daemon has built for TLC, which would cost each later one seconds."""
    with tempfile.TemporaryDirectory(prefix="spind-") as folder:
        yield Path(folder)


@pytest.fixture
def start_daemon(short_dir, tlc_kits):
    """Starts daemons, and at the end requires each running one to stop cleanly."""
    started = []

    def start(config=None, **settings):
        daemon = Daemon(short_dir / f"d{len(started)}", config, **settings)
        started.append(daemon)
        link_tlc_kits(tlc_kits, daemon.start().state / "cache")
        return daemon

    yield start
    for daemon in started:
        daemon.stop()
        link_tlc_kits(daemon.state / "cache", tlc_kits)


@pytest.fixture
def daemon(start_daemon):
    return start_daemon()


@pytest.fixture
def web(daemon):
    server = Web(daemon).start()
    yield server
    server.stop()


@pytest.fixture
def firefox():
    browser = Firefox()
    yield browser
    browser.driver.quit()


@pytest.fixture
def lab(chromium, web):
    """Chromium on the web's first page. No script may fail, or fetch from elsewhere."""
    yield Lab(chromium, web)
    chromium.driver.execute_script("localStorage.clear(); unstored.clear()")
    chromium.driver.get("about:blank")
    chromium.check_confined(web.address)
