"""Who is to be erased, and what takes the place of their names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from arena.grading.corrections import corrected_name

SHORTEST_ID_IN_TEXT = 4
"""In a sentence, a shorter ID can't be told from any other number."""


@dataclass(frozen=True)
class ErasedPerson:
    """The fields are the keys of a plan that is stored."""

    neutral_name: str
    ids: list[str]
    names: list[str]
    """Whatever else stands for them in a sentence."""


@dataclass(frozen=True)
class Plan:
    people: list[ErasedPerson]
    bots: Mapping[str, str]
    """The new name for each of their bots."""
    everyone: bool = False

    @cached_property
    def ids(self) -> set[str]:
        return {each for person in self.people for each in person.ids}

    @cached_property
    def new_names(self) -> dict[str, str]:
        """For their bots, and for any corrected file that was graded for them."""
        names = dict(self.bots)
        for person in self.people:
            for number, student_id in enumerate(person.ids, 1):
                names[corrected_name(student_id)] = f"{person.neutral_name} (corrected file {number})"
        return names

    def renamed(self, bot: str) -> str:
        return self.new_names.get(bot, bot)

    def is_mentioned_in(self, text: str) -> bool:
        return bool(self._mention.search(text))

    def without_mentions(self, text: str) -> str:
        """The text with the neutral name in place of each of their names and IDs."""
        return self._mention.sub(lambda found: self._neutral_names.get(found[0].lower(), "erased"), text)

    @cached_property
    def _neutral_names(self) -> dict[str, str]:
        """By each of their names and IDs, in lower case."""
        neutral_names: dict[str, str] = {}
        for person in self.people:
            ids = [each for each in person.ids if len(each) >= SHORTEST_ID_IN_TEXT]
            neutral_names |= dict.fromkeys(map(str.lower, filter(None, [*person.names, *ids])), person.neutral_name)
        return neutral_names

    @cached_property
    def _mention(self) -> re.Pattern[str]:
        """Whole words only. An underscore ends a word, as it does in a platform's names for files."""
        longest_first = sorted(self._neutral_names, key=len, reverse=True)
        words = "|".join(map(re.escape, longest_first)) or "(?!)"
        return re.compile(rf"(?<![^\W_])(?:{words})(?![^\W_])", re.IGNORECASE)
