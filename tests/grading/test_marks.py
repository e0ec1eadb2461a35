"""Smooth credit, teams, lateness, overrides and feedback."""

import csv
import io
import re
import zipfile
from pathlib import Path

import pytest
from grading_calls import grade_folder

from arena.entrants import starter
from arena.errors import InputError
from arena.grading import feedback
from arena.grading.rubric import Rubric

ROOT = Path(__file__).parents[2]
PAPER, ROCK = (f"def move(view):\n    return '{gesture}'\n" for gesture in ("paper", "rock"))
ONE_RUNG = Rubric(opponents=["constant"], late_penalty=10)
WORKSHEET = "Identifier,Full name,Status,Group,Grade,Maximum grade,Feedback comments\n"


@pytest.fixture
def played(run, write):
    def played(files, **settings):
        for name, text in files.items():
            write(f"class/{name}", text)
        return run("class", "constant", "cycle", **{"rounds": 40, "trusted": True} | settings).folder

    return played


def grades(folder, book, rubric=ONE_RUNG, **files):
    return grade_folder(folder, book, rubric, with_feedback=True, **files)


def by_id(graded):
    return {mark.student_id: mark.grade for mark in graded.marks}


@pytest.mark.slow
def test_the_default_rubric_rewards_each_step_of_the_tutorial(played):
    first, second = re.findall(r"(?s)```python\n(# my_bot.*?)```", (ROOT / "docs/students/tutorial.md").read_text())
    bots = {"a.py": starter.text("bot"), "b.py": first, "c.py": second, "d.py": (ROOT / "bots/markov.py").read_text()}
    folder = played(bots, rounds=1000, repetitions=1)
    a, b, c, d = by_id(grades(folder, "Login\na\nb\nc\nd", Rubric(credit="smooth", matches=4))).values()
    assert 40 < a <= 50
    assert a + 15 <= b < c
    assert d < 90


def test_credit_is_in_proportion_to_the_score(played):
    # Against constant, paper wins and rock draws. Full marks take a little under 90 in 100.
    bots = {
        f"p{n}.py": f"def move(view):\n    return 'paper' if view.round < {n} else 'rock'" for n in (22, 44, 66, 100)
    }
    rubric = Rubric(credit="smooth", opponents=["constant"], taking_part=0, matches=60)
    found = by_id(grades(played(bots, rounds=100), "Login\np22\np44\np66\np100", rubric))
    assert list(found.values()) == pytest.approx([25, 50, 75, 100], abs=3)


@pytest.mark.parametrize("game", ["rpsls", "penney"])
def test_identical_files_get_identical_grades_even_if_they_read_the_clock(played, game):
    source = "import time\ndef move(view):\n    return view.gestures[time.time_ns() // 1000 % 5]\n"
    source += "def choose(view):\n    return view.rng.choice([c for c in view.rules.calls if c != view.opponent])"
    folder = played(dict.fromkeys(["aaron.py", "mia.py", "zoe.py"], source), game=game)
    marks = grades(folder, "Login\naaron\nmia\nzoe", Rubric(rank=20)).marks
    assert marks[0].lines == marks[1].lines == marks[2].lines


def test_a_renamed_variable_meets_the_same_luck_and_a_twins_fault_names_its_own_file(played):
    dice = "def move(view):\n    {0} = view.rng.choice(view.gestures)\n    return {0} if view.round < 30 else 1 / 0"
    folder = played({"aaron.py": dice.format("x"), "mia.py": dice.format("x"), "zoe.py": dice.format("y")})
    aaron, mia, zoe = grades(folder, "Login\naaron\nmia\nzoe", Rubric(opponents=["markov", "random", "cycle"])).marks
    assert aaron.lines == zoe.lines
    assert "aaron" not in (page := feedback.page(mia, ONE_RUNG))
    assert "mia.py, line 3: ZeroDivisionError" in page


@pytest.mark.filterwarnings("ignore:.*imports a house bot")
def test_a_bot_that_imports_a_house_bot_is_rejected_unless_that_is_allowed(played):
    folder = played({"a.py": "from arena_house.beat_last import move"}, trusted=False)
    assert "imports a house bot (arena_house.beat_last)" in grades(folder, "Login\na").rejected[0]
    assert by_id(grades(folder, "Login\na", ONE_RUNG.model_copy(update={"allow_house_imports": True}))) == {"a": 100}


def test_moodle_groups_go_by_name_and_get_one_page_each(played):
    folder = played({"Team Red_2_assignsubmission_file/a.py": PAPER, "R D_3_assignsubmission_file/a.py": ROCK})
    members = {1: "R_D", 2: "R_D", 3: "Team Red", 4: "Absent"}
    book = WORKSHEET + "".join(f"Participant {n},Student {n},Submitted,{team},,10,\n" for n, team in members.items())
    graded = grades(folder, book, overrides="ID,adjust,note\n1,1,Private")
    assert (by_id(graded), graded.missing, graded.unmatched) == ({"1": 5, "2": 4, "3": 10}, ("Student 4 (4)",), ())
    with zipfile.ZipFile(io.BytesIO(feedback.files(graded, ONE_RUNG)[feedback.MOODLE_ZIP])) as archive:
        assert [name.split("_")[:2] for name in archive.namelist()] == [["R D", "3"], ["Team Red", "2"]]
        assert b"Private" not in archive.read(archive.namelist()[0])
    without_groups = grades(folder, book.replace("R_D", "").replace("Team Red", ""))
    assert any("download the worksheet again" in note.text for note in without_groups.notes)


