"""Intake's memory is bounded, whatever the files hold."""

import ast
import gc
import resource
import zipfile
from pathlib import Path

import pytest

from arena import InputError
from arena.entrants import sources
from arena.entrants.intake import BotRequest, Intake
from arena.files import parse_toml
from arena.formats.outline import Outline, all_nodes
from arena.store import Reader

BOT = "\ndef move(view):\n    return 'rock'\n"


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


@pytest.mark.parametrize(
    ("opening", "item", "closing"),
    [
        ("[", "1,", "]"),
        ("f(0)(", "-1.5e-3, ", ")"),
        ("[f(1), ", "[[1, 2], (3, None)],\n", "]"),
        ("{", "'RP': {'R': 1, \"P\": 0x2},\n", "}"),
        ("{", "(0, 1): [True],", "}"),
    ],
)
def test_a_long_table_is_left_out_of_the_tree_and_the_lines_keep_their_numbers(opening, item, closing):
    text = f'# it\'s a table\nNOTE = """it\'s\n"long" """\nTABLE = {opening}{item * 40_000}{closing}{BOT}'
    outline = Outline(text)
    assert len(outline.nodes) < 50
    assert outline.functions["move"].node.lineno == text.count("\n") - 1


def test_bots_that_differ_only_in_a_long_table_are_not_called_identical(run, write):
    for name, last in (("a", 1), ("b", 2), ("c", 2)):
        write(f"class/{name}.py", f"{name} = [{'1,' * 30_000}{last},0]{BOT}")
    run("class", rounds=1, out="out")
    notices = Reader(Path("out")).tournament.notices
    assert [notice.text for notice in notices] == [
        "identical apart from names and comments: b, c",
        "identical apart from names, numbers and comments: a, b, c",
    ]


def test_each_file_of_a_class_is_parsed_once_even_if_it_is_a_copy(write, monkeypatch):
    texts = [f"LEVEL = {level}{BOT}" for level in (1, 1, 2)]
    for path, text in zip(("a.py", "b.py", "c/bot.py"), texts, strict=True):
        write(f"class/{path}", text)
    parsed = []
    parse = ast.parse
    monkeypatch.setattr(ast, "parse", lambda text, *rest: parsed.append(text) or parse(text, *rest))
    intake = Intake({})
    intake.add(BotRequest("class"))
    _, notices = intake.name_entries()
    assert sorted(parsed) == texts
    assert [notice.text for notice in notices] == [
        "identical apart from names and comments: a, b",
        "identical apart from names, numbers and comments: a, b, c",
    ]


def test_all_nodes_are_those_of_the_standard_walk_in_its_order():
    tree = ast.parse(Path(sources.__file__).read_text(encoding="utf-8") + "x = {**a}\ndef f(*, b):\n    global c")
    assert all_nodes(tree) == list(ast.walk(tree))


def test_the_garbage_collector_runs_again_after_a_syntax_error():
    with pytest.raises(SyntaxError):
        assert Outline("x = (").tree
    assert gc.isenabled()


def test_too_much_code_is_refused_before_it_is_parsed():
    assert "limit of 500,000 words and symbols" in sources.parsed("big.py", "", "x\n" * 300_000 + BOT).problem


def test_a_zip_that_lists_far_too_many_files_is_refused_under_a_memory_cap(command):
    with zipfile.ZipFile("class.zip", "w") as archive:
        archive.writestr("a.py", "")
        archive.filelist *= 400_000
    done = command("run", "--bot", "class.zip", preexec_fn=capped)
    assert (done.returncode, done.stderr) == (2, "arena: class.zip holds more than 50,000 files\n")


@pytest.mark.parametrize("shape", ["{} = 1", "[{}]", "[[ {} ]]", "x = {{ y = 1, {} = 1 }}"])
@pytest.mark.parametrize("part", ["a", ' "a.b" ', "'a'"])
def test_a_toml_key_with_thousands_of_dots_is_refused(shape, part):
    with pytest.raises(InputError, match="line 2: a key has more than the limit of 16 dotted parts"):
        parse_toml(("\n" + shape.format(".".join([part] * 20_000))).encode(), "t.toml")


def test_many_dotted_toml_keys_are_refused():
    with pytest.raises(InputError, match="100,000 dots"):
        parse_toml("".join(f"k{n}{'.a' * 15} = 1\n" for n in range(7000)).encode(), "t.toml")


def test_a_long_string_that_never_ends_is_a_syntax_error():
    assert "unterminated string" in sources.parsed("big.py", "", '"' + '\\"' * 900_000 + BOT).problem
