"""`arena report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.cli.season import Best, MatchBy, PlacingEvent, Points, points_in, say_what_is_left_out
from arena.errors import InputError

_FOLDERS = "A results folder, finished or not. For a site: several, a folder of them, or a league's data folder."
_OUT = "A site's folder; or the page's file, which is DIR/report.html by default."


def report(
    folders: Annotated[list[Path], Argument(metavar="DIR", help=_FOLDERS)],
    out: Annotated[Path | None, Option(metavar="PATH", help=_OUT)] = None,
    pseudonyms: Annotated[bool, Option("--pseudonyms", help="Leave every real name out of a site.")] = False,
    best: Best = None,
    points: Points = None,
    event: PlacingEvent = None,
    match_by: MatchBy = None,
) -> None:
    """Write one night's results as an HTML page, or a season's as a site that needs no server."""
    from arena.report.terminal import say
    from arena.season_of_folders import read_season
    from arena.site import pages, public_names, writing
    from arena.store.folders import LEAGUE_DATABASE, is_league_folder
    from arena.text import printable

    out = out and out.expanduser()
    has_rules = any(option is not None for option in (best, points, event, match_by))
    if len(folders) == 1 and not _holds_nights(folders[0]) and _is_for_a_page(out):
        if pseudonyms or has_rules:
            raise InputError("--pseudonyms and a season's options are for a site; add --out with a folder's name")
        _write_one_page(folders[0], out)
        return
    if out is None or _is_for_a_page(out):
        raise InputError("a season or a league makes a site; add --out with a folder's name, as in --out site")
    writing.check_room(out)
    list_file = public_names.list_beside(out)

    first = folders[0].parent if folders[0].name == LEAGUE_DATABASE else folders[0]
    is_a_league = len(folders) == 1 and is_league_folder(first)
    if is_a_league:
        from arena.league.database import Database
        from arena.league.nights.season import write_league_site

        if has_rules:
            raise InputError("a league's site follows the league's own settings; give only --out and --pseudonyms")
        rows = write_league_site(Database(first, write=False), out, pseudonyms)
    else:
        season = read_season(folders, best, points_in(points), event, match_by, say_what_is_left_out)
        rows = writing.write_site_of_folders(season, out, pseudonyms)
    # A site with real names must not replace a list of pseudonyms that students have been told.
    if rows and (pseudonyms or is_a_league or not public_names.holds_pseudonyms(list_file)):
        public_names.write_list(rows, list_file)
        what = "who has each pseudonym" if pseudonyms else "who is shown under another name"
        say(f"Keep {list_file} to yourself. It says {what}.")
    print(printable(str(out / pages.FRONT_PAGE)))


def _holds_nights(place: Path) -> bool:
    from arena.store.folders import LEAGUE_DATABASE, is_league_folder, is_results_folder

    if is_results_folder(place):
        return False
    return place.name == LEAGUE_DATABASE or is_league_folder(place) or any(map(is_results_folder, place.glob("*")))


def _is_for_a_page(out: Path | None) -> bool:
    return out is None or out.is_file() or (out.suffix.lower() in (".html", ".htm") and not out.is_dir())


def _write_one_page(folder: Path, out: Path | None) -> None:
    from arena.api.tournaments import load
    from arena.report import html_page
    from arena.text import printable

    results = load(folder)
    target = out or results.folder / html_page.FILE
    html_page.write(results, target)
    print(printable(str(target)))
