"""What `arena analyse`, `arena profile` and `arena sweep` print."""

from typing import Any

import pandas as pd

from arena.analysis.profiles import Profile
from arena.analysis.results import Results
from arena.report import run_output
from arena.report.terminal import explain, say, table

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

    formats = {key: spec for key, spec in formats.items() if frame.empty or frame[key].dropna().ne("").any()}
    names = [(headings or {}).get(key, key.replace("_", " ")) for key in formats]
    table(names, map(cells, frame.to_dict("records")), [at for at, spec in enumerate(formats.values()) if not spec])
    if "distorted" in frame and frame["distorted"].any():
        say(_DISTORTED, "dim")


def _between(frame: pd.DataFrame, name: str, spec: str) -> "pd.Series[str]":
    pairs = zip(frame[f"{name}_low"], frame[f"{name}_high"], strict=True)
    return pd.Series(["" if pd.isna(low) else f"{low:{spec}} to {high:{spec}}" for low, high in pairs])


def analysis(results: Results) -> None:
    """One event."""
    name = results.event_names[0]
    if len(results.gauntlet):
        _section(f"{name}: a gauntlet")
        run_output.gauntlet(results)
    else:
        standings(results.standings, name)
    _cautions(results.cautions())
    metrics(results.metrics, name)
    _cautions(results.cautions("metrics"))
    if results.gauntlet.empty:
        _cycles(results, name)
    if len(results.evolution) and results.gauntlet.empty:
        _section(f"{name}: evolution", "The bots that last in a population where scoring well breeds.")
        shares = results.metrics.sort_values("lasting_share", ascending=False, kind="stable", ignore_index=True)
        shares = shares.assign(interval=_between(shares, "share", ".0%")).drop(columns="distorted")
        lasting = shares[shares[["lasting_share", "share_high"]].max(axis=1) >= 0.01]
        _show(lasting, {"bot": "", "lasting_share": ".0%", "interval": "s"}, {"lasting_share": "share", "interval": ""})
        _cautions(results.cautions("evolution"))
    if len(results.luck):
        _section(
            f"{name}: without luck", "The exact expected score of the moves that were chosen, with its 95% interval."
        )
        luck = results.luck.assign(interval=_between(results.luck, "expected", "+z.2f"))
        formats = {"bot": "", "expected_score": "+.2f", "interval": "s", "mean_score": "+.2f", "luck": "+.2f"}
        _show(luck, formats, {"interval": ""})


def _cautions(sentences: list[str]) -> None:
    for sentence in sentences:
        say(sentence, "yellow")


def standings(standings: pd.DataFrame, name: str) -> None:
    measured = standings["score_low"].notna().any()
    _section(f"{name}: standings", "Each figure is followed by its 95% interval." if measured else "")
    ranges = {
        f"{key}s": _between(standings, key, spec) for key, spec in (("rank", "d"), ("score", "+z.0f"), ("rating", "d"))
    }
    played = {}
    if "played_score" in standings and not standings["played_score"].equals(standings["mean_score"]):
        played = {"played_score": "+z.1f"}
    formats = {"bot": "", "rank": "d", "ranks": "s", "mean_score": "+z.1f", "scores": "s", **played}
    headings = dict.fromkeys(ranges, "") | {"mean_score": "score", "played_score": "without forfeits"}
    _show(standings.assign(**ranges), formats | {"rating": "d", "ratings": "s"}, headings)
    if played:
        explain(run_output.FORFEITS_IN_WORDS)


def _cycles(results: Results, name: str) -> None:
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


def metrics(frame: pd.DataFrame, name: str) -> None:
    if (frame := frame.dropna(subset="population_return")).empty:
        _section(f"{name}: against the population", "These figures need a bot to have met every other.")
        return
    met = "every bot, itself included" if frame["nash_weight"].notna().any() else "its opponents"
    _section(
        f"{name}: against the population",
        f"Return is a bot's mean score against {met}. Aggregate is that less the most that any one bot takes.",
    )
    formats = {
        "bot": "",
        "population_return": "z.2f",
        "exploitability": ".2f",
        "losses": "s",
        "aggregate_score": "z.2f",
    }
    formats |= {"nash_average": "z.2f", "averages": "s", "nash_weight": ".0%", "alpha_rank": ".0%"}
    if "nash_low" in frame:
        ranges = " Ranges are 95% intervals." if frame["exploitability_low"].notna().any() else ""
        say(f"A pair's score counts as 0 if luck explains it, except in the return.{ranges}", "dim")
        frame = frame.reset_index(drop=True)
        frame = frame.assign(losses=_between(frame, "exploitability", ".0f"), averages=_between(frame, "nash", "z.0f"))
    headings = {
        "population_return": "return",
        "aggregate_score": "aggregate",
        "nash_weight": "weight",
        "alpha_rank": "alpha",
        "nash_average": "Nash",
        "losses": "",
        "averages": "",
    }
    _show(frame, {key: spec for key, spec in formats.items() if key in frame}, headings)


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
            _show(frame, {key: formats.get(key, "") for key in frame.columns if key not in ("distorted", "rule")})


def sweep(frame: pd.DataFrame) -> None:
    params = list(frame.columns[: list(frame.columns).index("mean_score")])
    columns = {"score": frame["mean_score"].map("{:+z.1f}".format), "scores": _between(frame, "score", "+z.1f")}
    columns |= {"behind": frame["behind"].map("{:.1f}".format), "gaps": _between(frame, "behind", "z.1f")}
    cells = pd.concat([frame[params].map(str), pd.DataFrame(columns)], axis=1)
    cells.iloc[frame.attrs.get("baseline_row", 0), -2:] = ""
    reference = "the baseline" if "baseline_row" in frame.attrs else "the best"
    say(f"The mean score in a match, and how far that is behind {reference}, each with its 95% interval.", "dim")
    table([*params, "score", "", "behind", ""], cells.to_numpy().tolist(), range(len(params)))
    for label, words in (("fresh", "On a fresh seed"), ("held_out", "Against the held-out opponents")):
        if f"{label}_score" in frame:
            ends = _between(frame, label, "+z.1f")[0]
            interval = f" ({ends})" if ends else ""
            say(f"{words}, the best scores {frame[f'{label}_score'][0]:+z.1f}{interval}.")