def test_gradescope_partners_share_their_latest_submission(played):
    people = {1: "a b", 2: "c", 3: "b c"}
    metadata = "".join(
        f"submission_{n}:\n  :submitters:\n" + "".join(f"  - :sid: {i}\n" for i in ids.split())
        for n, ids in people.items()
    )
    files = {"submission_1/a.py": ROCK, "submission_2/a.py": ROCK, "submission_3/a.py": PAPER}
    graded = grades(played(files | {"submission_metadata.yml": metadata}), "SID\na\nb\nc")
    assert by_id(graded) == {"a": 40, "b": 100, "c": 100}
    assert any("nobody lost it" in note.text for note in graded.notes)


def test_canvas_teams_come_from_its_export_of_groups(played):
    folder = played({"ada_LATE_101_1_a.py": PAPER, "cy_103_2_a.py": ROCK})
    book = "Student,ID,SIS Login ID\nAda,101,a\nBo,102,b\nCy,103,c\n"
    teams = "name,canvas_user_id,login_id,group_name,canvas_group_id\n"
    teams += "Ada,101,a,One,7\nBo,102,b,One,7\nCy,103,c,,\nX,9,x,One,7"
    graded = grades(folder, book, teams=teams)
    assert by_id(graded) == {"101": 90, "102": 90, "103": 40}
    assert ["your team" in feedback.page(mark, Rubric()) for mark in graded.marks] == [True, True, False]
    assert "Warning: teams.csv, line 5: book.csv has no such ID, so nothing was done." in map(str, graded.notes)


@pytest.fixture
def moodle(played):
    folder = played({f"Student {n}_{n}_assignsubmission_file/a.py": PAPER for n in (1, 2, 3)})
    statuses = (
        "Submitted for grading",
        "Submitted for grading - 1 day 3 hours late",
        "Zur Bewertung abgegeben - 2 Tage zu spät",
    )
    return folder, WORKSHEET + "".join(f"Participant {n},Student {n},{s},,,10,\n" for n, s in enumerate(statuses, 1))


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("ID,note\n1,Well done", [10, 9, 9]),
        ("ID,late\n1,yes\n2,Waived", [9, 10, 9]),
        ("Identifier;Waive late;Grade\nParticipant 2;yes;\n\nParticipant 3;;7,5", [10, 10, 7.5]),
        ("ID,adjust\n1,-20\n2,+0.5", [0, 9.5, 9]),
    ],
)
def test_lateness_comes_from_the_worksheet_and_overrides_have_the_last_word(moodle, overrides, expected):
    assert list(by_id(grades(*moodle, overrides=overrides)).values()) == expected


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ("ID,grade\n1,A+", "not a number"),
        ("ID,grade\n1,5\n1,6", "earlier line"),
        ("ID,x\n1,5", "needs a column"),
        ("ID,grade\n9,5", "no column of IDs"),
    ],
)
def test_a_mistake_in_the_overrides_is_refused(moodle, overrides, cause):
    with pytest.raises(InputError, match=cause):
        grades(*moodle, overrides=overrides)


def test_a_column_that_takes_a_scale_is_refused(moodle):
    with pytest.raises(InputError, match="takes a scale"):
        grades(moodle[0], 'Identifier,Full name,Grade,Asteikko\nParticipant 1,Student 1,,"Fail\nPass"\n')


def test_feedback_keeps_text_as_text_and_a_regrade_removes_only_its_own_pages(moodle):
    folder, book = moodle
    book = book.replace("Student 1", "=<b>/..").replace("late,,,10,", "late,,,10,Mine")
    graded = grades(folder, book, overrides="ID,note\n1,<i>é")
    first, second, _ = csv.DictReader(io.StringIO(graded.content.decode()))
    assert (first["Feedback comments"].split("<br>")[-1], second["Feedback comments"]) == ("&lt;i&gt;&#233;", "Mine")
    feedback.write(Path("pages"), feedback.files(graded, ONE_RUNG))
    row = next(csv.DictReader(Path("pages/mail-merge.csv").read_text("utf-8-sig").splitlines()))
    assert (row["name"], row["file"]) == ("'=<b>/..", "b_1_assignsubmission_file_feedback.html")
    page = Path("pages", row["file"]).read_text("utf-8")
    assert ("=&lt;b&gt;" in page, "&lt;i&gt;é" in page, "Student 2" in page) == (True, True, False)
    Path("pages/my_feedback.html").touch()
    feedback.write(Path("pages"), feedback.files(grades(folder, "ID\n2"), ONE_RUNG))
    assert sorted(path.name for path in Path("pages").iterdir()) == [
        "2_feedback.html",
        "mail-merge.csv",
        "my_feedback.html",
    ]
    with pytest.raises(InputError, match="holds other files"):
        feedback.check_folder(Path("class"))
