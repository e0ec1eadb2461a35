"""Matching the entries of different nights to the same competitor."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.season.night import NightEntry, SeasonNight


@dataclass(eq=False)
class Competitor:
    entries: dict[int, NightEntry] = field(default_factory=dict)
    """By the night's position in the season."""

    @property
    def latest(self) -> NightEntry:
        return self.entries[max(self.entries)]

    @property
    def student_id(self) -> str:
        ids = (self.entries[night].student_id for night in sorted(self.entries, reverse=True))
        return next(filter(None, ids), "")


def find_competitors(nights: Sequence[SeasonNight]) -> list[Competitor]:
    """Everyone who entered, house bots included. Of a student's several bots on one night, the best placed is kept."""
    entries = [(at, entry) for at, night in enumerate(nights) for entry in night.entries]
    by_id: dict[str, Competitor] = {}
    by_name: dict[tuple[str, str], list[Competitor]] = defaultdict(list)
    present = {(at, entry.student_id) for at, entry in entries}

    def namesake(at: int, entry: NightEntry) -> Competitor:
        """The one person known by this name who isn't otherwise here tonight, or else someone new."""
        known = by_name[entry.name, entry.plugin]
        free = [c for c in known if at not in c.entries and not (c.student_id and (at, c.student_id) in present)]
        free = [c for c in free if not c.student_id] or free
        return free[0] if len(free) == 1 else Competitor()

    # Lasting IDs go first, so that a night without them can be matched to a later night that has them.
    for at, entry in sorted(entries, key=lambda pair: (not pair[1].student_id, _from_moodle(pair[1]))):
        if not entry.student_id:
            competitor = namesake(at, entry)
        elif entry.student_id in by_id:
            competitor = by_id[entry.student_id]
        else:
            competitor = namesake(at, entry) if _from_moodle(entry) else Competitor()
            by_id[entry.student_id] = competitor
        competitor.entries.setdefault(at, entry)
        if competitor not in by_name[entry.name, entry.plugin]:
            by_name[entry.name, entry.plugin].append(competitor)
    return list(dict.fromkeys(competitor for known in by_name.values() for competitor in known))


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
