"""`arena erase`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from arena.erasing import OUT_OF_REACH, WHAT_IT_DOES
from arena.errors import InputError


def erase(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="A results folder, or a stopped league's.")],
    more_students: Annotated[list[str] | None, Argument(hidden=True)] = None,
    student: Annotated[list[str] | None, Option(metavar="ID...", help="The ID of each student to erase.")] = None,
    everyone: Annotated[bool, Option("--all", help="Erase every student, to leave an anonymous archive.")] = False,
    yes: Annotated[bool, Option("--yes", help="Don't ask first.")] = False,
) -> None:
    """Remove students' names, IDs and code for good, and keep their scores under neutral names."""
    from arena.league.erasing_command import open_for_erasing
    from arena.report.terminal import say, show_notice
    from arena.text import count, listed

    if bool(student) == everyone or (more_students and everyone):
        raise InputError("say whom to erase, with either --student ID or --all")
    typed = [*(student or ()), *(more_students or ())]
    with open_for_erasing(folder.expanduser()) as target:
        was_cut_off = target.is_unfinished()
        if was_cut_off:
            say("Finishing an erasure that was cut off.")
            for notice in target.finish():
                show_notice(notice)
        people = target.everyone() if everyone else []
        for text in typed:
            if found := target.find(text):
                people.append(found)
            elif not was_cut_off:
                raise InputError(f'{folder} has no student "{text}", or has already erased them; nothing was changed')
            else:
                say(f'There is no student "{text}" now.')
        people = list(dict.fromkeys(people))
        if not people:
            say("Nobody is left to erase.")
            return
        say(f"To be erased from {folder}: {listed([person.label for person in people], 20)}")
        say(f"{WHAT_IT_DOES} {OUT_OF_REACH}")
        if not (yes or _agrees()):
            say("Nothing was erased.")
            raise Exit(1)
        neutral_names = target.begin(people, everyone)
        for notice in target.finish():
            show_notice(notice)
    now_called = "" if everyone else f" Their scores are under {listed(neutral_names, 20)}."
    say(f"Erased {count(len(people), 'student')}.{now_called}", "bold green")


def _agrees() -> bool:
    try:
        return input("Erase them? Type yes to go on: ").strip().lower() in ("y", "yes")
    except EOFError:
        raise InputError("there is nobody to ask; to erase them all the same, add --yes") from None
