"""`arena replay`."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from arena.cli import options
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.games import MatchRules
    from arena.records import Match


def replay(
    folder: Annotated[Path, Argument(metavar="DIR", help="A results folder.")],
    a: Annotated[str | None, Argument(help="One bot's name; the score is told from its side.")] = None,
    b: Annotated[str | None, Argument(help="The other's.")] = None,
    event: Annotated[str | None, Option(metavar="NAME", help="By default, the first where they met.")] = None,
    repetition: Annotated[int, Option(metavar="R", help="Which of their matches, from 0.")] = 0,
    rerun: Annotated[bool, Option("--rerun", help="Play it again, and show each round's prints.")] = False,
    rounds: Annotated[str | None, Option(metavar="A-B", help="Show only these, as in 400-450.")] = None,
    accept_no_sandbox: options.AcceptNoSandbox = False,
) -> None:
    """Show a stored match round by round."""
    from arena.records import Confinement
    from arena.report.replay_output import show, show_rerun
    from arena.report.terminal import say
    from arena.seat.prints import MOST_ROUNDS
    from arena.store import Reader
    from arena.tournament.replay_one_match import find, play_again

    reader = Reader(folder)
    stored = find(reader, [bot for bot in (a, b) if bot is not None], event, repetition)
    confinement = Confinement(accept_no_sandbox=accept_no_sandbox)
    rules = stored.event.rules
    wanted = _rounds_in(rounds, stored.match.rounds)
    printed = range(wanted.start, min(wanted.stop, wanted.start + MOST_ROUNDS))
    again = play_again(reader, stored, confinement, printed) if rerun or not stored.match.moves else None
    shown = stored.match if again is None else _with_prints(stored.match, again, rules)
    show(rules, stored.names, shown, swapped=a == stored.names[1], wanted=wanted)
    if again and printed != wanted:
        say(f"Prints are shown up to round {printed[-1]}. For later ones, add --rounds {printed.stop}-{wanted[-1]}.")
    if again and not show_rerun(rules, stored.match, again):
        raise Exit(1)


def _rounds_in(text: str | None, rounds: int) -> range:
    if text is None:
        return range(rounds)
    ends = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-\N{EN DASH}]\s*(\d{1,9})\s*)?", text)
    if not (ends and (wanted := range(int(ends[1]), min(int(ends[2] or ends[1]) + 1, rounds)))):
        raise InputError(
            f'--rounds takes a round or two, as in 0-{min(50, rounds - 1)}, from 0 to {rounds - 1}; not "{text}"'
        )
    return wanted


def _with_prints(stored: "Match", again: "Match", rules: "MatchRules") -> "Match":
    """Prints go beside the stored rounds only as far as the two matches are the same."""
    if not stored.moves:
        return again
    first_other = rules.game.first_different_round(stored.moves, again.moves)
    last = stored.rounds if first_other is None else first_other
    a, b = ({at: text for at, text in each.prints_by_round.items() if at <= last} for each in (again.a, again.b))
    return replace(stored, a=replace(stored.a, prints_by_round=a), b=replace(stored.b, prints_by_round=b))
