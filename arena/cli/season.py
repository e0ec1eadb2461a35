"""`arena season`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from arena.errors import InputError

if TYPE_CHECKING:
    from arena.records import Notice

_FOLDERS = "Results folders, folders of them, or a league's data folder. By default, results/."
Best = Annotated[int | None, Option(metavar="N", help="Count only each bot's best N nights.")]
Points = Annotated[
    str | None, Option(metavar="LIST", help="Points by placing, such as 25,18,15. By default, 100 evenly down to 10.")
]
PlacingEvent = Annotated[str | None, Option(metavar="NAME", help="Place by this event, not each night's first.")]
MatchBy = Annotated[
    Literal["id", "name"] | None, Option(metavar="id|name", help="Which to believe, where the two disagree.")
]


def season(
    folders: Annotated[list[Path] | None, Argument(metavar="DIR", help=_FOLDERS)] = None,
    best: Best = None,
    points: Points = None,
    event: PlacingEvent = None,
    out: Annotated[Path | None, Option(metavar="FOLDER", help="Write season.csv and history.csv here.")] = None,
    match_by: MatchBy = None,
) -> None:
    """Combine several nights into one table, with ratings."""
    from arena.report.terminal import say
    from arena.season_of_folders import read_season
    from arena.seasons import output

    if out:
        output.check_room(out)
    table = read_season(folders or [Path("results")], best, points_in(points), event, match_by, say_what_is_left_out)
    output.show(table)
    if out:
        output.write(table, out)
        say(f"Wrote {' and '.join(str(out / name) for name in output.FILES)}.")


def say_what_is_left_out(notice: "Notice") -> None:
    from arena.report.terminal import say

    say(str(notice), "yellow" if notice.is_warning else "", errors=notice.is_warning)


def points_in(text: str | None) -> list[float] | None:
    if text is None:
        return None
    try:
        return [float(word) for word in text.split(",")]
    except ValueError:
        raise InputError(f'--points takes numbers with commas between, such as 25,18,15, and not "{text}"') from None
