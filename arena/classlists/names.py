"""Comparing people's names as different lists and platforms write them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import combinations

Words = tuple[str, ...]

_MOST_WORDS = 8
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_WITHOUT_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "\N{LATIN SMALL LETTER DOTLESS I}": "i"})


class Agreement(IntEnum):
    DIFFERENT = 0
    UNKNOWN = 1
    """One of the two has no name."""
    PARTLY = 2
    """One has only some of the other's words, as "Ada King" has of "Ada Byron King"."""
    SAME = 3


def compare(one: str, other: str) -> Agreement:
    """The order of the words, letter case and accents don't matter. Canvas's "kingada" is "Ada King"."""
    if not (one and other):
        return Agreement.UNKNOWN
    return max(_compare_words(a, b) for a in _spellings(one) for b in _spellings(other))


def share_a_part(one: str, other: str) -> bool:
    """Whether one could be the other after a change of first name or of surname."""
    words, other_words = _words(_without_accents(one.casefold())), _words(_without_accents(other.casefold()))
    parts = [part for word in words if len(word) >= 3 for part in (word[:3], word[-3:])]
    return any(word.startswith(part) or word.endswith(part) for word in other_words for part in parts)


class NameIndex:
    """Finds the names that agree with another, without comparing it with every one."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._by_whole: dict[str, set[int]] = {}
        self._by_part: dict[str, set[int]] = {}
        for position, name in enumerate(names):
            for words in _spellings(name) if name else ():
                self._by_whole.setdefault(_letters(words), set()).add(position)
                for part in _parts(words):
                    self._by_part.setdefault(_letters(part), set()).add(position)

    def agreeing_with(self, name: str) -> dict[int, Agreement]:
        """By position, the names that are the same as this one or partly so."""
        positions: set[int] = set()
        for words in _spellings(name) if name else ():
            positions |= self._by_part.get(_letters(words), set())
            for part in _parts(words):
                positions |= self._by_whole.get(_letters(part), set())
        compared = {position: compare(name, self._names[position]) for position in sorted(positions)}
        return {position: found for position, found in compared.items() if found >= Agreement.PARTLY}


def _letters(words: Words) -> str:
    """The same whatever the order of the words, and whether or not they are run together."""
    return "".join(sorted("".join(words)))


def _parts(words: Words) -> Iterator[Words]:
    for size in range(1, len(words) + 1):
        yield from combinations(words, size)


@lru_cache(10_000)
def _spellings(name: str) -> frozenset[Words]:
    """A file's name may have lost its accents, or spelled them out, or lost those letters altogether."""
    lower_case = unicodedata.normalize("NFKC", name).casefold()
    texts = [_without_accents(lower_case), _without_accents(lower_case.translate(_SPELLED_OUT))]
    if all(map(_is_latin, filter(str.isalpha, lower_case))):
        texts.append(lower_case.encode("ascii", errors="ignore").decode())
    # A name with no letters is its own one word.
    return frozenset(filter(None, map(_words, texts))) or frozenset([(lower_case,)])


def _is_latin(letter: str) -> bool:
    return letter.isascii() or unicodedata.name(letter, "").startswith("LATIN")


def _without_accents(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)).translate(_WITHOUT_STROKES)


def _words(text: str) -> Words:
    words = (re.sub(r"\W", "", word) for word in re.split(r"[\s,._/()-]+", text))
    return tuple(filter(None, words))[:_MOST_WORDS]


def _compare_words(one: Words, other: Words) -> Agreement:
    is_made_of_the_other = _is_made_of("".join(one), other) or _is_made_of("".join(other), one)
    if Counter(one) == Counter(other) or (is_made_of_the_other and _letters(one) == _letters(other)):
        return Agreement.SAME
    if _is_part_of(one, other) or _is_part_of(other, one):
        return Agreement.PARTLY
    return Agreement.DIFFERENT


def _is_part_of(part: Words, whole: Words) -> bool:
    if len(whole) == 1 and len(part) > 1:
        # The whole may be run together, with a middle name that the part lacks.
        return all(word.isalpha() and len(word) > 1 and word in whole[0] for word in part)
    unused = Counter(whole) - Counter(part)
    initials = {word[0] for word in unused if word.isalpha()}
    missing = Counter(part) - Counter(whole)
    return all(word in initials or _is_made_of(word, tuple(unused)) for word in missing) and max(map(len, part)) > 1


def _is_made_of(text: str, words: Words) -> bool:
    """Whether some of the words, in any order, spell the text."""
    if not text:
        return True
    for word in set(filter(text.startswith, words)):
        at = words.index(word)
        if _is_made_of(text.removeprefix(word), words[:at] + words[at + 1 :]):
            return True
    return False
