"""`arena check`."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from arena.cli import options
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.grading.rubric import Rubric
    from arena.tournament.settings import Settings
    from arena.tournament.settings_files import TournamentFile

_FOR_ITS_PRINTS = ["random"]
"""Where no table of house bots is shown, one match is enough. This bot plays every game."""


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
    against: Annotated[
        list[str] | None, Option(metavar="SPEC", help="Play only this opponent: a name or a file. Repeat for more.")
    ] = None,
    full: Annotated[bool, Option("--full", help="Play all the matches behind the marks, and not a few.")] = False,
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
    if gradescope is not None and against:
        raise InputError("an autograder plays all of its rubric's opponents, so leave out --against")
    marked_by = None if rubric is None and gradescope is None else _rubric(rubric, against, league, flags)
    if marked_by is None:
        checkup = check_bot(file, league, flags, confinement, against=against)
        show(checkup, verbose=verbose)
        raise Exit(0 if checkup.passed else 1)

    from arena.grading import files
    from arena.grading.grade_one_bot import assess
    from arena.grading.printing import show_assessment

    is_full = full or gradescope is not None
    with_table = verbose or assignment is None
    house_bots = None if with_table or is_full else _FOR_ITS_PRINTS
    if against:
        house_bots = [spec for spec in against if not marked_by.opponent_called(spec)]
        with_table = bool(house_bots)
        house_bots = house_bots or [_spec_of(against[0], marked_by)]
    # Gradescope's container may show its host's cores, and a worker for each would not fit in its 768 MB.
    with nullcontext() if gradescope is None else one_core():
        assessment = assess(file, league, flags, marked_by, confinement, secret, not is_full, house_bots)
    if gradescope is not None:
        from arena.grading.gradescope import flags_for_staff, results

        files.write_results(Path(gradescope), results(assessment))
        for flag in flags_for_staff(assessment):
            show_notice(flag)
    show(assessment.checkup, with_table=with_table, verbose=verbose)
    handout = assignment.with_name("handout.html") if assignment else None
    if against:
        assessment = replace(assessment, easiest=None)
    show_assessment(assessment, handout if handout and handout.is_file() else None)
    raise Exit(0 if assessment.passed else 1)


def _rubric(
    chosen: str | None, against: list[str] | None, file: "TournamentFile | None", flags: "Settings"
) -> "Rubric | None":
    """None if it gives no marks against any of the opponents that were chosen."""
    from arena.grading.files import rubric_at
    from arena.grading.opponents import graded_events, only_against
    from arena.records import Confinement
    from arena.tournament.bot_check import check_conditions

    rubric = rubric_at(chosen)
    if not against:
        return rubric
    events = graded_events(check_conditions(file, flags, Confinement()).events, rubric)
    return only_against(against, rubric, events if file else events[:1])


def _spec_of(name: str, rubric: "Rubric") -> str:
    """How `--against` would name one of a rubric's opponents if there were no rubric."""
    opponent = rubric.opponent_called(name)
    assert opponent
    assert opponent.bot
    file = Path(rubric.folder or "", opponent.bot)
    return str(file) if file.is_file() else opponent.bot
