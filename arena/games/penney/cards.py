"""The Humble-Nishiyama game: Penney's game with the colours of a deck of cards."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from arena.games.penney.game import CallingGame

CARDS_OF_A_COLOUR = 26


@dataclass(frozen=True)
class HumbleNishiyama(CallingGame):
    """A shuffled deck is dealt out, and the calls are of its colours."""

    name: str = "humble-nishiyama"
    scoring: str = "tricks"

    kind = "humble-nishiyama"
    plain_name = "Humble-Nishiyama with calls of {} cards"
    symbols = "RB"
    scorings = ("tricks", "cards", "first")

    @property
    def decisive_share(self) -> float:
        return float(self._book["decisive_share"])

    def expected_scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        from arena.games.penney import card_odds

        unequal = [(a, b) for a, b in pairs if a != b]
        scores = iter((card_odds.odds(unequal, self.scoring) @ [1, 0, -1]).tolist() if unequal else [])
        return [0.0 if a == b else next(scores) for a, b in pairs]

    def _deal(self, rng: Random, a: str, b: str) -> str:
        deck = list(self.symbols * CARDS_OF_A_COLOUR)
        rng.shuffle(deck)
        return "".join(deck)

    def explain(self) -> list[str]:
        return [*super().explain(), "A round that neither call wins is drawn."]

    def _explain_round(self) -> tuple[str, str]:
        until = "a call comes up or no card is left" if self.scoring == "first" else "no card is left"
        return (
            f"In each round you both call {self.length} colours, red (R) or black (B), such as {self._example_call}.",
            f"Then a full deck of {CARDS_OF_A_COLOUR} red and {CARDS_OF_A_COLOUR} black cards is shuffled, and dealt "
            f"one card at a time until {until}. A call comes up when the last {self.length} cards match it.",
        )

    def best_reply(self, call: str) -> str:
        # The book covers the calls that start with red; swapping the colours gives the rest.
        position = self.calls.index(call)
        last = len(self.calls) - 1
        reply = int(self._book["replies"][min(position, last - position)])
        return self.calls[reply if call[0] == "R" else last - reply]

    def best_opening(self) -> str:
        return str(self._book["opening"])

    @property
    def _book(self) -> Any:
        return _card_book()[f"{self.scoring} {self.length}"]


@cache
def _card_book() -> Any:
    """Best play by scoring and length, which takes scripts/write_card_book.py minutes to work out."""
    return json.loads(Path(__file__).with_name("card_book.json").read_bytes())
