"""Where the native sandbox is missing, no stranger's code runs in a plain process unless the user accepts that."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from grading_calls import grade_folder, held
from without_landlock import arena_without_landlock, prying_bot, without_landlock

import arena
from arena.grading.rubric import Rubric
from arena.records import Confinement
from arena.sandbox.backends import NativeSandbox
from arena.store import Reader
from arena.tournament.reproduce_a_folder import differences
from arena.tournament.workers import Workers

SHORT = ("--game", "rps", "--rounds", 5)
GRADING = ("--gradebook", "book.csv", "--column", "Bot", "--out", "graded.csv", "--rubric", "rubric.toml", "--jobs", 1)
COMMANDS = {
    "run": ("run", "--bot", "prying.py", "--bot", "cycle", "--bot", "constant", *SHORT, "--jobs", 1),
    "check": ("check", "prying.py", *SHORT),
    "compare": ("compare", "prying.py", "cycle", *SHORT, "--budget", 2, "--jobs", 1),
    "sweep": ("sweep", "prying.py:Bot", "--param", "a=1", "--against", "cycle", *SHORT, "--jobs", 1),
    "play": ("play", "prying.py", *SHORT),
    "reproduce": ("reproduce", "night", "--jobs", 1),
    "replay": ("replay", "night", "--rerun"),
    "grades": ("grades", "night", *GRADING),
    "resume": ("run", "--bot", "prying.py", "--bot", "cycle", *SHORT, "--repetitions", 2, "--out", "unfinished"),
}
CALLS = [
    "arena.run(game='rps', bots=['prying.py', 'cycle', 'constant'], rounds=5, jobs=1{})",
    "arena.env('rps', against=['prying.py']{})",
]


def change(folder, statement):
    with closing(sqlite3.connect(f"{folder}/arena.db")) as database:
        database.executescript(statement)


@pytest.fixture
def trace(tmp_path, write, run):
    """The file that an unconfined bot writes. The same bot has played confined, in a finished and an unfinished run."""
    a_class = "class Bot:\n    def __init__(self, a=0): pass\n    def move(self, view): return 'rock'\n"
    write("prying.py", prying_bot(tmp_path).replace("def move", a_class + "def move"))
    write("book.csv", "ID\nprying")
    write("rubric.toml", "opponents = 'constant'\nmatches = 20\ncredit = 'threshold'")
    for folder in ("night", "unfinished"):
        run("prying.py", "cycle", game="rps", rounds=5, out=folder)
    change("unfinished", "DELETE FROM moves; DELETE FROM matches; DELETE FROM fixtures")
    assert not Path("trace").exists()
    return Path("trace")


@pytest.fixture
def no_native_sandbox(monkeypatch):
    """Bots are placed as on macOS. A plain process is still confined, so this shows only what is decided."""
    monkeypatch.setattr(NativeSandbox, "missing_protections", staticmethod(lambda: ["read and write your files"]))


@pytest.mark.slow
@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_runs_a_numpy_bot_unconfined_only_when_that_is_accepted(trace, name):
    refused = arena_without_landlock(*COMMANDS[name])
    said = " ".join((refused.stdout + refused.stderr).split())
    assert not trace.exists()
    assert "--accept-no-sandbox" in said
    assert "Traceback" not in said
    Path("graded.csv").unlink(missing_ok=True)
    accepted = arena_without_landlock(*COMMANDS[name], "--accept-no-sandbox")
    assert (accepted.returncode, trace.exists()) == (0, True), accepted.stderr


@pytest.mark.slow
@pytest.mark.parametrize("call", CALLS)
def test_python_runs_a_numpy_bot_unconfined_only_when_that_is_accepted(trace, call):
    refused = without_landlock(sys.executable, "-c", f"import arena; {call.format('')}")
    assert not trace.exists()
    assert "--accept-no-sandbox" in refused.stderr
    without_landlock(sys.executable, "-c", f"import arena; {call.format(', accept_no_sandbox=True')}")
    assert trace.exists()


@pytest.mark.slow
@pytest.mark.parametrize("claim", ["'$.package', 'arena_house'", "'$.package', 'json'", "'$.convention', 'object'"])
def test_a_folders_word_that_a_bot_is_no_strangers_is_not_taken(trace, claim):
    change("night", f"UPDATE entrants SET program = json_set(program, {claim}) WHERE name = 'prying'")
    done = arena_without_landlock(*COMMANDS["reproduce"])
    assert (done.returncode, trace.exists()) == (2, False)
    assert "prying.py was not run" in done.stderr


@pytest.mark.usefixtures("no_native_sandbox")
def test_installed_bots_and_the_users_own_functions_need_no_acceptance(run):
    results = run(lambda view: "rock", "champion", rounds=3, out="night")
    assert list(results.entrants["sandbox"]) == ["process", "process"]
    assert results.faults.empty


def test_a_house_bot_that_has_changed_since_a_folder_was_played_runs_in_webassembly(run, request, monkeypatch):
    run("markov", "frequency", rounds=50, out="night")
    request.getfixturevalue("no_native_sandbox")
    monkeypatch.setattr("arena.sandbox.backends.is_installed", lambda program: False)
    with Workers(1) as workers:
        assert list(differences(Reader(Path("night")), workers, False, Confinement())) == [[]]


@pytest.mark.usefixtures("no_native_sandbox")
def test_a_bot_that_the_machine_cannot_confine_gets_no_mark_rather_than_0(run, write, tmp_path):
    bots = write("ada.py", prying_bot(tmp_path)), write("bo.py", "def move(view)")
    with pytest.warns(UserWarning, match="rejected"):
        run(*bots, "cycle", "constant", write("cy.py", "def move(view): return 'rock'"), rounds=5, out="night")
    graded = grade_folder(Path("night"), "ID\nada\nbo\ncy", Rubric(opponents="constant", matches=20))
    assert [mark.person.id for mark in graded.marks] == ["bo", "cy"]
    assert "although it broke no rule" in held(graded)["ada"]


def test_a_file_cannot_accept_for_the_user(write):
    with pytest.raises(arena.InputError, match="pass --accept-no-sandbox instead"):
        arena.run(write("t.toml", "game = 'rps'\naccept_no_sandbox = true"))


def test_a_python_that_lacks_o_path_still_confines():
    code = "import os; del os.O_PATH; from arena.sandbox.linux import confinement as c; print(c.missing_protections())"
    assert json.loads(subprocess.check_output([sys.executable, "-c", code])) == []
