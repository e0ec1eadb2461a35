"""Mixes some 370 guesses at the opponent's next throw, and retreats to random play when it is being read.

Experts guess, mixers turn the guesses into forecasts, and a judge turns the forecasts into a throw.
docs/researchers/champion.md says why each step is there.
"""

from typing import Any

import numpy as np

from arena import HandView

from .experts import Counters, Matchers, Windows
from .judge import Judge
from .mixers import Mixers
from .ring import Ring
from .settings import Settings
from .switchers import Switchers


class Champion:
    def __init__(self, **params: Any) -> None:
        self.settings = Settings(**params)

    def move(self, view: HandView) -> str:
        if view.round == 0:
            self.start(view)
        else:
            self.learn(self.ring.place[view.theirs[-1]], self.ring.place[view.mine[-1]])
        matched = self.matchers.guess()
        switched = self.switchers.guess(matched)
        marks = self.marks.take(np.concatenate([matched, switched, self.top_switchers.guess(switched)]), axis=1)
        guesses = np.concatenate([*self.counters.guess(), *self.windows.guess(), marks], axis=1, dtype=np.float32)
        return self.ring.gestures[self.judge.choose(self.mixers.forecast(guesses), view.rng)]

    def start(self, view: HandView) -> None:
        self.ring = Ring(view)
        self.counters = Counters(self.ring.size, self.settings.count_decays)
        self.windows = Windows(self.ring.size)
        self.matchers = Matchers(self.ring.size)
        self.switchers = Switchers(self.ring, Matchers.EXPERTS)
        self.top_switchers = Switchers(self.ring, Switchers.EXPERTS)
        self.marks = np.eye(self.ring.size, dtype=bool)
        experts = self.counters.experts + Windows.EXPERTS + Matchers.EXPERTS + 2 * Switchers.EXPERTS
        self.mixers = Mixers(self.ring, experts, self.settings)
        self.judge = Judge(self.ring, self.mixers.count, self.settings)

    def learn(self, theirs: int, mine: int) -> None:
        for experts in (self.counters, self.windows, self.matchers, self.switchers, self.top_switchers):
            experts.learn(theirs, mine)
        self.mixers.learn(theirs)
        self.judge.learn(theirs)
