"""Who handed in each of a tournament's entries, as far as the platform and the files' names tell."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

from arena.classlists import ids_in_names, names
from arena.classlists.ids import loose
from arena.classlists.ids_in_names import as_words
from arena.classlists.names import Agreement, NameIndex
from arena.classlists.people import Person
from arena.entrants.course_platforms import brightspace
from arena.grading.student_record import StudentRecord
from arena.students_in_results import Entry, is_erased

_NO_NAME = re.compile(r"anon_\w+|submission_\d+|erased-[0-9a-f]{10}|(?i:participante?)")
"""What stands for the name where the marking is anonymous, or the student who submitted was erased."""


def submitters(
    entries: Mapping[str, list[Entry]], listed: Sequence[Person], may_list_numbers: bool = True
) -> list[StudentRecord]:
    """A record for each student in `entries`, which are by ID.

    `listed` are the people whom they may be. Brightspace's own gradebook never lists its download's numbers.
    """
    listed_ids = {loose(text) for person in listed for text in person.all_ids}
    entries = _with_own_folders_joined(entries, listed_ids)
    records = []
    for key, own in entries.items():
        person = _person(key, own[0], listed if may_list_numbers else ())
        records.append(StudentRecord(key, person, tuple(entry.name for entry in own), is_erased=is_erased(own[0])))
    unknown = [record for record in records if loose(record.key) not in listed_ids and not record.is_erased]
    if 2 * len(unknown) <= len(records):
        return records
    found = _by_ids_in_names({record.key: entries[record.key][0] for record in unknown}, listed)
    return [replace(record, person=found.get(record.key, record.person)) for record in records]


def _with_own_folders_joined(entries: Mapping[str, list[Entry]], listed_ids: set[str]) -> dict[str, list[Entry]]:
    """Several bots in ada's folder or zip are named `ada/first` and so on. All are hers, unless each is listed."""
    joined: dict[str, list[Entry]] = {}
    for key, own in entries.items():
        is_in_a_folder = not own[0].origin.student_id and loose(key) not in listed_ids
        joined.setdefault(key.partition("/")[0] if is_in_a_folder else key, []).extend(own)
    return joined


def _person(key: str, entry: Entry, listed: Sequence[Person]) -> Person:
    origin = entry.origin
    # Intake puts an ID or a number after a name that two entries share.
    name = re.sub(r" #\d+$", "", entry.name).removesuffix(f" ({origin.student_id})")
    if key in origin.partners:
        return Person(key, dict(origin.partner_names).get(key, key))
    if key != origin.student_id or _NO_NAME.fullmatch(name):
        return Person(key, key)
    if not brightspace.is_its_own_number(key, origin.place):
        return Person(key, name)
    # Brightspace's number could equal another student's ID by chance, so it counts only beside the right name.
    holders = [person for person in listed if key in person.all_ids]
    if any(names.compare(person.real_name, name) is Agreement.SAME for person in holders):
        return Person(key, name)
    return Person(key, name, ids=("",), is_known_by_name=True)


def _name_to_search(key: str, entry: Entry, is_alone: bool) -> str:
    """The text that may hold an ID. The bot in a lone folder is named after its file, and not after the folder."""
    if entry.origin.student_id:
        return entry.name
    return PurePath(entry.origin.place).parent.name if is_alone and "-" not in key else key


def _by_ids_in_names(first_entries: Mapping[str, Entry], listed: Sequence[Person]) -> dict[str, Person]:
    """By the submitter's key. A name beside the ID is kept, so that the ID isn't believed where the two disagree."""
    holders = {as_words(text): (text, person) for person in listed for text in sorted(person.all_ids)}
    texts = {key: _name_to_search(key, entry, is_alone=len(first_entries) == 1) for key, entry in first_entries.items()}
    found = ids_in_names.ids_in(set(texts.values()), holders.keys() - {""})
    index = NameIndex([person.real_name for person in listed])
    words = {text: " ".join(re.findall(r"\b[^\W\d]+\b", text.replace("_", " "))) for text in found}
    named = {text: [listed[at] for at in index.agreeing_with(words[text]) if " " in listed[at].name] for text in found}
    with_their_own_name = {text for text in found if holders[found[text]][1] in named[text]}
    people = {}
    for key, text in texts.items():
        if text not in found:
            continue
        student_id, holder = holders[found[text]]
        if text in with_their_own_name:
            name = holder.name
        elif named[text]:
            name = named[text][0].name
        elif 2 * len(with_their_own_name) >= len(found):
            name = words[text] or key
        else:
            name = key
        people[key] = Person(key, name, ids=(student_id,))
    return people
