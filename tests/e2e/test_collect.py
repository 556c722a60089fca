"""Which files a PATH gives, and what their tasks are called."""

import os
from xml.etree import ElementTree

from programs import trace_task, write_json


def tasks_of(output):
    return [result["task"] for result in output["results"]]


def test_a_folder_gives_its_own_files_in_natural_order(daemon, tmp_path):
    for name in ("10 b.json", "2 я $x.JSON", "sub/c.json", ".hidden.json", "._2.json"):
        write_json(tmp_path / name, trace_task())
    (tmp_path / "notes.txt").write_text("not a task")
    assert tasks_of(daemon.run(tmp_path)) == ["2 я $x", "10 b"]
    assert tasks_of(daemon.run("-r", tmp_path)) == ["2 я $x", "10 b", "sub/c"]


def test_only_clashing_names_get_their_path(daemon, tmp_path):
    for name in ("x/same.json", "y/same.json", "y/other.json"):
        write_json(tmp_path / name, trace_task())
    output = daemon.run("x", "y/", "./y/other.json", cwd=tmp_path)
    assert tasks_of(output) == ["x/same", "other", "y/same"]


def test_the_default_folder_and_the_tasks_option(daemon, tmp_path):
    write_json(tmp_path / "tasks/a.json", trace_task())
    write_json(tmp_path / "mine/b.json", trace_task())
    assert tasks_of(daemon.run(cwd=tmp_path)) == ["a"]
    assert tasks_of(daemon.run("--tasks", "mine", cwd=tmp_path)) == ["b"]


def test_links_out_and_special_files_cost_one_error_each(daemon, tmp_path):
    secret = write_json(tmp_path / "secret.json", trace_task(name="secret"))
    lab = write_json(tmp_path / "lab/good.json", trace_task()).parent
    (lab / "inside.json").symlink_to("good.json")
    (lab / "outside.json").symlink_to(secret)
    (lab / "nowhere.json").symlink_to("gone.json")
    os.mkfifo(lab / "pipe.json")
    with open(lab / "vast.json", "w") as vast:
        vast.truncate(200 << 20)
    output = daemon.run(lab)
    assert {name: r["kind"] for name, r in output.by_name().items()} == {
        "good/t": None, "inside/t": None, "outside": "input", "nowhere": "input", "pipe": "input",
        "vast": "limit"}
    assert "128 MiB" in output.by_name()["vast"]["detail"]
    assert daemon.sql("SELECT count(*) FROM task_files") == [(2,)]


def test_file_names_that_are_not_utf8(daemon, tmp_path):
    for name in (b"\xe0.json", b"\xe1.json"):
        write_json(tmp_path / os.fsdecode(name), trace_task())
    output = daemon.run(tmp_path)
    assert output["counts"]["pass"] == 2 and len(set(tasks_of(output))) == 2


def test_nothing_to_check_is_misuse(daemon, tmp_path):
    write_json(tmp_path / "lab/a.json", trace_task())
    for args, words in [([tmp_path], "-r includes"), ([tmp_path / "gone"], "No such file"),
                        ([tmp_path / "lab", "--test", "b/*"], "matches"),
                        ([tmp_path / "lab", "--test", "*/T"], "matches")]:
        done = daemon.spinctl("run", *args)
        assert done.returncode == 2 and words in done.stderr


def test_the_test_pattern(daemon, tmp_path):
    for task in ("a", "b[1]"):
        content = trace_task(name="one")
        content["tests"] += trace_task(name="два")["tests"]
        write_json(tmp_path / f"{task}.json", content)
    for pattern, names in [("a/*", ["a/one", "a/два"]), ("*/д?а", ["a/два", "b[1]/два"]),
                           ("b[1]/one", ["b[1]/one"]), ("[!b]*e", ["a/one"])]:
        assert list(daemon.run(tmp_path, "--test", pattern).by_name()) == names


def test_many_files_travel_in_several_messages(daemon, tmp_path):
    for number in range(1500):
        write_json(tmp_path / f"{number} {'long name ' * 12}.json", trace_task(name=f"t{number}"))
    output = daemon.run(tmp_path, "--direct")
    assert [result["test"] for result in output["results"]] == [f"t{n}" for n in range(1500)]


FAILING = "active proctype P() { assert(false) }\n"


def left_out(output):
    return {entry["file"]: entry["reason"] for entry in output.get("left_out", [])}


def test_every_extension_of_promela(daemon, tmp_path):
    for name in ("b.prom", "c.promela", "d.spin", "e.PR", "named.prom"):
        (tmp_path / name).write_text('#include "part.h"\n')
    (tmp_path / "part.h").write_text(FAILING)
    write_json(tmp_path / "task.json", {"model": "named.prom", "tests": [
        {"name": "safety", "check": "safety", "expected": True}]})
    output = daemon.run(tmp_path)
    assert {name: result["kind"] for name, result in output.by_name().items()} == {
        f"{name}/safety": "assertion" for name in ("b", "c", "d", "e", "task")}
    assert "left_out" not in output


def test_a_folder_names_what_it_leaves_out(daemon, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a.pml").write_text('#ifdef ALL\n#include "base.pml"\n#endif\ninit { skip }')
    for name in ("base.pml", "b.pml.txt", "beem.pm", "plain", "sub/c.pr", "other.smv",
                 "README.md", "a.pml~", "a.pml.trail", ".hidden.pml"):
        (tmp_path / name).write_text(FAILING)
    (tmp_path / "Spec.txt").write_text("---- MODULE Spec ----\n====")
    (tmp_path / "notes.txt").write_text("Use a proctype for each process.")
    (tmp_path / "setup.cfg").write_text("[flake8]\nmax-line-length = 100")
    (tmp_path / "link").symlink_to("sub")
    write_json(tmp_path / "manifest.json", {"authors": []})
    output = daemon.run(".", cwd=tmp_path)
    assert list(output.by_name()) == ["a/safety"] and output.exit_status == 0
    causes = {"base.pml": "only as part", "b.pml.txt": "like Promela", "beem.pm": "like Promela",
              "plain": "like Promela", "sub/c.pr": "-r includes", "other.smv": "checks only",
              "Spec.txt": "like TLA+", "link": "not followed", "manifest.json": "not a task"}
    assert left_out(output).keys() == causes.keys()
    assert all(cause in left_out(output)[name] for name, cause in causes.items())
    assert "left out b.pml.txt, beem.pm, plain (it looks" in daemon.spinctl("show", 1).stdout
    junit = ElementTree.fromstring(daemon.spinctl("report", 1, "--format", "junit").stdout)
    assert junit.get("tests") == "1" and junit.findtext("*/system-out").splitlines() == [
        f"{name}: {reason}" for name, reason in left_out(output).items()]

    jobs = daemon.sql("SELECT count(*) FROM jobs")
    assert "left_out" not in daemon.run(tmp_path / "a.pml")
    assert daemon.sql("SELECT count(*) FROM jobs") == jobs
    reached = left_out(daemon.run(".", "sub", "base.pml", cwd=tmp_path))
    assert reached.keys() == causes.keys() - {"sub/c.pr", "base.pml"}


def test_nothing_to_check_names_what_was_left_out(daemon, tmp_path):
    (tmp_path / "lock.txt").write_text(FAILING)
    done = daemon.spinctl("run", tmp_path)
    assert done.returncode == 2 and "lock.txt: it looks like Promela" in done.stderr
