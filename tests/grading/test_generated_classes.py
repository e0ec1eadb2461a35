"""Whole classes from each platform, made from a seed. Nothing is played: paper earns 100, and rock 40."""

import io
import zipfile
from dataclasses import dataclass
from random import Random

import pytest
from grading_calls import mark_without_playing
from workbook_files import workbook

from arena.grading.rubric import Rubric

PAPER, ROCK = (f"def move(view):\n    return '{gesture}'\n" for gesture in ("paper", "rock"))
NAMES = [
    "Ada King",
    "Zoë O'Neil",
    "李 明",
    "Cy Day-Lewis",
    "Łucja van Dijk",
    "Count Mean",
    "12345 678",
    "Bo Li",
    "Bo Li",
]
USERNAMES = ["ada", "x-ada", "bot-ada", "007", "a-1-2", "cy", "x-x-cy", "Di", "league"]
STRAYS = {"notes.txt": "x", "marks 2026.pdf": b"%PDF", "2026_10_11_plan.docx": b"\xff", ".hidden": "x"}


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@dataclass(frozen=True)
class Work:
    attempts: list[dict]
    """The files of each, from the earliest."""
    outcome: object
    """The grade, or the list that the student should be on."""


WORK = [
    Work([{"bot.py": PAPER}], 100),
    Work([{"my_bot_2.py": ROCK, "report.pdf": b"%PDF"}], 40),
    Work([{"bot.py": "import aid\n" + PAPER, "aid.py": "N = 1"}], 100),
    Work([{"work.zip": zipped({"deep/er/bot.py": PAPER, "deep/notes.txt": "x"})}], 100),
    Work([{"bot.py": ROCK, "bot (1).py": ROCK}], 40),
    Work([{"bot.py": ROCK}, {"bot.py": PAPER}], 100),
    Work([{"bot.py": PAPER}, {"bot.py": "def move(view:"}], "rejected"),
    Work([{"bot.py": b"\x00\xff\x00\x01"}], "rejected"),
    Work([{"bot.py": ""}], "rejected"),
    Work([{"work.zip": "not a zip"}], "rejected"),
    Work([{"essay.docx": "x"}], "rejected"),
    Work([], "missing"),
]


@dataclass(frozen=True)
class Student:
    number: int
    name: str
    username: str
    work: Work
    is_enrolled: bool

    @property
    def uploads(self):
        """The attempt's number, the name and the content of each file."""
        return [(n, *file) for n, files in enumerate(self.work.attempts, 1) for file in files.items()]


def canvas(students):
    files = {}
    for s in students:
        for at, (_, name, content) in enumerate(s.uploads):
            files[f"{''.join(filter(str.isalnum, s.name.lower()))}_{s.number}_{s.number}{at}_{name}"] = content
    rows = {s.number: [s.name, s.number, s.username, ""] for s in students}
    return files, [["Student", "ID", "SIS Login ID", "Grade (1)"], ["    Points Possible", "", "", 100]], rows


def moodle(students):
    files = {f"{s.name}_{s.number}_assignsubmission_file/{name}": text for s in students for _, name, text in s.uploads}
    rows = {s.number: [f"Participant {s.number}", s.name, "", 100] for s in students}
    return files, [["Identifier", "Full name", "Grade", "Maximum Grade"]], rows


def gradescope(students):
    files = {f"submission_{n}{s.number}/{name}": text for s in students for n, name, text in s.uploads}
    files["submission_metadata.yml"] = "".join(
        f"submission_{n}{s.number}:\n  :submitters:\n  - :name: {s.name}\n    :sid: {s.number}\n"
        for s in students
        for n in range(1, len(s.work.attempts) + 1)
    )
    return files, [["Name", "SID", "Grade"]], {s.number: [s.name, s.number, ""] for s in students}


def blackboard(students):
    files = {}
    rows = {}
    for s in students:
        username = s.username.replace("-", "_")
        rows[s.number] = [s.name, username, ""]
        for n, name, content in s.uploads:
            start = f"Bot_league_1_{username}_attempt_2026-03-0{n}-10-00-00"
            files |= {f"{start}.txt": f"Name: {s.name} ({username})\n", f"{start}_{name}": content}
    return files, [["Last Name", "Username", "Grade [Total Pts: 100 Score] |7"]], rows


