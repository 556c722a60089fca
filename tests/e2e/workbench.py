"""Uses the workbench as a student would."""

import json
from urllib.parse import parse_qsl, urlsplit

EDITOR = "document.querySelector('.CodeMirror').CodeMirror"
COUNTER = """byte count, done;
active [2] proctype worker() {
\tbyte seen;
\tseen = count;
\tcount = seen + 1;
\tdone++
}
active proctype auditor() {
\tdone == 2;
\tassert(count == 2)
}
"""


class Lab:
    """A browser that is signed in. All of Browser's methods are its own too."""

    def __init__(self, browser, web):
        self.browser, self.web = browser, web
        browser.visit(web.link)
        browser.wait_for(".cards")

    def __getattr__(self, name):
        return getattr(self.browser, name)

    def go(self, fragment):
        self.driver.get(f"{self.web.address}#{fragment}")
        self.settle()

    def address(self):
        return dict(parse_qsl(urlsplit(self.driver.current_url).fragment))

    def start(self, card):
        self.go("view=projects")
        self.wait_for(".cards")
        self.click("button.card", card)
        self.wait_for(".CodeMirror")

    def open_files(self, files, name="lab"):
        self.driver.execute_script(
            "openProject(arguments[0], JSON.parse(arguments[1]), arguments[2])",
            name, json.dumps(files), next(iter(files)))
        self.wait_for(".project", name)

    def text(self):
        return self.evaluate(f"{EDITOR}.getValue()")

    def retype(self, old, new):
        """Selects the first `old` in the editor, and types over it."""
        self.driver.execute_script(
            f"const view = {EDITOR}, at = view.getValue().indexOf(arguments[0]); view.focus();"
            "view.setSelection(view.posFromIndex(at), view.posFromIndex(at + arguments[0].length))",
            old)
        assert old in self.text()
        self.press(new or "DELETE")
        self.until_idle()

    def until_idle(self):
        self.wait_for("[aria-busy]", gone=True)
        self.settle()

    def check(self, headline, button="button.primary"):
        self.click(button, "Check")
        self.until_idle()
        assert headline in self.texts(".outcome h2")[0], self.texts(".panel")

    def lit_line(self):
        return self.texts(":is(.step-line, .failing-line) .CodeMirror-line")

    def marked(self):
        """The text under each wavy line, which may span several tokens."""
        return "".join(self.texts(".error-text, .warning-text"))

    def choose(self, menu, item):
        self.click(menu)
        self.click(".popup > *", item)

    def answer(self, text):
        self.chord("CONTROL", "a")
        self.press(text, "ENTER")
