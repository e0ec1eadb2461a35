"""The teacher's own opponents, reference bot and lines marked by hand; corrected files; and copies."""

from pathlib import Path

import pytest
from grading_calls import grade_folder, held, mark_without_playing

import arena
from arena.errors import InputError
from arena.grading import feedback
from arena.grading.rubric import read_rubric

ROOT = Path(__file__).parents[2]
ROCK, PAPER, SCISSORS = (f"def move(view):\n    return {gesture!r}\n" for gesture in ("rock", "paper", "scissors"))
MOSTLY_PAPER = "def move(view):\n    return 'paper' if view.round % 10 < 6 else 'rock'\n"
SECRET = "def move(view, TOP_SECRET='rock'):\n    return TOP_SECRET\n"
BOOK = "ID\nada\nzoe\n"


def rubric(text):
    return read_rubric(text.encode(), "rubric.toml", Path(), credit="threshold")


def own(more="", top=""):
    """All 60 marks for opponents are against a file that always throws rock."""
    Path("secret.py").write_text(SECRET)
    return rubric(f'credit = "smooth"\nmatches = 3\n{top}\n[[opponent]]\nbot = "secret.py"\nmarks = 60\n{more}')


@pytest.fixture
def night(run, write):
    def night(ada=PAPER, zoe=MOSTLY_PAPER):
        return run(
            write("ada.py", ada), write("zoe.py", zoe), game="rps", rounds=100, repetitions=1, out="night"
        ).folder

    return night


def grades(graded):
    return [mark.grade for mark in graded.marks]


def warnings_in(graded):
    return " ".join(note.text for note in graded.notes if note.is_warning)


def test_a_stated_score_earns_full_marks_and_less_earns_a_part(night):
    ada, zoe = grade_folder(night(), BOOK, own("full = 100")).marks
    assert ada.grade == 100
    # The starter scores about 99 against rock, so marks begin three quarters of the way up, above zoe's 60.
    assert zoe.grade == 40
    assert grades(grade_folder(Path("night"), BOOK, own("full = 60"))) == [100, 100]


def test_the_teachers_reference_sets_full_marks(night, write):
    write("solution.py", MOSTLY_PAPER)
    folder = night(zoe="def move(view):\n    return 'paper' if view.round % 10 < 3 else 'rock'\n")
    ada, zoe = grade_folder(folder, BOOK, own(top='reference = "solution.py"')).marks
    assert ada.grade == 100
    # Full marks are at nine tenths of the reference's 60, and zoe scores 30. Random play's luck moves both a little.
    assert zoe.grade == pytest.approx(40 + 60 * 30 / 54, abs=8)


def test_params_reach_the_opponent_and_an_edit_to_it_is_played_again(night, write):
    folder = night(zoe=SCISSORS)
    assert grades(grade_folder(folder, BOOK, own("full = 90\nparams = { TOP_SECRET = 'paper' }"))) == [40, 100]
    marking = own("full = 90")
    assert grades(grade_folder(folder, BOOK, marking)) == [100, 40]
    write("secret.py", PAPER)
    assert grades(grade_folder(folder, BOOK, marking)) == pytest.approx([40, 100], abs=2)


@pytest.mark.parametrize(
    ("source", "more", "top", "cause"),
    [
        ("def move(view:", "full = 50", "", 'the opponent "secret" can.t play'),
        ("import nowhere\n" + ROCK, "full = 50", "", "can.t start"),
        ("def choose(view):\n    return 'HHH'", "full = 50", "", "none of the rubric.s opponents|plays none"),
        (ROCK, "full = 101", "", "at most 100"),
        (ROCK, "", 'reference = "constant"', "no better than luck"),
        (ROCK, "", 'reference = "nowhere.py"', "the rubric.s reference: there is no file"),
    ],
)
def test_an_opponent_whose_marks_could_not_be_fair_is_refused(night, write, source, more, top, cause):
    marking = own(more, top)
    write("secret.py", source)
    with pytest.raises(InputError, match=cause):
        grade_folder(night(), BOOK, marking)


def test_an_opponent_that_crashes_against_one_bot_holds_only_that_mark(night, write):
    marking = own("full = 50")
    write("secret.py", "def move(view):\n    return 1 / 0 if view.theirs[-20:] == ['spock'] * 20 else 'rock'")
    write("ada.py", PAPER), write("zoe.py", PAPER.replace("paper", "spock"))
    folder = arena.run(
        bots=["ada.py", "zoe.py"], game="rpsls", rounds=100, repetitions=1, jobs=1, progress=False
    ).folder
    graded = grade_folder(folder, BOOK, marking)
    assert (graded.content, graded.is_settled) == (b"ID,Grade\nada,100\nzoe,\n", False)
    assert 'bot "secret" forfeited a match (secret.py, line 2: ZeroDivisionError' in held(graded)["zoe"]
    assert grades(grade_folder(folder, BOOK, marking, overrides="ID,grade\nzoe,70")) == [100, 70]


