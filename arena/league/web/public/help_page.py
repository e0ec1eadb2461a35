"""`/help`: tonight's rules, some of the manual's own pages, and the code of the challenges and the house bots."""

from functools import lru_cache

from fastapi import APIRouter, Request, Response

from arena.assignments import manual
from arena.assignments.manual import BotSource
from arena.league.marks.rubrics import challenges_of
from arena.league.nights.rules import rules_of
from arena.league.web import responses
from arena.league.web.access import TheLeague
from arena.records import Entrant
from arena.tournament.planning import find_one_bot

router = APIRouter()

_TUTORIAL = "students/tutorial.md"
_REFERENCE = ("reference/bots.md", "reference/games.md")


@router.get("/help")
def help_page(request: Request, league: TheLeague) -> Response:
    night = league.nights.current()
    rules = rules_of(night.settings)
    games = list(dict.fromkeys(event.rules.game for event in rules.events))
    tutorial = [] if rules.functions == ["choose"] else [_TUTORIAL]
    languages = [] if night.settings.values.languages == [] else [manual.LANGUAGES_PAGE]
    return responses.page(
        request,
        "help.html",
        night=night,
        rules=rules,
        games=games,
        pages=manual.pages((*tutorial, *manual.lesson_pages(games), *languages, *_REFERENCE), tuple(games)),
        sources=[
            *(BotSource.of(bot.name, bot.program) for bot in challenges_of(night)),
            *_sources(tuple(rules.opponents)),
        ],
    )


@lru_cache(8)
def _sources(names: tuple[str, ...]) -> list[BotSource]:
    bots = map(find_one_bot, names)
    return [BotSource.of(bot.name, bot.program) for bot in bots if isinstance(bot, Entrant)]
