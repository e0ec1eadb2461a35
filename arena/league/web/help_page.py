"""`/help`: tonight's rules, and some of the manual's own pages."""

import re
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import PurePosixPath

from fastapi import APIRouter, Request, Response
from markdown_it import MarkdownIt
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
    rules = rules_of((night := league.nights.current()).settings)
    names = (*(_TUTORIALS[function] for function in rules.functions or ["move"]), *_REFERENCE)
    games = list(dict.fromkeys(event.rules.game for event in rules.events))
    return responses.page(request, "help.html", night=night, rules=rules, games=games, pages=_pages(names))


@cache
def _pages(names: tuple[str, ...]) -> list[ManualPage]:
    return [_page(name, {PurePosixPath(each).stem for each in names}) for name in names]


def _page(name: str, included: set[str]) -> ManualPage:
    """Its headings go down a level. A link to a page that isn't included becomes plain text."""
    stem, markdown = PurePosixPath(name).stem, MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(resources.files("arena_docs").joinpath(name).read_text(encoding="utf-8"))
    for token, following in zip(tokens, [*tokens[1:], tokens[0]], strict=True):
        if token.type == "heading_open":
            words = re.sub(r"[^\w -]", "", following.content.lower()).replace(" ", "-")
            token.attrSet("id", stem if token.tag == "h1" else f"{stem}-{words}")
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{int(token.tag[1]) + 1}"
        for link in (child for child in token.children or [] if child.type == "link_open"):
            path, _, anchor = str(link.attrs.pop("href")).partition("#")
            if (target := PurePosixPath(path).stem or stem) in included:
                link.attrSet("href", f"#{target}-{anchor}" if anchor else f"#{target}")
    return ManualPage(stem, tokens[1].content, Markup(markdown.renderer.render(tokens, markdown.options, {})))
