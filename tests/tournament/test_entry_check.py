import pytest

UNSTARTABLE = {
    "typo": ("def move(view)\n    return 'rock'", "typo.py, line 1: SyntaxError"),
    "raises": ("x = 1\ny = x / 0\ndef move(view): return 'rock'", "raises.py, line 2: ZeroDivisionError"),
    "needy": ("import no_such_package\ndef move(view): return 'rock'", 'line 1: needs "no_such_package"'),
    "chatty": ("def move(view): return 'rock'\nname = input()", "line 2: called input()"),
    "fussy": ("class A:\n  def __init__(self, n): pass\n  def move(self, view): return 'rock'", "can't call A()"),
}


def test_a_bot_that_cannot_start_is_rejected_and_hands_nobody_points(run, write):
    for name, (source, _) in UNSTARTABLE.items():
        write(f"class/{name}.py", source)
    with pytest.warns(UserWarning, match="rejected"):
        results = run("class", "cycle", "random", rounds=10)
    reasons = dict(zip(results.rejected["bot"], results.rejected["reason"], strict=True))
    assert {name: expected in reasons[name] for name, (_, expected) in UNSTARTABLE.items()} == dict.fromkeys(
        UNSTARTABLE, True
    )
    assert results.standings.equals(run("cycle", "random", rounds=10).standings)


def test_an_event_that_too_few_can_play_is_skipped(run):
    with pytest.warns(UserWarning, match="it is skipped"):
        assert run("cycle", "random", game=None, rounds=5).event_names == ("rpsls",)


def test_a_gauntlet_plays_only_the_challengers_pairings(run):
    matches = run("cycle", "random", "copycat", gauntlet="markov", rounds=5, repetitions=1).matches
    assert matches[["bot_a", "bot_b"]].values.tolist() == [
        ["copycat", "markov"],
        ["cycle", "markov"],
        ["markov", "random"],
    ]


def test_one_students_random_py_is_not_what_the_others_import(run, write):
    write("class/random.py", "def move(view):\n    return 'rock'")
    write("class/dice.py", "import random\ndef move(view):\n    return random.choice(view.gestures)")
    results = run("class", rounds=5)
    assert (set(results.standings["bot"]), len(results.faults)) == ({"dice", "random"}, 0)


def test_a_breakpoint_in_the_sandbox_points_to_trusted_play(run, write):
    fault = run(write("mine.py", "def move(view):\n    breakpoint()\n    return 'rock'"), "cycle").faults.iloc[0]
    assert (fault["line"], "--trusted" in fault["message"]) == (2, True)
