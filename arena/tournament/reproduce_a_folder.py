"""Playing every stored match again from the frozen sources, and finding those that come out differently."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from arena.games import Game
from arena.records import BotReport, Confinement, Event, Match
from arena.referee.fixture import play_fixture
from arena.store import Reader
from arena.tournament.running import fixture_of
from arena.tournament.workers import Workers


@dataclass(frozen=True)
class Difference:
    event: str
    bot_a: str
    bot_b: str
    repetition: int
    how: str

    def __str__(self) -> str:
        return f"{self.event}: {self.bot_a} against {self.bot_b}, repetition {self.repetition}: {self.how}"


def playable_pairings(reader: Reader, event: Event) -> list[tuple[str, str]]:
    """The stored ones, but for those from which a student was erased."""
    renamed = reader.renamed_bots()
    return sorted((a, b) for a, b in reader.pairings(event.name) if not renamed & {a, b})


def differences(
    reader: Reader, workers: Workers, trusted: bool, confinement: Confinement
) -> Iterator[list[Difference]]:
    """A list for each fixture, as it is played. The folder's own word on the sandbox is never taken."""
    limits = replace(reader.tournament.limits, trusted=trusted, confinement=confinement)
    tournament = replace(reader.tournament, limits=limits)
    entrants = {entrant.name: entrant for entrant in tournament.entrants}
    for event in tournament.events:
        pairings = playable_pairings(reader, event)
        fixtures = ((fixture_of(tournament, event, entrants[a], entrants[b]),) for a, b in pairings)
        with closing(workers.map(play_fixture, fixtures)) as results:
            for again in results:
                names = event.name, again.bot_a, again.bot_b
                stored = {match.repetition: match for match in reader.matches(*names, range(event.repetitions))}
                found = [
                    (match, _how(event.rules.game, stored.get(match.repetition), match)) for match in again.matches
                ]
                yield [Difference(*names, match.repetition, how) for match, how in found if how]


def _how(game: Game, stored: Match | None, again: Match) -> str:
    """Nothing if the two are the same."""
    if stored is None:
        return "it is missing from the folder"
    ways = []
    if stored.moves and (number := game.first_different_round(stored.moves, again.moves)) is not None:
        ways.append(f"the moves differ from round {number}")
    if stored.score != again.score:
        ways.append(f"the score was {stored.score:+}, and is {again.score:+}")
    elif (stored.verdict, stored.rounds) != (again.verdict, again.rounds):
        ways.append("the winner or the number of rounds differs")
    for side, then, now in (("first", stored.a, again.a), ("second", stored.b, again.b)):
        if _kind(then) != _kind(now):
            detail = f" ({now.fault.summary})" if now.fault else ""
            ways.append(f"the {side} bot's fault was {_kind(then)}, and is {_kind(now)}{detail}")
    return "; ".join(ways)


def _kind(report: BotReport) -> str:
    return report.fault.kind if report.fault else "none"
