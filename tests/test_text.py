import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from arena.classlists import encoding
from arena.errors import InputError
from arena.text import decode

UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
TEXTS = {
    "roster": "ID,Name\n7,Zoë\n8,李明\n",
    "emoji": "# 🪨📄✂️\ndef move(view): return 'rock'\n",
    "box": "# ┌──┬──┐\ndef move(view): return 'rock'\n",
    "punctuation": "#" + "-=*" * 30 + "\nm = lambda v: {'': [(), ()]}\n",
    "numbers": f"T = {[[-1, 0, 1]] * 500}\n",
}


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("codec", UNICODE)
@pytest.mark.parametrize("name", TEXTS)
def test_unicode_is_read_with_or_without_a_byte_order_mark(name, codec, mark):
    assert decode((mark + TEXTS[name].replace("\n", "\r\n")).encode(codec)) == TEXTS[name]


@pytest.mark.parametrize("text", ["", "7", "ID", "é", "Zoë\n", "ID,Name\n7,Åsa\n", "# encoding: cp1251\nZoë"])
@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
def test_a_short_file_is_not_taken_for_another_encoding(text, codec):
    assert decode(text.encode(codec)) == text


def test_one_accent_far_into_a_large_file_is_found():
    assert decode(b"7,Ada\n" * 100_000 + b"8,Zo\xeb").endswith("8,Zoë")


def test_a_declared_encoding_applies_only_to_what_is_not_unicode():
    assert decode(b"\xe6", legacy=["cp1251"]) == decode("ж".encode(), legacy=["cp1251"]) == "ж"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
@example("ID,Name\n9244734,→ ≥ ±\n")
@settings(deadline=None)
def test_utf_8_is_never_taken_for_another_encoding(text):
    assert decode(f"#{text}".encode()) == f"#{text}"


@pytest.mark.parametrize("data", [b"\xef\xbb\xbfZo\xc3\xab,Zo\xeb", "Zoë".encode("utf-16")[:-1]])
def test_a_damaged_unicode_file_is_refused_by_name(data):
    with pytest.raises(InputError, match=r"^class\.csv is not plain text, or is damaged"):
        decode(data, "class.csv")


@pytest.mark.parametrize(
    "data",
    [
        *(f"{mark}ID,Name\r\n7,Zoë\r\n".encode(codec) for codec in UNICODE for mark in ("", "\ufeff")),
        "ID,Name\n7,「山田」\n".encode("shift_jis"),
        "ID,Name\n7,Ѓорѓи\n".encode("cp1251"),
        "ID,Name\n7,François\n".encode("mac_roman"),
    ],
)
def test_a_gradebook_is_written_back_byte_for_byte(data):
    text, found = encoding.decode(data, "book.csv")
    assert text.startswith("ID,Name")
    assert found.encode(text) == data


@pytest.mark.parametrize("data", [bytes(64), bytes(range(256)), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"])
def test_a_binary_file_is_not_taken_for_utf_16(data):
    with pytest.raises(InputError, match=r"is not (a text file|plain text)"):
        encoding.decode(data, "book.csv")


def test_importing_the_module_does_not_import_the_detector():
    code = "import sys, arena.text; assert 'charset_normalizer' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
