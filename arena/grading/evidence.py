"""Playing each student's bot against the rubric's opponents, and finding its rank."""

import os
import tempfile
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena import students_in_results
from arena.analysis.results import read
from arena.entrants import imported_bots
from arena.errors import InputError
from arena.grading import grading_matches, mark_lines
from arena.grading.advice import EasiestMarks, easiest_marks
from arena.grading.class_to_mark import ClassToMark
from arena.grading.holds import Hold, HoldKind
from arena.grading.mark_lines import GradeLine
from arena.grading.opponents import graded_events
from arena.grading.reading_scores import read_scores
from arena.grading.rubric import Rubric
from arena.grading.scores import Scores
from arena.grading.shown_faults import on_the_public_seed
from arena.records import Confinement, Entrant, Event, Fault, FaultExample, Notice, NoticeKind, Tournament
from arena.schedules import fixture_count
from arena.store import Reader
from arena.students_in_results import Entry, Place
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
    with_feedback: bool = False
    """Whether to find what only feedback needs: habits, and the details of faults."""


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
    hold: Hold | None = None
    """Why no marks can be given for it, if none can."""


@dataclass(frozen=True)
class Evidence:
    bots: Mapping[str, BotEvidence]
    """For each of the tournament's bots that is marked, by name."""
    corrected: Mapping[str, BotEvidence] = field(default_factory=dict)
    """For each corrected file, by its student's key."""
    notes: Sequence[Notice] = ()
    refused: Mapping[str, str] = field(default_factory=dict)
    """By name, why each bot that imports a house bot as it starts is rejected."""


@dataclass(frozen=True)
class _Played:
    """The grading matches of some bots."""

    tournament: Tournament
    folder: Path
    scores: Scores
    habits: Mapping[str, Mapping[str, Sequence[str]]]
    new_pairings: int


def gather(to_mark: ClassToMark, options: PlayOptions) -> Evidence:
    """Every student's bot plays, even if they are in another section, so that its matches are ready.

    Corrected files play in a folder of their own, so that the class's folder is used as it is.
    """
    results = to_mark.results
    limits = replace(results.tournament.limits, trusted=False, confinement=options.confinement)
    tournament = replace(results.tournament, limits=limits)
    events = graded_events(tournament.events, to_mark.rubric)
    _check_can_rank(to_mark)

    can_keep = os.access(results.folder, os.W_OK)
    with Workers(options.jobs) as workers, tempfile.TemporaryDirectory(prefix="arena-") as spare:
        player = _Player(to_mark, tournament, results.folder if can_keep else Path(spare), workers, options)
        to_mark = replace(to_mark, refused=player.refused_at_the_start())
        played = [player.play(to_mark.all_bots, to_mark.refused)]
        faulty_files = player.faulty_corrected_files()
        if files := [bot for bot in to_mark.corrected.values() if bot.name not in faulty_files]:
            played.append(player.play_corrected_files(files))

    places = _places(to_mark, events, options)
    bots = {bot.name: _of_one_bot(bot, played[0], to_mark, places.get(bot.name, [])) for bot in to_mark.marked_bots}
    corrected = {}
    for student in to_mark.students:
        if (bot := to_mark.corrected.get(student.key)) is None:
            continue
        if why := faulty_files.get(bot.name):
            reason = f"{bot.origin.place} can't be graded for {student.person.label}: {why}"
            corrected[student.key] = BotEvidence(hold=Hold(HoldKind.CORRECTED_FILE, reason))
        else:
            corrected[student.key] = _of_one_bot(bot, played[-1], to_mark, _best(places, to_mark.entries_of(student)))

    notes = list(dict.fromkeys(notice for each in played for notice in _warnings(each, to_mark)))
    notes.append(_what_was_played(played, "" if can_keep else f"{results.folder} is read-only, so none is kept"))
    return Evidence(bots, corrected, notes, to_mark.refused)


