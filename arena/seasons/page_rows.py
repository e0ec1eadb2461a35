"""A season as records for the league's page and the site. They hold no student's ID, and using them needs no pandas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from arena.seasons.standings import Season

_CHART_WIDTH, _CHART_HEIGHT = 120, 32


@dataclass(frozen=True)
class NightCell:
    """One competitor at one night. The rating is for that night's game."""

    night: str
    status: str
    place: int | None
    points: float
    counted: bool
    rating: int | None
    rating_low: int | None
    rating_high: int | None
    record: str
    is_changed: bool
    """Whether its code differs from that of the last night that it entered."""


@dataclass(frozen=True)
class RatingHistory:
    """One competitor's nights at one game."""

    nights: list[NightCell]
    curve: list[tuple[int, int, bool]]
    """The points of its ratings on a small chart, each with whether the bot had changed."""


@dataclass(frozen=True)
class PageRow:
    rank: int
    bot: str
    points: float
    nights: list[NightCell]
    games: dict[str, RatingHistory]
    installed: bool = False
    """Whether it is a house bot or a plugin's, whose name is nobody's secret."""


def page_rows(season: "Season") -> list[PageRow]:
    """Each row has the name of its competitor's latest entry, which isn't yet fit to show."""
    cells: dict[str, list[NightCell]] = {}
    for row in _records(season.history):
        bot = row.pop("bot")
        del row["student_id"]
        so_far = cells.setdefault(bot, [])
        competitor = season.competitors[bot]
        entry = competitor.entries.get(len(so_far))
        so_far.append(
            NightCell(**row, record=entry.record if entry else "", is_changed=competitor.changed(len(so_far)))
        )
    ratings = [cell.rating for own in cells.values() for cell in own if cell.rating is not None] or [0]
    rows = []
    for row in _records(season.standings):
        by_game: dict[str, list[NightCell]] = {}
        for game, cell in zip(season.games, cells[row["bot"]], strict=True):
            by_game.setdefault(game, []).append(cell)
        games = {game: RatingHistory(own, _curve(own, min(ratings), max(ratings))) for game, own in by_game.items()}
        latest = season.competitors[row["bot"]].latest
        page_row = PageRow(
            rank=row["rank"],
            bot=latest.name,
            points=row["points"],
            nights=cells[row["bot"]],
            games=games,
            installed=bool(latest.plugin),
        )
        rows.append(page_row)
    return rows


def with_public_names(rows: Sequence[PageRow], names: Mapping[str, str]) -> list[PageRow]:
    """Ties are sorted by public name, or the order of real names would show through the pseudonyms."""
    named = [row if row.installed else replace(row, bot=names.get(row.bot, "Someone")) for row in rows]
    return sorted(named, key=lambda row: (row.rank, row.bot))


def _records(table: "pd.DataFrame") -> list[dict[Any, Any]]:
    """With None for each missing value."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _curve(cells: Sequence[NightCell], lowest: int, highest: int) -> list[tuple[int, int, bool]]:
    """Every chart runs from the season's `lowest` rating to its `highest`, so that they can be compared."""
    steps = max(len(cells) - 1, 1)
    span = max(highest - lowest, 1)
    return [
        (round(_CHART_WIDTH * at / steps), round(_CHART_HEIGHT * (highest - cell.rating) / span), cell.is_changed)
        for at, cell in enumerate(cells)
        if cell.rating is not None
    ]
