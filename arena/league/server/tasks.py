"""The work that the server sends to background processes. Each imports what it needs there, and not in the server."""

import tempfile
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from arena.classlists.people import Person
from arena.files import write_atomically, zipped
from arena.league.database import Database
from arena.league.marks.table import GradesForm, MarksTable
from arena.league.nights.store import Night
from arena.league.server_options import ServerOptions
from arena.league.submissions.handed_in import HandedIn
from arena.records import Confinement, Notice
from arena.seasons.page_rows import PageRow, page_rows

if TYPE_CHECKING:
    from arena.grading.grade_a_class import Graded
    from arena.league.marks.night_grades import NightGrades


def check(folder: Path, confinement: Confinement) -> None:
    from arena.league.submissions.checker import check_forever

    check_forever(Database(folder), confinement)


def advance_night(folder: Path, jobs: int, confinement: Confinement) -> None:
    from arena.league.nights import runner

    runner.advance_night(Database(folder), jobs, confinement)


def practise(folder: Path, confinement: Confinement) -> None:
    from arena.league.practice.runner import practise_forever

    practise_forever(Database(folder), confinement)


def correct_ids(results: Path, ids: dict[str, str]) -> None:
    """Change students' IDs in a finished night's folder, and in the files that are made from it."""
    from arena.store import Writer

    with closing(Writer(results, patience=10)) as writer:
        for name in ("entrants.csv", "rejected.csv", "report.html", "similar.html"):
            (results / name).unlink(missing_ok=True)
        writer.set_student_ids(ids)
        tables(results)


def tables(results: Path) -> None:
    from arena.api.tournaments import load
    from arena.report import csv_files

    csv_files.write(load(results))


def report(results: Path) -> None:
    from arena.api.tournaments import load
    from arena.report import html_page

    html_page.write(load(results), results / html_page.FILE)


def similar(results: Path) -> None:
    from arena.similarity import output, pairs

    bots, notices = pairs.submissions(results)
    comparison = pairs.compare(bots)
    write_atomically(results / "similar.html", output.page(comparison, notices + comparison.notices))


def marks_table(folder: Path, night: Night, options: ServerOptions) -> MarksTable:
    return _grades_of(folder, night, options).table()


def feedback_pages(folder: Path, night: Night, options: ServerOptions) -> bytes:
    return _grades_of(folder, night, options).feedback_pages()


def grades(folder: Path, night: Night, options: ServerOptions, form: GradesForm) -> tuple["Graded", bytes]:
    return _grades_of(folder, night, options).fill(form)


def _grades_of(folder: Path, night: Night, options: ServerOptions) -> "NightGrades":
    from arena.grading.evidence import PlayOptions
    from arena.league.marks.night_course import NightCourse
    from arena.league.marks.night_grades import NightGrades

    return NightGrades(NightCourse(Database(folder), night), PlayOptions(options.jobs, options.confinement))


def read_download(filename: str, content: bytes, students: list[Person]) -> tuple[list[HandedIn], list[Notice]]:
    from arena.league.submissions import downloads

    return downloads.read_download(filename, content, students)


def finish_erasing(folder: Path) -> list[Notice]:
    from arena.league.erasing import finish

    return finish(Database(folder))


def season(nights: dict[str, Path], best: int | None, numbers: dict[str, int]) -> list[PageRow]:
    from arena.league.nights.season import season_of

    found = season_of(nights, best, numbers)
    return page_rows(found) if found else []


def site(folder: Path) -> bytes:
    """The league's site, as a zip."""
    from arena.league.nights.season import write_league_site

    with tempfile.TemporaryDirectory(prefix="arena-") as scratch:
        write_league_site(Database(folder), Path(scratch))
        files = sorted(path for path in Path(scratch).rglob("*") if path.is_file())
        return zipped({path.relative_to(scratch).as_posix(): path.read_bytes() for path in files})
