"""Each fuzz target survives its seeds and the inputs that once broke it."""

import os
import re
import subprocess

from programs import BUILD
from seeds import files, write_seeds


def replay(target, folder):
    inputs = sorted(os.listdir(folder))
    assert inputs, target
    done = subprocess.run([BUILD / "tests" / "fuzz_parsers", *inputs], capture_output=True,
                          cwd=folder, env={**os.environ, "FUZZ_TARGET": target}, timeout=300)
    assert done.returncode == 0, (done.stdout + done.stderr)[-3000:].decode(errors="replace")


def test_targets_survive_their_inputs(tmp_path):
    write_seeds(tmp_path)
    for target in tmp_path.iterdir():
        replay(target.name, target)


def test_a_model_may_end_anywhere(tmp_path):
    """The workbench reads models while they are typed."""
    for number, path in enumerate(files("*.pml")):
        text = path.read_bytes()
        for token in re.finditer(rb"\w+|\S", text):
            (tmp_path / f"{number}-{token.end()}").write_bytes(text[:token.end()])
    replay("promela", tmp_path)
