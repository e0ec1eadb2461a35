from random import Random

import pytest

from arena.errors import InputError
from arena.games.typed_input import read_move
from arena.play.table import Forfeit, Table
from arena.play.table_settings import public_game
from arena.play.tcp_protocol import read_terms


def table_of(text):
    terms = read_terms(text)
    return Table(terms.rules, terms.players, Random(1))


def throw(table, moves):
    for seat, move in zip(table.awaited, moves.split(), strict=True):
        table.play(seat, move)


def verdicts(table):
    return [table.verdict(seat) for seat in range(len(table.wins))]


def test_a_best_of_three_replays_ties_and_stops_at_two_wins():
    table = table_of("rpsls")
    for moves in ("spock rock", "paper paper", "paper lizard"):
        throw(table, moves)
    assert not table.over
    throw(table, "scissors lizard")
    stories = ["Spock vaporizes rock", "Both throw paper", "Lizard eats paper", "Scissors decapitates lizard"]
    assert [event.stories[0] for event in table.events] == stories
    assert (table.over, table.wins, verdicts(table)) == (True, [2, 1], ["win", "lose"])


def test_a_tie_counts_towards_a_fixed_number_of_rounds():
    table = table_of("rps rounds=3")
    for moves in ("rock rock", "rock paper", "rock scissors"):
        throw(table, moves)
    assert (table.over, verdicts(table)) == (True, ["draw", "draw"])


@pytest.mark.parametrize("players", [2, 3])
def test_endless_ties_end_in_a_draw_after_twenty_replays_a_round(players):
    table = table_of(f"rps best-of=1 players={players}")
    while not table.over:
        throw(table, "rock " * players)
    assert (len(table.events), verdicts(table)) == (21, ["draw"] * players)


def test_a_throw_is_hidden_and_final_until_all_are_in():
    table = table_of("rps players=3")
    table.play(0, "rock")
    table.play(1, "paper")
    assert (table.events, table.facing, table.held(2)) == ([], None, None)
    with pytest.raises(InputError, match="can't be changed"):
        table.play(0, "scissors")


def test_those_level_at_the_top_throw_again_and_the_rest_sit_out():
    table = table_of("rpsls players=4 best-of=1")
    # Each rock beats lizard; lizard beats paper; paper beats both rocks.
    throw(table, "rock rock lizard paper")
    assert verdicts(table) == ["lose", "lose", "lose", "win"]
    table = table_of("rps players=4 best-of=1")
    throw(table, "rock paper rock paper")
    assert table.awaited == [1, 3]
    throw(table, "scissors rock")
    assert [table.events[-1].verdict(seat) for seat in range(4)] == ["out", "lose", "out", "win"]


def test_a_larger_table_plays_on_and_never_sees_a_leavers_throw():
    table = table_of("rps players=3")
    table.play(0, "paper")
    table.play(1, "rock")
    table.forfeit([0], "left")
    table.play(2, "scissors")
    assert table.events[0] == Forfeit(0, "left")
    assert (table.events[1].moves, table.wins, table.awaited) == ((None, "rock", "scissors"), [0, 1, 0], [1, 2])


@pytest.mark.parametrize(("leaving", "wins"), [([0], [0, 1, 0, 0]), ([0, 1], [0, 0, 0, 0])])
def test_leaving_a_tie_break_gives_the_round_to_the_other_or_else_restarts_it(leaving, wins):
    table = table_of("rps players=4")
    throw(table, "paper paper rock rock")
    table.forfeit(leaving, "left")
    assert (table.wins, table.awaited) == (wins, [seat for seat in range(4) if seat not in leaving])


@pytest.mark.parametrize(("leaving", "expected"), [([0], ["lose", "win"]), ([0, 1], ["lose", "lose"])])
def test_a_forfeit_loses_whatever_the_score(leaving, expected):
    table = table_of("rps")
    throw(table, "paper rock")
    table.forfeit(leaving, "left")
    assert (table.over, verdicts(table)) == (True, expected)


def test_penney_callers_alternate_and_the_second_sees_the_first_call_but_may_not_repeat_it():
    table = table_of("penney rounds=2")
    with pytest.raises(InputError, match="not your turn"):
        table.play(1, "TTT")
    table.play(0, "h h t")
    assert table.facing == "HHT"
    with pytest.raises(InputError, match="opponent's call"):
        table.play(1, "HHT")
    table.play(1, "thh")
    assert table.wins == {"HHT": [1, 0], "THH": [0, 1]}[table.events[0].deal[-3:]]
    assert (table.awaited, table.facing) == ([1], None)


@pytest.mark.parametrize(("typed", "meant"), [(" ROCK ", "rock"), ("5", "spock"), ("sc", "scissors"), ("l", "lizard")])
def test_a_gesture_is_read_by_name_number_or_start(typed, meant):
    assert read_move(typed, public_game("rpsls")) == meant


@pytest.mark.parametrize("typed", ["s", "", "0", "6", "rocket", "²", "9" * 5000])
def test_an_unclear_gesture_is_refused(typed):
    with pytest.raises(InputError):
        read_move(typed, public_game("rpsls"))


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ("rps best-of=4", "odd"),
        ("rps best of 3 rounds 3", "either"),
        ("rps players=1", "from 2 to 100"),
        ("penney players=3", "two players"),
        ("rps length=3", "Penney games"),
        ("penney length=11", "from 2 to 10"),
        ("rps4", "odd number"),
        ("rules.txt", "unknown game"),
        ("rps 5", "unknown setting"),
        ("rps rounds", "should be a number"),
    ],
)
def test_impossible_terms_are_explained(asked, cause):
    with pytest.raises(InputError, match=cause):
        read_terms(asked)
