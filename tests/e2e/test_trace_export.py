"""An exported trace test is verified and replayed by stock SPIN, with the listed commands."""

import json
import random
import subprocess

import pytest
from trace_tasks import long_task, make_task, reset_task, save, some_stays_task

ALWAYS = {"case.json", "commands.txt", "model.pml", "generate.log", "compile.log", "verify.log"}
ON_VIOLATION = {"model.pml.trail", "replay.log"}


def export(daemon, tmp_path, path):
    report = daemon.run(path)
    assert report["counts"]["error"] == 0
    done = daemon.spinctl("export", str(report["run"]), str(tmp_path / "out"))
    assert done.returncode == 0, done.stderr
    return [(tmp_path / "out" / result["task"] / result["test"], result["actual"])
            for result in report["results"]]


def shell(folder, *words):
    return subprocess.run(words, cwd=folder, check=True, capture_output=True, text=True).stdout


def awkward_task():
    return make_task(
        "init done long now depth errno linux st_mtime Moment запрос a$b noasserts",
        "[] (init -> X (long U done)) && <> (now && запрос)",
        good=("100000000000 001100000100 010000000000", True),
        bad=("100011111011 001100000100|001000000000", False),
    )


@pytest.mark.parametrize(
    "task",
    [reset_task, awkward_task, some_stays_task, lambda: long_task(130_000)],
    ids=["plain", "awkward_names", "exponential", "long"],
)
def test_stock_spin_repeats_the_verdict(daemon, tmp_path, task):
    folders = export(daemon, tmp_path, save(tmp_path, task()))
    assert [holds for _, holds in folders] == [True, False]
    for folder, holds in folders:
        names = {path.name for path in folder.iterdir()}
        assert names & (ALWAYS | ON_VIOLATION) == (ALWAYS if holds else ALWAYS | ON_VIOLATION)
        assert "c_code" not in (folder / "model.pml").read_text(encoding="utf-8")
        if not holds:
            assert "trail ends after" in shell(folder, "spin", "-t", "model.pml")
        output = shell(folder, "sh", "-e", "commands.txt")
        assert f"errors: {int(not holds)}" in output
        assert ("trail ends after" in output) != holds
        assert "depth limit" not in output


def test_model_keeps_safe_names_and_comments_stay_comments(daemon, tmp_path):
    task = awkward_task()
    task["formula"] = task["formula"].replace("&& <>", "&&\n<>")
    (tmp_path / "tasks" / "x*").mkdir(parents=True)
    save(tmp_path / "tasks" / "x*", task, "init { skip }")
    report = daemon.run(tmp_path / "tasks", "-r", "--test", "*/bad")
    assert daemon.spinctl("export", str(report["run"]), str(tmp_path / "out")).returncode == 0
    (path,) = (tmp_path / "out").rglob("model.pml")
    model = path.read_text(encoding="utf-8")
    assert model.splitlines()[0].count("*/") == 1
    assert "/* Formula: [] (init -> X (long U done)) && <> (now && запрос) */" in model
    assert "bit done = 0;" in model
    assert "bit Is_init = 1; /* stands for init */" in model
    assert "bit Is_10 = 0; /* stands for запрос */" in model


def test_case_file_is_a_task_of_its_one_test(daemon, tmp_path):
    folder, _ = export(daemon, tmp_path, save(tmp_path, reset_task()))[1]
    assert json.loads((folder / "case.json").read_text())["tests"] == reset_task()["tests"][1:]
    assert daemon.run(folder / "case.json")["counts"] == {"pass": 1, "fail": 0, "error": 0}


def random_formula(rng, depth):
    if depth == 0:
        return rng.choice(["a", "b", "a", "b", "true", "false"])
    operator = rng.choice(["!", "X", "[]", "<>", "U", "W", "V", "&&", "||", "->", "<->"])
    left = "" if operator in ("!", "X", "[]", "<>") else random_formula(rng, rng.randrange(depth))
    return f"({left} {operator} {random_formula(rng, depth - 1)})"


def test_random_models_agree_with_their_verdicts(daemon, tmp_path):
    rng = random.Random(11)

    def states():
        return " ".join(rng.choices(["00", "01", "10", "11"], k=rng.randint(1, 3)))

    for i in range(40):
        task = make_task("a b", random_formula(rng, i % 5), t=(f"{states()}|{states()}", True))
        save(tmp_path / "tasks", task, f"task{i}")
    folders = export(daemon, tmp_path, tmp_path / "tasks")
    assert {holds for _, holds in folders} == {True, False}
    for folder, holds in folders:
        assert f"errors: {int(not holds)}" in (folder / "verify.log").read_text()