@dataclass(frozen=True)
class _Player:
    to_mark: ClassToMark
    tournament: Tournament
    home: Path
    """The folder in which the grading matches are kept."""
    workers: Workers
    options: PlayOptions

    def refused_at_the_start(self) -> dict[str, str]:
        """By name, why each bot that imports a house bot as it starts is rejected."""
        if self.to_mark.rubric.allow_house_imports:
            return {}
        with_code = [bot for bot in self.to_mark.all_bots if not bot.program.erased]
        faults = self._start_faults([bot for bot in with_code if not imported_bots.house_import(bot.program)])
        return {name: fault.summary for name, fault in faults.items() if fault.house_import}

    def faulty_corrected_files(self) -> dict[str, str]:
        """By name, why each corrected file that breaks a rule or can't start is not graded."""
        bots = list(self.to_mark.corrected.values())
        refused = {bot.name: why for bot in bots if (why := self.to_mark.why_refused(bot))}
        return {name: fault.summary for name, fault in self._start_faults(bots).items()} | refused

    def _start_faults(self, bots: Sequence[Entrant]) -> dict[str, Fault]:
        if not bots:
            return {}
        entrants = tuple(bot.with_house_imports(self.to_mark.rubric.allow_house_imports) for bot in bots)
        faults = start_faults(replace(self.tournament, entrants=entrants), self.workers)
        return {name: fault for name, fault in faults.items() if not fault.machines_fault}

    def play_corrected_files(self, bots: Sequence[Entrant]) -> _Played:
        names = tuple(bot.name for bot in bots)
        events = tuple(replace(event, field=names) for event in self.tournament.events)
        return replace(self, tournament=replace(self.tournament, events=events)).play(bots, refused=())

    def play(self, bots: Sequence[Entrant], refused: Container[str]) -> _Played:
        rubric = self.to_mark.rubric
        ready = []
        for bot in bots:
            # A rejected bot plays with its imports, so that the folder is the same whoever is rejected.
            is_rejected = bot.name in refused or bool(imported_bots.house_import(bot.program))
            ready.append(bot.with_house_imports(rubric.allow_house_imports or is_rejected))
        suffix = self.to_mark.results.request()["marking"]["opponent_suffix"]
        planned = grading_matches.plan(self.tournament, ready, rubric, suffix)
        matches, new_pairings = grading_matches.play(planned, self.home, self.workers, self.options.progress)
        scores = read_scores(matches, rubric)
        habits = {}
        faults = {}
        if self.options.with_feedback:
            habits = _habits(matches, scores)
            faults = on_the_public_seed(scores.faults, as_begun(matches, planned), self.workers)
        return _Played(matches.tournament, matches.folder, replace(scores, faults=faults), habits, new_pairings)


def _of_one_bot(bot: Entrant, played: _Played, to_mark: ClassToMark, places: Sequence[Place]) -> BotEvidence:
    if hold := _hold_for(bot, played):
        return BotEvidence(hold=hold)
    rubric, scores = to_mark.rubric, played.scores
    absences = mark_lines.absences((*to_mark.results.tournament.events, *played.tournament.events), bot.name)
    lines = mark_lines.for_playing(rubric.for_taking_part, scores, bot.name, absences)
    if rubric.rank:
        lines.append(line_for_rank(rubric, places, len({target.event.name for target in scores.targets})))
    return BotEvidence(
        lines=lines,
        faults=scores.faults.get(bot.name, []),
        places=places,
        easiest=easiest_marks(scores, bot.name),
        habits=played.habits.get(bot.name, {}),
    )


def line_for_rank(rubric: Rubric, places: Sequence[Place], events: int) -> GradeLine:
    """At each of the graded `events`, the first in the class earns all that event's share and the last none."""
    shares = [(place.students - place.rank) / (place.students - 1) if place.students > 1 else 1 for place in places]
    listed = ", ".join(f"{place.rank} of {place.students}" for place in places) or "none"
    detail = "The first in the class earns all of these marks, the last none, and the rest are evenly spaced."
    return GradeLine(rubric.rank * sum(shares) / events, f"rank ({listed})", rubric.rank, detail)


