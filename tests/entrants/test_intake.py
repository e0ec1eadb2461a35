import struct
import zipfile
import zlib
from pathlib import Path

import pytest
from grading_calls import mark_folder

import arena
from arena.entrants import starter
from arena.errors import InputError
from arena.games import built_in
from arena.grading.rubric import NAMED_RUBRICS
from arena.tournament.planning import find_one_bot, take_in_one

ROCK, PAPER = (f"def move(view):\n    return {gesture!r}\n" for gesture in ("rock", "paper"))


def test_files_of_one_name_are_named_after_their_folders(take, as_folder):
    folder = as_folder({f"s{n}/bot.py": ROCK for n in range(40)})
    assert take(*folder.glob("*/bot.py")).entrants.keys() == {f"s{n}/bot" for n in range(40)}


def test_a_file_asked_for_twice_is_entered_once(take, as_folder):
    folder = as_folder({"ada.py": ROCK, "bo.py": PAPER})
    assert take(folder, folder / "ada.py").entrants.keys() == {"ada", "bo"}


def test_a_single_file_brings_only_the_siblings_it_imports(take, as_folder):
    folder = as_folder({"ada.py": "import tables\n" + ROCK, "tables.py": "", "bo.py": PAPER})
    assert take(folder / "ada.py").files("ada") == ["ada.py", "tables.py"]


def test_importing_a_rival_that_was_named_separately_is_refused(take, as_folder):
    folder = as_folder({"ada.py": ROCK, "eve.py": "from ada import move"})
    assert take(folder / "eve.py", folder / "ada.py").reasons.keys() == {"eve"}


def test_a_pattern_skips_the_helpers_that_it_matches(take, as_folder):
    folder = as_folder({"ada.py": "import tables\n" + ROCK, "tables.py": "", "bo.py": PAPER})
    taken = take(folder / "*.py")
    assert (taken.entrants.keys(), taken.reasons) == ({"ada", "bo"}, {})


def test_a_missing_file_gets_a_suggestion(take, as_folder):
    with pytest.raises(InputError, match=r'did you mean "markov\.py"'):
        take(as_folder({"markov.py": ROCK}) / "markof.py")


def test_a_folder_with_no_code_is_refused(take, as_folder):
    with pytest.raises(InputError, match="holds no file with a bot"):
        take(as_folder({"notes.txt": ""}))


def test_entries_alike_but_for_names_and_comments_are_flagged_and_still_play(take, as_folder):
    original = "import random as r\ndef move(view):\n    pick = r.choice(view.gestures)\n    return pick\n"
    disguised = '"""Mine."""\nimport random as d\ndef move(v):  # honest\n\tx = d.choice( v.gestures )\n\n\treturn x\n'
    taken = take(as_folder({"a.py": original, "b.py": disguised, "c.py": original.replace("gestures", "theirs")}))
    assert taken.notices == ["identical apart from names and comments: a, b"]
    assert len(taken.entrants) == 3


def test_entries_that_differ_in_a_constant_are_not_flagged(take, as_folder):
    assert take(as_folder({"a.py": ROCK, "b.py": PAPER})).notices == []


PAPER = "def move(view):\n    return 'paper'\n"


def zipped(files, extra=b""):
    """Names given as bytes are stored as they are, as an old archiver would."""
    stand_ins = {name: chr(65 + at) * len(name) if isinstance(name, bytes) else name for at, name in enumerate(files)}
    with zipfile.ZipFile("all.zip", "w") as archive:
        for name, text in files.items():
            (member := zipfile.ZipInfo(stand_ins[name])).extra = extra
            archive.writestr(member, text)
    for name in (name for name in files if isinstance(name, bytes)):
        Path("all.zip").write_bytes(Path("all.zip").read_bytes().replace(stand_ins[name].encode(), name))
    return "all.zip"


def test_an_old_zip_gives_its_unicode_names_or_else_whole_ones_with_a_notice():
    old, new = "Иванов.py".encode("cp866"), "Иванов.py".encode()
    bot, notices = take_in_one(
        zipped({old: PAPER}, struct.pack("<HHBL", 0x7075, 5 + len(new), 1, zlib.crc32(old)) + new)
    )
    assert (bot.name, notices) == ("Иванов", [])
    bot, (notice,) = take_in_one(zipped({"能登.py".encode("shift_jis"): PAPER}))
    assert (len(bot.name), "old encoding" in notice.text) == (4, True)


def test_canvas_takes_names_in_any_script_and_keeps_a_number_that_the_code_asks_for():
    source = f"open('weights-2024.json'), open('table.csv')\n{PAPER}"
    files = {
        "विद्यार्थी_104_1_bot-1.py": source,
        "विद्यार्थी_104_2_weights-2024.json": "{}",
        "विद्यार्थी_104_3_table-1.csv": "1",
    }
    bot = find_one_bot(zipped(files))
    assert (bot.origin.student_id, list(dict(bot.program.files))) == (
        "104",
        ["bot.py", "table.csv", "weights-2024.json"],
    )


def test_a_students_own_zip_plays_its_bot_or_names_its_broken_line():
    assert find_one_bot(zipped({"bot.py": PAPER, "plot.py": "print(1)"})).program.main == "bot.py"
    assert find_one_bot(zipped({"bot.py": "\ndef move(view:", "plot.py": "print(1)"})).reason.startswith(
        "bot.py, line 2"
    )


def test_the_lessons_example_gives_way_to_a_students_own_bot():
    assert find_one_bot(zipped({"bot.py": PAPER, "example.py": "def move(v): return 'rock'"})).program.main == "bot.py"


def test_a_students_own_zip_with_two_bots_names_both():
    two = {"a.py": PAPER, "b.py": "def move(v): return 'rock'", "my_bot.py": starter.text("bot")}
    assert find_one_bot(zipped(two)).reason == "several files hold a bot (a.py, b.py); submit only the one to play"


@pytest.mark.parametrize("games", [[], ["rps"], ["penney", "rpsls"]])
@pytest.mark.parametrize("new", [PAPER, "def move(v): return 'paper'"])
def test_the_untouched_starter_plays_only_if_there_is_no_other_bot(games, new):
    handed_out = {"my_bot.py": "# Ada\n" + starter.bot_for([built_in(game) for game in games], "my_bot.py")}
    assert find_one_bot(zipped(handed_out | {"new.py": new})).program.main == "new.py"
    assert find_one_bot(zipped(handed_out | {"plot.py": "print(1)"})).program.main == "my_bot.py"
    assert "new.py, line 1" in find_one_bot(zipped(handed_out | {"new.py": "def move(view:"})).reason


def test_a_starter_with_one_change_is_a_students_own_bot():
    changed = starter.text("bot").replace("[0]", "[1]")
    assert "(a.py, my_bot.py)" in find_one_bot(zipped({"a.py": PAPER, "my_bot.py": changed})).reason


@pytest.mark.parametrize("settings", [{"trusted": True}, {}, {"sandbox": "wasm"}], ids=str)
def test_a_pickle_may_name_the_bots_own_class_in_main(run, write, settings):
    write("own/bot.py", f"import pickle\nclass Table: pass\nassert pickle.load(open('t.pkl', 'rb')) is Table\n{PAPER}")
    Path("own/t.pkl").write_bytes(b"c__main__\nTable\n.")
    assert run("own", "constant", rounds=3, **settings).crosstable.loc["bot", "constant"] == 3


def test_a_kaggle_file_that_ends_with_a_helper_gets_a_hint(command, write):
    write("a.py", "def agent(observation, configuration):\n    return after(0)\ndef after(sign):\n    return sign + 1")
    assert (
        "Kaggle plays the last function in the file, which is after" in command("check", "a.py", "--rounds", 2).stdout
    )


@pytest.mark.parametrize("settings", [{"trusted": True}, {}], ids=str)
def test_returning_none_names_the_last_line_run_and_the_last_moves(run, write, settings):
    source = "def pick(last):\n    if last == 'rock':\n        return 'paper'\n"
    source += "def move(view):\n    return pick(['rock', *view.theirs][-1])"
    fault = run(write("a.py", source), "cycle", game="rps", rounds=5, **settings).faults.iloc[0]
    assert (fault["line"], fault["round"]) == (2, 2)
    assert "view.theirs[-3:] was ['rock', 'paper']" in fault["message"]


@pytest.mark.parametrize("bots", [["lab/full.py", "lab/variant.py"], ["lab"]])
def test_an_entrant_may_subclass_another_only_with_allow_imports_and_never_for_marks(run, write, bots):
    write("lab/full.py", "class Base:\n    liked = 'rock'\n    def move(self, view):\n        return self.liked")
    write("lab/variant.py", "import full\nclass Variant(full.Base):\n    liked = 'paper'")
    with pytest.warns(UserWarning, match="another entrant.*allow_imports"):
        run(*bots, "cycle", rounds=3)
    results = run(*bots, rounds=3, allow_imports=True)
    assert results.crosstable.loc["variant", "full"] == 3
    graded = mark_folder(results.folder, "ID\nfull\nvariant", NAMED_RUBRICS["default"])
    assert graded.rejected == ('variant: it imports "full", which is another entrant',)
    with pytest.raises(arena.InputError, match="can't go with a rubric"):
        run(*bots, allow_imports=True, rubric="puzzles")
