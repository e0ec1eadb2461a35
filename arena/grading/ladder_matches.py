"""Each bot's matches against the rubric's opponents: those that a results folder holds, and the rest played now."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from operator import itemgetter

from tqdm import tqdm

from arena.grading.thresholds import GradedOpponent, OpponentScore
from arena.records import Entrant, Match, Tournament
from arena.referee.fixture import play_fixture
from arena.store.reading import MATCH_COLUMNS, Row
from arena.tournament.running import fixture_of
from arena.tournament.workers import Workers

_PAIRING = itemgetter(*map(MATCH_COLUMNS.index, ("event", "bot_a", "bot_b")))
_OUTCOME = itemgetter(*map(MATCH_COLUMNS.index, ("rounds", "score", "fault_a", "fault_b")))

Outcome = tuple[int, int, str | None, str | None]
"""A match's rounds, the first bot's score, and each bot's fault."""


@dataclass(frozen=True)
class LadderScores:
    """Each bot's scores in the order of the opponents, and how many of them had to be played."""

    scores: dict[str, list[OpponentScore]]
    played: int


def play_opponents(
    tournament: Tournament,
    bots: Sequence[Entrant],
    rungs: Sequence[GradedOpponent],
    stored: Iterable[Row],
    workers: Workers,
    progress: bool = False,
) -> LadderScores:
    """A pairing played now is seated and seeded as the tournament would have, so it gives the same matches."""
    meetings = [(bot, rung) for bot in bots for rung in rungs if bot.name in rung.event.field]
    fixtures = [
        fixture_of(tournament, rung.event, *sorted((bot, rung.entrant), key=lambda side: side.name))
        for bot, rung in meetings
    ]
    entered = {id(entrant) for entrant in tournament.entrants}
    # Names are all that stored matches have, and a student may have taken that of an absent house bot.
    known = {(f.event, f.a.name, f.b.name): at for at, f in enumerate(fixtures) if {id(f.a), id(f.b)} <= entered}
    outcomes: dict[int, list[Outcome]] = {}
    for row in stored:
        if (at := known.get(_PAIRING(row))) is not None:
            outcomes.setdefault(at, []).append(_OUTCOME(row))
    waiting = [at for at in range(len(fixtures)) if at not in outcomes]
    if waiting:
        unplayed = [(replace(fixtures[at], replays=0),) for at in waiting]
        with closing(workers.numbered(play_fixture, unplayed)) as results:
            bar = tqdm(results, "Playing", len(waiting), False, unit=" fixtures", delay=2, disable=not progress)
            outcomes |= {waiting[at]: list(map(_outcome, result.matches)) for at, result in bar}
    by_bot: dict[str, list[OpponentScore]] = {bot.name: [] for bot in bots}
    for at, (bot, rung) in enumerate(meetings):
        by_bot[bot.name].append(_added_up(rung, outcomes[at], first=fixtures[at].a is bot))
    return LadderScores(by_bot, len(waiting))


def _outcome(match: Match) -> Outcome:
    fault_a, fault_b = (side.fault.summary if side.fault else None for side in (match.a, match.b))
    return match.rounds, match.score, fault_a, fault_b


def _added_up(rung: GradedOpponent, outcomes: list[Outcome], first: bool) -> OpponentScore:
    rounds, scores, faults_a, faults_b = zip(*outcomes, strict=True)
    faults = [fault for fault in (faults_a if first else faults_b) if fault is not None]
    score = sum(scores) if first else -sum(scores)
    scored = OpponentScore(rung, len(outcomes), sum(rounds), score, len(faults), faults[0] if faults else "")
    scored.check_within_reach()
    return scored
