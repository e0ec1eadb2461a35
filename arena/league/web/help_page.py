"""`/help`: tonight's rules, and some of the manual's own pages."""

import re
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import PurePosixPath

from fastapi import APIRouter, Request, Response
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from arena.league.night_rules import rules_of
from arena.league.web import responses
from arena.league.web.access import TheLeague

router = APIRouter()

_TUTORIALS = {"move": "students/tutorial.md", "choose": "students/penney.md"}
_REFERENCE = ("reference/bots.md", "reference/games.md")


@dataclass(frozen=True)
class ManualPage:
    anchor: str
    title: str
    html: Markup


@router.get("/help")
def help_page(request: Request, league: TheLeague) -> Response:
    night = league.nights.current()
    rules = rules_of(night.settings)
    tutorials = [_TUTORIALS[function] for function in rules.functions or ["move"]]
    names = (*tutorials, *_REFERENCE)
    games = list(dict.fromkeys(event.rules.game for event in rules.events))
    return responses.page(request, "help.html", night=night, rules=rules, games=games, pages=_pages(names))


@cache
def _pages(names: tuple[str, ...]) -> list[ManualPage]:
    return [_page(name, {PurePosixPath(each).stem for each in names}) for name in names]


def _page(name: str, included: set[str]) -> ManualPage:
    """One page of the manual, as a section of `/help`. `included` are the stems of all the pages there."""
    stem = PurePosixPath(name).stem
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(resources.files("arena_docs").joinpath(name).read_text(encoding="utf-8"))
    _make_subsections(tokens, stem)
    for token in tokens:
        for child in token.children or []:
            if child.type == "link_open":
                _point_within_help(child, stem, included)
    html = markdown.renderer.render(tokens, markdown.options, {})
    return ManualPage(anchor=stem, title=tokens[1].content, html=Markup(html))


def _make_subsections(tokens: list[Token], stem: str) -> None:
    """Move each heading down a level, and give it an anchor that no other page's heading has."""
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            words = re.sub(r"[^\w -]", "", tokens[at + 1].content.lower()).replace(" ", "-")
            token.attrSet("id", stem if token.tag == "h1" else f"{stem}-{words}")
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{int(token.tag[1]) + 1}"


def _point_within_help(link: Token, stem: str, included: set[str]) -> None:
    """A link to a page that isn't included loses its address, and so becomes plain text."""
    path, _, anchor = str(link.attrs.pop("href")).partition("#")
    target = PurePosixPath(path).stem or stem
    if target in included:
        link.attrSet("href", f"#{target}-{anchor}" if anchor else f"#{target}")
