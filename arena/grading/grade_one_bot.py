"""Grading one submission on its own, for `arena check` and for an autograder."""

import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.entrants import imported_bots
from arena.errors import InputError
from arena.games import MatchRules
from arena.grading import grading_matches, mark_lines
from arena.grading.advice import easiest_marks
from arena.grading.assessment import Assessment, margin_of, parts_of, rejected
from arena.grading.reading_scores import read_scores
from arena.grading.rubric import Rubric
from arena.grading.shown_faults import on_the_public_seed
from arena.records import CheckResult, Confinement, Event, Limits, Notice, Tournament
from arena.tournament.bot_check import check_bot, events_only
from arena.tournament.entry_check import Check, why_absent
from arena.tournament.placing import check_one
from arena.tournament.planning import NotOneBot, find_one_bot
from arena.tournament.running import as_begun
from arena.tournament.settings import Settings
from arena.tournament.settings_files import TournamentFile
from arena.tournament.workers import Workers, WorkerThreads, job_count

_SECONDS_TO_CHECK, _SECONDS_TO_GRADE = 10, 150
"""Of the bot's CPU time. Gradescope's default is 10 minutes on half a core, and it gives no mark after that."""


def assess(
    spec: str,
    file: TournamentFile | None,
    flags: Settings,
    rubric: Rubric,
    confinement: Confinement = Confinement(),
    secret: str | None = None,
    as_an_estimate: bool = False,
    house_bots: Sequence[str] | None = None,
) -> Assessment:
    """What is wrong with the submission is in the assessment; a mistake in the settings raises `InputError`.

    The marks come from the `secret` seed if there is one, and all that is shown from the seed in `flags`.
    It also plays one match for no marks against each of the `house_bots`, or else against them all.
    """
    try:
        find_one_bot(spec)
    except InputError as error:
        problem = error.problem if isinstance(error, NotOneBot) else str(error)
        reason = f"{problem}; submit exactly one bot"
        return _refused(CheckResult(Path(spec).name, Limits(), rejection=reason), rubric)
    checkup = check_bot(spec, file, flags, confinement, _SECONDS_TO_CHECK, rubric.allow_house_imports, house_bots)
    if checkup.rejection or not checkup.entrant:
        return _refused(checkup, rubric)
    if not rubric.allow_house_imports and (why := imported_bots.why_refused(checkup.entrant.program)):
        return _refused(replace(checkup, rejection=why), rubric)
    tournament = _tournament(file, flags, rubric, checkup)
    tournament = replace(tournament, marking_seed=secret or tournament.seed)
    with Workers(1) as workers:
        check = check_one(checkup.entrant, tournament, workers)
    bot = check.entrant
    if check.started is None:
        reason = check.report.fault.summary if check.report.fault else "it did not start"
        return _refused(replace(checkup, rejection=reason, start=check.report), rubric)
    absences = {event.name: why_absent(bot, check.started, event.rules.game) for event in tournament.events}
    events = tuple(replace(event, field=() if absences[event.name] else (bot.name,)) for event in tournament.events)
    planned = grading_matches.plan(replace(tournament, events=events), [bot], rubric, as_an_estimate=as_an_estimate)
    share = _share_there_is_time_for(planned, check)
    if share < 1:
        shorter = _shortened(planned.events, share)
        rubric = _with_scores_scaled(rubric, shorter[0].rules.rounds / planned.events[0].rules.rounds)
        planned = replace(planned, events=shorter)
    with (
        WorkerThreads(job_count(None, trusted=False)) as workers,
        tempfile.TemporaryDirectory(prefix="arena-") as folder,
    ):
        matches, _ = grading_matches.play(planned, Path(folder), workers, progress=sys.stderr.isatty())
        scores = read_scores(matches, rubric, as_an_estimate)
        if secret:
            scores = replace(scores, faults=on_the_public_seed(scores.faults, as_begun(matches, planned), workers))

    if bot.name in scores.spoiled:
        # The fault's own text could show a hidden opponent's code.
        cause = Notice(f"no mark can be given, since {scores.spoiled[bot.name]}")
        return Assessment(checkup, [], [], notes=(cause,), not_marked="one of the rubric's own bots had a fault")
    slow = "The bot is slow, so it played less than usual here, and luck counts for more." if share < 1 else ""
    return Assessment(
        checkup=checkup,
        parts=parts_of(scores, bot.name, rubric.for_taking_part, absences),
        scores=[total for _, total in scores.of(bot.name) if total],
        remark=f"{remark_on_other_marks(rubric)} {slow}".strip(),
        easiest=easiest_marks(scores, bot.name),
        targets=tuple(scores.targets),
        notes=scores.notes,
        margin=margin_of(scores, bot.name, rubric.for_taking_part),
    )


