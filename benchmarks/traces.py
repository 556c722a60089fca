"""The lab's 269 trace tests, against every other way to get their verdicts."""

from collections.abc import Callable
from typing import Any

from baselines import LAB_TESTS, export_lab_models, ltl_checker_test_seconds, spot_script
from harness import (BUILD, CORES, Report, fresh_daemon, median_of, need_lab, need_program,
                     run_program, scratch, shell, timed)

HARD_FORMULAS = [
    "([]<>a && []<>b && []<>c && []<>d && []<>e) -> [](p -> <>q)",
    "a U ((<> !b W a) U [] a)",
    "(!p U (p && X (!p U (p && X [] !p)))) <-> "
    "((<> (p && X <> p)) && [] (p -> X [] (p -> X [] !p)))",
]
TCC_PIPELINE = "spin -o3 -a model.pml && tcc -DNOREDUCE -o pan pan.c && ./pan -a -w10"


def lab_run(*args: str, config: dict[str, Any] | None = None,
            repeated: bool = False) -> tuple[float, float]:
    """Median seconds, each time on a new daemon and an empty state folder, and its memory."""
    peaks = []

    def once() -> float:
        with fresh_daemon(config) as daemon:
            for _ in range(1 + repeated):
                seconds = daemon.passing_run(need_lab(), *args, passes=LAB_TESTS)
            peaks.append(daemon.peak_mb())
            return seconds

    return median_of(9, once), max(peaks)


def tcc_under_parallel() -> float:
    need_program("tcc")
    command = (f"find . -name model.pml -printf '%h\\0' | {need_program('parallel')} -0 -j{CORES} "
               f"'cd {{}} && {TCC_PIPELINE}' | grep -c 'errors: '")
    with scratch() as folder:
        export_lab_models(folder)

        def check_all() -> None:
            if int(shell(command, folder)) != LAB_TESTS:
                raise AssertionError("the baseline did not finish every test")

        return median_of(3, lambda: timed(check_all))


def spot_on_lab() -> float:
    finished = spot_script(need_lab())
    if finished.output.strip() != str(LAB_TESTS):
        raise AssertionError(f"the Spot script passed {finished.output} tests")
    return finished.seconds


def translation_seconds(formula: str) -> Callable[[], float]:
    command = [BUILD / "tests" / "ltl_tool", "time", formula, f"!({formula})"]
    return lambda: max(float(line.split()[0]) / 1000
                       for line in run_program([str(word) for word in command]).output.splitlines())


def measure(report: Report) -> None:
    for number, formula in enumerate(HARD_FORMULAS, 1):
        report.seconds(f"translating hard formula {number}, or its negation",
                       median_of(5, translation_seconds(formula)), under=0.05)

    script = LAB_TESTS * ltl_checker_test_seconds()
    cold, peak = lab_run()
    report.speedup("lab, empty state / LTL_checker's commands", cold, script, 500, peak)
    seconds, peak = lab_run(config={"quick_cc": None})
    report.speedup("lab without tcc / LTL_checker's commands", seconds, script, 80, peak)
    seconds, peak = lab_run(repeated=True)
    report.speedup("lab repeated / LTL_checker's commands", seconds, script, 5000, peak)
    report.speedup("lab, empty state / spin, tcc and pan under GNU parallel", cold,
                   tcc_under_parallel(), 5)
    seconds, peak = lab_run("--direct")
    report.speedup("lab with --direct, empty state / script on Spot", seconds,
                   median_of(9, spot_on_lab), 2, peak)
