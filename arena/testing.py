"""Testing a bot against a script of moves, in one call."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from random import Random
from typing import Any

from arena.errors import InputError
from arena.games import IllegalMove, MatchRules
from arena.games.messages import MatchSetup, referee_side
from arena.records import Confinement, Fault, Limits, Rejection
from arena.referee.match_loop import play_matches
from arena.referee.player import ScriptedPlayer
from arena.referee.seating import seated
from arena.sandbox.backends import Sandboxes
from arena.sandbox.builds import command_to_run
from arena.seat import protocol
from arena.tournament.entry_check import why_absent
from arena.tournament.planning import find_one_bot
from arena.tournament.settings import configured
from arena.tournament.settings_files import GameLike, find_game

__all__ = ["BotFault", "Played", "play"]


class BotFault(AssertionError):
    """The bot did something that would have cost it the match, or its entry."""


@dataclass(frozen=True)
class Played:
    """The bot's moves, as they were really made, and what it gained in each round."""

    moves: list[str]
    outcomes: list[int]

    @property
    def score(self) -> int:
        return sum(self.outcomes)


def play(
    bot: object,
    script: Sequence[str | None],
    *,
    game: GameLike = "rpsls",
    seed: int = 0,
    params: Mapping[str, Any] | None = None,
    length: int | None = None,
    scoring: str | None = None,
    **options: Any,
) -> Played:
    """Play a fresh copy of `bot` (a file, a name, a function or a class) against the moves in `script`.

    In a Penney game the script holds the calls that the bot must answer; None has the bot call first, against
    the best reply. `options` are the game's other keys, such as `blind` or `noise`. The bot runs in this process, so
    its prints show and a debugger can stop in it.
    """
    __tracebackhide__ = True
    chosen = configured(find_game(game), options | {"length": length, "scoring": scoring})
    entrant = find_one_bot({"bot": bot, "params": dict(params or {})})
    if isinstance(entrant, Rejection):
        raise BotFault(entrant.reason)

    def follow_script(view: Any) -> str | None:
        move: str | None = script[view.round]
        if move:
            return move
        return None if chosen.simultaneous else chosen.best_reply(view.opponent)

    rules = MatchRules(chosen, len(script), 0)
    match = referee_side(rules, [MatchSetup(f"deal {seed}", [1 if move else 0 for move in script])])
    limits = Limits(trusted=True, confinement=Confinement("native", accept_no_sandbox=True))
    job = protocol.SeatJob(entrant.program, rules, (seed,), limits, match.bot_side)
    with closing(Sandboxes()) as sandbox:
        if not entrant.program.is_python and isinstance(unbuilt := command_to_run(job, sandbox), Fault):
            raise BotFault(f"{unbuilt.summary}\n{unbuilt.traceback}".rstrip())
        with seated([(entrant, job)], sandbox) as ((player,), reports):
            if started := player.start():
                if why := why_absent(entrant, started, chosen):
                    raise InputError(f"{entrant.name} can't play {chosen.name} ({why}); pass another game=")
                script_side = match.bot_side(rules, [(follow_script, Random())])
                try:
                    play_matches(match, player, ScriptedPlayer(script_side))
                except IllegalMove as error:
                    raise InputError(f"the script holds {error.returned}; {error.advice}") from None
    fault = reports[0].fault
    rounds = chosen.unpack(match.completed()[0].moves)
    if fault:
        raise BotFault(f"{fault.kind} in round {len(rounds)}: {fault.summary}\n{fault.traceback}".rstrip())
    return Played([r.a for r in rounds], [r.outcome for r in rounds])
