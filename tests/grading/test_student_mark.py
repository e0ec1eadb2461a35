"""Teams, lateness, overrides and feedback. Nothing is played: paper earns 100, and rock 40."""

import csv
import io
import zipfile
from pathlib import Path

import pytest
from grading_calls import by_id, held, mark_without_playing

from arena.errors import InputError
from arena.grading import feedback
from arena.grading.rubric import Rubric

PAPER, ROCK = (f"def move(view):\n    return '{gesture}'\n" for gesture in ("paper", "rock"))
RUBRIC = Rubric(late_penalty=10)
WORKSHEET = "Identifier,Full name,Status,Group,Grade,Maximum grade,Feedback comments\n"


def grades(files, book, rubric=RUBRIC, **lists):
    return mark_without_playing(files, book, rubric, with_feedback=True, **lists)


def test_a_students_best_entry_counts_and_a_rejected_one_only_if_there_is_no_other():
    files = {"a.py": ROCK, "b.py": PAPER, "c.py": "def move(view:", "d.py": "def move(view:"}
    teams = "Login,Team\na,1\nb,1\nc,1"
    graded = grades(files, "Login\na\nb\nc\nd\ne", Rubric(rejected=5, missing=1), teams=teams)
    assert by_id(graded) == {"a": 100, "b": 100, "c": 100, "d": 5, "e": 1}
    assert "a has 3 entries with their team's; the best counts, which is b." in map(str, graded.notes)
    assert ([line.partition(":")[0] for line in graded.rejected], graded.missing) == (["d"], ("e",))


def test_the_best_entry_is_chosen_after_the_late_penalty():
    files = {"ada_LATE_1_1_a.py": PAPER, "bo_2_2_a.py": ROCK}
    teams = "ID,Team\n1,x\n2,x"
    assert by_id(grades(files, "ID\n1\n2", Rubric(late_penalty=70), teams=teams)) == {"1": 40, "2": 40}


def test_a_late_penalty_stops_at_zero_and_a_grade_above_the_maximum_is_pointed_out():
    files = {"ada_LATE_1_1_a.py": ROCK, "bo_2_2_a.py": PAPER}
    graded = grades(files, "ID\n1\n2", Rubric(late_penalty=70), overrides="ID,adjust,colour\n1,5,red\n2,5,blue")
    assert by_id(graded) == {"1": 5, "2": 105}
    assert [note.text for note in graded.notes if note.is_warning] == [
        'overrides.csv: column "colour" was not read.',
        "2 has 105, which is more than the maximum.",
    ]


@pytest.mark.parametrize(
    ("teams", "cause"),
    [
        ("Login,Colour\na,red", 'a column "Team" or "Group"'),
        ("Login,Team\na,red\na,blue", 'line 2 gives a the team "red", but teams.csv, line 3 gives the team "blue"'),
        ("Login,Team\na,", "gives no student a team"),
    ],
)
def test_a_mistake_in_the_teams_is_refused(teams, cause):
    with pytest.raises(InputError, match=cause):
        grades({"a.py": PAPER}, "Login\na", teams=teams)


def test_teams_are_the_same_whatever_their_letter_case_and_a_team_of_one_is_pointed_out():
    graded = grades({"a.py": PAPER, "c.py": ROCK}, "Login\na\nb\nc", teams="Login,Team\na,Red Fox\nb,redfox\nc,Red Fix")
    assert by_id(graded) == {"a": 100, "b": 100, "c": 40}
    assert any("only one member: Red Fix" in note.text for note in graded.notes)


def test_two_moodle_groups_whose_folders_have_one_name_are_refused():
    files = {"R D_2_assignsubmission_file/a.py": PAPER, "RD_3_assignsubmission_file/a.py": ROCK}
    with pytest.raises(InputError, match="can't tell the groups"):
        grades(files, WORKSHEET + "Participant 1,Student 1,Submitted,R/D,,10,\n")


