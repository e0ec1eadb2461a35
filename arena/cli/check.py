"""`arena check`."""

from typing import Annotated

from typer import Argument, Exit, Option

from arena.cli import options


def check(
    file: Annotated[str, Argument(help="A bot's file, file.py:Name, or the folder or zip to be submitted.")],
    game: options.Game = None,
    tournament: Annotated[str | None, Option(metavar="FILE", help="Use this tournament's games and limits.")] = None,
    rounds: options.Rounds = None,
    length: options.Length = None,
    scoring: options.Scoring = None,
    seed: options.Seed = None,
    move_time: options.MoveTime = None,
) -> None:
    """Try a bot against the ladder of house bots, as a league would run it."""
    from arena.report.checkup import show
    from arena.tournament.checkup import check_up
    from arena.tournament.files import read_tournament
    from arena.tournament.settings import Settings, validated

    given = {"game": game, "rounds": rounds, "length": length, "scoring": scoring, "move_time": move_time}
    flags = validated(Settings, given | {"seed": seed or "check"})
    checkup = check_up(file, None if tournament is None else read_tournament(tournament), flags)
    show(checkup)
    if not checkup.passed:
        raise Exit(1)
