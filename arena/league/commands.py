"""What the organiser and the students can do to a night. Each command takes effect whole or not at all."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.erasing import new_neutral_name
from arena.errors import InputError
from arena.grading.files import rubric_at
from arena.grading.opponents import check_bots_of
from arena.league.database import Database
from arena.league.marks.rubrics import OF_THE_NIGHT, check_rubric_suits, opponents_to_try
from arena.league.nights.settings import NightSettings
from arena.league.nights.store import Night, Nights, State
from arena.league.people.store import People
from arena.league.people.students import Invitation
from arena.league.refusals import Refusal
from arena.league.server_options import ServerOptions
from arena.league.submissions.drafts import Drafts
from arena.league.submissions.partners import carry_partners_over, undo_carrying_partners
from arena.league.submissions.tries import Tries
from arena.league.submissions.versions import Version, Versions
from arena.records import Limits
from arena.text import printable
from arena.tournament.libraries import requirements, why_libraries_are_unconfined

_LONGEST_NIGHT_NAME = 80


class Commands:
    """A command only changes the database. The supervisor then starts whatever work the new state calls for."""

    def __init__(self, database: Database, server_options: ServerOptions, people: People) -> None:
        self._database = database
        self._server_options = server_options
        self._people = people
        self._nights = Nights(database)
        self._versions = Versions(database)
        self._own_file: NightSettings | None = None
        """The settings in the organiser's file, if the server was started with one that is still in use."""

    def begin(self, tournament: Path | None) -> None:
        """At start-up: give a new league its first night, and give an open night the settings in `tournament`."""
        if tournament:
            self._own_file = NightSettings.in_own_file(tournament)
            self._require_libraries(self._own_file)
            self._adopt_rubric(self._own_file)
        if not self._nights.all():
            with self._database.transaction():
                check_rubric_suits(self._nights.open(self._own_file or NightSettings.ready_made()))
        elif self._own_file and (night := self._nights.current()).state == State.OPEN:
            self.arrange(night.name, night.deadline, self._own_file)
        if (night := self._nights.current()).state != State.FINISHED:
            self._require_libraries(night.settings)
        self._follow_house_imports()

    def _require_libraries(self, settings: NightSettings) -> None:
        """Refuse a night at which this machine would turn away a bot that keeps to the rule about libraries."""
        limits = Limits(libraries=tuple(settings.values.libraries or ()))
        requirements(limits)
        if why := why_libraries_are_unconfined(limits, self._server_options.confinement):
            raise InputError(f"{settings.file}: {why}")

    def _adopt_rubric(self, settings: NightSettings) -> None:
        """Check the rubric that a file names. The first sets the league's choices, until the organiser does."""
        night = settings.without_students()
        if not night.rubric:
            return
        same_file = [each for each in self._nights.all() if each.settings.as_tournament_file().rubric == night.rubric]
        rubric = rubric_at(night.rubric, same_file[-1].marking.credit if same_file else "")
        check_bots_of(rubric, night.entrants)
        if any(earlier.settings.values.rubric for earlier in self._nights.all()):
            return
        policy = self._people.policy
        self._people.set_practice(policy.practice, policy.practice_rubric or OF_THE_NIGHT)
        if rubric.allow_house_imports:
            self._people.set_policy(policy.pseudonyms, policy.best_nights, house_imports=True)

    # A student's commands. What they send becomes their working copy, even if it is then refused.

    def submit(self, student: int, filename: str, content: bytes) -> Version:
        self._server_options.require_sandbox()
        Drafts(self._database).keep(student, filename, content)
        return self._versions.submit(student, filename, content)

    def try_bot(self, student: int, opponent: str, filename: str, content: bytes) -> None:
        self._server_options.require_sandbox()
        Drafts(self._database).keep(student, filename, content)
        if opponent not in opponents_to_try(self._nights.current()):
            raise InputError("Choose an opponent from the list.")
        Tries(self._database).ask(student, opponent, filename, content)

    # The students. A night that is frozen and has not started follows each change.

    def amend(self, student: int, name: str, student_id: str) -> None:
        with self._database.transaction():
            before = self._people.student(student)
            if student_id != before.student_id:
                self._people.check_is_nobody_elses(student, student_id)
            self._people.amend(student, name, student_id)
            after = self._people.student(student)
            if (after.bot, after.student_id) != (before.bot, before.student_id):
                self._freeze_again_for(student)

    def remove(self, student: int) -> None:
        with self._database.transaction():
            self._people.remove(student)
            self._freeze_again_for(student)

    def bring_back(self, student: int) -> Invitation:
        with self._database.transaction():
            self._freeze_again_for(student)
            return self._people.bring_back(student)

    def begin_erasing(self, students: Sequence[int], server_is_stopped: bool = False) -> list[str]:
        """Shut these students out and mark them for `erasing.finish`. Give the neutral name of each."""
        with self._database.transaction():
            night = self._nights.current()
            if night.state in (State.RUNNING, State.PAUSED):
                raise Refusal(f"{night.name} is being played, which needs the code. Finish it or discard it first.")
            # A freeze reads the code. None is at work if the server is stopped, or an erasure is holding it back.
            freeze_is_waiting = server_is_stopped or self._people.policy.erasing
            if night.state == State.FREEZING and not freeze_is_waiting:
                raise Refusal(f"{night.name} is being frozen. Try again when that is done.")
            self._nights.freeze_again()
            return [self._people.mark_for_erasing(student, new_neutral_name()) for student in students]

    def _freeze_again_for(self, student: int) -> None:
        if student in self._versions.latest(self._nights.current()):
            self._nights.freeze_again()

    # Setting a night up.

    def arrange(self, name: str, deadline: float | None, settings: NightSettings) -> None:
        """Change the open night. If that changes what a check plays, every version is checked again."""
        settings.without_students()
        with self._database.transaction():
            night = self._nights.current()
            name = printable(name.strip())[:_LONGEST_NIGHT_NAME] or night.name
            self._nights.arrange(name, deadline, settings)
            if settings.check_conditions() != night.settings.check_conditions():
                check_rubric_suits(self._nights.current())
                self._versions.check_again(night)

    def use_the_form(self) -> None:
        """Leave the organiser's own tournament file, for this night and later ones."""
        night = self._nights.current()
        self.arrange(night.name, night.deadline, night.settings.for_the_form())
        self._own_file = None

    def extend(self, student: int, deadline: float | None) -> None:
        """Set one student's own deadline. If another of their versions now plays, a frozen night is frozen again."""
        with self._database.transaction():
            before = self._versions.playing(self._nights.current(), student)
            self._nights.extend(self._people.student(student).number, deadline)
            after = self._versions.playing(self._nights.current(), student)
            if after != before:
                self._nights.freeze_again()

    def set_policy(self, pseudonyms: bool, best_nights: int | None, house_imports: bool = False) -> None:
        with self._database.transaction():
            self._people.set_policy(pseudonyms, best_nights, house_imports)
            self._follow_house_imports()

    def _follow_house_imports(self) -> None:
        """Whether a bot may import a house bot decides its check, so a night that is yet to start is checked again."""
        with self._database.transaction():
            night = self._nights.current()
            if not night.started and self._nights.adopt_house_imports(night.number, self._people.policy.house_imports):
                self._versions.check_again(night)
                self._nights.freeze_again()

    # Running it.

    def freeze(self) -> None:
        self._server_options.require_sandbox()
        self.require_no_erasure()
        check_rubric_suits(self._nights.current())
        self._nights.move((State.OPEN,), State.FREEZING)

    def reopen(self) -> None:
        self._nights.move((State.FREEZING, State.READY), State.OPEN)

    def start(self) -> None:
        self._server_options.require_sandbox()
        with self._database.transaction():
            if (night := self._nights.current()).state == State.READY:
                self._versions.leave_out_the_removed(night)
            self._nights.move((State.READY, State.PAUSED), State.RUNNING)

    def pause(self) -> None:
        self._nights.move((State.RUNNING,), State.PAUSED)

    def discard(self) -> None:
        """Open a started night again. Its folder is set aside now or, failing that, at the next freeze."""
        with self._database.transaction():
            self.require_no_erasure()
            self._nights.move((State.RUNNING, State.PAUSED, State.FINISHED), State.OPEN)
            self._nights.set_in_season(self._nights.current().number, True)
            self._follow_house_imports()
        with suppress(OSError):
            self._nights.current().clear_folder()

    def require_no_erasure(self) -> None:
        if self._people.policy.erasing:
            raise Refusal("A student's erasure has not finished. Finish it first, under Students.")

    # Going on to the next.

    def open_next(self, carry_over: bool) -> None:
        with self._database.transaction():
            self._drop_a_rubric_that_does_not_suit(self._nights.open(self._own_file or self._nights.current().settings))
            self._follow_house_imports()
            if carry_over:
                self.carry_over()

    def _drop_a_rubric_that_does_not_suit(self, night: Night) -> None:
        """A new tournament file may be for another game than the rubric that the last night passed on."""
        try:
            check_rubric_suits(night)
        except InputError as error:
            self._nights.set_marking(night.number, replace(night.marking, rubric=""))
            self._nights.move((State.OPEN,), State.OPEN, f"{error} The last night's choice was not carried over.")

    def undo_next(self) -> None:
        with self._database.transaction():
            withdrawn = self._nights.withdraw()
            self._versions.undo_carrying(withdrawn)
            undo_carrying_partners(self._database, withdrawn.number)

    def carry_over(self) -> None:
        """Enter last night's bots for the students who have no entry tonight."""
        with self._database.transaction():
            night = self._nights.current()
            if night.state != State.OPEN or night.number == 1:
                raise Refusal("Bots can be carried over only to an open night after the first.")
            earlier = self._nights.numbered(night.number - 1)
            carried = {version.student for version in self._versions.left_behind(earlier, night)}
            self._versions.carry_over(earlier, night)
            carry_partners_over(self._database, earlier.number, night.number, carried)
