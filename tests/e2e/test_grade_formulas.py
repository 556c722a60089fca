"""How formulas and students' own tests are marked."""

import os
import random
import shutil
import subprocess

import json

import pytest

from courses import (REFERENCE, TEACHERS_TESTS, answer, exercise, grade, mark_answers, marks_of,
                     trace, write_files)
from programs import SAMPLES


def test_marks_follow_the_table(daemon, tmp_path):
    wanted = [
        (REFERENCE, "equivalent", 4), ("!F (a && G !b)", "equivalent", 4),
        ("a -> <> b", "weaker", 1), ("[] (a -> b)", "stronger", 1),
        ("[] (a -> (b || X b))", "stronger", 2), ("true", "weaker", 0), ("false", "stronger", 0),
        ("<> b", "incomparable", 0), (f"!({REFERENCE})", "incomparable", 0)]
    marks = mark_answers(daemon, tmp_path, exercise(points=4), *(answer(w[0]) for w in wanted))
    assert [(m["formula"], m["relation"], m["score"]) for m in marks] == wanted
    assert all(m["max"] == 4 and m["problem"] is None for m in marks)
    assert [m["witness"] is None for m in marks] == [w[1] == "equivalent" for w in wanted]
    assert marks[2]["traces"]["failed"] == ["second"] and "Always" in marks[2]["misconception"]


def test_a_students_own_keys_change_nothing(daemon, tmp_path):
    cheat = answer("true", trace("t", True, "00"), points=9, open=True, assume="false", partial=1)
    [mark] = mark_answers(daemon, tmp_path, exercise(), cheat)
    assert (mark["score"], mark["max"]) == (0, 1)


def test_only_traces_that_satisfy_the_assumption_count(daemon, tmp_path):
    tests = [trace("outside", False, "11 10"), trace("fine", True, "10 01")]
    task = exercise(tests=tests, assume="[] !(a && b)", partial=1)
    same, wrong, constant = mark_answers(daemon, tmp_path, task, answer("[] (a -> X <> b)"),
                                         answer("<> b"), answer("true"))
    assert (same["relation"], same["score"]) == ("equivalent", 1)
    assert (wrong["traces"]["true"], wrong["traces"]["false"]) == (1, 1)
    assert constant["traces"]["failed"] == ["(generated, false)"] and constant["score"] == 0
    assert constant["misconception"] is None
    witness = wrong["witness"]
    assert not any(state["a"] and state["b"] for state in witness["prefix"] + witness["loop"])


@pytest.mark.parametrize("predicates, formula, problem, note", [
    ("ba", REFERENCE, None, None),
    ("abc", REFERENCE, None, None),
    ("AB", "[] (A -> <> B)", None, "predicate A is read as a"),
    ("aq", "[] (a -> <> q)", None, "predicate q is read as b"),
    ("pq", "[] (p -> <> q)", "ambiguous", None),
    ("abc", "[] (a -> <> c)", "invalid", None)])
def test_renamed_predicates(daemon, tmp_path, predicates, formula, problem, note):
    [mark] = mark_answers(daemon, tmp_path, exercise(), answer(formula, predicates=predicates))
    assert (mark["problem"], mark["score"]) == (problem, 0 if problem else 1)
    assert mark.get("notes", [None])[0] == note


def test_own_tests_earn_by_the_mistakes_that_they_expose(daemon, tmp_path):
    task = exercise(test_points=2)
    review = daemon.json("assignment", "check", write_files(tmp_path / "rubric", {"x.json": task}))
    thorough = TEACHERS_TESTS + review["exercises"][0]["proposals"]
    flipped = [{**test, "expected": not test["expected"]} for test in thorough]
    none, some, every, wrong = mark_answers(
        daemon, tmp_path, task, answer(REFERENCE), answer(REFERENCE, *TEACHERS_TESTS[:2]),
        answer("true", *thorough), answer(REFERENCE, *flipped))
    assert [m["score"] for m in (none, every, wrong)] == [1, 2, 1] and none["max"] == 3
    own = some["own_tests"]
    assert 0 < own["exposed"] < own["mutants"] and own["missed"]
    assert some["score"] == pytest.approx(1 + 2 * own["exposed"] / own["mutants"])
    assert wrong["own_tests"]["contradicting"] == [test["name"] for test in thorough]
    assert every["own_tests"]["contradicting"] == [] and "ignored" in every["own_tests"]["failing"]


