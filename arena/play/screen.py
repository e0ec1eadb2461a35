"""A match as one player sees it in a terminal, whether the table is here or on a server."""

import shutil
import sys
import textwrap
from collections.abc import Sequence
from itertools import dropwhile

from arena.errors import InputError
from arena.games.typed_input import read_move
from arena.play import ascii_art
from arena.play.table import Forfeit, Reveal
from arena.play.table_settings import TableSettings
from arena.report.terminal import say
from arena.text import printable

_LONGEST_LINE = 4096
_FAREWELLS = ("q", "quit", "exit", "bye")
_MOST_DRAWN = 6
_ROUND = {"win": ("You win the round.", "green"), "tie": ("A tie.", "yellow")}
_MATCH = {
    "win": ("You win the match!", "bold green"),
    "draw": ("The match is drawn.", "bold yellow"),
    "lose": ("You lose the match.", "bold red"),
}


class Screen:
    def __init__(self, terms: TableSettings, names: Sequence[str], seat: int) -> None:
        self._terms = terms
        self._game = terms.rules.game
        self._seat = seat
        self._names = ["you" if other == seat else name for other, name in enumerate(names)]

    def opening(self) -> None:
        rivals = ", ".join(name for other, name in enumerate(self._names) if other != self._seat)
        say(f"You against {rivals}: {self._terms.title}", "bold")
        game = self._game
        if not game.symbols:
            menu = "  ".join(f"{number}\N{NO-BREAK SPACE}{name}" for number, name in enumerate(game.moves, 1))
            for line in textwrap.wrap(menu, _width()):
                say(line.replace("\N{NO-BREAK SPACE}", " "))
            say("Type a gesture, its first letters or its number; or help, or quit.")
        else:
            self._rules()
            say(f"Call {len(game.moves[0])} of {' and '.join(game.symbols)}, such as {game.moves[1]}, or type quit.")

    def ask(self, facing: str | None) -> str | None:
        """Prompt until the player gives a legal move. None means that they have left."""
        if facing:
            say(f"{self._names[1 - self._seat]} {self._game.verb}s {facing}.")
        while (text := _prompt(f"Your {self._game.verb}: ")) is not None:
            try:
                if (move := read_move(text, self._game)) != facing:
                    return move
                say(f"{move} is taken; choose another.", "yellow")
            except InputError as error:
                if text.lower() in _FAREWELLS:
                    break
                if text.lower() in ("help", "rules", "?"):
                    self._rules()
                elif text:
                    say(f"{error}.", "yellow")
        return None

    def reveal(self, reveal: Reveal) -> None:
        say()
        lines = list(dropwhile(lambda line: not line, self._pictures(reveal)))
        if reveal.deal:
            lines += ["", "The deal:", *ascii_art.deal(reveal.deal, _width())]
        for line in lines:
            say(line.rstrip())
        say()
        for story in reveal.stories:
            say(f"{story}.", "bold")
        leaders = [self._names[seat] for seat in reveal.leaders]
        if len(self._names) > 2 and len(leaders) > 1:
            say(f"Level at the top, and throwing again: {', '.join(leaders)}.", "yellow")
        else:
            lost = (f"{leaders[0]} wins the round.", "red")
            text, style = _ROUND.get(reveal.verdict(self._seat), lost)
            say(text, style)
        say("Score: " + ", ".join(f"{self._names[seat]} {reveal.wins[seat]}" for seat in self._order()))
        say()

    def forfeit(self, forfeit: Forfeit) -> None:
        if forfeit.seat == self._seat:
            say(f"You {forfeit.reason}.", "yellow")
        else:
            say(f"{self._names[forfeit.seat]} {forfeit.reason}, and forfeits.", "yellow")

    def closing(self, verdict: str) -> None:
        say(*_MATCH[verdict])

    def _order(self) -> list[int]:
        return sorted(range(len(self._names)), key=lambda seat: seat != self._seat)

    def _pictures(self, reveal: Reveal) -> list[str]:
        shown = [(self._names[seat], move) for seat in self._order() if (move := reveal.moves[seat])]
        if len(shown) > _MOST_DRAWN:
            thrown = dict.fromkeys(move for _, move in shown)
            return [f"{move}: {', '.join(name for name, own in shown if own == move)}" for move in thrown]
        draw = ascii_art.symbols if self._game.symbols else ascii_art.gesture
        return ascii_art.side_by_side([ascii_art.captioned(draw(move), name, move) for name, move in shown], _width())

    def _rules(self) -> None:
        for sentence in self._game.explain():
            say(sentence)


def _width() -> int:
    return max(ascii_art.WIDTH, shutil.get_terminal_size().columns - 1)


def _prompt(prompt: str) -> str | None:
    """A line from the keyboard or a pipe, or None at its end.

    It is read unbuffered, because a thread that still held the buffer's lock would abort Python's exit.
    """
    print(prompt, end="", flush=True)
    try:
        with open(0, "rb", buffering=0, closefd=False) as keyboard:
            typed = keyboard.readline(_LONGEST_LINE)
            echoed = keyboard.isatty() and sys.stdout.isatty()
    except OSError:
        typed = b""
        echoed = False
    text = typed.decode("utf-8-sig", errors="replace").strip()
    if not (echoed and typed):
        print(printable(text), flush=True)
    return text if typed else None
