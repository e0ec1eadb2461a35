"""Before Python 3.11.5, as on Debian 12, a possessive quantifier in a pattern can match the wrong text."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena.formats import large_sources

ARENA = Path(arena.__file__).parent
POSSESSIVE = re.compile(r"(?:[)\]]|\\[sSwWdD]|\.)(?:[*+?]|\{\d*,\d*\})\+")
SYSTEM_PYTHON = "/usr/bin/python3"


def test_no_pattern_has_a_possessive_quantifier():
    found = set()
    for path in ARENA.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        if any(map(POSSESSIVE.search, texts)):
            found.add(path.relative_to(ARENA).as_posix())
    assert found == set()


@pytest.mark.parametrize("python", [sys.executable, SYSTEM_PYTHON], ids=["this Python", "the system's"])
@pytest.mark.parametrize("last", ["1/3", "0.5", "[1, x]"])
def test_a_large_table_keeps_its_last_item(python, last):
    is_new_enough = [python, "-c", "import sys; sys.exit(sys.version_info < (3, 11))"]
    if not Path(python).exists() or subprocess.run(is_new_enough).returncode:
        pytest.skip(f"{python} is not Python 3.11 or newer")
    script = "import runpy, sys; print(runpy.run_path(sys.argv[1])['without_tables'](sys.stdin.read()))"
    source = f"TABLE = [{'0.25, ' * 20_000}{last}]"
    done = subprocess.run([python, "-c", script, large_sources.__file__], input=source, capture_output=True, text=True)
    assert re.fullmatch(rf"TABLE = \[\d+, {re.escape(last)}\]\n", done.stdout), done.stderr
