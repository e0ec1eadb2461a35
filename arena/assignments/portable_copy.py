"""A copy of an assignment that works in a folder of its own: the students', or the autograder's.

Neither copy has the teacher's reference bot. Each states the scores that it reached instead.
"""

import os
import re
from pathlib import Path
from typing import Any

import tomli_w

from arena import challenges
from arena.assignments.new_rubric import RUBRIC
from arena.assignments.teachers_files import Assignment
from arena.errors import InputError
from arena.files import read_bytes
from arena.grading.opponents import own_bot
from arena.grading.rubric import OwnOpponent, Rubric
from arena.tournament.settings_files import ASSIGNMENT, LARGEST_FILE

_DECIMALS = 6
_ONLY_FOR_THE_TOURNAMENT = ("bots", "without", "gauntlet")


def portable_copy(assignment: Assignment, with_secrets: bool) -> dict[str, bytes]:
    """Its files, by their paths. The secrets are the seed and the hidden opponents."""
    files: dict[str, bytes] = {}
    files[ASSIGNMENT] = _as_toml(_settings(assignment, with_secrets, files))
    files[RUBRIC] = _as_toml(_rubric(assignment, with_secrets, files))
    return files


def _as_toml(table: dict[str, Any]) -> bytes:
    note = "# Written by `arena assignment`. Changing this copy changes no grade.\n"
    return (note + tomli_w.dumps(table)).encode()


def _settings(assignment: Assignment, with_secrets: bool, files: dict[str, bytes]) -> dict[str, Any]:
    """The tournament file's keys. Any rules file that they name is added to `files`."""
    file = assignment.file
    settings = file.settings.model_dump(mode="json", exclude_none=True, exclude_unset=True)
    settings["rubric"] = RUBRIC
    if not with_secrets:
        del settings["seed"]
    for table in (settings, *settings.get("event", ())):
        for key in _ONLY_FOR_THE_TOURNAMENT:
            table.pop(key, None)
        if "game" in table and os.path.isfile(rules := file.path.parent / table["game"]):
            content = read_bytes(rules, LARGEST_FILE)
            if files.setdefault(rules.name, content) != content or rules.name in (ASSIGNMENT, RUBRIC):
                raise InputError(f"the assignment has two files called {rules.name}; rename the rules file")
            table["game"] = rules.name
    return settings


def _rubric(assignment: Assignment, with_secrets: bool, files: dict[str, bytes]) -> dict[str, Any]:
    """The rubric's keys. The files of its opponents are added to `files`."""
    rubric = assignment.rubric
    table = rubric.model_dump(mode="json", exclude_unset=True, exclude={"reference", "opponent"})
    table = {key: "leave" if value is None else value for key, value in table.items()}
    table |= {"credit": rubric.credit, "taking_part": rubric.for_taking_part}
    opponents = rubric.opponent
    if rubric.reference:
        table.pop("opponents", None)
        opponents = _with_scores_stated(assignment)
    if opponents:
        table["opponent"] = [_opponent(each, rubric, with_secrets, files) for each in opponents]
    return table


def _with_scores_stated(assignment: Assignment) -> tuple[OwnOpponent, ...]:
    targets = assignment.starter.targets
    if len({target.event.name for target in targets}) > 1:
        raise InputError('an assignment with a reference can grade only one event; name it with events = "..."')
    stated = []
    for target in targets:
        assert target.span  # A reference comes with smooth credit.
        name = target.opponent.name
        opponent = assignment.rubric.opponent_called(name) or OwnOpponent(bot=name, marks=target.marks)
        full = round(target.span[1], _DECIMALS) if opponent.full is None else opponent.full
        values = {"marks": round(target.marks, _DECIMALS), "full": full}
        stated.append(opponent.model_copy(update=values))
    return tuple(stated)


def _opponent(opponent: OwnOpponent, rubric: Rubric, with_secrets: bool, files: dict[str, bytes]) -> dict[str, Any]:
    table: dict[str, Any] = {"name": opponent.shown_name, "marks": opponent.marks}
    if opponent.hidden:
        table["hidden"] = True
        if not with_secrets:
            return table
    if opponent.full is not None:
        table["full"] = opponent.full
    if opponent.matches:
        table["matches"] = opponent.matches
    program = own_bot(opponent, rubric).program
    if program.package:
        return table | {"bot": opponent.bot} | ({"params": opponent.params} if opponent.params else {})
    if not program.main.endswith(".py"):
        raise InputError(f'the opponent "{opponent.shown_name}" must be a .py file to go in an assignment')
    folder = challenges.FOLDER if opponent.bot in challenges.PATHS else _free_folder(opponent.shown_name, files)
    files |= {f"{folder}/{path}": content for path, content in program.files}
    table["bot"] = f"{folder}/{program.main}" + (f":{program.entry}" if program.entry else "")
    return table | ({"params": program.arguments} if program.arguments else {})


def _free_folder(name: str, files: dict[str, bytes]) -> str:
    """Intake sets a folder called `opponents` aside, in case a student submits it with their bot."""
    folder = "opponents/" + (re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") or "opponent")
    while any(Path(path).is_relative_to(folder) for path in files):
        folder += "-again"
    return folder