def test_guessing_at_traces_earns_no_test_points(daemon, tmp_path):
    chance = random.Random(3)
    words = ["00", "01", "10", "11"]
    shapes = [(f"{a} {b}", loop) for a in words for b in words for loop in words]
    twice = [trace(f"t{i}{label}", label, *shape)
             for i, shape in enumerate(shapes) for label in (True, False)]
    padded = twice + [trace(f"p{i}", True, "00 " * (i + 1)) for i in range(300)]
    tossed = [trace(f"t{i}", chance.random() < 0.5, *shape) for i, shape in enumerate(shapes * 3)]
    slip = trace("slip", False, "00")
    marks = mark_answers(daemon, tmp_path, exercise(test_points=2), *(
        answer(REFERENCE, *tests)
        for tests in (twice, padded, tossed, TEACHERS_TESTS, TEACHERS_TESTS + [slip])))
    earned = [mark["own_tests"]["score"] for mark in marks]
    assert earned[:3] == [0, 0, 0] and 0 < earned[4] < earned[3]


@pytest.mark.parametrize("tests, usable, cause", [
    ([TEACHERS_TESTS[0]] * 2, 2, "duplicate test name"),
    ([TEACHERS_TESTS[0], trace("half", True, "1", predicates="a")], 1,
     'tests[1].prefix[0]: missing predicate "b"'),
    ([{"name": "t", "prefix": [{"a": 1, "b": 1}]}, TEACHERS_TESTS[2], 7], 1, '"expected"'),
    ({"name": "t"}, 0, "must be a list")])
def test_a_flaw_in_own_tests_costs_only_those(daemon, tmp_path, tests, usable, cause):
    [mark] = mark_answers(daemon, tmp_path, exercise(points=4, test_points=1),
                          {**answer(REFERENCE), "tests": tests})
    own = mark["own_tests"]
    assert (mark["problem"], mark["score"] - own["score"]) == (None, pytest.approx(4))
    assert own["count"] == usable and cause in own["broken"][0]
    assert cause in daemon.spinctl("marks", "last", "s000").stdout


ONE, TWO, THREE = map(json.dumps, TEACHERS_TESTS[:3])
HEAD = f'"predicates": ["a", "b"], "formula": "{REFERENCE}"'
SLIPS = {
    "no comma between": (f"[{ONE}\n{TWO},\n{THREE}]", 3),
    "no comma within": (f"[{ONE},\n{TWO.replace(',', '', 1)},\n{THREE}]", 2),
    "no quote": (f"[{ONE},\n" + TWO.replace('quiet"', "quiet") + f",\n{THREE}]", 2),
    "python": (f"[{ONE},\n{TWO.replace('true', 'True')},\n{THREE}]", 2),
    "open test": (f"[{ONE},\n{TWO[:-1]},\n{THREE}]", 2),
    "closed early": (f'[{ONE},\n{TWO}, "loop": [{{"a": 1, "b": 0}}]}},\n{THREE}]', 2),
    "open list": (f"[{ONE},\n{TWO}", 2),
    "old formula": (f'[{ONE},\n{TWO[1:]} // "formula": "true",\n]', 0),
}


def test_a_slip_of_json_in_own_tests_costs_only_that_test(daemon, tmp_path):
    files = [text for tests, _ in SLIPS.values() for text in (
        f'{{{HEAD},\n"tests": {tests}}}', f'{{\n"tests": {tests}, {HEAD}}}')]
    marks = mark_answers(daemon, tmp_path, exercise(), *files)
    assert [(mark["score"], mark["own_tests"]["count"]) for mark in marks] == [
        (1, usable) for _, usable in SLIPS.values() for _ in range(2)]
    flaws = [mark["own_tests"]["broken"] for mark in marks]
    assert all(len(told) == 1 for told in flaws)
    assert flaws[6][0].startswith(f"x.json:3:{TWO.index('true') + 1}: a comma is missing, or true")


