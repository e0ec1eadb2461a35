"""`arena check`."""

from pathlib import Path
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
    rubric: Annotated[
        str | None, Option(metavar="FILE", help="Also grade it: a TOML rubric, default or classic.")
    ] = None,
    gradescope: Annotated[str | None, Option(metavar="PATH", help="Grade the bot into this results.json.")] = None,
    blind: options.Blind = None,
    heads: options.Heads = None,
    hints: options.Hints = None,
    noise: options.Noise = None,
    sandbox: options.Sandbox = "auto",
) -> None:
    """Try a bot against the ladder of house bots. For a league's limits, add --tournament league."""
    from arena.report.check_output import show
    from arena.tournament.bot_check import check_bot
    from arena.tournament.settings import Settings, validated
    from arena.tournament.settings_files import read_tournament

    given = {"game": game, "rounds": rounds, "length": length, "scoring": scoring, "move_time": move_time}
    given |= {"blind": blind, "heads": heads, "hints": hints, "noise": noise}
    flags = validated(Settings, given | {"seed": seed or "check"})
    league = None if tournament is None else read_tournament(tournament)
    if rubric is None and gradescope is None:
        checkup = check_bot(file, league, flags, sandbox)
        show(checkup)
        raise Exit(0 if checkup.passed else 1)

    from arena.grading import files
    from arena.grading.gradescope import assess, results
    from arena.grading.printing import show_assessment

    assessment = assess(file, league, flags, files.rubric_at(rubric), sandbox)
    if gradescope is not None:
        files.write_results(Path(gradescope), results(assessment))
    show(assessment.checkup)
    show_assessment(assessment)
    raise Exit(0 if assessment.passed else 1)
