"""How late a submission was, as far as that is known, and what it costs."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from arena.classlists import moodle_statuses
from arena.grading.decisions import NO, YES, Decided
from arena.grading.rubric import Rubric
from arena.records import Origin
from arena.text import shorten

MOST_DAYS = 9999
_EARLIEST_ZONE = timezone(timedelta(hours=14))
_LATEST_ZONE = timezone(timedelta(hours=-12))


@dataclass(frozen=True)
class Lateness:
    """The fewest and the most days late that a submission may be. Part of a day counts as a whole one."""

    fewest: int
    most: int
    doubt: str = ""
    """Why the two differ."""


ON_TIME = Lateness(0, 0)


def penalty(rubric: Rubric, days: int) -> float:
    return rubric.late_penalty + days * rubric.late_penalty_per_day if days else 0


def as_decided(found: Lateness, decided: Decided) -> Lateness:
    """The teacher has the last word."""
    if decided.late == NO:
        return ON_TIME
    if decided.late == YES and found.fewest:
        return found
    if decided.late == YES:
        return Lateness(1, MOST_DAYS, "it is marked as late, but not by how many days")
    if decided.late:
        return Lateness(int(decided.late), int(decided.late))
    return found


def as_found(origin: Origin, deadline: datetime | None, status: str, rubric: Rubric) -> Lateness | None:
    """None if nothing speaks of lateness. A platform's own word comes first, since it knows of extensions."""
    if origin.on_time:
        return ON_TIME
    if origin.late:
        return Lateness(1, MOST_DAYS, "it was late, but the download doesn't say by how many days")
    if status:
        return _from_status(status)
    if deadline and origin.received:
        return _from_times(datetime.fromisoformat(origin.received), deadline)
    if deadline:
        return Lateness(0, MOST_DAYS, "there is a deadline, but nothing says when this bot was handed in")
    if origin.received and rubric.late_penalty_per_day:
        return Lateness(0, MOST_DAYS, "the rubric has a penalty for each day late, but the tournament has no deadline")
    return None


def _from_status(status: str) -> Lateness:
    quoted = f'Moodle\'s status "{shorten(status, 80)}"'
    if not moodle_statuses.is_understood(status):
        return Lateness(0, MOST_DAYS, f"{quoted} is not understood, and may mean that it was late")
    if not moodle_statuses.says_late(status):
        return ON_TIME
    if days := moodle_statuses.days_late(status):
        return Lateness(days, days)
    return Lateness(1, MOST_DAYS, f"the number of days in {quoted} is not understood")


def _from_times(received: datetime, deadline: datetime) -> Lateness:
    """A deadline with no time zone is in that of the download's times."""
    if deadline.tzinfo is None:
        received = received.replace(tzinfo=None)
    elif received.tzinfo is None:
        fewest = _days_late(received.replace(tzinfo=_EARLIEST_ZONE), deadline)
        most = _days_late(received.replace(tzinfo=_LATEST_ZONE), deadline)
        return Lateness(fewest, most, "the deadline has a time zone and the download's times have none; take it out")
    days = _days_late(received, deadline)
    return Lateness(days, days)


def _days_late(received: datetime, deadline: datetime) -> int:
    """A deadline of 23:59 lasts through that minute, as it does in a league."""
    if deadline.second == 0:
        received = received.replace(second=0, microsecond=0)
    return max(0, math.ceil((received - deadline) / timedelta(days=1)))
