"""Exact and simulated odds as sentences, tables, CSV and a bar chart."""

import os
import sys
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import isfinite, isnan
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from arena.errors import InputError
from arena.games import Game
from arena.games.hand import HandGame
from arena.games.penney import Penney
from arena.probability import questions
from arena.probability.questions import CallQuestion, HandQuestion, Question, Thrower
from arena.report.terminal import say, table
from arena.text import printable, shorten

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH = 79
LONGEST_LIST = 32
CHART_FORMATS = (".png", ".svg", ".pdf")

_BAR = "{l_bar}{bar}| {remaining} left"
_LABELS = {
    "first_wins": "first wins",
    "draw": "draw",
    "second_wins": "second wins",
    "tie": "opening throw tied",
    "expected_score": "first's average gain",
    "expected_rounds": "average rounds",
    "expected_flips": "average flips",
}
_CROWD_LABELS = {"draw": "never ends", "second_wins": "a rival wins"}
# Blue and orange from Okabe and Ito's palette; the hatching tells them apart in grey too.
_SIMULATED, _EXACT = "#0072B2", "#E69F00"


def print_csv(frame: pd.DataFrame) -> None:
    names = {name: frame[name].map(printable) for name in ("first", "second") if name in frame}
    frame.assign(**names).to_csv(sys.stdout, index=False, float_format="%.12f", lineterminator="\n")


def progress_bar(steps: Sequence[Any]) -> Iterable[Any]:
    return tqdm(steps, "Counting decks", leave=False, delay=2, mininterval=0.5, bar_format=_BAR)


def show_odds(question: Question) -> None:
    """Print the answer; when no side is named, a digest of the game in place of every pair."""
    if isinstance(question, CallQuestion) and question.first is None and question.second is None:
        _call_digest(question)
    elif isinstance(question, HandQuestion) and len(question.pairs) == len(question.game.gestures) ** 2:
        if question.game.stakes:
            _payoff_digest(question.game)
        else:
            _hand_digest(question.game)
    else:
        answer = questions.exact(question, progress_bar).drop(columns="equilibrium", errors="ignore")
        _introduce(question)
        if len(answer) > 1:
            _rows(answer)
            return
        row = answer.iloc[0]
        labels = _labels(question)
        _prose(_sides(question))
        say()
        table(["", "exact"], [(labels[name], _figure(name, row[name])) for name in answer.columns[2:]], words=[0])


def show_simulation(question: Question, estimates: pd.DataFrame) -> None:
    _introduce(question)
    _prose(_sides(question))
    _prose(f"{estimates.attrs['trials']:,} trials, seed {estimates.attrs['seed']}.")
    say()
    labels = _labels(question)
    rows = [
        (labels[name], _figure(name, estimate), _figure(name, error), _figure(name, truth))
        for name, estimate, error, truth in estimates.itertuples(index=False)
    ]
    table(["", "simulated", "standard error", "exact"], rows, words=[0])
    say()
    _prose("About 19 estimates in 20 fall within two standard errors of the exact value.")
    if estimates["exact"].isna().all():
        _prose("The exact values are left out, because they would take too long.")


def _introduce(question: Question) -> None:
    """The title, and what its options mean for the figures and for the word "best"."""
    _heading(question.title)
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
        _prose(note)
        say()


def _call_digest(question: CallQuestion) -> None:
    game = question.game
    replies = questions.best_replies(question).drop(columns="equilibrium", errors="ignore")
    _introduce(question)
    if game.length <= 3:
        pairs = questions.exact(question)
        _prose("How often the second player's call (column) beats the first's (row), in %:")
        _matrix(pairs, "second_wins", game.calls, 100)
        if question.expected_length:
            _prose("The average number of flips:")
            _matrix(pairs, "expected_flips", game.calls, 1)
    if len(replies) <= LONGEST_LIST:
        _prose("The best reply to each call:")
        _rows(replies)
        say()
    if game.blind:
        _equilibrium(game, "call", [at for at, share in enumerate(game.equilibrium) if share or game.length <= 3])
    else:
        _best_opening(question, replies)
    if len(replies) > LONGEST_LIST:
        _prose(f"For the best reply to each of the {len(replies):,} calls, add --second best.")


