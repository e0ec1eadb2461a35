"""Programs among a class's files, from intake to marks."""

import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from grading_calls import by_id, grade_folder, held
from packing import packed
from programs import doing, needs

import arena
import arena.testing
from arena.entrants.intake import BotRequest, Intake
from arena.grading.files import rubric_at
from arena.languages import LANGUAGES
from arena.records import Entrant
from arena.similarity import pairs
from arena.tournament.planning import find_one_bot

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a program has no sandbox")
C, JAVA, SCRIPT = (doing(language, "int own;") for language in ("c", "java", "javascript"))
PYTHON = "def move(view):\n    return view.gestures[0]\n"
MAIN_WITH_A_HELPER = '#include "brain.h"\nint main(void) { return think(); }\n'


def taken_in(path):
    """By name, each bot's files or the reason for its rejection."""
    intake = Intake({})
    intake.add(BotRequest(path))
    entries, _ = intake.name_entries()
    return {each.name: files_of(each) for each in entries}


def files_of(entry):
    return sorted(dict(entry.program.files)) if isinstance(entry, Entrant) else entry.reason


ONE_STUDENT = [
    ({"bot.c": C, "Makefile": "all:", "notes.txt": "x"}, ["bot.c"]),
    (
        {"src/main.c": MAIN_WITH_A_HELPER, "src/brain.c": "", "include/brain.h": "", "tests/check.c": C},
        ["include/brain.h", "src/brain.c", "src/main.c"],
    ),
    ({"main.c": C, "extra.c": "int x;", "main_old.c": C + "int y;"}, ["extra.c", "main.c"]),
    ({"Bot.java": JAVA, "Bot.class": "x", "BotTest.java": JAVA + "//", "Brain.java": ""}, ["Bot.java", "Brain.java"]),
    ({"Main-1.java": "public class Main { public static void main(String[] a) {} }"}, ["Main.java"]),
    ({"bot.js": 'require("./io");', "io.js": SCRIPT, "unused.js": "1"}, ["bot.js", "io.js"]),
    ({"bot.c": doing("c", 'fopen("table.txt", "r");'), "table.txt": "1", "other.txt": ""}, ["bot.c", "table.txt"]),
    ({"main.c": C, "cmake-build-debug/CMakeFiles/Id.c": C + "int id;"}, ["main.c"]),
    ({"Bot.java": JAVA + "class A extends ChiTest {}", "ChiTest.java": ""}, ["Bot.java", "ChiTest.java"]),
    ({"bot.js": SCRIPT + "require('./weights');", "weights.json": "1"}, ["bot.js", "weights.json"]),
    ({"bot.py": PYTHON, "fast.c": C}, ["bot.py"]),
    ({"bot.py": arena.entrants.starter.text("bot"), "bot.c": LANGUAGES["c"].starter, "bot.java": JAVA}, ["bot.java"]),
    ({"challenges/challenge_a.py": PYTHON, "bot.c": C}, ["bot.c"]),
    ({"a.c": C, "b.java": JAVA}, "several files hold a bot"),
    ({"brain.c": "int think(void);"}, "has no main function"),
    ({"bot.rs": "fn main() {}"}, "is Rust, and only source code in Python, C, C++, Java or JavaScript"),
]


@pytest.mark.parametrize(("files", "expected"), ONE_STUDENT)
@pytest.mark.parametrize("layout", ["zip", "canvas", "moodle"])
def test_one_students_program_is_found_in_each_layout(files, expected, layout):
    own = packed("own.zip", files)
    inside = {
        "canvas": {"ada_1001_50001_own.zip": own, "bo_1002_50009_bot.py": PYTHON},
        "moodle": {f"ada_1001_assignsubmission_file/{path}": text for path, text in files.items()},
    }
    Path("given.zip").write_bytes(packed("given.zip", inside[layout]) if layout in inside else own)
    found = taken_in("given.zip")["ada"] if layout in inside else files_of(find_one_bot("given.zip"))
    if isinstance(expected, str):
        assert expected in found
    else:
        assert sorted({path.removeprefix("own/").removeprefix("own.zip/") for path in found}) == expected


def test_loose_programs_are_each_a_bot_and_get_none_of_anothers_files(write):
    write("class/ada.py", PYTHON)
    write("class/bo.c", '#include "cy.c"\n' + C)
    write("class/cy.c", C + "int cy;")
    write("class/Random.java", JAVA)
    write("class/di.java", JAVA + "class More {}")
    write("class/ed.c", MAIN_WITH_A_HELPER)
    write("class/brain.h", "int think(void);")
    write("class/brain.c", "int think(void) { return 0; }")
    assert taken_in("class") == {
        "ada": ["ada.py"],
        "bo": ["bo.c"],
        "cy": ["cy.c"],
        "Random": ["Random.java"],
        "di": ["di.java"],
        "ed": ["brain.c", "brain.h", "ed.c"],
    }
    assert taken_in("class/bo.c") == {"bo": ["bo.c"]}
    assert taken_in("class/ed.c") == {"ed": ["brain.c", "brain.h", "ed.c"]}


def test_canvas_uploads_of_one_program_are_put_together_and_the_latest_language_plays():
    uploads = {
        "ada_1001_50001_main-1.c": MAIN_WITH_A_HELPER,
        "ada_1001_50002_brain-1.h": "",
        "ada_1001_50003_brain-1.c": "",
        "o'neil, di_1003_50009_bot.c": C,
        "bo_1002_50004_bot.py": PYTHON,
        "bo_1002_60000_Bot-2.java": JAVA,
    }
    Path("class.zip").write_bytes(packed("class.zip", uploads))
    assert taken_in("class.zip") == {
        "ada": ["brain.c", "brain.h", "main.c"],
        "bo": ["Bot.java"],
        "o'neil, di": ["bot.c"],
    }