def test_an_opponent_that_crashes_where_full_marks_are_measured_holds_every_mark(night, write):
    marking = own("full = 90")
    write(
        "secret.py", "def move(view):\n    return 1 / 0 if view.round == 99 and 'scissors' in view.theirs else 'rock'"
    )
    assert held(grade_folder(night(), BOOK, marking)).keys() == {"ada", "zoe"}


def test_an_installed_opponent_whose_params_make_it_forfeit_holds_the_marks_too(night):
    marking = rubric('[[opponent]]\nbot = "constant"\nparams = { gesture = "fish" }\nmarks = 60')
    assert '"constant(gesture=fish)" forfeited' in held(grade_folder(night(), BOOK, marking))["ada"]


def test_feedback_shows_nothing_of_a_hidden_opponent_even_through_a_bots_own_error(night):
    spy = "def move(view):\n    if view.round == 9:\n        raise ValueError('-'.join(view.theirs))\n    return 'rock'"
    marking = own("full = 83.7\nhidden = true\nparams = { TOP_SECRET = 'scissors' }")
    graded = grade_folder(night(zoe=spy), BOOK, marking, with_feedback=True)
    shown = b" ".join(feedback.files(graded.marks, marking, graded.group_marks).values()).decode()
    assert "Against secret at rps" in shown
    assert "zoe.py, line 3: crash" in shown
    assert [word for word in ("TOP_SECRET", "scissors", "83.7") if word in shown] == []


def test_feedback_names_the_easiest_marks_left_and_their_lesson(night):
    marking = rubric('matches = 8\ntaking_part = 40\nopponents = ["puzzle-watcher", "cycle", "puzzle-habit"]')
    graded = grade_folder(night(), BOOK, marking, with_feedback=True, out_of=10)
    page = feedback.page(graded.marks[0], marking)
    assert "The easiest marks left are 2 against puzzle-habit. How it plays: Has a fixed reply" in page
    assert "Lesson 3: Clues" in page
    assert "random play" not in page


BY_HAND = 'missing = "leave"\ntotal = 110\ntaking_part = 40\n[by_hand]\n"TCP Client" = 10'


def test_marks_by_hand_are_added_and_a_missing_one_is_held():
    graded = mark_without_playing(
        {"ada.py": PAPER, "zoe.py": PAPER},
        "ID\nada\nzoe\npat\nkim\n",
        rubric(BY_HAND),
        overrides="ID;tcp client\nada;7,5\nzoe;\npat;10\n",
    )
    assert {mark.person.id: mark.grade for mark in graded.marks} == {"ada": 107.5, "pat": 10}
    assert held(graded) == {"zoe": 'there is no mark for "TCP Client"'}


@pytest.mark.parametrize("cell", ["A", "#DIV/0!", "85%"])
def test_a_mark_by_hand_that_is_no_number_holds_only_its_students_mark(cell):
    overrides = f"ID,TCP Client\nada,{cell}\nzoe,0"
    graded = mark_without_playing({"ada.py": PAPER, "zoe.py": PAPER}, BOOK, rubric(BY_HAND), overrides=overrides)
    assert graded.content == b"ID,Grade\nada,\nzoe,100\n"
    assert held(graded) == {"ada": f'overrides.csv, line 2: the TCP Client "{cell}" is not a number'}


