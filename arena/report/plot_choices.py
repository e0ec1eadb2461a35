"""Checking the `bots` and `labels` that a caller gives a plot."""

from collections.abc import Iterable, Mapping, Sequence

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.errors import InputError
from arena.report import plot_style
from arena.report.plot_labels import LONGEST_LABEL, PlotLabels
from arena.text import listed, printable, suggestion

_SHORTEST_LABEL = 14


def chosen_bots(field: Sequence[str], bots: Iterable[str] | None) -> list[str]:
    """The bots to show, in order."""
    if bots is None:
        return list(field)
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise InputError(printable(f'bots takes a list of names, such as bots=["{field[0]}"]'))
    chosen = list(bots)
    if not chosen:
        raise InputError("bots is empty; name at least one, or leave it out to show them all")
    _check_known(chosen, field, "bots")
    return list(dict.fromkeys(chosen))


def chosen_labels(field: Sequence[str], labels: Mapping[str, str] | None, ax: Axes | None, ranked: bool) -> PlotLabels:
    """What to call each bot. `ranked` puts its place in `field` before its name."""
    if labels is None:
        labels = {}
    if not isinstance(labels, Mapping):
        raise InputError(printable(f'labels takes a dict, such as labels={{"{field[0]}": "Ours"}}'))
    _check_known(labels, field, "labels")
    given = {bot: str(label) for bot, label in labels.items()}
    for bot, label in given.items():
        _check_mathtext(bot, label)
    return PlotLabels.of(field, field, ranked=ranked, given=given, longest=_longest_name(ax))


def _check_known(names: Iterable[object], field: Sequence[str], argument: str) -> None:
    for name in names:
        if name not in field:
            advice = suggestion(str(name), field, f"the bots are {listed(field, 12)}")
            raise InputError(printable(f'{argument}: there is no bot called "{name}" in this plot{advice}'))


def _check_mathtext(bot: str, label: str) -> None:
    if "$" not in label or rcParams["text.usetex"]:
        return
    try:
        Figure().text(0, 0, label).get_window_extent()
    except ValueError as error:
        reason = str(error).strip().splitlines()[-1]
        raise InputError(
            printable(f"labels: Matplotlib can't read the mathtext for {bot}, {label}: {reason}")
        ) from None


def _longest_name(ax: Axes | None) -> int:
    """How many letters of a bot's own name to keep, so that a small plot has room for two columns of names."""
    width = plot_style.chosen_width(ax)
    if width is None:
        return LONGEST_LABEL
    return min(max(round(0.55 * width), _SHORTEST_LABEL), LONGEST_LABEL)
