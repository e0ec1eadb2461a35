"""Finding one stored match, and playing it again from the frozen sources."""

from dataclasses import dataclass, replace

from arena.errors import InputError
from arena.records import Confinement, Event, Match
from arena.referee.fixture import play_fixture
from arena.store import Reader
from arena.text import suggestion
from arena.tournament.running import fixture_of
from arena.tournament.workers import Workers


@dataclass(frozen=True)
class StoredMatch:
    event: Event
    names: tuple[str, str]
    match: Match


def find(reader: Reader, bots: list[str], event: str | None, repetition: int) -> StoredMatch:
    """The match between the bots in the named event, or else in the first where they met."""
    events = {e.name: e for e in reader.tournament.events}
    known = [entrant.name for entrant in reader.tournament.entrants]
    if event is not None and event not in events:
        raise InputError(f'there is no event "{event}"' + suggestion(event, events, f"there are {', '.join(events)}"))
    for bot in bots:
        if bot not in known:
            raise InputError(f'no bot called "{bot}" played' + suggestion(bot, known, "entrants.csv lists them"))
    searched = events if event is None else [event]
    fitting = [(name, *pair) for name in searched for pair in reader.pairings(name) if set(bots) <= set(pair)]
    if not fitting or len(set(bots)) < len(bots):
        between = f" between {' and '.join(bots)}" if bots else ""
        raise InputError(f"no match{between} is stored for {event or 'any event'}")
    name, a, b = min(fitting, key=lambda pairing: (list(events).index(pairing[0]), pairing))
    if len({pairing[1:] for pairing in fitting}) > 1:
        raise InputError(f'name the two bots, as in: arena replay {reader.folder} "{a}" "{b}"')
    if repetition not in range(events[name].repetitions) or not (match := reader.match(name, a, b, repetition)):
        raise InputError(f"there is no repetition {repetition}; they run from 0 to {events[name].repetitions - 1}")
    return StoredMatch(events[name], (a, b), match)


def play_again(
    reader: Reader, stored: StoredMatch, confinement: Confinement = Confinement(), printed_rounds: range | None = None
) -> Match:
    """Always in the sandbox, whatever the folder says, since the folder may be a stranger's."""
    if reader.renamed_bots().intersection(stored.names):
        raise InputError(f"{' against '.join(stored.names)} can't be played again, since a student was erased from it")
    tournament = reader.tournament
    entrants = {entrant.name: entrant for entrant in tournament.entrants}
    fixture = fixture_of(tournament, stored.event, entrants[stored.names[0]], entrants[stored.names[1]])
    only = range(stored.match.repetition, stored.match.repetition + 1)
    limits = replace(fixture.limits, trusted=False, confinement=confinement)
    with Workers(1) as workers:
        sandboxed = replace(fixture, repetitions=only, limits=limits, replays=None, printed_rounds=printed_rounds)
        (result,) = workers.map(play_fixture, [(sandboxed,)])
    return result.matches[0]
