from contextlib import closing
from itertools import combinations

import numpy as np
import pytest
import warm
from traces import eventually
from visitors import always, check_all, enter, own_settings, play_night, practise

import arena
from arena.games import built_in
from arena.games.match import MatchRules
from arena.league.practice import ranking, store
from arena.league.practice.runner import Practice
from arena.league.practice.store import practice_of
from arena.records import Ranking
from arena.schedules.tally import outcomes_of
from arena.tournament.workers import Workers

RULES = MatchRules.fixed(built_in("rps"), 100)


def table(site):
    return site.get("/api/v1/practice").json()


def test_a_settled_table_ranks_as_the_night_does_and_has_another_seed(site, league, organiser):
    league.commands.arrange("", None, own_settings(game="rpsls", rounds=10, repetitions=2, bots=["constant"]))
    enter(league, Ada="paper", Bo="rock", Cy="spock", Di="paper", Ed="lizard")
    seed = practise(league)
    told = table(site)
    play_night(league)
    results = arena.load(league.nights.current().folder)
    assert (told["settled"], seed == results.seed) == (True, False)
    assert {line["bot"]: (line["rank"], line["mean_score"]) for line in told["standings"]} == {
        row.bot: (row.rank, pytest.approx(row.mean_score)) for row in results.standings.itertuples()
    }


def test_a_new_version_replays_only_its_own_pairings_and_a_failed_one_none(league, organiser, monkeypatch):
    enter(league, Ada="paper", Bo="rock")
    practise(league)
    played = []
    monkeypatch.setattr(
        store.PracticeWriter, "add", lambda s, r, add=store.PracticeWriter.add: (played.append(r), add(s, r))
    )
    for gesture, pairings in (("fish", 0), ("scissors", 4)):
        league.commands.submit(1, "bot.py", always(gesture).encode())
        check_all(league)
        practise(league)
        assert ["Ada" in (result.bot_a, result.bot_b) for result in played] == [True] * pairings
    practice = practice_of(league.nights.current(), league.people.policy)
    assert [line.version for line in practice.history("Ada")] == [3, 1]
    assert practice.outcomes("Ada")["Ada", "Bo"]["Ada"].mean_score == -10


def test_the_table_is_not_settled_while_house_bots_have_yet_to_meet(site, league, organiser):
    enter(league, Ada="paper")
    with Workers(1) as workers, closing(Practice(league.database, league.nights.current(), workers)) as practice:
        seen = set()
        while practice.step():
            practice._publish()
            seen.add((len((told := table(site))["standings"]), told["settled"]))
    assert (1, False) in seen
    assert [lines for lines, settled in seen if settled] == [4]


def test_a_bot_gains_nothing_from_having_met_the_weak_ones_first():
    """Bot n beats bot m by n - m. Bot 10 has met only the eight weakest, and bot 11 only the eight strongest."""
    met = {10: range(8), 11: range(12, 20)}
    pairs = [(a, b) for a in range(20) for b in range(a) if b in met.get(a, [b]) and a in met.get(b, [a])]
    outcomes = outcomes_of((f"{b:02}", f"{a:02}", b - a, -1, None, None) for a, b in pairs)
    lines = ranking.standings({f"{n:02}": 1 for n in range(20)}, outcomes, Ranking(by="score"), RULES)
    assert [line.rank for line in lines] == list(range(20, 0, -1))
    assert np.allclose([line.mean_score for line in lines], [(20 * n - 190) / 19 for n in range(20)], atol=0.05)
    assert not any(line.settled for line in lines)


@pytest.mark.parametrize("by", ["points", "score"])
def test_a_settled_table_has_the_rank_ranges_that_a_night_with_those_matches_has(run, by):
    bots = ["constant", "copycat", "cycle", "frequency", "markov", "random", "win-stay"]
    results = run(*bots, game="rps", rounds=100, repetitions=5, rank_by=by, trusted=True)
    lines = ranking.standings(dict.fromkeys(bots, 1), results._outcomes, Ranking(by=by), RULES)
    night = {row.bot: (row.rank_low, row.rank_high) for row in results.standings.itertuples()}
    assert {line.bot: (line.rank_low, line.rank_high) for line in lines} == night


