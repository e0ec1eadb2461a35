"""`arena erase` on a results folder."""

import csv
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from grading_calls import by_id, grade_folder

import arena
from arena.cli.erase import erase
from arena.erasing import lone_folder, results_folder
from arena.erasing.plan import ErasedPerson, Plan
from arena.erasing.records import erased_tournament
from arena.grading.rubric import Rubric
from arena.report.narration import first_callers
from arena.store import Reader

RELEASED = Path(__file__).parents[1] / "release" / "run-2"
CALLER = (
    "import random\ndef choose(view):  # {}\n    return random.choice([c for c in view.calls if c != view.opponent])"
)
THROWER = "import random\ndef move(view):  # {}\n    return random.choice(view.gestures) if view.round < 7 else 1 / 0"


def everything_in(folder):
    return b"".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file())


def neutral_name(folder):
    (name,) = Reader(Path(folder)).renamed_bots()
    return name


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        (CALLER, {"game": "penney", "heads": [0.2, 0.8]}),
        (THROWER, {"game": "rps", "noise": 0.3, "schedule": "swiss", "stages": 2}),
    ],
    ids=["penney", "noisy swiss"],
)
def test_every_match_is_the_same_from_the_other_side(run, write, source, settings):
    """Her name comes before Bo's, and her neutral name after it."""
    for student in ("abe_7741_1_", "bo_2_1_", "cy_3_1_", "zed_4_1_"):
        write(f"class/{student}bot.py", source.format(student))
    before = run("class", rounds=9, repetitions=3, out="n", trusted=True, **settings)
    game = before.only_event.rules.game
    opponent = next(b for a, b in Reader(Path("n")).pairings(game.name) if a == "abe" and b != "zed")
    rounds = before.rounds("abe", opponent)
    callers = first_callers(game, Reader(Path("n")).match(game.name, "abe", opponent, 1), False, 9)

    erase(Path("n"), student=["7741"], yes=True)
    after, name = arena.load("n"), neutral_name("n")
    assert b",abe," not in everything_in("n").replace(b"label", b"")
    assert after.rounds(name, opponent).equals(rounds)
    assert first_callers(game, Reader(Path("n")).match(game.name, opponent, name, 1), True, 9) == callers
    columns = ["rank", "points", "mean_score", "forfeits", "score_low", "played_score"]
    assert (
        after.standings.set_index("bot")
        .loc[name, columns]
        .equals(before.standings.set_index("bot").loc["abe", columns])
    )


@pytest.mark.slow
def test_a_released_folder_gives_everyone_else_the_same_grades(command):
    shutil.copytree(RELEASED, "old")
    grading = ("grades", "old/night", "--gradebook", "old/book.csv", "--column", "Bots", "--rubric", "old/own.toml")
    command(*grading, "--out", "before.csv")
    student = arena.load("old/night").entrants.query("student_id != ''").iloc[0]
    assert command("erase", "old/night", "--student", student["student_id"], "--yes").returncode == 0
    assert "The matches were played before" in command(*grading, "--out", "after.csv").stdout
    changed = set(Path("before.csv").read_text().splitlines()) - set(Path("after.csv").read_text().splitlines())
    assert [student["student_id"] in line for line in changed] == [True]
    assert (
        "can't be played again" in command("replay", "old/night", neutral_name("old/night"), "cycle", "--rerun").stderr
    )


@pytest.fixture
def folder(run, write):
    write("class/abe_7741_1_bot.py", "def move(view):\n    return 'rock'")
    write("class/bo_2_1_bot.py", "def move(view):  # with help from abe\n    return 'paper'")
    return run("class", rounds=3, out="n", trusted=True).folder


def test_what_can_not_be_reached_is_named(folder, write, capsys):
    write("n/my notes.txt", "7741 asked for more time")
    erase(folder, student=["07741"], yes=True)
    said = " ".join(capsys.readouterr().out.split())
    assert "was not changed: bo" in said
    assert "read or delete them: my notes.txt" in said


