"""Using a league's server as its organiser and students do."""

import io
import json
import re
import zipfile
from contextlib import closing

import httpx2
from page_forms import form_on
from traces import eventually

from arena.league.nights import runner
from arena.league.nights.settings import NightSettings
from arena.league.practice import store
from arena.league.practice.runner import Practice
from arena.league.submissions import checker
from arena.tournament.workers import Workers

SHORT = {"rounds": 10, "repetitions": 2, "finalists": 2}


class Organiser:
    def __init__(self, client, link):
        self.client = client
        client.get(link)
        self.key = re.search(r'name="key" value="(\w+)"', self.get("").text)[1]

    def get(self, path):
        return self.client.get(f"/organiser{path}")

    def post(self, path, files=None, **fields):
        """For a form that carries nothing from its page but the key."""
        return self.client.post(f"/organiser{path}", data={"key": self.key, **fields}, files=files)

    def fill_in(self, page, action, files=None, **changes):
        """Open a page, change some fields of one of its forms, and send it. A change to None unticks a box."""
        return form_on(self.get(page), action).send(self.client, changes, files)

    def choose(self, **changes):
        """Change what the open night plays."""
        return self.fill_in("/assignment", "/night", **changes)

    def step(self, step, **fields):
        """Press one of the buttons that run the night."""
        return self.fill_in("", "/step", step=step, **fields)

    def load_roster(self, content, answers=()):
        """Choose the file, accept its preview, and give the page of links. `answers` are by the row's position."""
        preview = self.post("/students/preview", {"file": ("class.csv", content)})
        return form_on(preview, "/load").send(self.client, as_fields(answers))

    def load_download(self, content, answers=()):
        preview = self.post("/download/preview", {"file": ("submissions.zip", content)})
        return form_on(preview, "/load").send(self.client, as_fields(answers))

    def enrol(self, *names):
        """Each student's token. Their IDs are 001, 002 and so on."""
        roster = "id,name\n" + "".join(f"{number:03},{name}\n" for number, name in enumerate(names, 1))
        return re.findall(r"/s/(\w+)", self.load_roster(roster).text)


class Server:
    def __init__(self, process, link):
        self.process, self.link = process, link
        self.address = link.partition("/o/")[0]
        self.client = self._client()
        self.organiser = Organiser(self._client(), link)

    def _client(self):
        return httpx2.Client(base_url=self.address, trust_env=False, timeout=None)

    def submit(self, token, source, filename="bot.py"):
        return self.client.post(
            "/api/v1/versions", json={"filename": filename, "source": source}, headers=bearer(token)
        )

    def checked(self, token, number):
        def version():
            return self.client.get(f"/api/v1/versions/{number}", headers=bearer(token)).json()

        assert eventually(lambda: version().get("status") in ("passed", "failed"))
        return version()

    def night(self, number=1):
        return self.client.get(f"/api/v1/nights/{number}").json()

    def step(self, step, then, night=1):
        assert self.organiser.step(step).status_code == 303
        assert eventually(lambda: self.night(night)["state"] == then), self.organiser.get("/status").text


def as_fields(answers):
    return {f"row {at}": str(answer) for at, answer in dict(answers).items()}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def check_all(league):
    """What the background checkers would do."""
    with Workers(1) as workers:
        while tried := league.tries.claim(1):
            checker.play_try(league.database, tried, workers)
        while version := league.versions.claim(1):
            checker.check(league.database, version, workers)


def take(league, step):
    """A step of the organiser's, and the background work that it calls for."""
    check_all(league)
    step()
    runner.advance_night(league.database, 1)


def own_settings(**keys):
    """A night's settings, as if from the organiser's own file."""
    return NightSettings(json.dumps(keys), "night.toml")


def always(gesture):
    return f"def move(view):\n    return {gesture!r}"


def add_students(league, ids_and_names):
    return [league.people.add(name, student_id) for student_id, name in ids_and_names]


def enter(league, **gestures):
    """Enrol students whose bots each throw one gesture, as if checked, and give their tokens."""
    known = league.people.count()
    invitations = add_students(league, [(f"{number:03}", name) for number, name in enumerate(gestures, known + 1)])
    for (student, _), gesture in zip(invitations, gestures.values(), strict=True):
        league.commands.submit(student.number, "bot.py", always(gesture).encode())
        league.versions.record(league.versions.claim(1), True, "No faults", "", 0.01)
    return [token for _, token in invitations]


def play_night(league):
    take(league, league.commands.freeze)
    take(league, league.commands.start)


def practise(league, steps=10_000):
    """What the background practice would do. It gives the practice table's seed."""
    night = league.nights.current()
    with Workers(1) as workers, closing(Practice(league.database, night, workers)) as practice:
        for _ in range(steps):
            if not practice.step():
                break
    with closing(store.PracticeWriter(store.file_of(night))) as writer:
        return writer.seed


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(f"{name}.py", text)
    return content.getvalue()
