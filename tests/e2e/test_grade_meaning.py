"""Models that pass for the wrong reason, students' own names and properties, and copied models."""

import pytest

import model_answers as answers
from courses import grade, marks_of, write_files
from programs import ROOT


def mark_models(daemon, folder, task, reference, models, **extras):
    rubric = {"m.json": {"model": "m.pml", **task}, "m.pml": reference, **extras}
    book = grade(daemon, folder, rubric, {f"{name}/m.pml": text for name, text in models.items()})
    return {place.split("/")[0]: mark for place, mark in marks_of(book).items()}


@pytest.mark.parametrize("tests, reference, models", [
    (answers.LOCK_TESTS, answers.LOCK, answers.LOCKS),
    (answers.TRANSFER_TESTS, answers.TRANSFER, answers.TRANSFERS),
    (answers.CROSSING_TESTS, answers.CROSSING, answers.CROSSINGS)],
    ids=["lock", "transfer", "crossing"])
def test_only_right_models_get_full_marks(daemon, tmp_path, tests, reference, models):
    marks = mark_models(daemon, tmp_path, {"tests": tests}, reference, models)
    assert {name: mark["detail"] for name, mark in marks.items()
            if (mark["score"] == 1) != name.startswith("right")} == {}
    assert all(mark["problem"] == "held" for name, mark in marks.items() if mark["score"] != 1)


def noise(size):
    return (f"int noise; active proctype busy() {{ do :: noise = (noise + 1) % {size}"
            f" :: noise = (noise * 3) % {size} od }}\n")


def test_a_large_model_is_measured_like_a_small_one(daemon, tmp_path):
    once = answers.WATCHED + "init { inside++; inside-- }\n"
    marks = mark_models(daemon, tmp_path, {"tests": answers.LOCK_TESTS[2:3]}, answers.LOCK,
                        {"right": answers.LOCK + noise(20000), "hollow": once + noise(200000)})
    assert marks["right"]["score"] == 1
    assert "even if no process ever waits" in marks["hollow"]["detail"]


def test_a_model_too_large_to_measure_is_held(daemon, tmp_path):
    students = {"s001/m.pml": answers.WATCHED + "init { inside++; inside-- }\n" + noise(700000000)}
    rubric = {"m.json": {"model": "m.pml", "tests": answers.LOCK_TESTS[1:2]}, "m.pml": answers.LOCK}
    [mark] = marks_of(grade(daemon, tmp_path, rubric, students, "--timeout", "1")).values()
    assert (mark["problem"], mark["proposed"]) == ("held", 1) and "too large" in mark["detail"]


def test_an_assertion_must_be_there_and_be_reached(daemon, tmp_path):
    def lock(check):
        return answers.LOCK.replace("inside--", check + "; inside--")
    marks = mark_models(
        daemon, tmp_path, {"tests": answers.LOCK_TESTS[:1]}, lock("assert(inside == 1)"),
        {"right": lock("assert(inside < 2)"), "gone": answers.LOCK,
         "dead": lock("if :: inside == 7 -> assert(inside == 1) :: else fi")})
    assert marks["right"]["score"] == 1
    assert "has none" in marks["gone"]["detail"] and "reaches" in marks["dead"]["detail"]


def test_a_deadlock_must_be_more_than_a_false_guard(daemon, tmp_path):
    reference = answers.WATCHED + answers.users("!wants[1 - _pid]")
    marks = mark_models(
        daemon, tmp_path, {"tests": answers.tests_of(("stuck", None, False))}, reference,
        {"right": "chan a = [0] of {bit}; chan b = [0] of {bit};\n"
                  "active proctype p() { a!0; b?_ }\nactive proctype q() { b!0; a?_ }\n",
         "alone": "init { false }", "pair": "active [2] proctype p() { false }"})
    assert {name: mark["problem"] for name, mark in marks.items()} == {
        "right": None, "alone": "held", "pair": "held"}


def test_the_example_where_students_write_only_the_lock(daemon):
    example = ROOT / "tasks" / "locks"
    book = daemon.json("grade", example / "rubric", example / "class")
    assert [mark["score"] for mark in marks_of(book).values()] == [4, pytest.approx(8 / 3), None]


def test_students_bind_the_rubrics_names(daemon, tmp_path):
    task = {"bind": ["crowded"],
            "tests": answers.tests_of(("apart", "[] !crowded", True)) + answers.LOCK_TESTS[3:]}
    own = answers.LOCK.replace("inside", "n").replace("wants", "flag") + "#define wants flag\n"
    marks = mark_models(
        daemon, tmp_path, task, answers.LOCK + "#define crowded (inside > 1)\n",
        {"right": own + "#define crowded (n >= 2)\n", "unbound": own,
         "hollow": own + "#define crowded false\n"})
    assert {name: mark["problem"] for name, mark in marks.items()} == {
        "right": None, "unbound": "held", "hollow": "held"}
    assert "`#define crowded (...)`" in marks["unbound"]["detail"]


LIFT = """byte floor; bool request, open;
active proctype user() { do :: !request -> request = true od }
active proctype lift() {
    do
    :: request -> floor = 2; open = true; request = false; open = false; floor = 0
    od
}
"""
SERVED = "[] (request -> <> (floor == 2))"


def with_block(formula, before=""):
    return f"{LIFT}{before}ltl served {{ {formula} }}\n"