def test_moodle_groups_go_by_name_and_get_one_page_each():
    files = {"Team Red_2_assignsubmission_file/a.py": PAPER, "R D_3_assignsubmission_file/a.py": ROCK}
    members = {1: "R_D", 2: "R_D", 3: "Team Red", 4: "Absent"}
    book = WORKSHEET + "".join(f"Participant {n},Student {n},Submitted,{team},,10,\n" for n, team in members.items())
    graded = grades(files, book, overrides="ID,adjust,note\n1,1,Private")
    assert (by_id(graded), graded.missing, graded.unmatched) == ({"1": 5, "2": 4, "3": 10}, ("Student 4 (4)",), ())
    with zipfile.ZipFile(
        io.BytesIO(feedback.files(graded.marks, RUBRIC, graded.group_marks)[feedback.MOODLE_ZIP])
    ) as archive:
        assert [name.split("_")[:2] for name in archive.namelist()] == [["R D", "3"], ["Team Red", "2"]]
        assert b"Private" not in archive.read(archive.namelist()[0])
    without_groups = grades(files, book.replace("R_D", "").replace("Team Red", ""))
    assert (held(without_groups).keys(), without_groups.marks) == ({"2", "3"}, ())


def test_gradescope_partners_share_their_latest_submission():
    people = {1: "a b", 2: "c", 3: "b c"}
    metadata = "".join(
        f"submission_{n}:\n  :submitters:\n" + "".join(f"  - :sid: {i}\n" for i in ids.split())
        for n, ids in people.items()
    )
    files = {"submission_1/a.py": ROCK, "submission_2/a.py": ROCK, "submission_3/a.py": PAPER}
    graded = grades((files | {"submission_metadata.yml": metadata}), "SID\na\nb\nc")
    assert by_id(graded) == {"a": 40, "b": 100, "c": 100}
    assert any("nobody is marked as late" in note.text for note in graded.notes)


def test_canvas_teams_come_from_its_export_of_groups():
    files = {"ada_LATE_101_1_a.py": PAPER, "cy_103_2_a.py": ROCK}
    book = "Student,ID,SIS Login ID\nAda,101,a\nBo,102,b\nCy,103,c\n"
    teams = "name,canvas_user_id,login_id,group_name,canvas_group_id\n"
    teams += "Ada,101,a,One,7\nBo,102,b,One,7\nCy,103,c,,\nX,9,x,One,7"
    graded = grades(files, book, teams=teams)
    assert by_id(graded) == {"101": 90, "102": 90, "103": 40}
    assert ["your team" in feedback.page(mark, Rubric()) for mark in graded.marks] == [True, True, False]
    assert any("line 5: neither the gradebook nor the results have X" in note.text for note in graded.notes)


@pytest.fixture
def moodle():
    files = {f"Student {n}_{n}_assignsubmission_file/a.py": PAPER for n in (1, 2, 3)}
    statuses = (
        "Submitted for grading",
        "Submitted for grading - 1 day 3 hours late",
        "Zur Bewertung abgegeben - 2 Tage zu spät",
    )
    return files, WORKSHEET + "".join(f"Participant {n},Student {n},{s},,,10,\n" for n, s in enumerate(statuses, 1))


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("ID,note\n1,Well done", [10, 9, 9]),
        ("ID,late\n1,yes\n2,Waived", [9, 10, 9]),
        ("Identifier;Late penalty;Grade\nParticipant 2;no;\n\nParticipant 3;;7,5", [10, 10, 7.5]),
        ("ID,adjust\n1,-20\n2,+0.5", [0, 9.5, 9]),
    ],
)
def test_lateness_comes_from_the_worksheet_and_overrides_have_the_last_word(moodle, overrides, expected):
    assert list(by_id(grades(*moodle, overrides=overrides)).values()) == expected


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ("ID,grade\n1,A+", "not a number"),
        ("ID,grade\n1,5\n1,6", "keep only one"),
        ("ID,x\n1,5", "needs a column"),
        ("ID,note,Waive late\n1,Good,\n2,Ill,Yes", 'line 3: "Yes" in column "Waive late" .* "waived" removes'),
        ("Waive,ID,note\n1,2,Ill", 'column "Waive" may be meant to change a mark'),
        ("ID,note,adjst\n1,Good,-2.5", 'column "adjst" may be meant to change a mark'),
        ("Name,grade\nStudent 1,5", "no column of IDs"),
    ],
)
def test_a_mistake_in_the_overrides_is_refused(moodle, overrides, cause):
    with pytest.raises(InputError, match=cause):
        grades(*moodle, overrides=overrides)


