"""Our verdicts beside independent ones, on seeded random automata and on SPIN's own examples."""

import itertools
import random
import shutil
from pathlib import Path

import pytest

from promela_tools import outcome, run_pan, shell, write_task

EXAMPLES = Path("/usr/share/doc/spin/examples/Examples")


class Automata:
    """Processes as small automata over two bits, whose fair runs are found here by brute force."""

    def __init__(self, rng):
        def move():
            guard = rng.choice([None, (rng.randrange(2), rng.randrange(2))])
            return guard, rng.randrange(2), rng.randrange(2), rng.randrange(3)

        self.processes = [[[move() for _ in range(rng.randint(1, 2))] for _ in range(2)] + [[]]
                          for _ in range(rng.randint(1, 3))]

    def promela(self):
        def option(guard, bit, value, target):
            condition = f"v[{guard[0]}] == {guard[1]}" if guard else "true"
            return f":: d_step {{ {condition} -> v[{bit}] = {value} }}; goto s{target}"

        def body(states):
            return " ".join(f"s{s}: if {' '.join(option(*move) for move in moves)} fi;"
                            for s, moves in enumerate(states[:2])) + " s2: skip"

        return "bit v[2];\n" + "".join(f"active proctype p{i}() {{ {body(states)} }}\n"
                                       for i, states in enumerate(self.processes))

    def moves(self, state):
        bits, places = state
        for i, states in enumerate(self.processes):
            for guard, bit, value, target in states[places[i]]:
                if not guard or bits[guard[0]] == guard[1]:
                    yield i, (bits[:bit] + (value,) + bits[bit + 1:],
                              places[:i] + (target,) + places[i + 1:])

    def reachable(self, start, allowed):
        seen, stack = {start}, [start]
        while stack:
            fresh = {t for _, t in self.moves(stack.pop()) if allowed(t)} - seen
            seen |= fresh
            stack += fresh
        return seen

    def fairly_recurs(self, wanted, allowed):
        """Whether a weakly fair run ends up among `allowed` states and meets `wanted` for ever."""
        start = ((0, 0), (0,) * len(self.processes))
        for state in filter(wanted, filter(allowed, self.reachable(start, lambda _: True))):
            after = self.reachable(state, allowed)
            part = {s for s in after if state in self.reachable(s, allowed)}
            if all(any(all(j != i for j, _ in self.moves(s))
                       or any(j == i and t in part for j, t in self.moves(s)) for s in part)
                   for i in range(len(self.processes))):
                return True
        return False


def test_weak_fairness_agrees_with_brute_force(daemon, tmp_path):
    rng = random.Random(2)
    wanted = {}
    claim = "never { do :: true :: !v[0] -> break od; accept: do :: !v[0] od }"
    tests = [{"formula": "<> [] v[0]"}, {"formula": "[] <> v[0]"}, {"check": "never"}]
    for i in range(40):
        model = Automata(rng)
        write_task(tmp_path, model.promela() + claim, *({**t, "fair": True} for t in tests),
                   name=f"m{i}")
        wanted[f"m{i}/t0"] = not model.fairly_recurs(lambda s: not s[0][0], lambda _: True)
        wanted[f"m{i}/t1"] = not model.fairly_recurs(lambda _: True, lambda s: not s[0][0])
        wanted[f"m{i}/t2"] = wanted[f"m{i}/t1"]
    assert {name: r["actual"] for name, r in daemon.run(tmp_path).by_name().items()} == wanted
    assert set(wanted.values()) == {True, False}


# Each of these has a search of many millions of states.
LARGE = {"App.F.pftp", "ex_6", "ltl_gen", "petersonN"}
BY_HAND = {"safety": ("-DNOCLAIM -DSAFETY", ""), "acceptance": ("-DNOCLAIM", "-a -A"),
           "progress": ("-DNP", "-l -A")}


def by_hand(folder, model, test):
    defines, flags = BY_HAND.get(test, ("", f"-a -N {test}"))
    text = model.read_text(errors="replace")
    silence = "" if test in BY_HAND else "#define assert(e) assert((e) || 1)\n"
    (folder / "stock.pml").write_text(silence + text)
    shell(f"spin -E-I{model.parent} -a stock.pml", folder)
    # Its xs line is untrue, which pan counts as an error under reduction.
    defines += " -DNOREDUCE" if model.stem == "cambridge" else ""
    return run_pan(folder, defines, f"-m300000 {flags}")


@pytest.mark.skipif(not EXAMPLES.is_dir(), reason="SPIN's examples are not installed")
def test_spins_examples_agree_with_a_run_by_hand(daemon, tmp_path):
    examples = Path(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    for path in examples.rglob("*.pml"):
        if path.stem in LARGE or path.stem == "patterns":
            path.unlink()
    results = daemon.run("-r", examples)["results"]
    errors = {f"{r['task']}/{r['test']}": r["kind"] for r in results if r["actual"] is None}
    # pan stops at a channel that was never made, and counts that as an error of the property.
    assert errors == {"LTL/ltl_example/c6": "runtime", "wordcount/safety": "runtime"}
    for result in itertools.filterfalse(lambda r: r["actual"] is None, results):
        model = examples / f"{result['task']}.pml"
        assert result["actual"] == by_hand(tmp_path, model, result["test"]), result


@pytest.mark.skipif(not EXAMPLES.is_dir(), reason="SPIN's examples are not installed")
def test_the_patterns_that_spin_refuses_get_verdicts(daemon):
    results = daemon.run(EXAMPLES / "LTL" / "patterns.pml")["results"]
    violated = {r["test"]: outcome(r) for r in results if outcome(r) != "holds"}
    # Every variable stays 0, and pc10 has `&` where `&&` was meant.
    assert len(results) == 51
    assert violated == {"e1": "ltl", "u1": "ltl", "pc10": "error syntax"}
