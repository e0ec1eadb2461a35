"""A page's blocks are followed in order: one that starts with `# name.ext` is saved, and sh and python are run.

An `output` block directly after an sh or python block holds lines that it must print, in that order. Other lines may
come between them, the width of a gap doesn't matter, and `...` stands for any text.
"""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import warm

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?ms)^```(\w+)\n(.*?)^```\n(?:\s*^```output\n(.*?)^```\n)?")

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def shell(block):
    environment = os.environ | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    for line in block.replace("\\\n", "").splitlines():
        if line.startswith("arena ") and not re.search(r"[|<>$;&*]", line):
            yield warm.command(*shlex.split(line, comments=True)[1:])
        else:
            yield subprocess.run(line, shell=True, env=environment, capture_output=True, text=True)


def printed_by(language, block):
    printed = ""
    for done in shell(block) if language == "sh" else [warm.python(f"import sys; sys.path.insert(0, '')\n{block}")]:
        assert done.returncode == 0, f"{block}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
        printed += f"{done.stdout}\n{done.stderr}\n"
    return printed


def first_missing_line(shown, printed):
    unread = (" ".join(line.split()) for line in printed.splitlines())
    for line in (" ".join(line.split()) for line in shown.splitlines()):
        pattern = ".*".join(map(re.escape, line.split("...")))
        if line not in ("", "...") and not any(re.fullmatch(pattern, each) for each in unread):
            return line
    return None


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def links(page):
    """Each link within the repository, as a path and an anchor, which may be empty."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / (path or page.name)).resolve(), anchor) for path, anchor in found]


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
@pytest.mark.slow
def test_a_pages_examples_work_and_print_what_it_shows(page):
    for language, block, shown in BLOCK.findall(page.read_text(encoding="utf-8")):
        named = re.match(r"# ([\w/]+\.\w+)\n", block)
        if language in ("sh", "python") and not named:
            printed = printed_by(language, block)
            assert first_missing_line(shown, printed) is None, f"{block}\n{printed[:6000]}"
        else:
            stray = block if language == "output" else shown
            assert not stray, f"this output follows no block that is run:\n{stray}"
            if named:
                Path(named[1]).parent.mkdir(exist_ok=True)
                Path(named[1]).write_text(block, encoding="utf-8")


@every_page
def test_a_pages_links_lead_to_files_and_headings_that_exist(page):
    assert [path for path, _ in links(page) if not path.exists()] == []
    assert [(path, anchor) for path, anchor in links(page) if anchor and anchor not in anchors(path)] == []


@every_page
def test_the_source_files_that_a_page_names_exist(page):
    text = page.read_text(encoding="utf-8")
    paths = re.findall(r"`((?:arena|benchmarks|bots|docs|examples|scripts|tests)/[\w./-]*)`", text)
    paths += [f"benchmarks/{name}.py" for name in re.findall(r"-m benchmarks\.(\w+)", text)]
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_modules_that_the_architecture_names_exist():
    text = (ROOT / "docs/contributors/architecture.md").read_text(encoding="utf-8")
    paths = re.findall(r"`(\w+/[\w./]*\.(?:py|js)|league/[\w/]+)`", text)
    assert len(paths) > 20
    assert [path for path in paths if not (ROOT / "arena" / path).exists() and not (ROOT / path).exists()] == []


def test_the_architecture_lists_the_layers_that_are_enforced():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    enforced = [set(layer.split(" | ")) for layer in settings["tool"]["importlinter"]["contracts"][0]["layers"]]
    text = (ROOT / "docs/contributors/architecture.md").read_text(encoding="utf-8")
    listed = []
    for number, parts in re.findall(r"(?m)^\| (\d* ?)\| (`.*?`) \|", text):
        if number:
            listed.append(set())
        listed[-1].update(re.findall(r"\w+", parts))
    assert listed == enforced[::-1]


def test_the_readme_links_to_every_page():
    linked = {path for path, _ in links(ROOT / "README.md")}
    assert [page for page in PAGES if page.resolve() not in linked and page != ROOT / "README.md"] == []


@pytest.mark.parametrize(
    ("shown", "missing"),
    [
        ("ada 12\n...\ntook ... s", None),
        ("ada 1", "ada 1"),
        ("zoe 3\nada 12", "ada 12"),
        ("zoe 3\nzoe 3", "zoe 3"),
        ("took 0.. s", "took 0.. s"),
    ],
)
def test_shown_lines_must_be_printed_whole_and_in_order(shown, missing):
    assert first_missing_line(shown, "ada    12\nzoe     3\ntook 0.5 s\n") == missing
