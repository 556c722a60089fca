"""TLA+ specs that pass for the wrong reason, students' own properties, and copied specs."""

import pytest

import spec_answers as answers
from courses import grade, marks_of, write_files
from tla_specs import module, needs_tlc

pytestmark = needs_tlc


def grade_specs(daemon, folder, rubric, specs):
    return grade(daemon, folder, rubric,
                 {f"{name}/Work.tla": module("Work", body) for name, body in specs.items()})


def by_student(book):
    return {place.split("/")[0]: mark for place, mark in marks_of(book).items()}


def checked_by(check, config, reference, expected=True):
    return {"x.json": {"model": "Check.tla", "tests": [{"name": "t", "expected": expected}]},
            "Check.tla": module("Check", "EXTENDS Work\n" + check), "Check.cfg": config,
            "Work.tla": module("Work", reference)}


def make_work_the_model(rubric):
    rubric["x.json"].update(model="Work.tla", answer="Work.tla")
    rubric["Work.cfg"] = rubric.pop("Check.cfg")
    del rubric["Check.tla"]


@pytest.mark.parametrize("rubric, specs", [
    (checked_by(answers.LOCK_CHECK, answers.LOCK_CONFIG, answers.LOCK), answers.LOCKS),
    (checked_by(answers.TRANSFER_CHECK, answers.TRANSFER_CONFIG, answers.TRANSFER),
     answers.TRANSFERS),
    (checked_by(answers.LIFT_CHECK, answers.LIFT_CONFIG, answers.LIFT), answers.LIFTS),
    (checked_by(answers.COMMIT_CHECK, answers.COMMIT_CONFIG, answers.COMMIT), answers.COMMITS),
    (checked_by("", answers.CONFIG, answers.TABLE, False), answers.TABLES)],
    ids=["lock", "transfer", "lift", "commit", "deadlock"])
def test_only_right_specs_get_full_marks(daemon, tmp_path, rubric, specs):
    marks = by_student(grade_specs(daemon, tmp_path, rubric, specs))
    assert {name: mark["detail"] for name, mark in marks.items()
            if (mark["score"] == 1) != name.startswith("right")} == {}
    for name, mark in marks.items():
        if mark["score"] != 1 and mark["tests"][0]["status"] != "FAIL":
            assert mark["problem"] == "held"
            assert ("cannot run" in mark["detail"]) == name.endswith("init_false"), mark["detail"]


def test_a_doubt_names_the_part_that_stands_still(daemon, tmp_path):
    rubric = checked_by(answers.LIFT_CHECK, answers.LIFT_CONFIG, answers.LIFT)
    book = grade_specs(daemon, tmp_path, rubric, {"top": answers.LIFTS["gutted_top_never_calls"]})
    assert "for f = 3, `f \\in calls` never changes" in by_student(book)["top"]["detail"]


def test_a_symmetry_is_not_trusted_of_an_answer(daemon, tmp_path):
    def lock(guard):
        return answers.actions("pc", answers.IDLE, answers.go("idle", "cs", guard),
                               answers.go("cs", "idle"), before="First == CHOOSE p \\in P : TRUE")
    check = f"T == INSTANCE TLC\nAlike == T!Permutations(P)\n{answers.LOCK_CHECK}"
    config = "SPECIFICATION Spec CONSTANT P = {a, b} SYMMETRY (* of P *)\nAlike INVARIANT Apart"
    rubric = checked_by(check, config, lock(answers.FREE))
    marks = by_student(grade_specs(daemon, tmp_path, rubric, {
        "right": lock(answers.FREE), "first_barges_in": lock(f"p = First \\/ {answers.FREE}"),
        "only_first": lock("p = First")}))
    assert {name: (mark["score"], mark["problem"]) for name, mark in marks.items()} == {
        "right": (1, None), "first_barges_in": (0, None), "only_first": (None, "held")}


def test_a_view_may_not_hide_a_variable_of_the_students_own(daemon, tmp_path):
    def lock(count, guard=answers.FREE):
        return answers.actions(f"pc, {count}", f"{answers.IDLE} /\\ {count} = 0",
                               answers.go("idle", "cs", guard, rest=f" /\\ {count}' = {count} + 1"),
                               answers.go("cs", "idle", rest=f" /\\ {count}' = {count}"))
    rubric = checked_by(f"Seen == <<pc>>\n{answers.LOCK_CHECK}", answers.LOCK_CONFIG + "VIEW Seen",
                        lock("entries"))
    marks = by_student(grade_specs(daemon, tmp_path, rubric, {
        "right": lock("entries"), "wears_out": lock("age", f"age > 3 \\/ {answers.FREE}")}))
    assert marks["right"]["score"] == 1 and marks["wears_out"]["problem"] == "held"
    assert "leaves out the variable age" in marks["wears_out"]["detail"]


