"""The few matches of an event that are worth stepping through, and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import pandas as pd

from arena.analysis.results import Results
from arena.records import Event, Match
from arena.store import Reader

_MOST_SEARCHED = 100
_MOST_ROUNDS_SEARCHED = 100_000


@dataclass(frozen=True)
class NotableMatch:
    title: str
    why: str
    bots: tuple[str, str]
    match: Match


def notable_matches(results: Results, reader: Reader, event: Event) -> list[NotableMatch]:
    """Up to six different matches. One that suits two titles takes the first."""
    table = _with_ranks(results)
    table = table[table["repetition"] < event.replays_kept]
    found: dict[int, NotableMatch] = {}
    for title, why, row in _candidates(table, reader, event):
        if row not in found:
            bots, match = _stored(table, row, reader, event)
            found[row] = NotableMatch(title, why, bots, match)
    return list(found.values())


def _with_ranks(results: Results) -> pd.DataFrame:
    table = results.matches
    ranks = results.standings.set_index("bot")["rank"]
    a, b = table["bot_a"].map(ranks), table["bot_b"].map(ranks)
    a_won = table["winner"] == table["bot_a"]
    return table.assign(
        winner_rank=a.where(a_won, b),
        loser_rank=b.where(a_won, a),
        margin=table["score"].abs(),
        forfeit=table["fault_a"].notna() | table["fault_b"].notna(),
    )


def _candidates(table: pd.DataFrame, reader: Reader, event: Event) -> Iterator[tuple[str, str, int]]:
    clean = table[~table["forfeit"]]
    won = clean[clean["winner"].notna()]
    if len(clean):
        ranks = clean["winner_rank"] + clean["loser_rank"]
        top = clean[ranks == ranks.min()].sort_values("margin", kind="stable")
        why = "A typical match of the best-placed pair that played one to the end."
        yield "Top of the table", why, int(top.index[len(top) // 2])
    # In a gauntlet most ranks rest on one opponent, so beating a higher one means little.
    gaps = won["winner_rank"] - won["loser_rank"]
    if not event.challenger and len(won) and gaps.max() > 0:
        row = _widest(won[gaps == gaps.max()])
        winner, loser = won["winner_rank"][row], won["loser_rank"][row]
        yield (
            "Biggest upset",
            f"The bot ranked {winner} beat the one ranked {loser}, the widest gap in rank overcome in play.",
            row,
        )
    if len(won):
        deficit, row = _comeback(won, reader, event)
        if deficit > event.rules.draw_margin / 4:
            yield "Comeback", f"The winner was once {deficit} behind.", row
        row = _widest(won)
        yield "Heaviest win", f"It was won by {won['margin'][row]:,}, the widest margin without a forfeit.", row
        row = _narrowest(won)
        yield "Narrowest win", f"It was won by {won['margin'][row]:,}, the closest margin without a forfeit.", row
    if len(forfeits := table[table["forfeit"]]):
        yield "A forfeit", "A fault ended it, and the rounds left counted as lost.", _narrowest(forfeits)


def _widest(table: pd.DataFrame) -> int:
    return int(table.nlargest(1, "margin").index[0])


def _narrowest(table: pd.DataFrame) -> int:
    return int(table.nsmallest(1, "margin").index[0])


def _comeback(won: pd.DataFrame, reader: Reader, event: Event) -> tuple[int, int]:
    """The deepest deficit overcome, and its row, among the narrower wins, where comebacks mostly are."""
    deficits = []
    most = min(_MOST_SEARCHED, max(1, _MOST_ROUNDS_SEARCHED // event.rules.rounds))
    for row in won.nsmallest(most, "margin").index:
        _, match = _stored(won, row, reader, event)
        running = accumulate(match.verdict * r.outcome for r in event.rules.game.unpack(match.moves))
        deficits.append((-min(running, default=0), int(row)))
    return max(deficits)


def _stored(table: pd.DataFrame, row: int, reader: Reader, event: Event) -> tuple[tuple[str, str], Match]:
    bots = table["bot_a"][row], table["bot_b"][row]
    match = reader.match(event.name, *bots, int(table["repetition"][row]))
    assert match is not None
    return bots, match
