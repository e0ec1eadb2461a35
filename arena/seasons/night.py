"""What one tournament contributes to a season: who came, where they finished, and who beat whom."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from arena import plugins
from arena.analysis.event_scores import EventScores
from arena.analysis.results import Results
from arena.records import Entrant, Rejection
from arena.schedules.tally import Tally


@dataclass(frozen=True)
class NightEntry:
    """One bot on one night."""

    name: str
    student_id: str
    source: str
    digest: str = ""
    finish: tuple[int, int] | None = None
    """Lower is better, and equal is level. None if it didn't play."""
    rejected: bool = False
    plugin: str = ""
    """The plugin that installed it, if one did."""
    record: str = ""
    """Its matches won, drawn and lost, as in "12-3-5"."""

    @property
    def house(self) -> bool:
        """Whether it comes with the arena, and so plays only for comparison."""
        return self.plugin in plugins.SHIPPED


@dataclass(frozen=True)
class SeasonNight:
    entries: tuple[NightEntry, ...]
    """Best first, and those that didn't play last."""
    fixtures: EventScores
    game: str = ""
    """With its options. Each game has ratings of its own."""

    @classmethod
    def of(cls, results: Results, event: str | None) -> "SeasonNight":
        own = results.event(results.event_names[0] if event is None else event)
        finishes = _finishes(results, own)
        sat_out = dict(own.only_event.absent)
        tournament = results.tournament
        entries = [_entry(e, e.program.digest, finishes.get(e.name), e.name in sat_out) for e in tournament.entrants]
        entries = [_with_record(entry, own.tallies.get(entry.name)) for entry in entries]
        entries += [_entry(rejection, digest="", finish=None, rejected=True) for rejection in tournament.rejections]
        entries.sort(key=lambda entry: (entry.finish is None, entry.finish, entry.name))
        return cls(tuple(entries), own.scores_by_fixture, own.only_event.rules.game.plain_title)

    def with_ids(self, ids: Mapping[str, str]) -> "SeasonNight":
        """An installed bot is no student's, even if a student's bot has had its name."""
        entries = []
        for entry in self.entries:
            is_students = entry.name in ids and not entry.plugin
            entries.append(replace(entry, student_id=ids[entry.name]) if is_students else entry)
        return replace(self, entries=tuple(entries))

    @property
    def contenders(self) -> list[NightEntry]:
        """All but the house bots or, on a night with nobody else, those."""
        return [entry for entry in self.entries if not entry.house] or list(self.entries)


def _entry(bot: Entrant | Rejection, digest: str, finish: tuple[int, int] | None, rejected: bool) -> NightEntry:
    return NightEntry(
        name=bot.name,
        student_id=bot.origin.student_id,
        source=bot.origin.place,
        digest=digest,
        finish=finish,
        rejected=rejected,
        plugin=bot.origin.plugin,
    )


def _with_record(entry: NightEntry, tally: Tally | None) -> NightEntry:
    return replace(entry, record=f"{tally.wins}-{tally.draws}-{tally.losses}") if tally else entry


def _finishes(results: Results, own: Results) -> dict[str, tuple[int, int]]:
    """Each bot's rank in the knockout that this event seeded, if it got there, and then its rank in the event."""
    finals = [
        e.name for e in results.tournament.events if e.schedule == "knockout" and e.seeding == own.only_event.name
    ]
    stages = {bot: line.rank for bot, line in results.event(finals[0]).tallies.items()} if finals else {}
    return {bot: (stages.get(bot, len(stages) + 1), line.rank) for bot, line in own.tallies.items()}
