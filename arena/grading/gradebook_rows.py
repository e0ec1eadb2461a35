"""Which student each of a gradebook's rows is, by the evidence or by the teacher's answer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from arena.classlists.ids import loose
from arena.classlists.matching import Likeness, Match, match_people
from arena.classlists.people import Person
from arena.errors import InputError
from arena.grading.decisions import LEAVE, NO, YES, Decision, Subject
from arena.grading.student_record import StudentRecord
from arena.text import suggestion


@dataclass(frozen=True)
class RowMatch:
    person: Person
    student: StudentRecord | None = None
    """None if the row is none of the known students, or if it isn't known which."""
    candidates: tuple[tuple[StudentRecord, Likeness], ...] = ()
    doubt: str = ""
    is_answered: bool = False
    is_left_out: bool = False

    @property
    def key(self) -> str:
        """That of the student, whether or not the results know them."""
        return self.student.key if self.student else self.person.key


def match_rows(
    people: Sequence[Person], students: Sequence[StudentRecord], decisions: Sequence[Decision]
) -> list[RowMatch]:
    """A match for each row, in order. Among the `decisions` are the teacher's answers."""
    by_key = {student.key: student for student in students}
    answers = _answers(people, decisions)
    matches = []
    for at, found in enumerate(match_people(people, [student.person for student in students])):
        answer = answers.get(at)
        if answer and (answer.value != YES or answer.student in by_key):
            student = by_key[answer.student] if answer.value == YES else None
            matches.append(RowMatch(people[at], student, is_answered=True, is_left_out=answer.value == LEAVE))
        else:
            matches.append(_by_the_evidence(people[at], found, students))
    matches = _with_nobody_found_twice(matches)
    return _with_doubts_about_decisions(matches, decisions)


def _answers(people: Sequence[Person], decisions: Sequence[Decision]) -> dict[int, Decision]:
    """By the row's position. An answer is for the same row, though an export may have other columns this time."""
    answers = [decision for decision in decisions if decision.subject is Subject.ROW and decision.person]
    rows = rows_of(answers, people)
    return {at: answer for answer in answers if answer.person and (at := rows[answer.person.key].position) is not None}


def rows_of(decisions: Sequence[Decision], people: Sequence[Person]) -> dict[str, Match]:
    """By the person's key, the row of each person whom these decisions were given for."""
    given_for = {decision.person.key: decision.person for decision in decisions if decision.person}
    positions = {person.key: at for at, person in enumerate(people)}
    others = [person for key, person in given_for.items() if key not in positions]
    found = dict(zip((person.key for person in others), match_people(others, people, may_repeat=True), strict=True))
    return found | {key: Match(positions[key]) for key in given_for if key in positions}


def _by_the_evidence(person: Person, found: Match, students: Sequence[StudentRecord]) -> RowMatch:
    if found.position is not None:
        return RowMatch(person, students[found.position])
    candidates = tuple((students[each.position], each.likeness) for each in found.candidates)
    likenesses = "; ".join(f'"{student.person.label}" {likeness.value}' for student, likeness in candidates[:5])
    doubt = f"it isn't known which submission is theirs: {likenesses}" if candidates else ""
    return RowMatch(person, None, candidates, doubt)


def _with_nobody_found_twice(matches: Sequence[RowMatch]) -> list[RowMatch]:
    """An answer may point at a student whom another row was found or said to be."""
    found = Counter(match.key for match in matches if match.student)
    answered = Counter(match.key for match in matches if match.student and match.is_answered)
    settled = []
    for match in matches:
        is_the_only_answer = match.is_answered and answered[match.key] == 1
        if match.student and found[match.key] > 1 and not is_the_only_answer:
            doubt = f'another row is said to be "{match.student.person.label}" too; to share a bot, make a team'
            match = RowMatch(match.person, None, ((match.student, Likeness.SAME_ID),), doubt)
        settled.append(match)
    return settled


def _with_doubts_about_decisions(matches: list[RowMatch], decisions: Sequence[Decision]) -> list[RowMatch]:
    """A decision about someone whom only an earlier gradebook knew may be meant for one of these rows."""
    unplaced = [
        each for each in decisions if _is_only_listed(each) and each.subject not in (Subject.ROW, Subject.STATUS)
    ]
    rows = rows_of(unplaced, [match.person for match in matches])
    matches = list(matches)
    for decision in unplaced:
        assert decision.person
        for candidate in rows[decision.person.key].candidates:
            match = matches[candidate.position]
            if not (match.is_answered or match.doubt):
                kept = f'a correction is kept for "{decision.person.label}", and this row {candidate.likeness.value}'
                matches[candidate.position] = replace(match, doubt=f"{kept}; give that correction again")
    return matches


def _is_only_listed(decision: Decision) -> bool:
    return decision.person is not None and decision.student == decision.person.key


def under_students_keys(
    decisions: Sequence[Decision], matches: Sequence[RowMatch], students: Sequence[StudentRecord]
) -> list[Decision]:
    """A decision follows the row that it was given for. One with no row here may be for another section's student."""
    rows = rows_of(decisions, [match.person for match in matches])
    keys: dict[str, str] = {}
    for person_key, found in rows.items():
        if found.position is not None and not matches[found.position].doubt:
            keys[person_key] = matches[found.position].key
    strays = {each.student: each.person for each in decisions if each.person and _is_only_listed(each)}
    strays = {key: person for key, person in strays.items() if rows[key] == Match()}
    known = match_people(list(strays.values()), [student.person for student in students], may_repeat=True)
    for key, found in zip(strays, known, strict=True):
        if found.position is not None:
            keys[key] = students[found.position].key
    return [_moved(decision, keys, rows, matches) for decision in decisions]


def _moved(
    decision: Decision, keys: Mapping[str, str], rows: Mapping[str, Match], matches: Sequence[RowMatch]
) -> Decision:
    if decision.person is None or decision.subject is Subject.ROW or decision.person.key not in keys:
        return decision
    position = rows[decision.person.key].position
    person = decision.person if position is None else matches[position].person
    return replace(decision, student=keys[decision.person.key], person=person)


def with_submissions_found(decisions: Sequence[Decision], students: Sequence[StudentRecord]) -> list[Decision]:
    """Turn what was written under "submission" into an answer."""
    return [_answer_for(each, students) if each.subject is Subject.ROW else each for each in decisions]


def _answer_for(decision: Decision, students: Sequence[StudentRecord]) -> Decision:
    text = decision.value
    for found in (
        [student for student in students if text in (student.person.label, *student.entries)],
        [student for student in students if loose(text) in (loose(student.person.id), loose(student.person.name))],
    ):
        if len(found) == 1:
            return replace(decision, student=found[0].key, value=YES)
    if text.lower() in ("none", LEAVE):
        return replace(decision, value=LEAVE if text.lower() == LEAVE else NO)
    labels = [student.person.label for student in students]
    advice = suggestion(text, labels, 'give its name or ID as the results have it, or "none" or "leave"')
    raise InputError(f'there is not exactly one submission "{text}"{advice}')
