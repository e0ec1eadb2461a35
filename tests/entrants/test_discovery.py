import pytest

ROCK, PAPER = (f"def move(view):\n    return {gesture!r}\n" for gesture in ("rock", "paper"))
FREECODECAMP = {
    "RPS.py": "def player(prev_play): return 'R'",
    "RPS_game.py": "def ann(prev_play): return 'R'\ndef bo(prev_play): return 'P'",
    "main.py": "from RPS import player\nfrom RPS_game import ann",
    "test_module.py": "from RPS import player\ndef test_it(): pass",
}


def test_forty_files_called_bot_are_forty_bots(take_class):
    taken = take_class({f"s{n}/bot.py": ROCK for n in range(40)})
    assert taken.entrants.keys() == {f"s{n}" for n in range(40)}


def test_clutter_and_tests_are_skipped(take_class):
    clutter = [
        "__MACOSX/ada/._bot.py",
        ".DS_Store",
        "README.md",
        "ada/.ipynb_checkpoints/bot-checkpoint.py",
        "ada/.git/hooks/hook.py",
        "ada/tests/opponent.py",
        "ada/myenv/pyvenv.cfg",
        "ada/myenv/bin/tool.py",
        "results/arena.db",
        "results/sources/old.py",
    ]
    files = {"ada/bot.py": ROCK, "ada/test_bot.py": "def test_it(): pass", "bo/bot.py": ROCK}
    taken = take_class(files | dict.fromkeys(clutter, PAPER))
    assert (taken.entrants.keys(), taken.reasons, taken.files("ada")) == ({"ada", "bo"}, {}, ["bot.py"])


def test_a_student_who_sent_only_clutter_is_still_accounted_for(take_class):
    assert take_class({"ada/bot.py": ROCK, "bo/.DS_Store": ""}).reasons.keys() == {"bo"}


@pytest.mark.parametrize("marker", ["pyvenv.cfg", "arena.db"])
def test_a_student_who_made_an_environment_or_ran_the_arena_in_their_folder_is_kept(take_class, marker):
    assert take_class({"ada/bot.py": ROCK, "bo/bot.py": ROCK, f"bo/{marker}": ""}).entrants.keys() == {"ada", "bo"}


def test_a_bot_brings_the_modules_it_imports_and_the_data_it_names(take_class):
    bot = "from brain import plan\nopen('table.json')\n" + ROCK
    own = {"bot.py": bot, "brain/__init__.py": "", "brain/plan.py": "from . import deep", "brain/deep.py": ""}
    own |= {"table.json": "{}"}
    taken = take_class({f"ada/{n}": text for n, text in (own | {"notes.txt": ""}).items()} | {"bo/bot.py": ROCK})
    assert taken.files("ada") == sorted(own)


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("bot.py", "bot (1).py"),
        ("bot_v9.py", "bot_v10.py"),
        ("bot_old.py", "bot.py"),
        ("bot_v2.py", "bot_final.py"),
        ("old/first.py", "bot.py"),
    ],
)
def test_the_latest_version_in_a_students_folder_plays(take_class, older, newer):
    assert take_class({f"ada/{older}": ROCK, f"ada/{newer}": PAPER, "bo/bot.py": ROCK}).source("ada") == PAPER


def test_unrelated_bots_in_one_folder_are_all_entered(take_class):
    taken = take_class({"ada/a.py": ROCK, "ada/b.py": PAPER, "bo/bot.py": ROCK})
    assert taken.entrants.keys() == {"ada/a", "ada/b", "bo"}


@pytest.mark.parametrize(("folder", "name"), [("", "RPS"), ("ada/", "ada")])
def test_a_whole_freecodecamp_project_is_one_bot(take_class, folder, name):
    others = {"bo/bot.py": ROCK} if folder else {}
    taken = take_class({folder + path: text for path, text in FREECODECAMP.items()} | others)
    assert (taken.entrants.keys() - {"bo"}, taken.reasons, taken.files(name)) == ({name}, {}, ["RPS.py"])


def test_a_base_class_does_not_play_in_place_of_a_broken_bot(take_class):
    base = "class Player:\n    def move(self): return 'rock'"
    taken = take_class({"ada/player.py": base, "ada/bot.py": "from player import Player\nclass X(", "bo/bot.py": ROCK})
    assert "bot.py, line 2: SyntaxError" in taken.reasons["ada"]


def test_helpers_among_loose_files_are_not_bots(take_class):
    taken = take_class({"ada.py": "import tables\n" + ROCK, "bo.py": PAPER, "tables.py": "N = 1", "utils.py": ""})
    assert (taken.entrants.keys(), taken.reasons) == ({"ada", "bo"}, {})


@pytest.mark.parametrize("theft", ["from ada import move", "import ada\n" + PAPER])
def test_importing_a_rival_is_refused_and_the_rival_still_plays(take_class, theft):
    taken = take_class({"ada.py": ROCK, "eve.py": theft})
    assert taken.entrants.keys() == {"ada"}
    assert taken.reasons.keys() == {"eve"}
    assert taken.reasons["eve"].startswith('it imports "ada", which is another entrant')


@pytest.mark.parametrize("rival", ["def move(view", "class A:\n def move(s): pass\nclass B:\n def move(s): pass"])
def test_a_rejected_rival_can_be_neither_imported_nor_made_to_vanish(take_class, rival):
    taken = take_class({"ada.py": rival, "eve.py": "import ada\n" + ROCK, "bo.py": ROCK})
    assert taken.reasons.keys() == {"ada", "eve"}


@pytest.mark.parametrize("thief", ["eve.py", "eve/bot.py"])
def test_another_students_folder_is_never_frozen_with_a_bot(take_class, thief):
    taken = take_class({"ada/bot.py": ROCK, "ada/brain.py": "", thief: "import ada.bot, ada.brain\n" + PAPER})
    assert len(taken.files("eve")) == 1


def test_two_versions_that_both_claim_to_be_the_latest_are_both_named(take_class):
    folder = "Bo_8_assignsubmission_file"
    taken = take_class({f"{folder}/bot_final.py": ROCK, f"{folder}/bot_new.py": PAPER})
    assert "bot_final.py, bot_new.py" in taken.reasons["Bo"]
