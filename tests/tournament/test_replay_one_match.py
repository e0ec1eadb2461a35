import pytest

from arena.errors import InputError
from arena.store import Reader
from arena.tournament.replay_one_match import find


@pytest.mark.parametrize(
    ("bots", "event", "repetition", "cause"),
    [
        (["cycle", "random"], "rpsl", 0, 'no event "rpsl"; did you mean "rpsls"'),
        (["cycel", "random"], None, 0, 'no bot called "cycel" played; did you mean "cycle"'),
        (["cycle", "cycle"], None, 0, "no match between cycle and cycle"),
        (["cycle"], None, 0, "name the two bots"),
        (["cycle", "random"], None, 2, "they run from 0 to 1"),
    ],
)
def test_a_match_that_was_never_played_is_refused_with_the_cause(run, bots, event, repetition, cause):
    results = run("constant", "cycle", "random", rounds=5, trusted=True)
    with pytest.raises(InputError, match=cause):
        find(Reader(results.folder), bots, event, repetition)
