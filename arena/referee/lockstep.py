"""Playing some matches of one or more fixtures at once, with a seat for each bot on each side."""

from collections.abc import Sequence
from dataclasses import replace

from arena.games import Round
from arena.games.messages import RefereeSide, referee_side
from arena.records import Fixture, Match
from arena.referee.match_loop import play_matches
from arena.referee.player import Player
from arena.referee.program_player import ProgramPlayer
from arena.referee.sandboxed_player import SandboxedPlayer
from arena.referee.seating import AnyPlayer, seated
from arena.referee.several_seats import SeveralSeats
from arena.referee.start_and_end import job_of, scored, setups_of
from arena.sandbox.interface import Sandbox

_Seat = tuple[str, str]
"""A side, "a" or "b", and the name of a bot."""


def play_in_lockstep(
    fixtures: Sequence[Fixture], repetitions: Sequence[int], sandbox: Sandbox, measured: bool = False
) -> list[list[Match]]:
    """Those matches of each fixture. A fault ends them all, and is in the report of each match of that seat."""
    rules = fixtures[0].rules
    setups = setups_of(fixtures, repetitions)
    matches = referee_side(rules, setups)
    seats = _seats(fixtures)
    jobs = [
        job_of(side, [fixtures[at] for at in own], repetitions, matches.bot_side) for (side, _), own in seats.items()
    ]
    with seated(jobs, sandbox, measured) as (players, reports):
        started = [player.start() for player in players]
        if all(started):
            _play_started(matches, dict(zip(seats, players, strict=True)), seats, len(repetitions))
    found_excess = any(isinstance(player, SandboxedPlayer) and player.clock.found_excess for player in players)
    if found_excess and len(setups) == 1 and not measured:
        # The clock looks only now and then, so the round in which it noticed depends on the machine's speed.
        return play_in_lockstep(fixtures, repetitions, sandbox, measured=True)
    shares = {
        seat: replace(report, seconds=report.seconds / (len(seats[seat]) * len(repetitions)))
        for seat, report in zip(seats, reports, strict=True)
    }
    completed = iter(matches.completed())
    return [
        [scored(rules, r, next(completed), shares["a", f.a.name], shares["b", f.b.name]) for r in repetitions]
        for f in fixtures
    ]


def _seats(fixtures: Sequence[Fixture]) -> dict[_Seat, list[int]]:
    """The positions of each seat's fixtures."""
    seats: dict[_Seat, list[int]] = {}
    for at, fixture in enumerate(fixtures):
        seats.setdefault(("a", fixture.a.name), []).append(at)
    for at, fixture in enumerate(fixtures):
        seats.setdefault(("b", fixture.b.name), []).append(at)
    return seats


def _play_started(
    matches: RefereeSide, players: dict[_Seat, AnyPlayer], seats: dict[_Seat, list[int]], repetitions: int
) -> None:
    def as_one_player(side: str) -> Player:
        own = [(players[seat], fixtures) for seat, fixtures in seats.items() if seat[0] == side]
        return SeveralSeats(matches, own, repetitions) if len(own) > 1 else own[0][0]

    a, b = as_one_player("a"), as_one_player("b")
    if len(players) == 2 and repetitions == 1:
        if play_matches(matches, a, b):
            _tell_programs_the_end(matches, a, b)
        return
    if play_matches(matches, a, b):
        for player in players.values():
            player.finish()


def _tell_programs_the_end(matches: RefereeSide, a: Player, b: Player) -> None:
    for side, player in enumerate((a, b)):
        if isinstance(player, ProgramPlayer):
            position_a, position_b, outcome, deal = matches.last_round()
            last = Round(matches.game.moves[position_a], matches.game.moves[position_b], deal, outcome)
            player.tell_the_end((last.swapped() if side else last)[:4])
