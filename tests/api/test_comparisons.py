import pytest

import arena

QUICK = {"seed": 1, "rounds": 100, "trusted": True, "progress": False}


def test_a_clear_gap_is_decided_early_whichever_bot_is_named_first():
    found = arena.compare("cycle", "markov", **QUICK)
    assert (found.winner, found.matches) == ("markov", 10)
    assert found.low < found.difference < found.high < 0
    assert str(found).startswith("markov is better than cycle head to head, by 8")


def test_equal_bots_use_up_the_budget_and_nobody_wins():
    found = arena.compare("random", "random", budget=75, **QUICK)
    assert (found.winner, found.matches, found.b) == (None, 75, "random (B)")
    assert found.low < 0 < found.high


def test_against_a_field_both_bots_meet_the_same_luck():
    found = arena.compare("frequency", "frequency", against=["random", "win-stay"], budget=40, **QUICK)
    assert (set(found.trials["opponent"]), set(found.trials["difference"])) == ({"random", "win-stay"}, {0})


def test_the_answer_does_not_depend_on_how_it_was_played(command):
    line = ["compare", "markov", "beat-last", "--against", "cycle", "--against", "random", "--rounds", 100, "--seed", 1]
    expected = arena.compare("markov", "beat-last", against=["cycle", "random"], **QUICK)
    assert command(*line, "--jobs", 2).stdout == f"{expected}\n"
    assert expected.winner == "markov"


@pytest.mark.parametrize(
    ("b", "settings", "complaint"),
    [
        ("counter-sequence", {"against": ["cycle"]}, "counter-sequence, which sits out"),
        ("cycle", {"against": ["counter-sequence"]}, "none of the opponents"),
        ("cycle", {"budget": 0}, "budget should be"),
        ("cycle", {"repetitions": 3}, 'no setting "repetitions"'),
    ],
)
def test_an_impossible_comparison_is_refused(b, settings, complaint):
    with pytest.raises(arena.InputError, match=complaint):
        arena.compare("markov", b, **QUICK | settings)


def test_a_comparison_that_forfeits_decided_names_the_fault(write):
    crasher = write("crash.py", "def move(view):\n    return ['rock'][view.round]")
    told = str(arena.compare("cycle", crasher, budget=2, rounds=5, trusted=True, progress=False))
    assert "decided 2 of them; the first was crash's, in round 1: crash.py, line 2: IndexError" in told
