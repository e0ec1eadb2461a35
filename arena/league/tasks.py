"""The work that the server sends to background processes. Each imports what it needs there, and not in the server."""

from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from arena.errors import InputError
from arena.league.database import Database
from arena.season.page_rows import PageRow, page_rows

if TYPE_CHECKING:
    from arena.grading.graded import Graded
    from arena.league.night_settings import NightSettings


def check(folder: Path, sandbox: str) -> None:
    from arena.league.submission_checker import check_forever

    check_forever(Database(folder), sandbox)


def advance_night(folder: Path, jobs: int, sandbox: str) -> None:
    from arena.league import night_runner

    night_runner.advance_night(Database(folder), jobs, sandbox)


def practise(folder: Path, sandbox: str) -> None:
    from arena.league.practice.runner import practise_forever

    practise_forever(Database(folder), sandbox)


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
    from arena.files import write_atomically
    from arena.grading.similarity import output, pairs

    bots, notices = pairs.submissions(results)
    comparison = pairs.compare(bots)
    write_atomically(results / "similar.html", output.page(comparison, notices + comparison.notices))


@dataclass(frozen=True)
class GradesForm:
    """The organiser's form. A file that wasn't chosen is None."""

    gradebook_name: str
    column: str
    gradebook: bytes
    rubric: bytes | None
    overrides: bytes | None
    teams: bytes | None
    classic: bool
    house_imports: bool


def grades(
    results: Path, settings: "NightSettings", form: GradesForm, jobs: int, sandbox: str
) -> tuple["Graded", bytes]:
    """The grades, and a zip of the feedback pages."""
    from arena.files import zipped
    from arena.grading import feedback
    from arena.grading.class_to_grade import GradingRequest
    from arena.grading.classlists.layout import read_class_list
    from arena.grading.evidence import PlayOptions
    from arena.grading.files import rubric_at, rubric_of_the_run
    from arena.grading.gradebooks import grade
    from arena.league.rubrics import rubric_in

    if form.rubric is not None:
        rubric = rubric_in(form.rubric, settings)
    else:
        rubric = rubric_at("classic" if form.classic else rubric_of_the_run(results))
    if form.house_imports:
        rubric = rubric.model_copy(update={"allow_house_imports": True})
    request = GradingRequest(
        gradebook=read_class_list(form.gradebook, form.gradebook_name),
        column=form.column,
        rubric=rubric,
        teams=None if form.teams is None else read_class_list(form.teams, "the teams"),
        overrides=None if form.overrides is None else read_class_list(form.overrides, "the overrides"),
        with_feedback=True,
    )
    graded = grade(results, request, PlayOptions(jobs, sandbox))
    return graded, zipped(feedback.files(graded, rubric))


def season(nights: dict[str, Path], best: int | None) -> list[PageRow]:
    """The season's table. A night that can't be read is left out."""
    from arena.api.tournaments import load
    from arena.season.standings import season

    readable = {}
    for name, folder in nights.items():
        with suppress(InputError):
            if (results := load(folder)).finished:
                readable[name] = results
    return page_rows(season(readable, best)) if readable else []
