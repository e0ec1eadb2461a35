import io

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text

import arena
from arena.report import figures, line_figures
from arena.report.plot_labels import PlotLabels

pytestmark = pytest.mark.filterwarnings("error")

COLUMN = {"figure.figsize": (3.4, 2.6), "font.family": "serif", "font.size": 7}
LINE_PLOTS = ["score_by_round", "evolution", "score_by_setting"]
QUICK = {"repetitions": 2, "seed": 1, "jobs": 1, "trusted": True, "progress": False, "out": False}


@pytest.fixture(scope="module")
def study():
    bots = {"cycle": "cycle", "_rock $x^$": "constant", "markov": "markov"}
    return arena.run(game="rpsls", bots=bots, conditions={"noise": [0.5, 0], "rounds": [10, 30]}, **QUICK)


def draw(plot, study, **options):
    if plot == "score_by_setting":
        return arena.plots.score_by_setting(study, "noise", rounds=30, **options)
    return getattr(arena.plots, plot)(study.event("rpsls (noise=0, rounds=30)"), **options)


def names_in(figure):
    legends = figure.findobj(Legend)
    return legends[0].get_texts() if legends else figure.axes[0].get_yticklabels()


def fan(count, name="b{}"):
    """Straight lines that spread out, and their names."""
    bots = [name.format(number) for number in range(count)]
    mean = pd.DataFrame(np.outer(np.arange(20), np.linspace(1, -1, count)), columns=bots)
    return line_figures.Curves(mean, mean - 1, mean + 2), PlotLabels.of(bots, bots, longest=19)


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
    legend = line_figures.score_by_round(
        line_figures.Curves(curves, curves, curves), PlotLabels.of(bots, bots)
    ).legends[0]
    assert [text.get_text() for text in legend.get_texts()][5:] == ["6  b5", "199  b198", "200  b199", "the other 192"]


@pytest.mark.parametrize("plot", arena.plots.__all__)
def test_a_plot_fits_a_papers_column_with_the_chosen_fonts_bots_and_labels(study, plot):
    with matplotlib.rc_context(COLUMN):
        figure = draw(plot, study, bots=["_rock $x^$", "markov"], labels={"markov": "$k=2$"})
        figure.draw_without_rendering()
        drawn = figure.get_tightbbox()
    assert tuple(figure.get_size_inches()) == (3.4, 2.6)
    assert (drawn.min >= 0).all()
    assert (drawn.max <= (3.4, 2.6)).all()
    texts = [text for text in figure.findobj(Text) if text.get_text()]
    assert {text.get_fontfamily()[0] for text in texts} == {"serif"}
    assert max(text.get_fontsize() for text in texts) == 7
    places = ["3  ", "1  "] if plot == "crosstable" else ["", ""]
    shown = [(text.get_text(), text.get_parse_math()) for text in names_in(figure)]
    assert shown == [(places[0] + "_rock $x^$", False), (places[1] + "$k=2$", True)]


@pytest.mark.parametrize("plot", LINE_PLOTS)
def test_lines_follow_the_callers_width_and_colours_and_differ_in_grey(study, plot):
    with matplotlib.rc_context({"lines.linewidth": 0.4, "axes.prop_cycle": matplotlib.cycler(color=["black"])}):
        lines = draw(plot, study).axes[0].lines[:3]
    assert {(line.get_color(), line.get_linewidth()) for line in lines} == {("black", 0.4)}
    assert len({line.get_marker() for line in lines}) == len({line.get_linestyle() for line in lines}) == 3


@pytest.mark.parametrize("plot", arena.plots.__all__)
def test_a_plot_leaves_the_rest_of_the_callers_figure_alone(study, plot):
    figure = Figure(figsize=(9, 3))
    given, other = figure.subplots(1, 2)
    before = other.get_position().bounds
    assert draw(plot, study, ax=given) is figure
    assert (other.get_position().bounds, other.has_data(), figure.gca()) == (before, False, other)
    assert (tuple(figure.get_size_inches()), figure.legends, figure.get_layout_engine()) == ((9, 3), [], None)
    assert not any(legend.get_window_extent().overlaps(other.bbox) for legend in figure.findobj(Legend))


@pytest.mark.parametrize(("count", "name"), [(3, "b{}"), (12, "{}-has-a-rather-long-name")])
@pytest.mark.parametrize("layout", ["own figure", "constrained"])
def test_a_legend_is_off_the_data_and_on_the_page(count, name, layout):
    with matplotlib.rc_context(COLUMN):
        ax = None if layout == "own figure" else Figure(layout=layout).add_subplot()
        figure = line_figures.score_by_round(*fan(count, name), ax=ax)
        figure.draw_without_rendering()
        box = figure.findobj(Legend)[0].get_window_extent()
    assert not box.overlaps(figure.axes[0].bbox)
    assert all(figure.bbox.padded(5).contains(*corner) for corner in box.corners())


