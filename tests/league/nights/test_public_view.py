"""What viewers share, and for how long."""

import json

from visitors import enter

import arena
from arena.league.nights import rank_intervals
from arena.league.nights.live_results import LiveResults


def public(league):
    return league.public.night(league.nights.current())


def test_a_new_entry_shows_within_half_a_second(league, clock):
    assert public(league).entered == 0
    enter(league, Ada="rock")
    clock.advance(0.4)
    assert public(league).entered == 0
    clock.advance(0.2)
    assert public(league).entered == 1


def test_a_new_state_a_newcomer_and_pseudonyms_show_at_once(league):
    assert (public(league).state, league.public.names()) == ("open", {})
    enter(league, Ada="rock")
    league.commands.freeze()
    assert (public(league).state, league.public.names()) == ("freezing", {"Ada": "Ada"})
    league.commands.set_policy(pseudonyms=True, best_nights=None)
    assert league.public.names() == {"Ada": league.people.student(1).pseudonym}


def test_a_deadline_closes_the_night_at_the_end_of_its_minute(league, clock):
    deadline = (clock.now() // 60 + 1) * 60
    league.commands.arrange("", deadline, league.nights.current().settings)
    clock.advance(deadline + 59.8 - clock.now())
    assert public(league).accepting
    clock.advance(0.3)
    assert not public(league).accepting


def test_rank_intervals_go_to_the_right_bots_whatever_became_of_the_files(run):
    folder = run("constant", "cycle", "random", "frequency", rounds=20, repetitions=4, trusted=True).folder
    expected = {row.bot: (row.rank_low, row.rank_high) for row in arena.load(folder).standings.itertuples()}
    assert len(set(expected.values())) > 1
    heading, *rows = (folder / "standings.csv").read_text().splitlines()
    (folder / "standings.csv").write_text("\n".join([heading, *reversed(rows)]))
    from_another_release = json.dumps({"0.0.1": {"rpsls": dict.fromkeys(expected, (1, 1))}})
    for saved in (from_another_release, "damaged"):
        (folder / rank_intervals.FILE).write_text(saved)
        for _ in ("worked out", "read back"):
            assert LiveResults(folder).progress(ended=True).boards[0].ranks == expected
