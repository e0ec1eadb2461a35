"""What `arena run` prints before play. It needs no pandas."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from arena.records import Notice, Tournament
from arena.report.terminal import say, show_notice
from arena.text import count

_MOST_NAMES = 8


def opening(tournament: Tournament, folder: Path, already_played: int) -> None:
    """The rejected bots, and how the rest were read, on standard error."""
    alike: dict[str, list[Notice]] = defaultdict(list)
    for notice in tournament.notices:
        alike[notice.text].append(notice)
    for notices in alike.values():
        bots = [notice.bot for notice in notices if notice.bot]
        show_notice(replace(notices[0], bot=listed_bots(bots)), errors=True)
    for rejection in tournament.rejections:
        say(f"Rejected {rejection.name}: {rejection.reason}", "yellow", errors=True)
    if already_played:
        say(f"Resuming {folder}, where {count(already_played, 'pair')} of bots had already played.", errors=True)


def listed_bots(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")
