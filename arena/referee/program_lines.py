"""One match as a program is told it. The program always has seat 1, and is not told who its opponent is."""

from typing import NamedTuple

from arena.errors import InputError
from arena.games import IllegalMove, MatchRules, Round
from arena.games.messages import ToldRound
from arena.referee import protocol_lines
from arena.referee.protocol_lines import as_bytes

_SEEDS = 2**31 - 2
"""A seed is from 1 to this, so that it fits an int in every language, and suits a generator that 0 would stop."""


class _Result(NamedTuple):
    played: Round
    won: int
    lost: int
    """These two are what it adds to each side's score."""
    lines: bytes


class ProgramLines:
    """The lines that don't change from round to round are written once, since this runs for every move."""

    def __init__(self, rules: MatchRules, seed: int) -> None:
        self._rules = rules
        self._game = rules.game
        terms = f"{protocol_lines.terms(rules, players=2)} seed={seed % _SEEDS + 1}"
        self._past: list[Round] = []
        self._won = self._lost = 0
        self._facing: str | None = None
        self._results: dict[ToldRound, _Result] = {}
        self._prompts: dict[str | None, bytes] = {}
        self._with_the_score = b"%b%b" + as_bytes([protocol_lines.score(["%d", "%d"])]) + b"%b"
        self._moves: dict[bytes, tuple[str, bytes]] = {}
        self._untold = as_bytes(protocol_lines.start(terms, ["you", "opponent"], seat=0))
        """What goes before the next lines."""

    def before_a_move(self, last: ToldRound | None, facing: str | None) -> bytes:
        self._facing = facing
        prompt = self._prompts.get(facing)
        if prompt is None:
            prompt = self._prompts[facing] = as_bytes([protocol_lines.prompt(self._game, facing)])
        return self._after(last, prompt) if last else self._untold + prompt

    def move_in(self, line: bytes) -> str:
        """Raises `InputError` for a line that is no move, and `IllegalMove` for a move that can't be made now."""
        known = self._moves.get(line)
        if known is None:
            if len(line) > protocol_lines.LONGEST_LINE:
                raise InputError("the line is too long")
            move = protocol_lines.move_in(line.decode(errors="replace").strip(), self._game)
            known = self._moves[line] = (move, as_bytes([protocol_lines.taken(move)]))
        move, self._untold = known
        if objection := self._game.objection(move, self._facing, self._past):
            raise IllegalMove(move, objection.replace("in view.opponent", "at the end of the CALL line"))
        return move

    def at_the_end(self, last: ToldRound) -> bytes:
        result = self._after(last, b"")
        verdict = {1: "win", 0: "draw", -1: "lose"}[self._rules.verdict(self._won - self._lost)]
        return result + as_bytes([protocol_lines.end(verdict)])

    def _after(self, last: ToldRound, following: bytes) -> bytes:
        played, won, lost, lines = self._results.get(last) or self._result(last)
        self._past.append(played)
        self._won += won
        self._lost += lost
        return self._with_the_score % (self._untold, lines, self._won, self._lost, following)

    def _result(self, last: ToldRound) -> _Result:
        own, other, deal, outcome = last
        if outcome > 0:
            verdict, leaders = "win", [0]
        elif outcome < 0:
            verdict, leaders = "lose", [1]
        else:
            verdict, leaders = "tie", [0, 1]
        lines = protocol_lines.result(verdict, (own, other), deal, [self._game.tell(own, other, deal)], leaders)
        points = 1 if self._rules.best_of else abs(outcome)
        result = _Result(Round(*last), points if outcome > 0 else 0, points if outcome < 0 else 0, as_bytes(lines))
        if not deal:
            self._results[last] = result
        return result