def printed(capsys):
    return " ".join(capsys.readouterr().out.split())


ZINNIA = Plan([ErasedPerson("erased-1", ["7741"], ["Zinnia"])], {"Zinnia": "erased-1"})


@pytest.mark.parametrize("has_an_entry", [True, False])
def test_a_classmates_rejection_fault_and_path_lose_her_name(run, write, has_an_entry):
    if has_an_entry:
        write("class/Zinnia.py", "def move(view):\n    return 'rock'")
    write("class/bo.py", "def move(view):\n    raise ValueError('ask ' + 'ainniZ'[::-1])")
    write("class/cy.py", "import zinnia_tools\ndef move(view):\n    return 'rock'")
    write("from zinnia/di.py", "def move(view):\n    return 'rock'")
    folder = run("class", "from zinnia/di.py", rounds=3, out="n", trusted=True).folder
    assert results_folder.erase_from(folder, ZINNIA) == []
    assert b"zinnia" not in everything_in(folder).lower()
    after = arena.load(folder)
    assert set(after.faults["message"]) == {"ValueError: ask [erased]"}
    assert "[erased]_tools" in after.rejected["reason"].item()


def test_the_reason_for_a_classmates_absence_loses_her_name(folder):
    tournament = Reader(folder).tournament
    event = replace(tournament.events[0], absent=(("cy", "zinnia.py has no choose"),))
    (erased,) = erased_tournament(replace(tournament, events=(event,)), ZINNIA).events
    assert erased.absent == (("cy", "[erased].py has no choose"),)


def test_every_stray_file_is_listed(folder, capsys):
    strays = {
        "night-1-marks.csv": b"abe,50",
        ".notes": b"abe",
        "league.db.old": b"abe",
        "old/standings.csv": b"abe",
        "page.html": b"&#97;be",
        "windows.csv": b"Zo\xeb",
        **{f"feedback/{number}.txt": b"7741" for number in range(25)},
    }
    for name, content in strays.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    copies = ["arena.db.bak", "old/arena.db"]
    for name in copies:
        shutil.copy(folder / "arena.db", folder / name)
    (folder / "abe").mkdir()
    (folder / "emails.txt").write_text("aq@example.org")
    erase(folder, student=["7741"], yes=True)
    said = printed(capsys)
    assert f"read or delete them: {', '.join(sorted([*strays, *copies, 'abe']))} Their name was not" in said
    assert "or their email: emails.txt Erased" in said


def test_a_namesake_keeps_their_name_and_file_and_is_pointed_out(run, write, capsys):
    for student in ("7741", "2"):
        write(f"class/abe_{student}_1_bot.py", "def move(view):\n    return 'rock'")
    erase(run("class", rounds=3, out="n", trusted=True).folder, student=["7741"], yes=True)
    assert "hold theirs, and were not changed: abe (2)" in printed(capsys)
    assert "abe_2_1_bot.py" in Path("n/entrants.csv").read_text()


