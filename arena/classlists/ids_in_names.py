"""Finding IDs inside submissions' names, as in `rps-ada` or `Ames, Ada (N0100001)`.

They must all be in the same place: after the same words and before the same words, or the same number of words from
one end.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator, Set
from dataclasses import dataclass

from arena.errors import InputError

_MOST_WORDS_IN_AN_ID = 8
_TOO_LONG_FOR_CHANCE = 5
_Around = tuple[str, str]
"""What comes before an ID in a name, and what comes after it."""


@dataclass(frozen=True)
class _Occurrence:
    """An ID in a name, with the words on either side of it."""

    name: str
    id: str
    before: tuple[str, ...]
    after: tuple[str, ...]


def as_words(text: str) -> str:
    """In lower case, with hyphens between the words, as in the name of a repository."""
    return "-".join(word.lstrip("0") or "0" for word in re.findall(r"[^\W_]+", text.casefold()))


def ids_in(names: Set[str], ids: Set[str]) -> dict[str, str]:
    """The ID in each name that has one. The `ids` are given, and found, `as_words`."""
    occurrences = [found for name in sorted(names) for found in _occurrences(name, ids)]
    around, found = _between_the_same_words(names, occurrences)
    by_position = _at_the_same_position(names, occurrences)
    # Between the shared words of `rps-x-ada`, the ID is x-ada even if only ada is listed.
    others = {name: text for name, text in by_position.items() if not any(_surroundings(name, around))}
    return others | found


def _occurrences(name: str, ids: Set[str]) -> Iterator[_Occurrence]:
    words = tuple(as_words(name).split("-"))
    for start in range(len(words)):
        # The 3 of "group-3" is nobody's own ID.
        if start and words[start - 1] in ("group", "team"):
            continue
        for end in range(start + 1, min(start + _MOST_WORDS_IN_AN_ID, len(words)) + 1):
            if (text := "-".join(words[start:end])) in ids:
                yield _Occurrence(name, text, words[:start], words[end:])


def _between_the_same_words(names: Set[str], occurrences: list[_Occurrence]) -> tuple[set[_Around], dict[str, str]]:
    """The shared words, if there are any, and the IDs between them.

    Both the words and an ID may hold hyphens, so the reading that finds the most people is taken.
    """
    readings: dict[_Around, dict[str, str]] = {}
    for found in occurrences:
        start = "".join(f"{word}-" for word in found.before)
        end = "".join(f"-{word}" for word in found.after)
        readings.setdefault((start, end), {})[found.name] = found.id
    sharing = Counter(around for name in names for around in _surroundings(name, readings))
    fits = {around: (len(set(readings[around].values())), sharing[around]) for around in readings}
    fits = {around: fit for around, fit in fits.items() if 2 * sharing[around] > len(names) and any(around)}
    if not fits:
        return set(), {}
    best, *equals = (around for around, fit in fits.items() if fit == max(fits.values()))
    if equals:
        one, other = (f'"{start}ID{end}"' for start, end in (best, equals[0]))
        raise InputError(
            f"the submissions belong to different students if their names are {one} and if they are {other}; "
            "name each by its student's ID alone, and play the tournament again"
        )
    return {best}, readings[best]


def _surroundings(name: str, readings: Container[_Around]) -> Iterator[_Around]:
    """The readings whose start and end this name has."""
    words = as_words(name).split("-")
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1):
            around = "".join(f"{word}-" for word in words[:start]), "".join(f"-{word}" for word in words[end:])
            if around in readings:
                yield around


def _at_the_same_position(names: Set[str], occurrences: list[_Occurrence]) -> dict[str, str]:
    """Most names must have one there, unless the IDs are too long to be there by chance."""
    readings: dict[tuple[str, int, int], dict[str, str]] = {}
    for found in occurrences:
        length = found.id.count("-")
        readings.setdefault(("start", len(found.before), length), {})[found.name] = found.id
        readings.setdefault(("end", len(found.after), length), {})[found.name] = found.id
    people = {place: len(set(reading.values())) for place, reading in readings.items()}
    best = [readings[place] for place in readings if people[place] == max(people.values())]
    if not best or any(reading != best[0] for reading in best):
        return {}
    found_ids = set(best[0].values())
    are_numbers = all(len(text) >= _TOO_LONG_FOR_CHANCE and re.search(r"\d", text) for text in found_ids)
    return best[0] if 2 * len(best[0]) > len(names) or (are_numbers and len(found_ids) > 1) else {}
