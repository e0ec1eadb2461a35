"""`arena play`."""

from typing import Annotated

from typer import Argument, Exit, Option

from arena.cli import options
from arena.cli.run import INTERRUPTED
from arena.errors import InputError


def play(
    bot: Annotated[str | None, Argument(help="A bot's name or file; markov or counter-sequence by default.")] = None,
    game: options.Game = None,
    best_of: Annotated[int | None, Option(metavar="N", help="First to a majority of N rounds; 3 by default.")] = None,
    rounds: Annotated[int | None, Option(metavar="N", help="Play this many rounds instead.")] = None,
    length: options.Length = None,
    scoring: options.Scoring = None,
    seed: options.Seed = None,
    connect: Annotated[str | None, Option(metavar="HOST:PORT", help="Play people, at this server's TCP port.")] = None,
    name: Annotated[str | None, Option(metavar="TEXT", help="With --connect: what the others see you as.")] = None,
    players: Annotated[int | None, Option(metavar="N", help="With --connect: the table's size; 2 by default.")] = None,
    blind: options.Blind = None,
    heads: options.Heads = None,
    hints: options.Hints = None,
    noise: options.Noise = None,
    accept_no_sandbox: options.AcceptNoSandbox = False,
) -> None:
    """Play a match yourself, against a bot or against other people."""
    from arena.report.terminal import say

    wishes: dict[str, object] = {"best_of": best_of, "rounds": rounds, "players": players}
    wishes |= {"length": length, "scoring": scoring, "blind": blind, "heads": heads, "hints": hints, "noise": noise}
    if connect is None and (name is not None or players is not None):
        raise InputError("--name and --players are for playing people; add --connect HOST:PORT")
    if connect is not None and (bot is not None or seed is not None):
        raise InputError("--connect plays other people, so it takes no bot and no --seed; leave one or the other out")
    try:
        if connect is None:
            from arena.play.against_bot import play_against_bot

            play_against_bot(bot, game, wishes, seed, accept_no_sandbox)
        else:
            from arena.play.tcp_client import play_over_tcp

            play_over_tcp(connect, name or "", game, wishes)
    except KeyboardInterrupt:
        say()
        say("You left the match. Thanks for playing.")
        raise Exit(INTERRUPTED) from None
