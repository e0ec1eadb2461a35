"""What one student is told of their versions, their practice and their nights. The organiser can see it too."""

from dataclasses import dataclass
from typing import Any

from arena.league.league import League
from arena.league.marks.rubrics import practice_rubric
from arena.league.nights.live_results import Board
from arena.league.nights.rules import rules_of
from arena.league.nights.store import Night
from arena.league.people.students import Student
from arena.league.practice.store import practice_of
from arena.league.submissions.drafts import Draft
from arena.league.submissions.partners import partners_of
from arena.league.submissions.tries import Try
from arena.league.submissions.versions import Version
from arena.league.web import stamps
from arena.records import FaultExample
from arena.schedules.tally import Tally

_MOST_LISTED = 20


@dataclass(frozen=True)
class OwnNight:
    night: Night
    playing: Version | None
    lines: list[tuple[Board, Tally]]
    """Its line in each event that it is in."""
    missed_finals: list[str]
    faults: list[FaultExample]
    unreadable: bool


def own_night(league: League, student: Student, night: Night) -> OwnNight:
    """How one night is going, or went, for one student."""
    progress = league.results.progress(night)
    boards = progress.boards if progress else []
    faults = progress.faults if progress else []
    names = student.bot_names
    lines = [(board, line) for board in boards for line in board.lines if line.bot in names and line.played]
    finals = [board for board in boards if board.event.seeding and board.finished]
    missed = [board.event.name for board in finals if names.isdisjoint(board.chart.order)]
    return OwnNight(
        night=night,
        playing=league.versions.playing(night, student.number).get(student.number),
        lines=lines,
        missed_finals=missed if lines else [],
        faults=[fault for fault in faults if fault.bot in names],
        unreadable=night.frozen and progress is None,
    )


def past_nights(league: League, student: Student) -> list[OwnNight]:
    """Newest first."""
    return [own_night(league, student, night) for night in reversed(league.nights.all()[:-1])]


def news_of(league: League, student: Student) -> dict[str, Any]:
    """All that may change while a page is open."""
    # Read before any name is, so that a page never holds old names under a new stamp.
    names_stamp = stamps.stamp(league, ["names"])
    night = league.nights.current()
    tonight = own_night(league, student, night)
    versions = league.versions.of(student.number)
    working_copy = league.drafts.working_copy(student.number)
    tried = league.tries.of(student.number)
    names = league.public.names()
    practice = practice_of(night, league.people.policy)
    rubric = practice_rubric(league.people.policy.practice_rubric, night)
    listed = versions[:_MOST_LISTED] + [version for version in versions[_MOST_LISTED:] if version == tonight.playing]
    return {
        "student": student,
        "shown": names.get(student.bot, student.name),
        "names": names,
        "names_stamp": names_stamp,
        "night": night,
        "accepting": night.accepts(student.number),
        "rules": rules_of(night.settings),
        "tonight": tonight,
        "playing": tonight.playing,
        "outlook": league.versions.outlook(night, student.number),
        "partners": partners_of(league.database, student.number, night.number),
        "is_unsettled": any(v.pending and v.night == night.number and not v.is_late_for(night) for v in versions),
        "working_copy": working_copy,
        "is_submitted": working_copy is None or is_submitted(league, student, working_copy),
        "tried": tried,
        "faulty_line": _faulty_line(league, working_copy, tried, versions),
        "versions": [(version, league.versions.report(version)) for version in listed],
        "older": len(versions) - len(listed),
        "history": practice.history(student.bot) if practice else None,
        "advice": practice.advice(student.bot) if practice else [],
        "practice_faults": practice.faults(student.bot) if practice else [],
        "marks": practice.marks(student.bot, rubric) if practice else None,
    }


def is_submitted(league: League, student: Student, draft: Draft) -> bool:
    """Whether it is the code of their newest version."""
    return any(
        league.versions.content(each) == league.drafts.content(draft) for each in league.versions.of(student.number)[:1]
    )


def _faulty_line(league: League, draft: Draft | None, tried: Try | None, versions: list[Version]) -> int | None:
    """That of their last try or version, if the editor still has that code."""
    if draft is None or not draft.fits_the_editor:
        return None
    if tried and tried.faulty_line and league.tries.content(tried) == league.drafts.content(draft):
        return tried.faulty_line
    for version in versions[:1]:
        if version.faulty_line and league.versions.content(version) == league.drafts.content(draft):
            return version.faulty_line
    return None


def all_versions(league: League, student: Student) -> dict[str, Any]:
    """The news, with no version left out."""
    versions = [(version, league.versions.report(version)) for version in league.versions.of(student.number)]
    return news_of(league, student) | {"versions": versions, "older": 0}


def practice_details(league: League, student: Student) -> dict[str, Any]:
    """With the bot's record against each opponent, worst first."""
    practice = practice_of(league.nights.current(), league.people.policy)
    fixtures = practice.outcomes(student.bot).items() if practice else ()
    records = [(a if b == student.bot else b, both[student.bot]) for (a, b), both in fixtures]
    news = news_of(league, student)
    records.sort(key=lambda each: (each[1].mean_score, news["names"].get(each[0], each[0])))
    return news | {"records": records}