def test_a_column_that_takes_a_scale_is_refused(moodle):
    with pytest.raises(InputError, match="takes a scale"):
        grades(moodle[0], 'Identifier,Full name,Grade,Asteikko\nParticipant 1,Student 1,,"Fail\nPass"\n')


def test_feedback_keeps_text_as_text_and_a_regrade_removes_only_its_own_pages(moodle):
    files, book = moodle
    files = {name.replace("Student 1", "b"): source for name, source in files.items()}
    book = book.replace("Student 1", "=<b>/..").replace("late,,,10,", "late,,,10,Mine")
    graded = grades(files, book, overrides="ID,note\n1,<i>é")
    first, second, _ = csv.DictReader(io.StringIO(graded.content.decode()))
    assert (first["Feedback comments"].split("<br>")[-1], second["Feedback comments"]) == ("&lt;i&gt;&#233;", "Mine")
    feedback.write(Path("pages"), feedback.files(graded.marks, RUBRIC, graded.group_marks))
    row = next(csv.DictReader(Path("pages/mail-merge.csv").read_text("utf-8-sig").splitlines()))
    assert (row["name"], row["file"]) == ("'=<b>/..", "b_1_assignsubmission_file_feedback.html")
    page = Path("pages", row["file"]).read_text("utf-8")
    assert ("=&lt;b&gt;" in page, "&lt;i&gt;é" in page, "Student 2" in page) == (True, True, False)
    Path("pages/my_feedback.html").touch()
    feedback.write(Path("pages"), feedback.files(grades(files, "ID\n2").marks, RUBRIC))
    assert sorted(path.name for path in Path("pages").iterdir()) == [
        "2_feedback.html",
        "mail-merge.csv",
        "my_feedback.html",
    ]
    with pytest.raises(InputError, match="holds other files"):
        feedback.check_folder(Path())


def test_a_file_named_for_a_student_who_has_a_submission_is_named_as_not_graded():
    graded = grades(
        {"ada_1_1_a.py": ROCK, "bo_2_2_a.py": ROCK.replace("rock", "spock"), "2.py": PAPER}, "ID\n1\n2", Rubric()
    )
    assert by_id(graded) == {"1": 40, "2": 40}
    (warning,) = (note.text for note in graded.notes if "left out 1 bot (not graded, since the student" in note.text)
    assert warning.endswith("2.py")


def test_gradescope_partners_who_are_also_in_a_teams_file_are_not_unmatched():
    metadata = "submission_1:\n  :submitters:\n  - :sid: a\n  - :sid: b\nsubmission_2:\n  :submitters:\n  - :sid: c\n"
    files = {"submission_1/a.py": PAPER, "submission_2/a.py": ROCK, "submission_metadata.yml": metadata}
    graded = grades(files, "SID\na\nb\nc", teams="SID,Team\na,1\nb,1\nc,2")
    assert (by_id(graded), graded.unmatched) == ({"a": 100, "b": 100, "c": 40}, ())


@pytest.mark.parametrize(
    ("name", "in_file_name"),
    [
        ("\u062f\u0627\u0646\u0634\u200c\u0622\u0645\u0648\u0632", None),
        ("Anne\xadliese", None),
        ("Bo \U0001f469\u200d\U0001f4bb", None),
        ("Cy\u202egnp.exe", "Cy u202egnp.exe"),
    ],
)
def test_a_name_is_kept_as_typed_and_the_mail_merge_names_a_page_that_exists(name, in_file_name):
    written = feedback.files(grades({"a.py": PAPER}, f"Login,Name\na,{name}").marks, RUBRIC)
    (row,) = csv.DictReader(io.StringIO(written[feedback.MAIL_MERGE].decode("utf-8-sig")))
    assert row["file"] == f"{in_file_name or name}_a_feedback.html"
    assert row["name"] == name.replace("\u202e", r"\u202e")
    assert row["name"] in written[row["file"]].decode()
