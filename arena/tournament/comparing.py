"""Playing two bots, head to head or against one field, in batches until the caller has seen enough."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from arena.errors import InputError
from arena.records import Confinement, Entrant, Fixture, FixtureResult, Match, Rejection, Tournament
from arena.referee.fixture import play_fixture
from arena.tournament.entry_check import admit
from arena.tournament.placing import check_entries
from arena.tournament.planning import find_one_bot, propose_field
from arena.tournament.running import fixture_of
from arena.tournament.settings import Settings
from arena.tournament.workers import Workers

_FIRST_BATCH, _LARGEST_BATCH = 10, 200
_MATCHES_IN_A_TASK = 50


@dataclass(frozen=True)
class Sample:
    """A's match against B; or A's and B's matches, on one seed, against one opponent."""

    opponent: str
    matches: tuple[Match, ...]

    @property
    def difference(self) -> int:
        return self.matches[0].score - sum(match.score for match in self.matches[1:])


@dataclass(frozen=True)
class ComparedBots:
    tournament: Tournament
    a: Entrant
    b: Entrant
    field: tuple[Entrant, ...]


def prepare(
    a: object, b: object, flags: Settings, trusted: bool, confinement: Confinement, workers: Workers
) -> ComparedBots:
    """`flags.bots` is the field, which is empty for a contest head to head."""
    proposal = propose_field("compare", flags.model_copy(update={"bots": flags.bots or []}), trusted, confinement)
    taken = {entrant.name for entrant in proposal.entrants}
    pair: list[Entrant] = []
    for letter, entry in (("A", find_one_bot(a)), ("B", find_one_bot(b))):
        if isinstance(entry, Rejection):
            raise InputError(f"{entry.name} can't play: {entry.reason}")
        name = f"{entry.name} ({letter})" if entry.name in taken else entry.name
        pair.append(replace(entry, name=name))
        taken.add(name)
    # As a gauntlet's challenger, a bot that can't play is refused with the reason.
    (event,) = proposal.events
    event = replace(event, field=(*event.field, *(e.name for e in pair)))
    entered = replace(proposal, entrants=(*pair, *proposal.entrants), events=(event,))
    checks = check_entries(entered, workers, progress=False)
    for bot in pair:
        tournament = admit(replace(entered, events=(replace(event, challenger=bot.name),)), checks)
    field = tuple(checks[e.name].entrant for e in proposal.entrants if e.name in tournament.events[0].field)
    if flags.bots and not field:
        raise InputError(f"none of the opponents can play {event.name}")
    return ComparedBots(tournament, checks[pair[0].name].entrant, checks[pair[1].name].entrant, field)


def batches(contest: ComparedBots, most_matches: int, workers: Workers) -> Generator[list[Sample], None, None]:
    """Ever larger batches. Each sample's opponent is drawn at random, which keeps the samples independent."""
    opponents = contest.field or (contest.b,)
    players = (contest.a, contest.b) if contest.field else (contest.a,)
    rng = Random(contest.tournament.seed)
    budget = most_matches // len(players)
    met = Counter[int]()  # How many samples each opponent has had, by its position.
    while size := _batch_size(met.total(), budget):
        drawn = Counter(rng.choices(range(len(opponents)), k=size))
        tasks = []
        for at, times in drawn.items():
            repetitions = range(met[at], met[at] + times)
            for start in range(0, times, _MATCHES_IN_A_TASK):
                part = repetitions[start : start + _MATCHES_IN_A_TASK]
                tasks += [(_fixture(contest, player, opponents[at], part),) for player in players]
        samples = _samples_in(workers.map(play_fixture, tasks), players)
        met += drawn
        yield samples


def _batch_size(played: int, budget: int) -> int:
    wanted = max(_FIRST_BATCH, played // 2)
    return min(wanted, _LARGEST_BATCH, budget - played)


def _samples_in(results: Iterable[FixtureResult], players: Sequence[Entrant]) -> list[Sample]:
    """A sample for each opponent and repetition, in that order, whatever order the results came in."""
    played: dict[tuple[str, int], dict[str, Match]] = {}
    for result in results:
        for match in result.matches:
            by_player = played.setdefault((result.bot_b, match.repetition), {})
            by_player[result.bot_a] = match
    return [
        Sample(opponent, tuple(by_player[player.name] for player in players))
        for (opponent, _), by_player in sorted(played.items())
    ]


def faults(contest: ComparedBots, samples: list[Sample]) -> Iterator[str]:
    for sample in samples:
        for player, match in zip((contest.a, contest.b), sample.matches, strict=False):
            for name, report in ((player.name, match.a), (sample.opponent, match.b)):
                if report.fault:
                    yield f"{name}'s, in round {report.fault.round}: {report.fault.summary}"


def _fixture(contest: ComparedBots, player: Entrant, opponent: Entrant, repetitions: range) -> Fixture:
    """The key leaves out the player's name, so that A and B meet the same luck."""
    nameless = fixture_of(contest.tournament, contest.tournament.events[0], replace(player, name=""), opponent)
    return replace(nameless, a=player, repetitions=repetitions)
