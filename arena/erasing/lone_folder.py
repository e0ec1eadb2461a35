"""Erasing students from a results folder that belongs to no league.

The plan is stored in the folder until the end, so that an erasure which was cut off can be finished.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path, PurePath

from arena.classlists.ids import loose
from arena.erasing import new_neutral_name
from arena.erasing.decisions import erased_decisions
from arena.erasing.leftovers import leftovers
from arena.erasing.plan import SHORTEST_ID_IN_TEXT, ErasedPerson, Plan
from arena.erasing.records import remaining_authors
from arena.erasing.results_folder import erase_from, is_finished
from arena.errors import InputError
from arena.files import write_atomically
from arena.grading import decisions_file
from arena.grading.corrections import earlier_corrections
from arena.grading.decisions import Decision
from arena.records import Entrant, Notice
from arena.store import Reader
from arena.students_in_results import Entry, entries_by_student, is_erased
from arena.text import count

_PLAN = ".erasing.json"


def is_unfinished(folder: Path) -> bool:
    """Whether an erasure has begun and not ended."""
    return (folder / _PLAN).exists()


def students_of(folder: Path) -> dict[str, list[Entry]]:
    """The entries of each student who can be erased, by ID. One whom only a gradebook knew has none."""
    reader = Reader(folder)
    students = entries_by_student(reader.tournament)
    if not is_finished(reader):
        raise InputError(f"{folder} is unfinished, and could not go on without the code; finish it, or delete it")
    only_listed = [
        each.person for each in decisions_file.read(folder) if each.person and each.student == each.person.key
    ]
    in_a_folder = {student.partition("/")[0] for student in students}
    ids = {*earlier_corrections(folder), *(person.id or person.name for person in only_listed)} - in_a_folder
    without_entries: dict[str, list[Entry]] = {student: [] for student in sorted(ids)}
    return without_entries | {student: own for student, own in students.items() if not is_erased(own[0])}


def matching(students: Sequence[str], typed: str) -> list[str]:
    """The IDs that were meant: this one, or it apart from zeros and case; and the bots in that student's folder."""
    exact = [student for student in students if typed in (student, student.partition("/")[0])]
    alike = [student for student in students if loose(student) == loose(typed)]
    return exact or (alike if len(alike) == 1 else [])


def begin(folder: Path, people: Sequence[Sequence[str]], everyone: bool) -> list[str]:
    """Store the plan, and give each person's neutral name. Each of `people` is the IDs of one person."""
    students = students_of(folder)
    decisions = decisions_file.read(folder)
    erased = []
    bots: dict[str, str] = {}
    for ids in people:
        neutral_name = new_neutral_name()
        entries = [entry for student in ids for entry in students[student]]
        for number, entry in enumerate(entries, 1):
            bots.setdefault(entry.name, neutral_name if number == 1 else f"{neutral_name} #{number}")
        keys = sorted({*ids, *(student.partition("/")[0] for student in ids)})
        names = [name for entry in entries for name in _names_of(entry)]
        names += [name for entry in entries for partner, name in entry.origin.partner_names if partner in ids]
        erased.append(ErasedPerson(neutral_name, keys, names + _in_gradebooks(keys, decisions)))
    write_atomically(folder / _PLAN, json.dumps(asdict(Plan(erased, bots, everyone))).encode())
    return [person.neutral_name for person in erased]


def finish(folder: Path) -> list[Notice]:
    """Carry out the stored plan, and say what it could not reach."""
    stored = json.loads((folder / _PLAN).read_bytes())
    plan = Plan([ErasedPerson(**person) for person in stored["people"]], stored["bots"], stored["everyone"])
    entrants = Reader(folder).tournament.entrants
    shared = [bot for bot in entrants if bot.name in plan.bots and remaining_authors(bot, plan)]
    _erase_from_decisions(folder, plan)
    notices = [*erase_from(folder, plan), *_on_shared_bots(shared, plan)]
    # The second pattern finds a plan that was cut off as it was written.
    for path in (*folder.glob(f".{_PLAN}.*"), folder / _PLAN):
        path.unlink()
    return notices + leftovers(folder, plan)


def _erase_from_decisions(folder: Path, plan: Plan) -> None:
    """An erased bot stands in the results under its new name, so its student's marks and team go to that."""
    new_keys: dict[str, list[str]] = {}
    for person in plan.people:
        bots = sorted(name for name in plan.bots.values() if name.startswith(person.neutral_name))
        new_keys |= dict.fromkeys(person.ids, bots)
    if decisions_file.read(folder):
        decisions_file.change(folder, partial(erased_decisions, new_keys=new_keys, plan=plan))


def _in_gradebooks(keys: Sequence[str], decisions: Sequence[Decision]) -> list[str]:
    """The names, addresses and longer IDs that gradebooks have had for one student."""
    texts = set()
    for decision in decisions:
        person = decision.person
        if person and (decision.student in keys or (decision.student == person.key and person.id in keys)):
            texts |= {person.real_name, *(text for text in person.all_ids if len(text) >= SHORTEST_ID_IN_TEXT)}
    return sorted(texts - {""})


def _names_of(entry: Entry) -> list[str]:
    """Its name; and its file's, if a platform made that from the student's."""
    name = entry.name.removesuffix(f" ({entry.origin.student_id})")
    file = PurePath(entry.origin.place).name
    return [name, file] if entry.origin.student_id and entry.origin.student_id in file else [name]


def _on_shared_bots(shared: Sequence[Entrant], plan: Plan) -> list[Notice]:
    if not shared:
        return []
    names = ", ".join(plan.renamed(bot.name) for bot in shared)
    return [Notice(f"the code of {count(len(shared), 'bot')} was kept, since it is a partner's work too: {names}")]
