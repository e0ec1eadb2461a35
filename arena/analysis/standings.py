"""From one event's matches to its standings and cross-table."""

import pandas as pd

from arena.records import Event

COLUMNS = ["event", "rank", "bot", "points", "played", "wins", "draws", "losses", "forfeits", "mean_score"]


def sides(matches: pd.DataFrame) -> pd.DataFrame:
    """Two rows for each match, one as each bot saw it. When both forfeit, both lose."""
    halves = []
    for own, other, sign in (("a", "b", 1), ("b", "a", -1)):
        forfeit, verdict = matches[f"fault_{own}"].notna(), sign * matches["verdict"]
        columns = {
            "bot": matches[f"bot_{own}"],
            "opponent": matches[f"bot_{other}"],
            "score": sign * matches["score"],
            "wins": verdict > 0,
            "draws": (verdict == 0) & ~forfeit,
            "losses": (verdict < 0) | forfeit,
            "forfeits": forfeit,
        }
        halves.append(pd.DataFrame(columns))
    return pd.concat(halves, ignore_index=True)


def standings(event: Event, matches: pd.DataFrame) -> pd.DataFrame:
    """Bots level on both points and mean score share a rank."""
    by_bot, ranking = sides(matches).groupby("bot"), event.ranking
    table = by_bot[["wins", "draws", "losses", "forfeits", "score"]].sum().reindex(event.field, fill_value=0)
    table = table.astype("int64").rename_axis("bot").reset_index()
    table["played"] = table["wins"] + table["draws"] + table["losses"]
    table["mean_score"] = table["score"] / table["played"].clip(lower=1)
    points = (ranking.win * table["wins"] + ranking.draw * table["draws"] + ranking.loss * table["losses"]).round(9)
    whole = all(float(value).is_integer() for value in (ranking.win, ranking.draw, ranking.loss))
    table["points"] = points.astype("int64") if whole else points
    keys = ["points", "mean_score"] if ranking.by == "points" else ["mean_score", "points"]
    table = table.sort_values([*keys, "bot"], ascending=[False, False, True], ignore_index=True)
    table["rank"] = pd.Series(table.index + 1).mask(table.duplicated(keys)).ffill().astype("int64")
    return table.assign(event=event.name, mean_score=table["mean_score"].round(4))[COLUMNS]


def crosstable(matches: pd.DataFrame, order: list[str]) -> pd.DataFrame:
    """The mean score of each row's bot against each column's; empty where they didn't meet."""
    means = sides(matches).pivot_table("score", index="bot", columns="opponent", aggfunc="mean")
    return means.reindex(index=order, columns=order).astype(float).rename_axis(index="bot", columns="opponent")
