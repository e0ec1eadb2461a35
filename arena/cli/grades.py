"""`arena grades`."""

import dataclasses
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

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
    overrides: Annotated[
        list[str] | None, Option(metavar="FILE", help="A table of corrections and waivers. Repeat for more.")
    ] = None,
    teams: Annotated[str | None, Option(metavar="FILE", help="A table with each student's ID and team.")] = None,
    allow_house_imports: options.AllowHouseImports = False,
    replace: Annotated[
        list[str] | None, Option(metavar="ID=FILE", help="Grade this corrected file for that student. Repeat for more.")
    ] = None,
    forget_corrections: Annotated[
        bool, Option("--forget-corrections", help="Drop the overrides, teams and corrected files that were kept.")
    ] = False,
) -> None:
    """Fill one column of a gradebook from a tournament's results. The status is 1 if any mark is held."""
    from arena.assignments.last_written import edits_not_handed_out
    from arena.grading import feedback as pages
    from arena.grading import files
    from arena.grading.corrections import parse_replacements
    from arena.grading.evidence import PlayOptions
    from arena.grading.given_decisions import GivenFiles
    from arena.grading.grade_a_class import GradingRequest, grade
    from arena.grading.printing import show_feedback, show_grades
    from arena.league.marks.night_course import course_at
    from arena.records import Notice
    from arena.report.terminal import show_notice
    from arena.sandbox.backends import confinement_of
    from arena.tournament.workers import job_count

    course = course_at(Path(folder))
    marking = course.rubric(rubric)
    if event:
        marking = marking.model_copy(update={"events": tuple(event)})
    if allow_house_imports:
        marking = marking.model_copy(update={"allow_house_imports": True})
    given = GivenFiles(
        overrides=[files.class_list_at(path, id_column) for path in overrides or []],
        teams=None if teams is None else files.class_list_at(teams, id_column),
        replacements=parse_replacements(replace or []),
    )
    request = GradingRequest(
        gradebook=files.class_list_at(gradebook, id_column),
        column=column,
        rubric=marking,
        id_column=id_column,
        out_of=out_of,
        files=given,
        forget_corrections=forget_corrections,
    )
    files.check_target(Path(out), Path(gradebook))
    if feedback is not None:
        pages.check_folder(Path(feedback))

    play_options = PlayOptions(
        jobs=job_count(jobs, trusted=False),
        confinement=confinement_of(sandbox, accept_no_sandbox),
        progress=sys.stderr.isatty(),
        with_feedback=feedback is not None,
    )
    graded = grade(course, request, play_options)
    filled = graded.filled
    files.write_new(Path(out), filled.content)
    notes = list(graded.notes)
    if rubric is None and course.own_rubric:
        notes.insert(0, Notice.remark(f"Grading by {course.own_rubric}."))
    if marking.folder:
        notes += edits_not_handed_out(marking.folder)
    show_grades(dataclasses.replace(graded, notes=notes), Path(out), folder)
    if feedback is not None:
        written = pages.files(filled.marks, marking, filled.group_marks)
        removed = pages.write(Path(feedback), written)
        if not filled.group_marks:
            for notice in pages.notes_on_addresses(filled.marks):
                show_notice(notice)
        show_feedback(len(filled.marks), Path(feedback), pages.MOODLE_ZIP in written, removed)
    if not graded.is_settled:
        raise Exit(1)
