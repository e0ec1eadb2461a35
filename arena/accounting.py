"""Naming whatever a user gave and the arena did not use: a file, a row or a bot.

A reader of users' files ends by calling `left_out` with all that it was given and all that it used. So something that
no rule thought of is still named.
"""

from collections.abc import Callable, Container, Hashable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from arena.records import Notice
from arena.text import count

Item = TypeVar("Item", bound=Hashable)

MOST_NAMED = 60
"""In one line. The line counts the rest."""


@dataclass(frozen=True)
class Reason:
    """Why some things were not used."""

    text: str
    """A phrase that fits one thing or several, such as "not needed by any bot"."""
    harmless: bool = False
    """Whether this is usual, and so is a remark and not a warning."""


def left_out(
    source: str, noun: str, given: Mapping[Item, str], used: Container[Item], why: Reason | Callable[[Item], Reason]
) -> list[Notice]:
    """A notice for each reason, naming the things that were given and not used.

    `given` has the name to show for each thing. `source` is where they came from, and `noun` is what one is called.
    """
    names_by_reason: dict[Reason, list[str]] = {}
    for item, name in given.items():
        if item not in used:
            reason = why if isinstance(why, Reason) else why(item)
            names_by_reason.setdefault(reason, []).append(name)
    notices = []
    for reason, names in names_by_reason.items():
        more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
        text = f"{source}: left out {count(len(names), noun)} ({reason.text}): {', '.join(names[:MOST_NAMED])}{more}"
        notices.append(Notice.remark(text) if reason.harmless else Notice(text))
    return notices
