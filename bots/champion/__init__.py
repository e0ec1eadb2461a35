"""Mixes some 250 guesses at the opponent's next throw, and retreats to random play when it is being read.

Experts guess, mixers turn the guesses into forecasts, and a judge turns the forecasts into a throw.
docs/researchers/champion.md says why each step is there.
"""

import numpy as np

from arena import HandView

from .experts import Counters, Matchers
from .judge import Judge
from .mixers import Mixers
from .ring import Ring


class Champion:
    def move(self, view: HandView) -> str:
        if view.round == 0:
            self.start(view)
        else:
            self.learn(self.ring.place[view.theirs[-1]], self.ring.place[view.mine[-1]])
        guesses = np.concatenate([*self.counters.guess(), self.matchers.guess()], axis=1, dtype=np.float32)
        return self.ring.gestures[self.judge.choose(self.mixers.forecast(guesses), view.rng)]

    def start(self, view: HandView) -> None:
        self.ring = Ring(view)
        self.counters = Counters(self.ring.size)
        self.matchers = Matchers(self.ring.size)
        self.mixers = Mixers(self.ring, Counters.EXPERTS + Matchers.EXPERTS)
        self.judge = Judge(self.ring, Mixers.FORECASTS)

    def learn(self, theirs: int, mine: int) -> None:
        self.counters.learn(theirs, mine)
        self.matchers.learn(theirs, mine)
        self.mixers.learn(theirs)
        self.judge.learn(theirs)
