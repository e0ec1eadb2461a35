from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.analysis.cycles import cycles
from arena.games.equilibrium import maximum_entropy_nash

LONG = "bot,opponent,mean_score\na,b,30.5\nb,a,-30.5\na,zoë,-6\nzoë,a,6\nb,zoë,12\nzoë,b,-12\n"
CIRCLE = np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]], float)


def test_return_exploitability_and_nash_match_a_hand_calculation(write):
    a = arena.metrics(write("t.csv", LONG)).set_index("bot").loc["a"]
    # In a circle of three, each bot's weight is in proportion to the margin between the other two.
    assert list(a)[:5] == pytest.approx([24.5 / 3, 6, 24.5 / 3 - 6, 12 / 48.5, 0])


@pytest.mark.parametrize(
    "saved",
    [
        LONG.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("cp1252"),
        ("Week 3\n\n" + LONG.replace("bot,opponent,mean_score", "Bot,Opponent,Mean score") + ",,\n").encode(
            "utf-8-sig"
        ),
        LONG.replace(",", "\t").encode("utf-16"),
        ",a,b,zoë\na,,30.5,-6\nb,,,12\nzoë,,,\n".encode(),
        ",a,b,zoë,\na,-,30.5,\u22126\nb,,,12\nzoë\n".encode(),
        LONG.replace("score", "score,").replace("12\n", "12,a note\n").encode(),
    ],
)
def test_a_cross_table_as_a_spreadsheet_saves_it_reads_like_a_clean_one(write, saved):
    Path("saved.csv").write_bytes(saved)
    clean = arena.metrics(write("t.csv", LONG))
    assert arena.metrics("saved.csv").equals(clean)
    assert arena.metrics(pd.read_csv("t.csv")).equals(clean)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (LONG + "a,b,1", "line 8 gives a against b a second"),
        (LONG.replace("12", "lots"), 'line 6 has "lots"'),
        (LONG.replace("zoë,b", "zoe,b"), 'no score for "zoe" against "a"; did you mean "zoë"'),
        ('bot,opponent,mean_score\na,b,"1,000"', "decimals or thousands"),
        (LONG.replace("a,b,30.5", "\na,b,30,5"), "line 3 should have a bot, an opponent and a score"),
        (",a,b\na,,x\nb,y,", 'line 2 has "x"'),
        (LONG.replace("a,b,30.5", 'a,"b,30.5'), "t.csv, line 2: a quote"),
        ("x,y\n1,2", "needs the columns"),
    ],
)
def test_a_bad_cross_table_is_refused_with_its_line(write, text, complaint):
    with pytest.raises(arena.InputError, match=complaint):
        arena.metrics(write("t.csv", text))


@given(st.integers(0, 10**6), st.integers(2, 8), st.sampled_from([2, 50]))
def test_nothing_beats_the_nash_mixture_and_a_clone_moves_no_average(seed, size, spread):
    upper = np.triu(np.random.default_rng(seed).integers(1 - spread, spread, (size, size)), 1).astype(float)
    payoffs, cloned = upper - upper.T, [*range(size), 0, 0]
    averages = payoffs @ maximum_entropy_nash(payoffs)
    assert averages.max() < 1e-6
    larger = payoffs[np.ix_(cloned, cloned)]
    assert (larger @ maximum_entropy_nash(larger))[:size] == pytest.approx(averages, abs=1e-5)


def test_among_many_equilibria_the_most_even_is_chosen():
    # A circle and a bot level with all of it: any blend of the two is an equilibrium.
    assert maximum_entropy_nash(np.pad(CIRCLE, (0, 1))) == pytest.approx([0.25] * 4, abs=1e-5)


def test_evolution_follows_the_logistic_curve_when_one_bot_beats_the_other():
    shares = arena.evolve(pd.DataFrame([[np.nan, 8], [-8, np.nan]], list("ab"), list("ab")))
    assert shares["a"][[0, 2, 6]].tolist() == pytest.approx(1 / (1 + np.exp([0, -1, -3])), abs=1e-5)


def test_cycles_of_three_and_longer_are_found_strongest_first():
    links = [
        ("a", "b", 5),
        ("b", "c", 9),
        ("c", "a", 7),
        ("w", "x", 8),
        ("x", "y", 8),
        ("y", "z", 8),
        ("z", "w", 6),
        ("a", "w", 99),
    ]
    wins = pd.DataFrame(links, columns=["winner", "loser", "margin"]).assign(distorted=lambda t: t["winner"] == "b")
    assert cycles(wins).values.tolist() == [[tuple("wxyz"), 6, False], [tuple("abc"), 5, True]]
