"""Taking from an earlier results folder the fixtures that would only be played to the same result again."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from arena.errors import InputError
from arena.records import Entrant, Event, Fixture, FixtureResult, Limits, Match, Tournament
from arena.schedules import schedule_of
from arena.store import Reader


class ReusedResults:
    """A folder, finished or not, that is only read."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._tournament = reader.tournament
        self._identities = set(map(_identity, self._tournament.entrants))
        self.seed = self._tournament.seed
        self.marking_seed = self._tournament.marking_seed
        self.reused = self.topped_up = 0

    def check(self, proposal: Tournament) -> None:
        """Raise `InputError` if nothing could be reused, whichever bots have changed."""
        if proposal.seed != self.seed:
            why = "it has another seed; leave the seed unset to take that one"
        elif _deciding(proposal.limits) != _deciding(self._tournament.limits):
            why = "it was played with other limits, or differs in --trusted"
        elif not any(map(self._covering, proposal.events)):
            held = " and ".join(map(_described, self._tournament.events))
            asked = " and ".join(map(_described, proposal.events))
            why = f"it has {held}, but this run has {asked}; give the same name and rules again"
        else:
            return
        raise InputError(f"{'the earlier run' if self._reader.image else self._reader.folder} can't be reused: {why}")

    def results(self, event: Event, fixtures: Iterable[Fixture]) -> Iterator[FixtureResult]:
        """Those of an event's fixtures that were played there in full."""
        if (old := self._covering(event)) and old.repetitions >= event.repetitions:
            with self._reader.kept_open():
                for fixture in fixtures:
                    if kept := self.first_matches(event, fixture):
                        yield FixtureResult(fixture.event, fixture.a.name, fixture.b.name, kept)

    def first_matches(self, event: Event, fixture: Fixture) -> tuple[Match, ...]:
        """As many of a fixture's matches as were played there, by bots of the same names, hashes and sandboxes."""
        if not (self._covering(event) and {_identity(fixture.a), _identity(fixture.b)} <= self._identities):
            return ()
        matches = self._reader.matches(fixture.event, fixture.a.name, fixture.b.name, fixture.repetitions)
        if len(matches) == len(fixture.repetitions):
            self.reused += 1
        elif matches:
            self.topped_up += 1
        return tuple(m if fixture.keeps(m.repetition) else replace(m, moves=b"") for m in matches)

    def _covering(self, event: Event) -> Event | None:
        """The same event in the folder, if it kept all the replays that this one would keep of its matches."""
        for old in self._tournament.events:
            if (old.name, old.luck_name) != (event.name, event.luck_name) or old.rules != event.rules:
                continue
            if schedule_of(old).same_luck != schedule_of(event).same_luck:
                continue
            if old.replays_kept >= min(event.replays_kept, old.repetitions):
                return old
        return None


def _described(event: Event) -> str:
    replays = f", with {event.replays_kept} replays" if event.replays_kept < event.repetitions else ""
    return f"{event.name} ({event.rules.title}{replays})"


def _identity(bot: Entrant) -> object:
    """WebAssembly has its own clock and its own order of sets."""
    program = bot.program
    return bot.name, program.digest, program.set_up_only, program.refuse_house_imports, program.sandbox == "wasm"


def _deciding(limits: Limits) -> Limits:
    return replace(limits, lockstep=1)