@pytest.mark.parametrize("section, definition", [
    ("CONSTRAINT", "n < Most"), ("ACTION_CONSTRAINT", "n' < Most"),
    ("VIEW", "<<pc, IF n < Most THEN n ELSE Most>>")])
def test_an_answer_may_not_narrow_its_own_search(daemon, tmp_path, section, definition):
    def lock(guard=answers.FREE, most="9", narrow=definition):
        return answers.actions("pc, n", f"{answers.IDLE} /\\ n = 0",
                               answers.go("idle", "cs", guard, rest=" /\\ n' = n + 1"),
                               answers.go("cs", "idle", rest=" /\\ n' = n"),
                               before=f"Most == {most}\nNarrow == {narrow}")
    worn = f"n > 5 \\/ {answers.FREE}"
    rubric = checked_by(answers.LOCK_CHECK, f"{answers.LOCK_CONFIG}{section} Narrow", lock())
    marks = by_student(grade_specs(daemon, tmp_path, rubric, {
        "right": lock(narrow=definition.replace(" < ", "<(* less *)")), "wears_out": lock(worn),
        "lower": lock(worn, most="4"), "own": lock(worn, narrow=definition.replace("Most", "4"))}))
    assert {name: (mark["score"], mark["problem"]) for name, mark in marks.items()} == {
        "right": (1, None), "wears_out": (0, None), "lower": (None, "held"), "own": (None, "held")}
    assert f"{section.removeprefix('ACTION_')} unlike the reference" in marks["lower"]["detail"]


@pytest.mark.parametrize("own_root", [False, True])
def test_a_constraint_is_followed_through_an_instance(daemon, tmp_path, own_root):
    def lock(most, guard=answers.FREE):
        return answers.actions("pc, n", f"{answers.IDLE} /\\ n = 0",
                               answers.go("idle", "cs", guard, rest=" /\\ n' = n + 1"),
                               answers.go("cs", "idle", rest=" /\\ n' = n"),
                               before=f"INSTANCE Bounds WITH Most <- {most}\n"
                               + answers.LOCK_CHECK * own_root)
    rubric = checked_by(answers.LOCK_CHECK, answers.LOCK_CONFIG + "CONSTRAINT Small", lock(9))
    rubric["x.json"]["answer"] = "Work.tla"
    rubric["Bounds.tla"] = module("Bounds",
                                  "EXTENDS Integers\nCONSTANT Most\nVARIABLE n\nSmall == n < Most")
    if own_root:
        make_work_the_model(rubric)
    marks = by_student(grade_specs(daemon, tmp_path, rubric, {
        "right": lock(9), "lower": lock(4, f"n > 5 \\/ {answers.FREE}")}))
    assert marks["right"]["score"] == 1 and "CONSTRAINT unlike" in marks["lower"]["detail"]


def test_a_constraint_of_the_students_own_counts_only_if_it_cuts(daemon, tmp_path):
    def lock(small, start):
        return answers.actions("pc, worn", f"{answers.IDLE} /\\ worn \\in {start}",
                               answers.go("idle", "cs", f"worn \\/ {answers.FREE}",
                                          rest=" /\\ worn' = worn"),
                               answers.go("cs", "idle", rest=" /\\ worn' = worn"),
                               before=f"Small == {small}")
    rubric = checked_by(answers.LOCK_CHECK, answers.LOCK_CONFIG + "CONSTRAINT Small",
                        lock("TRUE", "{FALSE}"))
    marks = by_student(grade_specs(daemon, tmp_path, rubric, {
        "right": lock("~worn", "{FALSE}"), "starts_worn": lock("~worn", "BOOLEAN")}))
    assert marks["right"]["score"] == 1 and marks["starts_worn"]["problem"] == "held"


@pytest.mark.parametrize("setting, own_root", [
    ("Ages <- Few", False), ("Ages <- Few", True), ("Ages <- [Work] Few", False),
    ("Ages <- Checked", False)])
