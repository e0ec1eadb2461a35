"""Adding matches up: by fixture, and then by bot."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from arena.records import Pairing, Ranking


@dataclass(slots=True)
class Record:
    """What some matches gave one bot. When both bots forfeit, both lose."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: int = 0
    score: int = 0
    scores: list[int] = field(default_factory=list)
    """In one fixture, the score of each repetition."""

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def mean_score(self) -> float:
        return self.score / max(self.played, 1)

    def count(self, score: int, verdict: int, forfeit: bool) -> None:
        if verdict > 0:
            self.wins += 1
        if verdict == 0 and not forfeit:
            self.draws += 1
        if verdict < 0 or forfeit:
            self.losses += 1
        if forfeit:
            self.forfeits += 1
        self.score += score
        self.scores.append(score)


Outcomes = dict[Pairing, dict[str, Record]]
"""For each fixture that has been played, its two bots' records."""


def outcomes_of(matches: Iterable[tuple[Any, ...]]) -> Outcomes:
    """From each match's two bots, the first one's score and verdict, and whether each had a fault."""
    outcomes: Outcomes = {}
    for a, b, score, verdict, fault_a, fault_b in matches:
        if (records := outcomes.get((a, b))) is None:
            records = outcomes[a, b] = {a: Record(), b: Record()}
        records[a].count(score, verdict, bool(fault_a))
        records[b].count(-score, -verdict, bool(fault_b))
    return outcomes


@dataclass(slots=True)
class Tally(Record):
    """A bot's line in an event's table."""

    bot: str = ""
    rank: int = 0
    points: float = 0
    byes: int = 0
    opponents: list[str] = field(default_factory=list)
    opponents_points: float = 0


def tallies(
    bots: Iterable[str], outcomes: Outcomes, byes: Mapping[str, int], bye_points: float, ranking: Ranking
) -> dict[str, Tally]:
    table = {bot: Tally(bot=bot, byes=byes.get(bot, 0)) for bot in bots}
    for (a, b), records in outcomes.items():
        for bot, opponent in ((a, b), (b, a)):
            tally, record = table[bot], records[bot]
            tally.wins += record.wins
            tally.draws += record.draws
            tally.losses += record.losses
            tally.forfeits += record.forfeits
            tally.score += record.score
            tally.opponents.append(opponent)
    for tally in table.values():
        earned = ranking.win * tally.wins + ranking.draw * tally.draws + ranking.loss * tally.losses
        tally.points = round(earned + bye_points * tally.byes, 9)
    for tally in table.values():
        tally.opponents_points = round(sum(table[opponent].points for opponent in tally.opponents), 9)
    return table
