import itertools

import numpy as np
import pytest
from scipy import special

import arena
from arena.analysis.event_scores import EventScores
from arena.errors import InputError
from arena.seasons import output
from arena.seasons.identities import find_competitors, names
from arena.seasons.night import NightEntry, SeasonNight
from arena.seasons.page_rows import page_rows, with_public_names
from arena.seasons.ratings import RatingEstimate, update_ratings
from arena.seasons.standings import season

CUP = """
game = "rpsls"
bots = ["class"]
repetitions = 1
draw_margin = 0

[[event]]
name = "league"
rounds = 10

[[event]]
name = "final"
rounds = 12
schedule = "knockout"
seeding = "league"
top = 4
"""


@pytest.fixture
def night(write, run):
    """A night on which a bot beats every bot of a lower level. A level of None is a broken file."""
    numbers = itertools.count()

    def night(*house, **levels):
        folder = f"bots{next(numbers)}"
        for name, level in levels.items():
            source = f"def move(view):\n    return 'paper' if view.round < {level} else 'rock'\n"
            write(f"{folder}/{name}.py", "def move(" if level is None else source)
        bots = [*house, folder] if levels else house
        return run(*bots, rounds=10, draw_margin=0, trusted=True)

    return night


def rows(table, *columns):
    return table[list(columns)].astype(object).where(table.notna(), None).values.tolist()


def test_default_points_run_evenly_from_100_to_10_and_a_shared_place_shares_them(night):
    table = season({"one": night(a=4, b=2, c=2, d=1), "two": night(a=1, b=2, c=3)}).standings
    # The first night pays 100, (70 + 40) / 2 twice and 10; the second 10, 55 and 100.
    assert rows(table, "rank", "bot", "points", "nights") == [
        [1, "c", 155, 2],
        [2, "a", 110, 2],
        [3, "b", 110, 2],
        [4, "d", 10, 1],
    ]


def test_bots_level_on_points_and_places_share_a_rank(night):
    table = season({"one": night(a=3, b=2, c=1), "two": night(a=2, b=3, c=1)}, points=[5, 2]).standings
    assert rows(table, "rank", "bot", "points") == [[1, "a", 7], [1, "b", 7], [3, "c", 0]]


def test_only_the_best_nights_count(night):
    won, lost = night(a=2, b=1), night(a=1, b=2)
    result = season({"one": won, "two": lost, "three": won}, best=2)
    assert rows(result.standings, "bot", "points", "nights") == [["a", 200, 3], ["b", 110, 3]]
    assert list(result.history["counted"]) == [True, False, True, True, True, False]


@pytest.mark.filterwarnings("ignore:rejected")
def test_not_having_joined_coming_last_a_broken_bot_and_staying_away_are_told_apart(night):
    without = night(a=3, b=2)
    nights = {"1": without, "2": night(a=3, b=2, c=1), "3": night(a=3, b=2, c=None), "4": without}
    history = season(nights).history.query("bot == 'c'")
    assert rows(history, "status", "place", "points", "counted") == [
        ["not joined", None, 0, False],
        ["played", 3, 10, True],
        ["rejected", None, 0, False],
        ["missed", None, 0, False],
    ]
    before, played, *after = rows(history, "rating", "rating_low", "rating_high")
    assert before == [None] * 3
    assert after == [played] * 2


def test_house_bots_are_placed_only_on_a_night_with_nobody_else(night):
    assert rows(season({"one": night("constant", a=0, b=9)}).standings, "bot", "points") == [["b", 100], ["a", 10]]
    assert sorted(season({"one": night("constant", "cycle")}).standings["bot"]) == ["constant", "cycle"]


def test_the_bots_that_take_no_place_are_named(night, capsys):
    results = night("constant", "puzzle-moody", best=9, second=5, other=0)
    output.show(season({"one": results}, ids={"best": "1", "second": "1"}))
    shown = " ".join(capsys.readouterr().out.split())
    assert "took no places: constant, puzzle-moody." in shown
    assert "second is left out of one" in shown


def test_a_plugins_bots_take_places_under_their_own_names(night, write, tmp_path, monkeypatch):
    write("site/birds.py", "import arena\n@arena.hookimpl\ndef arena_bots():\n    return {'owl': 'owl_bot'}")
    write("site/owl_bot.py", "def move(view):\n    return 'paper'")
    write("site/birds-1.dist-info/METADATA", "Name: birds\nVersion: 1\n")
    write("site/birds-1.dist-info/entry_points.txt", "[arena]\nbirds = birds\n")
    monkeypatch.syspath_prepend(tmp_path / "site")
    result = season({"one": night("birds", "constant"), "two": night("birds", "constant", ada=0)})
    assert rows(result.standings, "bot", "points") == [["owl", 200], ["ada", 10]]
    assert [row.bot for row in with_public_names(page_rows(result), {})] == ["owl", "Someone"]


def test_a_student_keeps_their_record_under_a_new_name(night):
    first = night(smithann_007_1_bot=2, lee_8_2_bot=1)
    second = night(jonesann_007_3_bot=2, lee_9_4_bot=1)
    assert rows(season({"one": first, "two": second}).standings, "bot", "student_id", "points") == [
        ["jonesann", "007", 200],
        ["lee (8)", "8", 10],
        ["lee (9)", "9", 10],
    ]


MOODLE = "Ann_1_assignsubmission_file/bot.py"


