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
    rubric: Annotated[str | None, Option(metavar="FILE", help="A TOML file that says what earns marks.")] = None,
    id_column: Annotated[str, Option(metavar="NAME", help="The column of IDs; by default, the one that fits.")] = "",
    out_of: Annotated[float | None, Option(metavar="N", help="Full marks; by default, the gradebook's.")] = None,
    event: Annotated[list[str] | None, Option(metavar="NAME", help="Grade only this event. Repeat for more.")] = None,
    jobs: options.Jobs = None,
    sandbox: options.Sandbox = "auto",
) -> None:
    """Fill one column of a gradebook from a tournament's results."""
    from arena.files import read_bytes
    from arena.grading import files
    from arena.grading.classlists.encoding import LARGEST_SHEET
    from arena.grading.gradebooks import grade
    from arena.grading.printing import show_grades
    from arena.tournament.workers import job_count

    marking = files.rubric_at(rubric).model_copy(update={"events": tuple(event)} if event else {})
    content = read_bytes(Path(gradebook), LARGEST_SHEET)
    files.check_target(Path(out), Path(gradebook))
    graded = grade(
        Path(folder), content, gradebook, column, marking, job_count(jobs, False),
        id_column=id_column, out_of=out_of, progress=sys.stderr.isatty(), sandbox=sandbox,
    )  # fmt: skip
    files.write_new(Path(out), graded.content)
    show_grades(graded, Path(out))
