"""Which chart answers a question, and the file that it goes in. Matplotlib is slow to load, so it waits for a chart."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from arena.errors import InputError
from arena.games.penney.card_odds import Watch
from arena.probability import match_lengths, readings
from arena.probability.comparison import compare
from arena.probability.questions import OUTCOMES, HandQuestion, Question, exact
from arena.probability.readings import Reading
from arena.probability.simulation import Simulation
from arena.probability.wording import measure_labels, sides_in_words, written

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf")
MOST_BARS = 10
_TITLES = {
    "second_wins": "How often the second player wins",
    "draw": "How often a round is tied",
    "tie": "How often the opening throw is tied",
    "expected_rounds": "The average number of rounds in a match",
}


def checked_path(chart: str | os.PathLike[str]) -> Path:
    """The path, checked before any time is spent on what goes in it."""
    if not isinstance(chart, str | os.PathLike) or Path(chart).suffix.lower() not in FORMATS:
        raise InputError(f'chart should be a file name that ends in {" or ".join(FORMATS)}, not "{chart}"')
    path = Path(os.path.expanduser(chart))
    if not os.path.isdir(path.parent):
        raise InputError(f'there is no folder "{path.parent}" for the chart')
    return path


def check_room_for(bars: int, advice: str = "give fewer of --game and --second, or leave out --chart") -> None:
    if bars > MOST_BARS:
        raise InputError(f"a chart has room for {MOST_BARS} side by side, and this has {bars:,}; {advice}")


def save(figure: "Figure", path: Path) -> None:
    from matplotlib import rc_context

    try:
        with rc_context({"svg.fonttype": "none", "savefig.bbox": "standard"}):
            figure.savefig(path, dpi="figure")
    except OSError as error:
        raise InputError(f"{path} can't be written: {error.strerror}") from None


def of_simulations(simulations: Sequence[Simulation]) -> "Figure":
    from arena.probability.bar_chart import bar_chart

    trials = simulations[0].trials
    if len(simulations) > 1:
        comparison = compare(simulations)
        measure = comparison.main_measure
        title = _title(simulations[0].question, measure)
        return bar_chart(title, ", ".join(comparison.shared), comparison.readings[measure], comparison.varied, trials)
    simulation = simulations[0]
    question = simulation.question
    measures = readings.of_simulation(simulation)
    if isinstance(question, HandQuestion) and match_lengths.has_lengths(question):
        average = next(reading for reading in measures if reading.measure == "expected_rounds")
        return _of_match_lengths(question, average, simulation)
    outcomes = [reading for reading in measures if reading.measure in OUTCOMES]
    return bar_chart(question.title, sides_in_words(question), outcomes, trials=trials)


def of_odds(question: Question, watch: Watch = iter) -> "Figure":
    from arena.probability.bar_chart import bar_chart
    from arena.probability.heat_map import heat_map

    if question.is_every_pair:
        return heat_map(question, watch)
    check_room_for(_count_rows(question), "name both --first and --second, or neither for a heat map")
    answer = exact(question, watch)
    if len(answer) > 1:
        pairs = [f"{second} against {first}" for first, second in zip(answer["first"], answer["second"], strict=True)]
        bars = readings.of_answer(question, answer, "second_wins", pairs)
        return bar_chart(_title(question, "second_wins"), question.title, bars)
    labels = measure_labels(question)

    def reading_of(measure: str) -> Reading:
        return readings.of_answer(question, answer, measure, [labels[measure]])[0]

    if isinstance(question, HandQuestion) and match_lengths.has_lengths(question):
        return _of_match_lengths(question, reading_of("expected_rounds"))
    return bar_chart(question.title, sides_in_words(question), list(map(reading_of, OUTCOMES)))


def _title(question: Question, measure: str) -> str:
    if measure == "second_wins" and isinstance(question, HandQuestion) and question.crowd:
        return "How often a rival wins"
    return _TITLES[measure]


def _count_rows(question: Question) -> int:
    """The rows of the exact answer, for a question that names a side."""
    if isinstance(question, HandQuestion):
        return len(question.pairs)
    for side, positions in zip((question.first, question.second), question.pairs, strict=True):
        if side is None:
            return len(set(positions.tolist()))
    return 1


def _of_match_lengths(question: HandQuestion, average: Reading, simulation: Simulation | None = None) -> "Figure":
    from arena.probability.bar_chart import bar_chart

    mean = f"exact average: {written(average.measure, average.exact, average.fraction)}"
    return bar_chart(
        f"How long a match lasts: {question.title}",
        sides_in_words(question),
        readings.of_match_lengths(question, simulation),
        across=f"rounds, counting ties; {mean}",
        trials=simulation.trials if simulation else None,
    )
