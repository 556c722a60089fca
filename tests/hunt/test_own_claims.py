"""Nested formulas on random models, beside SPIN's own claims and beside our exports."""

import random
import re

import pytest

from cases import random_case
from generate import FEATURES
from promela_tools import SAFETY, run_pan, shell, write_task
from tree import text

READ_RIGHTLY = {"channels", "rendezvous", "exclusive", "atomic", "unsigned", "run"}


def random_formula(rng, conditions, depth):
    if not depth:
        return rng.choice(conditions)
    left = random_formula(rng, conditions, depth - 1)
    right = random_formula(rng, conditions, rng.randrange(depth))
    return "(" + rng.choice([f"[] {left}", f"<> {left}", f"[] <> {left}", f"! {left}",
                             *(f"{left} {op} {right}" for op in "U V W && || ->".split())]) + ")"


def by_stock_spin(folder, model, test):
    """SPIN's own claim, without reduction."""
    claim = f"ltl f {{ {test['formula']} }}" if "formula" in test else ""
    (folder / "stock.pml").write_text(model + claim)
    shell("spin -a stock.pml", folder)
    return run_pan(folder, "-DNOREDUCE" if claim else "-DNOREDUCE -DSAFETY", "-a" if claim else "")


def by_reduction(folder):
    """The model and claim that we exported, with reduction. Any trail must replay."""
    script = (folder / "commands.txt").read_text()
    defines = " ".join(re.findall(r"-D\w+", script)).replace("-DNOREDUCE", "")
    if "spin -t" in script:
        replay = shell("spin -t -p model.pml", folder)
        assert "trail ends" in replay and "transition failed" not in replay, replay
    shell("spin -a model.pml", folder)
    return run_pan(folder, defines, "-a" if "./pan -a" in script else "")


def random_task(seed):
    rng = random.Random(seed)
    model, _ = random_case(seed, without=set(FEATURES) - READ_RIGHTLY)
    conditions = [text(condition) for unit in model if unit[0] == "ltl" for condition in unit[2][2]]
    formulas = [{"formula": random_formula(rng, conditions, 2)} for _ in range(3)]
    return text([unit for unit in model if unit[0] != "ltl"]), [SAFETY, *formulas]


@pytest.mark.parametrize("daemon, count", [({}, 20), ({"quick_cc": None}, 4)], ids=["tcc", "gcc"],
                         indirect=["daemon"])
def test_random_models_agree_with_spins_own_claims(daemon, tmp_path, count):
    tasks = [random_task(seed) for seed in range(count)]
    for i, (model, tests) in enumerate(tasks):
        write_task(tmp_path / "tasks", model, *tests, name=f"m{i}")
    results = daemon.run(tmp_path / "tasks").by_name()
    assert daemon.spinctl("export", "last", tmp_path / "out").returncode == 0
    for i, (model, tests) in enumerate(tasks):
        for j, test in enumerate(tests):
            ours = results[f"m{i}/t{j}"]
            assert ours["actual"] == by_stock_spin(tmp_path, model, test), (model, test, ours)
            assert ours["actual"] == by_reduction(tmp_path / "out" / f"m{i}/t{j}"), (model, test)
    assert {result["actual"] for result in results.values()} == {True, False}