def brightspace(students):
    files = {"index.html": "<p>"}
    for s in students:
        for n, name, content in s.uploads:
            joint = "/" if s.number % 2 else " - "
            files[f"{s.number}-55 - {s.name} - Mar {n + 8}, 2026 905 AM{joint}{name}"] = content
    # The gradebook's numbers are other students' numbers in the download.
    rows = {s.number: [f"#{s.number + 1}", *reversed(s.name.split(" ", 1)), "", "#"] for s in students}
    item = "Grade Points Grade <Numeric MaxPoints:100>"
    return files, [["OrgDefinedId", "Last Name", "First Name", item, "End-of-Line Indicator"]], rows


def classroom(students):
    files = {f"rps-bot-{s.username}/{name}": text for s in students for _, name, text in s.uploads}
    rows = {s.number: [f"Student {s.number}", s.username if s.work.attempts else "", "", ""] for s in students}
    return files, [["identifier", "github_username", "github_id", "name"]], rows


ID_IN_GRADEBOOK = {
    canvas: lambda s: str(s.number),
    moodle: lambda s: str(s.number),
    gradescope: lambda s: str(s.number),
    blackboard: lambda s: s.username.replace("-", "_"),
    brightspace: lambda s: str(s.number + 1),
    classroom: lambda s: f"Student {s.number}",
}


def generated_class(rng):
    """The first two students are enrolled and send a bot, under names of their own, so that there is work to grade."""
    names = rng.sample(NAMES[:-2], 7) + NAMES[-2:]
    usernames = rng.sample(USERNAMES, 9)
    chosen = [0, 1, *rng.sample(range(2, 9), rng.randint(1, 7))]
    return [
        Student(101 + n, names[n], usernames[n], rng.choice(WORK[:6] if n < 2 else WORK), n < 2 or rng.random() < 0.8)
        for n in chosen
    ]


def wrapped(files, rng):
    in_folder = {f"week 3/download/{name}": content for name, content in files.items()}
    return rng.choice([files, in_folder, {"download.zip": zipped(files)}, {"a.zip": zipped({"b.zip": zipped(files)})}])


def expected_outcome(student, students, platform):
    namesakes = [other for other in students if other.name == student.name]
    rows = sum(other.is_enrolled for other in namesakes)
    submissions = sum(bool(other.work.attempts) for other in namesakes)
    if platform is brightspace and (rows, submissions) != (1, 1):
        return "held" if submissions else "missing"
    return student.work.outcome


@pytest.mark.parametrize("platform", ID_IN_GRADEBOOK, ids=lambda platform: platform.__name__)
@pytest.mark.parametrize("seed", range(12))
def test_each_student_is_graded_rejected_or_listed_exactly_once(platform, seed):
    rng = Random(f"{platform.__name__} {seed}")
    students = generated_class(rng)
    if platform is brightspace:
        # Nothing could tell a student from an enrolled namesake who sent no work.
        students = [s for s in students if s.is_enrolled or s.name != "Bo Li"]
    enrolled = [student for student in students if student.is_enrolled]
    files, top_rows, rows = platform(students)
    files |= dict(rng.sample(list(STRAYS.items()), rng.randint(0, 4)))
    # A folder for each student is known only at the top.
    files = files if platform is classroom else wrapped(files, rng)
    table = [*top_rows, *(rows[student.number] for student in enrolled), ["Average"]]
    book = rng.choice([workbook({"Class": table}), "\n".join(",".join(map(str, row)) for row in table)])

    graded = mark_without_playing(files, book, Rubric(rejected="leave"))

    def listed(student_id, labels):
        return [label for label in labels if label == student_id or label.endswith(f" ({student_id})")]

    rejected = [line.partition(": ")[0] for line in graded.rejected]
    for student in enrolled:
        student_id = ID_IN_GRADEBOOK[platform](student)
        outcomes = [mark.grade for mark in graded.marks if mark.person.id == student_id]
        outcomes += ["rejected"] * len(listed(student_id, rejected))
        outcomes += ["missing"] * len(listed(student_id, graded.missing))
        outcomes += ["held" for mark in graded.held if mark.person.id == student_id]
        assert outcomes == [expected_outcome(student, students, platform)], student
    assert len(graded.marks) + len(graded.rejected) + len(graded.missing) + len(graded.held) == len(enrolled)

    senders = [student for student in students if student.work.attempts]
    unmatched = [s for s in senders if not s.is_enrolled or expected_outcome(s, students, platform) == "missing"]
    assert len(graded.unmatched) == len(unmatched)
    for student in unmatched:
        in_download = {blackboard: student.username.replace("-", "_"), classroom: f"rps-bot-{student.username}"}
        assert len(listed(in_download.get(platform, str(student.number)), graded.unmatched)) == 1, student
