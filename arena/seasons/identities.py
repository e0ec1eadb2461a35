"""Matching the entries of different nights to the same competitor."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from arena.classlists.matching import Likeness, Match, match_people
from arena.classlists.names import share_a_part
from arena.classlists.people import Person
from arena.errors import InputError
from arena.seasons.night import NightEntry, SeasonNight

MatchBy = Literal["id", "name"]


@dataclass(eq=False)
class Competitor:
    entries: dict[int, NightEntry] = field(default_factory=dict)
    """By the night's position in the season."""

    @property
    def first(self) -> NightEntry:
        return self.entries[min(self.entries)]

    @property
    def latest(self) -> NightEntry:
        return self.entries[max(self.entries)]

    @property
    def student_id(self) -> str:
        ids = (self.entries[night].student_id for night in sorted(self.entries, reverse=True))
        return next(filter(None, ids), "")

    def changed(self, night: int) -> bool:
        """Whether their code on that night is not what they last entered before it."""
        digests = {at: entry.digest for at, entry in sorted(self.entries.items()) if entry.digest and at <= night}
        return night in digests and len(set(list(digests.values())[-2:])) > 1


def find_competitors(nights: Sequence[SeasonNight], match_by: MatchBy | None = None) -> list[Competitor]:
    """Everyone who entered, house bots included. Of a student's several bots on one night, the best placed is kept.

    `match_by` settles which to believe where an ID and a name disagree. Without it, that raises `InputError`.
    """
    finder = _Finder(nights, match_by)
    # Lasting IDs go first, so that a night without them can be matched to a later night that has them.
    for from_moodle in (False, True):
        for at, night in enumerate(nights):
            finder.add_by_id(
                at, [each for each in night.entries if each.student_id and _from_moodle(each) == from_moodle]
            )
    for at, night in enumerate(nights):
        for entry in night.entries:
            if not entry.student_id:
                finder.add(at, entry, finder.namesake(at, entry))
    return finder.competitors


class _Finder:
    def __init__(self, nights: Sequence[SeasonNight], match_by: MatchBy | None) -> None:
        self._match_by = match_by
        self._by_name: dict[tuple[str, str], list[Competitor]] = defaultdict(list)
        self._present = {(at, entry.student_id) for at, night in enumerate(nights) for entry in night.entries}
        self._named_with_ids = {
            (at, each.name) for at, night in enumerate(nights) for each in night.entries if each.student_id
        }

    @property
    def competitors(self) -> list[Competitor]:
        return list(dict.fromkeys(competitor for known in self._by_name.values() for competitor in known))

    def add(self, at: int, entry: NightEntry, competitor: Competitor) -> None:
        competitor.entries.setdefault(at, entry)
        if competitor not in self._by_name[entry.name, entry.plugin]:
            self._by_name[entry.name, entry.plugin].append(competitor)

    def namesake(self, at: int, entry: NightEntry, ids_mislead: bool = False) -> Competitor:
        """The one person known by this name who isn't otherwise here tonight, or else someone new."""
        free = [each for each in self._by_name[entry.name, entry.plugin] if at not in each.entries]
        if not ids_mislead:
            free = [each for each in free if not (each.student_id and (at, each.student_id) in self._present)]
        free = [each for each in free if not each.student_id] or free
        return free[0] if len(free) == 1 else Competitor()

    def add_by_id(self, at: int, entries: Sequence[NightEntry]) -> None:
        known = [each for each in self.competitors if at not in each.entries]
        firsts = {entry.student_id: entry for entry in reversed(entries)}
        matches = match_people(list(map(_person, firsts.values())), [_person(each.latest) for each in known])
        found: dict[str, Competitor] = {}
        # Those who are sure go first, so that no doubtful one can take their record.
        for entry, match in sorted(
            zip(firsts.values(), matches, strict=True), key=lambda each: each[1].position is None
        ):
            found[entry.student_id] = self._competitor_for(at, entry, match, known)
            self.add(at, entry, found[entry.student_id])
        for entry in entries:
            self.add(at, entry, found[entry.student_id])

    def _competitor_for(self, at: int, entry: NightEntry, match: Match, known: Sequence[Competitor]) -> Competitor:
        if match.position is not None:
            return known[match.position]
        with_the_id = [known[each.position] for each in match.candidates if each.likeness is not Likeness.NAME_ONLY]
        if _from_moodle(entry) or (with_the_id and self._match_by == "name"):
            return self.namesake(at, entry, ids_mislead=True)
        with_the_id = [each for each in with_the_id if each.student_id == entry.student_id] or with_the_id
        if not with_the_id:
            return Competitor()
        earlier = with_the_id[0].latest
        is_renamed = len(match.candidates) == 1 and share_a_part(entry.name, earlier.name)
        if self._match_by == "id" or (is_renamed and (at, earlier.name) not in self._named_with_ids):
            return with_the_id[0]
        raise InputError(
            f'the ID {entry.student_id} is that of "{entry.name}" on night {at + 1}, but of "{earlier.name}" before; '
            "add --match-by id if students keep their IDs and a name has changed, "
            "or --match-by name if the IDs were given out afresh"
        )


def _person(entry: NightEntry) -> Person:
    return Person(entry.student_id, entry.name.removesuffix(f" ({entry.student_id})"))


def _from_moodle(entry: NightEntry) -> bool:
    """Moodle numbers its students afresh for each assignment, so its IDs don't last."""
    return "_assignsubmission_" in entry.source


def names(competitors: Sequence[Competitor]) -> dict[Competitor, str]:
    """Each one's latest name, with their ID or plugin after it if someone else has it too."""
    uses = Counter(competitor.latest.name for competitor in competitors)
    chosen: dict[str, Competitor] = {}
    for competitor in sorted(competitors, key=lambda c: uses[c.latest.name]):
        name = competitor.latest.name
        mark = competitor.latest.plugin or competitor.student_id
        if uses[name] > 1 and mark:
            name += f" ({mark})"
        while name in chosen:
            name += "'"
        chosen[name] = competitor
    return {competitor: name for name, competitor in chosen.items()}
