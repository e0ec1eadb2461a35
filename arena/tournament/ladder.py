"""The ladder of house bots that `arena check` and grading both play a bot against."""

from dataclasses import dataclass

from arena.errors import InputError
from arena.games import Rung
from arena.records import Entrant, Event, Tournament
from arena.tournament.planning import find_one_bot


@dataclass(frozen=True)
class Opponent:
    """A rung of one event's ladder, with the frozen bot that plays it."""

    event: Event
    rung: Rung
    entrant: Entrant


def opponents(tournament: Tournament, event: Event) -> list[Opponent]:
    return [Opponent(event, rung, installed_bot(tournament, rung.bot)) for rung in event.rules.game.ladder]


def installed_bot(tournament: Tournament, name: str) -> Entrant:
    """The tournament's frozen copy of an installed bot, if it has one. A student's bot of that name is not one."""
    installed = find_one_bot(name)
    if not isinstance(installed, Entrant):
        raise InputError(f'the opponent "{name}" can\'t play: {installed.reason}')

    def identity(bot: Entrant) -> tuple[object, ...]:
        return bot.origin, bot.program.main, bot.program.entry, bot.program.params

    copies = [bot for bot in tournament.entrants if identity(bot) == identity(installed)]
    return min(copies, key=lambda bot: bot.name != name, default=installed)
