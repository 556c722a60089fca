"""Times the workbench in Chromium: from a click or a key to the frame that shows its outcome."""

import json
import os
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from harness import BUILD, ROOT, Daemon, Report, Skip, fresh_daemon, need_program
from reports import BROWSER_FLAGS

REPEATS = 15
# Does `act`, and gives the seconds until a frame has been painted in which a new element matches.
UNTIL_DRAWN = """
const [act, selector, done] = arguments;
const old = document.querySelector(selector);
const started = performance.now();
const look = () => {
  const found = document.querySelector(selector);
  if (!found || found === old) requestAnimationFrame(look);
  else setTimeout(() => done((performance.now() - started) / 1000));
};
document.querySelector(act)?.click();
requestAnimationFrame(look);
"""
EDITOR = "document.querySelector('.CodeMirror').CodeMirror"


@contextmanager
def chromium() -> Iterator[Any]:
    try:
        from selenium.webdriver.chrome import options, service, webdriver
    except ImportError:
        raise Skip("python3-selenium is not installed") from None
    settings: Any = options.Options()
    settings.binary_location = need_program("chromium")
    for flag in BROWSER_FLAGS:
        settings.add_argument(flag)
    driver: Any = webdriver.WebDriver(service=service.Service(need_program("chromedriver")),
                                      options=settings)
    try:
        yield driver
    finally:
        driver.quit()


@contextmanager
def signed_in(daemon: Daemon) -> Iterator[Any]:
    with chromium() as driver:
        command = [str(BUILD / "spinctl"), "web", "--socket", str(daemon.socket), "--no-open",
                   "--port", "0"]
        environment = {**os.environ, "XDG_RUNTIME_DIR": str(daemon.socket.parent)}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as web:
            try:
                assert web.stdout
                driver.implicitly_wait(30)
                driver.get(web.stdout.readline().strip())
                driver.find_element("css selector", ".cards")
                yield driver
            finally:
                web.terminate()


def until_drawn(driver: Any, click: str, selector: str) -> float:
    return float(driver.execute_async_script(UNTIL_DRAWN, click, selector))


def rest(driver: Any) -> None:
    driver.find_element("css selector", ".bench:not(:has([aria-busy])) .status span")


def open_project(driver: Any, files: dict[str, str]) -> None:
    first = next(iter(files))
    driver.execute_script("openProject(arguments[0], JSON.parse(arguments[1]), arguments[0])",
                          first, json.dumps(files))
    driver.find_element("css selector", f".project[title='{first}']")
    rest(driver)


def examples(*paths: str) -> dict[str, str]:
    return {path.split("/")[-1]: (ROOT / "tasks" / path).read_text() for path in paths}


def time_checks(driver: Any) -> list[float]:
    """Each is of a text that the cache has not seen."""
    seconds = []
    for edit in range(REPEATS):
        driver.execute_script(f"{EDITOR}.replaceRange('byte v{edit};\\n', {{line: 0, ch: 0}})")
        rest(driver)
        seconds.append(until_drawn(driver, "button.primary", ".stepper:has(.step.failing)"))
    return seconds


def median_click(driver: Any, click: str, selector: str) -> float:
    return statistics.median(until_drawn(driver, click, selector) for _ in range(REPEATS))


def measure(report: Report) -> None:
    with fresh_daemon() as daemon, signed_in(daemon) as driver:
        open_project(driver, examples("first/counter.pml"))
        first, *later = time_checks(driver)
        report.seconds("Check to counterexample: a new daemon's first", first)
        report.seconds("Check to counterexample: counter.pml", statistics.median(later), under=0.15)
        open_project(driver, examples("promela/token_stale.pml", "promela/token.h"))
        report.seconds("Check to counterexample: token_stale.pml",
                       statistics.median(time_checks(driver)), under=0.15)

        open_project(driver, examples("promela/peterson.pml"))
        until_drawn(driver, ".tabs button:last-child", ".choices")
        report.seconds("a step in the simulator",
                       median_click(driver, ".choices button", ".choices"), under=0.15)

        open_project(driver, examples("response.json"))
        report.seconds("a click on a trace to its verdict",
                       median_click(driver, ".cell", ".ending .badge"), under=0.1)
