import numpy as np
import pandas as pd
import pytest
from open_spiel.python.egt import alpharank

import arena
from arena import InputError


def table(rows):
    names = list("abcdefgh"[: len(rows)])
    return pd.DataFrame(rows, names, names, dtype=float)


def random_table(seed, size, scale):
    upper = np.triu(np.random.default_rng(seed).normal(0, scale, (size, size)), 1)
    return upper - upper.T


@pytest.mark.parametrize(
    "rows",
    [
        [[0, -0.5, 1], [0.5, 0, -0.1], [-1, 0.1, 0]],
        [[0, 0, 3], [0, 0, 1], [-3, -1, 0]],
        random_table(1, 6, 0.002),
        random_table(2, 8, 0.03),
    ],
)
@pytest.mark.filterwarnings("ignore:overflow:RuntimeWarning:open_spiel")
def test_alpha_rank_agrees_with_openspiel(rows):
    expected = alpharank.compute([np.array(rows, float)])[2]
    assert arena.metrics(table(rows)).set_index("bot")["alpha_rank"].sort_index().tolist() == pytest.approx(
        expected, abs=1e-6
    )


@pytest.mark.parametrize(("mutants", "selection"), [(1, 0.3), (3, 0.1), (2, 0)])
def test_moran_fixation_agrees_with_the_closed_form_for_two_types(mutants, selection):
    """Nowak (2006), chapter 6. In a zero-sum table the ratio of the two fitnesses is the same for every mix."""
    size, runs, ratio = 10, 20_000, np.exp(selection * 10 / 9)
    exact = (1 - ratio**-mutants) / (1 - ratio**-size) if selection else mutants / size
    settings = {"start": {"a": mutants, "b": size - mutants}, "size": size, "runs": runs, "selection": selection}
    history = arena.evolve(table([[0, 40], [-40, 0]]), "moran", **settings)
    assert history.attrs["fixation"]["a"] == pytest.approx(exact, abs=3 * np.sqrt(exact * (1 - exact) / runs))
    assert history["a"].iloc[[0, -1]].tolist() == pytest.approx([mutants / size, history.attrs["fixation"]["a"]])


def test_the_replicator_follows_the_logistic_curve_and_an_absent_bot_stays_absent():
    history = arena.evolve(table([[0, 5, -5], [-5, 0, -5], [5, 5, 0]]), start={"a": 1, "b": 99}, generations=20)
    assert history["a"].tolist() == pytest.approx(1 / (1 + 99 * np.exp(-0.5 * np.arange(21))), abs=1e-5)
    assert history["c"].max() == 0


def test_hawks_and_doves_settle_where_theory_says():
    assert arena.evolve(table([[-2, 2], [0, 1]]))["a"].iloc[-1] == pytest.approx(1 / 3, abs=1e-3)


@pytest.mark.parametrize("method", ["replicator", "moran"])
def test_mutation_brings_in_a_bot_that_was_absent(method):
    history = arena.evolve(table([[0, 1], [-1, 0]]), method, start=[0, 1], mutation=0.02, generations=50)
    assert history["a"].iloc[-1] == pytest.approx(0.98, abs=0.015)


def test_results_give_their_own_evolution_and_intervals_for_alpha_rank(run):
    results = run("constant", "cycle", "markov", rounds=100, repetitions=4, trusted=True)
    assert np.allclose(arena.evolve(results), results.evolution)
    assert arena.metrics(results.folder).iloc[0][["bot", "alpha_rank", "alpha_low"]].tolist() == ["markov", 1, 1]
    with pytest.raises(InputError, match="every pair"):
        arena.evolve(run("constant", "cycle", "markov", gauntlet="markov", rounds=5, trusted=True))


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"method": "wright"}, "method should be"),
        ({"start": {"z": 1}}, 'start names "z"'),
        ({"start": [1, -1]}, "start should give"),
        ({"mutation": 2}, "mutation should be"),
        ({"method": "moran", "size": 10_000, "generations": 10_000}, "would take minutes"),
    ],
)
def test_a_mistaken_evolution_is_refused(mistake, cause):
    with pytest.raises(InputError, match=cause):
        arena.evolve(table([[0, 1], [-1, 0]]), **mistake)
