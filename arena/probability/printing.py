"""Exact odds as sentences and tables, and any table as CSV."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from arena.games import Game
from arena.games.hand import HandGame
from arena.games.penney import Penney
from arena.probability import questions, rational
from arena.probability.prose import WIDTH, heading, introduce, prose
from arena.probability.questions import CallQuestion, HandQuestion, Question, Thrower
from arena.probability.wording import LABELS, measure_labels, percent, sides_in_words, written
from arena.report.terminal import say, table
from arena.text import printable, shorten

LONGEST_LIST = 32

_BAR = "{l_bar}{bar}| {remaining} left"


def print_csv(frame: pd.DataFrame) -> None:
    names = {name: frame[name].map(printable) for name in ("game", "first", "second") if name in frame}
    frame.assign(**names).to_csv(sys.stdout, index=False, float_format="%.12f", lineterminator="\n")


def progress_bar(steps: Sequence[Any]) -> Iterable[Any]:
    return tqdm(steps, "Counting decks", leave=False, delay=2, mininterval=0.5, bar_format=_BAR)


def show_odds(question: Question) -> None:
    """Print the answer; when no side is named, a digest of the game in place of every pair."""
    if isinstance(question, CallQuestion) and question.is_every_pair:
        _call_digest(question)
    elif isinstance(question, HandQuestion) and question.is_every_pair:
        if question.game.stakes:
            _payoff_digest(question.game)
        else:
            _hand_digest(question.game)
    else:
        answer = questions.exact(question, progress_bar).drop(columns="equilibrium", errors="ignore")
        introduce(question)
        if len(answer) > 1:
            _rows(question, answer)
            return
        row = _in_words(question, answer)[0]
        labels = measure_labels(question)
        prose(sides_in_words(question))
        say()
        table(["", "exact"], [(labels[name], text) for name, text in row.items()], words=[0])


def _call_digest(question: CallQuestion) -> None:
    game = question.game
    replies = questions.best_replies(question).drop(columns="equilibrium", errors="ignore")
    introduce(question)
    if game.length <= 3:
        pairs = questions.exact(question)
        prose("How often the second player's call (column) beats the first's (row), in %:")
        _matrix(pairs, "second_wins", game.calls, 100)
        if question.expected_length:
            prose("The average number of flips:")
            _matrix(pairs, "expected_flips", game.calls, 1)
    if len(replies) <= LONGEST_LIST:
        prose("The best reply to each call:")
        _rows(replace(question, second=questions.BEST), replies)
        say()
    if game.blind:
        _equilibrium(game, "call", [at for at, share in enumerate(game.equilibrium) if share or game.length <= 3])
    else:
        _best_opening(question, replies)
    if len(replies) > LONGEST_LIST:
        prose(f"For the best reply to each of the {len(replies):,} calls, add --second best.")


def _best_opening(question: CallQuestion, replies: pd.DataFrame) -> None:
    openings = questions.best_openings(replies)
    best = openings.iloc[0]
    pair = replace(question, first=best["first"], second=best["second"])
    figures = _in_words(pair, openings.head(1))[0]
    equals = list(openings["first"][1:])
    drawn = "" if isinstance(question.game, Penney) else f", draws {figures['draw']}"
    flips = f", in {figures['expected_flips']} flips on average" if question.expected_length else ""
    others = ", ".join(equals[:5]) + (f" and {len(equals) - 5} more" if len(equals) > 5 else "")
    prose(
        f"The best opening is {best['first']}{f' (or {others})' if equals else ''}. Against its best reply, "
        f"{best['second']}, it wins {figures['first_wins']}{drawn} and loses "
        f"{figures['second_wins']}{flips}."
    )


def _matrix(pairs: pd.DataFrame, column: str, calls: Sequence[str], scale: int) -> None:
    cells = dict(zip(zip(pairs["first"], pairs["second"], strict=True), scale * pairs[column], strict=True))
    rows = [[a, *("-" if a == b else _cell(cells[a, b]) for b in calls)] for a in calls]
    table(["", *calls], rows, words=[0])
    say()


def _cell(value: float) -> str:
    return f"{value:.1f}" if value < 10_000 else f"{value:.0e}"


def _hand_digest(game: HandGame) -> None:
    size = len(game.gestures)
    names = [printable(gesture) for gesture in game.gestures]
    heading(f"{game.title}, {size} gestures")
    if max(map(len, names)) + sum(max(len(name), 4) + 2 for name in names) <= WIDTH:
        prose("What each gesture (row) does against each other (column):")
        words = {1: "win", 0: "tie", -1: "lose"}
        rows = [[name, *(words[payoff] for payoff in row)] for name, row in zip(names, game.matrix, strict=True)]
        table(["", *names], rows, words=range(size + 1))
        say()
    if game.noise:
        _noisy_round(game)
    chances = _between_random_throwers(game)
    win = chances["first_wins"]
    prose(
        f"Each gesture beats {size // 2} and loses to {size // 2}, so none is best. Against a random thrower, "
        f"anyone wins {win}, ties {chances['draw']} and loses {win} of rounds."
    )
    say()
    prose("A match between random throwers, with ties thrown again:")
    matches = [(str(n), _between_random_throwers(game, best_of=n)["expected_rounds"]) for n in (1, 3, 5, 7)]
    table(["best of", "average rounds"], matches, words=[])
    say()
    prose("With more players, each scores a point for each rival beaten, and those tied at the top throw again:")
    crowds = []
    with suppress(questions.TooLarge):
        for players in range(2, 6):
            row = _between_random_throwers(game, players=players)
            crowds.append((str(players), row["tie"], row["expected_rounds"]))
    table(["players", LABELS["tie"], LABELS["expected_rounds"]], crowds, words=[])


def _between_random_throwers(game: HandGame, players: int | None = None, best_of: int | None = None) -> dict[str, str]:
    thrower = Thrower.random(game)
    question = HandQuestion(game, ((thrower, thrower),), players, best_of)
    return _in_words(question, questions.exact(question))[0]


def _noisy_round(game: HandGame) -> None:
    """Two rows are enough, because in a fair game noise does the same to every pair of gestures."""
    loser = game.gestures[0]
    rows = []
    for label, gesture in (("a winning gesture", game.counters[loser][0]), ("the same gesture", loser)):
        pair = Thrower.always(game, gesture), Thrower.always(game, loser)
        question = HandQuestion(game, (pair,))
        chances = _in_words(question, questions.exact(question))[0]
        rows.append([label, *(chances[outcome] for outcome in questions.OUTCOMES)])
    prose("Noise may change either throw after it is chosen:")
    table(["a player who chooses", "wins", "ties", "loses"], rows, words=[0])
    say()


def _payoff_digest(game: HandGame) -> None:
    names = [printable(gesture) for gesture in game.gestures]
    heading(f"{game.title}, {len(names)} gestures")
    if max(map(len, names)) + sum(max(len(name), len(str(game.highest_payoff)) + 1) + 2 for name in names) <= WIDTH:
        prose("What each gesture (row) gains against each other (column):")
        table(["", *names], [[name, *map(str, row)] for name, row in zip(names, game.matrix, strict=True)], words=[0])
        say()
    if game.noise:
        prose("The figures below are for the gestures as chosen. They allow for noise in both throws.")
    _equilibrium(game, "gesture", range(len(names)))


def _equilibrium(game: Game, noun: str, positions: Iterable[int]) -> None:
    """A row for each of the moves at these positions. `noun` is the game's word for a move."""
    mixture = game.equilibrium
    prose(f"The equilibrium is the mixture of {noun}s that no strategy beats in the long run:")
    rows = []
    for at in positions:
        scores = game.score_table[at]
        gains = f"{np.dot(scores, mixture):+z.3f}", f"{np.mean(scores):+z.3f}"
        rows.append([printable(game.moves[at]), percent(mixture[at]), *gains])
    table([noun, "equilibrium", "gain against it", "gain against random"], rows, words=[0])


def _rows(question: Question, answer: pd.DataFrame) -> None:
    measures = answer.columns[2:]
    rows = [
        [shorten(first, 24), shorten(second, 24), *figures.values()]
        for first, second, figures in zip(answer["first"], answer["second"], _in_words(question, answer), strict=True)
    ]
    table(["first", "second", *(LABELS[name] for name in measures)], rows, words=[0, 1])


def _in_words(question: Question, answer: pd.DataFrame) -> list[dict[str, str]]:
    """For each row of the answer, each measure as it is printed."""
    measures = answer.columns[2:]
    rows = zip(answer.to_dict("records"), rational.fractions_of(question, answer), strict=True)
    return [{name: written(name, row[name], fractions.get(name)) for name in measures} for row, fractions in rows]
