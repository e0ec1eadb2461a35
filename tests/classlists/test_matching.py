"""Pairs of class lists made from a seed, in which the test knows who each row really is."""

from random import Random

import pytest

from arena.classlists.matching import match_people
from arena.classlists.names import Agreement, compare
from arena.classlists.people import Person

FIRST = ["Ada", "Bo", "Zoë", "Łucja", "Jan", "Ian", "李"]
LAST = ["King", "Li", "O'Neil", "Day-Lewis", "Müller", "明"]


@pytest.mark.parametrize(
    ("one", "other", "agreement"),
    [
        ("Lovelace, Ada", "ada lovelace", Agreement.SAME),
        ("lovelaceada", "Ada Lovelace", Agreement.SAME),
        ("mllerzo", "Zoë Müller", Agreement.SAME),
        ("Zoe Mueller", "Zoë Müller", Agreement.SAME),
        ("oneilsean", "Seán O\N{RIGHT SINGLE QUOTATION MARK}Neil", Agreement.SAME),
        ("daylewiscy", "Cy Day-Lewis", Agreement.SAME),
        ("明李", "李 明", Agreement.SAME),
        ("Ada King", "Ada Byron King", Agreement.PARTLY),
        ("kingadabyron", "Ada King", Agreement.PARTLY),
        ("A. King", "Ada King", Agreement.PARTLY),
        ("Ada King", "Bo King", Agreement.DIFFERENT),
        ("Amy Lee", "May Lee", Agreement.DIFFERENT),
        ("Student 1", "Student 12", Agreement.DIFFERENT),
        ("student12", "Student 21", Agreement.DIFFERENT),
        ("李 明", "王 明", Agreement.DIFFERENT),
        ("", "Ada", Agreement.UNKNOWN),
    ],
)
def test_names_are_compared_as_platforms_write_them(one, other, agreement):
    assert compare(one, other) == compare(other, one) == agreement


def two_lists(rng):
    """Each list has some of one class, as (who they really are, their row)."""
    names = rng.sample([(first, last) for first in FIRST for last in LAST], 12)
    scheme = rng.choice(["kept", "renumbered", "overlapping", "missing"])
    with_email = rng.random() < 0.5
    if with_email:
        names += rng.sample(names, 3)
    lists = []
    for is_second in (False, True):
        rows = []
        present = [at for at in range(len(names)) if rng.random() < 0.8]
        for place, at in enumerate(present, 1):
            ids = {"kept": at + 1, "renumbered": place, "overlapping": at + 1 + 3 * is_second}
            student_id = str(ids.get(scheme, rng.choice(["", at + 1])))
            first, last = names[at]
            name = rng.choice([f"{first} {last}", f"{last}, {first}", f"{last}{first}".lower()])
            email = f"s{at}@x.org" if with_email else ""
            rows.append((at, Person(student_id, name, email, (student_id, email))))
        rng.shuffle(rows)
        lists.append(rows)
    return scheme, *lists


@pytest.mark.parametrize("seed", range(10))
def test_nobody_is_joined_to_another_person_and_nobody_known_is_taken_for_new(seed):
    for number in range(100):
        scheme, known, listed = two_lists(Random(f"{seed} {number}"))
        matches = match_people([person for _, person in listed], [person for _, person in known])
        for (who, person), match in zip(listed, matches, strict=True):
            really = next((at for at, (other, _) in enumerate(known) if other == who), None)
            if match.position is not None or scheme == "kept":
                assert match.position == really, (number, person)
            elif really is not None:
                assert really in [candidate.position for candidate in match.candidates], (number, person)
