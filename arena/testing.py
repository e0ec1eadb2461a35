"""Testing a bot against a script of moves, in one call."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from arena import plugins
from arena.errors import InputError
from arena.formats import IllegalMove
from arena.games import CallingGame, HandGame, MatchRules, Round, RulesError
from arena.records import Entrant, Limits, Rejection
from arena.referee.trusted import TrustedPlayer
from arena.seat import wire
from arena.seat.moves import read_call, read_gesture
from arena.tournament.admission import why_absent
from arena.tournament.files import find_game
from arena.tournament.planning import only_bot

__all__ = ["BotFault", "Played", "play"]


class BotFault(AssertionError):
    """The bot did something that would have cost it the match, or its entry."""


@dataclass(frozen=True)
class Played:
    """The bot's moves, and +1, 0 or -1 for each round."""

    moves: list[str]
    outcomes: list[int]

    @property
    def score(self) -> int:
        return sum(self.outcomes)


def play(
    bot: object,
    script: Sequence[str | None],
    *,
    game: str | os.PathLike[str] = "rpsls",
    seed: int = 0,
    params: Mapping[str, Any] | None = None,
    length: int | None = None,
    scoring: str | None = None,
) -> Played:
    """Play a fresh copy of `bot` (a file, a name, a function or a class) against the moves in `script`.

    In a Penney game the script holds the calls that the bot must answer; None has the bot call first, against
    the best reply. The bot runs in this process, so its prints show and a debugger can stop in it.
    """
    __tracebackhide__ = True
    rules = find_game(os.fspath(game), Path(), plugins.discover().games)
    options: dict[str, Any] = {k: v for k, v in {"length": length, "scoring": scoring}.items() if v is not None}
    if unknown := options.keys() - set(rules.options):
        raise InputError(f"{rules.name} has no {unknown.pop()}")
    if isinstance(entrant := only_bot({"bot": bot, "params": dict(params or {})}), Rejection):
        raise BotFault(entrant.reason)
    try:
        rules = replace(rules, **options)
        seating = wire.Seating(entrant.program, MatchRules(rules, len(script), 0), (seed,), Limits(trusted=True))
        player = TrustedPlayer(seating, entrant.origin.place)
        try:
            rounds = _rounds(player, entrant, rules, script, Random(f"deal {seed}"))
        finally:
            fault = player.leave().fault
    except RulesError as error:
        raise InputError(str(error)) from None
    except IllegalMove as error:
        raise InputError(f"the script {str(error).replace('returned', 'holds', 1)}") from None
    if fault:
        raise BotFault(f"{fault.kind} in round {len(rounds)}: {fault.summary}\n{fault.traceback}".rstrip())
    return Played([r.a for r in rounds], [r.outcome for r in rounds])


def _rounds(
    player: TrustedPlayer, entrant: Entrant, game: HandGame | CallingGame, script: Sequence[str | None], rng: Random
) -> list[Round]:
    if (started := player.start()) is None:
        return []
    if why := why_absent(entrant, started, game):
        raise InputError(f"{entrant.name} can't play {game.name} ({why}); pass another game=")
    rounds: list[Round] = []
    for scripted in script:
        last = rounds[-1] if rounds else None
        if isinstance(game, HandGame):
            played = _throw(player, game, last, read_gesture(scripted, game))
        else:
            played = _call(player, game, last, scripted and read_call(scripted, game, None), rng)
        if played is None:
            break
        rounds.append(played)
    return rounds


def _throw(player: TrustedPlayer, game: HandGame, last: Round | None, theirs: str) -> Round | None:
    player.send(bytes([game.gestures.index(last.b) if last else 0]))
    if (reply := player.receive()) is None:
        return None
    return Round(mine := game.gestures[reply[0]], theirs, "", game.outcome(mine, theirs))


def _call(
    player: TrustedPlayer, game: CallingGame, last: Round | None, theirs: str | None, rng: Random
) -> Round | None:
    facing, before = (game.calls.index(call) if call else wire.NO_CALL for call in (theirs, last and last.b))
    player.send(wire.CALL_REQUEST.pack(facing, before, last.outcome if last else 0))
    if (reply := player.receive()) is None:
        return None
    mine = game.calls[wire.CALL.unpack(reply)[0]]
    theirs = theirs or game.best_reply(mine)
    return Round(mine, theirs, deal := game.deal(rng, mine, theirs), game.outcome(mine, theirs, deal))
