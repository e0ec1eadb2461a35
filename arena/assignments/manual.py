"""Pages of the manual, and the sources of bots, as parts of a handout or of a league's help page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import PurePosixPath
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from arena.entrants.plugin_bots import description
from arena.games import Game
from arena.lessons import LESSONS_PAGE, PENNEY_PAGE
from arena.records import Program
from arena.text import anchor

WayToCheck = Literal["command", "workbench", "either"]
_HOW_TO_CHECK = {
    "command": "Run `arena check bot.py`",
    "workbench": "Press *Check*",
    "either": "Press *Check*, or run `arena check bot.py`",
}
LANGUAGES_PAGE = "students/languages.md"
_A_BOT = re.compile(r"\bdef (move|choose)\(")
_ONLY_FOR = re.compile(r"(?s)<!-- only for: (.*?) -->\n(.*?)<!-- end -->\n")
"""A passage that is shown only if one of the games has all these topics, such as its name, function or traits."""
_FUNCTION = re.compile(r"\n\ndef (move|choose)\(view\):\n(?:    .*\n)+")


@dataclass(frozen=True)
class ManualPage:
    anchor: str
    title: str
    html: Markup


@dataclass(frozen=True)
class BotSource:
    name: str
    about: str
    files: list[tuple[str, str]]
    """Each file's name and text, the main one first."""

    @classmethod
    def of(cls, name: str, program: Program) -> "BotSource":
        modules = sorted(program.modules, key=lambda module: module[0] != program.main)
        files = [(PurePosixPath(path).name, text.decode()) for path, text in modules]
        return cls(name, description(program), files)


def lesson_pages(games: Iterable[Game]) -> list[str]:
    """The puzzles' lessons for games in which both move at once, and the Penney page for Penney games."""
    names = []
    for game in games:
        if game.simultaneous:
            names.append(LESSONS_PAGE)
        if game.function == "choose":
            names.append(PENNEY_PAGE)
    return list(dict.fromkeys(names))


@cache
def pages(names: tuple[str, ...], games: tuple[Game, ...], way_to_check: WayToCheck | None = None) -> list[ManualPage]:
    """The pages as sections of one, with only what applies to these games.

    `way_to_check` is given in an assignment, where `arena check` needs no option to show the marks.
    """
    stems = {PurePosixPath(name).stem for name in names}
    return [_page(name, _text_of(name, games, way_to_check), stems) for name in names]


def own_words(text: str) -> Markup:
    """A teacher's Markdown, without its comments. Any HTML in it stays text, and each heading is a small one."""
    markdown = MarkdownIt("commonmark", {"html": False}).disable("image").enable("table")
    tokens = markdown.parse(re.sub(r"(?s)<!--.*?-->", "", text))
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3"
    return Markup(markdown.renderer.render(tokens, markdown.options, {}))


def _text_of(name: str, games: Sequence[Game], way_to_check: WayToCheck | None) -> str:
    text = resources.files("arena_docs").joinpath(name).read_text(encoding="utf-8")
    functions = {game.function for game in games}
    common = {"an-assignment" if way_to_check else "no-assignment"}
    if len(functions) > 1:
        common.add("both-functions")
    topics = [{game.name, game.function, *game.traits, *common} for game in games]

    def if_it_applies(passage: re.Match[str]) -> str:
        return passage[2] if any(own >= set(passage[1].split()) for own in topics) else ""

    text = _ONLY_FOR.sub(if_it_applies, text)
    if name == LESSONS_PAGE:
        text = _FUNCTION.sub(lambda function: function[0] if function[1] in functions else "", text)
    if way_to_check is None:
        return text
    text = text.replace(" --game rpsls --rubric puzzles", "")
    return text.replace(_HOW_TO_CHECK["command"], _HOW_TO_CHECK[way_to_check])


def _page(name: str, text: str, included: set[str]) -> ManualPage:
    """`included` are the stems of all the pages that are shown together."""
    stem = PurePosixPath(name).stem
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = [token for section in _sections(markdown.parse(text)) if _suits_the_editor(section) for token in section]
    _make_subsections(tokens, stem)
    _label_cells(tokens)
    for token in tokens:
        for child in token.children or []:
            if child.type == "link_open":
                _point_within_the_page(child, stem, included)
    html = markdown.renderer.render(tokens, markdown.options, {})
    return ManualPage(anchor=stem, title=tokens[1].content, html=Markup(html))


def _sections(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    section: list[Token] = []
    for token in tokens:
        if token.type == "heading_open" and section:
            yield section
            section = []
        section.append(token)
    yield section


def _suits_the_editor(section: Sequence[Token]) -> bool:
    """Whether all its Python is whole bots. A student who pasted a test or a script would get an error."""
    return all(_A_BOT.search(token.content) for token in section if token.type == "fence" and token.info == "python")


def _make_subsections(tokens: list[Token], stem: str) -> None:
    """Move each heading down a level, and give it an anchor that no other page's heading has."""
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrSet("id", stem if token.tag == "h1" else f"{stem}-{anchor(tokens[at + 1].content)}")
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{int(token.tag[1]) + 1}"


def _label_cells(tokens: list[Token]) -> None:
    """Give each cell of a table its column's heading, which a phone shows in place of the row of headings."""
    headings: list[str] = []
    column = 0
    for at, token in enumerate(tokens):
        if token.type == "table_open":
            headings = []
        elif token.type == "tr_open":
            column = 0
        elif token.type == "th_open":
            words = tokens[at + 1].children or []
            headings.append("".join(word.content for word in words))
        elif token.type == "td_open":
            if headings[column]:
                token.attrSet("data-heading", headings[column])
            column += 1


def _point_within_the_page(link: Token, stem: str, included: set[str]) -> None:
    """A link to a page that isn't included loses its address, and so becomes plain text."""
    path, _, heading = str(link.attrs.pop("href")).partition("#")
    target = PurePosixPath(path).stem or stem
    if target in included:
        link.attrSet("href", f"#{target}-{heading}" if heading else f"#{target}")