@pytest.mark.parametrize("by", ["points", "score"])
@pytest.mark.parametrize(("matches", "share_played"), [(1, 1), (5, 1), (5, 0.5)])
def test_equal_bots_are_seldom_told_apart_however_many_there_are(by, matches, share_played):
    rng = np.random.default_rng(1)
    bots = [f"{n:02}" for n in range(30)]
    lines = []
    for _ in range(10):
        pairs = [pair for pair in combinations(bots, 2) if rng.random() < share_played]
        scores = [(a, b, round(rng.normal(0, 8))) for a, b in pairs * matches]
        outcomes = outcomes_of((a, b, score, RULES.verdict(score), None, None) for a, b, score in scores)
        lines += ranking.standings(dict.fromkeys(bots, 1), outcomes, Ranking(by=by), RULES)
    assert np.mean([(line.rank_low, line.rank_high) == (1, line.ranked) for line in lines]) >= 0.95


def test_marks_so_far_are_shown_only_if_the_organiser_wishes(site, league, organiser):
    (ada,) = enter(league, Ada="paper")
    practise(league)
    assert "Marks so far" not in site.get(f"/s/{ada}").text
    organiser.fill_in("/assignment", "/rubric", choice="classic")
    organiser.fill_in("/assignment", "/practice", marks="night")
    practise(league)
    assert "Marks so far" in site.get(f"/s/{ada}").text
    organiser.fill_in("/assignment", "/practice", wanted=None)
    assert (table(site)["enabled"], table(site)["standings"]) == (False, [])
    assert "Marks so far" not in site.get(f"/s/{ada}").text


def test_a_new_version_shows_the_earlier_marks_until_it_has_its_own_and_then_the_change(site, league, organiser):
    (ada,) = enter(league, Ada="paper")
    rubric = 'credit = "smooth"\nmatches = 20\nopponents = ["constant"]'
    organiser.fill_in("/assignment", "/rubric", files={"files": ("rubric.toml", rubric)})
    organiser.fill_in("/assignment", "/practice", marks="night")
    practise(league)
    assert "Marks so far: 100 of 100" in site.get(f"/s/{ada}").text
    league.commands.submit(1, "bot.py", always("scissors").encode())
    check_all(league)
    meanwhile = site.get(f"/s/{ada}").text
    assert ("Marks so far: 100 of 100" in meanwhile, "for your last version" in meanwhile) == (True, True)
    practise(league)
    assert "60.0 since your last version" in site.get(f"/s/{ada}").text


def test_a_bot_for_another_game_is_pointed_to_the_new_starter(league, organiser):
    enter(league, Ada="paper")
    organiser.choose(game="penney")
    league.commands.submit(1, "bot.py", always("rock").encode())
    check_all(league)
    assert "Starter gives a bot for tonight's" in league.versions.of(1)[0].summary


@pytest.mark.slow
def test_practice_begins_again_if_its_file_is_damaged_and_goes_on_after_kill_9(league, organiser, serve):
    enter(league, Ada="rock", Bo="paper", Cy="spock")
    (file := store.file_of(league.nights.current())).parent.mkdir()
    file.write_bytes(b"damaged" * 1000)
    server = serve(practice=True)
    assert eventually(lambda: table(server.client)["standings"])
    server.process.kill()
    server.process.wait()
    server = serve(practice=True)
    assert eventually(lambda: table(server.client)["settled"])
    assert len(table(server.client)["standings"]) == 6


@pytest.mark.parametrize("step", ["discard", "undo_next", "carry_over"])
def test_an_undo_that_is_killed_before_it_commits_changes_nothing(league, organiser, step):
    enter(league, Ada="paper", Bo="rock")
    league.database.rows("UPDATE nights SET state = 'finished'")
    if step != "discard":
        league.commands.open_next(carry_over=step == "undo_next")

    def state():
        return [league.database.rows(f"SELECT * FROM {name}") for name in ("nights", "versions")]

    def undo(in_transaction):
        """The process kills itself as its outermost transaction is about to end."""
        return warm.python(f"""
import contextlib, os, pathlib
from arena.league.league import Database, League, ServerOptions
league, real, depth = League(Database(pathlib.Path("data")), ServerOptions("")), Database.transaction, []
@contextlib.contextmanager
def transaction(self):
    with real(self):
        depth.append(1)
        yield
        depth.pop()
        if not depth and {in_transaction}:
            os.kill(os.getpid(), 9)
Database.transaction = transaction
league.commands.{step}()""")

    before = state()
    assert (undo(True).returncode, state()) == (-9, before)
    assert (undo(False).returncode, state() != before) == (0, True)