def test_an_answer_may_not_choose_what_replaces_a_constant(daemon, tmp_path, setting, own_root):
    def lock(guard=answers.FREE, oldest="9"):
        return answers.actions("pc, age", f"{answers.IDLE} /\\ age \\in Ages",
                               answers.go("idle", "cs", guard, rest=" /\\ age' = age"),
                               answers.go("cs", "idle", rest=" /\\ age' = age"),
                               before=f"Ages == Nat\nOldest == {oldest}\nFew == 0..Oldest\n"
                               + answers.LOCK_CHECK * own_root)
    worn = f"age > 5 \\/ {answers.FREE}"
    rubric = checked_by(f"Checked == 1..Oldest\n{answers.LOCK_CHECK}",
                        f"{answers.LOCK_CONFIG}CONSTANT {setting}", lock())
    if own_root:
        make_work_the_model(rubric)
    marks = by_student(grade_specs(daemon, tmp_path, rubric, {
        "right": lock(oldest="(* years *) 9"), "wears_out": lock(worn), "lower": lock(worn, "4")}))
    assert {name: (mark["score"], mark["problem"]) for name, mark in marks.items()} == {
        "right": (1, None), "wears_out": (0, None), "lower": (None, "held")}
    assert f"{setting.split()[-1]}, which the .cfg puts" in marks["lower"]["detail"]


def test_a_replaced_action_is_the_students_own_business(daemon, tmp_path):
    rubric = checked_by(f"Calm == Next /\\ pc' # pc\nStep == pc' = pc\n{answers.LOCK_CHECK}",
                        "INIT Init NEXT Step CONSTANT P = {0, 1} Step <- Calm INVARIANT Apart",
                        answers.LOCKS["right_abstract"])
    rubric["x.json"]["answer"] = "Work.tla"
    marks = by_student(grade_specs(daemon, tmp_path, rubric, {"a": answers.LOCKS["right_token"]}))
    assert marks["a"]["score"] == 1


def test_feedback_shows_the_property_of_a_hidden_test(daemon, tmp_path):
    rubric = checked_by(answers.TRANSFER_CHECK, answers.TRANSFER_CONFIG, answers.TRANSFER)
    rubric["x.json"]["tests"][0]["hidden"] = True
    daemon.spinctl("assignment", "add", "lab", write_files(tmp_path / "rubric", rubric))
    daemon.spinctl("handin", "lab", write_files(
        tmp_path / "mine", {"Work.tla": module("Work", answers.link(answers.PUT))}))
    daemon.spinctl("assignment", "release", "lab", "--yes")
    told = daemon.spinctl("feedback", "lab").stdout
    assert "property: Arrives == <>[](got = sent)\n" in told and "IsPrefix" not in told


def test_a_module_with_its_own_properties_is_checked_with_the_teachers(daemon, tmp_path):
    def own(name, check=answers.LOCK_CHECK):
        return f"{answers.LOCKS[name]}\n{check}"
    rubric = {"x.json": {"model": "Work.tla", "answer": "Work.tla",
                         "tests": [{"name": "t", "expected": True}]},
              "Work.cfg": answers.LOCK_CONFIG, "Work.tla": module("Work", own("right_reference"))}
    marks = by_student(grade_specs(daemon, tmp_path, rubric, {
        "right": own("right_semaphore"), "hollow": own("gutted_one_enters"),
        "redefined": answers.LOCKS["gutted_redefined"].replace("== TRUE", '== pc[0] # "no"'),
        "renamed": own("right_abstract").replace("pc", "at")}))
    assert [name for name, mark in marks.items() if mark["problem"] != "held"] == ["right"]
    assert marks["right"]["score"] == 1 and "never changes" in marks["hollow"]["detail"]
    assert "own definition" in marks["redefined"]["detail"]
    assert "observe pc" in marks["renamed"]["detail"]


def asking_for(spec, formula, config=answers.CONFIG, **keys):
    return {"x.json": {"model": "Work.tla", "property": "Mine", **keys}, "Work.cfg": config,
            "Work.tla": module("Work", f"{spec}\nMine == {formula}")}


def mark_properties(daemon, folder, rubric, spec, **formulas):
    return by_student(grade_specs(daemon, folder, rubric, {
        name: f"{spec}\nMine == {formula}" for name, formula in formulas.items()}))


APART = '~(pc[0] = "cs" /\\ pc[1] = "cs")'


def test_an_invariant_is_judged_on_generated_specs(daemon, tmp_path):
    rubric = asking_for(answers.LOCK, APART, answers.CONFIG + "CHECK_DEADLOCK FALSE")
    marks = mark_properties(
        daemon, tmp_path, rubric, answers.LOCK, boxed='[](\\E p \\in P : pc[p] # "cs")',
        true="TRUE", typo=APART.replace("cs", "CS"), strong="~(flag[0] /\\ flag[1])", whole="Spec",
        crash='pc[5] = "cs"', broken="pc[0] = = 1")
    assert {name: (mark["score"], mark["problem"]) for name, mark in marks.items()} == {
        "boxed": (1, None), "true": (0, None), "typo": (0, None), "strong": (0, None),
        "whole": (None, "held"), "crash": (None, "held"), "broken": (0, "invalid")}
    assert marks["typo"]["witness"] and marks["typo"]["accepted_by"] == "answer"
    assert "TLC cannot check it" in marks["crash"]["detail"]


