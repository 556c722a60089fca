"""Makes first inputs for each fuzz target from the examples: seeds.py FOLDER."""

import json
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from programs import ROOT, Daemon  # noqa: E402

TASKS = ROOT / "tasks"
COURSE = TASKS / "course"
# The folder layouts and sheets of course platforms, of which the examples have none.
LAYOUTS = ["{student}/{file}", "lab/Student {n}_{n}_assignsubmission_file_/{file}",
           "student_LATE_{n}_7{n}_{file}", "lab-submissions/lab-{student}/src/{file}"]
SHEETS = ["Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
          "Participant 1,Student 1,A,,10.00,-,\nParticipant 2,Student 2,A,,10.00,-,\n",
          "Student;ID;SIS Login ID;Section;Lab (70);Total\n"
          "  Points Possible;;;;5,00;(read only)\n1, Student;1;s001;A;;\n2, Student;2;s002;A;EX;\n"]
SETTINGS = ['{"slurm": {"workers": 2, "cpus": 2, "partition": "a"}}', "3 days ago", "yesterday",
            "2027-03-01T18:00:05+01:00", "l[!a-c]ck*/?[[:digit:]]\\*\0lock/a1*", "0.1 +1.2 - +0.0",
            "srun: job 7 queued\nsrun: launching StepId=7.0 on host n1, 1 tasks: 0\n"
            "srun: error: n1: task 0: Killed\n*** STEP 7.0 ON n1 CANCELLED DUE TO TIME LIMIT ***\n"]


def files(pattern):
    return sorted([*TASKS.rglob(pattern), *(ROOT / "tests" / "data").rglob(pattern)])


def texts(pattern):
    return [path.read_text("latin-1") for path in files(pattern)]


def formulas():
    for task in map(json.loads, texts("*.json")):
        formula = task.get("formula", "")
        for name, letter in zip(task.get("predicates", []), "abcd" * 9):
            formula = re.sub(rf"\b{name}\b", letter, formula)
        yield formula
    for model in texts("*.pml"):
        yield from re.findall(r"ltl \w* *{(.*?)}", model, re.S)
    page = (ROOT / "docs" / "ltl.md").read_text("latin-1")
    yield from re.findall(r"`([^`\n]+)`", page.replace("\\|", "|"))


def frames():
    """Each file travels as a zstd frame with one block that is not compressed."""
    for text in texts("door.json"):
        size = len(text)
        blob = b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<II", size, size << 3 | 1)[:7] + text.encode()
        task = {"name": "door", "spec": {"entry": "door.json"}, "files": {"door.json": 0}}
        head = {"type": "submit", "token": "t", "label": "l", "no_cache": False,
                "options": {"timeout": 5, "test": "*"}, "tasks": [task, {**task, "name": "twin"}]}
        yield f"{json.dumps(head)}\0" + (struct.pack(">I", len(blob)) + blob).decode("latin-1")


def searches(scratch):
    """For each example that has an error: pan's report, and spin's replay of its trail."""
    def run(*command):
        return subprocess.run(command, cwd=scratch, capture_output=True, encoding="latin-1").stdout

    shutil.copy(TASKS / "promela" / "token.h", scratch)
    for name in ("token_stale", "philosophers"):
        shutil.copy(TASKS / "promela" / f"{name}.pml", scratch / "model.pml")
        run("spin", "-a", "model.pml")
        run("tcc" if shutil.which("tcc") else "gcc", "-o", "pan", "pan.c")
        report, replay = run("./pan", "-a", "-m60"), ("spin", "-t", "-T", "-g", "-l")
        trail = [path.read_text() for path in scratch.glob("*.trail")]
        steps = run(*replay, "-p", "-s", "-r", "-u12", "model.pml")
        yield report, "\0".join([run(*replay, "-u1", "model.pml"), steps, *trail])


