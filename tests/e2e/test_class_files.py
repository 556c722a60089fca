"""A class as platforms and students really pack it, through `spinctl grade`."""

import csv
import json

import pytest

from courses import REFERENCE, answer, exercise, marks_of, write_files, zipped

RIGHT, WRONG = json.dumps(answer(REFERENCE)), json.dumps(answer("true"))
MODEL = "byte n; active proctype p() { n = 1; assert(n == WANTED) }\n"
MODEL_TASK = {"model": "lock.pml", "tests": [{"name": "safe", "check": "safety", "expected": True}]}


@pytest.fixture
def rubric(tmp_path):
    return write_files(tmp_path / "rubric", {"1.1 ответ.json": exercise(), "b.json": exercise()})


@pytest.fixture
def grade_zip(daemon, tmp_path):
    def grade(rubric, content, *args):
        (tmp_path / "class.zip").write_bytes(zipped(content) if type(content) is dict else content)
        book = daemon.json("grade", rubric, tmp_path / "class.zip", *args)
        assert book.exit_status == 0
        return book
    return grade


def outcomes(book):
    return {student["student"]: [mark["problem"] or mark["score"] for mark in student["exercises"]]
            for student in book["students"]}


def read_csv(path, **dialect):
    with open(path, encoding="utf-8-sig", newline="") as table:
        return list(csv.reader(table, **dialect))


def test_moodle_download_fills_its_worksheet(grade_zip, rubric, tmp_path):
    sheet = tmp_path / "sheet.csv"
    header = ("Kennung;Vollständiger Name;Status;Bewertung;Bestwertung;Änderbar;"
              "Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar")
    rows = [f"Teilnehmer/in{key};{name};;;7,00;Ja;-;-;"
            for key, name in [(7, "Студент Один"), (8, "=S Two"), (9, "S Three")]]
    sheet.write_text("\r\n".join([header, *rows]), encoding="utf-8-sig")
    book = grade_zip(rubric, {
        "Студент Один_7_assignsubmission_file/lab.zip": zipped({
            "lab/1.1_Ответ.JSON": RIGHT, "__MACOSX/lab/._b.json": "\0\5", "lab/b.json": RIGHT}),
        "=S Two_8_assignsubmission_file_b.json": RIGHT,
    }, "--sheet", sheet, "--csv", tmp_path / "marks.csv")
    assert outcomes(book) == {"=S Two": ["missing", 1], "Студент Один": [1, 1]}
    before = read_csv(sheet, delimiter=";")
    after = read_csv(tmp_path / "sheet-filled.csv", delimiter=";")
    assert [row[3] for row in after[1:]] == ["7", "3,5", ""]
    assert [row[:3] + row[4:8] for row in after] == [row[:3] + row[4:8] for row in before]
    assert "missing" in after[2][8]
    assert [row[0] for row in read_csv(tmp_path / "marks.csv")[1:]] == ["'=S Two", "Студент Один"]


def test_canvas_download_with_a_roster(grade_zip, rubric, tmp_path):
    (tmp_path / "roster.csv").write_text('Spring\n\nID;Name\n1;S One\n2;"Two, S"\n3;S Three\n')
    book = grade_zip(rubric, {
        "ones_11_501_1.1 ответ-1.json": RIGHT, "ones_11_502_b.json": "{",
        "twos_LATE_12_503_b.json": RIGHT, "twos_LATE_12_504_b-1.json": WRONG,
        "fours_14_505_b.json": WRONG, "index.txt": "",
    }, "--roster", tmp_path / "roster.csv")
    assert outcomes(book) == {"3": ["missing", "missing"], "fours": ["missing", 0],
                              "ones": [1, "invalid"], "twos": ["missing", "ambiguous"]}
    assert [student["student"] for student in book["students"] if student.get("late")] == ["twos"]
    assert book["notes"] == ["index.txt belongs to no student", "fours is not on the roster",
                             "roster line 6 (3) has no submission"]


def test_names_in_a_legacy_code_page_keep_students_apart(grade_zip, rubric):
    packed = zipped({"AAAA/b.json": RIGHT, "BBBB/b.json": WRONG})
    for placeholder, name in [(b"AAAA", "Один"), (b"BBBB", "Иное")]:
        packed = packed.replace(placeholder, name.encode("cp866"))
    assert sorted(outcomes(grade_zip(rubric, packed)).values()) == [["missing", 0], ["missing", 1]]


def test_a_bomb_or_a_broken_archive_costs_only_its_exercises(grade_zip, rubric):
    bomb = zipped({**{f"{number}.txt": " " * 30_000_000 for number in range(4)}, "b.json": RIGHT})
    book = grade_zip(rubric, {"s1/bomb.zip": bomb, "s1/1.1 ответ.json": RIGHT,
                              "s2/lab.zip": zipped({"b.json": RIGHT})[:-30], "s3/b.json": RIGHT})
    assert outcomes(book) == {"s1": [1, "undecided"], "s2": ["invalid", "invalid"],
                              "s3": ["missing", 1]}
    assert "limit of 64 MiB" in json.dumps(marks_of(book)["s1/b"])


def test_a_model_reaches_only_its_own_students_files(daemon, grade_zip, tmp_path):
    rubric = write_files(tmp_path / "models",
                         {"lock.json": MODEL_TASK, "lock.pml": "#define WANTED 1\n" + MODEL})
    including = '#include "{}"\n'.format
    files = {"s1/lock.pml": including("Defs.h") + MODEL, "s1/defs.h": "#define WANTED 1\n",
             "s2/lock.pml": including("../s1/defs.h") + MODEL,
             "s3/lock.json": json.dumps({**MODEL_TASK, "model": "../s1/lock.pml"})}
    folder = write_files(tmp_path / "class", files)
    (folder / "s4").mkdir()
    (folder / "s4" / "lock.pml").symlink_to("../s1/lock.pml")
    for book in daemon.json("grade", rubric, folder), grade_zip(rubric, files):
        scores = [student["score"] for student in book["students"]]
        assert scores == [1] + [0] * (len(scores) - 1) and len(scores) >= 3