def test_a_slip_of_json_beside_the_formula_is_not_guessed_at(daemon, tmp_path):
    marks = mark_answers(daemon, tmp_path, exercise(), "", f'{{{HEAD} "x", "tests": [{ONE}]}}',
                         f'{{{HEAD}, "tests": [{ONE} {TWO}], "formula": "a"}}',
                         f'{{"predicates": ["a"], "tests": [{ONE}], "formula": "a" && "a"}}')
    assert [mark["problem"] for mark in marks] == ["invalid"] * 4


def test_a_traces_points_are_its_weight(daemon, tmp_path):
    tests = TEACHERS_TESTS[:3] + [{**TEACHERS_TESTS[3], "points": 3}]
    [mark] = mark_answers(daemon, tmp_path, exercise(tests=tests, points=8), answer("a -> <> b"))
    assert mark["score"] == 8 * 0.5 * (1 + 1 / 4 - 1) and "0.25 of the false" in mark["arithmetic"]


def test_an_open_exercise_is_marked_on_its_own_tests(daemon, tmp_path):
    yes, no = trace("yes", True, "10"), trace("no", False, "00")
    marks = mark_answers(daemon, tmp_path, {"open": True, "points": 2}, answer("a", yes, no),
                         answer("a", yes), answer("b", yes, no), answer("a || !a", yes),
                         answer("a"))
    assert [(m["score"], m.get("confirm"), m["relation"]) for m in marks] == (
        [(2, True, None)] + [(0, None, None)] * 4)
    assert "constant" in marks[3]["detail"]


def test_a_broken_file_costs_one_exercise(daemon, tmp_path):
    students = {"s001/x.json": "{", "s001/y.json": answer(REFERENCE),
                "s002/x.json": answer("[] (a ->"), "s002/why.json": answer(REFERENCE)}
    book = grade(daemon, tmp_path, {"x.json": exercise(), "y.json": exercise()}, students)
    assert [m["problem"] for m in marks_of(book).values()] == [
        "invalid", None, "invalid", "missing"]
    assert [student["score"] for student in book["students"]] == [1, 0]
    assert "column" in marks_of(book)["s002/x"]["detail"]
    assert "why.json" in book["students"][1]["notes"][0]


@pytest.mark.parametrize("formula", [" && ".join(["a"] * 11000), " " * 6_000_000],
                         ids=["operators", "bytes"])
def test_a_limit_is_undecided_and_never_a_zero(daemon, tmp_path, formula):
    students = {"s001/x.json": answer(formula), "s001/y.json": answer(REFERENCE)}
    book = grade(daemon, tmp_path, {"x.json": exercise(), "y.json": exercise()}, students)
    first, second = marks_of(book).values()
    assert (first["problem"], first["score"], second["score"]) == ("undecided", None, 1)
    assert book["students"][0]["score"] is None


def test_the_teachers_traces_go_through_spin_unless_direct(start_daemon, tmp_path):
    daemon = start_daemon({"spin": "/nonexistent/spin"})
    files = {"x.json": exercise()}, {"s001/x.json": answer("<> b")}
    assert marks_of(grade(daemon, tmp_path, *files, "--direct"))["s001/x"]["score"] == 0
    assert daemon.spinctl("grade", tmp_path / "rubric", tmp_path / "class").returncode == 2


@pytest.mark.parametrize("task, cause", [
    (exercise("[] (a -> b)"), "fails its own tests: answered"),
    (exercise("a || !a", [trace("t", True, "00")]), "constant"),
    (exercise(assume="[] b", tests=[]), "constant"),
    (exercise(assume="[] (c"), "assume"),
    (exercise(points="2"), "points"), (exercise(partial=2), "partial"),
    (exercise(tests=[{**TEACHERS_TESTS[0], "points": "2"}]), "tests[0].points"),
    (exercise(point=2), 'did you mean "points"'), ("{", "x.json")])
def test_an_unsound_rubric_is_refused(daemon, tmp_path, task, cause):
    done = daemon.spinctl("grade", write_files(tmp_path / "rubric", {"x.json": task}),
                          write_files(tmp_path / "class", {"s001/x.json": answer("a")}))
    assert done.returncode == 2 and cause in done.stderr and not done.stdout
    assert daemon.sql("SELECT count(*) FROM runs WHERE kept") == [(0,)]
    assert daemon.spinctl("marks", "last").returncode == 2