def generated(scratch):
    """The parts of SPIN's C that we read, and some steps."""
    (scratch / "small.pml").write_text(
        "chan c = [1] of {bit}; active proctype p() { chan dPmlBit = [1] of {bit}; byte x;\n"
        "c!1;\nx++;\ndPmlBit?x;\ntimeout }")
    subprocess.run(["spin", "-a", "small.pml"], cwd=scratch, check=True)
    moves, table, program, header = ((scratch / f"pan.{end}").read_text() for end in "mtch")
    yield "\0".join([moves, "\n".join(re.findall(r".*settr\(\d.*", table)),
                     "\n".join(re.findall(r"short src_ln[^;]*;|.*= addqueue.*", program)),
                     "\n" + "\n".join(re.findall(r"typedef struct Q1 {[^}]*}", header)), "02140",
                     "\nspind: move 0 0 0\nspind: offer 0 1 0 1 2 1\nspind: holder 0 0 0\n"])


def results(scratch):
    daemon = Daemon(scratch / "daemon").start()
    try:
        run = daemon.run(TASKS / "response.json", TASKS / "promela" / "token_stale.json")
        daemon.spinctl("export", run["run"], scratch / "export")
    finally:
        daemon.stop()
    for path in sorted(scratch.rglob("result.json")):
        yield json.dumps(json.loads(path.read_bytes()), separators=(",", ":"))


def class_listing(layout):
    return "".join(
        layout.format(student=path.parent.name, n=path.parent.name[-1], file=path.name)
        + '\t#include "door.json"\n' for path in sorted(COURSE.glob("class/*/*")))


def requests():
    """The path of a POST to the web's API, and its body."""
    run = {"files": {"a.pml": "init { skip }", "b/c.h": {"size": 2}}, "attached": ["b/c.h"],
           "paths": ["a.pml"], "defines": ["N=2,<<3, 4>>", "M"], "timeout": 5, "depth": 9}
    yield f"runs\0{json.dumps(run)}\n\0\xff"
    yield 'runs/last/rerun\0{"failed": true, "defines": {"N": [2]}, "search": "pan"}'
    yield 'assignments/lab%201/extend\0{"students": ["ann"], "due": null}'


def make_seeds(scratch):
    reports, replays = zip(*searches(scratch))
    return {
        "formula": formulas(),
        "task": [re.sub(r"\w+\.(pml|tla|cfg)", r"m.\1", text) for text in texts("*.json")],
        "rubric": [f"{path.read_text('latin-1')}\0"
                   f"{(COURSE / 'rubric' / path.name).read_text('latin-1')}"
                   for path in sorted(COURSE.rglob("*.json"))],
        "frame": frames(),
        "promela": [f"{text}\0\0[] x" for text in texts("*.pml")],
        "pan": [*reports, *(f"test 0 errors 0 depth 5\ntest 1 errors 0 depth 7\n\n{report}"
                            for report in reports)],
        "trail": replays,
        "generated": generated(scratch),
        "tla": ["\0".join(path.with_suffix(suffix).read_text("latin-1").replace(path.stem, "M", 1)
                          for suffix in (".tla", ".cfg"))
                for path in files("*.cfg") if path.with_suffix(".tla").exists()],
        "tlc": [re.sub(rf"(module |/){path.stem}\b", r"\1M", path.read_text("latin-1"))
                for path in files("*.txt")],
        "class": map(class_listing, LAYOUTS),
        "table": [*texts("*.csv"), *SHEETS],
        "result": results(scratch),
        "request": requests(),
        "setting": [(ROOT / "config" / "spind.json").read_text(), *SETTINGS],
    }


def write_seeds(folder):
    """A subfolder for each target, with its seeds and the inputs that once broke it."""
    kept = Path(__file__).with_name("regressions")
    with tempfile.TemporaryDirectory() as scratch:
        for target, seeds in make_seeds(Path(scratch)).items():
            (folder / target).mkdir(parents=True, exist_ok=True)
            for number, seed in enumerate(seeds):
                (folder / target / f"seed{number}").write_text(seed, "latin-1")
            for path in kept.glob(f"{target}-*"):
                shutil.copy(path, folder / target)


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]))
