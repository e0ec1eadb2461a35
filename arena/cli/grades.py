"""`arena grades`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.cli import options


def grades(
    folder: Annotated[str, Argument(metavar="DIR", help="A results folder, or a league's with one night.")],
    gradebook: Annotated[str, Option(metavar="FILE", help="A Canvas, Moodle or plain CSV file. It is only read.")],
    column: Annotated[str, Option(metavar="NAME", help="The column to fill; it is added if there is none.")],
    out: Annotated[str, Option(metavar="FILE", help="A new file for the filled gradebook.")],
    rubric: Annotated[str | None, Option(metavar="FILE", help="A TOML file of what earns marks, or classic.")] = None,
    id_column: Annotated[str, Option(metavar="NAME", help="The column of IDs; by default, the one that fits.")] = "",
    out_of: Annotated[float | None, Option(metavar="N", help="Full marks; by default, the gradebook's.")] = None,
    event: Annotated[list[str] | None, Option(metavar="NAME", help="Grade only this event. Repeat for more.")] = None,
    jobs: options.Jobs = None,
    sandbox: options.Sandbox = "auto",
    feedback: Annotated[str | None, Option(metavar="DIR", help="Write a page for each student here.")] = None,
    overrides: Annotated[str | None, Option(metavar="FILE", help="A CSV of corrections and waived penalties.")] = None,
    teams: Annotated[str | None, Option(metavar="FILE", help="A CSV with each student's ID and team.")] = None,
    allow_house_imports: options.AllowHouseImports = False,
) -> None:
    """Fill one column of a gradebook from a tournament's results."""
    from arena.files import read_bytes
    from arena.grading import feedback as pages
    from arena.grading import files
    from arena.grading.classlists.encoding import LARGEST_SHEET
    from arena.grading.classlists.layout import read_class_list
    from arena.grading.gradebooks import grade
    from arena.grading.printing import show_feedback, show_grades
    from arena.tournament.workers import job_count

    changes: dict[str, object] = ({"events": tuple(event)} if event else {}) | (
        {"allow_house_imports": True} if allow_house_imports else {}
    )
    marking = files.rubric_at(rubric).model_copy(update=changes)
    team_list, corrections = (
        None if name is None else read_class_list(read_bytes(Path(name), LARGEST_SHEET), name, id_column)
        for name in (teams, overrides)
    )
    content = read_bytes(Path(gradebook), LARGEST_SHEET)
    files.check_target(Path(out), Path(gradebook))
    if feedback is not None:
        pages.check_folder(Path(feedback))
    graded = grade(
        Path(folder), content, gradebook, column, marking, job_count(jobs, False),
        id_column=id_column, out_of=out_of, progress=sys.stderr.isatty(), sandbox=sandbox,
        teams=team_list, overrides=corrections, for_feedback=feedback is not None,
    )  # fmt: skip
    files.write_new(Path(out), graded.content)
    show_grades(graded, Path(out), folder)
    if feedback is not None:
        pages.write(Path(feedback), written := pages.files(graded, marking))
        show_feedback(graded, Path(feedback), pages.MOODLE_ZIP in written)
