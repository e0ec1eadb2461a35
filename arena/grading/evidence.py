"""What is known of every student's bot before anyone is marked: its grading matches, and its rank in the class."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.analysis.results import read
from arena.errors import InputError
from arena.grading import ladder_matches, marking, students
from arena.grading.marking import GradeLine
from arena.grading.rubric import Rubric
from arena.grading.scores import Scores, read_scores
from arena.records import Entrant, Fault, Notice, NoticeKind, Tournament
from arena.store import Reader
from arena.text import count
from arena.tournament.workers import Workers

_TELLING_ROUNDS = 500
"""With fewer rounds against an opponent, a real edge is often within luck."""


@dataclass(frozen=True)
class BotEvidence:
    lines: Sequence[GradeLine] = ()
    """In the rubric's marks, before any penalty."""
    faults: Sequence[tuple[str, Fault, int]] = ()
    places: Sequence[tuple[str, int, int]] = ()
    """An event of the tournament, the bot's place among the students, and their number."""
    advice: Sequence[tuple[str, Sequence[str]]] = ()
    """An event, and its profile there against the house bots."""


def gather(
    reader: Reader,
    everyone: Sequence[Entrant],
    graded: Sequence[Entrant],
    rubric: Rubric,
    workers: Workers,
    sandbox: str,
    progress: bool,
    for_feedback: bool,
) -> tuple[dict[str, BotEvidence], list[Notice]]:
    """The evidence on each `graded` bot that can start here, and what the organiser should know.

    `everyone` plays, so that the gradebook of another section finds its matches ready.
    """
    tournament = replace(reader.tournament, limits=replace(reader.tournament.limits, trusted=False, sandbox=sandbox))
    planned = ladder_matches.plan(tournament, everyone, rubric)
    events = [event.name for event in planned.events]
    results = read(reader) if rubric.rank or for_feedback else None
    if results and rubric.rank and not results.finished:
        raise InputError(f"{reader.folder} is unfinished, and the rubric gives marks for rank; resume the run first")
    places = students.places(results, events, graded) if results and results.finished else {}
    with tempfile.TemporaryDirectory(prefix="arena-") as spare:
        home = reader.folder if os.access(reader.folder, os.W_OK) else Path(spare)
        matches, played = ladder_matches.play(planned, home, workers, progress)
        scores = read_scores(matches, rubric)
        profiles = _profiles(matches) if for_feedback else {}
    evidence, started = {}, {bot.name for bot in matches.tournament.entrants}
    for bot in (bot.name for bot in graded if bot.name in started):
        absences = {
            e.name: why for e in (*tournament.events, *matches.tournament.events) for n, why in e.absent if n == bot
        }
        lines = marking.for_playing(rubric, scores, bot, absences)
        lines += [marking.for_rank(rubric, [places[event].get(bot) for event in events])] if rubric.rank else []
        ranks = [(event, *by_bot[bot]) for event, by_bot in places.items() if bot in by_bot]
        advice = [(event, by_bot[bot]) for event, by_bot in profiles.items() if bot in by_bot]
        evidence[bot] = BotEvidence(lines, scores.faults.get(bot, []), ranks, advice)
    done = f"Played {count(played, 'pairing')} with house bots" if played else "The matches were played before"
    kept = (
        f"they are in {matches.folder}" if home == reader.folder else f"{reader.folder} is read-only, so none is kept"
    )
    return evidence, [*_cautions(matches.tournament, scores, graded), Notice.remark(f"{done}; {kept}.")]


def _profiles(matches: Reader) -> dict[str, Mapping[str, Sequence[str]]]:
    """From the grading matches, in which a bot meets no classmate that its profile could name."""
    results = read(matches)
    return {e: {bot: profile.advice for bot, profile in results.event(e).profiles.items()} for e in results.events}


def _cautions(played: Tournament, scores: Scores, bots: Sequence[Entrant]) -> Iterator[Notice]:
    for event in played.events:
        rounds = [total.rounds for bot in bots for t, total in scores.of(bot.name) if total and t.event is event]
        if not rounds and bots:
            yield Notice(f"No student played {event.name}, and all lose its marks; choose the events with --event.")
        elif rounds and max(rounds) < _TELLING_ROUNDS:
            yield Notice(
                f"At {event.name}, no bot had more than {count(max(rounds), 'round')} against a house bot, which "
                f"is too few to tell a small edge from luck; {_TELLING_ROUNDS} or more are better."
            )
    for rejection in played.rejections:
        yield Notice(f"{rejection.name} can't start now, so it is not graded: {rejection.reason}")
    yield from (notice for notice in played.notices if notice.kind is NoticeKind.WARNING)
