import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import arena
from arena import InputError
from arena.report import html_page

CUP = """
rounds = 40
repetitions = 2
game = "rpsls"

[[event]]
name = "league"
schedule = "Swiss"
bots = ["constant", "copycat", "cycle", "frequency", "markov", "random", "win-stay"]

[[event]]
name = "final"
schedule = "knockout"
seeding = "league"
top = 3
"""


def files(folder):
    return [Path(folder, name).read_bytes() for name in ("standings.csv", "matches.csv", "bouts.csv")]


@pytest.mark.usefixtures("blank_pictures")
def test_a_knockout_takes_the_leaders_of_the_event_that_seeds_it(run, write):
    results = run(tournament=write("cup.toml", CUP), trusted=True)
    league, final = results.event("league").standings, results.event("final")
    first, second, third = league["bot"][:3]
    assert final.bouts[["bot", "opponent"]].fillna("bye").to_numpy().tolist()[:2] == [[first, "bye"], [second, third]]
    assert list(final.standings["rank"]) == [1, 2, 3]
    assert final.standings["bot"][0] == final.bouts["through"].iloc[-1]
    assert (league["points"] == 3 * league["wins"] + league["draws"] + 2 * league["byes"]).all()
    assert league["rank_low"].isna().all()
    assert html_page.render(results).count("<h3>Stage by stage</h3>") == 2


@pytest.mark.parametrize("kept", [0, 2, 4, 9, 10])
def test_a_run_cut_off_at_any_stage_resumes_to_the_same_bytes(run, write, kept):
    whole = files(run(tournament=write("cup.toml", CUP), trusted=True, out="out").folder)
    with closing(sqlite3.connect("out/arena.db")) as database, database:
        for table, key in (("moves", "fixture"), ("matches", "fixture"), ("fixtures", "id")):
            database.execute(f"DELETE FROM {table} WHERE {key} > ?", (kept,))
        for event, begun in (("league", min(kept // 3 + 1, 3)), ("final", kept - 8)):
            for _ in range(3):
                trim = "UPDATE charts SET chart = json_remove(chart, '$.stages[#-1]') WHERE event = ? AND "
                database.execute(trim + "json_array_length(chart, '$.stages') > ?", (event, begun))
        database.execute("DELETE FROM charts WHERE json_array_length(chart, '$.stages') = 0")
    for table in Path("out").glob("*.csv"):
        table.unlink()
    assert not (unfinished := arena.load("out")).finished
    assert len(unfinished.matches) == 2 * kept
    assert files(run(tournament="cup.toml", trusted=True, out="out").folder) == whole


def test_without_a_seeding_the_bots_are_seeded_as_listed(run):
    results = run("random", "markov", "constant", schedule="knockout", rounds=50, trusted=True)
    assert list(results.bouts["bot"][:2]) == ["random", "markov"]


def test_a_gauntlet_sets_aside_the_files_schedules(run, write):
    results = run("cycle", "random", tournament=write("cup.toml", CUP), gauntlet="markov", trusted=True)
    assert results.bouts.empty
    assert (results.matches[["bot_a", "bot_b"]] == "markov").any(axis=1).all()


def test_a_flags_schedule_leaves_a_seeded_final_a_knockout(run, write):
    results = run(tournament=write("cup.toml", CUP), schedule="round-robin", trusted=True)
    assert (len(results.event("league").matches), len(results.event("final").bouts)) == (42, 3)


def test_a_swiss_longer_than_half_the_field_is_shortened_with_a_warning(run):
    with pytest.warns(UserWarning, match="has 2 stages, half its field"):
        run("random", "markov", "constant", "cycle", schedule="swiss", stages=3, rounds=5, trusted=True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"stages": 3}, 'stages is a setting of schedule = "swiss"'),
        ({"schedule": "swiss", "top": 4}, 'top is a setting of schedule = "knockout"'),
        ({"schedule": "knockout", "seeding": "rpsls"}, "must name an earlier event"),
        ({"schedule": "swiss", "gauntlet": "cycle"}, "gauntlet can't be set together with schedule"),
        ({"schedule": "ladder"}, "should be 'round-robin', 'swiss' or 'knockout'"),
    ],
)
def test_a_mistaken_schedule_is_refused(run, settings, message):
    with pytest.raises(InputError, match=message):
        run("random", "cycle", **settings)
