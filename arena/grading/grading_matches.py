"""The matches that marks come from: every student's bot against the rubric's opponents, with the same luck."""

import os
from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.entrants import starter
from arena.errors import InputError
from arena.grading.graded_opponent import GradedOpponent
from arena.grading.opponents import check_suits, graded_events, opponents_at, own_bot, reference_bot
from arena.grading.rubric import Rubric
from arena.grading.targets import REFERENCE, STARTER
from arena.records import Entrant, Event, Origin, Program, Tournament
from arena.schedules.luck import OPPONENT_SUFFIX
from arena.store import DATABASE, Reader
from arena.text import count
from arena.tournament import running
from arena.tournament.ladder import installed_bot
from arena.tournament.resuming import holds_request
from arena.tournament.reuse_earlier_results import ReusedResults
from arena.tournament.workers import Workers

FOLDER = "grading"
_ROUNDS, _FEWEST_MATCHES, _MOST_MATCHES = 30_000, 30, 300
"""Against each opponent. With these, a mark moves by about one from seed to seed."""
_ROUNDS_IN_AN_ESTIMATE, _FEWEST_IN_AN_ESTIMATE = 24_000, 2
"""The rounds are for all the opponents together."""
_REPLAYS = 5


def plan(
    tournament: Tournament,
    bots: Sequence[Entrant],
    rubric: Rubric,
    suffix: str = OPPONENT_SUFFIX,
    as_an_estimate: bool = False,
) -> Tournament:
    """The grading matches, as a tournament in which each of the students' `bots` meets each opponent.

    For smooth credit, some other bots play as if they were students. Their scores set where marks begin and are full.
    `suffix` follows the name of a rubric's bot, if a student has that name. An estimate has the first few matches.
    """
    staff = _RubricBots(tournament, rubric, students={bot.name for bot in bots}, suffix=suffix)
    events = []
    for event in graded_events(tournament.events, rubric):
        check_suits(rubric, event)
        students = [bot.name for bot in bots if bot.name in event.field]
        for at, (matches, opponents) in enumerate(_by_number_of_matches(event, rubric, as_an_estimate).items()):
            listed = tuple(map(staff.enter_opponent, opponents))
            for_the_scale = map(staff.enter_for_the_scale, _for_the_scale(event, opponents, rubric))
            panel = Event(
                name=f"{event.name}, {count(matches, 'match', 'matches')}" if at else event.name,
                luck_name=event.name if at else "",
                rules=event.rules,
                repetitions=matches,
                ranking=event.ranking,
                field=(*students, *for_the_scale, *listed),
                schedule="panel",
                listed=listed,
                replays=_REPLAYS,
            )
            events.append(panel)
    assert tournament.marking_seed
    return Tournament(
        name=FOLDER,
        seed=tournament.marking_seed,
        marking_seed=tournament.marking_seed,
        limits=tournament.limits,
        events=tuple(events),
        entrants=(*bots, *staff.entrants.values()),
    )


def graded_name(panel: Event) -> str:
    """That of the tournament's event. It has a panel for each number of matches, and only the first has its name."""
    return panel.luck_name or panel.name


def matches_in_full(opponent: GradedOpponent, event: Event, rubric: Rubric) -> int:
    """A threshold depends on the number of matches, so it keeps the event's."""
    return (
        opponent.matches
        or rubric.matches
        or (_usual_matches(event) if _is_smooth(event, rubric) else event.repetitions)
    )


def _is_smooth(event: Event, rubric: Rubric) -> bool:
    return all(opponent.is_smooth(rubric.credit) for opponent in opponents_at(event, rubric))


def _by_number_of_matches(event: Event, rubric: Rubric, as_an_estimate: bool) -> dict[int, list[GradedOpponent]]:
    opponents = opponents_at(event, rubric)
    groups: dict[int, list[GradedOpponent]] = {}
    for opponent in opponents:
        matches = matches_in_full(opponent, event, rubric)
        if as_an_estimate and _is_smooth(event, rubric):
            affordable = _ROUNDS_IN_AN_ESTIMATE // (len(opponents) * (event.rules.best_of or event.rules.rounds))
            matches = min(matches, max(_FEWEST_IN_AN_ESTIMATE, affordable))
        groups.setdefault(matches, []).append(opponent)
    return groups or {event.repetitions: []}


