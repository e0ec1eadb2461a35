"""One match between people, from the first move to the verdict. It has no I/O and keeps no clock.

Seats count from 0. A throw is held privately until the last one is in, and only then joins `events`.
"""

from dataclasses import dataclass
from random import Random

from arena.errors import InputError
from arena.games import MatchRules, Round
from arena.games.match import REPLAYS_PER_ROUND
from arena.games.typed_input import read_move

MOST_PLAYERS = 100
_MOST_STORIES = 6


@dataclass(frozen=True)
class Reveal:
    """Moves shown together. A seat that sat this one out has None."""

    moves: tuple[str | None, ...]
    deal: str
    leaders: tuple[int, ...]
    """The seats that beat the most rivals. One alone has won the round."""
    stories: tuple[str, ...]
    wins: tuple[int, ...]
    """Each seat's rounds won, this one included."""

    def verdict(self, seat: int) -> str:
        """What it meant for a seat: "win", "tie", "lose" or "out"."""
        if seat in self.leaders:
            return "win" if len(self.leaders) == 1 else "tie"
        return "lose" if self.moves[seat] else "out"


@dataclass(frozen=True)
class Forfeit:
    seat: int
    reason: str
    """What the player did, such as "ran out of time"."""


def check_players(rules: MatchRules, players: int) -> None:
    """Refuse a table that can't play this game."""
    if not 2 <= players <= MOST_PLAYERS:
        raise InputError(f"players should be from 2 to {MOST_PLAYERS}, not {players}")
    if players > rules.game.most_players:
        raise InputError(f"{rules.game.name} is for two players; a larger table needs a hand game, such as rpsls")


