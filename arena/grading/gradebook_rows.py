"""Which student each of a gradebook's rows is, by the evidence or by the teacher's answer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from arena.classlists import names
from arena.classlists.ids import loose
from arena.classlists.matching import Likeness, Match, match_people
from arena.classlists.people import Person
from arena.errors import InputError
from arena.grading.decisions import BY_NAME, LEAVE, NO, YES, Decision, Subject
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
    overruled: str = ""
    """The student whom the evidence gave, if the teacher's answer is another."""

    @property
    def is_by_name_alone(self) -> bool:
        return self.student is not None and not self.is_answered and not _share_an_id(self.person, self.student.person)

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
    answers = {at: each for at, each in answers.items() if each.value != YES or each.student in by_key}
    chosen = {at: by_key[answer.student] for at, answer in answers.items() if answer.value == YES}
    confirmed = [_as_confirmed(person, chosen.get(at)) for at, person in enumerate(people)]
    matches = []
    for at, found in enumerate(match_people(confirmed, [student.person for student in students])):
        match = _by_the_evidence(people[at], found, students)
        matches.append(_as_answered(match, answers[at], chosen.get(at)) if at in answers else match)
    matches = _with_nobody_found_twice(matches)
    matches = _with_doubts_about_namesakes(matches, decisions)
    return _with_doubts_about_decisions(matches, decisions)


def found_by_name(matches: Sequence[RowMatch]) -> list[Decision]:
    return [Decision(each.key, Subject.ROW, BY_NAME, person=each.person) for each in matches if each.is_by_name_alone]


def _answers(people: Sequence[Person], decisions: Sequence[Decision]) -> dict[int, Decision]:
    """By the row's position. An answer is for the same row, though an export may have other columns this time."""
    answers = [each for each in decisions if each.subject is Subject.ROW and each.is_the_teachers]
    rows = rows_of(answers, people)
    return {at: answer for answer in answers if answer.person and (at := rows[answer.person.key].position) is not None}


def _share_an_id(one: Person, other: Person) -> bool:
    return not set(map(loose, one.all_ids)).isdisjoint(map(loose, other.all_ids))


def _as_confirmed(person: Person, chosen: StudentRecord | None) -> Person:
    """Once the teacher has said that an ID is right, the name beside it casts no doubt on anyone else's."""
    return replace(person, name=chosen.person.name) if chosen and _share_an_id(person, chosen.person) else person


def _as_answered(found: RowMatch, answer: Decision, chosen: StudentRecord | None) -> RowMatch:
    if answer.value == LEAVE:
        # Their bot still counts for their team.
        return RowMatch(found.person, found.student, is_answered=True, is_left_out=True)
    overruled = found.student.person.label if found.student and found.student != chosen else ""
    return RowMatch(found.person, chosen, is_answered=True, overruled=overruled)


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
    to_fill = [match for match in matches if match.student and not match.is_left_out]
    found = Counter(match.key for match in to_fill)
    answered = Counter(match.key for match in to_fill if match.is_answered)
    settled = []
    for match in matches:
        is_the_only_answer = match.is_answered and answered[match.key] == 1
        if match.is_left_out and found[match.key]:
            match = replace(match, student=None)
        elif match.student and found[match.key] > 1 and not is_the_only_answer:
            doubt = f'another row is said to be "{match.student.person.label}" too; to share a bot, make a team'
            match = RowMatch(match.person, None, ((match.student, Likeness.SAME_ID),), doubt)
        settled.append(match)
    return settled


def _with_doubts_about_namesakes(matches: list[RowMatch], decisions: Sequence[Decision]) -> list[RowMatch]:
    """Another section's gradebook may have had a row with the same name, for the same submission."""
    claims = _claims(decisions)
    rows = rows_of(claims, [match.person for match in matches])
    elsewhere = {each.student: each.person for each in claims if each.person and rows[each.person.key].position is None}
    by_name = [at for at, match in enumerate(matches) if match.is_by_name_alone]
    doubted = [at for at in by_name if matches[at].key in elsewhere]
    # Namesakes are rare. If most rows have one, these are the same students, exported with other IDs.
    if len(doubted) > max(1, len(by_name) / 2):
        return matches
    matches = list(matches)
    for at in doubted:
        person, student = matches[at].person, matches[at].student
        assert student
        other = elsewhere[student.key].label
        doubt = f'"{student.person.label}" has their name, but was taken for "{other}" in another gradebook'
        matches[at] = RowMatch(person, None, ((student, Likeness.NAME_ONLY),), doubt)
    return matches


def _claims(decisions: Sequence[Decision]) -> list[Decision]:
    """Those that say that a row is some student's."""
    return [each for each in decisions if each.subject is Subject.ROW and each.value in (YES, BY_NAME)]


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
            if not (match.is_answered or match.doubt or _is_plainly_another(decision.person, match.person)):
                kept = f'a correction is kept for "{decision.person.label}", and this row {candidate.likeness.value}'
                matches[candidate.position] = replace(match, doubt=f"{kept}; if it is theirs, give it again")
    return matches


def _is_plainly_another(one: Person, other: Person) -> bool:
    """As where two sections each number their students from 1, and the names and the usernames differ."""
    have_own_ids = one.all_ids - other.all_ids and other.all_ids - one.all_ids
    return bool(have_own_ids) and names.compare(one.real_name, other.real_name) is names.Agreement.DIFFERENT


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
    # A submission that another gradebook's row was taken for may have been given to a row here since.
    answered = {match.key for match in matches if match.is_answered and not match.is_left_out}
    for claim in _claims(decisions):
        is_overruled = claim.value == BY_NAME and claim.student in answered
        if claim.person and is_overruled and rows[claim.person.key].position is None:
            keys[claim.person.key] = claim.person.key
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
