"""Each fuzz target survives its seeds and the inputs that once broke it."""

import os
import subprocess

from programs import BUILD
from seeds import write_seeds


def test_targets_survive_their_inputs(tmp_path):
    write_seeds(tmp_path)
    for target in tmp_path.iterdir():
        inputs = sorted(target.iterdir())
        assert inputs, target.name
        done = subprocess.run([BUILD / "tests" / "fuzz_parsers", *inputs], capture_output=True,
                              env={**os.environ, "FUZZ_TARGET": target.name}, timeout=300)
        assert done.returncode == 0, (done.stdout + done.stderr)[-3000:].decode(errors="replace")
