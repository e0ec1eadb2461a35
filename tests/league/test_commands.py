"""The organiser's commands, with no server and no match played."""

from pathlib import Path

import pytest
from visitors import add_students

from arena.league.league import League
from arena.league.nights.store import State
from arena.league.refusals import Refusal

HOUR = 3600


@pytest.fixture
def ada(league):
    ((student, _),) = add_students(league, [("1", "Ada")])
    return student.number


def enter_a_bot(league, student):
    version = league.commands.submit(student, "bot.py", b"def move(view):\n    return 'rock'")
    league.versions.record(league.versions.claim(1), True, "passed", "", 0)
    return version


def set_deadline(league, deadline):
    night = league.nights.current()
    league.commands.arrange(night.name, deadline, night.settings)


def test_an_extension_lets_a_late_version_play_and_freezes_the_night_again(league, ada, clock):
    enter_a_bot(league, ada)
    set_deadline(league, clock.now() - HOUR)
    league.nights.move((State.OPEN,), State.READY)
    assert league.versions.playing(league.nights.current()) == {}

    league.commands.extend(ada, clock.now() + HOUR)
    night = league.nights.current()
    assert list(league.versions.playing(night)) == [ada]
    assert night.state == State.FREEZING


def test_an_extension_that_changes_no_entry_leaves_the_freeze_alone(league, ada, clock):
    enter_a_bot(league, ada)
    league.nights.move((State.OPEN,), State.READY)
    league.commands.extend(ada, clock.now() + HOUR)
    assert league.nights.current().state == State.READY


def test_a_started_night_gives_no_extension(league, ada, clock):
    league.nights.move((State.OPEN,), State.RUNNING)
    with pytest.raises(Refusal, match="has started"):
        league.commands.extend(ada, clock.now() + HOUR)


def test_only_a_running_night_can_be_paused(league):
    with pytest.raises(Refusal):
        league.commands.pause()
    league.nights.move((State.OPEN,), State.RUNNING)
    league.commands.pause()
    assert league.nights.current().state == State.PAUSED


def test_a_change_of_mind_about_house_imports_has_every_version_checked_again(league, ada):
    enter_a_bot(league, ada)
    league.commands.set_policy(pseudonyms=True, best_nights=None)
    assert not league.versions.waiting()
    league.commands.set_policy(pseudonyms=True, best_nights=None, house_imports=True)
    assert league.versions.waiting()


def test_nothing_can_be_carried_over_to_the_first_night(league):
    with pytest.raises(Refusal, match="after the first"):
        league.commands.carry_over()


def test_leaving_the_organisers_file_holds_for_later_nights_too(league, write):
    own = Path(write("own.toml", 'game = "rps7"\nrounds = 33'))
    league = League(league.database, league.server_options, own)
    assert league.nights.current().settings.values.rounds == 33

    league.commands.use_the_form()
    league.nights.move((State.OPEN,), State.FINISHED)
    league.commands.open_next(carry_over=False)
    settings = league.nights.current().settings
    assert (settings.file, settings.values.game) == ("", "rps7")
    assert settings.values.rounds != 33


def test_a_folder_in_which_matches_were_played_is_set_aside_and_never_deleted(league, run):
    for times in (1, 2):
        night = league.nights.current()
        run("cycle", "random", rounds=5, trusted=True, out=night.folder)
        league.nights.move((State.OPEN,), State.FINISHED)
        league.commands.discard()
        assert not night.folder.exists()
        assert Path(f"data/discarded/{night.folder.name}-{times}/arena.db").is_file()
