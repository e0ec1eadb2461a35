"""A season as plain rows, for the league's page. They hold no student's ID."""

from collections.abc import Mapping
from typing import Any

_CHART = (120, 32)
Row = dict[str, Any]


def web_rows(standings: list[Row], history: list[Row], names: Mapping[str, str]) -> list[Row]:
    """The season's table, with each bot's nights and, by game, its latest rating and its ratings on a chart."""
    nights: dict[str, list[Row]] = {}
    for row in history:
        nights.setdefault(row["bot"], []).append({k: v for k, v in row.items() if k not in ("bot", "student_id")})
    ratings = [row["rating"] for row in history if row["rating"] is not None] or [0]
    top, span = max(ratings), max(max(ratings) - min(ratings), 1)

    def at_game(own: list[Row]) -> Row:
        curve = [
            (round(_CHART[0] * at / max(len(own) - 1, 1)), round(_CHART[1] * (top - night["rating"]) / span))
            for at, night in enumerate(own)
            if night["rating"] is not None
        ]
        return {"nights": own, "curve": curve}

    rows = [
        {
            "rank": row["rank"],
            "bot": _in_season(row, names),
            "points": row["points"],
            "nights": (own := nights[row["bot"]]),
            "games": {each["game"]: at_game([n for n in own if n["game"] == each["game"]]) for each in own},
        }
        for row in standings
    ]
    return sorted(rows, key=lambda row: (row["rank"], row["bot"]))


def _in_season(row: Row, names: Mapping[str, str]) -> str:
    """The season tells two rows of one name apart by adding the ID."""
    return names.get(row["bot"]) or names.get(row["bot"].removesuffix(f" ({row['student_id']})"), "Someone")
