"""The values for who_is_who.html, which asks who each row of a roster, a download or a gradebook is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.classlists.matching import Likeness
from arena.classlists.people import Person
from arena.league.league import League
from arena.league.people.finding import LEAVE_OUT, NEW, Found
from arena.league.people.students import Student
from arena.league.web.organiser.forms import SentForm


@dataclass(frozen=True)
class Choice:
    value: str
    label: str


@dataclass(frozen=True)
class Question:
    at: int
    person: Person
    answer: str = ""
    """The value that is selected. Nothing is, where the evidence is in doubt and the organiser has not answered."""
    found: Choice | None = None
    candidates: Sequence[tuple[Choice, Likeness]] = ()
    detail: str = ""
    """What the row holds, besides the person."""

    @property
    def is_open(self) -> bool:
        return bool(self.candidates) or not self.answer

    @property
    def only_namesake(self) -> Choice | None:
        """The candidate, if there is just one and only the lack of a shared ID stands in the way."""
        if [likeness for _, likeness in self.candidates] != [Likeness.NAME_ONLY]:
            return None
        return self.candidates[0][0]


def choice_of(student: Student) -> Choice:
    return Choice(str(student.number), student.person.label + (", whom you removed" if student.removed else ""))


def answers_in(form: SentForm, rows: int) -> dict[int, str]:
    return {at: form.text(f"row {at}") for at in range(rows)}


def enrolment_questions(
    league: League, found: Sequence[Found], answers: Mapping[int, str], details: Sequence[str]
) -> dict[str, object]:
    """For rows that may add students. `answers` are those of a form that was refused, and is shown again."""
    students = {str(student.number): student for student in league.people.everyone()}
    questions = []
    for at, each in enumerate(found):
        answer = answers.get(at) or each.answer
        candidates = [(choice_of(student), likeness) for student, likeness in each.candidates]
        chosen = choice_of(students[answer]) if answer in students else None
        questions.append(Question(at, each.person, answer, chosen, candidates, details[at]))
    return {
        "questions": questions,
        "everyone": list(map(choice_of, league.people.students())),
        "otherwise": [Choice(NEW, "Someone new: add them"), Choice(LEAVE_OUT, "Leave this row out")],
    }
