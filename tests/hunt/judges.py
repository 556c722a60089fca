"""Ways to answer questions. Each gives True, False, or a text that says why it gave no verdict."""

import re
import subprocess
import tempfile
from pathlib import Path

from promela_tools import QUICK_CC, write_task
from tree import mapped, text

REFUSED = "refused"
PAN_FLAGS = {"safety": ("-DSAFETY", ""), "ltl": ("", "-a"), "progress": ("-DNP", "-l"),
             "acceptance": ("", "-a")}


def shell(command, model):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "m.pml").write_text(text(model))
        return subprocess.run(command, shell=True, cwd=folder, text=True, errors="replace",
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout


def alone(question):
    """The model with nothing that could answer another question."""
    units = [u for u in question.model if u[0] != "ltl" or u[1] == question.name]
    if question.check == "safety":
        return units
    return mapped(units, lambda node: ("print", [node[1]]) if node[0] == "assert" else node)


def stock_refuses(question):
    return REFUSED in shell(f"spin -P/bin/cat -a m.pml || echo {REFUSED}", alone(question))


def by_pan(question, spin_flags, pan_defines):
    defines, flags = PAN_FLAGS[question.check]
    output = shell(f"""spin -P/bin/cat {spin_flags} -a m.pml || exec echo {REFUSED}
        sed -i 's/strcmp(T0->tp, "(1)") == 0/0/' pan.t
        {QUICK_CC} -w -DNFAIR=3 {defines} {pan_defines} -o pan pan.c &&
        timeout 10 ./pan -n -b -w12 {flags} {"-f" * question.fair}""", alone(question))
    if re.search(f"{REFUSED}|x[rs] (assertion|chan)|not compatible", output):
        return REFUSED
    fault = re.search("pan:1: (.*)", output)
    if not fault:
        return "errors: 0" in output or output[-200:]
    return fault[1] if not re.search("assertion|end state|cycle", fault[1]) else False


def by_simulator(question):
    """One random run can show that an assertion fails, but not that none does."""
    if question.check != "safety" or not question.holds:
        return question.holds
    output = shell("timeout 10 spin -P/bin/cat -n1 -u300 m.pml", alone(question))
    return "assertion violated" not in output


def by_spind(daemon, questions, search="auto"):
    """With the search "shared", all questions about one model are the tests of one task."""
    tasks, names = {}, []
    for i, question in enumerate(questions):
        model = text(question.model)
        number, _, tests = tasks.setdefault(model if search == "shared" else i, (i, model, []))
        test = {"ltl": question.name} if question.check == "ltl" else {"check": question.check}
        names.append(f"m{number}/t{len(tests)}")
        tests.append({**test, "fair": question.fair})
    with tempfile.TemporaryDirectory() as folder:
        for number, model, tests in tasks.values():
            write_task(Path(folder), model, *tests, name=f"m{number}")
        run = daemon.run(folder, "--timeout", 10, "--search", search.replace("shared", "auto"))
    results = run.by_name()

    def answer(question, result):
        if result["actual"] is not None:
            return result["actual"]
        if result["kind"] == "syntax" and stock_refuses(question):
            return REFUSED
        return f"{result['kind']}: {result['detail']}"
    return [answer(question, results[name]) for name, question in zip(names, questions)]
