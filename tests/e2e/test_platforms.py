"""Teams, numbers and names as Moodle, Canvas and Windows write them."""

import csv
import json

import pytest

from courses import REFERENCE, answer, exercise, write_files, zipped

RIGHT, WRONG = json.dumps(answer(REFERENCE)), json.dumps(answer("true"))
MOODLE = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)\n"
TEAMS = MOODLE + "".join(f'Participant {number},Student {"ABCD"[number - 1]},-,{group},,100.00,-\n'
                         for number, group in enumerate(["R&D", "R&D", "Blue", "Blue"], 1))
TEAMS_ZIP = {"RD_3_assignsubmission_file/x.json": WRONG,
             "Blue_1_assignsubmission_file/x.json": RIGHT}
CANVAS = ("Student,ID,Section,Lab (77)\n    Points Possible,,,10.00\n"
          '"A, S",42,S1,\n"B, S",43,S1,\n"C, S",44,S1,\n"D, S",2,S1,\n')


@pytest.fixture
def fill(daemon, tmp_path):
    """The marks that a download leaves in a sheet."""
    def grade(files, sheet, roster=None, column="Grade", name="x.json"):
        write_files(tmp_path, {f"rubric/{name}": exercise(), "sheet.csv": sheet,
                               "roster.csv": roster or ""})
        (tmp_path / "class.zip").write_bytes(zipped(files))
        grade.book = daemon.json("grade", "rubric", "class.zip", "--sheet", "sheet.csv",
                                 *(["--roster", "roster.csv"] if roster else []), cwd=tmp_path)
        with open(tmp_path / "sheet-filled.csv", newline="") as filled:
            return [row[column] for row in csv.DictReader(filled) if row[column] != "10.00"]

    return grade


@pytest.mark.parametrize("roster", [None, TEAMS, TEAMS.replace("Group", "Notes")])
def test_a_moodle_teams_number_is_no_participants(fill, roster):
    assert fill(TEAMS_ZIP, TEAMS, roster) == ["0", "0", "100", "100"]


@pytest.mark.parametrize("with_roster", [False, True])
def test_without_groups_a_team_gives_nobody_a_mark(fill, with_roster):
    sheet = TEAMS.replace("Group", "Notes")
    assert fill(TEAMS_ZIP, sheet, sheet if with_roster else None) == [""] * 4


def test_moodles_default_group_has_no_number(fill):
    sheet = MOODLE + "Participant 1,A,-,Default group,,100,-\nParticipant 2,B,-,Blue,,100,-\n"
    assert fill({"Default group_assignsubmission_file/x.json": RIGHT,
                 "Blue_9_assignsubmission_file/x.json": WRONG}, sheet) == ["100", "0"]


def test_columns_are_found_by_their_titles(fill):
    sheet = ("Feedback comments,Maximum Grade,Full name,Identifier,Status,Grade\n"
             ",20,S One,Participant 7,-,\n,20,S Two,Participant 8,-,\n")
    assert fill({"S Two_8_assignsubmission_file/x.json": RIGHT}, sheet) == ["", "20"]


def test_a_canvas_name_may_end_in_digits(fill):
    files = {"team_1_42_9001_x.json": RIGHT, "team_2_43_9002_x.json": RIGHT,
             "team_2_43_9003_notes.txt": "", "blue_44_9004_x.json": WRONG}
    assert fill(files, CANVAS, column="Lab (77)") == ["10", "10", "0", ""]
    assert [student["student"] for student in fill.book["students"]] == ["blue", "team_1", "team_2"]


def test_a_canvas_file_may_start_with_digits(fill):
    assert fill({"as_42_9001_2_x.json": RIGHT}, CANVAS, column="Lab (77)", name="2_x.json") == [
        "10", "", "", ""]


def test_a_canvas_number_of_unsure_meaning_pairs_nobody(fill):
    files = {"team_2_43_9002_lab.zip": zipped({"x.json": RIGHT}), "cs_44_9003_x.json": RIGHT}
    assert fill(files, CANVAS, column="Lab (77)") == ["", "", "10", ""]


def test_a_canvas_groups_mark_reaches_the_members_that_the_roster_names(fill, daemon):
    groups = ('name,canvas_user_id,login_id,group_name\n"A, S",42,a,Team 1\n"B, S",43,b,Team 1\n'
              '"C, S",44,c,Team 2\n')
    files = {"team1_43_9001_x.json": RIGHT}
    assert fill(files, CANVAS, groups, "Lab (77)") == ["10", "10", "0", ""]
    table = daemon.spinctl("report", "last", "--format", "csv").stdout
    assert 'team1,"A, S",42,,1,1' in table.replace('"team1"', "team1").replace('"42"', "42")
    assert fill(files, CANVAS, CANVAS, "Lab (77)") == ["", "10", "", ""]


def test_canvas_export_with_split_names(fill):
    sheet = ("LastName,FirstName,ID,Section,Lab (77)\n    Points Possible,,,,10.00\n"
             "A,S,42,S1,\nB,S,43,S1,\nC,S,44,S1,N/A\n")
    assert fill({"as_42_9001_x.json": RIGHT}, sheet, sheet, "Lab (77)") == ["10", "0", "N/A"]
    assert len(fill.book["students"]) == 3


def test_a_name_in_a_windows_code_page_gets_no_score_until_that_is_named(daemon, tmp_path):
    rubric = write_files(tmp_path / "rubric", {"задача.json": exercise()})
    (tmp_path / "class").mkdir()
    for student, encoding, blank in ("s1", "cp866", "N" * 6), ("s2", "utf-8", "N" * 12):
        (tmp_path / "class" / f"{student}.zip").write_bytes(
            zipped({f"{blank}.json": RIGHT}).replace(blank.encode(), "задача".encode(encoding)))

    book = daemon.json("grade", rubric, tmp_path / "class")
    assert [student["score"] for student in book["students"]] == [None, 1]
    assert "--code-page" in book["students"][0]["exercises"][0]["detail"]
    book = daemon.json("grade", rubric, tmp_path / "class", "--code-page", "CP866")
    assert [student["score"] for student in book["students"]] == [1, 1]
    done = daemon.spinctl("grade", rubric, tmp_path / "class", "--code-page", "Z")
    assert "not known" in done.stderr


def test_a_row_of_totals_is_no_student(fill):
    assert fill(TEAMS_ZIP, TEAMS, TEAMS + "Total,,,,,400,\n") == ["0", "0", "100", "100"]
    assert len(fill.book["students"]) == 2 and "roster line 6 names nobody" in fill.book["notes"]
