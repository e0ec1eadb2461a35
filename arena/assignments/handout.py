"""The students' handout: a page of rules, limits and marks, then the lessons, then the opponents' sources."""

from dataclasses import dataclass
from typing import Any

from arena.assignments import manual
from arena.assignments.manual import BotSource
from arena.assignments.teachers_files import Assignment
from arena.grading.mark_lines import amount
from arena.grading.opponents import own_bot
from arena.grading.targets import Target
from arena.languages import LANGUAGES, in_words
from arena.lessons import Lesson, lesson_for
from arena.report.templating import environment
from arena.seat.allowed_libraries import rule_in_words
from arena.text import moment_in_words
from arena.tournament.ladder import installed_bot

_TEMPLATES = environment("arena.assignments", amount=amount)
_MOST_RULES_ON_THE_FIRST_PAGE = 9


@dataclass(frozen=True)
class OpponentRow:
    name: str
    marks: float
    needs: str = ""
    lesson: Lesson | None = None


def handout(assignment: Assignment, has_a_workbench: bool) -> bytes:
    values = handout_values(assignment, "either" if has_a_workbench else "command")
    return _TEMPLATES.get_template("handout.html").render(values).encode(errors="replace")


def handout_values(assignment: Assignment, way_to_check: manual.WayToCheck) -> dict[str, Any]:
    """For handout_sections.html."""
    targets = assignment.starter.targets
    events = list({target.event.name: target.event for target in targets}.values())
    games = [event.rules.game for event in events]
    deadline = assignment.file.settings.deadline
    libraries = assignment.tournament.limits.libraries
    languages = assignment.tournament.limits.languages or ()
    page_names = manual.lesson_pages(games)
    if languages:
        page_names.append(manual.LANGUAGES_PAGE)
    return {
        "languages": in_words(languages) if languages else "",
        "starters": [f"bot{LANGUAGES[name].endings[0]}" for name in languages],
        "way_to_check": way_to_check,
        "title": assignment.tournament.name,
        "deadline": moment_in_words(deadline) if deadline else "",
        "instructions": manual.own_words(assignment.instructions),
        "events": events,
        "in_turns": not all(game.simultaneous for game in games),
        "functions": sorted({game.function for game in games}),
        "limits": assignment.tournament.limits,
        "imports": "" if libraries is None else rule_in_words(libraries),
        "most_rules": _MOST_RULES_ON_THE_FIRST_PAGE,
        "rubric": assignment.rubric,
        "opponents": [_row(target, several_events=len(events) > 1) for target in targets if target.marks],
        "pages": manual.pages(tuple(page_names), tuple(games), way_to_check),
        "sources": _sources(assignment),
    }


def _row(target: Target, several_events: bool) -> OpponentRow:
    opponent = target.opponent
    name = f"{opponent.name} at {target.event.name}" if several_events else opponent.name
    if opponent.hidden:
        return OpponentRow(name, target.marks, "hidden")
    if target.span:
        begin, full = target.span
        needs = f"{begin:z,.0f} to {full:z,.0f}"
    else:
        needs = "draw" if target.draw_will_do else "beat it"
    return OpponentRow(name, target.marks, needs, lesson_for(opponent.bot, target.event.rules.game))


def _sources(assignment: Assignment) -> list[BotSource]:
    sources = {}
    for opponent in (target.opponent for target in assignment.starter.targets if not target.opponent.hidden):
        if own := assignment.rubric.opponent_called(opponent.name):
            bot = own_bot(own, assignment.rubric)
        else:
            bot = installed_bot(assignment.tournament, opponent.name)
        sources[opponent.name] = BotSource.of(opponent.name, bot.program)
    return list(sources.values())
