"""The work that the server sends to background processes. Each imports what it needs there, and not in the server."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.league.database import Database

if TYPE_CHECKING:
    from arena.grading.gradebooks import Graded


def check(folder: Path, sandbox: str) -> None:
    from arena.league.submission_checker import check_forever

    check_forever(Database(folder), sandbox)


def advance_night(folder: Path, jobs: int, sandbox: str) -> None:
    from arena.league import night_runner

    night_runner.advance_night(Database(folder), jobs, sandbox)


def report(results: Path) -> None:
    from arena.api.tournaments import load
    from arena.report import html_page

    html_page.write(load(results), results / html_page.FILE)


def grades(
    results: Path, gradebook: bytes, source: str, column: str, rubric: bytes, jobs: int, sandbox: str
) -> "Graded":
    from arena.grading.gradebooks import grade
    from arena.grading.rubric import read_rubric

    marking = read_rubric(rubric, "the rubric") if rubric else None
    return grade(results, gradebook, source, column, marking, jobs, sandbox=sandbox)


def season(nights: dict[str, Path], best: int | None) -> tuple[list[dict[Any, Any]], list[dict[Any, Any]]]:
    """The standings and the history, as plain rows."""
    from arena.api.tournaments import load
    from arena.season.standings import season

    whole = season({name: load(folder) for name, folder in nights.items()}, best)
    standings, history = (t.astype(object).where(t.notna(), None) for t in (whole.standings, whole.history))
    return standings.to_dict("records"), history.to_dict("records")
