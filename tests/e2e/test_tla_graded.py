"""A teacher's module that extends a student's, submitted as grading submits it."""

import json
import struct
import uuid

from tla_specs import module, needs_tlc, notes

pytestmark = needs_tlc

TEACHER = "EXTENDS Work\nBounded == x < 3\nEnds == <>(x = 2)"
CONFIG = "SPECIFICATION Spec\nINVARIANT Bounded\nPROPERTY Ends\n"


def work(last=2, before="EXTENDS Naturals", after=""):
    return (f"{before}\n(* --fair algorithm Work\nvariables x = 0;\nbegin\n"
            f"  One: x := 2;\n  Two: x := {last};\nend algorithm; *)\n{after}")


def blob(text):
    """A zstd frame with one block, not compressed."""
    data = text.encode()
    block = struct.pack("<I", len(data) << 3 | 1)[:3]
    return b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(data)) + block + data


def grade(daemon, student, teacher=TEACHER, config=CONFIG, **others):
    modules = {"Teacher": teacher, "Work": student, **others}
    files = {f"{name}.tla": module(name, body) for name, body in modules.items()}
    files["Teacher.cfg"] = config
    files["task.json"] = json.dumps(
        {"model": "Teacher.tla", "tests": [{"name": "t", "expected": True}]})
    task = {"name": "task", "spec": {"entry": "task.json", "graded": True},
            "files": {path: index for index, path in enumerate(files)}}
    run = daemon.request({"type": "submit", "tasks": [task], "token": uuid.uuid4().hex,
                          "options": {}}, *map(blob, files.values()))["run"]
    daemon.spinctl("wait", run)
    return daemon.show(run, "task/t")


def is_suspect(result):
    return (result.get("evidence") or {}).get("suspect", False)


def test_honest_work_is_translated_and_judged(daemon):
    right = grade(daemon, work(before="EXTENDS Integers, TLC\nASSUME 1 > 0"))
    assert right["actual"] is True and not is_suspect(right)
    wrong = grade(daemon, work(3))
    assert wrong["kind"] == "invariant"
    assert wrong["evidence"]["counterexample"]["steps"][-1]["line"] == 7
    by_instance = "VARIABLE x, pc\nW == INSTANCE Work\nSpec == W!Spec\nBounded == x < 3"
    assert grade(daemon, work(3), by_instance, "SPECIFICATION Spec INVARIANT Bounded")[
        "kind"] == "invariant"


def test_the_teachers_words_keep_their_meaning(daemon):
    result = grade(daemon, work(3, after="Bounded == TRUE"))
    assert result["kind"] == "invariant" and "Bounded " in result["detail"], result
    result = grade(daemon, work(3, before="a < b == TRUE"))
    assert result["kind"] == "syntax" and "'<' conflicts" in result["detail"], result
    assert result["detail"].startswith(f"{result['file']}:")
    sized = "EXTENDS Work\nBounded == Cardinality(1..x) < 3\nEnds == <>(x = 2)"
    assert grade(daemon, work(3, after="Cardinality(S) == 0"), sized)["kind"] == "syntax"
    assert grade(daemon, work(3), Naturals="a < b == TRUE")["kind"] == "invariant"


def test_a_student_may_use_the_teachers_names(daemon):
    teacher = ("EXTENDS Work\nseen == <<x>>\nf[i \\in 1..3] == i\nBelow(n) == [n |-> x].n < f[n]\n"
               "Bounded == \\A i \\in {3} : Below(i)\nEnds == [][x' = 2]_seen")
    own = "seen == pc\nf == 0\ni == 9\nn == 9\nBelow(k) == TRUE"
    assert grade(daemon, work(after=own), teacher)["actual"] is True
    assert grade(daemon, work(3, after=own), teacher)["actual"] is False


def test_a_property_must_be_the_teachers(daemon):
    result = grade(daemon, work(3, after="Inv == TRUE"), config="SPECIFICATION Spec INVARIANT Inv")
    assert result["kind"] == "input" and "Inv must be defined in Teacher.tla" in result["detail"]

    config = CONFIG + "PROPERTY Termination"
    own = "Termination == [](x < 9)\n"
    translated = f"\\* BEGIN TRANSLATION\n{own}\\* END TRANSLATION"
    assert grade(daemon, work(after=translated), config=config)["actual"] is True
    by_hand = "VARIABLE x\nSpec == x = 2 /\\ [][x' = x]_x\n" + translated
    assert "Termination must be defined" in grade(daemon, by_hand, config=config)["detail"]


def test_stopping_the_search_earns_nothing(daemon):
    stopped = grade(daemon, work(3, 'EXTENDS Naturals, TLC\nASSUME TLCSet("exit", TRUE)'))
    assert stopped["kind"] == "limit" and is_suspect(stopped)
    assert grade(daemon, work(3, after="ASSUME FALSE"))["kind"] == "runtime"
    empty = "EXTENDS Naturals\nVARIABLE x\nSpec == x \\in {} /\\ [][x' = x]_x"
    assert grade(daemon, empty)["kind"] == "input"


def test_what_may_skew_the_search_is_marked(daemon):
    start = "EXTENDS Naturals, TLC\nVARIABLE x\n"
    for student, note in [
        (work('IF TLCGet("level") > 0 THEN 2 ELSE 3', "EXTENDS Naturals, TLC"), ":7: TLCGet"),
        (start + "Spec == x = 0 /\\ [][x' = 1]_x /\\ []<>(x = 2)", "Work.tla:4: the specification"),
        (start + "Spec == x = 2 /\\ [][x' = x]_x", "no step"),
    ]:
        result = grade(daemon, student)
        assert result["actual"] is True and is_suspect(result) and note in notes(result), result
