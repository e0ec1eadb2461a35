"""Whatever a class hands in is entered, rejected or named."""

import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from packing import packed

import arena
from arena.accounting import MOST_NAMED, Reason, left_out

BOT = "def move(view):\n    return 'rock'\n"
JAVA = "public class Stone { }"
CANVAS = {"ada_11_21_bot.py": BOT, "zoe_12_22_bot.py": BOT}


def test_each_reason_gets_one_line_which_counts_what_it_has_no_room_to_name():
    given = {number: f"f{number}" for number in range(MOST_NAMED + 4)}
    odd, usual = Reason("odd"), Reason("usual", harmless=True)
    first, rest = left_out("box", "file", given, used={1}, why=lambda number: usual if number else odd)
    assert str(first) == "Warning: box: left out 1 file (odd): f0"
    assert re.fullmatch(rf"box: left out {MOST_NAMED + 2} files \(usual\): f2, f3, .* and 2 more", str(rest))


CONTENTS = {
    ".py": [BOT, "def move(view:", "x = 1", ""], ".ipynb": ["{"], ".txt": ["notes"], ".java": [JAVA], ".7z": ["7z"],
    ".pdf": ["%PDF"], ".zip": ["not a zip"], ".tar.gz": ["not a tar"],
}  # fmt: skip
FILES = st.sampled_from([(suffix, text) for suffix, texts in CONTENTS.items() for text in texts])
FOLDERS = ["", "", "", "tests/", "data/", "old/", ".hidden/", "src/deep/"]


@st.composite
def classes(draw):
    """Files, each with a name that no other has; and for each, the name of its own and of the student who sent it."""
    tree, owners = {"first.py": BOT, "second.py": BOT}, {}
    for student in (f"student{letter}" for letter in "abcde"[: draw(st.integers(1, 5))]):
        own = {}
        for at, (suffix, text) in enumerate(draw(st.lists(FILES, min_size=1, max_size=4))):
            own[f"{draw(st.sampled_from(FOLDERS))}{student}file{'wxyz'[at]}{suffix}"] = text
        layout = draw(st.sampled_from(["loose", "folder", ".zip", ".tgz", "zip in a folder"]))
        if layout == "loose":
            own = {path.rpartition("/")[2]: text for path, text in own.items()}
            tree |= own
        elif layout == "folder":
            tree |= {f"{student}/{path}": text for path, text in own.items()}
        else:
            name = f"{student}/work.zip" if layout == "zip in a folder" else student + layout
            tree[name] = packed(name, own)
        owners |= dict.fromkeys(own, None if layout == "loose" else student)
    return tree, owners


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(classes(), st.sampled_from(["class.zip", "class.tar"]))
def test_every_file_is_part_of_a_bot_or_of_a_rejection_or_is_named(take, generated, name):
    tree, owners = generated
    path = Path(tempfile.mkdtemp(dir="."), name)
    path.write_bytes(packed(name, tree))
    taken = take(path)
    in_bots = " ".join(file for bot in taken.entrants for file in taken.files(bot))
    said = " ".join([*taken.notices, *taken.reasons.values()])
    for file, student in owners.items():
        own_name = file.rpartition("/")[2]
        rejected_whole = student in taken.reasons
        folder_is_named = file.startswith(".hidden/") and re.search(rf"{student}\S*/\.hidden/", said)
        assert own_name in in_bots or own_name in said or rejected_whole or folder_is_named, (file, taken)


def test_a_class_with_nothing_stray_gets_no_notice(take_class):
    files = {
        "ada/bot.py": "import aid\n" + BOT + "open('t.txt')",
        "ada/aid.py": "",
        "ada/t.txt": "",
        "zoe.py": "\n" + BOT * 2,
    }
    litter = dict.fromkeys(["ada/.DS_Store", "ada/__pycache__/aid.pyc", "__MACOSX/._zoe.py"], "x")
    assert take_class(files | litter).notices == []


@pytest.mark.parametrize("name", ["bob.tar", "bob.tar.gz", "bob.tgz", "bob.tar.bz2", "bob.tar.xz"])
def test_a_student_may_send_a_tar(take_class, name):
    assert set(take_class({"ada.py": BOT, name: packed(name, {"./work/bot.py": BOT})}).entrants) == {"ada", "bob"}


def test_a_tar_that_a_bot_names_stays_its_data(take_class):
    files = {"ada/bot.py": BOT + "FILE = 'net.tar'", "ada/net.tar": packed("net.tar", {"other.py": BOT}), "zoe.py": BOT}
    assert take_class(files).files("ada") == ["bot.py", "net.tar"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cat.7z", "only zip and tar"),
        ("cat.rar", "only zip and tar"),
        ("cat.rs", "is Rust"),
        ("cat/Main.java", "is Java"),
        ("cat.tgz", "not a tar"),
    ],
)
def test_what_cannot_be_entered_is_rejected_with_the_cause(take_class, name, cause):
    assert cause in take_class({"ada.py": BOT, "zoe.py": BOT, name: JAVA}).reasons["cat"]


def test_one_file_that_is_no_whole_program_is_told_so(take, write):
    (reason,) = take(write("Stone.java", JAVA)).reasons.values()
    assert reason.startswith("Stone.java is Java, and has no main method")


@pytest.mark.parametrize(
    "files",
    [
        {"submissions.zip": packed(".zip", CANVAS)},
        {"week 3/download/submissions.zip": packed(".zip", CANVAS), "readme.txt": ""},
        {"outer.zip": packed(".zip", {"inner/submissions.tgz": packed(".tgz", CANVAS)})},
        {f"download/{name}": text for name, text in CANVAS.items()} | {"mine.py": BOT},
        {"a.zip": packed(".zip", CANVAS), "b.zip": packed(".zip", {"x_31_1_a.py": BOT, "y_32_2_a.py": BOT})},
    ],
    ids=["in a zip", "deep", "three archives", "beside the teacher's bot", "two sections"],
)
def test_a_download_is_recognised_inside_a_folder_or_another_archive(take_class, files):
    ids = {name: bot.origin.student_id for name, bot in take_class(files).entrants.items()}
    assert ids.items() >= {"ada": "11", "zoe": "12"}.items()


def test_a_stray_in_a_download_inside_a_zip_is_named(take_class):
    taken = take_class({"submissions.zip": packed(".zip", CANVAS | {"essay.pdf": ""})})
    assert taken.notices[0].endswith("(not a bot, and no part of any student's): submissions.zip/essay.pdf")


def test_one_students_file_in_canvas_style_does_not_make_a_download_of_their_folder(take_class):
    assert set(take_class({"ada/markov_2_50_final.py": BOT, "zoe/bot.py": BOT}).entrants) == {"ada", "zoe"}


def test_a_tar_cannot_point_outside_itself_or_unpack_without_limit(take, monkeypatch):
    Path("a.tgz").write_bytes(packed(".tgz", {"../a.py": BOT}))
    with pytest.raises(arena.InputError, match="points outside"):
        take("a.tgz")
    monkeypatch.setattr("arena.entrants.archives.LARGEST_IN_MEMORY", 1 << 20)
    Path("b.tgz").write_bytes(packed(".tgz", {"a.py": "#" * (2 << 20)}))
    with pytest.raises(arena.InputError, match="more than the limit of 1 MB"):
        take("b.tgz")
