"""What `arena analyse` and `arena profile` print."""

from typing import Any

import pandas as pd

from arena.analysis.profiles import Profile
from arena.analysis.results import Results
from arena.report.terminal import say, table

_MOST_CYCLES = 10
_DISTORTED = "* Forfeits distort this row."


def _section(title: str, explanation: str = "") -> None:
    say()
    say(title, "bold")
    if explanation:
        say(explanation, "dim")


def _show(frame: pd.DataFrame, formats: dict[str, str], headings: dict[str, str] | None = None) -> None:
    """The columns in `formats`, where an empty format means words. Distorted rows are starred."""

    def cells(row: dict[Any, Any]) -> list[str]:
        first, *rest = ("" if pd.isna(row[key]) else format(row[key], spec) for key, spec in formats.items())
        return [first + (" *" if row.get("distorted") else ""), *rest]

    names = [(headings or {}).get(key, key.replace("_", " ")) for key in formats]
    table(names, map(cells, frame.to_dict("records")), [at for at, spec in enumerate(formats.values()) if not spec])
    if "distorted" in frame and frame["distorted"].any():
        say(_DISTORTED, "dim")


def _between(frame: pd.DataFrame, name: str, spec: str) -> "pd.Series[str]":
    pairs = zip(frame[f"{name}_low"], frame[f"{name}_high"], strict=True)
    return pd.Series(["" if pd.isna(low) else f"{low:{spec}} to {high:{spec}}" for low, high in pairs])


def analysis(results: Results) -> None:
    """One event."""
    standings, name = results.standings, results.events[0]
    _section(f"{name}: standings", "Each figure is followed by its 95% interval.")
    ranges = {
        f"{key}s": _between(standings, key, spec) for key, spec in (("rank", "d"), ("score", "+.0f"), ("rating", "d"))
    }
    formats = {"bot": "", "rank": "d", "ranks": "s", "mean_score": "+.1f", "scores": "s", "rating": "d", "ratings": "s"}
    _show(standings.assign(**ranges), formats, dict.fromkeys(ranges, "") | {"mean_score": "score"})
    metrics(results.metrics, name)
    _section(f"{name}: cycles", "Each bot beats the next beyond chance, and the last beats the first.")
    cycles = results.cycles.head(_MOST_CYCLES)
    if cycles.empty:
        say("None.")
    else:
        _show(
            cycles.assign(cycle=cycles["cycle"].map(" > ".join)),
            {"cycle": "", "margin": ".1f"},
            {"margin": "weakest win"},
        )
    if len(results.evolution):
        _section(f"{name}: evolution", "The bots that last in a population where scoring well breeds.")
        late = results.evolution.iloc[len(results.evolution) // 2 :].mean().sort_values(ascending=False)
        _show(late[late >= 0.01].rename("share").reset_index(), {"bot": "", "share": ".0%"})
    if len(results.luck):
        _section(f"{name}: without luck", "The exact expected score of the moves that were chosen.")
        _show(results.luck, {"bot": "", "expected_score": "+.2f", "mean_score": "+.2f", "luck": "+.2f"})


def metrics(frame: pd.DataFrame, name: str) -> None:
    _section(f"{name}: against the population", "Aggregate is the mean return less the most that any one bot takes.")
    formats = {"bot": "", "population_return": ".2f", "exploitability": ".2f", "aggregate_score": ".2f"}
    headings = {
        "population_return": "return",
        "aggregate_score": "aggregate",
        "nash_weight": "weight",
        "nash_average": "Nash",
    }
    if (frame := frame.dropna(subset="population_return")).empty:
        say("These figures need a bot to have met every other.")
        return
    _show(frame, formats | {"nash_average": "z.2f", "nash_weight": ".0%"}, headings)


def profile(found: Profile) -> None:
    _section(f"{found.bot} in {found.event}")
    for sentence in found.advice:
        say(f"- {sentence}")
    formats = {"share": ".0%", "chance": ".0%", "guessed": ".0%", "worth": "+.2f", "best_worth": "+.2f", "rounds": ",d"}
    formats |= {"mean_score": "+.1f", "from_round": "d"}
    tables = {
        "Its moves": found.moves,
        "How it reacts": found.reactions,
        "How predictable it is": found.predictability,
        "Who beats it beyond chance": found.exploiters,
    }
    for title, frame in tables.items():
        if len(frame) and ("share" not in frame or frame["share"].any()):
            _section(title)
            _show(frame, {key: formats.get(key, "") for key in frame.columns if key != "distorted"})
