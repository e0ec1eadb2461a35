"""`arena.sweep`."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from arena.analysis import sweep_table
from arena.api.tournaments import PathLike, RunOptions, play_proposal
from arena.errors import InputError
from arena.records import Tournament
from arena.sandbox.backends import confinement_of
from arena.text import printable
from arena.tournament.entry_check import warn_of_notices
from arena.tournament.settings import RULES_AND_LIMITS, Settings, refuse_other_keys, validated
from arena.tournament.sweeping import Grid, combinations, default_params, propose_sweep, with_baseline
from arena.tournament.workers import Workers, job_count

_SETTINGS = (*RULES_AND_LIMITS, "repetitions", "draw_margin", "replays", "seed", "lockstep", "without")
_SCORES = ["mean_score", "score_low", "score_high"]


def sweep(
    bot: object,
    grid: Grid,
    against: Sequence[object] | None = None,
    *,
    baseline: Mapping[str, Any] | None = None,
    confirm: bool = False,
    held_out: Sequence[object] | None = None,
    out: PathLike | Literal[False] | None = False,
    jobs: int | None = None,
    trusted: bool = False,
    progress: bool = True,
    sandbox: str = "auto",
    accept_no_sandbox: bool = False,
    **settings: Any,
) -> pd.DataFrame:
    """Play a bot with each combination of params in `grid`, and give a row for each, best first.

    All meet the opponents in `against` (by default the house bots) with the same luck. `behind` is measured from the
    `baseline` params, which are played even if the grid lacks them, or else from the best. `confirm` measures the best
    again on a fresh seed, and `held_out` also does so against those other opponents. `settings` are a tournament
    file's keys for the game, the matches, the limits and the seed. `attrs` has the `seed` and the `best` params.
    """
    refuse_other_keys(settings, _SETTINGS, "sweep")
    confinement = confinement_of(sandbox, accept_no_sandbox)
    params = combinations(grid)
    defaults = default_params(bot)
    reference = None
    if baseline is not None:
        params, reference = with_baseline(params, baseline, defaults)
    flags = validated(Settings, settings | {"bots": against})
    if clashes := [key for each in params for key in each if key in sweep_table.COLUMNS]:
        raise InputError(f'a parameter can\'t be called "{clashes[0]}", which is a column of the results')
    proposal, names = propose_sweep(bot, params, flags, trusted, confinement)
    further = {"fresh": flags} if confirm or held_out else {}
    if held_out:
        further["held_out"] = validated(Settings, settings | {"bots": held_out, "without": None})
        held_out_proposal, _ = propose_sweep(bot, params[:1], further["held_out"], trusted, confinement)
        _check_held_out(proposal, held_out_proposal)
    options = RunOptions(
        out=out or False,
        jobs=jobs,
        trusted=trusted,
        progress=progress,
        reuse=None,
        cluster=None,
        confinement=confinement,
    )
    with Workers(job_count(jobs, trusted)) as workers:
        scores, seed = _measure(proposal, names, bool(flags.seed), options, workers, reference)
        table = _as_columns(params, defaults).join(scores).sort_values("mean_score", ascending=False, kind="stable")
        for label, again in further.items():
            again = again.model_copy(update={"seed": f"{seed} again"})
            best = params[table.index[0]]
            rematch, best_names = propose_sweep(bot, [best], again, trusted, confinement)
            scores, _ = _measure(rematch, best_names, seeded=True, options=replace(options, out=False), workers=workers)
            for column, end in zip(_SCORES, ("score", "low", "high"), strict=True):
                table[f"{label}_{end}"] = scores[column].set_axis(table.index[:1])
    if not further and baseline is None and table["mean_score"].nunique() > 1:
        advice = "measure it again with confirm=True (--confirm in the shell)"
        warnings.warn(f"the best of {len(table)} scores is flattered by its luck; {advice}", stacklevel=2)
    table.attrs = {"seed": seed, "best": params[table.index[0]]}
    if reference is not None:
        table.attrs["baseline_row"] = list(table.index).index(reference)
    return table.reset_index(drop=True)


def _as_columns(params: list[dict[str, Any]], defaults: Mapping[str, Any]) -> pd.DataFrame:
    """A param that a candidate doesn't set shows the bot's default, or the word "default" if that can't be read."""
    names = list(dict.fromkeys(name for each in params for name in each))
    rows = [{name: each.get(name, defaults.get(name, "default")) for name in names} for each in params]
    table = pd.DataFrame(rows, dtype=object)
    # A default of None must not turn the others' whole numbers into floats.
    return table if table.isna().any(axis=None) else table.infer_objects()


def _measure(
    proposal: Tournament,
    names: list[str],
    seeded: bool,
    options: RunOptions,
    workers: Workers,
    baseline: int | None = None,
) -> tuple[pd.DataFrame, str]:
    def check(settled: Tournament, *_: object) -> None:
        (event,) = settled.events
        reasons = dict(event.absent) | {rejection.name: rejection.reason for rejection in settled.rejections}
        if unable := [name for name in names if name not in event.field]:
            raise InputError(f"{unable[0]} can't play {event.name}: {reasons[unable[0]]}")
        if len(event.field) == len(names):
            raise InputError(f"none of the opponents can play {event.name}")
        warn_of_notices(settled)

    results = play_proposal(proposal, seeded, options, workers, check)
    opponents_first = results.faults.sort_values("bot", key=lambda bots: bots.isin(names), kind="stable")
    for fault in opponents_first.head(1).itertuples():
        place = f"{fault.bot} against {fault.opponent}, in round {fault.round}: {fault.message}"
        if fault.bot not in names:
            raise InputError(f"an opponent forfeited, which would pass for a candidate's skill; leave it out: {place}")
        warnings.warn(printable(f"forfeits distort these scores; the first was {place}"), stacklevel=3)
    return sweep_table.scores(results, names, baseline), results.seed


def _check_held_out(tuning: Tournament, testing: Tournament) -> None:
    if both := set(tuning.events[0].listed) & set(testing.events[0].listed):
        raise InputError(f"{min(both)} is both held out and among the opponents; leave it out of one")
