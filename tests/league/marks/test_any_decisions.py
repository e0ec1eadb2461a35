"""Classes made from a seed, marked by the command and by a league, with decisions made in any order.

Each bot's own marks come from a first grading. What every decision should do to them is worked out here.
"""

from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import pytest
from grading_calls import by_id, grade_folder
from traces import eventually
from visitors import always, play_night

import arena
from arena.files import zipped
from arena.grading.evidence import PlayOptions
from arena.grading.rubric import read_rubric
from arena.league.marks.night_course import NightCourse
from arena.league.marks.night_grades import NightGrades

NAMES = [
    "markov",
    "cycle",
    "constant",
    "starter",
    "random (scale)",
    "u1 (corrected)",
    "Bo Li",
    "Bo Li",
    "=1+1",
    "李 明",
]
BOTS = [
    always("paper"),
    always("scissors"),
    "def move(view):\n    return view.rng.choice(['paper', 'paper', 'rock'])",
    "def move(view):\n    return 1 / 0 if view.theirs[-3:] == ['rock'] * 3 else 'paper'",
]
RUBRIC = """
credit = "smooth"
matches = 2
late_penalty_per_day = 4
opponents = ["constant", "cycle", "markov"]
"""
TOURNAMENT = """
game = "rps"
rounds = 60
repetitions = 1
bots = []
seed = "a secret"
rubric = "rubric.toml"
deadline = 2026-03-02T17:00:00
"""


@dataclass
class Student:
    name: str
    bot: int | None
    days_late: int
    decided: dict = field(default_factory=dict)


def generated_class(rng):
    """At least two hand in."""
    names = rng.sample(NAMES, 6)
    bots = [0, 1, *(rng.choice([None, 0, 1, 2, 3]) for _ in names[2:])]
    return {f"u{at}": Student(name, bots[at], rng.choice([0, 0, 1, 3])) for at, name in enumerate(names)}


def download(students):
    files = {}
    for username, student in students.items():
        if student.bot is not None:
            start = f"Bots_{username}_attempt_2026-03-0{2 + student.days_late}-09-00-00"
            files[f"{start}.txt"] = f"Name: {student.name} ({username})\n".encode()
            files[f"{start}_bot.py"] = BOTS[student.bot].encode()
    return zipped(files)


def expected_mark(student, students, earned):
    decided = student.decided
    if "grade" in decided:
        return decided["grade"]
    team = [
        each for each in students.values() if each.decided.get("team", id(each)) == decided.get("team", id(student))
    ]

    def after_the_penalty(bot, days):
        return max(0, earned[bot] - 4 * decided.get("late", days))

    handed_in = [each for each in team if each.bot is not None]
    best = max(handed_in, key=lambda each: after_the_penalty(each.bot, each.days_late), default=None)
    if "file" in decided:
        mark = after_the_penalty(decided["file"], best.days_late if best else 0)
    elif best:
        mark = after_the_penalty(best.bot, best.days_late)
    else:
        return decided.get("adjust")
    return mark + decided.get("adjust", 0)


class Markers:
    """Makes each decision twice: in a results folder by the command, and in the league by its page or the command."""

    def __init__(self, league, organiser, students):
        self.league, self.organiser, self.students = league, organiser, students
        self.book = "Username,Name\n" + "".join(f"{username},{each.name}\n" for username, each in students.items())
        self.rubric = read_rubric(RUBRIC.encode(), "rubric.toml")
        self.night = league.nights.current().folder

    def grade(self, folder, **options):
        graded = grade_folder(folder, self.book, self.rubric, **options)
        assert graded.is_settled
        return by_id(graded)

    def table(self):
        rows = NightGrades(NightCourse(self.league.database, self.league.nights.current()), PlayOptions()).table().rows
        return {row.student.student_id: row.mark for row in rows if row.mark is not None}

    def type_in(self, username, cell, value):
        field = f"{list(self.students).index(username) + 1} {cell}"
        assert eventually(lambda: "done" in self.organiser.get("/nights/1/marks/progress").text)
        answer = self.organiser.fill_in("/nights/1/marks", "/marks", **{field: str(value)})
        assert answer.status_code == 303, answer.text

    def decide(self, rng, step):
        username = rng.choice(list(self.students))
        decided = self.students[username].decided
        cell = rng.choice(["grade", "adjust", "late", "team", "team", "file"])
        if cell == "adjust" and "grade" in decided:
            cell = "grade"
        decided[cell] = rng.choice({"team": ["red", "blue"], "file": range(4), "late": range(3)}.get(cell, range(1, 9)))
        if cell == "file":
            Path(f"{step}.py").write_text(BOTS[decided[cell]])
            options = {"replace": {username: f"{step}.py"}}
        elif cell == "team":
            teams = [f"{name},{each.decided.get('team', '')}\n" for name, each in self.students.items()]
            options = {"teams": "Username,Team\n" + "".join(teams)}
        else:
            options = {"overrides": {f"{step}.csv": f"Username,{cell}\n{username},{decided[cell]}"}}
        rival = {"grade": "adjust", "adjust": "grade"}.get(cell)
        decided.pop(rival, None)
        self.grade("results", **options)
        if cell == "file" or rng.random() < 0.5:
            self.grade(self.night, **options)
            return
        if rival:
            self.type_in(username, rival, "")
        self.type_in(username, cell, decided[cell])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_no_decision_is_lost_or_changes_another_mark_and_the_command_and_the_league_agree(
    league, organiser, write, seed
):
    rng = Random(seed)
    students = generated_class(rng)
    write("rubric.toml", RUBRIC)
    file = Path(write("assignment.toml", TOURNAMENT))
    Path("download.zip").write_bytes(download(students))
    arena.run(file, bots=["download.zip"], out="results", jobs=1, progress=False)
    league.commands.begin(file)
    markers = Markers(league, organiser, students)
    organiser.load_roster(markers.book)
    assert organiser.load_download(download(students)).status_code == 200
    play_night(league)

    earned = []
    for source in BOTS:
        only_this = {"replace": {"u0": write("kind.py", source)}, "overrides": "Username,late\nu0,no"}
        earned.append(markers.grade("results", **only_this)["u0"])
    markers.grade("results", forget_corrections=True)
    assert len(set(earned)) == len(BOTS)

    for step in range(10):
        marks = {username: expected_mark(student, students, earned) for username, student in students.items()}
        expected = pytest.approx({username: mark for username, mark in marks.items() if mark is not None}, abs=0.011)
        assert markers.grade("results") == expected, step
        assert markers.table() == markers.grade(markers.night) == markers.grade("results"), step
        markers.decide(rng, step)
