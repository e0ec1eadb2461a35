import json

import pytest

from arena import testing

BOT = "# José\u2019s bot\ndef move(view):\n\treturn {'é': 'paper'}['\\xe9']\n"
AGENT = "def agent(obs, conf):\n    return 1\n"


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# My bot"}, *code]})


@pytest.fixture
def opening(as_folder):
    return lambda name, content: testing.play(as_folder({name: content}) / name, ["rock"], game="rps").moves[0]


@pytest.fixture
def reason(take, as_folder):
    return lambda name, content: take(as_folder({name: content}) / name).reasons["bot"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_source_is_read_as_it_was_saved(take, as_folder, encoding, line_end):
    folder = as_folder({"mon bot été.py": BOT.replace("\n", line_end).encode(encoding)})
    assert take(folder).source("mon bot été") == BOT


def test_a_declared_encoding_is_honoured(opening):
    source = "# -*- coding: cp1251 -*-\ndef move(view): return {'ж': 'paper'}['\\u0436']"
    assert opening("bot.py", source.encode("cp1251")) == "paper"


def test_a_file_that_notepad_saved_as_text_plays(opening):
    assert opening("bot.py.txt", BOT) == "paper"


def test_a_cell_pasted_with_its_writefile_line_plays(opening):
    assert opening("bot.py", "%%writefile submission.py\n" + AGENT) == "paper"


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("x = 1\ndef move(view)\n", "bot.py, line 2: SyntaxError"),
        ("{\\rtf1 def move", "not plain text"),
        (b"PK\3\4\0\0\0\0\xff", "not plain text"),
        ("```python\n" + BOT + "```\n", "Markdown"),
        ("x = " + "1+" * 100_000 + "1", "too deeply nested"),
        ("#" * (3 << 20), "limit of 2 MB"),
    ],
    ids=["syntax", "rtf", "binary", "fenced", "deep", "large"],
)
def test_a_file_that_is_not_python_is_rejected_with_the_cause(reason, content, why):
    assert why in reason("bot.py", content)


def test_a_notebooks_cells_play_as_one_file_without_ipythons_commands(opening):
    cells = ["!pip install numpy\n%matplotlib inline\nfiles = !ls\nlen?", "%%bash\nls -l", "N = (7\n%3)", BOT]
    assert opening("bot.ipynb", notebook(*cells)) == "paper"


def test_a_notebook_that_writes_its_submission_plays_only_that_with_its_helpers(opening):
    written = ["%%writefile sparring.py\n" + AGENT, "%%writefile table.py\nBEST = 2"]
    submission = "%%writefile submission.py\nimport table\ndef agent(obs): return table.BEST"
    assert opening("bot.ipynb", notebook(*written, submission, "raise SystemExit")) == "scissors"


def test_a_notebook_that_writes_several_bots_lists_them(reason):
    assert "(a.py, b.py)" in reason("bot.ipynb", notebook("%%writefile a.py\n" + AGENT, "%%writefile b.py\n" + AGENT))


def test_a_notebooks_syntax_error_names_the_cell(reason):
    assert "code cell 2, line 3: SyntaxError" in reason("bot.ipynb", notebook("", "a = 1\nb = 2\ndef move(view:"))


@pytest.mark.parametrize("content", ["", "[]", '{"cells": [1]}', '{"cells": [{"cell_type": "code"}]}'])
def test_a_damaged_notebook_is_rejected(reason, content):
    assert "not a notebook" in reason("bot.ipynb", content)


def test_a_notebook_gives_way_to_the_script_exported_from_it(take, as_folder):
    taken = take(as_folder({"bot.ipynb": notebook(AGENT), "bot.py": BOT}))
    assert [entrant.program.main for entrant in taken.entrants.values()] == ["bot.py"]
