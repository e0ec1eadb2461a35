import pytest

from arena.errors import InputError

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
    with pytest.raises(InputError, match=r"holds no \.py or \.ipynb"):
        take(as_folder({"notes.txt": ""}))


def test_entries_alike_but_for_names_and_comments_are_flagged_and_still_play(take, as_folder):
    original = "import random as r\ndef move(view):\n    pick = r.choice(view.gestures)\n    return pick\n"
    disguised = '"""Mine."""\nimport random as d\ndef move(v):  # honest\n\tx = d.choice( v.gestures )\n\n\treturn x\n'
    taken = take(as_folder({"a.py": original, "b.py": disguised, "c.py": original.replace("gestures", "theirs")}))
    assert taken.notices == ["identical apart from names and comments: a, b"]
    assert len(taken.entrants) == 3


def test_entries_that_differ_in_a_constant_are_not_flagged(take, as_folder):
    assert take(as_folder({"a.py": ROCK, "b.py": PAPER})).notices == []