def _hold_for(bot: Entrant, played: _Played) -> Hold | None:
    for rejection in played.tournament.rejections:
        if rejection.name == bot.name:
            return Hold(HoldKind.MACHINE, f"{bot.name} can't start on this machine now: {rejection.reason}")
    if bot.program.erased and not any(other.name == bot.name for other in played.tournament.entrants):
        return Hold(HoldKind.ERASED, f"{bot.name} was erased before it met this rubric's opponents")
    if cause := played.scores.spoiled.get(bot.name):
        return Hold(HoldKind.OPPONENT, f"{cause}, in the matches kept in {played.folder}")
    return None


def _what_was_played(played: Sequence[_Played], why_not_kept: str) -> Notice:
    new = sum(each.new_pairings for each in played)
    done = f"Played {count(new, 'pairing')} with the rubric's opponents" if new else "The matches were played before"
    kept = f"they are in {' and '.join(str(each.folder) for each in played)}"
    return Notice.remark(f"{done}; {why_not_kept or kept}.")


def _check_can_rank(to_mark: ClassToMark) -> None:
    results = to_mark.results
    if to_mark.rubric.rank and results.fixture_count() < fixture_count(results.tournament.events):
        raise InputError(f"{results.folder} is unfinished, and the rubric gives marks for rank; resume the run first")


def _places(to_mark: ClassToMark, events: Sequence[Event], options: PlayOptions) -> dict[str, list[Place]]:
    """Each bot's places in the class. They are worked out only if the marks or the feedback need them."""
    if not (to_mark.rubric.rank or options.with_feedback):
        return {}
    results = read(to_mark.results)
    if not results.finished:
        return {}
    return students_in_results.places(results, [event.name for event in events], to_mark.ranked_bots)


def _best(places: Mapping[str, list[Place]], entries: Sequence[Entry]) -> list[Place]:
    """A corrected file played in no tournament, so it keeps the best places of the bots that it replaces."""
    earned = [places[entry.name] for entry in entries if entry.name in places]
    return min(earned, key=lambda own: sum(place.rank for place in own), default=[])


def _habits(matches: Reader, scores: Scores) -> dict[str, dict[str, Sequence[str]]]:
    """By bot and then event. They come from the grading matches, in which a bot meets no classmate to name.

    Against a puzzle it is right to be predictable, and habits could show how a hidden opponent plays.
    """
    if any(target.opponent.puzzle or target.opponent.own_marks for target in scores.targets):
        return {}
    results = read(matches)
    habits: dict[str, dict[str, Sequence[str]]] = {}
    for event in results.event_names:
        for bot, profile in results.event(event).profiles.items():
            habits.setdefault(bot, {})[event] = profile.advice
    return habits


def _warnings(matches: _Played, to_mark: ClassToMark) -> Iterator[Notice]:
    played, scores = matches.tournament, matches.scores
    yield from scores.notes
    entered = {entry.name for entry in played.entrants if not entry.origin.plugin}
    bots = [bot for bot in to_mark.marked_bots if bot.name in entered]
    for event in dict.fromkeys(map(grading_matches.graded_name, played.events)):
        results = [result for bot in bots for result in scores.of(bot.name)]
        rounds = [total.rounds for target, total in results if total and target.event.name == event]
        if bots and not rounds:
            yield Notice(f"No student played {event}, and all lose its marks; choose the rubric's events.")
        elif rounds and max(rounds) < _ENOUGH_ROUNDS:
            yield Notice(
                f'In the event "{event}", no bot had more than {count(max(rounds), "round")} against an opponent, '
                f"which is too few to tell a small edge from luck; {_ENOUGH_ROUNDS} or more are better."
            )
    # That a bot is slow no longer matters, now that its matches have been played.
    yield from (notice for notice in played.notices if notice.kind is NoticeKind.WARNING)
