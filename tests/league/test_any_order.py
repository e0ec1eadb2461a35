"""The organiser and the students act in any order, often from pages that they opened some time ago.

No match is played. A check passes unless the code says "broken", and a freeze records the entries that it would play.
"""

import html
import re
import tempfile
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from page_forms import form_on
from visitors import Organiser

from arena.errors import InputError
from arena.league import erasing
from arena.league.database import Database
from arena.league.league import League
from arena.league.nights import runner
from arena.league.nights.store import State
from arena.league.server_options import ServerOptions
from arena.league.web.app import build
from arena.records import Entrant

CLASS = {"Ada Lovelace": "007", "Bo Chen": "010", "Cy Young": "113"}
ROSTERS = {
    "registrar": ("Student ID,Name,Email", "{id},{name},{login}@example.org"),
    "without zeros": ("Student ID,Name", "{number},{name}"),
    "canvas": ("Student,ID,SIS User ID,SIS Login ID", '"{last}, {first}",9{id},{id},{login}'),
}
people = st.sampled_from(sorted(CLASS))
FORWARD = {State.OPEN: "freeze", State.READY: "start", State.PAUSED: "start", State.FINISHED: "next"}


class AnyOrder(RuleBasedStateMachine):
    def __init__(self, clock, app):
        super().__init__()
        self.clock, self.app = clock, app
        self.folder = Path(tempfile.mkdtemp(dir="."))
        self.link = None
        self.restart()
        self.tokens = {}
        self.numbers = {}
        self.submitted = []
        """Each student's number, and the number and code of a version that the server accepted from them."""
        self.written = []
        self.tabs = {}
        self.frozen = {}
        self.wanted = {}
        """By night, what the organiser last typed in each field."""
        self.pseudonyms = False
        self.load_roster("registrar", 2)

    @rule()
    def restart(self):
        database = Database(self.folder)
        database.prepare()
        self.league = League(database, ServerOptions("http://testserver"))
        self.client = self.app.serving(self.league)
        self.link = self.link or f"/o/{self.league.people.new_organiser()}"
        self.organiser = Organiser(self.client, self.link)

    def student(self, name):
        """None unless they are in the league now."""
        return self.league.people.holder_of(self.tokens.get(name, ""))

    def form(self, address, action, older):
        """From the tab that was left open on this page, if `older`."""
        if not (older and address in self.tabs):
            self.tabs[address] = self.client.get(address)
        form = form_on(self.tabs[address], action)
        if form:
            form.fields.pop("once", None)
        return form

    def take_links(self, page):
        for token in re.findall(r"/s/(\w+)", page.text):
            student = self.league.people.holder_of(token)
            name = next(name for name in CLASS if name.split()[1] in student.name)
            assert self.numbers.setdefault(name, student.number) == student.number, f"{name} was doubled"
            self.tokens[name] = token

    # The students.

    @rule(name=people, how=st.sampled_from(["drafts", "try", "versions"]), file=st.booleans(), older=st.booleans())
    def write_code(self, name, how, file, older):
        if not (student := self.student(name)):
            return
        base = f"/s/{self.tokens[name]}"
        form = self.form(base, "/versions", older)
        quality = "broken" if len(self.written) % 4 == 3 else "good"
        code = f"# {quality} {len(self.written)}\ndef move(view):\n    return 'rock'  # {len(self.written)}\n"
        fields = (
            {"opponent": "cycle"} if file and how != "drafts" else {"source": code, "kept_file": 0, "opponent": "cycle"}
        )
        files = None if "source" in fields else {"file": ("mine.py", code)}
        answer = form.send(self.client, fields, files, to=f"{base}/{how}")
        assert answer.status_code in (200, 303, 409, 429)
        self.written.append((student.number, code))
        if how == "versions" and answer.status_code == 303:
            self.submitted.append((student.number, self.league.versions.of(student.number)[0].number, code))

    @rule(name=people, older=st.booleans())
    def submit_what_the_page_shows(self, name, older):
        if student := self.student(name):
            form = self.form(f"/s/{self.tokens[name]}", "/versions", older)
            if form.send(self.client).status_code == 303:
                shown = form.fields["source"].replace("\r\n", "\n")
                self.submitted.append((student.number, self.league.versions.of(student.number)[0].number, shown))

    # The background processes.

    @rule()
    def work(self):
        league = self.league
        while version := league.versions.claim(1):
            league.versions.record(version, b"broken" not in league.versions.content(version), "", "", 0)
        night = league.nights.current()
        if night.state == State.FREEZING:
            entries, _ = runner._entries(league.database, night)
            self.frozen[night.number] = {e.name: e.program.source.decode() for e in entries if isinstance(e, Entrant)}
            league.nights.move((State.FREEZING,), State.READY)
        elif night.state == State.RUNNING:
            league.nights.move((State.RUNNING,), State.FINISHED)

    @rule()
    def wait_a_day(self):
        self.clock.advance(24 * 3600)

    # The organiser.

    @rule(kind=st.sampled_from(sorted(ROSTERS)), size=st.integers(1, 3))
    def load_roster(self, kind, size):
        heading, row = ROSTERS[kind]
        lines = [heading]
        for name, id_ in list(CLASS.items())[:size]:
            first, last = name.split()
            lines.append(row.format(id=id_, number=int(id_), name=name, first=first, last=last, login=first.lower()))
        self.take_links(self.organiser.load_roster("\n".join(lines)))

    def press(self, step):
        """The page may not have this button now, but an older tab on the same night could."""
        return self.organiser.post("/step", step=step, night=self.league.nights.current().number)

    @rule(times=st.integers(1, 3))
    def go_forward(self, times):
        for _ in range(times):
            self.work()
            self.press(FORWARD[self.league.nights.current().state])

    @rule(step=st.sampled_from(["reopen", "pause", "discard", "undo-next", "carry-over"]))
    def go_back(self, step):
        assert self.press(step).status_code in (303, 409)

    @rule(
        field=st.sampled_from(["name", "deadline", "rounds", "finalists"]), value=st.integers(2, 9), older=st.booleans()
    )
    def change_the_night(self, field, value, older):
        form = self.form("/organiser" if field in ("name", "deadline") else "/organiser/assignment", "/night", older)
        text = f"2024-05-0{value}T18:00" if field == "deadline" else str(value)
        if form and form.send(self.client, {field: text}).status_code == 303 and form.fields[field] != text:
            self.wanted.setdefault(int(form.fields["night"]), {})[field] = text

    @rule(field=st.sampled_from(["pseudonyms", "house_imports"]), older=st.booleans())
    def change_the_league(self, field, older):
        form = self.form("/organiser/settings", "/policy", older)
        assert form.send(self.client, {field: None if field in form.fields else "true"}).status_code == 303
        if field == "pseudonyms":
            self.pseudonyms = field not in form.fields

    @rule(name=people, field=st.sampled_from(["name", "student_id"]), older=st.booleans())
    def correct(self, name, field, older):
        if student := self.student(name):
            form = self.form(f"/organiser/students/{student.number}", f"/students/{student.number}", older)
            assert not form or form.send(self.client, {field: form.fields[field] + "x"}).status_code == 303

    @rule(name=people)
    def extend(self, name):
        student = self.student(name)
        if student and not self.league.nights.current().started:
            self.organiser.fill_in(f"/students/{student.number}", "/deadline", deadline="2024-05-20T18:00")

    @rule(name=people)
    def remove_or_bring_back(self, name):
        if name in self.numbers:
            action = "remove" if self.student(name) else "bring-back"
            self.take_links(self.organiser.post(f"/students/{self.numbers[name]}/{action}"))

    @precondition(lambda self: len(self.submitted) > 2)
    @rule(name=people)
    def erase(self, name):
        try:
            self.league.commands.begin_erasing([self.numbers.get(name, 0)])
        except InputError:
            return
        erasing.finish(self.league.database)
        number = self.numbers.pop(name)
        self.submitted = [each for each in self.submitted if each[0] != number]
        self.written = [each if each[0] != number else (0, "") for each in self.written]

    # What always holds.

    @invariant()
    def no_version_or_draft_is_lost(self):
        versions, drafts = self.league.versions, self.league.drafts
        for student, number, code in self.submitted:
            assert versions.content(versions.numbered(student, number)).decode() == code
        for student, code in self.written:
            assert not student or code in map(drafts.text, drafts.of(student))

    @invariant()
    def nobody_is_doubled(self):
        everyone = [student for student in self.league.people.everyone() if not student.neutral_name]
        assert sorted(student.number for student in everyone) == sorted(self.numbers.values())
        assert [student.bot for student in everyone] == [student.name for student in everyone]

    @invariant()
    def each_setting_is_what_was_last_typed_for_it(self):
        assert bool(self.league.people.policy.pseudonyms) == self.pseudonyms
        for night in self.league.nights.all():
            wanted = self.wanted.get(night.number, {})
            assert night.name == wanted.get("name", f"Night {night.number}")
            assert (night.deadline is None) == ("deadline" not in wanted)
            values = night.settings.values
            stored = {"rounds": str(values.rounds), "finalists": str(values.event[1].top)}
            assert all(stored[field] == wanted[field] for field in stored.keys() & wanted.keys())

    @invariant()
    def the_version_that_the_page_names_is_the_one_that_plays(self):
        night = self.league.nights.current()
        if not night.frozen:
            return
        frozen = dict(self.frozen[night.number])
        for name in CLASS:
            if student := self.student(name):
                page = html.unescape(self.client.get(f"/s/{self.tokens[name]}/news").text)
                named = re.search(r"<b>Version (\d+) play", page)
                version = named and self.league.versions.numbered(student.number, int(named[1]))
                playing = [frozen.pop(bot) for bot in student.bot_names if bot in frozen]
                assert playing == ([self.league.versions.content(version).decode()] if version else [])
        assert night.started or frozen == {}, "a student who has gone is about to play"


class OneApp:
    """Making an application takes longer than most steps, so every league here is served by the same one."""

    def __init__(self, league):
        self._leagues = [league]
        self.client = TestClient(build(self), follow_redirects=False)

    def __getattr__(self, name):
        return getattr(self._leagues[0], name)

    def serving(self, league):
        self._leagues[0] = league
        self.client.cookies.clear()
        return self.client


@pytest.mark.slow
def test_nothing_is_lost_doubled_or_overwritten_in_any_order(league, clock):
    app = OneApp(league)
    start = clock.now()

    def fresh():
        clock.set(start)
        return AnyOrder(clock, app)

    # Shrinking a failure takes minutes; add its phase when there is one to read.
    enough = settings(max_examples=25, stateful_step_count=40, phases=[Phase.generate])
    with app.client:
        run_state_machine_as_test(fresh, settings=enough)
