"""Taking from an earlier results folder the fixtures that would only be played to the same result again."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from arena.errors import InputError
from arena.records import Entrant, Event, Fixture, FixtureResult, Limits, Tournament
from arena.schedules import schedule_of
from arena.store import Reader


class ReusedResults:
    """A folder, finished or not, that is only read."""

    def __init__(self, folder: Path) -> None:
        self._reader = Reader(folder)
        self._tournament = self._reader.tournament
        self.seed = self._tournament.seed
        self.reused = 0

    def check(self, proposal: Tournament) -> None:
        """Raise `InputError` if nothing could be reused, whichever bots have changed."""
        if proposal.seed != self.seed:
            why = "it has another seed; leave the seed unset to take that one"
        elif _deciding(proposal.limits) != _deciding(self._tournament.limits):
            why = "it was played with other limits, or differs in --trusted"
        elif not any(map(self._covers, proposal.events)):
            held = (f"{e.name} ({e.rules.title}, {e.repetitions} repetitions)" for e in self._tournament.events)
            why = (
                f"it has {', '.join(held)}; this run needs the same name and rules, and no more repetitions or replays"
            )
        else:
            return
        raise InputError(f"{self._reader.folder} can't be reused: {why}")

    def results(self, tournament: Tournament, fixtures: Iterable[Fixture]) -> Iterator[FixtureResult]:
        """Those of the fixtures that were played there, by bots of the same names, hashes and sandboxes."""
        events = {event.name for event in tournament.events if self._covers(event)}
        before = set(map(_identity, self._tournament.entrants))
        same = {entrant.name for entrant in tournament.entrants if _identity(entrant) in before}
        with self._reader.kept_open():
            for fixture in fixtures:
                a, b = fixture.a.name, fixture.b.name
                if fixture.event in events and {a, b} <= same:
                    matches = self._reader.matches(fixture.event, a, b, fixture.repetitions)
                    kept = tuple(m if fixture.keeps(m.repetition) else replace(m, moves=b"") for m in matches)
                    if kept:
                        self.reused += 1
                        yield FixtureResult(fixture.event, a, b, kept)

    def _covers(self, event: Event) -> bool:
        """Whether the folder has all the matches of this event's fixtures, and all the replays that it keeps."""
        return any(
            (old.name, old.rules, schedule_of(old).same_luck) == (event.name, event.rules, schedule_of(event).same_luck)
            and old.repetitions >= event.repetitions
            and old.replays_kept >= event.replays_kept
            for old in self._tournament.events
        )


def _identity(bot: Entrant) -> object:
    """WebAssembly has its own clock and its own order of sets."""
    return bot.name, bot.program.digest, bot.program.sandbox == "wasm"


def _deciding(limits: Limits) -> Limits:
    return replace(limits, lockstep=1)
