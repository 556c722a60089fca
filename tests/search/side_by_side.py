"""Runs `spind --search` and stock pan on the same pan.c, without the daemon."""

import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from programs import ROOT, SPIND
from promela_tools import QUICK_CC

ASSETS = ROOT / "daemon" / "checkers" / "spin" / "parallel" / "assets"
MODULE_FLAGS = ["-shared", "-fPIC", "-Wl,-Bsymbolic", "-DNOREDUCE", "-DNOCOMP", "-DNOVSZ",
                "-DNOFAIR", "-DVECTORSZ=65536", "-I.", f"-I{ASSETS}"]
# Faults of pan's search loop, which spind's own pan is cured of too.
CURES = {"pan.c": [("now._cnt[1] <= 1)", "now._cnt[1] == 1)"),
                   ("\nshort Air", "\nshort Air[_NP_ + 1], SpinsAir"),
                   ("if (((trpt-1)->tau&1) && !(trpt->tau&4))",
                    "if (((trpt-1)->tau&5) == 5 && !(trpt->tau&4))"),
                   ("t))\n\t\t{\tCONTINUE0;", "t))\n\t\t{\tgoto held_back;"),
                   ("} /* all options */", "} held_back:;"),
                   ("{\tpid += BASE;\t/* 6.2.7 */",
                    "{ (trpt+1)->o_priority = ((P0 *)pptr(0))->_priority; pid += BASE;")],
         "pan.t": [('strcmp(T0->tp, "(1)") == 0', "0")]}
CUT_SHORT = re.compile("too small|out of memory|Interrupted|not completed")
VIOLATION = re.compile("assertion violated|end state|cycle|accept stutter")


@dataclass
class Answer:
    """`holds` is None if there is no verdict."""
    holds: bool
    states: int
    unreached: set
    output: str


def answer(output):
    found = re.search("pan:1: (.*)", output)
    states = re.search(r"(\S+) states, stored", output)
    whole = "errors: " in output and not CUT_SHORT.search(output)
    holds = None
    if found and VIOLATION.search(found[1]):
        holds = False
    elif whole and "errors: 0" in output and "left to pan" not in output:
        holds = True
    listed = output.split("unreached in claim")[0]
    return Answer(holds, int(float(states[1])) if whole and states else None,
                  set(re.findall(r"^\t\S+:\d+, state \d+", listed, re.M)), output)


class Pair:
    """A model in a folder of its own. `usable` says whether SPIN accepts it."""

    def __init__(self, folder, text):
        self.folder = Path(folder)
        self.folder.mkdir(exist_ok=True)
        for name in "model.pml", "pan.pre":
            (self.folder / name).write_text(text, encoding="latin-1")
        self.usable = self.call(["spin", "-P#", "-a", "model.pml"]).returncode == 0
        for name, cures in CURES.items() if self.usable else []:
            code = self.read(name)
            for fault, cure in cures:
                code = code.replace(fault, cure)
            (self.folder / name).write_text(code, encoding="latin-1")

    def read(self, name):
        return (self.folder / name).read_text(encoding="latin-1")

    def call(self, command, seconds=120, **options):
        return subprocess.run(command, cwd=self.folder, capture_output=True, encoding="latin-1",
                              timeout=seconds, **options)

    def compile(self, *defines):
        header = self.read("pan.h")
        lists = [" ".join(f"X({n})" for n in sorted(map(int, re.findall(pattern, header))))
                 for pattern in (r"typedef struct P(\d+) ", r"typedef struct Q([1-9]\d*) ")]
        (self.folder / "module.c").write_text(
            f"#define SPIND_TYPES(X) {lists[0]}\n#define SPIND_QUEUES(X) {lists[1]}\n"
            '#include "adapter.h"\n')
        (self.folder / "moves.m").write_text(encoding="latin-1", data=re.sub(
            r"\tif \(boq != (?!-1)(.*)\) continue;", r"\tif (boq != spind_name(\1)) continue;",
            self.read("pan.m")))
        return not any(self.call([QUICK_CC, "-w", *defines, *rest]).returncode for rest in (
            [*MODULE_FLAGS, "-o", "model.so", "module.c"],
            ["-DNOREDUCE", "-DNFAIR=4", "-DVECTORSZ=4096", "-o", "pan", "pan.c"]))

    @cached_property
    def private_lines(self):
        """By the C of each transition, where the daemon goes by its tree."""
        kinds = {}
        for case in self.read("pan.m").split("\n\tcase ")[1:]:
            shared = "now." in re.sub(r"now\.(c\d+|post)\b", "", case)
            uses = len(re.findall(r"q_len\(|q_full\(|Q_has\(", case))
            line = re.search(r"model.pml:(\d+) - \[(.*)", case)
            if not line:
                continue
            plain = uses == 1 and re.match(r"[^!?]*[\w\]][!?][^!?<\[=]", line[2])
            kind = "32"[not shared] if plain else "0" if uses else "41"[not shared]
            kinds.setdefault(int(line[1]), set()).add(kind)
        lines = range(1, self.read("model.pml").count("\n") + 2)
        return "".join("".join(found) if len(found := kinds.get(line, "1")) == 1 else "0"
                       for line in lines)

    def by_pan(self, *flags, **options):
        return answer(self.call(["./pan", "-b", "-w14", "-m20000", *flags], **options).stdout)

    def by_spind(self, *flags, threads=1, private="", **options):
        """Pieces of one state make even a small search use all its threads."""
        done = self.call([SPIND, "--search", "--memory=512", f"--threads={threads}", "--grain=1",
                          *flags], input=private, **options)
        assert (done.returncode == 0 or "inherits" in done.stdout) and not done.stderr, done
        return answer(done.stdout)

    def trail_stutters(self):
        cycle = self.read("model.pml.trail").partition("-1:-1:-1\n")[2]
        return bool(cycle) and all(line.split(":")[1] == "0" for line in cycle.split())
