"""The matches that marks come from: every student's bot against the rubric's opponents, with the same luck."""

import os
from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.entrants import starter
from arena.errors import InputError
from arena.grading.rubric import Rubric
from arena.records import Entrant, Event, Origin, Program, Tournament
from arena.store import DATABASE, Reader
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
    named = [event for event in events.values() if not rubric.events or event.name in rubric.events]
    chosen = [event for event in named if event.schedule != "knockout"]
    if not chosen:
        raise InputError("every event is a knockout, which never counts towards grades; play another schedule")
    return chosen


def weights(event: Event, rubric: Rubric) -> dict[str, float]:
    """The house bots that the rubric sets at an event. Nothing beats `random` in a hand game, so it is never one."""
    ladder = event.rules.game.ladder
    if rubric.opponents:
        chosen = rubric.opponents
    elif rubric.credit == "smooth":
        chosen = {rung.bot: rung.weight for rung in ladder if rung.graded_by_default}
    else:
        chosen = {rung.bot: 1 for rung in ladder if rung.graded_by_default and rung.in_classic_rubric}
    unbeatable = {rung.bot for rung in ladder if rung.goal == "none"}
    return {bot: weight for bot, weight in chosen.items() if bot not in unbeatable}


def plan(tournament: Tournament, bots: Sequence[Entrant], rubric: Rubric) -> Tournament:
    """The grading matches, as a tournament in which each of the students' `bots` meets each opponent.

    For smooth credit, some house bots play as if they were students. Their scores set where marks begin and are full.
    """
    house = _HouseBots(tournament, students={bot.name for bot in bots})
    events = []
    for event in graded_events(tournament, rubric):
        opponents = tuple(house.enter(name) for name in weights(event, rubric))
        for_the_scale = ("random", STARTER, *event.rules.game.reference_bots) if rubric.credit == "smooth" else ()
        candidates = [bot.name for bot in bots if bot.name in event.field]
        candidates += [house.enter(name, suffix=" (scale)") for name in for_the_scale]
        panel = Event(
            name=event.name,
            rules=event.rules,
            repetitions=rubric.matches or _usual_matches(event, rubric),
            ranking=event.ranking,
            field=(*candidates, *opponents),
            schedule="panel",
            listed=opponents,
            replays=_REPLAYS,
        )
        events.append(panel)
    return Tournament(FOLDER, tournament.seed, tournament.limits, tuple(events), (*bots, *house.entrants.values()))


class _HouseBots:
    """The house bots of one grading, each under a name that no student has. `origin.place` keeps its own name."""

    def __init__(self, tournament: Tournament, students: Set[str]) -> None:
        self._tournament = tournament
        self._students = students
        self.entrants: dict[str, Entrant] = {}

    def enter(self, own_name: str, suffix: str = "") -> str:
        """Add the bot if it is new, and give the name that it plays under."""
        name = own_name + suffix
        while name in self._students:
            name += " (house)"
        if name not in self.entrants:
            bot = _starter() if own_name == STARTER else installed_bot(self._tournament, own_name)
            self.entrants[name] = Entrant(name, bot.program, replace(bot.origin, place=own_name))
        return name


def _usual_matches(event: Event, rubric: Rubric) -> int:
    """How many to play against each opponent. A threshold depends on that number, so it keeps the tournament's."""
    if rubric.credit == "threshold":
        return event.repetitions
    rounds_in_a_match = event.rules.best_of or event.rules.rounds
    return max(_FEWEST_MATCHES, min(_ROUNDS // rounds_in_a_match, _MOST_MATCHES))


def _starter() -> Entrant:
    """The bot that `arena new` writes, as a house bot."""
    files = (("starter.py", starter.text("bot").encode()),)
    program = Program("starter.py", files, package="arena_house", shareable=True)
    return Entrant(STARTER, program, Origin("", plugin="house"))


def play(planned: Tournament, home: Path, workers: Workers, progress: bool = False) -> tuple[Reader, int]:
    """Play what no grading folder in `home` holds yet. Give the folder, and how many fixtures were newly played."""
    folder, earlier = _choose_folder(planned, home)
    with running.open_run(planned, seeded=True, out=folder, workers=workers, progress=progress) as writer:
        reader = Reader(folder)
        already_there = reader.fixture_count()
        running.play_remaining(replace(reader.tournament, limits=planned.limits), writer, workers, progress, earlier)
    copied = sum(each.reused for each in earlier)
    return reader, reader.fixture_count() - already_there - copied


def _choose_folder(planned: Tournament, home: Path) -> tuple[Path, list[ReusedResults]]:
    """The first grading folder that is free or has these same matches, and those before it that have some to copy.

    So a rubric with other opponents or more matches gets the next folder, and the evidence for earlier grades stays.
    """
    earlier = []
    folder = home / FOLDER
    number = 1
    while os.path.lexists(folder) and not _can_play_in(folder, planned):
        with suppress(InputError):
            reusable = ReusedResults(Reader(folder))
            reusable.check(planned)
            earlier.append(reusable)
        number += 1
        folder = home / f"{FOLDER}-{number}"
    return folder, earlier


def _can_play_in(folder: Path, planned: Tournament) -> bool:
    """Whether the folder is empty, or holds these same matches with no bot rejected.

    A bot that could not start last time may have lacked a library that is installed now, so it gets another chance.
    """
    with suppress(InputError):
        if not Reader.finds_tournament(folder):
            return os.path.isdir(folder) and not _has_other_files(folder)
        return holds_request(folder, planned, seeded=True) and not Reader(folder).tournament.rejections
    return False


def _has_other_files(folder: Path) -> bool:
    """Any but the hidden lock and the empty database that a grading leaves when it is stopped at once."""
    return any(not path.name.startswith((".", DATABASE)) for path in folder.iterdir())
