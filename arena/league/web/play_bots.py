"""House bots for people to play in the browser.

No process waits while a person thinks. For each move the bot starts afresh from its seed and is taken through the
match so far, so a whole class can play while only one bot's process runs at a time.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

from arena import plugins
from arena.entrants import plugin_bots
from arena.errors import ArenaError
from arena.games import Game, MatchRules, Round
from arena.records import Limits, Program
from arena.referee.stepwise_bot import StepwiseBot
from arena.sandbox.backends import NativeSandbox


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
    programs = {
        n: plugin_bots.freeze(bot.target) for n, bot in plugins.discover().bots.items() if bot.plugin == "house"
    }
    return {name: HouseBot(name, program, plugin_bots.functions_of(program)) for name, program in programs.items()}


class BotRunner:
    """Runs bots one at a time, in a thread of its own."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "arena-play")
        self._sandbox = NativeSandbox()

    async def move(
        self, bot: HouseBot, rules: MatchRules, seed: int, past: list[Round], facing: str | None
    ) -> str | None:
        """The next move of a bot that was `a` in the `past` rounds and called second in the first; None if it fails."""
        return await asyncio.wrap_future(self._thread.submit(self._move, bot, rules, seed, past, facing))

    async def close(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._sandbox.close))
        self._thread.shutdown(wait=False)

    def _move(self, bot: HouseBot, rules: MatchRules, seed: int, past: list[Round], facing: str | None) -> str | None:
        faced = [None if rules.game.simultaneous or number % 2 else played.b for number, played in enumerate(past)]
        for _ in range(2):
            try:
                with StepwiseBot(bot.program, rules, seed, Limits(), self._sandbox) as player:
                    return [player.move(*turn) for turn in zip([None, *past], [*faced, facing], strict=True)][-1]
            except (ArenaError, OSError):
                self._sandbox.close()
        return None
