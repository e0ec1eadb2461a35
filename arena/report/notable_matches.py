"""The few matches of an event that are worth stepping through, and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import pandas as pd

from arena.analysis.results import Results
from arena.records import Event, Match
from arena.store import Reader
from arena.text import count

_MOST_SEARCHED = 100
_MOST_ROUNDS_SEARCHED = 100_000


@dataclass(frozen=True)
class NotableMatch:
    title: str
    why: str
    bots: tuple[str, str]
    match: Match
    swapped: bool
    """Whether it is to be shown from the second bot's side."""


def notable_matches(results: Results, reader: Reader, event: Event) -> list[NotableMatch]:
    """Up to six different matches. One that suits two titles takes the first."""
    table = _with_ranks(results)
    table = table[table["repetition"] < event.replays_kept]
    found: dict[int, NotableMatch] = {}
    for title, why, row in _candidates(table, reader, event):
        if row not in found:
            bots, match = _stored(table, row, reader, event)
            # The stored order is that of the real names, which must not show through pseudonyms.
            swapped = match.verdict < 0 if match.verdict else bots[1] < bots[0]
            found[row] = NotableMatch(title, why, bots, match, swapped)
    return list(found.values())


def own_matches(results: Results, reader: Reader, event: Event) -> Iterator[tuple[str, list[NotableMatch]]]:
    """Each bot, with its worst match and its best. One with a forfeit is chosen only if there is no other."""
    table = _with_ranks(results)
    table = table[table["repetition"] < event.replays_kept]
    sides = pd.concat(
        table.assign(bot=table[side], own_score=sign * table["score"]) for side, sign in (("bot_a", 1), ("bot_b", -1))
    )
    won = sides["winner"] == sides["bot"]
    sides = sides.assign(own_verdict=2 * won - sides["winner"].notna())
    for bot, own in sides.groupby("bot"):
        clean = own if own["forfeit"].all() else own[~own["forfeit"]]
        rows = clean.sort_values(["own_verdict", "own_score"], kind="stable").index
        found = []
        for row, title in {rows[0]: "Its worst match", rows[-1]: "Its best match"}.items():
            bots, match = _stored(table, row, reader, event)
            found.append(NotableMatch(title, "", bots, match, swapped=bots[1] == bot))
        yield str(bot), found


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
        yield from _by_length(won) if event.rules.best_of else _by_margin(won)
    if len(forfeits := table[table["forfeit"]]):
        yield "A forfeit", "A fault ended it, and the rounds left counted as lost.", _narrowest(forfeits)


def _by_margin(won: pd.DataFrame) -> Iterator[tuple[str, str, int]]:
    row = _widest(won)
    yield "Heaviest win", f"It was won by {won['margin'][row]:,}, the widest margin without a forfeit.", row
    row = _narrowest(won)
    yield "Narrowest win", f"It was won by {won['margin'][row]:,}, the closest margin without a forfeit.", row


def _by_length(won: pd.DataFrame) -> Iterator[tuple[str, str, int]]:
    """A best-of match goes to the bot that wins more rounds, whatever their payoffs add up to."""
    by_length = won.sort_values("rounds", kind="stable").index
    for title, row in (("Quickest win", by_length[0]), ("Longest match", by_length[-1])):
        yield title, f"It took {count(won['rounds'][row], 'round')}.", int(row)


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
        outcomes = [match.verdict * played.outcome for played in event.rules.game.unpack(match.moves)]
        running = accumulate(map(int, np.sign(outcomes)) if event.rules.best_of else outcomes)
        deficits.append((-min(running, default=0), int(row)))
    return max(deficits)


def _stored(table: pd.DataFrame, row: int, reader: Reader, event: Event) -> tuple[tuple[str, str], Match]:
    bots = table["bot_a"][row], table["bot_b"][row]
    match = reader.match(event.name, *bots, int(table["repetition"][row]))
    assert match is not None
    return bots, match