def test_wrong_answers_are_grouped_by_meaning(daemon, tmp_path):
    formulas = ["[] (a -> b)", "a -> <> b", REFERENCE, "!a || F b", "!(a && [] !b)", "<> b"]
    students = {f"s{i}/x.json": answer(formula) for i, formula in enumerate(formulas)}
    groups = grade(daemon, tmp_path, {"x.json": exercise()}, students)["exercises"][0]["groups"]
    assert [group["students"] for group in groups] == [["s1", "s3", "s4"], ["s0"], ["s5"]]
    assert groups[0]["relation"] == "weaker" and groups[0]["witness"]


def test_the_lab_is_a_rubric_as_it_is(daemon, tmp_path):
    if not (SAMPLES / "ltl-lab").is_dir():
        pytest.skip("LTL_checker's tasks are not here")
    (tmp_path / "s001").mkdir()
    for path in (SAMPLES / "ltl-lab").glob("*.json"):
        shutil.copyfile(path, tmp_path / "s001" / path.name)
    [student] = daemon.json("grade", SAMPLES / "ltl-lab", tmp_path)["students"]
    assert student["score"] == student["max"] == 21


def random_formula(chance, size):
    if size <= 1:
        return chance.choice("ab")
    if chance.random() < 0.5:
        return f"({chance.choice(['!', 'X', '[]', '<>'])} {random_formula(chance, size - 1)})"
    left = chance.randrange(1, size)
    sign = chance.choice(["&&", "||", "->", "<->", "U", "W", "V"])
    return f"({random_formula(chance, left)} {sign} {random_formula(chance, size - left - 1)})"


@pytest.fixture
def random_pairs(daemon, tmp_path):
    """The reference and the mark of 2,000 random answers."""
    chance = random.Random(5)
    references = [REFERENCE, "a U b", "<> [] a", "[] <> b", "a W b", "X (a && b)", "<> a", "[] b",
                  "a", "<> (a && X <> b)"]
    rubric = {f"x{i}.json": exercise(formula, []) for i, formula in enumerate(references)}
    students = {f"s{number}/{name}": answer(random_formula(chance, chance.randint(2, 8)))
                for number in range(200) for name in rubric}
    marks = marks_of(grade(daemon, tmp_path, rubric, students, "--direct")).values()
    return [(references[int(mark["task"][1:])], mark) for mark in marks]


def test_every_witness_tells_answer_and_reference_apart(daemon, tmp_path, random_pairs):
    tests = {}
    for number, (reference, mark) in enumerate(random_pairs):
        if mark["relation"] != "equivalent":
            for formula, side in (mark["formula"], "answer"), (reference, "reference"):
                tests.setdefault(formula, []).append(
                    {"name": f"{side}{number}", "expected": mark["accepted_by"] == side,
                     **mark["witness"]})
    files = {f"{i}.json": exercise(*item) for i, item in enumerate(tests.items())}
    counts = daemon.run(write_files(tmp_path / "witnesses", files), "--direct")["counts"]
    assert counts["pass"] > 3000 and counts["fail"] == counts["error"] == 0


def test_relations_agree_with_spot(request):
    ltlfilt = shutil.which("ltlfilt", path=os.environ.get("SPOT_BIN")) or shutil.which("ltlfilt")
    if not ltlfilt:
        pytest.skip("Spot is not installed: put its programs on PATH, or their folder in SPOT_BIN")
    pairs = request.getfixturevalue("random_pairs")
    lines = [f"(({first}) && !({second})) || spare" for reference, mark in pairs
             for first, second in ((mark["formula"], reference), (reference, mark["formula"]))]
    empty = set(subprocess.check_output([ltlfilt, "--equivalent-to=spare", "--format=%L"],
                                        input="\n".join(lines), text=True).split())
    names = ["incomparable", "weaker", "stronger", "equivalent"]
    wanted = [names[2 * (str(2 * i + 1) in empty) + (str(2 * i + 2) in empty)]
              for i in range(len(pairs))]
    assert [mark["relation"] for _, mark in pairs] == wanted and set(wanted) == set(names)
