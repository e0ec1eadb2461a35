"""Which entries count for each student: their own, their team's, or a corrected file. Nothing is played."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from arena import students_in_results
from arena.entrants import imported_bots
from arena.grading.corrections import corrected_name
from arena.grading.decisions import Decided, Decision, Subject, by_student
from arena.grading.rubric import Rubric
from arena.grading.student_record import StudentRecord
from arena.grading.teams import comparable
from arena.records import Entrant, Rejection
from arena.store import Reader
from arena.students_in_results import Entry

_TeamKey = tuple[str, str]
"""A team's name, as names are compared, and the file that gave it."""


@dataclass(frozen=True)
class ClassToMark:
    results: Reader
    rubric: Rubric
    everyone: Sequence[StudentRecord]
    decisions: Sequence[Decision]
    refused: Mapping[str, str] = field(default_factory=dict)
    """By name, why a bot that played in the tournament is rejected for marks."""

    @cached_property
    def students(self) -> list[StudentRecord]:
        """Those who get a mark."""
        return [student for student in self.everyone if student.is_in_the_class]

    def decided(self, student: StudentRecord) -> Decided:
        return self._decided.get(student.key, Decided())

    def entries_of(self, student: StudentRecord) -> list[Entry]:
        """Those in the tournament of which the best counts for this student, unless they have a corrected file."""
        team = self.team_of(student)
        names = dict.fromkeys(name for member in team for name in member.entries)
        return [self._entries[name] for name in names if name in self._entries]

    def team_of(self, student: StudentRecord) -> list[StudentRecord]:
        """With the student, and with any member who is in another gradebook."""
        return self._teams.get(self._team_key(student), [student])

    def owner_of(self, entry: Entry) -> StudentRecord:
        return self._owners[entry.name]

    def teammates(self, student: StudentRecord) -> list[StudentRecord]:
        """The other students of the class for whom one of this student's entries counts."""
        sharing = {other.key: other for entry in self.entries_of(student) for other in self._counts_for[entry.name]}
        return [other for key, other in sharing.items() if key != student.key]

    def doubt_about_team(self, student: StudentRecord) -> str:
        """Why it isn't known which bots the student's team has, if it isn't."""
        return self._doubts_by_team.get(self._team_key(student), "")

    @cached_property
    def all_bots(self) -> list[Entrant]:
        """Every student's bot that was entered in the tournament."""
        by_id = students_in_results.entries_by_student(self.results.tournament)
        return _bots_among(entry for own in by_id.values() for entry in own)

    @cached_property
    def marked_bots(self) -> list[Entrant]:
        """The tournament's bots that count for someone in the class."""
        return _bots_among(entry for student in self.students for entry in self.entries_of(student))

    @property
    def ranked_bots(self) -> list[Entrant]:
        """The marked bots and the erased ones, so that erasing a student moves nobody up."""
        erased = [bot for bot in self.all_bots if bot.program.erased]
        return _bots_among([*self.marked_bots, *(self._entries[bot.name] for bot in erased)])

    @cached_property
    def corrected(self) -> dict[str, Entrant]:
        """By the student's key, under the name that it plays under."""
        bots: dict[str, Entrant] = {}
        for student in self.students:
            if bot := self.decided(student).corrected:
                student_id = (student.person.id or student.person.name) if student.is_only_listed else student.key
                while corrected_name(student_id) in (other.name for other in bots.values()):
                    student_id += " again"
                origin = replace(bot.origin, student_id=student_id)
                bots[student.key] = replace(bot, name=corrected_name(student_id), origin=origin)
        return bots

    def why_refused(self, bot: Entrant) -> str:
        """What its source shows that the rubric doesn't allow."""
        if rival := bot.program.imported_entrant:
            return f"it {imported_bots.imports_entrant(rival)}"
        return "" if self.rubric.allow_house_imports else imported_bots.why_refused(bot.program)

    @cached_property
    def _decided(self) -> Mapping[str, Decided]:
        return by_student(self.decisions, self.rubric.total)

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        """By name. A bot that the rubric doesn't allow has become a rejection."""
        entries: dict[str, Entry] = {entry.name: entry for entry in self.results.tournament.rejections}
        for bot in self.all_bots:
            reason = self.refused.get(bot.name) or self.why_refused(bot)
            entries[bot.name] = Rejection(bot.name, reason, bot.origin) if reason else bot
        return entries

    @cached_property
    def _owners(self) -> dict[str, StudentRecord]:
        return {name: student for student in reversed(self.everyone) for name in student.entries}

    def _team_key(self, student: StudentRecord) -> _TeamKey:
        decided = self.decided(student)
        return self._key_for(decided.team, decided.team_source)

    def _key_for(self, team: str, source: str) -> _TeamKey:
        """Two sections' files may each have a team 1. A name typed on a page joins a file's team if only one has it."""
        name = comparable(team)
        files = self._files_with_team.get(name, set())
        return name, source or (min(files) if len(files) == 1 else "")

    @cached_property
    def _files_with_team(self) -> dict[str, set[str]]:
        files: dict[str, set[str]] = {}
        for decision in self.decisions:
            if decision.subject is Subject.TEAM and decision.source:
                files.setdefault(comparable(decision.value), set()).add(decision.source)
        return files

    @cached_property
    def _teams(self) -> dict[_TeamKey, list[StudentRecord]]:
        teams: dict[_TeamKey, list[StudentRecord]] = {}
        for student in self.everyone:
            if comparable(self.decided(student).team):
                teams.setdefault(self._team_key(student), []).append(student)
        return teams

    @cached_property
    def _doubts_by_team(self) -> dict[_TeamKey, str]:
        doubts = {}
        for team, members in self._teams.items():
            for member in members:
                if member.doubt:
                    doubts[team] = f"it isn't known which submission is that of their teammate {member.person.label}"
        for decided in self._decided.values():
            for decision in decided.unusable:
                if decision.subject is Subject.TEAM and decision.value:
                    team = self._key_for(decision.value, decision.source)
                    doubts[team] = f"it isn't known who is in their team: {decision.problem}"
        return doubts

    @cached_property
    def _counts_for(self) -> dict[str, list[StudentRecord]]:
        students: dict[str, list[StudentRecord]] = {}
        for student in self.students:
            for entry in self.entries_of(student):
                students.setdefault(entry.name, []).append(student)
        return students


def _bots_among(entries: Iterable[Entry]) -> list[Entrant]:
    """Each bot once, though it may belong to several students."""
    return list({entry.name: entry for entry in entries if isinstance(entry, Entrant)}.values())
