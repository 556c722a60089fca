"""Opens report files in headless Chromium."""

import json
import os
import shutil

import pytest

QUIET = ["--headless=new", "--disable-background-networking", "--disable-component-update",
         "--disable-sync", "--disable-quic", "--no-first-run", "--disable-dev-shm-usage"]
NEXT_FRAMES = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"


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
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        self.opened.add(path.as_uri())
        self.driver.get(path.as_uri())
        self.settle()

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
            ".map((e) => e.innerText ?? e.firstChild.textContent)", selector)
        return [" ".join(text.split()) for text in texts]

    def click(self, selector, text=""):
        next(element for element in self.all(selector)
             if element.is_displayed() and text in element.text).click()
        self.settle()

    def press(self, *keys):
        """Types at the focus. A word in capitals, such as ENTER, names a key."""
        from selenium.webdriver import ActionChains, Keys
        ActionChains(self.driver).send_keys(*(getattr(Keys, key, key) for key in keys)).perform()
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
