"""The second step of grading: playing each student's bot against the rubric's opponents, and finding its rank."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena import students_in_results
from arena.analysis.results import read
from arena.entrants import imported_bots
from arena.errors import InputError
from arena.grading import grading_matches, mark_lines
from arena.grading.advice import EasiestMarks, easiest_marks
from arena.grading.class_to_grade import ClassToGrade
from arena.grading.corrections import earlier_corrections
from arena.grading.mark_lines import GradeLine
from arena.grading.scores import Scores, read_scores
from arena.grading.shown_faults import on_the_public_seed
from arena.records import Confinement, Entrant, Event, FaultExample, Notice, NoticeKind, Tournament
from arena.store import Reader
from arena.students_in_results import Place
from arena.text import count
from arena.tournament.placing import start_faults
from arena.tournament.running import as_begun
from arena.tournament.workers import Workers

_ENOUGH_ROUNDS = 500
"""With fewer rounds against an opponent, a real edge is often within luck."""


@dataclass(frozen=True)
class PlayOptions:
    """How the grading matches are played. None of these changes a mark."""

    jobs: int = 1
    confinement: Confinement = Confinement()
    progress: bool = False


@dataclass(frozen=True)
class BotEvidence:
    """What one bot did, before anything is known of its author."""

    lines: Sequence[GradeLine] = ()
    """In the rubric's marks, before any penalty."""
    faults: Sequence[FaultExample] = ()
    places: Sequence[Place] = ()
    easiest: EasiestMarks | None = None
    habits: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By event, sentences on how it plays against the house bots."""


@dataclass(frozen=True)
class Evidence:
    bots: Mapping[str, BotEvidence]
    """By name. A bot that can't start on this machine is left out, and a note says so."""
    notes: Sequence[Notice]
    rejected: Mapping[str, str] = field(default_factory=dict)
    """By name, why each bot that imports a house bot as it starts is rejected."""


@dataclass(frozen=True)
class _Played:
    """The grading matches of some bots."""

    tournament: Tournament
    folder: Path
    scores: Scores
    habits: Mapping[str, Mapping[str, Sequence[str]]]
    new_pairings: int


def gather(graded_class: ClassToGrade, options: PlayOptions) -> Evidence:
    """Every student's bot plays, even if this gradebook lacks them, so that another section's matches are ready.

    Corrected files play in a folder of their own, so that the class's folder is used as it is.
    """
    results, rubric = graded_class.results, graded_class.rubric
    limits = replace(results.tournament.limits, trusted=False, confinement=options.confinement)
    corrected = list(graded_class.corrected.values())
    names = tuple(bot.name for bot in corrected)
    events = tuple(replace(event, field=event.field + names) for event in results.tournament.events)
    tournament = replace(results.tournament, limits=limits, events=events)
    graded_events = grading_matches.graded_events(tournament, rubric)
    places = _places(graded_class, graded_events)

    can_keep = os.access(results.folder, os.W_OK)
    with Workers(options.jobs) as workers, tempfile.TemporaryDirectory(prefix="arena-") as spare:
        home = results.folder if can_keep else Path(spare)
        rejected = _refused_at_the_start(graded_class, tournament, workers)
        graded_class = graded_class.rejecting(rejected)

        def play(bots: Sequence[Entrant]) -> _Played:
            # A rejected bot plays with its imports, so that the folder is the same whoever is rejected.
            ready = [bot.with_house_imports(rubric.allow_house_imports or _is_refused(bot, rejected)) for bot in bots]
            planned = grading_matches.plan(tournament, ready, rubric)
            matches, new_pairings = grading_matches.play(planned, home, workers, options.progress)
            scores = read_scores(matches, rubric)
            habits = {}
            faults = {}
            if graded_class.request.with_feedback:
                habits = _habits(matches, scores)
                faults = on_the_public_seed(scores.faults, as_begun(matches, planned), workers)
            scores = replace(scores, faults=faults)
            return _Played(matches.tournament, matches.folder, scores, habits, new_pairings)

        played = [play(graded_class.all_bots)]
        if corrected:
            played.append(play(corrected))

    evidence = {}
    for each in played:
        started = {bot.name for bot in each.tournament.entrants}
        for name in started.intersection(bot.name for bot in (*graded_class.graded_bots, *corrected)):
            evidence[name] = _of_one_bot(name, each, graded_class, places.get(name, []))

    warnings = [notice for each in played for notice in _warnings(each, graded_class)]
    notes = [
        *dict.fromkeys(warnings),
        *_erased_and_not_graded(graded_class, evidence),
        *_corrections_not_repeated(graded_class),
    ]
    if graded_class.request.known is None:
        notes.append(_what_was_played(played, "" if can_keep else f"{results.folder} is read-only, so none is kept"))
    return Evidence(evidence, notes, rejected)


def _refused_at_the_start(graded_class: ClassToGrade, tournament: Tournament, workers: Workers) -> dict[str, str]:
    """By name, why a bot is rejected: it imports a house bot as it starts, or is a corrected file that can't start."""
    allowed = graded_class.rubric.allow_house_imports
    corrected = {bot.name: bot for bot in graded_class.corrected.values()}
    with_code = [bot for bot in graded_class.all_bots if not bot.program.erased]
    suspects = [] if allowed else [bot for bot in with_code if not imported_bots.house_import(bot.program)]
    bots = tuple(bot.with_house_imports(allowed) for bot in (*suspects, *corrected.values()))
    faults = start_faults(replace(tournament, entrants=bots), workers)
    certain = {name: fault for name, fault in faults.items() if not fault.machines_fault}
    return {name: fault.summary for name, fault in certain.items() if fault.house_import or name in corrected}


