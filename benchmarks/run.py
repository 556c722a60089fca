"""Runs the named benchmarks, or all of them. The exit status is 1 if a target was missed."""

import importlib
import sys
from pathlib import Path

from harness import CORES, Report, Skip


def all_names() -> list[str]:
    modules = sorted(Path(__file__).parent.glob("*.py"))
    return [module.stem for module in modules if "\ndef measure(" in module.read_text()]


def main(names: list[str]) -> int:
    unknown = set(names) - set(all_names())
    if unknown:
        print(f"no benchmark {', '.join(unknown)}; there are: {', '.join(all_names())}")
        return 2
    print(f"{CORES} cores. A speed-up reads: ratio (spind / baseline). MB is peak memory.")
    report = Report()
    for name in names or all_names():
        print(f"\n{name}", flush=True)
        try:
            importlib.import_module(name).measure(report)
        except Skip as reason:
            print(f"  skipped: {reason}")
    print(f"\nTargets missed: {'; '.join(report.missed) or 'none'}")
    return 1 if report.missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