def test_a_liveness_property_is_judged_on_the_teachers_specs(daemon, tmp_path):
    served = "\\A f \\in 1..3 : f \\in calls ~> (floor = f /\\ open)"
    rubric = {**asking_for(answers.LIFT, served, broken=["bad/Work.tla"]),
              "bad/Work.tla": module("Work", answers.serve(("TRUE", "3 - floor")))}
    marks = mark_properties(
        daemon, tmp_path, rubric, answers.LIFT,
        right="\\A g \\in 1..3 : [](g \\in calls => <>(open /\\ g = floor))",
        other_variables="\\A f \\in 1..3 : f \\in calls ~> (floor = f /\\ d = 2)",
        once="\\A f \\in 1..3 : <>(f \\in calls => <>(open /\\ f = floor))")
    assert {name: mark["score"] for name, mark in marks.items()} == {
        "right": 1, "other_variables": 1, "once": 0}


def test_a_property_can_stand_beside_the_teachers_tests(daemon, tmp_path):
    rubric = checked_by(answers.LOCK_CHECK, answers.LOCK_CONFIG, f"{answers.LOCK}\nMine == {APART}")
    rubric["x.json"]["property"] = "Mine"
    marks = mark_properties(daemon, tmp_path, rubric, answers.LOCKS["right_queue"],
                            right=APART + "\nApart == Mine", true="TRUE")
    assert {name: mark["score"] for name, mark in marks.items()} == {"right": 1, "true": 0.5}


def test_half_a_property_is_not_the_whole(daemon, tmp_path):
    half = '~(rm[0] = "committed" /\\ rm[1] = "aborted")'
    hasty = answers.COMMIT.replace(answers.READY, "TRUE")
    rubric = {**asking_for(answers.COMMIT, answers.AGREE, broken="Hasty.tla"),
              "Hasty.tla": module("Hasty", hasty)}
    marks = mark_properties(daemon, tmp_path, rubric, answers.COMMIT,
                            half=half, padded=half + ' /\\ tm # "none"')
    assert marks["half"]["score"] == 0.5 and marks["padded"]["problem"] == "held"


def test_a_property_exercise_keeps_its_reference_to_itself(daemon, tmp_path):
    rubric = write_files(tmp_path / "rubric", asking_for(answers.LOCK, APART))
    assert daemon.spinctl("assignment", "add", "lab", rubric).returncode == 0
    daemon.spinctl("assignment", "get", "lab", tmp_path / "public")
    told = "".join(path.read_text() for path in (tmp_path / "public").rglob("*") if path.is_file())
    assert "Mine" in told and "pc[" not in told
    slip = write_files(tmp_path / "slip",
                       {"Work.tla": module("Work", answers.LOCK + "\nMine == x")})
    assert "Unknown operator" in daemon.spinctl("handin", "lab", slip, "--dry-run").stdout
    borrowed = f"{answers.LOCK}\nT == INSTANCE Spind_teachers_Work\nMine == T!Mine"
    for body, score in [(borrowed, None), (f"{answers.LOCK}\nMine == [] {APART}", 1)]:
        work = write_files(tmp_path / "mine", {"Work.tla": module("Work", body)})
        assert daemon.json("handin", "lab", work)["counts"]["error"] == (score is None)
        [mark] = marks_of(daemon.json("assignment", "grade", "lab")).values()
        assert mark["score"] == score


def test_a_disguised_copy_is_found(daemon, tmp_path):
    original = answers.TRANSFERS["right_alternating_bit"]
    copy = original.replace("ack", "reply").replace("lost", "drops").replace("; ", ";\n  ")
    specs = {"ada": original, "bob": "\\* all my own\n" + copy,
             **{name: answers.TRANSFERS[name] for name in ("right_processes", "right_batches")}}
    rubric = checked_by(answers.TRANSFER_CHECK, answers.TRANSFER_CONFIG, answers.TRANSFER)
    book = grade_specs(daemon, tmp_path, rubric, specs)
    assert [pair["students"] for pair in book["similar"]] == [["ada", "bob"]]