def rows_of(path, renamed=None):
    """Each row, in a form that doesn't depend on the order of the rows or of the names in a list."""
    with open(path, newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        for column, cell in row.items():
            row[column] = sorted((renamed or {}).get(part, part) for part in cell.split(", "))
    return sorted(sorted(row.items()) for row in rows)


@pytest.mark.parametrize("stored", ["run-2/night", "run-3/night", "league-2/nights/night-1", "league-3/nights/night-1"])
def test_no_stored_figure_changes_in_a_released_folder(stored):
    released = RELEASED.parent / stored
    folder = Path(shutil.copytree(released, "old"))
    bot = next(bot.name for bot in Reader(folder).tournament.entrants if bot.name.lower() == "ada")
    plan = Plan([ErasedPerson("erased-1", [], [bot])], {bot: "erased-1"})
    for _ in ("the erasure", "and again, as after being cut off"):
        assert results_folder.erase_from(folder, plan) == []
        for name in ("standings.csv", "crosstable.csv", "bouts.csv"):
            if (released / name).exists():
                assert rows_of(folder / name) == rows_of(released / name, plan.bots)


def test_renamed_tables_are_what_a_run_would_write_whatever_the_names(run, write):
    """So neither the order of tied rows nor that of a list shows where her name came."""
    for name in ("Abe, Q", "Abe", "=Bo", "Cy, Z", "Zed"):
        write(f"class/{name}.py", "import random\ndef move(view):\n    return view.gestures[0]")
    folder = run("class", rounds=3, repetitions=2, out="n", trusted=True).folder
    plan = Plan([ErasedPerson("erased-1", [], ["Abe, Q"])], {"Abe, Q": "erased-1"})
    assert "Abe, Q" in Reader(folder).student_ids()
    assert results_folder.erase_from(folder, plan) == []
    tables = results_folder.csv_files.tables_of(arena.load(folder))
    for name in ("standings.csv", "crosstable.csv"):
        assert (folder / name).read_text() == results_folder.csv_files.to_csv(tables[name])


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace(",", ";"),
        lambda text: text.replace("\n", ",see abe\n"),
        lambda text: text.replace(",0,", ",abe,"),
        lambda text: "",
    ],
)
def test_a_table_that_someone_edited_is_made_again_and_that_is_said(folder, capsys, edit):
    table = folder / "standings.csv"
    table.write_text(edit(table.read_text()))
    erase(folder, student=["7741"], yes=True)
    assert "standings.csv was not as the run wrote it" in printed(capsys)
    assert ",abe," not in table.read_text()


def test_an_erasure_that_was_cut_off_is_finished_under_the_same_name(folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(results_folder.csv_files, "write", lambda results: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            erase(folder, student=["7741"], yes=True)
    name = neutral_name(folder)
    erase(folder, student=["7741"], yes=True)
    assert (name in (folder / "standings.csv").read_text(), lone_folder.is_unfinished(folder)) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"student": ["2", "999"]}, 'no student "999"'),
        ({}, "either --student ID or --all"),
        ({"student": ["2"], "everyone": True}, "either --student ID or --all"),
    ],
)
def test_a_mistake_changes_nothing(folder, arguments, message):
    before = everything_in(folder)
    with pytest.raises(arena.InputError, match=message):
        erase(folder, yes=True, **arguments)
    assert everything_in(folder) == before


def test_kept_corrections_are_reached_and_a_teammate_keeps_her_mark(run, write, command):
    paper = "def move(view):\n    return 'paper'\n"
    write("class/quillzinnia_7741_1_bot.py", paper), write("class/bellbo_7742_2_bot.py", paper.replace("paper", "rock"))
    run("class", game="rps", rounds=100, out="night")
    book = "ID,Name,Email\n7741,Zinnia Quill,zq@example.org\n7742,Bo Bell,\n7743,Pat Absentee,\n"
    rubric = Rubric(opponents="constant", matches=2)
    before = grade_folder(
        "night",
        book,
        rubric,
        teams="ID,Team\n7741,The Quills\n7742,the quills",
        overrides="ID,adjust,note\n7741,1,secret-note\n7742,2,With Zinnia Quill\n7743,3,",
        replace={"7741": write("zinnia-fix.py", "# secret-code\n" + paper)},
    )
    assert by_id(before) == {"7741": 101, "7742": 102, "7743": 3}
    done = command("erase", "night", "--student", "7741", "7743", "--yes")
    assert (done.returncode, "decisions.json" in done.stdout) == (0, False), done.stderr
    stored = b"".join(path.read_bytes() for path in Path("night").rglob("*") if path.is_file()).lower()
    secrets = (b"quill", b"zinnia", b"zq@", b"secret-", b'"7741', b"absentee", b'"7743')
    assert [secret for secret in secrets if secret in stored] == []
    assert by_id(grade_folder("night", book, rubric)) == {"7742": 102}