class Table:
    """All throw at once and score a point for each rival beaten; those tied at the top throw again.

    The one left takes the round. Only between two players, in a fixed number of rounds, does a tie stand.
    """

    def __init__(self, rules: MatchRules, players: int, rng: Random) -> None:
        check_players(rules, players)
        self.rules = rules
        self.events: list[Reveal | Forfeit] = []
        self.wins = [0] * players
        self.present = list(range(players))
        self.round = 0
        """The rounds settled so far."""
        self._rng = rng
        self._game = rules.game.draw_secrets(rng)
        self.contenders = list(self.present)
        """The seats that can still win this round."""
        self._held: dict[int, str] = {}
        self.reveals = 0
        self.turn = 0
        """Goes up whenever the held moves are done with: at a reveal, or when a forfeit ends a round."""
        self._rounds: tuple[list[Round], list[Round]] = [], []
        self._for_two = players == 2
        self._ties_stand = players == 2 and not rules.best_of
        self._replays_left = rules.rounds - rules.best_of if rules.best_of else REPLAYS_PER_ROUND * rules.rounds

    @property
    def over(self) -> bool:
        best_of = self.rules.best_of
        finished = max(self.wins) > best_of // 2 if best_of else self.round >= self.rules.rounds
        return finished or self._replays_left < 0 or len(self.present) < 2

    @property
    def awaited(self) -> list[int]:
        """The seats that may move now."""
        waiting = [] if self.over else [seat for seat in self.contenders if seat not in self._held]
        if not self.rules.game.simultaneous and len(waiting) == 2:
            return [self.reveals % 2]
        return waiting

    @property
    def facing(self) -> str | None:
        """The call that the second caller has to answer. In a hand game nothing is shown early."""
        return None if self.rules.game.simultaneous else next(iter(self._held.values()), None)

    @property
    def secrets(self) -> str:
        """What the game kept secret, once the match is over."""
        return self.rules.game.tell_secrets(self._game) if self.over else ""

    def held(self, seat: int) -> str | None:
        """The move that a seat has made and that is not yet revealed, for that seat's eyes alone."""
        return self._held.get(seat)

    def verdict(self, seat: int) -> str:
        """How a finished match went for a seat: "win", "draw" or "lose"."""
        most = max((self.wins[other] for other in self.present), default=0)
        best = [other for other in self.present if self.wins[other] == most]
        if seat not in best:
            return "lose"
        return "win" if len(best) == 1 else "draw"

    def rounds_of(self, seat: int) -> list[Round]:
        """A match for two so far, as one of them saw it."""
        return self._rounds[seat] if self._for_two else []

    def play(self, seat: int, text: str) -> str:
        """Take a move as it was typed, and give its proper name. A refused one raises `InputError`."""
        if seat not in self.awaited:
            if self.over:
                raise InputError("the match is over")
            if seat in self._held:
                raise InputError("you have moved, and a move can't be changed")
            raise InputError("it is not your turn")
        move = read_move(text, self.rules.game)
        if objection := self.rules.game.objection(move, self.facing, self.rounds_of(seat)):
            why = f"{move} is your opponent's {self.rules.game.verb}" if move == self.facing else objection
            raise InputError(f"{why}; choose another")
        self._held[seat] = move
        self._settle()
        return move

    def forfeit(self, seats: list[int], reason: str) -> None:
        """Take players out of the match, all at one moment. Their held moves are never shown."""
        if self.over:
            return
        for seat in [seat for seat in self.present if seat in seats]:
            self.events.append(Forfeit(seat, reason))
            self.present.remove(seat)
            self._held.pop(seat, None)
        remaining = [seat for seat in self.contenders if seat in self.present]
        self.contenders = remaining or list(self.present)
        if len(self.present) < 2:
            self._held.clear()
        elif len(self.contenders) == 1:
            self._end_round(self.contenders)
            self.turn += 1
        else:
            self._settle()

    def _settle(self) -> None:
        if len(self._held) < len(self.contenders):
            return
        game = self._game
        chosen = dict(sorted(self._held.items()))
        moves = {seat: game.add_noise(move, self._rng) for seat, move in chosen.items()}
        deal = ""
        if self._for_two:
            deal = game.deal(self._rng, moves[0], moves[1])
            played = Round(moves[0], moves[1], deal, game.outcome(moves[0], moves[1], deal))
            self._rounds[0].append(played)
            self._rounds[1].append(played.swapped())
        leaders = self._leaders(moves, deal)
        if len(leaders) == 1 or self._ties_stand:
            self._end_round(leaders)
        else:
            if leaders == self.contenders:
                self._replays_left -= 1
            self.contenders = leaders
            self._held = {}
        self.reveals += 1
        self.turn += 1
        shown = tuple(moves.get(seat) for seat in range(len(self.wins)))
        changes = [f"Noise changes {chosen[seat]} to {move}" for seat, move in moves.items() if move != chosen[seat]]
        stories = (*changes[:_MOST_STORIES], *self._stories(moves, leaders, deal))
        self.events.append(Reveal(shown, deal, tuple(leaders), stories, tuple(self.wins)))

    def _leaders(self, moves: dict[int, str], deal: str) -> list[int]:
        """The seats whose moves beat the most rivals."""
        points = {}
        for seat, own in moves.items():
            beaten = [other for other in moves.values() if other != own and self._game.outcome(own, other, deal) > 0]
            points[seat] = len(beaten)
        most = max(points.values())
        return [seat for seat in moves if points[seat] == most]

    def _end_round(self, leaders: list[int]) -> None:
        if self._ties_stand:
            # In a fixed number of rounds for two, a win counts for its payoff.
            self.wins[leaders[0]] += abs(self._rounds[0][-1].outcome)
        elif len(leaders) == 1:
            self.wins[leaders[0]] += 1
        self.round += 1
        self.contenders = list(self.present)
        self._held = {}

    def _stories(self, moves: dict[int, str], leaders: list[int], deal: str) -> tuple[str, ...]:
        game = self.rules.game
        thrown = list(moves.values())
        if len(thrown) == 2:
            return (game.tell(thrown[0], thrown[1], deal),)
        pairs = dict.fromkeys((moves[seat], other) for seat in leaders for other in thrown)
        stories = [game.tell(a, b, deal) for a, b in pairs if game.outcome(a, b, deal) > 0]
        if not stories:
            return (f"All throw {' or '.join(dict.fromkeys(thrown))}",)
        return tuple(stories[:_MOST_STORIES])
