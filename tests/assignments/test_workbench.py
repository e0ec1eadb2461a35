"""The workbench's page and its Python, with stand-ins for the browser's libraries."""

import base64
import gzip
import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from traces import HANG_SECONDS

from arena.browser import libraries
from arena.cli.assignment import assignment

RUBRIC = """
credit = "smooth"
matches = 2
reference = "solution.py"
opponents = ["constant"]
[[opponent]]
bot = "secret.py"
marks = 10
full = 500
hidden = true
"""
BEATS_THE_LAST = "def move(view):  # {}\n    return view.counters(view.theirs[-1])[0] if view.round else 'rock'\n"
CHECK = """
import pickle, sys
sys.path.insert(0, "code")
from arena.assignments.workbench.in_the_browser import Workbench
output = sys.stdout
workbench = Workbench(pickle.loads(open("checks.pickle", "rb").read()), lambda message: print(message, file=output))
workbench.check(open("bot.py").read(), False)
"""


@pytest.fixture
def course(write):
    write(
        "course/teacher/assignment.toml", 'game = "rps"\nrubric = "rubric.toml"\nseed = "SECRET_SEED"\nlibraries = []'
    )
    write("course/teacher/rubric.toml", RUBRIC)
    write("course/teacher/secret.py", "def move(view):\n    return 'rock'  # SECRET_SOURCE")
    write("course/teacher/solution.py", BEATS_THE_LAST.format("SECRET_SOLUTION"))
    return Path("course")


@pytest.fixture
def page(course, write, monkeypatch):
    """Its text, and the files that are packed into it."""
    for name in (*libraries.PYODIDE_FILES, "codemirror.js"):
        write(f"fetched/{name}", "")
    monkeypatch.setattr(libraries, "pyodide", lambda: Path("fetched"))
    monkeypatch.setattr(libraries, "codemirror", lambda: Path("fetched/codemirror.js"))
    assignment(course)
    text = (course / "students/workbench.html").read_text(encoding="utf-8")
    packed = re.findall(r'data-file="(.*?)">(.*?)<', text)
    return text, {name: gzip.decompress(base64.b64decode(content)) for name, content in packed}


def test_it_holds_no_secret_and_its_python_marks_a_bot_with_nothing_installed(page, write):
    text, files = page
    assert b"SECRET" not in text.encode() + files["checks.pickle"]
    zipfile.ZipFile(io.BytesIO(files["arena.zip"])).extractall("code")
    Path("checks.pickle").write_bytes(files["checks.pickle"])
    write("bot.py", BEATS_THE_LAST.format(""))
    line = [sys.executable, "-I", "-S", "-c", CHECK]
    done = subprocess.run(line, capture_output=True, text=True, timeout=HANG_SECONDS)
    assert done.stderr == ""
    against_constant, marks = map(json.loads, done.stdout.splitlines())
    assert (against_constant["marks"], marks["score"]) == (50, 90)
    assert "Another 10 marks are against secret, a hidden opponent" in marks["verdict"]


def test_without_the_web_part_the_teacher_is_told_how_to_get_it(course, monkeypatch, tmp_path, capsys):
    monkeypatch.delenv(libraries.SWITCH)
    monkeypatch.setattr(libraries, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(libraries, "find_spec", lambda name: None)
    assignment(course)
    assert 'pip install ".[web]"' in " ".join(capsys.readouterr().out.split())
    assert "workbench" not in (course / "students/handout.html").read_text(encoding="utf-8")
