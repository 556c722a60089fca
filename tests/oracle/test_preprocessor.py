"""Our preprocessor gives the tokens and the line breaks that gcc's gives to SPIN."""

import random
import re
import subprocess

import pytest

from programs import BUILD

TOKEN = re.compile(r'"(?:\\.|[^"\\\n])*"|\w+|\S')

TEXTS = [
    "#define f(x) x + f(x)\n#define g f\ng(g(1)) g (2) g",
    "#define a b\n#define b a\na b",
    "#define cat(a, b) a ## b\n#define xcat(a, b) cat(a, b)\n#define N 2\n"
    "cat(x, N) xcat(x, N) cat(, y)",
    '#define show(e) printf(#e)\nshow(a  +  "b\\n")',
    "#define log(f, ...) printf(f, __VA_ARGS__)\n#define all(rest...) rest\n"
    "log(1, 2, (3, 4)) all(5, 6) all()",
    "#define f(a, b) a b\nx f(1,\n2) y\nz f\n(3, 4)\nw",
    "#define E\nx E\nE y /* a\nb */ z \\\n w",
    "#define N 3\n#if N > 2 && !defined(M) && (1 ? N : 1 / 0) == 0x3\n"
    "a\n#elif 1\nb\n#else\nc\n#endif",
    "#if 0\n#if 1 +\n'\n#bogus\n#else\na\n#endif\n"
    "#elif -1 < 0 || 1 / 0\nb\n#endif\n#ifndef N\nc\n#endif",
    "#define N 1\n#undef N\nN\n#define f() 2\nf() f\n  #  define M /* x\n y */ 4\nM __LINE__",
    "#define twice(f, x) f(f(x))\n#define inc(x) (x + 1)\ntwice(inc, twice(inc, 0))",
]


def random_text(seed):
    chosen = random.Random(seed)

    def words(count, extra=()):
        def word():
            name = chosen.choice(["A", "B", "F", "G", "1", "+", ";", *extra])
            arity = {"F": 1, "G": 2}.get(name)
            if not arity or count < 2:
                return name + " ;" * bool(arity)
            return f"{name}({', '.join(words(count // 2, extra) for _ in range(arity))})"
        return " ".join(word() for _ in range(chosen.randint(0, count)))

    return (f"#define A {words(3)}\n#define B {words(3)}\n#define F(x) {words(4, 'xx')}\n"
            f"#define G(x, y) {words(4, 'xy')}\n" + "\n".join(words(4) for _ in range(4)))


def lines_of(command, folder):
    printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return [TOKEN.findall(line) for line in printed.splitlines() if line.strip()]


@pytest.mark.parametrize("text", [*TEXTS, *map(random_text, range(60))],
                         ids=lambda text: str(len(text)))
def test_against_gcc(tmp_path, text):
    (tmp_path / "m.pml").write_text(text + "\n")
    theirs = lines_of(["gcc", "-std=gnu99", "-E", "-undef", "-w", "-x", "c", "m.pml"], tmp_path)
    assert lines_of([BUILD / "tests" / "promela_tool", "m.pml"], tmp_path) == [
        line for line in theirs if line[0] != "#"]
