"""`arena replay`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from arena.cli import options


def replay(
    folder: Annotated[Path, Argument(metavar="DIR", help="A results folder.")],
    a: Annotated[str | None, Argument(help="One bot's name; the score is told from its side.")] = None,
    b: Annotated[str | None, Argument(help="The other's.")] = None,
    event: Annotated[str | None, Option(metavar="NAME", help="By default, the first where they met.")] = None,
    repetition: Annotated[int, Option(metavar="R", help="Which of their matches, from 0.")] = 0,
    rerun: Annotated[bool, Option("--rerun", help="Also play it again from the frozen sources, with prints.")] = False,
    accept_no_sandbox: options.AcceptNoSandbox = False,
) -> None:
    """Show a stored match round by round."""
    from arena.records import Confinement
    from arena.report.replay_output import show, show_rerun
    from arena.store import Reader
    from arena.tournament.replay_one_match import find, play_again

    reader = Reader(folder)
    stored = find(reader, [bot for bot in (a, b) if bot is not None], event, repetition)
    confinement = Confinement(accept_no_sandbox=accept_no_sandbox)
    again = play_again(reader, stored, confinement) if rerun or not stored.match.moves else None
    shown = stored.match if stored.match.moves or again is None else again
    show(stored.event.rules, stored.names, shown, swapped=a == stored.names[1])
    if again and not show_rerun(stored.event.rules, stored.names, stored.match, again):
        raise Exit(1)