@pytest.mark.parametrize(("count", "bands"), [(6, 6), (7, 0)])
def test_score_by_round_has_bands_unless_there_are_too_many_to_read(count, bands):
    drawn = line_figures.score_by_round(*fan(count)).axes[0].collections
    assert len(drawn) == bands
    for band in drawn[:1]:
        assert {y for x, y in band.get_paths()[0].vertices if x == 20} == {18, 21}


@pytest.mark.parametrize(("count", "numbered"), [(3, True), (12, False)])
def test_a_small_heat_map_has_numbers_only_if_they_fit(count, numbered):
    bots = [f"b{number}" for number in range(count)]
    means = pd.DataFrame(77.7, bots, bots)
    drawing = io.StringIO()
    with matplotlib.rc_context(COLUMN):
        figures.crosstable(means, PlotLabels.of(bots, bots), means.isna()).savefig(drawing, format="svg")
    assert ("+77.7" in drawing.getvalue()) == numbered


def test_a_gauntlets_bars_are_for_the_chosen_opponents():
    bots = ["ours", "a", "b", "c"]
    means = pd.DataFrame(np.nan, bots, bots)
    means.loc["ours", bots[1:]] = [1, 2, 3]
    means.loc[bots[1:], "ours"] = [-1, -2, -3]
    figure = figures.crosstable(means, PlotLabels.of(bots, bots), means.isna(), bots=["c", "a"])
    assert [bar.get_width() for bar in figure.axes[0].patches] == [3, 1]


@pytest.mark.parametrize("plot", arena.plots.__all__)
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bots": ["markof"]}, 'bots: .* "markof" .* did you mean "markov"'),
        ({"labels": {"markof": "M"}}, 'labels: .* "markof" .* did you mean "markov"'),
        ({"bots": "markov"}, "takes a list"),
        ({"bots": []}, "at least one"),
        ({"labels": ["M"]}, "takes a dict"),
        ({"labels": {"markov": "$x^$"}}, "mathtext for markov"),
    ],
)
def test_bad_bots_and_labels_are_refused(study, plot, options, message):
    with pytest.raises(arena.InputError, match=message):
        draw(plot, study, **options)


def test_score_by_setting_draws_the_standings_scores_and_intervals_in_the_settings_order(study):
    # The default draw margin differs with the rounds, and must not count as another setting.
    assert list(arena.plots.score_by_setting(study, "rounds", noise=0).axes[0].get_xticks()) == [10, 30]
    axes = draw("score_by_setting", study, bots=["markov"]).axes[0]
    rows = study.standings.merge(study.events, on="event").query("bot == 'markov' and rounds == 30")
    rows = rows.sort_values("noise")
    assert axes.lines[0].get_xydata().tolist() == rows[["noise", "mean_score"]].to_numpy().tolist()
    ends = [bar[:, 1].tolist() for bar in axes.collections[0].get_segments()]
    assert ends == rows[["score_low", "score_high"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("setting", "values", "ticks"),
    [
        ("game", ["rps", "penney"], ["rps", "penney"]),
        ("blind", [False, True], ["False", "True"]),
        ("heads", [0.5, [0.2, 0.8]], ["0.5", "0.2 to 0.8"]),
    ],
)
def test_a_setting_that_is_not_a_number_is_drawn_as_categories(setting, values, ticks):
    game = {} if setting == "game" else {"game": "penney"}
    results = arena.run(bots=["random", "frequency"], conditions={setting: values}, rounds=5, **game, **QUICK)
    axes = arena.plots.score_by_setting(results, setting).axes[0]
    assert [text.get_text() for text in axes.get_xticklabels()] == ticks
    assert axes.lines[0].get_linestyle() == "None"


@pytest.mark.parametrize(
    ("setting", "fixed", "message"),
    [
        ("noise", {}, r'differ in rounds as well as in noise; .*"noise", rounds=10\)'),
        ("nois", {}, 'did you mean "noise"'),
        ("noise", {"round": 10}, 'did you mean "rounds"'),
        ("noise", {"rounds": 20}, "no event has rounds=20; choose one of 10, 30"),
        ("noise", {"rounds": [10, 30]}, "choose one of 10, 30"),
        ("game", {}, "game doesn't vary"),
    ],
)
def test_score_by_setting_refuses_what_it_cannot_show(study, setting, fixed, message):
    with pytest.raises(arena.InputError, match=message):
        arena.plots.score_by_setting(study, setting, **fixed)
