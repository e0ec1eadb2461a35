"""Grading a results folder into one column of the organiser's own gradebook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.errors import InputError
from arena.grading import marking, students
from arena.grading.classlists.columns import Column, find_column
from arena.grading.classlists.id_matching import join
from arena.grading.classlists.layout import read_class_list
from arena.grading.classlists.sheet import Row
from arena.grading.ladder_matches import LadderScores, play_opponents
from arena.grading.marking import GradeLine
from arena.grading.rubric import MOST_MARKS, Rubric
from arena.grading.students import Entry
from arena.grading.thresholds import graded_events, graded_opponents
from arena.records import Entrant, Event, Rejection
from arena.sandbox.backends import checked_choice, sandbox_for
from arena.store import Reader
from arena.text import count, shorten
from arena.tournament.entry_check import sandbox_notices
from arena.tournament.workers import Workers

_TELLING_ROUNDS = 500
"""With fewer rounds against an opponent, a real edge is often within luck."""


@dataclass(frozen=True)
class Mark:
    """A grade that was written, with the student's ID and name as the gradebook has them."""

    student_id: str
    name: str
    grade: float
    why: str
    out_of: float


@dataclass(frozen=True)
class Graded:
    """The filled gradebook. The lists of people name each as `Ada Lovelace (007)`."""

    content: bytes
    heading: str
    marks: Sequence[Mark]
    missing: Sequence[str]
    """In the gradebook, with no bot."""
    rejected: Sequence[str]
    """With the reason after a colon."""
    unmatched: Sequence[str]
    """With a bot, and no row in the gradebook."""
    notes: Sequence[str]


def grade(
    folder: Path,
    gradebook: bytes,
    source: str,
    column: str,
    rubric: Rubric | None = None,
    jobs: int = 1,
    *,
    id_column: str = "",
    out_of: float | None = None,
    progress: bool = False,
    sandbox: str = "auto",
) -> Graded:
    """Fill a column of the gradebook, whose name in messages is `source`. The results folder is only read."""
    if out_of is not None and not 0 < out_of <= MOST_MARKS:
        raise InputError(f"--out-of should be above 0 and at most {MOST_MARKS:,}, not {out_of:g}")
    rubric, reader = rubric or Rubric(), Reader(students.results_folder(folder))
    if not (entries := students.entries_by_student(reader.tournament)):
        raise InputError(f"{reader.folder} holds only house bots; grade a tournament that students entered")
    book = read_class_list(gradebook, source, id_column)
    joined = join(book, entries, id_column)
    target = find_column(book, column, joined.column)
    totals = {row: out_of or target.out_of(row) or rubric.total for row in book.students}
    entered = {row: entries[student] for student, row in joined.rows.items()}
    bots = [bot for theirs in entered.values() for bot in theirs if isinstance(bot, Entrant)]
    credits, notes = _credits(reader, rubric, bots, jobs, progress, checked_choice(sandbox))

    ids = {row: book.id_of(row, joined.column) for row in book.students}
    names = {row: book.name_of(row) or ids[row] or f"line {row.line}" for row in book.students}
    labels = {row: _label(names[row], ids[row]) for row in book.students}
    due = [row for row in book.students if not target.is_excused(row)]
    # A row with no ID could be anyone's, so it is never marked as missing.
    earned = {row: lines for row in due if ids[row] and (lines := _earned(rubric, entered.get(row, []), credits))}
    marks = {row: _mark(ids[row], names[row], lines, rubric, totals[row]) for row, lines in earned.items()}
    grades = {row: mark.grade for row, mark in marks.items()}
    return Graded(
        content=target.filled(grades, totals[book.students[0]]),
        heading=target.heading,
        marks=tuple(marks.values()),
        missing=tuple(labels[row] for row in due if row not in entered),
        rejected=tuple(f"{labels[row]}: {why}" for row in due if (why := _rejection(entered.get(row, [])))),
        unmatched=tuple(_label(entries[s][0].name, s) for s in sorted(entries) if s not in joined.rows),
        notes=(
            f'Students were matched on column "{book.header[joined.column]}".',
            *joined.notes,
            *target.notes,
            *_cell_notes(target, grades, labels),
            *(f"{labels[r]} has {len(own)} entries; the best counts." for r, own in entered.items() if len(own) > 1),
            *notes,
        ),
    )