def _best_opening(question: CallQuestion, replies: pd.DataFrame) -> None:
    openings = questions.best_openings(replies)
    best = openings.iloc[0]
    equals = list(openings["first"][1:])
    drawn = "" if isinstance(question.game, Penney) else f", draws {_percent(best['draw'])}"
    flips = f", in {_average(best['expected_flips'])} flips on average" if question.expected_length else ""
    others = ", ".join(equals[:5]) + (f" and {len(equals) - 5} more" if len(equals) > 5 else "")
    _prose(
        f"The best opening is {best['first']}{f' (or {others})' if equals else ''}. Against its best reply, "
        f"{best['second']}, it wins {_percent(best['first_wins'])}{drawn} and loses "
        f"{_percent(best['second_wins'])}{flips}."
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
    _heading(f"{game.title}, {size} gestures")
    if max(map(len, names)) + sum(max(len(name), 4) + 2 for name in names) <= WIDTH:
        _prose("What each gesture (row) does against each other (column):")
        words = {1: "win", 0: "tie", -1: "lose"}
        rows = [[name, *(words[payoff] for payoff in row)] for name, row in zip(names, game.matrix, strict=True)]
        table(["", *names], rows, words=range(size + 1))
        say()
    if game.noise:
        _noisy_round(game)
    win = _percent(game.decisive_share / 2)
    _prose(
        f"Each gesture beats {size // 2} and loses to {size // 2}, so none is best. Against a random thrower, "
        f"anyone wins {win}, ties {_percent(1 / size)} and loses {win} of rounds."
    )
    say()
    _prose("A match between random throwers, with ties thrown again:")
    matches = [(str(n), questions.random_contest(game, best_of=n).iloc[0]) for n in (1, 3, 5, 7)]
    table(["best of", "average rounds"], [(n, _average(row["expected_rounds"])) for n, row in matches], words=[])
    say()
    _prose("With more players, each scores a point for each rival beaten, and those tied at the top throw again:")
    crowds = []
    with suppress(questions.TooLarge):
        for players in range(2, 6):
            row = questions.random_contest(game, players=players).iloc[0]
            crowds.append((str(players), _percent(row["tie"]), _average(row["expected_rounds"])))
    table(["players", _LABELS["tie"], _LABELS["expected_rounds"]], crowds, words=[])


def _noisy_round(game: HandGame) -> None:
    """Two rows are enough, because in a fair game noise does the same to every pair of gestures."""
    loser = game.gestures[0]
    rows = []
    for label, gesture in (("a winning gesture", game.counters[loser][0]), ("the same gesture", loser)):
        pair = Thrower.always(game, gesture), Thrower.always(game, loser)
        chances = questions.exact(HandQuestion(game, (pair,))).iloc[0][questions.OUTCOMES]
        rows.append([label, *map(_percent, chances)])
    _prose("Noise may change either throw after it is chosen:")
    table(["a player who chooses", "wins", "ties", "loses"], rows, words=[0])
    say()


def _payoff_digest(game: HandGame) -> None:
    names = [printable(gesture) for gesture in game.gestures]
    _heading(f"{game.title}, {len(names)} gestures")
    if max(map(len, names)) + sum(max(len(name), len(str(game.highest_payoff)) + 1) + 2 for name in names) <= WIDTH:
        _prose("What each gesture (row) gains against each other (column):")
        table(["", *names], [[name, *map(str, row)] for name, row in zip(names, game.matrix, strict=True)], words=[0])
        say()
    if game.noise:
        _prose("The figures below are for the gestures as chosen. They allow for noise in both throws.")
    _equilibrium(game, "gesture", range(len(names)))


def _equilibrium(game: Game, noun: str, positions: Iterable[int]) -> None:
    """A row for each of the moves at these positions. `noun` is the game's word for a move."""
    mixture = game.equilibrium
    _prose(f"The equilibrium is the mixture of {noun}s that no strategy beats in the long run:")
    rows = []
    for at in positions:
        scores = game.score_table[at]
        gains = f"{np.dot(scores, mixture):+z.3f}", f"{np.mean(scores):+z.3f}"
        rows.append([printable(game.moves[at]), _percent(mixture[at]), *gains])
    table([noun, "equilibrium", "gain against it", "gain against random"], rows, words=[0])


def _rows(answer: pd.DataFrame) -> None:
    measures = answer.columns[2:]
    rows = [
        [shorten(first, 24), shorten(second, 24), *map(_figure, measures, figures)]
        for first, second, *figures in answer.itertuples(index=False)
    ]
    table(["first", "second", *(_LABELS[name] for name in measures)], rows, words=[0, 1])


def _sides(question: Question) -> str:
    if isinstance(question, CallQuestion):
        return "First: {}. Second: {}.".format(*question.names)
    first, second = question.pairs[0]
    others = f"Each of the {question.crowd - 1} rivals" if question.crowd else "Second"
    return f"First: {first.name}. {others}: {second.name}."


def _labels(question: Question) -> dict[str, str]:
    if isinstance(question, HandQuestion) and question.crowd:
        return _LABELS | _CROWD_LABELS
    if isinstance(question, HandQuestion):
        return _LABELS | {"draw": "never ends" if question.is_contest else "tie"}
    return _LABELS


def _figure(measure: str, value: float) -> str:
    if isnan(value):
        return "-"
    return _average(value) if measure.startswith("expected_") else _percent(value)


def _percent(chance: float) -> str:
    """A rare outcome must not read as an impossible one."""
    if 1e-12 < chance < 0.00005:
        return "<0.01%"
    return ">99.99%" if 0.99995 <= chance < 1 - 1e-12 else f"{chance:.2%}"


def _average(value: float) -> str:
    if not isfinite(value):
        return "endless"
    return f"{value:,.3f}" if value < 1e6 else f"{value:.3e}"


def _heading(text: str) -> None:
    _prose(text, "bold")
    say()


def _prose(text: str, style: str = "") -> None:
    for line in textwrap.wrap(printable(text), WIDTH, break_on_hyphens=False):
        say(line, style)


def check_chart_path(chart: str | os.PathLike[str]) -> Path:
    """The path, checked before any time is spent on what goes in it."""
    if not isinstance(chart, str | os.PathLike) or Path(chart).suffix.lower() not in CHART_FORMATS:
        raise InputError(f'chart should be a file name that ends in {" or ".join(CHART_FORMATS)}, not "{chart}"')
    path = Path(os.path.expanduser(chart))
    if not os.path.isdir(path.parent):
        raise InputError(f'there is no folder "{path.parent}" for the chart')
    return path


def save_chart(question: Question, estimates: pd.DataFrame, path: Path) -> None:
    try:
        bar_chart(question, estimates).savefig(path, dpi=150)
    except OSError as error:
        raise InputError(f"{path} can't be written: {error.strerror}") from None


def bar_chart(question: Question, estimates: pd.DataFrame) -> "Figure":
    """The simulated chance of each outcome, with its 95% interval, beside the exact one."""
    from matplotlib.figure import Figure

    outcomes = estimates[estimates["measure"].isin(questions.OUTCOMES)]
    places = pd.RangeIndex(len(outcomes)).to_numpy()
    known = outcomes["exact"].notna().all()
    shift = 0.2 if known else 0.0  # to make room for the exact bars
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.subplots()
    bars = axes.bar(
        places - shift, 100 * outcomes["estimate"], 0.38, yerr=196 * outcomes["standard_error"], capsize=4,
        color=_SIMULATED, label=f"simulated: {estimates.attrs['trials']:,} trials, with 95% interval",
    )  # fmt: skip
    axes.bar_label(bars, list(map(_percent, outcomes["estimate"])), padding=3)
    if known:
        bars = axes.bar(
            places + 0.2, 100 * outcomes["exact"], 0.38, color=_EXACT, hatch="//", edgecolor="white", label="exact"
        )
        axes.bar_label(bars, list(map(_percent, outcomes["exact"])), padding=3)
    title = [shorten(printable(line), 75) for line in (question.title, _sides(question))]
    axes.set_title("\n".join(title), parse_math=False)
    axes.set_xticks(places, [_labels(question)[name] for name in outcomes["measure"]])
    axes.set_ylabel("chance (%)")
    axes.margins(y=0.1)
    axes.set_ylim(bottom=0)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure
