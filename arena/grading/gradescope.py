"""Grading one submission on its own, in the shape of Gradescope's results.json."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena.entrants import copies
from arena.errors import InputError
from arena.games import MatchRules
from arena.grading import ladder_matches, marking
from arena.grading.rubric import Rubric
from arena.grading.scores import Scores, Total, read_scores
from arena.records import CheckResult, Event, Limits, Tournament
from arena.text import printable, shorten
from arena.tournament.bot_check import check_bot, events_only
from arena.tournament.entry_check import why_absent
from arena.tournament.placing import check_one
from arena.tournament.planning import NotOneBot, find_one_bot
from arena.tournament.settings import Settings
from arena.tournament.settings_files import TournamentFile
from arena.tournament.workers import Workers

_LONGEST_OUTPUT = 5_000
_SECONDS_TO_CHECK, _SECONDS_TO_GRADE = 10, 150
"""Of the bot's CPU time. Gradescope's default is 10 minutes on half a core, and it gives no mark after that."""


@dataclass(frozen=True)
class Part:
    """One of Gradescope's tests."""

    name: str
    score: float
    max_score: float
    output: str


@dataclass(frozen=True)
class Assessment:
    checkup: CheckResult
    parts: list[Part]
    scores: list[Total]
    remark: str = ""

    @property
    def score(self) -> float:
        return round(sum(part.score for part in self.parts), 2)

    @property
    def out_of(self) -> float:
        return round(sum(part.max_score for part in self.parts), 2)

    @property
    def passed(self) -> bool:
        return self.checkup.passed and not any(scored.faults for scored in self.scores)


def assess(
    spec: str, file: TournamentFile | None, flags: Settings, rubric: Rubric, sandbox: str = "auto"
) -> Assessment:
    """What is wrong with the submission is in the assessment; a mistake in the settings raises `InputError`."""
    try:
        find_one_bot(spec)
    except InputError as error:
        problem = error.problem if isinstance(error, NotOneBot) else str(error)
        reason = f"{problem}; submit exactly one bot"
        return _refused(CheckResult(Path(spec).name, Limits(), rejection=reason), rubric)
    checkup = check_bot(spec, file, flags, sandbox, _SECONDS_TO_CHECK)
    if checkup.rejection or not checkup.entrant:
        return _refused(checkup, rubric)
    if not rubric.allow_house_imports and (why := copies.why_refused(checkup.entrant.program)):
        return _refused(replace(checkup, rejection=why), rubric)
    tournament = _tournament(file, flags, rubric, checkup)
    with Workers(1) as workers, tempfile.TemporaryDirectory(prefix="arena-") as folder:
        check = check_one(checkup.entrant, tournament, workers)
        bot, started, report = check.entrant, check.started, check.report
        if started is None:
            fault = report.fault.summary if report.fault else "it did not start"
            return _refused(replace(checkup, rejection=fault, start=report), rubric)
        absent = {event.name: why_absent(bot, started, event.rules.game) for event in tournament.events}
        events = tuple(replace(event, field=() if absent[event.name] else (bot.name,)) for event in tournament.events)
        planned = ladder_matches.plan(replace(tournament, events=events), [bot], rubric)
        seconds = sum(check.seconds(e.rules) * e.repetitions * len(e.listed) for e in planned.events)
        if (share := _SECONDS_TO_GRADE / max(seconds, 1e-9)) < 1:
            planned = replace(planned, events=tuple(_shortened(event, share) for event in planned.events))
        scores = read_scores(ladder_matches.play(planned, Path(folder), workers)[0], rubric)
    credit, *by_event = marking.for_playing(rubric, scores, bot.name, absent)
    parts = [
        Part(
            "Plays without faults", credit.marks, rubric.for_taking_part, credit.detail + _first_fault(scores, bot.name)
        )
    ]
    parts += [Part(line.reason, line.marks, line.most or 0, line.detail) for event in by_event for line in event.parts]
    remark = f"Another {marking.amount(rubric.rank)} marks go by rank in the tournament." if rubric.rank else ""
    if share < 1:
        remark += " The bot is slow, so it played less than usual here, and luck counts for more."
    return Assessment(checkup, parts, [total for _, total in scores.of(bot.name) if total], remark.strip())


def _shortened(event: Event, share: float) -> Event:
    """Fewer matches; and if even one would be too many, a shorter one."""
    matches, rules = event.repetitions * share, event.rules
    if matches < 1 and not rules.best_of:
        rules = MatchRules.fixed(rules.game, max(1, int(rules.rounds * matches)))
    return replace(event, rules=rules, repetitions=max(1, int(matches)))


def results(assessment: Assessment) -> dict[str, Any]:
    """Every text is declared plain, since some of it is the student's own and staff will open it."""
    scores = assessment.scores
    lead = 100 * sum(s.score for s in scores) / max(1, sum(s.rounds for s in scores))
    board = {"Marks": assessment.score, "Net score per 100 rounds": round(lead, 2)}
    verdict = f"{marking.amount(assessment.score)} out of {marking.amount(assessment.out_of)}. {assessment.remark}"
    return {
        "score": assessment.score,
        "output": verdict.strip(),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": [
            {
                "name": printable(part.name),
                "score": round(part.score, 4),
                "max_score": round(part.max_score, 4),
                "output": shorten(printable(part.output, keep="\n"), _LONGEST_OUTPUT),
            }
            for part in assessment.parts
        ],
        "leaderboard": [{"name": name, "value": value, "order": "desc"} for name, value in board.items() if scores],
    }


def _tournament(file: TournamentFile | None, flags: Settings, rubric: Rubric, checkup: CheckResult) -> Tournament:
    """The file's events without its bots; else the game asked for, the rubric's, or the first that the bot plays."""
    if file is None:
        games = rubric.events or [flags.game or checkup.matches[0][0].game.name]
        settings = Settings.model_validate({"event": [{"game": game} for game in games]})
        file = TournamentFile(Path("check"), settings)
    return events_only(file, flags, checkup.limits.sandbox)


def _refused(checkup: CheckResult, rubric: Rubric) -> Assessment:
    traceback = checkup.start.fault.traceback if checkup.start.fault else ""
    output = f"{checkup.name} would be rejected: {checkup.rejection}\n{traceback}".strip()
    most = rubric.total - rubric.rank
    return Assessment(checkup, [Part("Enters one bot that starts", min(rubric.rejected or 0, most), most, output)], [])


def _first_fault(scores: Scores, bot: str) -> str:
    if bot not in scores.faults:
        return ""
    example = scores.faults[bot][0]
    return f" Against {example.opponent}: {example.fault.summary}\n{example.fault.traceback}".rstrip()