def remark_on_other_marks(rubric: Rubric) -> str:
    elsewhere = marks_given_elsewhere(rubric)
    return " ".join(f"Another {mark_lines.amount(marks)} marks {how}." for how, marks in elsewhere.items())


def marks_given_elsewhere(rubric: Rubric) -> dict[str, float]:
    """The marks that no match here can give, by the words that follow "marks"."""
    elsewhere = {f"are for {name}, which is marked by hand": marks for name, marks in rubric.by_hand.items()}
    for opponent in rubric.opponent:
        if opponent.bot is None:
            elsewhere[f"are against {opponent.shown_name}, a hidden opponent"] = opponent.marks
    if rubric.rank:
        elsewhere["go by rank in the tournament"] = rubric.rank
    return elsewhere


def _with_scores_scaled(rubric: Rubric, factor: float) -> Rubric:
    """A stated score for full marks is that of a whole match."""
    opponents = [
        each.model_copy(update={"full": each.full * factor}) if isinstance(each.full, float) else each
        for each in rubric.opponent
    ]
    return rubric.model_copy(update={"opponent": tuple(opponents)})


def _share_there_is_time_for(planned: Tournament, check: Check) -> float:
    """The part of the planned matches that the bot can play before Gradescope would stop the grader, up to 1."""
    return _SECONDS_TO_GRADE / max(_seconds_for(planned, check), _SECONDS_TO_GRADE)


def _seconds_for(planned: Tournament, check: Check) -> float:
    return sum(check.seconds(event.rules) * event.repetitions * len(event.listed) for event in planned.events)


def _shortened(events: Sequence[Event], share: float) -> tuple[Event, ...]:
    """Cut to this share of their length: fewer matches or, if even one would be too many, shorter ones."""
    matches = [max(1, int(event.repetitions * share)) for event in events]
    usual = sum(event.repetitions * len(event.listed) for event in events)
    kept = sum(number * len(event.listed) for number, event in zip(matches, events, strict=True))
    length = usual * share / kept
    shortened = []
    for number, event in zip(matches, events, strict=True):
        rules = event.rules
        if length < 1 and not rules.best_of:
            rules = MatchRules.fixed(rules.game, max(1, int(rules.rounds * length)))
        shortened.append(replace(event, rules=rules, repetitions=number))
    return tuple(shortened)


def _tournament(file: TournamentFile | None, flags: Settings, rubric: Rubric, checkup: CheckResult) -> Tournament:
    """The file's events without its bots; else the game asked for, the rubric's, or the first that the bot plays."""
    if file is None:
        games = rubric.events or [flags.game or checkup.matches[0][0].game.name]
        settings = Settings.model_validate({"event": [{"game": game} for game in games]})
        file = TournamentFile(Path("check"), settings)
    return events_only(file, flags, checkup.limits.confinement)


def _refused(checkup: CheckResult, rubric: Rubric) -> Assessment:
    return rejected(checkup, rubric.rejected or 0, most=rubric.total - sum(marks_given_elsewhere(rubric).values()))
