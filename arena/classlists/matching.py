"""Finding which known person each person on a list is. Rosters, gradebooks, teams, downloads and seasons all use this.

Two people are joined only when they share an ID and nothing speaks against it. Otherwise the caller is given the
candidates, and must ask.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

from arena.classlists import names
from arena.classlists.ids import is_email, loose
from arena.classlists.names import Agreement, NameIndex
from arena.classlists.people import Person


class Likeness(Enum):
    """How a candidate is like the listed person. Each value can follow the candidate's name."""

    SAME_ID = "has the same ID or address"
    ID_ONLY = "has the same ID or address, and another name"
    OTHER_ADDRESS = "has the same ID, and another address"
    NAME_ONLY = "has a name that fits, and no ID in common"


@dataclass(frozen=True)
class Candidate:
    position: int
    """Among the known people."""
    likeness: Likeness


@dataclass(frozen=True)
class Match:
    """With neither a position nor candidates, the person is none of those known."""

    position: int | None = None
    candidates: tuple[Candidate, ...] = ()


@dataclass(frozen=True)
class _Link:
    """A listed person and a known one who share some IDs."""

    listed: int
    known: int
    ids: frozenset[str]
    columns: frozenset[int]
    """Where the list has those IDs."""
    names: Agreement

    @property
    def is_strong(self) -> bool:
        """Whether it can't be by chance, or because a list was numbered afresh."""
        return len(self.ids) > 1 or any(map(is_email, self.ids))


def match_people(listed: Sequence[Person], known: Sequence[Person], may_repeat: bool = False) -> list[Match]:
    """A match for each listed person, in order. Unless people `may_repeat` on the list, nobody is found twice."""
    return _Matcher(listed, known, may_repeat).matches()


class _Matcher:
    def __init__(self, listed: Sequence[Person], known: Sequence[Person], may_repeat: bool) -> None:
        self._listed = listed
        self._known = known
        self._may_repeat = may_repeat
        links = _without_chance_links(_links(listed, known))
        self._links_of_listed = _grouped((link.listed, link) for link in links)
        self._links_of_known = _grouped((link.known, link) for link in links)
        self._share_addresses = any(is_email(text) for link in links for text in link.ids)
        self._known_names = NameIndex([person.real_name for person in known])
        self._listed_names = NameIndex([person.real_name for person in listed])
        # A file called ada.py gives only an ID, but it may be meant as a name.
        self._known_names_or_ids = NameIndex([person.name for person in known])
        self._ids_mislead = any(link.names is Agreement.DIFFERENT and not self._may_be_renamed(link) for link in links)

    def matches(self) -> list[Match]:
        found = {at: links[0].known for at, links in self._links_of_listed.items() if self._is_sure(links)}
        taken = set(found.values())
        candidates = {at: self._candidates(at, taken) for at in range(len(self._listed)) if at not in found}
        times_named = Counter(candidate.position for own in candidates.values() for candidate in own)
        matches = []
        for at in range(len(self._listed)):
            if at in found:
                matches.append(Match(found[at]))
            elif (by_name := self._found_by_name(at, candidates[at], times_named)) is not None:
                matches.append(Match(by_name))
            else:
                matches.append(Match(None, candidates[at]))
        return matches

    def _is_sure(self, links: list[_Link]) -> bool:
        link = links[0]
        if len(links) > 1 or (len(self._links_of_known[link.known]) > 1 and not self._may_repeat):
            return False
        if link.names is Agreement.SAME:
            # Two lists may each have their own kind of address for everyone.
            is_contradicted = self._addresses_differ(link) and (self._share_addresses or self._ids_mislead)
            return link.is_strong or not (is_contradicted or self._could_be_a_namesake(link))
        if self._name_is_someone_elses(link):
            return False
        if link.names is Agreement.DIFFERENT:
            return len(link.ids) > 1 and any(map(is_email, link.ids))
        if link.names is Agreement.UNKNOWN and self._ids_mislead:
            return link.is_strong
        return link.is_strong or not (self._addresses_differ(link) or self._could_be_a_namesake(link))

    def _may_be_renamed(self, link: _Link) -> bool:
        """As Robert Smith may be Bob Smith. That is a doubt about him, and about nobody else's ID."""
        listed, known = self._listed[link.listed].real_name, self._known[link.known].real_name
        is_anyone_elses = self._known_names.agreeing_with(listed) or self._listed_names.agreeing_with(known)
        return names.share_a_part(listed, known) and not is_anyone_elses

    def _could_be_a_namesake(self, link: _Link) -> bool:
        """Only an ID tells namesakes apart, so there must be no reason to doubt it."""
        if not (self._ids_mislead or self._addresses_differ(link)):
            return False
        among_known = self._known_names.agreeing_with(self._listed[link.listed].real_name)
        among_listed = self._listed_names.agreeing_with(self._known[link.known].real_name)
        return any(sum(found >= link.names for found in each.values()) > 1 for each in (among_known, among_listed))

    def _addresses_differ(self, link: _Link) -> bool:
        one, other = self._listed[link.listed].email, self._known[link.known].email
        return bool(one and other) and loose(one) not in link.ids

    def _name_is_someone_elses(self, link: _Link) -> bool:
        """Whether either name is that of a third person, who has no namesake with their own ID."""
        sides = (
            (self._known_names, self._listed[link.listed], self._links_of_known),
            (self._listed_names, self._known[link.known], self._links_of_listed),
        )
        for index, person, links_of in sides:
            for other, agreement in index.agreeing_with(person.real_name).items():
                is_settled = any(each.names >= agreement for each in links_of.get(other, ()))
                if agreement > link.names and not is_settled:
                    return True
        return False

    def _candidates(self, at: int, taken: set[int]) -> tuple[Candidate, ...]:
        likeness = {}
        for link in self._links_of_listed.get(at, ()):
            likeness[link.known] = self._likeness_of(link)
        by_name = self._known_names_or_ids.agreeing_with(self._listed[at].name)
        by_name = {other: found for other, found in by_name.items() if other not in taken}
        best = max(by_name.values(), default=None)
        for other, found in by_name.items():
            if found is best:
                likeness.setdefault(other, Likeness.NAME_ONLY)
        return tuple(Candidate(*pair) for pair in likeness.items())

    def _likeness_of(self, link: _Link) -> Likeness:
        if link.names is Agreement.DIFFERENT:
            return Likeness.ID_ONLY
        return Likeness.OTHER_ADDRESS if self._addresses_differ(link) else Likeness.SAME_ID

    def _found_by_name(self, at: int, candidates: Sequence[Candidate], times_named: Counter[int]) -> int | None:
        """The only person with this name, where one of the two has no ID that lasts."""
        if len(candidates) != 1 or candidates[0].likeness is not Likeness.NAME_ONLY:
            return None
        position = candidates[0].position
        person, other = self._listed[at], self._known[position]
        is_enough = person.is_known_by_name or other.is_known_by_name
        is_the_same = names.compare(person.name, other.name) is Agreement.SAME
        return position if is_enough and is_the_same and times_named[position] == 1 else None