def test_a_students_property_is_marked_by_meaning(daemon, tmp_path):
    marks = mark_models(daemon, tmp_path, {"property": "served"}, with_block(SERVED), {
        "same": with_block("[] (!request || <> there)", "#define there (2 == floor)\n"),
        "weak": with_block("<> (request -> <> (floor == 2))"),
        "other_atoms": with_block("[] (request -> <> (open && floor == 2))"),
        "idle": with_block("[] (open -> open)"), "false_here": with_block("[] !open"),
        "none": LIFT})
    assert (marks["same"]["score"], marks["same"]["relation"]) == (1, "equivalent")
    weak = marks["weak"]
    assert weak["score"] < 1 and weak["relation"] == "weaker"
    assert weak["witness"] and weak["misconception"]
    behaviour = marks["other_atoms"]["behaviour"]
    assert behaviour["holds"] and behaviour["caught"] == behaviour["broken"] > 0
    assert marks["other_atoms"]["score"] == 1
    assert [marks[name]["score"] for name in ("idle", "false_here", "none")] == [0, 0, 0]
    assert marks["none"]["problem"] == "invalid"


def test_the_teacher_can_bring_the_broken_models(daemon, tmp_path):
    task = {"property": "served", "broken": ["stuck.pml"]}
    marks = mark_models(daemon, tmp_path, task, with_block(SERVED),
                        {"blind": with_block("[] (request -> <> open)")},
                        **{"stuck.pml": LIFT.replace("floor = 2", "floor = 1")})
    assert marks["blind"]["behaviour"] == {"holds": True, "caught": 0, "broken": 1}
    assert marks["blind"]["score"] == 0


def test_the_teacher_hears_of_a_property_that_nothing_breaks(daemon, tmp_path):
    rubric = write_files(tmp_path, {"m.json": {"model": "m.pml", "property": "served"},
                                    "m.pml": with_block("[] (floor < 3)")})
    assert 'name a model under "broken"' in daemon.spinctl("assignment", "check", rubric).stdout


def test_a_property_exercise_keeps_its_reference_to_itself(daemon, tmp_path):
    write_files(tmp_path, {
        "rubric/m.json": {"model": "m.pml", "property": "served", "broken": ["stuck.pml"]},
        "rubric/m.pml": with_block(SERVED), "rubric/stuck.pml": LIFT.replace("floor = 2", "skip"),
        "mine/m.pml": with_block("[] (request -> <> (2 == floor))")})
    assert daemon.spinctl("assignment", "add", "lifts", tmp_path / "rubric").returncode == 0
    daemon.spinctl("assignment", "get", "lifts", tmp_path / "public")
    told = "".join(path.read_text() for path in (tmp_path / "public").rglob("*") if path.is_file())
    assert "served" in told and "floor" not in told and "stuck" not in told
    blank = write_files(tmp_path / "blank", {"m.pml": LIFT})
    assert 'called "served"' in daemon.spinctl("handin", "lifts", blank, "--dry-run").stdout
    assert daemon.spinctl("handin", "lifts", tmp_path / "mine").returncode == 0
    [mark] = marks_of(daemon.json("assignment", "grade", "lifts")).values()
    assert mark["score"] == 1


def test_a_property_may_be_all_that_a_student_writes(daemon, tmp_path):
    block = f"ltl served {{ {SERVED} }}\n"
    write_files(tmp_path, {
        "rubric/m.json": {"model": "m.pml", "answer": "p.pml", "property": "served"},
        "rubric/m.pml": LIFT + '#include "p.pml"\n', "rubric/p.pml": block, "mine/p.pml": block})
    daemon.spinctl("assignment", "add", "lifts", tmp_path / "rubric")
    assert daemon.json("handin", "lifts", tmp_path / "mine")["counts"]["error"] == 0
    [mark] = marks_of(daemon.json("assignment", "grade", "lifts")).values()
    assert mark["score"] == 1


def test_a_disguised_copy_is_found_and_the_template_is_not(daemon, tmp_path):
    original = answers.CROSSINGS["right_amber"]
    start = answers.ROADS + answers.CARS
    copy = "/* my own work */\n" + answers.ROADS + """mtype = { drive, yellow, halt };
mtype now = halt;
active proctype lamps() {
  bit road;
  do
  :: if
     :: now == yellow -> road = 1 - road; now = halt
     :: now == halt -> green[road] = 1; now = drive
     :: now == drive -> green[road] = 0; now = yellow
     fi
  od
}
active [2] proctype street() {
  do :: car[_pid - 1] = true; green[_pid - 1]; car[_pid - 1] = false od
}
"""
    others = ("right_sensors", "right_token_ring", "right_peterson", "right_tickets")
    models = {"ada": original, "bob": copy, "idle": start, "lazy": start,
              **{name: answers.CROSSINGS[name] for name in others}}
    task = {"model": "m.pml", "template": "start.pml", "tests": answers.CROSSING_TESTS[1:2]}
    rubric = {"m.json": task, "m.pml": answers.CROSSING, "start.pml": start}
    book = grade(daemon, tmp_path, rubric, {f"{name}/m.pml": text for name, text in models.items()})
    assert [(pair["task"], pair["students"]) for pair in book["similar"]] == [("m", ["ada", "bob"])]
    assert marks_of(book)["ada/m"]["score"] == marks_of(book)["bob/m"]["score"] == 1
