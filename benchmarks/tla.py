"""TLA+ specs from a cold cache, against the translator and TLC as they are usually run."""

import json
import os
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path

from harness import (CORES, ROOT, Report, Skip, fresh_daemon, medians_in_turns, need_program,
                     scratch, shell, timed)

STORY = {"Pay1NoCrash": True, "Pay2Crash": False, "Pay3NaiveStandby": False,
         "Pay4FixedStandby": True}
COPIES = 5


def write_small_specs(folder: Path) -> None:
    """Each copy has a name of its own, so that no cache serves it."""
    for stage, holds in STORY.items():
        source = ROOT / "tasks" / "tla" / f"{stage}.tla"
        for copy in range(COPIES):
            name = f"{stage}{copy}"
            (folder / f"{name}.tla").write_text(source.read_text().replace(stage, name))
            shutil.copy(source.with_suffix(".cfg"), folder / f"{name}.cfg")
            task = {"model": f"{name}.tla", "tests": [{"name": "check", "expected": holds}]}
            (folder / f"{name}.json").write_text(json.dumps(task))


def write_long_spec(folder: Path) -> None:
    shutil.copytree(Path(__file__).with_name("specs"), folder, dirs_exist_ok=True)


def with_spind(write: Callable[[Path], None], specs: int, again: bool = False) -> float:
    """Cold includes compiling the launcher and building the class archive."""
    with scratch() as folder, fresh_daemon() as daemon:
        write(folder)
        cold = daemon.passing_run(folder, "--timeout", 600, passes=specs)
        return daemon.passing_run(folder, "--no-cache", passes=specs) if again else cold


def with_plain_tlc(write: Callable[[Path], None], specs: int, jar: str, flags: str = "") -> float:
    """TLC opens a port and looks up host names, so the baseline gets no network."""
    java = f"{need_program('java')} -cp {shlex.quote(jar)}"
    each = (f"{java} pcal.trans -nocfg {{}} && "
            f"{java} -XX:+UseParallelGC tlc2.TLC {flags} -metadir states-{{.}} {{}}")
    command = (f"{need_program('bwrap')} --dev-bind / / --unshare-net {need_program('parallel')} "
               f"-j{CORES} {shlex.quote(each)} ::: *.tla | "
               "grep -c -e 'No error has been found' -e 'Deadlock reached'")
    with scratch() as folder:
        write(folder)

        def check_all() -> None:
            if int(shell(command, folder)) != specs:
                raise AssertionError("the baseline did not finish every spec")

        return timed(check_all)


def measure(report: Report) -> None:
    if not os.environ.get("TLA2TOOLS_JAR"):
        raise Skip("set TLA2TOOLS_JAR to the path of tla2tools.jar")
    jar = os.path.abspath(os.environ["TLA2TOOLS_JAR"])

    specs = len(STORY) * COPIES
    cold, again, plain = medians_in_turns(
        3, lambda: with_spind(write_small_specs, specs),
        lambda: with_spind(write_small_specs, specs, again=True),
        lambda: with_plain_tlc(write_small_specs, specs, jar))
    report.speedup("20 small specs, cold, against TLC under GNU parallel", cold, plain, 3)
    report.speedup("The same, with the launcher built", again, plain, 3)

    cold, plain, parallel = medians_in_turns(
        3, lambda: with_spind(write_long_spec, 1), lambda: with_plain_tlc(write_long_spec, 1, jar),
        lambda: with_plain_tlc(write_long_spec, 1, jar, "-workers auto"))
    report.speedup("A long search, cold, against plain TLC", cold, plain, 1.5)
    report.speedup("A long search, cold, against -workers auto", cold, parallel, 1)
