"""`arena grades`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.cli import options


def grades(
    folder: Annotated[str, Argument(metavar="DIR", help="A results folder, or a league's with one night.")],
    gradebook: Annotated[str, Option(metavar="FILE", help="A platform's or your own, CSV or .xlsx. Only read.")],
    column: Annotated[str, Option(metavar="NAME", help="The column to fill; it is added if there is none.")],
    out: Annotated[str, Option(metavar="FILE", help="A new CSV file for the filled gradebook.")],
    rubric: Annotated[
        str | None, Option(metavar="FILE", help="A TOML file, default, classic or puzzles; else the tournament's own.")
    ] = None,
    id_column: Annotated[str, Option(metavar="NAME", help="The column of IDs; by default, the one that fits.")] = "",
    out_of: Annotated[float | None, Option(metavar="N", help="Full marks; by default, the gradebook's.")] = None,
    event: Annotated[list[str] | None, Option(metavar="NAME", help="Grade only this event. Repeat for more.")] = None,
    jobs: options.Jobs = None,
    sandbox: options.Sandbox = "auto",
    accept_no_sandbox: options.AcceptNoSandbox = False,
    feedback: Annotated[str | None, Option(metavar="DIR", help="Write a page for each student here.")] = None,
    overrides: Annotated[str | None, Option(metavar="FILE", help="A table of corrections and waivers.")] = None,
    teams: Annotated[str | None, Option(metavar="FILE", help="A table with each student's ID and team.")] = None,
    allow_house_imports: options.AllowHouseImports = False,
    replace: Annotated[
        list[str] | None, Option(metavar="ID=FILE", help="Grade this corrected file for that student. Repeat for more.")
    ] = None,
) -> None:
    """Fill one column of a gradebook from a tournament's results."""
    from arena.assignments.last_written import edits_not_handed_out
    from arena.grading import feedback as pages
    from arena.grading import files
    from arena.grading.class_to_grade import GradingRequest
    from arena.grading.corrections import parse_replacements
    from arena.grading.evidence import PlayOptions
    from arena.grading.grade_a_class import grade
    from arena.grading.printing import show_feedback, show_grades
    from arena.league.marks.set_in_the_browser import choices_left_out
    from arena.report.terminal import say, show_notice
    from arena.sandbox.backends import confinement_of
    from arena.students_in_results import results_folder
    from arena.tournament.workers import job_count

    if rubric is None and (rubric := files.rubric_of_the_run(Path(folder))):
        say(f"Grading by {rubric}, which the tournament's file names.")
    marking = files.rubric_at(rubric)
    for notice in edits_not_handed_out(marking.folder) if marking.folder else ():
        show_notice(notice)
    for notice in choices_left_out(results_folder(Path(folder))):
        show_notice(notice)
    if event:
        marking = marking.model_copy(update={"events": tuple(event)})
    if allow_house_imports:
        marking = marking.model_copy(update={"allow_house_imports": True})
    request = GradingRequest(
        gradebook=files.class_list_at(gradebook, id_column),
        column=column,
        rubric=marking,
        id_column=id_column,
        out_of=out_of,
        teams=None if teams is None else files.class_list_at(teams, id_column),
        overrides=None if overrides is None else files.class_list_at(overrides, id_column),
        with_feedback=feedback is not None,
        replacements=parse_replacements(replace or []),
    )
    files.check_target(Path(out), Path(gradebook))
    if feedback is not None:
        pages.check_folder(Path(feedback))

    confinement = confinement_of(sandbox, accept_no_sandbox)
    play_options = PlayOptions(job_count(jobs, trusted=False), confinement, progress=sys.stderr.isatty())
    graded = grade(Path(folder), request, play_options)
    files.write_new(Path(out), graded.content)
    show_grades(graded, Path(out), folder)
    if feedback is not None:
        written = pages.files(graded, marking)
        removed = pages.write(Path(feedback), written)
        show_feedback(graded, Path(feedback), pages.MOODLE_ZIP in written, removed)
