#!/usr/bin/python3
"""Asks spind, or stock SPIN, about random models, and prints where the interpreter disagrees.

    PYTHONPATH=tests/e2e tests/hunt/hunt.py spind 0 1000 --shrink
    PYTHONPATH=tests/e2e tests/hunt/hunt.py pan 0 200 --spin=-o3 --cc=-DNOREDUCE --without late
"""

import argparse
import tempfile
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from cases import questions, random_case
from generate import FEATURES
from judges import REFUSED, alone, by_pan, by_simulator, by_spind
from meaning import Unfit
from programs import Daemon
from rewrite import REWRITINGS
from shrink import shrink
from tree import text


def rewritten(asked, change):
    return [replace(question, model=change(question.model)) for question in asked]


def disagreements(asked, answers):
    return [(question, answer) for question, answer in zip(asked, answers)
            if answer not in (question.holds, REFUSED)]


def smallest(judge, model, change, found):
    def asked_again(model):
        return [q for q in rewritten(questions(model), change) if q.name == found[0].name]

    def shows_fault(smaller):
        try:
            asked = asked_again(smaller)
        except (Unfit, LookupError, ValueError, TypeError, AttributeError, StopIteration):
            return False  # a cut may leave a tree that is no model
        return bool(asked) and any(str(answer)[:8] == str(found[1])[:8]
                                   for _, answer in disagreements(asked, judge(asked)))
    return alone(asked_again(shrink(model, shows_fault))[0])


def hunt(judge, options):
    tally = Counter()
    for seed in range(options.first, options.end):
        model, asked = random_case(seed, options.without)
        change = REWRITINGS[options.rewritings[seed % len(options.rewritings)]]
        asked = rewritten(asked, change)
        answers = judge(asked)
        wrong = disagreements(asked, answers)
        tally.update(models=1, questions=len(asked), refused=answers.count(REFUSED),
                     wrong=len(wrong))
        for question, answer in wrong[:1]:
            print(f"/* seed {seed}, {question.name}{' (fair)' * question.fair}: "
                  f"{question.holds}, not {answer} */", flush=True)
            if options.shrink:
                print(text(smallest(judge, model, change, wrong[0])), flush=True)
    print(dict(tally))
    return tally["wrong"] > 0


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("judge", choices=["spind", "pan", "simulator"])
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("end", type=int, help="the seed after the last")
    parser.add_argument("--without", nargs="*", default=[], choices=FEATURES, metavar="FEATURE")
    parser.add_argument("--rewritings", nargs="+", default=list(REWRITINGS), choices=REWRITINGS,
                        help="the seeds take turns with these")
    parser.add_argument("--search", default="auto", help="as in spinctl run, or shared; for spind")
    parser.add_argument("--spin", default="", help="flags of spin -a, for pan")
    parser.add_argument("--cc", default="", help="flags of the compiler, for pan")
    parser.add_argument("--shrink", action="store_true", help="print a small model for each")
    options = parser.parse_args()
    if options.judge == "pan":
        return hunt(lambda asked: [by_pan(q, options.spin, options.cc) for q in asked], options)
    if options.judge == "simulator":
        return hunt(lambda asked: list(map(by_simulator, asked)), options)
    with ExitStack() as stack:
        daemon = Daemon(Path(stack.enter_context(tempfile.TemporaryDirectory()))).start()
        stack.callback(daemon.stop)
        return hunt(lambda asked: by_spind(daemon, asked, options.search), options)


if __name__ == "__main__":
    raise SystemExit(main())
