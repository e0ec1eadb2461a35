"""`arena check`."""

from contextlib import nullcontext
from dataclasses import replace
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
        str | None, Option(metavar="FILE", help="Also grade it: a TOML rubric, default, classic or puzzles.")
    ] = None,
    gradescope: Annotated[str | None, Option(metavar="PATH", help="Grade the bot into this results.json.")] = None,
    blind: options.Blind = None,
    heads: options.Heads = None,
    hints: options.Hints = None,
    noise: options.Noise = None,
    sandbox: options.Sandbox = "auto",
    accept_no_sandbox: options.AcceptNoSandbox = False,
    verbose: Annotated[bool, Option("--verbose", help="Show every match, and how a tournament runs it.")] = False,
) -> None:
    """Try a bot against the house bots. With an assignment.toml beside it, also show its marks."""
    from arena.report.check_output import show
    from arena.report.terminal import say, show_notice
    from arena.sandbox.backends import confinement_of
    from arena.sandbox.linux.other_user import can_leave_root
    from arena.tournament.bot_check import check_bot
    from arena.tournament.seeds import PUBLIC_SEED, secret_of
    from arena.tournament.settings import Settings, validated
    from arena.tournament.settings_files import assignment_beside, read_tournament
    from arena.tournament.workers import one_core

    given = {"game": game, "rounds": rounds, "length": length, "scoring": scoring, "move_time": move_time}
    given |= {"blind": blind, "heads": heads, "hints": hints, "noise": noise}
    assignment = None
    if (game, tournament, rubric, gradescope) == (None, None, None, None) and (assignment := assignment_beside(file)):
        say(f"Using {assignment}, for its game, limits and marks.")
    settings_file = assignment or tournament
    league = None if settings_file is None else read_tournament(settings_file)
    if league and league.rubric:
        # These marks are to be the ones that the same file's tournament would give.
        rubric = rubric or league.rubric
    secret = secret_of(league) if league and not seed else None
    if gradescope is not None and seed:
        # Students read what an autograder writes, so its seed is a secret wherever it was given.
        secret = seed
        seed = None
    flags = validated(Settings, given | {"seed": seed or PUBLIC_SEED})
    confinement = confinement_of(sandbox, accept_no_sandbox)
    if gradescope is not None:
        confinement = replace(confinement, as_nobody=can_leave_root())
    if rubric is None and gradescope is None:
        checkup = check_bot(file, league, flags, confinement)
        show(checkup, verbose=verbose)
        raise Exit(0 if checkup.passed else 1)

    from arena.grading import files
    from arena.grading.grade_one_bot import assess
    from arena.grading.gradescope import flags_for_staff, results
    from arena.grading.printing import show_assessment

    # Gradescope's container may show its host's cores, and a worker for each would not fit in its 768 MB.
    with nullcontext() if gradescope is None else one_core():
        assessment = assess(file, league, flags, files.rubric_at(rubric), confinement, secret)
    if gradescope is not None:
        files.write_results(Path(gradescope), results(assessment))
        for flag in flags_for_staff(assessment):
            show_notice(flag)
    show(assessment.checkup, with_table=verbose or assignment is None, verbose=verbose)
    handout = assignment.with_name("handout.html") if assignment else None
    show_assessment(assessment, handout if handout and handout.is_file() else None)
    raise Exit(0 if assessment.passed else 1)
