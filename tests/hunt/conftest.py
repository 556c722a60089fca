import tempfile
from pathlib import Path

import pytest

from programs import Daemon


@pytest.fixture
def daemon(request):
    """A test may give its configuration as a parameter."""
    with tempfile.TemporaryDirectory(prefix="spind-") as folder:
        started = Daemon(Path(folder), getattr(request, "param", None)).start()
        yield started
        started.stop()