def _grouped(pairs: Iterable[tuple[int, _Link]]) -> dict[int, list[_Link]]:
    groups: dict[int, list[_Link]] = {}
    for position, link in pairs:
        groups.setdefault(position, []).append(link)
    return groups


def _links(listed: Sequence[Person], known: Sequence[Person]) -> list[_Link]:
    """IDs that differ only in zeros or letter case count, unless either is also there exactly as written."""
    holders: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for position, person in enumerate(known):
        for text in sorted(person.all_ids):
            holders[loose(text)].append((position, text))
    on_the_list = {text for person in listed for text in person.all_ids}
    links = []
    for at, person in enumerate(listed):
        shared: dict[int, dict[int, str]] = defaultdict(dict)
        for column, text in enumerate(person.ids or (person.id, person.email)):
            alike = holders.get(loose(text), []) if text else []
            exact = [position for position, held in alike if held == text]
            for position in exact or [position for position, held in alike if held not in on_the_list]:
                shared[position][column] = loose(text)
        for position, by_column in shared.items():
            agreement = _agreement(person, known[position])
            links.append(_Link(at, position, frozenset(by_column.values()), frozenset(by_column), agreement))
    return links


def _agreement(one: Person, other: Person) -> Agreement:
    """A username that was given as a name says nothing against the real one."""
    if (one.real_name or other.real_name) and names.compare(one.name, other.name) is Agreement.SAME:
        return Agreement.SAME
    agreement = names.compare(one.real_name, other.real_name)
    for person, name in ((one, other.real_name), (other, one.real_name)):
        if loose(name) in (loose(text.partition("@")[0]) for text in person.all_ids):
            return max(agreement, Agreement.UNKNOWN)
    return agreement


def _without_chance_links(links: list[_Link]) -> list[_Link]:
    """Two kinds of ID can be equal by chance. That shows where a better link explains the same ID or person."""
    hits = Counter(column for column, _ in {(column, link.listed) for link in links for column in link.columns})
    main_columns = {column for column in hits if hits[column] == max(hits.values())}
    by_a_main_column = [link for link in links if link.columns & main_columns]
    listed_found = {link.listed for link in by_a_main_column}
    known_found = {link.known for link in by_a_main_column}
    agreeing = _grouped((link.listed, link) for link in links if link.names >= Agreement.PARTLY)

    def is_by_chance(link: _Link) -> bool:
        if link.names >= Agreement.PARTLY:
            return False
        is_explained = any(link.ids <= other.ids for other in agreeing.get(link.listed, ()))
        if is_explained and link.names is Agreement.DIFFERENT:
            return True
        in_another_column = not link.columns & main_columns
        return in_another_column and not link.is_strong and (link.listed in listed_found or link.known in known_found)

    return [link for link in links if not is_by_chance(link)]