@on_linux
@needs("c")
@pytest.mark.parametrize("named", ["moves.txt", "src/moves.txt"])
def test_a_projects_data_is_where_its_code_looks_however_it_was_handed_in(named, run):
    project = {"work/src/main.c": doing("c", f'if (!fopen("{named}", "r")) exit(1);'), f"work/{named}": "1"}
    Path("own.zip").write_bytes(packed("own.zip", project))
    uploads = {"ada_1001_50001_own.zip": packed("own.zip", project), "bo_1002_50009_bot.py": PYTHON}
    Path("class.zip").write_bytes(packed("class.zip", uploads))
    assert run("class.zip", rounds=2).faults.empty
    assert arena.testing.play("own.zip", ["rock"]).moves


def test_source_is_read_however_it_was_saved():
    text = f"// Zoë\n{C}"
    for name, encoding in {"plain": "utf-8", "marked": "utf-8-sig", "wide": "utf-16", "old": "cp1252"}.items():
        Path(f"{name}.C").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        assert find_one_bot(f"{name}.C").program.files == ((f"{name}.c", text.encode()),)


BOOK = "Student,ID,SIS User ID,Bots (77)\n    Points Possible,,,100\nAda,1001,,\nBo,1002,,\nCy,1003,,\n"
RUBRIC = """
    credit = "threshold"
    taking_part = 40
    [[opponent]]
    bot = "rock.py"
    marks = 60
    matches = 3
"""


def graded_class(run, write):
    uploads = {
        "ada_1001_50001_bot.py": PYTHON,
        "bo_1002_50002_Bot.java": doing("java", "if (true) return gestures.get(1);"),
        "cy_1003_50003_bot.c": doing("c", "return gestures[1];"),
    }
    Path("class.zip").write_bytes(packed("class.zip", uploads))
    write("rock.py", "def move(view):\n    return 'rock'\n")
    run("class.zip", "cycle", game="rps", rounds=50, repetitions=1, out="out")
    return grade_folder("out", BOOK, rubric_at(write("rubric.toml", RUBRIC)), column="Bots (77)")


@on_linux
@needs("c", "java")
def test_a_canvas_zip_in_three_languages_goes_to_a_gradebook_and_erasing_reaches_a_program(run, write, command):
    assert by_id(graded_class(run, write)) == {"1001": 40, "1002": 100, "1003": 100}
    assert command("erase", "out", "--student", "1002", "--yes").returncode == 0
    assert not any(b"BufferedReader" in path.read_bytes() for path in Path("out").rglob("*") if path.is_file())


@on_linux
@needs("c")
def test_a_missing_compiler_is_named_and_holds_only_that_students_mark(run, write, monkeypatch):
    Path("bin").mkdir()
    Path("bin/gcc").symlink_to(shutil.which("gcc"))
    monkeypatch.setenv("PATH", os.path.abspath("bin"))
    with pytest.warns(UserWarning, match="needs javac"):
        graded = graded_class(run, write)
    assert list(held(graded)) == ["1002"]
    assert "needs javac" in held(graded)["1002"]
    assert by_id(graded)["1003"] == 100


def test_a_language_that_the_tournament_does_not_allow_is_rejected(run, write):
    with pytest.warns(UserWarning, match="is C, and only bots in Python or Java may enter"):
        run(write("mine.c", C), "cycle", "random", languages=["Java", "python"], rounds=5)


@on_linux
@needs("c")
def test_an_edited_program_is_not_taken_for_the_one_that_a_folder_holds(run, write):
    run(write("mine.c", doing("c", "return gestures[0];")), "cycle", rounds=5, out="out")
    run("mine.c", "cycle", rounds=5, out="out")
    with pytest.raises(arena.errors.InputError, match="mine"):
        run(write("mine.c", doing("c", "return gestures[1];")), "cycle", rounds=5, out="out")


def test_the_check_for_copying_finds_whole_copies_and_names_what_it_could_not_compare(write):
    write("class/ada.c", doing("c", "int guess = 1; return gestures[guess];"))
    write("class/bo.c", doing("c", "int  pick = 1; /* mine */ return gestures[pick];"))
    write("class/cy.c", doing("c", "int guess = 2; return gestures[guess];"))
    write("class/di.java", LANGUAGES["java"].starter)
    write("class/ed.java", LANGUAGES["java"].starter)
    comparison = pairs.compare(pairs.submissions(Path("class"))[0])
    assert [pair.names for pair in comparison.pairs if pairs.closely_matches(pair)] == [{"ada", "bo"}]
    notices = [notice.text for notice in comparison.notices]
    assert "Not Python, so only a whole copy of these would be found: ada, bo, cy" in notices


@on_linux
@needs("c")
@pytest.mark.slow
def test_an_assignment_hands_out_its_starters_and_its_autograder_marks_a_program(command):
    assert command("assignment", "course", "--language", "c", "--language", "Java").returncode == 0
    assert {"bot.c", "bot.java"} < set(os.listdir("course/students"))
    assert "program in Python, C or Java" in Path("course/students/handout.html").read_text()
    with zipfile.ZipFile("course/teacher/autograder.zip") as autograder:
        assert b"--no-install-recommends gcc libc6-dev default-jdk-headless\n" in autograder.read("setup.sh")
    Path("course/students/bot.c").write_text(C)
    words = ["course/students", "--tournament", "course/teacher/assignment.toml", "--gradescope", "results.json"]
    checked = command("check", *words)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert json.loads(Path("results.json").read_text())["score"] == 25  # for taking part
