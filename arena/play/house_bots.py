"""House bots for people to play, in the browser or over TCP.

They are the arena's own code, so they run in the server's process, and a whole class can play with no more processes.
"""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

from arena import plugins
from arena.entrants import plugin_bots
from arena.errors import InputError
from arena.games import Game, MatchRules, Round
from arena.games.typed_input import quoted
from arena.play.table import Table
from arena.records import Limits, Program
from arena.referee.stepwise_bot import StepwiseBot
from arena.seat.protocol import SeatJob

BOT = 1
"""The bot's seat at a table for two."""
_THREAD = ThreadPoolExecutor(1, "arena-house-bots")
"""Loading a bot changes `sys.modules`, so bots take turns."""


@dataclass(frozen=True)
class HouseBot:
    name: str
    program: Program
    functions: tuple[str, ...]

    def plays(self, game: Game) -> bool:
        return game.function in self.functions and not plugin_bots.why_house_bot_sits_out(self.program, game)


@cache
def house_bots() -> dict[str, HouseBot]:
    """The bots that ship with the arena, by name. The first call reads files."""
    bots = {}
    for name, offered in plugins.discover().bots.items():
        if offered.plugin in ("house", "puzzles"):
            program = plugin_bots.freeze(offered.target)
            bots[name] = HouseBot(name, program, plugin_bots.functions_of(program))
    return bots


def house_bot_for(name: str, game: Game) -> HouseBot:
    able = {bot.name: bot for bot in house_bots().values() if bot.plays(game)}
    if name not in able:
        raise InputError(f"{quoted(name)} is not a house bot that plays {game.name}; choose from {', '.join(able)}")
    return able[name]


class HouseOpponent:
    """One house bot's side of one match. It is told only what has been revealed."""

    def __init__(self, bot: HouseBot, rules: MatchRules) -> None:
        self.bot = bot
        job = SeatJob(bot.program, rules, seeds=(secrets.randbits(128),), limits=Limits())
        self._stepwise = StepwiseBot(job, sandbox=None)
        self._started = False

    async def move(self, table: Table) -> None:
        """Make the move that the table is waiting for."""
        last = next(reversed(table.rounds_of(BOT)), None)
        move = await asyncio.wrap_future(_THREAD.submit(self._choose, last, table.facing))
        if move is None:
            table.forfeit([BOT], "could not be run")
        elif not table.over:
            table.play(BOT, move)

    def _choose(self, last: Round | None, facing: str | None) -> str | None:
        if not self._started:
            # A bot in this process has nothing to clear up, so its match needs no end.
            self._stepwise.start()
            self._started = True
        return self._stepwise.move(last, facing)
