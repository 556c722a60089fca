"""Opens report files and the web's pages in headless Chromium or Firefox."""

import json
import os
import shutil
import time
from contextlib import suppress
from itertools import groupby

import pytest

QUIET = ["--headless=new", "--disable-background-networking", "--disable-component-update",
         "--disable-sync", "--disable-quic", "--no-first-run", "--disable-dev-shm-usage",
         "--disable-gpu"]
QUIET_FIREFOX = {
    "network.dns.disabled": True, "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False, "app.update.disabledForTesting": True,
    "app.normandy.enabled": False, "extensions.update.enabled": False,
    "toolkit.telemetry.enabled": False, "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False, "dom.push.connection.enabled": False}
PATIENCE_SECONDS = 60
NEXT_FRAMES = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
FIND = """return [...document.querySelectorAll(arguments[0])].find((e) =>
    (e.closest('select') ?? e).checkVisibility() &&
    (e.innerText ?? e.textContent).replace(/\\s+/g, ' ').includes(arguments[1]))"""


class Browser:
    def __init__(self):
        chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
        if not chromium or not driver:
            pytest.skip("chromium and chromedriver are not both on PATH")
        chrome = pytest.importorskip("selenium.webdriver", reason="needs python3-selenium").chrome
        options = chrome.options.Options()
        options.binary_location = chromium
        for flag in QUIET + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = chrome.webdriver.WebDriver(service=chrome.service.Service(driver),
                                                 options=options)
        self.opened = set()

    def open(self, path, width=1280, height=900):
        self.driver.get("about:blank")
        if not self.opened:
            self.driver.get_log("performance")
        self.resize(width, height)
        self.opened.add(path.as_uri())
        self.driver.get(path.as_uri())
        self.settle()

    def resize(self, width, height):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def visit(self, url, width=1280, height=900):
        """Loads one of the web's pages afresh."""
        self.driver.get("about:blank")
        self.resize(width, height)
        self.driver.get(url)
        self.wait_for("main[data-view] > *")

    def reload(self):
        self.driver.refresh()
        self.wait_for("main[data-view] > *")

    def wait_for(self, selector, text="", gone=False):
        """Until a displayed element holds the text, or none does."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while any(text in shown for shown in self.texts(selector)) == gone:
            assert time.monotonic() < deadline, (selector, text, self.texts(selector),
                                                 self.texts("body"))
            time.sleep(0.02)

    def settle(self):
        self.driver.execute_async_script(NEXT_FRAMES)

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def texts(self, selector):
        """Of the elements that are displayed, with white space made plain."""
        texts = self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())"
            ".map((e) => e.innerText ?? e.firstChild?.textContent ?? '')", selector)
        return [" ".join(text.split()) for text in texts]

    def click(self, selector, text=""):
        """Waits for the element, which a page that draws itself anew may replace meanwhile."""
        from selenium.common.exceptions import StaleElementReferenceException
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            with suppress(StaleElementReferenceException):
                if element := self.driver.execute_script(FIND, selector, text):
                    element.click()
                    return self.settle()
            assert time.monotonic() < deadline, (selector, text, self.texts("body"))
            time.sleep(0.02)

    def press(self, *keys):
        """Types at the focus. A word in capitals, such as ENTER, names a key."""
        from selenium.webdriver import ActionChains, Keys
        # A held key repeats at once, but another could overtake a change of the address.
        for _, held in groupby(keys):
            ActionChains(self.driver).send_keys(*(getattr(Keys, k, k) for k in held)).perform()
            self.settle()

    def chord(self, modifier, key):
        from selenium.webdriver import ActionChains, Keys
        held = getattr(Keys, modifier)
        ActionChains(self.driver).key_down(held).send_keys(getattr(Keys, key, key)).key_up(
            held).perform()
        self.settle()

    def overflows_sideways(self):
        return self.evaluate("document.body.scrollWidth > document.documentElement.clientWidth")

    def check_quiet(self):
        """Since the last check the console was silent, and only the opened files were fetched."""
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        fetched = {event["params"]["request"]["url"] for event in events
                   if event["method"] == "Network.requestWillBeSent"}
        opened, self.opened = self.opened, set()
        assert self.driver.get_log("browser") == []
        assert fetched - {"data:,"} == opened

    def check_confined(self, origin):
        """Since the last check no script failed, nothing broke the security policy, and nothing
        was fetched from elsewhere."""
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        fetched = {event["params"]["request"]["url"] for event in events
                   if event["method"] == "Network.requestWillBeSent"}
        assert [entry for entry in self.driver.get_log("browser")
                if entry["source"] != "network"] == []
        assert {url for url in fetched if url.startswith(("http", "ws"))
                and not url.startswith(origin)} == set()


class Firefox(Browser):
    def __init__(self):
        firefox = shutil.which("firefox-esr") or shutil.which("firefox")
        driver = shutil.which("geckodriver")
        if not firefox or not driver:
            pytest.skip("firefox-esr and geckodriver are not both on PATH")
        gecko = pytest.importorskip("selenium.webdriver", reason="needs python3-selenium").firefox
        options = gecko.options.Options()
        options.binary_location = os.path.realpath(firefox)
        options.add_argument("-headless")
        for name, value in QUIET_FIREFOX.items():
            options.set_preference(name, value)
        self.driver = gecko.webdriver.WebDriver(
            service=gecko.service.Service(driver, log_path=os.devnull), options=options)

    def resize(self, width, height):
        self.driver.set_window_size(width, height)
