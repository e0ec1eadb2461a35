"""A profile of each bot: its habits, who exploits it, and what to fix."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.analysis import stored_rounds
from arena.analysis.event_scores import EventScores
from arena.analysis.leaks import leak_in
from arena.records import Event, Fault
from arena.schedules.tally import Outcomes
from arena.store import Reader
from arena.text import count, listed

MOST_EXPLOITERS = 5
MOST_NAMED = 12
_MATCHES_FOR_A_LEAK = 3


@dataclass(frozen=True)
class Profile:
    """One bot in one event. `advice` says in sentences what the tables show."""

    bot: str
    event: str
    moves: pd.DataFrame
    reactions: pd.DataFrame
    predictability: pd.DataFrame
    exploiters: pd.DataFrame
    advice: tuple[str, ...]

    def __repr__(self) -> str:
        return "\n".join([f"<Profile of {self.bot} in {self.event}>", *self.advice])


def profiles(
    reader: Reader, event: Event, bots: Sequence[str], fixtures: EventScores, outcomes: Outcomes, faults: pd.DataFrame
) -> dict[str, Profile]:
    """A bot is beaten where it lost more rounds than random play could have, or by a t-test of the matches."""
    wins = fixtures.wins(fixtures.beyond_luck() | (np.abs(fixtures.means) > fixtures.random_reach))
    lost_to: dict[str, Counter[str]] = {bot: Counter() for bot in fixtures.bots}
    for (a, b), records in outcomes.items():
        lost_to[a][b], lost_to[b][a] = records[b].wins, records[a].wins
    habits = {bot: event.rules.game.habits() for bot in bots}
    for side in stored_rounds.sides(reader, event, bots if len(bots) == 1 else (), sample=True):
        if side.bot in habits:
            habits[side.bot].add(side)
    found = {}
    for bot, own in habits.items():
        exploiters = _exploiters(reader, event, bot, wins)
        advice = [*_on_faults(faults[faults["bot"] == bot]), *_on_exploiters(exploiters)]
        habits_found = own.advice()
        losses = +lost_to[bot]  # the plus drops the opponents that it never lost to
        if losses:
            advice.append(_on_losses(losses, event.repetitions * len(lost_to[bot]), by_luck=exploiters.empty))
        elif habits_found and exploiters.empty:
            advice.append("No bot is shown to beat it, though more matches or a sharper bot might.")
        advice += habits_found
        if not event.replays_kept:
            advice.append("No replays were kept, so its habits can't be read.")
        if not advice:
            advice.append("These matches show no weakness beyond chance.")
        found[bot] = Profile(
            bot=bot,
            event=event.name,
            moves=own.moves(),
            reactions=own.reactions(),
            predictability=own.predictability(),
            exploiters=exploiters,
            advice=tuple(advice),
        )
    return found


def _exploiters(reader: Reader, event: Event, bot: str, wins: pd.DataFrame) -> pd.DataFrame:
    worst = (
        wins[wins["loser"] == bot].sort_values(["distorted", "margin"], ascending=[True, False]).head(MOST_EXPLOITERS)
    )
    rows = []
    for win in worst.to_dict("records"):
        sides = list(stored_rounds.sides(reader, event, (bot, win["winner"])))
        curve = stored_rounds.mean_scores(sides, event.rules.rounds)
        onset = _onset(curve[bot]) if bot in curve else None
        leak = leak_in([side for side in sides if side.bot == bot][:_MATCHES_FOR_A_LEAK], onset or 0)
        rule = (leak.rule, leak.guessed, leak.chance) if leak and not win["distorted"] else ("", np.nan, np.nan)
        rows.append((win["winner"], -win["margin"], onset, win["distorted"], *rule))
    columns = ["opponent", "mean_score", "from_round", "distorted", "rule", "guessed", "chance"]
    return pd.DataFrame(rows, columns=columns)


def _onset(curve: "pd.Series[float]") -> int:
    """The round from which the running score falls at over half of its late pace: a cumulative-sum change point."""
    scores = np.append(0, curve.to_numpy())
    late = 3 * len(scores) // 4
    pace = min(scores[-1] - scores[late - 1], 0) / (len(scores) - late) if len(scores) > 1 else 0
    return int(np.argmax(scores - pace / 2 * np.arange(len(scores))))


def _on_faults(faults: pd.DataFrame) -> list[str]:
    if faults.empty:
        return []
    first = faults.iloc[0]
    fault = Fault(first["kind"], first["message"], first["file"], None if pd.isna(first["line"]) else first["line"])
    return [f"It forfeited {count(len(faults), 'match', 'matches')}, so fix this first: {fault.summary}"]


def _on_exploiters(exploiters: pd.DataFrame) -> list[str]:
    """On the worst, and on each other whose rule for guessing the bot is another."""
    advice = []
    rules_named = {""}
    for at, row in enumerate(exploiters.to_dict("records")):
        if row["distorted"] or (at and row["rule"] in rules_named):
            continue
        rules_named.add(row["rule"])
        taken = -row["mean_score"]
        decimals = 1 if taken < 10 else 0
        text = f"{row['opponent']} takes {taken:.{decimals}f} a match from it{_since(row['from_round'])}."
        if row["rule"]:
            shares = f"{row['guessed']:.0%} of its moves, where chance is {row['chance']:.0%}"
            text += f" There, this rule is right about {shares}: {row['rule']}."
        advice.append(text)
    return advice


def _on_losses(losses: Counter[str], matches: int, by_luck: bool) -> str:
    whom = [
        f"{times} to {opponent}" for opponent, times in sorted(losses.items(), key=lambda loss: (-loss[1], loss[0]))
    ]
    luck = " These matches are too few to show that any of them is better." if by_luck else ""
    return f"It lost {losses.total()} of {count(matches, 'match', 'matches')}: {listed(whom, MOST_NAMED)}.{luck}"


def _since(onset: int | None) -> str:
    if onset is None:
        return ""
    return ", from the start" if onset < 3 else f", from about round {onset}"
