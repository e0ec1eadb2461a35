import shutil
import warnings

import pytest

import arena

EVENTS = """
game = "rpsls"
rounds = 20
repetitions = 2
event = [{ name = "league" }, { name = "final", schedule = "knockout", seeding = 1, top = 4 }]
"""
CRASH = "def move(view):\n    print('PRINTED')\n    raise ValueError('ERRORTEXT Quentin')  # SOURCETEXT\n"


def throws(gesture):
    return f"def move(view):  # SOURCETEXT\n    return {gesture!r}\n"


CLASS = {
    ("abelard", "70011"): throws("rock"),
    ("brunhilde", "70022"): throws("paper"),
    ("casimir", "70033"): throws("paper"),
    ("dagobert", "70044"): CRASH,
    ("eulalia", "70055"): "def move(view:  # SOURCETEXT",
    ("rock", "70066"): throws("spock"),
    ("rock", "70077"): throws("lizard"),
}


def play_a_night(home, name, changes=()):
    """A Canvas download, with a house bot beside it."""
    for (student, number), source in (CLASS | dict(changes)).items():
        file = home / "files" / name / f"{student}_{number}_900{number}_FILENAME.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(source)
    (home / "night.toml").write_text(EVENTS)
    bots = [str(home / "files" / name), "cycle"]
    with warnings.catch_warnings(action="ignore"):
        return arena.run(home / "night.toml", bots=bots, seed="SECRETSEED", out=home / "term" / name, trusted=True)


@pytest.fixture(scope="session")
def two_nights(tmp_path_factory):
    home = tmp_path_factory.mktemp("season")
    play_a_night(home, "week1")
    play_a_night(home, "week2", {("abelard", "70011"): throws("scissors")})
    return home


@pytest.fixture
def term(two_nights, tmp_path):
    return shutil.copytree(two_nights / "term", tmp_path / "term")


@pytest.fixture
def another_night(tmp_path):
    return lambda name, changes=(): play_a_night(tmp_path, name, changes)
