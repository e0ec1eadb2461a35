"""The deadline that a submission from a platform's download is late by."""

from datetime import datetime

from arena.league.nights.store import Night


def deadline_for(night: Night, student: int, received: str) -> datetime | None:
    """To compare with a time that was `received`. One with no time zone is taken to be in this machine's."""
    if night.deadline is None:
        return None
    extension = night.extensions.get(student, 0)
    if night.has_its_files_deadline and extension <= night.deadline:
        return night.settings.values.deadline
    by_this_clock = datetime.fromtimestamp(max(night.deadline, extension))
    return by_this_clock.astimezone() if received and datetime.fromisoformat(received).tzinfo else by_this_clock
