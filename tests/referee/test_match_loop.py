from collections import Counter

import pytest
from traces import matches_of, rounds_of


def caller(write, name, call):
    """It calls otherwise only if its call is taken, so that it passes the trial for lockstep."""
    source = f"def choose(view):\n    return {call!r} if view.opponent != {call!r} else view.rules.calls[0]\n"
    return write(f"{name}.py", source)


@pytest.mark.parametrize(
    ("settings", "first", "second", "exact"),
    [  # Conway's formula, and Humble and Nishiyama's table.
        ({"game": "penney"}, "HHT", "THH", [0.25, 0, 0.75]),
        ({"game": "humble-nishiyama"}, "BRB", "BBR", [0.1161, 0.0828, 0.8011]),
    ],
)
@pytest.mark.slow
def test_played_rounds_agree_with_the_exact_odds(run, write, settings, first, second, exact):
    rounds = rounds_of(run(caller(write, "a", first), caller(write, "b", second), repetitions=100, **settings))
    tally = Counter(r.outcome for r in rounds)
    for outcome, chance in zip((1, 0, -1), exact, strict=True):
        assert tally[outcome] / 10_000 == pytest.approx(chance, abs=3.5 * (chance * (1 - chance) / 10_000) ** 0.5)


def test_each_bot_calls_first_equally_often_even_in_matches_of_odd_length(run, write):
    source = 'def choose(view):\n    return "HHH" if view.opponent is None else "THH"\n'
    rounds = rounds_of(run(write("a.py", source), write("b.py", source), game="penney", rounds=5))
    assert [r.a for r in rounds] == ["HHH", "THH"] * 5


def test_repeating_the_opponents_call_is_a_fault(run, write):
    echo = write("echo.py", 'def choose(view):\n    return view.opponent or "HTH"\n')
    faults = run(echo, "random", game="penney").faults
    assert faults[["bot", "kind", "round", "line"]].values.tolist() == [
        ["echo", "illegal move", 1, 2],
        ["echo", "illegal move", 0, 2],
    ]
    assert "repeats the opponent's call" in faults["message"][0]


@pytest.mark.parametrize("game", ["rpsls", "penney"])
def test_a_view_holds_exactly_the_match_so_far(run, write, game):
    witness = """
        def move(view):
            print(view.round, view.score, "".join(view.mine), "".join(view.theirs), sep=",")
            if view.round == 6:
                raise ValueError(f"{view.score} {view.mine} {view.theirs}")
            return view.rng.choice(view.gestures if view.game == "rpsls" else
                                   [call for call in view.rules.calls if call != view.opponent])
        choose = move
    """
    results = run(write("witness.py", witness), "random", game=game)
    for (_, rounds), message in zip(matches_of(results), results.faults["message"], strict=True):
        score = -sum(r.outcome for r in rounds)
        assert message == f"ValueError: {score} {[r.b for r in rounds]} {[r.a for r in rounds]}"


@pytest.mark.parametrize("game", ["rps", "humble-nishiyama"])
def test_a_best_of_match_stops_at_a_majority_and_replays_ties(run, game):
    results = run("random", {"bot": "random", "name": "other"}, game=game, best_of=5, repetitions=40)
    for row, rounds in matches_of(results):
        tally = Counter(r.outcome for r in rounds)
        assert tally[rounds[-1].outcome] == 3 > tally[-rounds[-1].outcome]
        assert (row.rounds, row.winner) == (len(rounds), row.bot_a if tally[1] == 3 else row.bot_b)
    assert results.matches["rounds"].max() > 5


def test_endless_ties_are_a_draw_once_the_replays_run_out(run):
    matches = run("constant", {"bot": "constant", "name": "other"}, best_of=3, max_replays=4).matches
    assert list(matches["rounds"]) == [5, 5]
    assert matches["winner"].isna().all()


def test_trusted_matches_read_loose_spellings_and_lay_a_fault_on_its_own_bot(run, write):
    source = "def move(view):\n    assert view.rng.random() > 0.01\n    return ['Rock'] if view.score else 'P'"
    bots = write("loose.py", source), "frequency"
    sandboxed, trusted = (run(*bots, rounds=40, repetitions=8, trusted=trusted) for trusted in (False, True))
    assert 0 < len(trusted.faults) < 8
    assert set(trusted.faults["bot"]) == {"loose"}
    assert trusted.matches.equals(sandboxed.matches)
