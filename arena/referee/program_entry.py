"""The check that a program can be built and run here, and of which kinds of game it answers."""

from contextlib import suppress
from dataclasses import replace

from arena.games import Game, IllegalMove, MatchRules, built_in
from arena.languages import LANGUAGES
from arena.records import BotReport, Entrant, Fault, FaultKind
from arena.referee import protocol_lines
from arena.referee.program_player import ProgramPlayer
from arena.referee.seating import seated
from arena.sandbox.builds import cannot_work_here, command_to_run, with_the_starter
from arena.sandbox.interface import Sandbox
from arena.seat.protocol import SeatJob, Started
from arena.text import shorten


def start_program(entrant: Entrant, job: SeatJob, sandbox: Sandbox) -> tuple[Started | None, BotReport]:
    """It is asked for a throw and a call, in both orders. It sits out a kind of game only if it plainly ignores it.

    Whatever else is wrong with it is left for its matches to show.
    """
    command = command_to_run(job, sandbox)
    if isinstance(command, Fault):
        return None, BotReport(command)
    hand, penney = _game("rpsls"), _game("penney")
    one, report = _answers(entrant, job, [hand, penney], sandbox)
    other, _ = _answers(entrant, job, [penney, hand], sandbox)
    if not (one or other):
        language = LANGUAGES.get(job.program.language)
        if language is None and report.prints.strip():
            return None, _failed_command(job, report)
        if language:
            of_the_starter, report = _answers(entrant, with_the_starter(job, language), [hand], sandbox)
            if not of_the_starter:
                return None, BotReport(cannot_work_here(job.program, language, report.prints))
    functions: tuple[str, ...] = (hand.function, penney.function)
    if len(one) == len(other) == 1 and _is_a_move(one[0], penney) == _is_a_move(other[0], penney):
        functions = (penney.function,) if _is_a_move(one[0], penney) else (hand.function,)
    return Started(functions, job.program.entry), BotReport()


def _failed_command(job: SeatJob, report: BotReport) -> BotReport:
    """A command has no starter to be compared with, so its own last words must explain it."""
    said = shorten(report.prints.strip().rpartition("\n")[2], 200)
    return replace(report, fault=Fault(FaultKind.EXIT, f"gave no answer, and printed: {said}", job.program.main))


def _game(name: str) -> Game:
    game = built_in(name)
    assert game
    return game


def _answers(entrant: Entrant, job: SeatJob, games: list[Game], sandbox: Sandbox) -> tuple[list[str], BotReport]:
    """The lines that it writes, given a prompt of each game and then the end of its input."""
    job = replace(job, rules=MatchRules.fixed(games[0]))
    with seated([(entrant, job)], sandbox) as ((player,), reports):
        assert isinstance(player, ProgramPlayer)
        player.start()
        later = [*(protocol_lines.prompt(game, None) for game in games[1:]), protocol_lines.end("draw")]
        lines = player.answers_to(player.lines.before_a_move(None, None) + protocol_lines.as_bytes(later))
    return [line.decode(errors="replace") for line in lines], reports[0]


def _is_a_move(line: str, game: Game) -> bool:
    with suppress(IllegalMove):
        return bool(game.read_move(line))
    return False
