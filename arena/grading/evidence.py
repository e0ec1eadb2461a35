"""The second step of grading: playing each student's bot against the rubric's opponents, and finding its rank."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.analysis.results import read
from arena.errors import InputError
from arena.grading import ladder_matches, marking, students
from arena.grading.class_to_grade import ClassToGrade
from arena.grading.marking import GradeLine
from arena.grading.scores import Scores, read_scores
from arena.grading.students import Place
from arena.records import Entrant, Event, FaultExample, Notice, NoticeKind, Tournament
from arena.sandbox.backends import checked_choice
from arena.store import Reader
from arena.text import count
from arena.tournament.workers import Workers

_ENOUGH_ROUNDS = 500
"""With fewer rounds against an opponent, a real edge is often within luck."""


@dataclass(frozen=True)
class PlayOptions:
    """How the grading matches are played. None of these changes a mark."""

    jobs: int = 1
    sandbox: str = "auto"
    progress: bool = False


@dataclass(frozen=True)
class BotEvidence:
    """What one bot did, before anything is known of its author."""

    lines: Sequence[GradeLine] = ()
    """In the rubric's marks, before any penalty."""
    faults: Sequence[FaultExample] = ()
    places: Sequence[Place] = ()
    advice: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By event, sentences on its habits against the house bots."""


@dataclass(frozen=True)
class Evidence:
    bots: Mapping[str, BotEvidence]
    """By name. A bot that can't start on this machine is left out, and a note says so."""
    notes: Sequence[Notice]


def gather(graded_class: ClassToGrade, options: PlayOptions) -> Evidence:
    """Every student's bot plays, even if this gradebook lacks them, so that another section's matches are ready."""
    results, rubric = graded_class.results, graded_class.rubric
    limits = replace(results.tournament.limits, trusted=False, sandbox=checked_choice(options.sandbox))
    planned = ladder_matches.plan(replace(results.tournament, limits=limits), graded_class.all_bots, rubric)
    places = _places(graded_class, planned.events)

    can_keep = os.access(results.folder, os.W_OK)
    with Workers(options.jobs) as workers, tempfile.TemporaryDirectory(prefix="arena-") as spare:
        home = results.folder if can_keep else Path(spare)
        matches, newly_played = ladder_matches.play(planned, home, workers, options.progress)
        scores = read_scores(matches, rubric)
        advice = _advice(matches) if graded_class.request.with_feedback else {}

    started = {bot.name for bot in matches.tournament.entrants}
    all_events = (*results.tournament.events, *matches.tournament.events)
    bots = {}
    for name in (bot.name for bot in graded_class.graded_bots if bot.name in started):
        own_places = places.get(name, [])
        lines = marking.for_playing(rubric, scores, name, marking.absences(all_events, name))
        if rubric.rank:
            lines.append(marking.for_rank(rubric, own_places, len(planned.events)))
        bots[name] = BotEvidence(lines, scores.faults.get(name, []), own_places, advice.get(name, {}))

    done = (
        f"Played {count(newly_played, 'pairing')} with house bots" if newly_played else "The matches were played before"
    )
    kept = f"they are in {matches.folder}" if can_keep else f"{results.folder} is read-only, so none is kept"
    notes = [
        *_first_release_warning(graded_class),
        *_warnings(matches.tournament, scores, graded_class.graded_bots),
        Notice.remark(f"{done}; {kept}."),
    ]
    return Evidence(bots, notes)


def _places(graded_class: ClassToGrade, events: Sequence[Event]) -> dict[str, list[Place]]:
    """Each bot's places in the class. They are worked out only if the marks or the feedback need them."""
    rank_earns_marks = graded_class.rubric.rank > 0
    if not (rank_earns_marks or graded_class.request.with_feedback):
        return {}
    results = read(graded_class.results)
    if results.finished:
        return students.places(results, [event.name for event in events], graded_class.graded_bots)
    if rank_earns_marks:
        raise InputError(f"{results.folder} is unfinished, and the rubric gives marks for rank; resume the run first")
    return {}


def _advice(matches: Reader) -> dict[str, dict[str, Sequence[str]]]:
    """By bot and then event. It comes from the grading matches, in which a bot meets no classmate to name."""
    results = read(matches)
    advice: dict[str, dict[str, Sequence[str]]] = {}
    for event in results.events:
        for bot, profile in results.event(event).profiles.items():
            advice.setdefault(bot, {})[event] = profile.advice
    return advice


def _first_release_warning(graded_class: ClassToGrade) -> Iterator[Notice]:
    if graded_class.rubric.credit == "threshold" and graded_class.results.began_in_format_1():
        yield Notice(
            f"{graded_class.results.folder} was made by the arena's first release, and these marks can differ from "
            "those that it gave. A bot's luck no longer depends on its name, so a bot near a threshold may gain or "
            "lose that opponent's marks. Compare them with any grades that you have already returned."
        )


def _warnings(played: Tournament, scores: Scores, bots: Sequence[Entrant]) -> Iterator[Notice]:
    for event in played.events:
        rounds = [
            total.rounds for bot in bots for target, total in scores.of(bot.name) if total and target.event is event
        ]
        if bots and not rounds:
            yield Notice(f"No student played {event.name}, and all lose its marks; choose the events with --event.")
        elif rounds and max(rounds) < _ENOUGH_ROUNDS:
            yield Notice(
                f"At {event.name}, no bot had more than {count(max(rounds), 'round')} against a house bot, which "
                f"is too few to tell a small edge from luck; {_ENOUGH_ROUNDS} or more are better."
            )
    for rejection in played.rejections:
        yield Notice(f"{rejection.name} can't start now, so it is not graded: {rejection.reason}")
    # That a bot is slow no longer matters, now that its matches have been played.
    yield from (notice for notice in played.notices if notice.kind is NoticeKind.WARNING)
