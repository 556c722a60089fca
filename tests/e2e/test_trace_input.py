"""Trace task files as people write them: bad ones, and unusual good ones."""

import json

from trace_tasks import make_task, reset_task, save

GOOD = json.dumps(reset_task())
PREFIX = '"prefix": [{"a": 0}, {"a": 1}]'
FIRST_STATE = '{"a": 0}'
FORMULA = "[] (a -> X !a)"


def changed(old, new):
    assert old in GOOD
    return GOOD.replace(old, new, 1).encode()


# name: (content, kind, what the detail must say after the file's name)
BAD = {
    "empty": (b"", "input", "the file is empty"),
    "garbage": (GOOD.encode() + b"\n}", "input", ":2:1: trailing text"),
    "cp1251": (changed("once", "X").replace(b'"X"', b'"\xf0\xe0\xe7"'), "input", "not UTF-8"),
    "syntax": (changed(FORMULA, "[] (a -> )"), "syntax", "formula: column 10"),
    "formula_undeclared": (changed(FORMULA, "[] b"), "syntax", "formula: column 4"),
    "formula_nested": (changed(FORMULA, "X " * 5000 + "a"), "limit", "formula: "),
    "formula_number": (changed(f'"{FORMULA}"', "1"), "input", "formula: must be a string"),
    "no_formula": (changed('"formula"', '"claim"'), "input", "formula: missing"),
    "formula_slip": (changed('"formula"', '"Formula"'), "input", 'did you mean "formula"?'),
    "model_slip": (changed('"formula"', '"modl"'), "input", 'did you mean "model"?'),
    "predicates_slip": (changed("predicates", "predicate"), "input", 'mean "predicates"?'),
    "no_predicates": (changed('["a"]', "[]"), "input", "predicates: must be a list"),
    "predicate_twice": (changed('["a"]', '["a", "a"]'), "input", '[1]: "a" is declared twice'),
    "predicate_number": (changed('["a"]', '["a", 3]'), "input", "[1]: 3 must be a string"),
    "predicate_spaced": (changed('["a"]', '["a b"]'), "input", '[0]: "a b" is no name'),
    "predicate_constant": (changed('["a"]', '["a", "true"]'), "input", "is a constant"),
    "many_predicates": (
        changed('["a"]', json.dumps([f"p{i}" for i in range(1025)])), "limit", "limit of 1024"),
    "test_twice": (changed("twice", "once"), "input", 'tests[1]: duplicate test name "once"'),
    "prefix_slip": (changed("prefix", "prefx"), "input", 'tests[0]: unknown key "prefx"'),
    "loop_slip": (changed(PREFIX, PREFIX + ', "loops": []'), "input", 'did you mean "loop"?'),
    "no_prefix": (changed("prefix", "loop"), "input", "tests[0].prefix: missing"),
    "empty_prefix": (changed(PREFIX, '"prefix": []'), "input", "tests[0].prefix: must be a list"),
    "empty_loop": (changed(PREFIX, PREFIX + ', "loop": []'), "input", 'leave "loop" out'),
    "null_loop": (changed(PREFIX, PREFIX + ', "loop": null'), "input", "tests[0].loop: must be"),
    "state_number": (changed(FIRST_STATE, "0"), "input", "prefix[0]: a state must be an object"),
    "state_missing": (changed(FIRST_STATE, "{}"), "input", 'prefix[0]: missing predicate "a"'),
    "state_undeclared": (changed(FIRST_STATE, '{"a": 0, "b": 0}'), "input", 'predicate "b"'),
    "state_case": (changed(FIRST_STATE, '{"A": 0}'), "input", '"A"; did you mean "a"?'),
    "key_twice": (changed(FIRST_STATE, '{"a": 0, "a": 1}'), "input", "[0].a: duplicate key"),
    "two": (changed(PREFIX, PREFIX + ', "loop": [{"a": 0}, {"a": 2}]'), "input",
            'tests[0].loop[1]: "a" is 2 but must be 0, 1, false or true'),
    "half": (changed(FIRST_STATE, '{"a": 0.5}'), "input", '"a" is 0.5'),
    "null": (changed(FIRST_STATE, '{"a": null}'), "input", '"a" is null'),
    "quoted": (changed(FIRST_STATE, '{"a": "1"}'), "input", "without quotes"),
}


def test_each_bad_file_gives_one_error_and_the_good_one_runs(daemon, tmp_path):
    folder = save(tmp_path / "tasks", reset_task(), "good").parent
    for name, (content, _, _) in BAD.items():
        (folder / f"{name}.json").write_bytes(content)
    report = daemon.run(folder)
    assert (report.exit_status, report["counts"]) == (2, {"pass": 2, "fail": 0, "error": len(BAD)})
    errors = {result["task"]: result for result in report["results"] if result["test"] is None}
    for name, (_, kind, words) in BAD.items():
        assert errors[name]["kind"] == kind, name
        assert errors[name]["detail"].startswith(f"{name}.json"), name
        assert words in errors[name]["detail"], name
        assert errors[name]["file"] == f"{name}.json"
    assert (errors["garbage"]["line"], errors["garbage"]["column"]) == (2, 1)


def test_other_spellings_give_the_same_results(daemon, tmp_path):
    spellings = {
        "windows": json.dumps(reset_task(), indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
        "floats": GOOD.replace(": 1}", ": 1.0}").replace(": 0}", ": 0.0}").encode(),
        "booleans": GOOD.replace(": 1}", ": true}").replace(": 0}", ": false}").encode(),
        "symbols": changed(FORMULA, "□(a\u00a0→ ○¬a)"),
        "own_keys": changed(PREFIX, PREFIX + ', "author": "s001"'),
        "задача 1 $HOME": GOOD.encode(),
    }
    folder = tmp_path / "tasks"
    folder.mkdir()
    for name, content in spellings.items():
        (folder / f"{name}.json").write_bytes(content)
    report = daemon.run(folder)
    assert report["counts"] == {"pass": 2 * len(spellings), "fail": 0, "error": 0}


def test_predicates_may_have_any_name_and_come_in_any_order(daemon, tmp_path):
    task = make_task(
        "init done long now запрос a$b",
        "[] (init -> X (long U done)) && <> (now && запрос && !a$b)",
        good=("100000 001110 010000", True),
        bad=("100000 001111 010000", False),
    )
    for test in task["tests"]:
        test["prefix"] = [dict(sorted(state.items())) for state in test["prefix"]]
    assert daemon.run(save(tmp_path, task))["counts"] == {"pass": 2, "fail": 0, "error": 0}
