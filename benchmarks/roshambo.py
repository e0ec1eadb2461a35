"""The figures in docs/researchers/roshambo.md and docs/researchers/champion.md, measured by `arena.run`.

    python -m benchmarks.roshambo crosstable PUBLISHED.csv    # columns: bot,opponent,mean_score
    python -m benchmarks.roshambo gauntlet champion
    python -m benchmarks.roshambo gauntlet roshambo-greenberg
    python -m benchmarks.roshambo house
    python -m benchmarks.roshambo partners champion

With `--out FOLDER` a run is kept, and the same command resumes it or prints its figures again.
"""

import argparse
import random
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

import arena
from arena.analysis.results import Results
from benchmarks import sparring

PREFIX = "roshambo-"
CHALLENGER = "challenger"
HOLDOUT_SEED = "champion-holdout"


def held_out(names: list[str]) -> list[str]:
    """The ten bots that champion never met while it was tuned."""
    return sorted(random.Random(HOLDOUT_SEED).sample(sorted(names), 10))


def cells(results: Results) -> pd.DataFrame:
    """The mean score of each bot against each opponent, with its standard error."""
    if not results.faults.empty:
        raise SystemExit(f"faults would distort the figures:\n{results.faults}")
    matches = results.matches
    a, b = (matches[side].str.removeprefix(PREFIX) for side in ("bot_a", "bot_b"))
    sides = [(a, b, matches["score"]), (b, a, -matches["score"])]
    scores = pd.concat(pd.DataFrame({"bot": x, "opponent": y, "score": score}) for x, y, score in sides)
    return scores.groupby(["bot", "opponent"])["score"].agg(["mean", "sem"])


def against_each(results: Results, bot: str) -> pd.DataFrame:
    return pd.DataFrame(cells(results).xs(bot)).sort_values("mean")


def average(rows: pd.DataFrame) -> str:
    """The opponents are fixed, so the only error is that of each one's mean."""
    return f"{rows['mean'].mean():.1f} ± {np.linalg.norm(rows['sem']) / len(rows):.1f}"


def critical_z(comparisons: int) -> float:
    """The one-sided 5% level, with Bonferroni's correction."""
    return NormalDist().inv_cdf(1 - 0.05 / comparisons)


def crosstable(published_csv: Path, settings: dict[str, Any]) -> None:
    published = pd.read_csv(published_csv, index_col=["bot", "opponent"])["mean_score"]
    table = cells(arena.run("roshambo", **settings)).assign(published=published)
    print(f"correlation over {len(table)} cells: {table['mean'].corr(table['published']):.4f}")
    table["gap"] = table["mean"] - table["published"]
    # No bot meets itself here. By symmetry that cell is 0, and it counts as one of the 43.
    size = published.index.get_level_values("bot").nunique()
    returns = table[["mean", "published", "gap"]].groupby("bot").sum() / size
    returns["sem"] = (table["sem"] ** 2).groupby("bot").sum() ** 0.5 / size
    returns["z"] = returns["gap"] / returns["sem"]
    print(returns.sort_values("mean", ascending=False).round(1).to_string())
    print("the cells furthest from the published ones:")
    print(table.sort_values("gap", ascending=False).head(12).round(1).to_string())


def gauntlet(bot: str, settings: dict[str, Any]) -> None:
    # Under another name, one of the 43 meets itself too, as it does in the published table.
    field = [{"bot": f"{PREFIX}*"}, {"bot": bot, "name": CHALLENGER}]
    rows = against_each(arena.run("roshambo", bots=field, gauntlet=CHALLENGER, **settings), CHALLENGER)
    rows["z"] = rows["mean"] / rows["sem"]
    aside = held_out(list(rows.index))
    print(rows.assign(held_out=rows.index.isin(aside)).round(1).to_string())
    print(f"population return of {bot}: {average(rows)}")
    print(f"the ten held out: {average(rows.loc[aside])}; the rest: {average(rows.drop(aside))}")
    limit = -critical_z(len(rows))
    print(f"beaten beyond sampling error (z < {limit:.2f}) by: {', '.join(rows.index[rows['z'] < limit]) or 'none'}")


def partners(bot: str, settings: dict[str, Any]) -> None:
    field = [*sparring.entries(sparring.TUNED_ON | sparring.HELD_BACK), {"bot": bot, "name": CHALLENGER}]
    rows = against_each(arena.run(game="rps", bots=field, gauntlet=CHALLENGER, **settings), CHALLENGER)
    print(rows.assign(held_back=rows.index.isin(sparring.HELD_BACK)).round(1).to_string())


def house(game: str, settings: dict[str, Any]) -> None:
    results = arena.run(game=game, bots=["house"], gauntlet="champion", **settings)
    print(against_each(results, "champion").round(1).to_string())
    query = "SELECT sum(iif(bot_a = 'champion', seconds_a, seconds_b)) / sum(rounds)"
    query += " FROM matches JOIN fixtures ON fixture = fixtures.id"
    with closing(sqlite3.connect(results.folder / "arena.db")) as database:
        print(f"champion's mean move: {1000 * database.execute(query).fetchone()[0]:.3f} ms of CPU")


def main() -> None:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--seed", default="final")
    shared.add_argument("--jobs", type=int)
    shared.add_argument("--trusted", action="store_true", help="no sandbox: the same scores, sooner")
    shared.add_argument("--out", type=Path)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for measure, repetitions, argument, options in (
        (crosstable, 10, "subject", {"type": Path, "metavar": "PUBLISHED.csv"}),
        (gauntlet, 100, "subject", {"metavar": "BOT"}),
        (partners, 100, "subject", {"metavar": "BOT"}),
        (house, 20, "--game", {"dest": "subject", "default": "rpsls", "metavar": "GAME"}),
    ):
        command = commands.add_parser(measure.__name__, parents=[shared])
        command.add_argument(argument, **options)
        command.add_argument("--repetitions", type=int, default=repetitions)
        command.set_defaults(measure=measure)
    settings = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as scratch:
        settings["out"] = settings["out"] or Path(scratch, "results")
        settings.pop("measure")(settings.pop("subject"), settings)


if __name__ == "__main__":
    main()