@pytest.mark.parametrize(
    ("nights", "expected"),
    [
        ([[("ann", "", "")], [("ann", "1", "")]], {"ann": [0, 1]}),
        ([[("Ann", "1", MOODLE)], [("Ann", "52", MOODLE)], [("Ann", "007", "")]], {"Ann": [0, 1, 2]}),
        ([[("ann", "1", "")], [("ann", "", ""), ("annie", "1", "")]], {"annie": [0, 1], "ann": [1]}),
        ([[("al", "1", "")], [("al", "2", "")], [("al", "", "")]], {"al (1)": [0], "al (2)": [1], "al": [2]}),
        ([[("cycle", "", "", "", None, False, "house")], [("cycle", "", "")]], {"cycle (house)": [0], "cycle": [1]}),
        ([[("best", "1", ""), ("worst", "1", "")]], {"best": [0]}),
    ],
    ids=["an ID comes later", "Moodle", "a name is taken over", "ambiguous", "a house bot's name", "two bots"],
)
def test_entries_are_joined_only_when_they_must_be_one_person(nights, expected):
    everyone = find_competitors(
        [SeasonNight(tuple(NightEntry(*entry) for entry in entries), None) for entries in nights]
    )
    assert {name: sorted(competitor.entries) for competitor, name in names(everyone).items()} == expected


def test_a_knockouts_finishers_come_first_and_those_out_together_keep_the_leagues_order(write):
    write("cup.toml", CUP)
    # The league's order is a, b, c, d, e. Over the final's longer matches it is reversed.
    for name, level in zip("abcde", (5, 4, 3, 2, 1), strict=True):
        papers = f"({level} if view.rounds == 10 else {6 - level})"
        write(f"class/{name}.py", f"def move(view):\n    return 'paper' if view.round < {papers} else 'rock'\n")
    results = arena.run("cup.toml", seed=1, trusted=True, progress=False)
    assert list(season({"cup": results}).standings["bot"]) == ["d", "c", "a", "b", "e"]
    assert rows(season({"cup": results}, event="final").history, "bot", "place")[2:] == [
        ["a", 3],
        ["b", 3],
        ["e", None],
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"best": 0}, "at least 1 night"),
        ({"points": []}, "first place first"),
        ({"points": [float("nan")]}, "must be numbers"),
        ({"points": [3, 1, 2]}, "place 3 more than place 2"),
        ({"event": "rpsl"}, 'one: there is no event "rpsl"; did you mean "rpsls"'),
    ],
)
def test_rules_that_make_no_season_are_refused(night, options, message):
    with pytest.raises(InputError, match=message):
        season({"one": night(a=1, b=2)}, **options)


def test_a_season_with_no_nights_yet_has_empty_tables():
    assert season({}).standings.empty
    assert season({}).history.empty


def test_the_first_nights_ratings_are_those_of_its_standings_and_an_unbeaten_bots_stay_finite(night):
    results = night(a=3, b=2, c=1)
    ratings = season(dict.fromkeys("123456", results)).history.pivot(index="night", columns="bot", values="rating")
    assert list(ratings.loc["1"]) == list(results.standings["rating"])
    assert ratings["a"].is_monotonic_increasing
    assert ratings["a"].max() < 3000


def test_an_edited_bots_rating_follows_its_new_results(night):
    nights = dict.fromkeys("123", night(a=3, b=2, c=1)) | {"4": night(a=0, b=2, c=1)}
    a, b = (season(nights).history.query(f"bot == '{bot}'")["rating"].tolist() for bot in "ab")
    assert a[2] > b[2]
    assert a[3] < b[3]


def league(verdicts, size):
    a, b = np.array(list(itertools.combinations(range(size), 2))).T
    verdicts = np.array(verdicts)
    return EventScores([str(n) for n in range(size)], a, b, verdicts.astype(float), verdicts, verdicts > 1, None)


def played(strengths, rng):
    chances = [[special.expit(x - y)] for x, y in itertools.combinations(strengths, 2)]
    return league(np.where(rng.random((len(chances), 10)) < chances, 1, -1), len(strengths))


def test_two_nights_of_evidence_add_up():
    # Wins of 750 to 250 and then 250 to 750 are level overall. Odds of three to one are 191 points.
    first = update_ratings([RatingEstimate()] * 2, league([[1] * 750 + [-1] * 250], 2))
    second = update_ratings(first, league([[1] * 250 + [-1] * 750], 2))
    assert [belief.rating[0] for belief in first] == [1595, 1405]
    assert second[0].rating[0] == pytest.approx(1500, abs=10)


def test_intervals_hold_the_truth_95_times_in_100_and_a_late_joiner_is_rated_like_its_twin():
    rng, truth = np.random.default_rng(1), np.array([1.5, -1.5, -1, -0.5, 0, 1.5])
    held, gaps = [], []
    for _ in range(200):
        beliefs = [RatingEstimate()] * 5
        for _ in range(2):
            beliefs = [belief.later(False) for belief in update_ratings(beliefs, played(truth[:5], rng))]
        ratings = np.array(
            [belief.rating for belief in update_ratings([*beliefs, RatingEstimate()], played(truth, rng))]
        )
        exact = ratings[:, 0].mean() + truth * 400 / np.log(10)
        held.append((ratings[:, 1] <= exact) & (exact <= ratings[:, 2]))
        gaps.append(ratings[5, 0] - ratings[0, 0])
    assert 0.93 <= np.mean(held) <= 0.99
    assert abs(np.mean(gaps)) < 15


def test_bots_that_beat_each_other_in_a_circle_get_wider_intervals_than_bots_that_are_level():
    circle = update_ratings([RatingEstimate()] * 3, league([[1] * 10, [-1] * 10, [1] * 10], 3))[0]
    level = update_ratings([RatingEstimate()] * 3, league([[1, -1] * 5] * 3, 3))[0]
    assert circle.rating[0] == level.rating[0] == 1500
    assert circle.error > 2 * level.error