def _is_refused(bot: Entrant, rejected: Mapping[str, str]) -> bool:
    return bot.name in rejected or bool(imported_bots.house_import(bot.program))


def _of_one_bot(name: str, played: _Played, graded_class: ClassToGrade, places: Sequence[Place]) -> BotEvidence:
    rubric, scores = graded_class.rubric, played.scores
    absences = mark_lines.absences((*graded_class.results.tournament.events, *played.tournament.events), name)
    lines = mark_lines.for_playing(rubric, scores, name, absences)
    if rubric.rank:
        lines.append(mark_lines.for_rank(rubric, places, len(played.tournament.events)))
    return BotEvidence(
        lines=lines,
        faults=scores.faults.get(name, []),
        places=places,
        easiest=easiest_marks(scores, name),
        habits=played.habits.get(name, {}),
    )


def _what_was_played(played: Sequence[_Played], why_not_kept: str) -> Notice:
    new = sum(each.new_pairings for each in played)
    done = f"Played {count(new, 'pairing')} with the rubric's opponents" if new else "The matches were played before"
    kept = f"they are in {' and '.join(str(each.folder) for each in played)}"
    return Notice.remark(f"{done}; {why_not_kept or kept}.")


def _places(graded_class: ClassToGrade, events: Sequence[Event]) -> dict[str, list[Place]]:
    """Each bot's places in the class. They are worked out only if the marks or the feedback need them.

    A corrected file played in no tournament, so it keeps the best places of the bots that it replaces.
    """
    rank_earns_marks = graded_class.rubric.rank > 0
    if not (rank_earns_marks or graded_class.request.with_feedback):
        return {}
    results = read(graded_class.results)
    if results.finished:
        places = students_in_results.places(results, [event.name for event in events], graded_class.ranked_bots)
        for row, bot in graded_class.corrected.items():
            earned = [
                places[entry.name] for entry in graded_class.assigned.entries.get(row, []) if entry.name in places
            ]
            places[bot.name] = min(earned, key=lambda own: sum(place.rank for place in own), default=[])
        return places
    if rank_earns_marks:
        raise InputError(f"{results.folder} is unfinished, and the rubric gives marks for rank; resume the run first")
    return {}


def _habits(matches: Reader, scores: Scores) -> dict[str, dict[str, Sequence[str]]]:
    """By bot and then event. They come from the grading matches, in which a bot meets no classmate to name.

    Against a puzzle it is right to be predictable, and habits could show how a hidden opponent plays.
    """
    if any(target.opponent.puzzle or target.opponent.own for target in scores.targets):
        return {}
    results = read(matches)
    habits: dict[str, dict[str, Sequence[str]]] = {}
    for event in results.event_names:
        for bot, profile in results.event(event).profiles.items():
            habits.setdefault(bot, {})[event] = profile.advice
    return habits


def _erased_and_not_graded(graded_class: ClassToGrade, evidence: Mapping[str, BotEvidence]) -> Iterator[Notice]:
    for bot in graded_class.graded_bots:
        if bot.program.erased and bot.name not in evidence:
            yield Notice(f"{bot.name} was erased before it met this rubric's opponents, so it earns nobody any marks.")


def _corrections_not_repeated(graded_class: ClassToGrade) -> Iterator[Notice]:
    """A warning, if an earlier grading had a corrected file for someone who has none in this one."""
    earlier = earlier_corrections(graded_class.results.folder)
    class_ids = set(map(graded_class.id_of, graded_class.book.students))
    now = {bot.origin.student_id for bot in graded_class.corrected.values()}
    for student in sorted(earlier.keys() & class_ids - now):
        advice = graded_class.advice(
            command=f"unless you mean to withdraw it, add --replace {student}={earlier[student]}",
            page="enter the mark that it earned as their correction",
        )
        yield Notice(f"an earlier grading used a corrected file for {student}, and this one does not; {advice}")


def _warnings(matches: _Played, graded_class: ClassToGrade) -> Iterator[Notice]:
    played, scores = matches.tournament, matches.scores
    yield from scores.notes
    entered = {entry.name for entry in played.entrants}
    bots = [bot for bot in graded_class.graded_bots if bot.name in entered]
    for event in played.events:
        rounds = [
            total.rounds for bot in bots for target, total in scores.of(bot.name) if total and target.event is event
        ]
        if bots and not rounds:
            advice = graded_class.advice(command="with --event", page="in a rubric of your own")
            yield Notice(f"No student played {event.name}, and all lose its marks; choose the events {advice}.")
        elif rounds and max(rounds) < _ENOUGH_ROUNDS:
            yield Notice(
                f'In the event "{event.name}", no bot had more than {count(max(rounds), "round")} against an opponent, '
                f"which is too few to tell a small edge from luck; {_ENOUGH_ROUNDS} or more are better."
            )
    for rejection in played.rejections:
        yield Notice(f"{rejection.name} can't start now, so it is not graded: {rejection.reason}")
    # That a bot is slow no longer matters, now that its matches have been played.
    yield from (notice for notice in played.notices if notice.kind is NoticeKind.WARNING)
