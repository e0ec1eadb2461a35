"""`arena season`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from arena.errors import InputError

_FOLDERS = "Results folders, folders of them, or a league's data folder. By default, results/."


def season(
    folders: Annotated[list[Path] | None, Argument(metavar="DIR", help=_FOLDERS)] = None,
    best: Annotated[int | None, Option(metavar="N", help="Count only each bot's best N nights.")] = None,
    points: Annotated[
        str | None,
        Option(metavar="LIST", help="Points by placing, such as 25,18,15. By default, 100 evenly down to 10."),
    ] = None,
    event: Annotated[str | None, Option(metavar="NAME", help="Place by this event, not each night's first.")] = None,
    out: Annotated[Path | None, Option(metavar="FOLDER", help="Write season.csv and history.csv here.")] = None,
    match_by: Annotated[
        Literal["id", "name"] | None, Option(metavar="id|name", help="Which to believe, where the two disagree.")
    ] = None,
) -> None:
    """Combine several nights into one table, with ratings."""
    from arena.api import tournaments
    from arena.league.nights.uncounted import uncounted_nights
    from arena.report.terminal import say, warn
    from arena.season import output, standings
    from arena.season.folders import find_nights
    from arena.store import Reader
    from arena.store.folders import is_league_folder

    scale = None if points is None else _numbers(points)
    standings.check(best, scale)
    if out:
        output.check_room(out)
    places = folders or [Path("results")]
    found = find_nights(places)
    uncounted = {night.resolve() for place in places for night in uncounted_nights(place)}
    nights = {}
    for name, folder in found.items():
        if folder.resolve() in uncounted:
            say(f"{folder} is left out, since the league's organiser has chosen not to count it.")
        elif Reader.finds_tournament(folder) and (results := tournaments.load(folder)).finished:
            nights[name] = results
        else:
            warn(f"{folder} is unfinished, so it is left out.")
    if not nights and uncounted:
        raise InputError("no night that counts has finished; to count one that is left out, give its own folder")
    if not nights:
        raise InputError("no night has finished; to resume one, repeat its arena run command with that --out")
    # A league has one record for each student, whatever they have been called.
    is_one_league = len(places) == 1 and is_league_folder(places[0])
    table = standings.season(nights, best, scale, event, match_by=match_by or ("id" if is_one_league else None))
    output.show(table)
    if out:
        output.write(table, out)
        say(f"Wrote {' and '.join(str(out / name) for name in output.FILES)}.")


def _numbers(text: str) -> list[float]:
    try:
        return [float(word) for word in text.split(",")]
    except ValueError:
        raise InputError(f'--points takes numbers with commas between, such as 25,18,15, and not "{text}"') from None
