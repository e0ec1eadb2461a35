"""A league with bots in other languages."""

import sys

import pytest
from programs import doing, line_of, needs
from visitors import add_students, check_all, enter, play_night

import arena

pytestmark = [needs("c"), pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a program has no sandbox")]


def test_an_uploaded_program_is_checked_and_plays_on_the_night(league, site):
    enter(league, Ada="rock")
    ((student, token),) = add_students(league, [("900", "Bo")])
    broken = doing("c", "return gestures[1]")
    league.commands.submit(student.number, "bot.c", broken.encode())
    check_all(league)
    assert f"bot.c, line {line_of('gestures[1]', broken)}: does not compile" in site.get(f"/s/{token}").text
    league.commands.submit(student.number, "bot.c", doing("c", "return gestures[1];").encode())
    night = league.nights.current()
    play_night(league)
    results = arena.load(night.folder)
    assert set(results.event(results.event_names[0]).rounds("Bo", "Ada")["move"]) == {"paper"}
