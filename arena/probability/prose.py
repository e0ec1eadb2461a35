"""Printing a question's heading and sentences."""

import textwrap

from arena.probability.questions import CallQuestion, HandQuestion, Question
from arena.report.terminal import say
from arena.text import printable

WIDTH = 79


def introduce(question: Question) -> None:
    heading(question.title)
    explain_options(question)


def explain_options(question: Question) -> None:
    """What its options mean for the figures and for the word "best"."""
    notes = []
    if isinstance(question, HandQuestion) and question.game.noise:
        notes.append("Each side is what a player chooses. Noise may then change either throw.")
    if isinstance(question, CallQuestion) and question.game.blind:
        notes.append(
            "Equal calls draw. A best reply is for a player who knows how the other chooses, but can't see the call."
        )
    if isinstance(question, CallQuestion) and isinstance(question.heads, tuple):
        notes.append(
            "Each figure is an average over the range of heads. Best means best on that average, for a player who "
            "has learned nothing about the coin."
        )
    for note in notes:
        prose(note)
        say()


def heading(text: str) -> None:
    prose(text, "bold")
    say()


def prose(text: str, style: str = "") -> None:
    for line in textwrap.wrap(printable(text), WIDTH, break_on_hyphens=False):
        say(line, style)
