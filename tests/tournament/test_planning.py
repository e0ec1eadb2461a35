import re
from pathlib import Path

import pytest

from arena import InputError
from arena.tournament.planning import propose
from arena.tournament.settings import Settings
from arena.tournament.settings_files import read_tournament, ready_made_tournaments

LEAGUE = """
rounds = 30
bots = ["cycle", { bot = "markov", params = { order = 1 } }, { bot = "markov", name = "Zoë", params = { order = 3 } }]
[[event]]
game = "rpsls"
[[event]]
game = "humble-nishiyama"
length = 4
rounds = 7
"""


def planned(file="league.toml", **flags):
    return propose(read_tournament(file), Settings(seed="1", **flags), False)


def test_flags_override_an_event_which_overrides_the_tournament(write):
    write("league.toml", LEAGUE)
    assert [event.rules.rounds for event in planned().events] == [30, 7]
    assert [event.rules.rounds for event in planned(rounds=9).events] == [9, 9]
    assert [event.rules.best_of for event in planned(best_of=3).events] == [3, 3]
    assert [event.rules.game.length for event in planned(game="humble-nishiyama").events] == [4]
    assert planned().events[0].field == ("Zoë", "cycle", "markov(order=1)")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_as_windows_saves_it_reads_like_a_clean_one(write, encoding):
    Path("league.toml").write_bytes(LEAGUE.replace("\n", "\r\n\r\n").replace("rounds", "Rounds").encode(encoding))
    assert planned().events == planned(write("clean.toml", LEAGUE)).events


def test_paths_in_a_file_are_relative_to_it(write):
    write("club/mine.py", "def move(view): return 'a'")
    write("club/abc.txt", "A beats B.\n\nB beats C  # note\nc;beats;a\n")
    (event,) = planned(write("club/t.toml", 'game = "abc.txt"\nbots = ["mine.py", "cycle"]')).events
    assert (event.name, event.rules.game.gestures, event.field) == ("abc", ("a", "b", "c"), ("cycle", "mine"))


@pytest.mark.parametrize("name", ready_made_tournaments())
def test_every_ready_made_tournament_plays(run, name):
    results = run(tournament=name, rounds=3, repetitions=1, gauntlet="random", trusted=True)
    assert len(results.matches) >= 2
    assert results.faults.empty


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[[event]]\nrepetition = 3", 'league.toml: unknown key "repetition" in event 1; did you mean "repetitions"?'),
        ('[[events]]\ngame = "rps"', 'did you mean "event"?'),
        ("[[event]]\nrounds = -5", "rounds in event 1 should be greater than or equal to 1, not -5"),
        ("[[event]]\nseed = 1", "is for the whole tournament"),
        ("rounds = true", "rounds should be a number"),
        ('rounds = "many"', "rounds should be a valid integer, not 'many'"),
        ("rounds = 99999999", "less than or equal to 1000000"),
        ("move_time = nan", "move_time should be a finite number"),
        ("best_of = 4", "odd number"),
        ('game = "rps"\nbest_of = 3\nrounds = 5', "rounds can't be set together with best_of"),
        ('game = "rps"\nlength = 4', "length is a setting of the Penney games"),
        ('game = "penney"\nlength = 11', "length must be from 2 to 10"),
        ('game = "penney"\nscoring = "cards"', 'penney has no scoring "cards"'),
        ('game = "rpslz"', 'unknown game "rpslz"; did you mean "rpsls"?'),
        ('game = "rps"\nbots = ["markof"]', 'unknown bot "markof"; did you mean "markov"?'),
        ('game = "rps"\nbots = [{ name = "x" }]', '"bot" is missing in bot 1'),
        ('game = "rps"\nbots = ["cycle"]', "needs at least two bots"),
        ('game = "rps"\nbots = []', "needs at least two bots"),
        ('game = "rps"\nbots = ["cycle", { bot = "markov", params = { ordr = 1 } }]', 'did you mean "order"?'),
        ('game = "penney"\ngauntlet = "markov"', "markov, which sits out"),
        ('[[event]]\ngame = "rps"\n[[event]]\ngame = "rps"', 'two events are called "rps"'),
        ("trusted = true", "can't switch the sandbox off"),
        ("game = rps", "not valid TOML"),
        ("", "has no game"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(run, write, text, complaint):
    with pytest.raises(InputError, match=re.escape(complaint)):
        run(tournament=write("league.toml", text))
    assert not Path("results").exists()
