"""A bot from its start to its last move, wherever it runs."""

from arena.games.messages import BotSide
from arena.records import Fault
from arena.seat import wire
from arena.seat.blame import fault_of
from arena.seat.loading import Loader


class Sitting:
    bot_side: BotSide
    """What answers the referee's requests, once the bot has started."""

    def __init__(self, seating: wire.Seating, path: str) -> None:
        self._seating = seating
        self._path = path
        self._entry = ""

    def start(self) -> wire.Started:
        """Load a copy for each match. Bots' errors pass through."""
        loader = Loader(self._seating, self._path)
        copies = [loader.start(seed) for seed in self._seating.seeds]
        first, _ = copies[0]
        self._entry = first.entry
        if (rules := self._seating.rules) and (function := rules.game.function) in first.functions:
            self.bot_side = self._seating.bot_side(rules, [(bot.functions[function], rng) for bot, rng in copies])
        return wire.Started(tuple(first.functions), first.entry)

    def fault(self, error: BaseException) -> Fault:
        """The fault for an error out of `start` or `bot_side`."""
        rules = self._seating.rules
        return fault_of(error, self._seating.program, self._path, self._entry, rules.game.function if rules else "")
