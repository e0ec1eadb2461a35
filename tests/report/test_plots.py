import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import arena
from arena.report import figures
from arena.report.plot_labels import PlotLabels

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("plot", ["standings", "crosstable", "score_by_round", "evolution"])
def test_a_plot_shows_in_a_notebook_and_keeps_hostile_names_without_a_warning(league, plot, caplog):
    figure = getattr(arena.plots, plot)(league.event("rpsls"))
    assert isinstance(figure, Figure)
    assert figure._repr_png_().startswith(b"\x89PNG")
    texts = [*figure.axes[0].get_yticklabels(), *(text for legend in figure.legends for text in legend.get_texts())]
    assert {"<script>alert(1)</script>", '_under "it\'s" $x^$'} < {text.get_text()[3:] for text in texts}
    assert [record.message for record in caplog.records if record.name == "matplotlib.font_manager"] == []


def test_a_plot_of_several_events_asks_for_one(league):
    with pytest.raises(arena.InputError, match=r'results\.event\("rpsls"\)'):
        arena.plots.standings(league)


def test_a_letter_that_no_font_has_is_spelled_out():
    assert PlotLabels({"bot": "a\U0003fffd"}).label("bot") == r"a\U0003fffd"


def test_a_large_field_names_only_its_leaders_and_its_last():
    bots = [f"b{number}" for number in range(200)]
    curves = pd.DataFrame(np.outer(np.arange(1000), np.linspace(1, -1, 200)), columns=bots)
    legend = figures.score_by_round(curves, PlotLabels.of(bots, bots)).legends[0]
    assert [text.get_text() for text in legend.get_texts()][5:] == ["6  b5", "199  b198", "200  b199", "the other 192"]
