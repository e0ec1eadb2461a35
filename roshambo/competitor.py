"""A bot of the International RoShamBo Programming Competitions; rps only."""

import ctypes
import sys

import pyspiel

from arena import HandView

GAMES = ("rps",)

_GESTURES = ("rock", "paper", "scissors")
# Built for fewer than this, greenberg corrupts memory and crashes its process.
_FEWEST_THROWS = 1000
_seed_c_library = ctypes.CDLL("ucrtbase").srand if sys.platform == "win32" else ctypes.CDLL(None).srandom


class Competitor:
    def __init__(self, name: str) -> None:
        self.name = name

    def move(self, view: HandView) -> str:
        # The C library has one generator for the whole process. Seeding it for every move, and not just the
        # first, keeps two of these bots independent when a trusted run seats them in one process.
        _seed_c_library(view.rng.getrandbits(31))
        if view.round == 0:
            self._start(view)
        else:
            self.state.apply_actions([_GESTURES.index(view.mine[-1]), _GESTURES.index(view.theirs[-1])])
        action: int = self.bot.step(self.state)
        return _GESTURES[action % 3]

    def _start(self, view: HandView) -> None:
        if view.game not in GAMES:
            raise ValueError(f"roshambo-{self.name} plays only rps, not {view.game}")
        game = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={view.rounds})")
        self.state = game.new_initial_state()
        self.bot = pyspiel.make_roshambo_bot(0, self.name, max(view.rounds, _FEWEST_THROWS))
