"""`arena assignment`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.cli import options
from arena.errors import InputError


def assignment(
    folder: Annotated[Path, Argument(metavar="DIR", help="It gets two folders: teacher and students.")],
    game: Annotated[
        str, Option(metavar="G", help="rpsls by default; or rps, rps7, blind-penney, penney, a rules file and so on.")
    ] = "",
    language: Annotated[
        list[str] | None, Option(metavar="L", help="Allow c, c++, java or javascript beside Python. Repeat for more.")
    ] = None,
    sandbox: options.Sandbox = "auto",
    accept_no_sandbox: options.AcceptNoSandbox = False,
) -> None:
    """Write an assignment: a handout, a starter, a rubric and an autograder. Run it again after each edit."""
    from arena.assignments.autograder import autograder_zip
    from arena.assignments.students_folder import write_students_folder
    from arena.assignments.teachers_files import (
        games_that_are_solved,
        marks_for_no_work,
        plugins_needed,
        read_assignment,
        write_first_version,
    )
    from arena.files import write_atomically
    from arena.grading.mark_lines import amount
    from arena.report.terminal import say, show_notice, warn
    from arena.sandbox.backends import confinement_of
    from arena.tournament.libraries import why_libraries_are_unconfined

    teacher = folder / "teacher"
    students = folder / "students"
    for path in (folder, teacher, students):
        if os.path.lexists(path) and not os.path.isdir(path):
            raise InputError(f"{path} is a file; give a folder for the assignment")
    if folder.name == "teacher" and (folder / "assignment.toml").is_file():
        raise InputError(f"{folder} is an assignment's teacher folder; give the folder above it, {folder.parent}")

    new_files = write_first_version(teacher, game, title=folder.resolve().name or "assignment", languages=language)
    confinement = confinement_of(sandbox, accept_no_sandbox)
    checked = read_assignment(teacher, confinement)
    autograder = autograder_zip(checked, accept_no_sandbox)
    notices = write_students_folder(checked, students)
    write_atomically(teacher / "autograder.zip", autograder)

    notices += plugins_needed(checked) + games_that_are_solved(checked) + marks_for_no_work(checked)
    for notice in (*checked.starter.notes, *notices):
        show_notice(notice)
    if why := why_libraries_are_unconfined(checked.tournament.limits, confinement):
        warn(f"{why}. Until then, such a bot gets no mark here.")
    if accept_no_sandbox:
        warn("as you accepted, the autograder runs a bot that it can't confine, as a user who can't reach its files.")
    games = " and ".join(dict.fromkeys(target.event.rules.game.title for target in checked.starter.targets))
    say(f"The game is {games}. The starter earns {amount(checked.starter.score)} of {amount(checked.rubric.total)}.")
    if new_files:
        say(f"Wrote {', '.join(map(str, new_files))}.")
    say(f"Wrote {students}, to give to the class, and {teacher / 'autograder.zip'}, for Gradescope.", "bold green")
    say(f"Keep {teacher} to yourself. After you edit a file in it, run: arena assignment {shlex.quote(str(folder))}")
