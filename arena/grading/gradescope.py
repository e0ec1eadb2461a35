"""Grading one submission on its own, in the shape of Gradescope's results.json."""

from dataclasses import dataclass, replace
from math import floor
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.grading import marking
from arena.grading.climbing import climb
from arena.grading.ladder import Showing, graded_events, rungs_of
from arena.grading.rubric import Rubric
from arena.records import Checkup, Entrant, Limits, Tournament
from arena.referee.fixture import check_entry
from arena.text import count, inert, shorten
from arena.tournament.admission import why_absent
from arena.tournament.checkup import check_up, events_only
from arena.tournament.files import TournamentFile
from arena.tournament.planning import only_bot
from arena.tournament.settings import Settings
from arena.tournament.workers import Workers

_LONGEST_OUTPUT = 5_000


@dataclass(frozen=True)
class Part:
    """One of Gradescope's tests."""

    name: str
    score: float
    max_score: float
    output: str


@dataclass(frozen=True)
class Assessment:
    checkup: Checkup
    parts: list[Part]
    showings: list[Showing]
    remark: str = ""

    @property
    def score(self) -> float:
        return round(sum(part.score for part in self.parts), 2)

    @property
    def out_of(self) -> float:
        return round(sum(part.max_score for part in self.parts), 2)

    @property
    def passed(self) -> bool:
        return self.checkup.passed and not any(showing.faults for showing in self.showings)


def assess(spec: str, file: TournamentFile | None, flags: Settings, rubric: Rubric) -> Assessment:
    """What is wrong with the submission is in the assessment; a mistake in the settings raises `InputError`."""
    try:
        bot = only_bot(spec)
    except InputError as error:
        reason = f"{str(error).removesuffix('; name one at a time')}; submit exactly one bot"
        return _refused(Checkup(Path(spec).name, Limits(), rejection=reason), rubric)
    checkup = check_up(spec, file, flags)
    if checkup.rejection or not isinstance(bot, Entrant):
        return _refused(checkup, rubric)
    tournament = _tournament(file, flags, rubric, checkup)
    with Workers(1) as workers:
        ((started, conduct),) = workers.map(check_entry, [(bot, tournament.limits)])
        if started is None:
            fault = conduct.fault.summary if conduct.fault else "it did not start"
            return _refused(replace(checkup, rejection=fault, start=conduct), rubric)
        events = graded_events(tournament, rubric)
        absent = {event.name: why_absent(bot, started, event.rules.game) for event in events}
        events = [replace(event, field=() if absent[event.name] else (bot.name,)) for event in events]
        rungs = rungs_of(tournament, events, rubric, workers)
        showings = climb(tournament, [bot], rungs, [], workers).showings[bot.name]
    credit = marking.taking_part(rubric, showings)
    parts = [Part("Plays without faults", credit.marks, rubric.for_taking_part, _conduct(checkup, showings))]
    met = {id(showing.rung): showing for showing in showings}
    for rung in rungs:
        name = f"{'Holds' if rung.draw_will_do else 'Beats'} {rung.name} at {rung.event.name}"
        showing, most = met.get(id(rung)), rubric.for_opponents * rung.share
        if showing:
            parts.append(Part(name, marking.for_rung(rubric, showing), most, _account(showing)))
        else:
            parts.append(Part(name, 0, most, f"It sits this game out: {absent[rung.event.name]}."))
    remark = f"Another {marking.amount(rubric.rank)} marks go by rank in the tournament." if rubric.rank else ""
    return Assessment(checkup, parts, showings, remark)


def results(assessment: Assessment) -> dict[str, Any]:
    """Every text is declared plain, since some of it is the student's own and staff will open it."""
    showings = assessment.showings
    lead = 100 * sum(s.score for s in showings) / max(1, sum(s.rounds for s in showings))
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
                "name": inert(part.name),
                "score": round(part.score, 4),
                "max_score": round(part.max_score, 4),
                "output": shorten(inert(part.output, keep="\n"), _LONGEST_OUTPUT),
            }
            for part in assessment.parts
        ],
        "leaderboard": [{"name": name, "value": value, "order": "desc"} for name, value in board.items() if showings],
    }


def _tournament(file: TournamentFile | None, flags: Settings, rubric: Rubric, checkup: Checkup) -> Tournament:
    """The file's events without its bots; else the game asked for, the rubric's, or the first that the bot plays."""
    if file is None:
        games = rubric.events or [checkup.matches[0][0].game.name]
        settings = Settings.model_validate({"event": [{"game": game} for game in games]})
        file = TournamentFile(Path("check"), settings)
    return events_only(file, flags)


def _refused(checkup: Checkup, rubric: Rubric) -> Assessment:
    traceback = checkup.start.fault.traceback if checkup.start.fault else ""
    output = f"{checkup.name} would be rejected: {checkup.rejection}\n{traceback}".strip()
    most = rubric.total - rubric.rank
    return Assessment(checkup, [Part("Enters one bot that starts", min(rubric.rejected or 0, most), most, output)], [])


def _conduct(checkup: Checkup, showings: list[Showing]) -> str:
    matches = count(sum(showing.matches for showing in showings), "match", "matches")
    if not (faulty := [showing for showing in showings if showing.faults]):
        return f"No faults in {matches}." if showings else "It plays none of the games that are graded."
    first = faulty[0]
    faults = (match.a.fault for _, _, match in checkup.matches if match.a.fault)
    traceback = next((fault.traceback for fault in faults if fault.summary == first.first_fault), "")
    tally = f"It forfeited {sum(showing.faults for showing in faulty)} of {matches}."
    return f"{tally} Against {first.rung.name}: {first.first_fault}\n{traceback}".strip()


def _account(showing: Showing) -> str:
    luck = floor(showing.luck)
    needed = f"{-luck:+,} or more and no faults" if showing.rung.draw_will_do else f"{luck + 1:+,} or more"
    faults = f", with {count(showing.faults, 'forfeit')}" if showing.faults else ""
    return f"Net score {showing.score:+,} in {count(showing.rounds, 'round')}{faults}; the marks need {needed}."
