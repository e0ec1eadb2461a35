"""What one tournament contributes to a season: who came, where they finished, and who beat whom."""

from dataclasses import dataclass

from arena.analysis import standings
from arena.analysis.fixtures import Fixtures
from arena.analysis.results import Results


@dataclass(frozen=True)
class Entry:
    """One bot on one night."""

    name: str
    student_id: str
    source: str
    digest: str = ""
    finish: tuple[int, int] | None = None
    """Lower is better, and equal is level. None if it didn't play."""
    rejected: bool = False

    @property
    def house(self) -> bool:
        return self.source.startswith("<plugin ")


@dataclass(frozen=True)
class Night:
    entries: tuple[Entry, ...]
    """Best first, and those that didn't play last."""
    fixtures: Fixtures

    @classmethod
    def of(cls, results: Results, event: str | None) -> "Night":
        own = results.event(results.events[0] if event is None else event)
        finishes, sat_out = _finishes(results, own), dict(own._event.absent)
        entrants = results.entrants[["bot", "student_id", "source", "hash"]].itertuples(index=False)
        rejections = results.rejected[["bot", "student_id", "source"]].itertuples(index=False)
        entries = [
            *(
                Entry(bot, id_, source, digest, finishes.get(bot), bot in sat_out)
                for bot, id_, source, digest in entrants
            ),
            *(Entry(bot, id_, source, rejected=True) for bot, id_, source in rejections),
        ]
        entries.sort(key=lambda entry: (entry.finish is None, entry.finish, entry.name))
        return cls(tuple(entries), own._fixtures)

    @property
    def contenders(self) -> list[Entry]:
        """The students or, on a night with none, the house bots."""
        return [entry for entry in self.entries if not entry.house] or list(self.entries)


def _finishes(results: Results, own: Results) -> dict[str, tuple[int, int]]:
    """Each bot's rank in the knockout that this event seeded, if it got there, and then its rank in the event."""
    ranks = _ranks(own)
    finals = [e.name for e in results._tournament.events if e.schedule == "knockout" and e.seeding == own.events[0]]
    stages = _ranks(results.event(finals[0])) if finals else {}
    return {bot: (stages.get(bot, len(stages) + 1), rank) for bot, rank in ranks.items()}


def _ranks(own: Results) -> dict[str, int]:
    # `Results.standings` would add intervals, which take seconds for a large class.
    table = standings.standings(own._event, own._charts[own._event.name], own._outcomes)
    return dict(zip(table["bot"], table["rank"], strict=True))
