"""Lateness from a deadline. Nothing is played, and every bot earns 100."""

import hashlib
from pathlib import Path

import pytest
from dulwich import porcelain
from dulwich.objects import Commit, Tree
from grading_calls import by_id, held, mark_folder, mark_without_playing, results_of

import arena
from arena.errors import InputError
from arena.grading import feedback
from arena.grading.rubric import Rubric
from arena.store import Reader

PAPER = "def move(view):\r\n    return 'paper'\r\n"
DEADLINE = "2026-03-02T17:00:00"
BY_THE_DAY = Rubric(late_penalty=1, late_penalty_per_day=10)
BOOK = "Username,Name\nada,Ada Ames\n"


def blackboard(time):
    return {f"Bots_ada_attempt_{time}_bot.py": PAPER}


def gradescope(time):
    metadata = f"submission_1:\n  :submitters:\n  - :sid: ada\n  :created_at: {time}\n"
    return {"submission_1/bot.py": PAPER, "submission_metadata.yml": metadata}


def brightspace(time):
    return {f"77-900 - Ada Ames - {time} - bot.py": PAPER}


@pytest.mark.parametrize(
    ("files", "grade"),
    [
        (blackboard("2026-03-02-16-59-59"), 100),
        (blackboard("2026-03-02-17-00-59"), 100),
        (blackboard("2026-03-02-17-01-00"), 89),
        (blackboard("2026-03-03-17-00-00"), 89),
        (blackboard("2026-03-03-17-01-00"), 79),
        (blackboard("2026-04-30-00-00-00"), 0),
        (blackboard("2026-03-01-09-00-00") | {"Bots_ada_attempt_2026-03-09-09-00-00_report.pdf": "%PDF"}, 100),
        (brightspace("Mar 2, 2026 500 PM"), 100),
        (brightspace("4 March, 2026 1201 AM"), 79),
        (gradescope("2026-03-02 16:30:00.123456000 -08:00"), 100),
        (gradescope("2026-03-02 17:30:00.000000000 Z"), 89),
        ({"amesada_1_1_bot.py": PAPER}, 100),
    ],
)
def test_each_day_or_part_of_one_costs_marks(files, grade):
    book = "Username,Name,ID\nada,Ada Ames,1\n"
    assert list(by_id(mark_without_playing(files, book, BY_THE_DAY, DEADLINE)).values()) == [grade]


def test_a_deadline_with_a_time_zone_is_compared_with_times_that_have_one():
    files = gradescope("2026-03-02 16:30:00 -08:00")
    assert by_id(mark_without_playing(files, BOOK, BY_THE_DAY, DEADLINE + "+00:00")) == {"ada": 89}


@pytest.mark.parametrize(
    ("files", "deadline", "cause"),
    [
        ({"ada.py": PAPER}, DEADLINE, "nothing says when"),
        ({"amesada_LATE_1_1_bot.py": PAPER}, DEADLINE, "doesn't say by how many days"),
        (brightspace("2026. 3. 2. 오후 905"), DEADLINE, "nothing says when"),
        (blackboard("2026-03-02-12-00-00"), DEADLINE + "+01:00", "has a time zone"),
        (blackboard("2026-03-02-12-00-00"), "", "has no deadline"),
    ],
)
def test_a_mark_is_held_until_the_teacher_says_how_late_it_was(files, deadline, cause):
    book = "Username,Name,ID\nada,Ada Ames,1\n"
    (reason,) = held(mark_without_playing(files, book, BY_THE_DAY, deadline)).values()
    assert cause in reason
    for late, grade in (("3", 69), ("waived", 100)):
        graded = mark_without_playing(files, book, BY_THE_DAY, deadline, overrides=f"Username,late\nada,{late}")
        assert list(by_id(graded).values()) == [grade]


def test_a_doubt_that_could_change_no_mark_holds_none():
    far_from_it = blackboard("2026-02-20-12-00-00")
    assert by_id(mark_without_playing(far_from_it, BOOK, BY_THE_DAY, DEADLINE + "+01:00")) == {"ada": 100}
    assert by_id(mark_without_playing({"ada.py": PAPER}, BOOK, Rubric(), DEADLINE)) == {"ada": 100}


@pytest.mark.parametrize(("phrase", "grade"), [("5 mins 2 secs late", 89), ("2 days 3 hours late", 69)])
def test_moodles_status_gives_the_days(phrase, grade):
    book = f"Identifier,Full name,Status,Grade\nParticipant 1,Ada,Submitted for grading - {phrase},\n"
    graded = mark_without_playing({"Ada_1_assignsubmission_file/a.py": PAPER}, book, BY_THE_DAY, DEADLINE)
    assert by_id(graded) == {"1": grade}


def clone(folder, committed):
    """Its one commit was made at this time, five hours behind UTC."""
    Path(folder).mkdir(parents=True)
    Path(folder, "bot.py").write_text(PAPER)
    with porcelain.init(folder) as repository:
        commit = Commit()
        commit.tree = Tree().id
        commit.author = commit.committer = b"A <a@example.org>"
        commit.author_time = commit.commit_time = committed
        commit.author_timezone = commit.commit_timezone = -5 * 3600
        commit.message = b"Done"
        repository.object_store.add_objects([(Tree(), None), (commit, None)])
        repository.refs[b"HEAD"] = commit.id


def test_a_clones_last_commit_is_when_it_was_handed_in():
    at_the_deadline = 1772488800  # 2026-03-02 22:00 UTC
    clone("class/cs-bots-ada", at_the_deadline)
    clone("class/cs-bots-bo", at_the_deadline + 60)
    clone("class/cs-bots-cy", at_the_deadline)
    Path("class/cs-bots-cy/.git/HEAD").write_text("damaged")
    graded = mark_folder(results_of(Path("class"), DEADLINE), "username\nada\nbo\ncy\n", BY_THE_DAY)
    assert (by_id(graded), held(graded).keys()) == ({"ada": 100, "bo": 89}, {"cy"})


def test_feedback_names_the_file_when_it_came_and_its_hash():
    (mark,) = mark_without_playing(blackboard("2026-03-03-09-05-00"), BOOK, BY_THE_DAY, DEADLINE).marks
    page = feedback.page(mark, BY_THE_DAY)
    as_handed_in = hashlib.sha256(PAPER.encode()).hexdigest()
    for text in ("Bots_ada_attempt_2026-03-03-09-05-00_bot.py", "Tue 03 Mar 2026, 09:05", as_handed_in, "1 day late"):
        assert text in page


def test_a_deadline_that_is_moved_after_the_run_needs_no_match_played_again(write):
    for deadline in (DEADLINE, "2026-03-09T17:00:00"):
        file = write("t.toml", f'game = "rps"\nrounds = 5\nseed = 1\nbots = ["cycle", "random"]\ndeadline = {deadline}')
        arena.run(file, out="night", jobs=1, progress=False)
        assert Reader(Path("night")).tournament.deadline == deadline


@pytest.mark.parametrize("deadline", ["2026-03-02", "17:00:00", "1772488800", '"Friday"', "0226-03-02T17:00:00"])
def test_a_deadline_needs_a_date_and_a_time(write, deadline):
    with pytest.raises(InputError, match="deadline should be a date and a time"):
        arena.run(write("t.toml", f'game = "rps"\ndeadline = {deadline}'))
