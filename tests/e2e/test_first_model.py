"""Does what docs/first-model.md says, and sees what it shows."""

import re

from programs import ROOT

PAGE = (ROOT / "docs/first-model.md").read_text()


def test_the_page_leads_to_a_right_model(daemon, tmp_path):
    written, atomic, formula = re.findall(r"```promela\n(.*?)```", PAGE, re.S)
    spelt = written.replace("cuont", "count")
    lines = spelt.splitlines(keepends=True)
    mended = "".join([*lines[:5], atomic, *lines[7:]])
    sessions = re.findall(r"```console\n(.*?)```", PAGE, re.S)
    for model, session in zip([written, spelt, spelt, mended, mended + formula], sessions,
                              strict=True):
        (tmp_path / "counter.pml").write_text(model)
        for exchange in session.split("$ spinctl ")[1:]:
            command, *shown = exchange.splitlines()
            printed = daemon.spinctl(*command.split(), cwd=tmp_path).stdout.splitlines()
            assert set(shown) - {"..."} <= set(printed)
    assert "assert(count == 2)" in daemon.spinctl("replay", 1, "counter/safety", input="q\n").stdout