def _credits(
    reader: Reader, rubric: Rubric, bots: list[Entrant], jobs: int, progress: bool, sandbox: str
) -> tuple[dict[str, list[GradeLine]], list[str]]:
    """The lines of each bot's grade, and what the organiser should know about them."""
    tournament = replace(reader.tournament, limits=replace(reader.tournament.limits, trusted=False, sandbox=sandbox))
    events = graded_events(tournament, rubric)
    places = students.places(reader.folder, events, {bot.name for bot in bots}) if rubric.rank else []
    with Workers(jobs) as workers:
        rungs = graded_opponents(tournament, events, rubric, workers)
        ladder = play_opponents(tournament, bots, rungs, reader.match_rows(), workers, progress)
    placed = [replace(bot, program=replace(bot.program, sandbox=sandbox_for(bot.program, sandbox))) for bot in bots]
    credits = {}
    for bot in bots:
        scores = ladder.scores[bot.name]
        lines = [marking.taking_part(rubric, scores)]
        if rubric.for_opponents:
            lines += [marking.for_event(rubric, event, bot.name, scores, len(events) == 1) for event in events]
        if places:
            lines.append(marking.for_rank(rubric, [event.get(bot.name) for event in places]))
        if bot.origin.late and (penalty := min(rubric.late_penalty, _sum(lines))):
            lines.append(GradeLine(-penalty, "being late"))
        credits[bot.name] = lines
    return credits, list(_play_notes(events, ladder, placed))


def _earned(rubric: Rubric, entries: list[Entry], credits: Mapping[str, list[GradeLine]]) -> list[GradeLine]:
    """Nothing, for a student whose cell is to be left as it is."""
    if played := [credits[entry.name] for entry in entries if isinstance(entry, Entrant)]:
        return max(played, key=_sum)
    marks, reason = (rubric.rejected, "a bot that was rejected") if entries else (rubric.missing, "entering no bot")
    return [] if marks is None else [GradeLine(marks, reason)]


def _mark(student_id: str, name: str, lines: list[GradeLine], rubric: Rubric, out_of: float) -> Mark:
    scale = out_of / rubric.total
    return Mark(student_id, name, round(max(0.0, _sum(lines)) * scale, 2), marking.explained(lines, scale), out_of)


def _sum(lines: list[GradeLine]) -> float:
    return sum(line.marks for line in lines)


def _rejection(entries: list[Entry]) -> str:
    reasons = [entry.reason for entry in entries if isinstance(entry, Rejection)]
    return reasons[0] if reasons and len(reasons) == len(entries) else ""


def _label(name: str, student_id: str) -> str:
    return name if student_id in (name, "") else f"{name} ({student_id})"


def _cell_notes(target: Column, grades: Mapping[Row, float], labels: Mapping[Row, str]) -> Iterator[str]:
    if excused := [label for row, label in labels.items() if target.is_excused(row)]:
        yield f"Excused, and left so: {'; '.join(excused)}."
    if replaced := target.replaced(grades):
        before = "; ".join(f"{labels[row]} had {shorten(row[target.position], 20)}" for row in replaced[:5])
        yield f"{count(len(replaced), 'earlier grade')} replaced: {before}{'; ...' if len(replaced) > 5 else '.'}"


def _play_notes(events: Sequence[Event], ladder: LadderScores, bots: list[Entrant]) -> Iterator[str]:
    for event in events:
        rounds = [s.rounds for own in ladder.scores.values() for s in own if s.rung.event is event]
        if not rounds and ladder.scores:
            yield f"No student played {event.name}, and all lose its marks; choose the events to grade with --event."
        elif rounds and max(rounds) < _TELLING_ROUNDS:
            yield (
                f"At {event.name}, no bot had more than {count(max(rounds), 'round')} against a house bot, which "
                f"is too few to tell a small edge from luck; {_TELLING_ROUNDS} or more are better."
            )
    if ladder.played:
        yield f"Played {count(ladder.played, 'pairing')} with house bots that the results did not hold."
        yield from (f"Warning: {notice.text}." for notice in sandbox_notices(bots))