def _for_the_scale(event: Event, opponents: Sequence[GradedOpponent], rubric: Rubric) -> list[str]:
    """The bots whose scores are needed. A puzzle needs none, unless the teacher has a reference."""
    smooth = [opponent for opponent in opponents if opponent.is_smooth(rubric.credit)]
    measured = [opponent for opponent in smooth if opponent.puzzle is None]
    names = ["random", STARTER] if measured else []
    if rubric.reference and any(opponent.stated is None for opponent in smooth):
        names.append(REFERENCE)
    elif any(opponent.full is None for opponent in measured):
        names += event.rules.game.reference_bots
    return names


class _RubricBots:
    """The bots of one grading that are no student's, each under a name that no student has.

    `origin.place` keeps each one's own name, and `origin.plugin` is never empty.
    """

    def __init__(self, tournament: Tournament, rubric: Rubric, students: Set[str], suffix: str) -> None:
        self._tournament = tournament
        self._rubric = rubric
        self._students = students
        self._suffix = suffix
        self.entrants: dict[str, Entrant] = {}

    def enter_opponent(self, opponent: GradedOpponent) -> str:
        if own := self._rubric.opponent_called(opponent.name):
            return self._enter(opponent.name, opponent.name, own_bot(own, self._rubric))
        return self._enter(opponent.name, opponent.name, installed_bot(self._tournament, opponent.name))

    def enter_for_the_scale(self, own_name: str) -> str:
        if own_name == STARTER:
            bot = _starter()
        elif own_name == REFERENCE:
            bot = reference_bot(self._rubric)
        else:
            bot = installed_bot(self._tournament, own_name)
        return self._enter(f"{own_name} (scale)", own_name, bot)

    def _enter(self, name: str, own_name: str, bot: Entrant) -> str:
        """Give the name that the bot plays under."""
        while name in self._students:
            name += self._suffix
        origin = replace(bot.origin, place=own_name, plugin=bot.origin.plugin or "rubric", student_id="")
        self.entrants[name] = Entrant(name, bot.program, origin)
        return name


def _usual_matches(event: Event) -> int:
    """How many to play against each opponent, for smooth credit."""
    rounds_in_a_match = event.rules.best_of or event.rules.rounds
    return max(_FEWEST_MATCHES, min(_ROUNDS // rounds_in_a_match, _MOST_MATCHES))


def _starter() -> Entrant:
    """The bot that a plain `arena new` writes, as a house bot."""
    files = (("starter.py", starter.text("bot").encode()),)
    program = Program("starter.py", files, package="arena_house", shareable=True)
    return Entrant(STARTER, program, Origin("", plugin="house"))


def play(planned: Tournament, home: Path, workers: Workers, progress: bool = False) -> tuple[Reader, int]:
    """Play what no grading folder in `home` holds yet. Give the folder, and how many fixtures were newly played."""
    folder, earlier = _choose_folder(planned, home)
    if not Reader.finds_tournament(folder) and any(bot.program.erased for bot in planned.entrants):
        planned = _without_erased_bots(planned)
        folder, earlier = _choose_folder(planned, home)
    with running.open_run(planned, seeded=True, out=folder, workers=workers, progress=progress) as writer:
        reader = Reader(folder)
        already_there = reader.fixture_count()
        running.play_remaining(running.as_begun(reader, planned), writer, workers, progress, earlier)
    copied = sum(each.reused for each in earlier)
    return reader, reader.fixture_count() - already_there - copied


def _without_erased_bots(planned: Tournament) -> Tournament:
    """They keep the matches that they have played, and can play no more."""
    entrants = tuple(bot for bot in planned.entrants if not bot.program.erased)
    names = {bot.name for bot in entrants}
    events = tuple(replace(event, field=tuple(filter(names.__contains__, event.field))) for event in planned.events)
    return replace(planned, entrants=entrants, events=events)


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
