"""Small rubrics and classes for the tests of grading."""

import io
import zipfile

from programs import ROOT, write_json

COURSE = ROOT / "tasks" / "course"
REFERENCE = "[] (a -> <> b)"


def trace(name, expected, prefix, loop=None, predicates="ab", **keys):
    """`prefix` and `loop` give one word of digits for each moment."""
    def states(words):
        return [dict(zip(predicates, map(int, word))) for word in words.split()]
    return {"name": name, "expected": expected, "prefix": states(prefix),
            **({"loop": states(loop)} if loop else {}), **keys}


TEACHERS_TESTS = [trace("answered", True, "10 01"), trace("quiet", True, "00"),
                  trace("ignored", False, "10"), trace("second", False, "11 10")]


def exercise(formula=REFERENCE, tests=TEACHERS_TESTS, predicates="ab", **keys):
    return {"predicates": list(predicates), "formula": formula, "tests": list(tests), **keys}


def answer(formula, *tests, predicates="ab", **keys):
    return exercise(formula, tests, predicates, **keys)


def write_files(folder, files):
    """A string is a file's text, and anything else its JSON."""
    for path, content in files.items():
        if isinstance(content, str):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(content, encoding="utf-8")
        else:
            write_json(folder / path, content)
    return folder


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def grade(daemon, folder, rubric, students, *args):
    """`rubric` and `students` map paths to contents."""
    book = daemon.json("grade", write_files(folder / "rubric", rubric),
                       write_files(folder / "class", students), *args)
    assert book.exit_status == 0
    return book


def marks_of(book):
    return {f"{student['student']}/{mark['task']}": mark
            for student in book["students"] for mark in student["exercises"]}


def mark_answers(daemon, folder, task, *answers):
    """The marks for one exercise, with a student for each answer."""
    students = {f"s{number:03}/x.json": content for number, content in enumerate(answers)}
    return list(marks_of(grade(daemon, folder, {"x.json": task}, students)).values())