@pytest.mark.parametrize(("cell", "cause"), [("11", "from 0 to 10, not 11"), ("-1", "from 0 to 10")])
def test_a_mark_by_hand_that_cannot_be_right_is_refused(cell, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        mark_without_playing({"ada.py": PAPER}, "ID\nada", rubric(BY_HAND), overrides=f"ID,TCP Client\nada,{cell}")


def test_an_override_for_one_member_says_that_the_rest_of_the_team_is_unchanged():
    files = {"teams": "ID,Team\nada,1\nzoe,1\n", "overrides": "ID,adjust\nada,-5\n"}
    graded = mark_without_playing({"ada.py": PAPER}, BOOK, rubric("total = 100"), **files)
    assert grades(graded) == [95, 100]
    assert any(note.text.endswith("the rest of the team is unchanged: zoe.") for note in graded.notes)


def test_the_best_of_the_bots_in_a_students_own_folder_counts():
    graded = mark_without_playing(
        {"ada/bot.py": ROCK, "ada/mine.py": PAPER, "zoe.py": ROCK}, BOOK, rubric("total = 100")
    )
    assert (grades(graded), graded.unmatched, graded.missing) == ([100, 40], (), ())


def regrade(marking, book=BOOK, **files):
    return grade_folder("night", book, marking, with_feedback=True, replace=files)


def test_a_corrected_file_plays_alone_and_stands_until_it_is_withdrawn(night, write):
    marking = own("full = 90")
    night(zoe=ROCK)
    assert grades(regrade(marking)) == [100, 40]
    graded = regrade(marking, zoe=write("fix.py", "# Better\n" + PAPER))
    assert (grades(graded), graded.unmatched) == ([100, 100], ())
    assert any(note.text.startswith("Played 1 pairing ") for note in graded.notes)
    assert ["your corrected file" in feedback.page(mark, marking) for mark in graded.marks] == [False, True]
    Path("fix.py").unlink()
    assert Path("night/decisions.json").read_text().count('"subject"') == 1
    assert grades(regrade(marking)) == [100, 100]
    assert grades(regrade(marking, zoe=None)) == grades(regrade(marking)) == [100, 40]


def test_a_student_who_sent_nothing_can_be_given_a_file_and_others_keep_their_rank(night, write):
    night(zoe=ROCK)
    marking = rubric('rank = 10\nopponents = "constant"\nmatches = 3')
    graded = regrade(marking, BOOK + "pat\n", pat=write("pat.py", PAPER), ada=write("fix.py", ROCK))
    assert (grades(graded), graded.missing) == ([50, 40, 90], ())


@pytest.mark.parametrize(
    ("student", "source", "cause"),
    [
        ("kim", PAPER, "has no such ID"),
        ("zoe", "def move(view:", "can.t be graded for zoe: .*SyntaxError"),
        ("zoe", "import nowhere\n" + PAPER, "can.t be graded for zoe: .*nowhere"),
        ("zoe", "import arena_house.markov\n" + PAPER, "imports a house bot"),
    ],
)
def test_a_corrected_file_that_cannot_be_graded_is_refused(night, write, student, source, cause):
    night()
    with pytest.raises(InputError, match=cause):
        regrade(own("full = 90"), **{student: write("fix.py", source)})


AT_THE_START = """import importlib
bot = importlib.import_module('arena_' + 'house.beat_last')
def move(view):
    return bot.move(view)
"""
IN_A_MATCH = "def move(view):\n    return __import__('esuoh_anera'[::-1] + '.beat_last', fromlist='m').move(view)"


def test_a_house_import_fails_when_the_bot_runs_unless_it_is_allowed(night):
    folder = night(AT_THE_START, IN_A_MATCH)
    assert grades(grade_folder(folder, BOOK, own("full = 90", top="allow_house_imports = true"))) == [100, 100]
    graded = grade_folder(folder, BOOK, own("full = 90"), with_feedback=True)
    assert grades(graded) == [0, 0]
    assert "ada.py, line 2: imports a house bot" in graded.rejected[0]
    assert "imports a house bot" in graded.marks[1].evidence.faults[0].fault.message
    assert grade_folder(folder, BOOK, own("full = 90")).notes[-1].text.startswith("The matches were played before")


def test_copies_of_a_house_bot_and_of_a_classmate_are_named_and_keep_their_marks(night):
    copy = (ROOT / "bots/ensemble.py").read_text()
    graded = grade_folder(night(copy, copy.replace("predictor", "guesser")), BOOK, own("full = 80"))
    assert grades(graded) == [100, 100]
    assert "ada closely matches the house bot ensemble" in warnings_in(graded)
    assert "closely match one another (identical apart from names and comments): ada, zoe" in warnings_in(graded)


def test_a_corrected_file_that_an_earlier_release_graded_and_did_not_keep_holds_its_mark(night, write):
    marking = own("full = 90")
    night(zoe=ROCK)
    regrade(marking, zoe=write("fix.py", PAPER))
    Path("night/decisions.json").unlink()
    assert "used the corrected file fix.py" in held(regrade(marking))["zoe"]
    assert grades(regrade(marking, zoe=None)) == grades(regrade(marking)) == [100, 40]


def test_a_student_named_like_an_opponent_changes_nobodys_luck_or_mark(run, write):
    marking = rubric('credit = "smooth"\nmatches = 2\nopponents = ["constant", "markov"]')
    counter = "def move(view):\n    return view.rng.choice(['paper', 'rock']) if view.round % 2 else 'paper'"
    marks = []
    for name in ("markov", "ivan"):
        folder = run(write(f"{name}.py", PAPER), write("zoe.py", counter), game="rps", rounds=200, seed=1).folder
        book = f"ID\n{name}\nzoe\n"
        marks.append(grades(grade_folder(folder, book, marking)))
        marks.append(grades(grade_folder(folder, book, marking, replace={"zoe": write("fix.py", counter)})))
    assert marks == [marks[0]] * 4
