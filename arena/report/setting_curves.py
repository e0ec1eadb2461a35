"""Each bot's score across the events that differ in one setting."""

from collections.abc import Mapping

import pandas as pd

from arena.analysis.results import Results
from arena.errors import InputError
from arena.report.line_figures import Curves
from arena.text import listed, suggestion

_NOT_IN_SCORES = ("draw_margin", "rank_by")
"""They decide winners and ranks, and not scores. The default draw margin differs with the game and the rounds."""


def curves_by_setting(results: Results, setting: str, fixed: Mapping[str, object]) -> Curves:
    """A row for each value of `setting`, in the events with the `fixed` settings. The best bot on average is first."""
    events = _events(results, setting, fixed)
    standings = pd.concat([results.event(name).standings for name in events.index])
    standings = standings.assign(mean_score=standings["mean_score"].where(standings["played"] > 0))
    bots = standings.groupby("bot")["mean_score"].mean().sort_values(ascending=False, kind="stable").index

    def table(column: str) -> pd.DataFrame:
        by_event = standings.pivot(index="event", columns="bot", values=column).loc[events.index, bots]
        return by_event.astype(float).set_axis(pd.Index(events[setting].tolist(), name=setting, tupleize_cols=False))

    return Curves(mean=table("mean_score"), low=table("score_low"), high=table("score_high"))


def _events(results: Results, setting: str, fixed: Mapping[str, object]) -> pd.DataFrame:
    """The settings of the events to plot, by name: one event for each value of `setting`."""
    events = pd.DataFrame(results.events).set_index("event")
    for name in (setting, *fixed):
        if not isinstance(name, str) or name not in events.columns:
            advice = suggestion(str(name), events.columns, f"the settings are {', '.join(events.columns)}")
            raise InputError(f'there is no setting "{name}"{advice}')
    for name, value in fixed.items():
        events = _having(events, name, value)
    events = events[events[setting].notna()]
    if events[setting].nunique() < 2:
        raise InputError(
            f"{setting} doesn't vary among these events; "
            f'play several values of it, as with arena.run(..., conditions={{"{setting}": [...]}})'
        )
    _check_alike(events, setting)
    if pd.api.types.is_numeric_dtype(events[setting].infer_objects()):
        return events.sort_values(setting)
    return events


def _having(events: pd.DataFrame, setting: str, value: object) -> pd.DataFrame:
    value = _as_tuples(value)
    if not (pd.api.types.is_scalar(value) or isinstance(value, tuple)):
        raise InputError(f"give {setting} one value, not a {type(value).__name__}")
    values = _values(events, setting)
    if value not in values:
        played = listed([repr(each) for each in dict.fromkeys(values)], 10)
        raise InputError(f"no event has {setting}={value!r}; choose one of {played}")
    return events.loc[[each == value for each in values]]


def _check_alike(events: pd.DataFrame, setting: str) -> None:
    """Refuse events that differ in more than `setting`, since the plot would credit it with the whole difference."""
    others = [name for name in events.columns if name != setting]
    repeated = events[events.duplicated(setting, keep=False)]
    # The default of max_replays follows best_of.
    ignored = [*_NOT_IN_SCORES, "max_replays"] if setting == "best_of" else _NOT_IN_SCORES
    varying = [name for name in others if name not in ignored and _varies(events, name)]
    if not varying:
        varying = [name for name in others if _varies(repeated, name)]
    if varying:
        example = ", ".join(f"{name}={_values(events, name)[0]!r}" for name in varying)
        raise InputError(
            f"these events differ in {', '.join(varying)} as well as in {setting}; "
            f'choose one value of each, as in score_by_setting(results, "{setting}", {example})'
        )
    if len(repeated):
        raise InputError(
            f"some events have the same settings ({listed(list(repeated.index), 4)}), "
            f"and this plot needs one event for each value of {setting}; play them in separate runs"
        )


def _as_tuples(value: object) -> object:
    """A range or a table as `results.events` holds it."""
    return tuple(map(_as_tuples, value)) if isinstance(value, list | tuple) else value


def _varies(events: pd.DataFrame, setting: str) -> bool:
    """A setting that one game has and another lacks doesn't count as varying."""
    within_a_game = events.groupby("game")[setting].nunique(dropna=False)
    return events[setting].nunique() > 1 or bool((within_a_game > 1).any())


def _values(events: pd.DataFrame, setting: str) -> list[object]:
    return [None if pd.isna(value) else value for value in events[setting].tolist()]
