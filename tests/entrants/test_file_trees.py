import stat
import struct
import zipfile

import pytest
from packing import packed

from arena.entrants import file_trees
from arena.errors import InputError

BOT = "def move(view): return 'rock'\n"


def patch_directory(path, offset, value):
    """Overwrite a field of the last member in the zip's central directory."""
    data = bytearray(path.read_bytes())
    start = data.rindex(b"PK\1\2") + offset
    data[start : start + len(value)] = value
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("name", ["../bot.py", "a/../../bot.py", "/tmp/bot.py", "..\\bot.py", "C:\\bot.py"])
def test_a_zip_that_points_outside_itself_is_refused(take, as_zip, name):
    with pytest.raises(InputError, match="points outside the archive"):
        take(as_zip({"ada.py": BOT, name: BOT}))


def test_too_many_files_are_refused(take_class, monkeypatch):
    monkeypatch.setattr(file_trees, "MOST_FILES", 3)
    monkeypatch.setattr("arena.entrants.archives.MOST_FILES", 3)
    with pytest.raises(InputError, match=r"holds (4|more than 3) files"):
        take_class({f"{n}.py": BOT for n in range(4)})


def test_a_zip_that_would_unpack_too_large_is_refused(take, as_zip):
    with pytest.raises(InputError, match="unpacks to 2,048 MB, and the limit is 1,024 MB"):
        take(patch_directory(as_zip({"ada.py": BOT}), 24, struct.pack("<I", 2 << 30)))


@pytest.mark.parametrize(
    ("offset", "value", "why"),
    [
        (24, struct.pack("<I", 17 << 20), "limit of 16 MB"),
        (24, struct.pack("<I", 5), "can't be read"),
        (8, b"\1", "password"),
        (10, b"\14", "standard method"),
    ],
    ids=["large", "understated", "locked", "bzip2"],
)
def test_one_unreadable_member_costs_only_its_author(take, as_zip, offset, value, why):
    taken = take(patch_directory(as_zip({"ada.py": BOT, "bo.py": BOT}), offset, value))
    assert taken.entrants.keys() == {"ada"}
    assert why in taken.reasons["bo"]


def test_a_truncated_zip_is_refused(take, as_zip):
    path = as_zip({"ada.py": BOT})
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(InputError, match="not a zip"):
        take(path)


def test_a_link_in_a_zip_is_not_a_file(take, as_zip):
    link = zipfile.ZipInfo("eve/bot.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert take(as_zip({"ada/bot.py": BOT, link: "../ada/bot.py"})).reasons.keys() == {"eve"}


def test_a_link_in_a_students_folder_is_not_followed(take, as_folder):
    folder = as_folder({"ada/bot.py": BOT, "eve/README": ""})
    (folder / "eve/bot.py").symlink_to(folder / "ada/bot.py")
    assert take(folder).reasons.keys() == {"eve"}


def test_names_from_windows_and_macos_are_read_as_people_see_them(take, as_zip):
    assert take(as_zip({"Rene\u0301/bot.py": BOT, "Bo Li\\bot.py": BOT})).entrants.keys() == {"René", "Bo Li"}


def test_wrapping_folders_are_looked_through_however_many(take, as_zip):
    assert take(as_zip({"a/" * 1200 + name: BOT for name in ("ada.py", "bo.py")})).entrants.keys() == {"ada", "bo"}


@pytest.mark.parametrize("kind", [".zip", ".tar", ".tgz", ".tar.bz2", ".tar.xz"])
@pytest.mark.parametrize("name", ["hw.tar-1.gz", "hw.zip", "hw.tar.gz", "hw.tar", "hw.rar", "hw.py", "hw"])
def test_an_archive_is_what_its_bytes_say_whatever_its_name(take, as_folder, kind, name):
    own = packed(kind, {"bot.py": BOT})
    folder = as_folder({"ada_11_101_bot.py": BOT, f"bo_12_102_{name}": own})
    assert take(folder).entrants.keys() == {"ada", "bo"}
    assert take(folder / f"bo_12_102_{name}").entrants.keys() == {"bot"}


def test_a_word_file_is_not_opened_though_it_is_a_zip(take_class):
    taken = take_class({"ada.py": BOT, "bo.py": BOT + BOT, "essay.docx": packed(".zip", {"word/document.xml": ""})})
    assert (taken.reasons, taken.notices[0].endswith(": essay.docx")) == ({}, True)


@pytest.mark.parametrize("kind", [".zip", ".tar", ".tgz", ".tar.bz2", ".tar.xz"])
def test_an_archive_that_is_cut_short_anywhere_is_refused(take, tmp_path, kind):
    whole = packed(kind, {"ada.zip": packed(".zip", {"bot.py": BOT}), "bo.py": BOT, "cy.py": BOT})
    # Three files take two blocks each, and two more blocks end a tar.
    ends = range(0, 8 * 512, 128) if kind == ".tar" else range(0, len(whole), 7)
    for end in ends:
        (tmp_path / f"class{kind}").write_bytes(whole[:end])
        with pytest.raises(InputError, match="cut short"):
            take(tmp_path / f"class{kind}")
