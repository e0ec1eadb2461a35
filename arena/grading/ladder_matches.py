"""The matches that marks come from: every student's bot against the rubric's opponents, with the same luck."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from arena.entrants import starter
from arena.errors import InputError
from arena.grading.rubric import Rubric
from arena.records import Entrant, Event, Origin, Program, Tournament
from arena.store import Reader
from arena.text import suggestion
from arena.tournament import running
from arena.tournament.ladder import installed_bot
from arena.tournament.resuming import holds_request
from arena.tournament.reusing import ReusedResults
from arena.tournament.workers import Workers

FOLDER = "grading"
STARTER = "starter"
_ROUNDS, _FEWEST_MATCHES, _MOST_MATCHES = 30_000, 30, 300
"""Against each opponent. With these, a mark moves by about one from seed to seed."""
_REPLAYS = 5


def graded_events(tournament: Tournament, rubric: Rubric) -> list[Event]:
    """Those that the rubric names, or else all. A knockout turns on the draw, and never counts."""
    events = {event.name: event for event in tournament.events}
    for name in rubric.events:
        if name not in events:
            advice = suggestion(name, events, f"the events are {', '.join(events)}")
            raise InputError(f'there is no event "{name}"{advice}')
        if events[name].schedule == "knockout":
            raise InputError(f'"{name}" is a knockout, which never counts towards grades; choose another event')
    chosen = [e for name, e in events.items() if e.schedule != "knockout" and name in (rubric.events or events)]
    if not chosen:
        raise InputError("every event is a knockout, which never counts towards grades; play another schedule")
    return chosen


def weights(event: Event, rubric: Rubric) -> dict[str, float]:
    """The house bots that the rubric sets at an event. Nothing beats `random` in a hand game, so it is never one."""
    ladder = event.rules.game.ladder
    smooth = rubric.credit == "smooth"
    usual = {
        r.bot: r.weight if smooth else 1 for r in ladder if r.graded_by_default and (smooth or r.in_classic_rubric)
    }
    no_test = {rung.bot for rung in ladder if rung.goal == "none"}
    return {bot: weight for bot, weight in (rubric.opponents or usual).items() if bot not in no_test}


def plan(tournament: Tournament, bots: Sequence[Entrant], rubric: Rubric) -> Tournament:
    """The grading matches, as a tournament. Each house bot's `origin.place` is its own name, whatever it is called."""
    taken = {bot.name for bot in bots}
    house: dict[tuple[str, str], Entrant] = {}

    def entered(name: str, suffix: str = "") -> str:
        if (name, suffix) not in house:
            bot = _starter() if name == STARTER else installed_bot(tournament, name)
            free = next(n for n in (name + suffix + " (house)" * times for times in count()) if n not in taken)
            house[name, suffix] = Entrant(free, bot.program, replace(bot.origin, place=name))
        return house[name, suffix].name

    events = []
    for event in graded_events(tournament, rubric):
        panel = tuple(map(entered, weights(event, rubric)))
        yardsticks = ("random", STARTER, *event.rules.game.reference_bots) if rubric.credit == "smooth" else ()
        field = (*(bot.name for bot in bots if bot.name in event.field), *(entered(y, " (scale)") for y in yardsticks))
        matches = rubric.matches or _usual_matches(event, rubric)
        events.append(
            Event(
                event.name,
                event.rules,
                matches,
                event.ranking,
                (*field, *panel),
                "panel",
                listed=panel,
                replays=_REPLAYS,
            )
        )
    return Tournament(FOLDER, tournament.seed, tournament.limits, tuple(events), (*bots, *house.values()))


def _usual_matches(event: Event, rubric: Rubric) -> int:
    """A threshold depends on the number of rounds, so it keeps the tournament's."""
    if rubric.credit == "threshold":
        return event.repetitions
    return max(_FEWEST_MATCHES, min(_ROUNDS // (event.rules.best_of or event.rules.rounds), _MOST_MATCHES))


def _starter() -> Entrant:
    files = (("starter.py", starter.text("bot").encode()),)
    return Entrant(
        STARTER, Program("starter.py", files, package="arena_house", shareable=True), Origin("", plugin="house")
    )


def play(planned: Tournament, home: Path, workers: Workers, progress: bool = False) -> tuple[Reader, int]:
    """Play what no grading folder in `home` holds yet, and say how many fixtures that was.

    A rubric with other opponents or more matches gets the next folder, so the evidence for earlier grades stays.
    """
    earlier = []
    for folder in (home / (FOLDER if number == 1 else f"{FOLDER}-{number}") for number in count(1)):
        if not os.path.lexists(folder) or _holds(folder, planned):
            break
        with suppress(InputError):
            (reused := ReusedResults(Reader(folder))).check(planned)
            earlier.append(reused)
    with running.open_run(planned, True, folder, workers, progress) as writer:
        before = (reader := Reader(folder)).fixture_count()
        running.play_remaining(replace(reader.tournament, limits=planned.limits), writer, workers, progress, earlier)
    return reader, reader.fixture_count() - before - sum(each.reused for each in earlier)


def _holds(folder: Path, planned: Tournament) -> bool:
    """A bot that could not start last time may have lacked a library that is installed now."""
    with suppress(InputError):
        if not Reader.finds_tournament(folder):
            return os.path.isdir(folder) and not _has_files(folder.iterdir())
        return holds_request(folder, planned, seeded=True) and not Reader(folder).tournament.rejections
    return False


def _has_files(paths: Iterable[Path]) -> bool:
    return any(not path.name.startswith((".", "arena.db")) for path in paths)
