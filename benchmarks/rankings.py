"""Whether the right bot comes first, at Penney and in a league's final, and whether the population figures hold."""

import tempfile
from dataclasses import replace

import numpy as np
import pandas as pd

import arena
from arena.analysis import population_luck
from arena.analysis.event_scores import EventScores
from arena.analysis.population import metrics
from arena.records import Event, StagePairings
from arena.schedules import schedule_of
from arena.schedules.interface import pairings_in
from arena.schedules.tally import Outcomes, outcomes_of
from arena.tournament.planning import propose
from arena.tournament.settings import Settings
from arena.tournament.settings_files import read_tournament
from benchmarks.pools import drawn, population

SEEDS = 100
FINALS = 200
TRIALS = 500
POOL = 400
HOUSE = ["beat-last", "constant", "copycat", "cycle", "frequency", "markov", "random", "win-stay"]


def likes_rock(view: arena.HandView) -> str:
    """Nearly random, so that the best bot's lead over it is narrow."""
    return "rock" if view.rng.random() < 0.1 else view.rng.choice(view.gestures)


def firsts(game: str, repetitions: int) -> dict[str, int]:
    """How often penney-optimal is first in the default event, and how often it has the most points."""
    found = {"first": 0, "most points": 0}
    for seed in range(SEEDS):
        with tempfile.TemporaryDirectory() as folder:
            table = arena.run(
                game=game, repetitions=repetitions, seed=seed, trusted=True, out=folder, progress=False
            ).standings
        found["first"] += table["bot"][0] == "penney-optimal"
        found["most points"] += table.nlargest(1, ["points", "mean_score"])["bot"].iloc[0] == "penney-optimal"
    return found


def winner(event: Event, trial: EventScores, seeds: list[str]) -> str:
    """Of the knockout, in which each pair that meets plays the matches that were drawn for it."""
    rows = {(trial.bots[a], trial.bots[b]): row for row, (a, b) in enumerate(zip(trial.a, trial.b, strict=True))}
    schedule, chart, outcomes = schedule_of(event), StagePairings(tuple(seeds)), Outcomes()
    while stage := schedule.next_stage(event, chart, outcomes):
        chart = replace(chart, stages=(*chart.stages, stage))
        for pair in pairings_in(stage):
            scores = trial.scores[rows[pair]].astype(int).tolist()
            outcomes |= outcomes_of((*pair, score, event.rules.verdict(score), None, None) for score in scores)
    return schedule.table(event, chart, outcomes)[0].bot


def finals(pool: EventScores, event: Event) -> dict[str, int]:
    """Random play is seeded last among seven others. Without it, markov beats all, and is seeded anywhere."""
    rng, others = np.random.default_rng(1), [bot for bot in pool.bots if bot != "random"]
    won = {"random": 0, "markov": 0}
    for _ in range(FINALS):
        trial, seeds = drawn(pool, event.repetitions, rng), rng.permutation(others).tolist()
        won["random"] += winner(event, trial, [*seeds[:7], "random"]) == "random"
        won["markov"] += winner(event, trial, seeds) == "markov"
    return won


def population_coverage(pool: EventScores, repetitions: int) -> dict[str, float]:
    """The long run's figures are taken both ways: as the arena reports them, and from its plain means."""
    truths = {"reported": population_luck.metrics(pool, pool.bots), "plain": metrics(pool.table(pool.means, -1))}
    columns = {"exploitability": "exploitability", "nash": "nash_average", "share": "lasting_share"}
    rng, trials = np.random.default_rng(repetitions), []
    for _ in range(TRIALS):
        table = population_luck.metrics(drawn(pool, repetitions, rng), pool.bots).set_index("bot").loc[pool.bots]
        held = {
            f"{name}, {kind}": truth.set_index("bot")[column][pool.bots]
            .between(table[f"{name}_low"] - 1e-3, table[f"{name}_high"] + 1e-3)
            .mean()
            for kind, truth in truths.items()
            for name, column in columns.items()
            if column in truth
        }
        trials.append(
            held | {f"random's {key}": table[key]["random"] for key in ("exploitability", "raw_exploitability")}
        )
    return dict(pd.DataFrame(trials).mean())


def main() -> None:
    for game in ("penney", "humble-nishiyama"):
        for repetitions in (10, 30):
            print(f"{game}, {repetitions} repetitions, {SEEDS} seeds: {firsts(game, repetitions)}", flush=True)
    bots = {bot: bot for bot in HOUSE} | {"likes-rock": likes_rock}
    pools = {"rpsls": population(POOL, game="rpsls", bots=bots), "penney": population(POOL, game="penney")}
    leads = pools["rpsls"].table(pools["rpsls"].means, -1).drop(columns="random").min(axis=1)
    print(f"markov beats each bot other than random by at least {leads['markov']:.1f} a match")
    final = propose(read_tournament("league"), Settings(), trusted=True).events[-1]
    single = replace(final, repetitions=1, beyond_luck=False, rules=replace(final.rules, draw_margin=0))
    for name, event in (("the league's final", final), ("one match a bout", single)):
        print(f"Cups won of {FINALS}, with {name}: {finals(pools['rpsls'], event)}", flush=True)
    print(f"Coverage of the long run's figures, and mean estimates ({TRIALS} trials each):")
    table = {(game, r): population_coverage(pool, r) for game, pool in pools.items() for r in (3, 10)}
    print(pd.DataFrame(table).round(3))


if __name__ == "__main__":
    main()
