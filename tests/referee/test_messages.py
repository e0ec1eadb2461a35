"""The match loop and both kinds of messages, with no process: the bots here are functions and scripts of bytes."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.games import MatchRules, built_in
from arena.games.messages import MatchSetup, RefereeSide, referee_side
from arena.referee.match_loop import play_matches
from arena.referee.player import GARBLED

RPS, PENNEY = built_in("rps"), built_in("penney")


class Player:
    def __init__(self, answer):
        self.answer, self.requests, self.fault = answer, [], None

    def send(self, request):
        self.requests.append(request)

    def receive(self):
        return self.answer(self.requests[-1])

    def accuse(self, fault):
        self.fault = fault


def replying(*replies):
    waiting = iter(replies)
    return Player(lambda request: next(waiting))


def setups(width):
    return [MatchSetup(seed, (seed % 2, 1 - seed % 2)) for seed in range(width)]


def wanderer(view):
    free = [move for move in getattr(view, "gestures", PENNEY.calls) if move != getattr(view, "opponent", None)]
    return view.theirs[-1] if view.score > 0 and view.theirs[-1] in free else view.rng.choice(free)


def completed(side, rules, seeds):
    bots = [side.bot_side(rules, [(wanderer, Random(f"{role} {seed}")) for seed in seeds]) for role in "ab"]
    play_matches(side, *(Player(bot.answer) for bot in bots))
    return side.completed()


@given(st.integers(0, 12), st.integers(1, 5))
def test_the_fast_path_plays_what_the_general_messages_do(rounds, width):
    rules = MatchRules(RPS, rounds, 0)
    expected = completed(RefereeSide(rules, setups(width)), rules, range(width))
    assert completed(referee_side(rules, setups(width)), rules, range(width)) == expected


@pytest.mark.parametrize("rules", [MatchRules(PENNEY, 7, 0), MatchRules.best(PENNEY, 5), MatchRules.best(RPS, 3)])
def test_matches_in_lockstep_go_as_they_do_alone_even_when_they_end_apart(rules):
    alone = [completed(RefereeSide(rules, [setup]), rules, [setup.seed])[0] for setup in setups(6)]
    assert completed(RefereeSide(rules, setups(6)), rules, range(6)) == alone


def test_only_the_side_that_sent_no_move_is_accused_and_earlier_rounds_stand():
    a, b = replying(b"\1", b"\1"), replying(b"\0", b"\3")
    play_matches(side := referee_side(MatchRules(RPS, 5, 0), setups(1)), a, b)
    (played,) = side.completed()
    assert (a.fault, b.fault, played.rounds, played.wins, played.score) == (None, GARBLED, 1, 1, 1)


@pytest.mark.parametrize("forged", [b"\0\2", b"\0\10"], ids=["the opponent's call", "no call at all"])
def test_the_referee_checks_a_call_without_trusting_the_seat(forged):
    a, b = replying(b"\0\2"), replying(forged)
    play_matches(side := referee_side(MatchRules(PENNEY, 5, 0), setups(1)), a, b)
    assert (a.fault, b.fault, side.completed()[0].rounds) == (None, GARBLED, 0)


def test_when_both_move_at_once_both_are_heard_even_if_the_first_has_failed():
    a, b = replying(None), replying(None)
    heard = []
    b.answer = heard.append
    play_matches(referee_side(MatchRules(RPS, 5, 0), setups(1)), a, b)
    assert len(heard) == 1


def test_a_bot_that_is_not_to_move_is_sent_nothing():
    a, b = replying(None), replying()
    play_matches(referee_side(MatchRules(PENNEY, 5, 0), setups(1)), a, b)
    assert (len(a.requests), b.requests) == (1, [])
