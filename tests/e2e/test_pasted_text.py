"""Text from word processors and web pages means what it shows, or is refused by name."""

import json

import pytest

from courses import write_files
from programs import trace_task
from tla_specs import INIT_NEXT, counter, needs_tlc, write_spec

MODEL = ('#include "limit.h"\nbyte x; // a note\n'
         "active proctype p() { x = LIMIT; assert(x < 2) }\n")
TASK = json.dumps(trace_task("a || a"))
BOUNDED = counter("(x + 1) % 4", "Small == x < 3")


def test_unseen_characters_change_no_model(daemon, tmp_path):
    models = {f"space{ord(space)}": MODEL.replace(" ", space)
              for space in "\u00a0\u2002\u2003\u2007\u202f\u3000"}
    models |= {f"line{ord(end)}": MODEL.replace("\n", end) for end in "\r\u2028\u2029"}
    models |= {f"mark{ord(mark)}": mark + MODEL.replace("c", f"c{mark}")
               for mark in "\u00ad\u200b\u200e\u2060\ufeff"}
    files = {f"{name}.pml": text for name, text in models.items()}
    results = daemon.run(write_files(tmp_path, {**files, "limit.h": "#define LIMIT 2"}))["results"]
    assert {result["task"]: result["kind"] for result in results} == dict.fromkeys(
        models, "assertion")


@pytest.mark.parametrize("text, words", [
    (f"```json\n{TASK}\n```", "``` lines"),
    (f"{{\\rtf1 {TASK}}}", "rich text"),
    (TASK.replace('"', "'"), "1:2: JSON needs straight double quotes"),
    (TASK.replace(",", "\uff0c"), "retype it in plain ASCII"),
    (TASK.replace("|| a", "\\/ true"), "write || or \\\\/"),
    (TASK.replace('"prefix"', '" loop\u00a0": [], "prefix"'), 'did you mean "loop"'),
])
def test_the_cause_is_named(daemon, tmp_path, text, words):
    (result,) = daemon.run(write_files(tmp_path, {"t.json": text}))["results"]
    assert result["status"] == "ERROR" and words in result["detail"]


@needs_tlc
def test_tlc_never_stops_half_way_through_a_configuration(daemon, tmp_path):
    strays = ["\u2022", "\u201cSmall\u201d", "; note", "`", '"open', "(* open"]
    for number, line in enumerate(strays):
        write_spec(tmp_path, f"M{number}", BOUNDED, f"{INIT_NEXT}{line}\nINVARIANT Small\n")
    write_spec(tmp_path, "Noted", BOUNDED,
               f"{INIT_NEXT}(* \u2022 *) \\* \u201cnote\u201d\u2028INVARIANT Small \\* last")
    *refused, noted = daemon.run(tmp_path)["results"]
    assert [(result["kind"], result["detail"].split(" ")[0]) for result in refused] == [
        ("syntax", f"M{number}.cfg:3:") for number in range(len(strays))]
    assert noted["kind"] == "invariant"
