"""Blind calls, biased coins, hints, payoffs and noise, played in the sandbox against exact values."""

import pickle
from collections import Counter

import numpy as np
import pytest
from traces import matches_of, rounds_of

import arena
from arena import InputError
from arena.cli.replay import replay
from arena.games import MatchRules, built_in, from_record, to_record, with_options
from arena.games.messages import MatchSetup, referee_side
from arena.referee.sandboxed_player import SandboxedPlayer
from arena.report import html_page
from arena.store import Reader
from arena.testing import BotFault, play

WEIGHTED = [[0, -1, 2], [1, 0, -3], [-2, 3, 0]]
WELL = """
    gestures = ["rock", "paper", "scissors", "well"]
    payoffs = [[0, -1, 1, -1], [1, 0, -1, 1], [-1, 1, 0, -1], [1, -1, 1, 0]]
    rules = ["well swallows rock and scissors"]
"""
OTHER_RANDOM = {"bot": "random", "name": "other"}


@pytest.fixture
def always(write):
    """A bot with one move. It calls otherwise only if that is taken, so that it passes the trial for lockstep."""

    def always(move):
        source = f"""
            move = lambda view: {move!r}
            choose = lambda view: {move!r} if view.opponent != {move!r} else "TTT"
        """
        return write(f"{move}.py", source)

    return always


def within_error(share, chance, trials):
    return abs(share - chance) <= 3.5 * (chance * (1 - chance) / trials) ** 0.5


@pytest.mark.slow
def test_a_biased_coin_gives_the_exact_odds(run, always):
    """THH loses to HHH only if the first three flips are heads."""
    rounds = rounds_of(run(always("HHH"), always("THH"), game="penney", heads=0.7, repetitions=100))
    assert within_error(sum(r.outcome > 0 for r in rounds) / 10_000, 0.7**3, 10_000)
    assert within_error(sum(r.deal[0] == "H" for r in rounds) / 10_000, 0.7, 10_000)


@pytest.mark.parametrize("game", ["penney", "humble-nishiyama"])
def test_equal_blind_calls_draw_and_are_no_fault(run, game):
    results = run("constant", {"bot": "constant", "name": "twin"}, game=game, blind=True, rounds=3)
    assert (len(results.faults), {(r.outcome, r.deal) for r in rounds_of(results)}) == (0, {(0, "")})


def test_blind_calls_give_the_exact_odds(run, always):
    """By Conway's odds, HHT wins 1/2, 2/3, 2/3, 1/4, 5/8, 1/2 and 7/10 against the seven other calls."""
    tally = Counter(
        r.outcome for r in rounds_of(run(always("HHT"), "random", game="penney", blind=True, repetitions=200))
    )
    assert within_error(tally[1] / 20_000, (1 / 2 + 4 / 3 + 1 / 4 + 5 / 8 + 1 / 2 + 7 / 10) / 8, 20_000)
    assert within_error(tally[0] / 20_000, 1 / 8, 20_000)


def test_a_payoff_table_scores_each_round_and_sets_the_margin(run, always):
    results = run(always("paper"), "random", game="rps", payoffs=WEIGHTED, repetitions=20)
    assert {(r.b, r.outcome) for r in rounds_of(results)} == {("rock", 1), ("paper", 0), ("scissors", -3)}
    assert results.matches["score"].mean() == pytest.approx(-2000 / 3, abs=3.5 * (26 / 9 * 1000 / 20) ** 0.5)
    assert Reader(results.folder).tournament.events[0].rules.draw_margin == round(2 * (1000 * 28 / 9) ** 0.5)


def test_a_forfeit_costs_the_highest_payoff_in_each_round_left(run, write):
    quitter = write("a.py", "def move(view):\n    return 'rock' if view.round < 4 else None")
    assert set(run(quitter, "constant", game="rps", payoffs=WEIGHTED, rounds=10).matches["score"]) == {-18}


def test_a_best_of_match_goes_to_most_rounds_whatever_the_stakes(run, write, always):
    bot = write("a.py", "def move(view):\n    return ['scissors', 'paper', 'paper'][view.round]")
    (match,) = run(bot, always("rock"), game="rps", payoffs=WEIGHTED, best_of=3, repetitions=1).matches.itertuples()
    assert (match.score, match.winner) == (0, "a")


def test_noise_changes_the_share_set_evenly_and_both_views_see_what_was_thrown(run, write):
    witness = "def move(view):\n    assert view.round < 999, (view.mine, view.theirs)\n    return 'rock'"
    results = run(write("a.py", witness), "constant", noise=0.2, repetitions=10)
    rounds = rounds_of(results)
    thrown = Counter(move for r in rounds for move in (r.a, r.b))
    assert within_error(1 - thrown.pop("rock") / 19_980, 0.2, 19_980)
    assert all(within_error(times / 19_980, 0.05, 19_980) for times in thrown.values())
    assert {r.chosen for r in rounds} == {None, ("rock", "rock")}
    assert results.faults["message"][0].startswith(f"AssertionError: ({[r.a for r in rounds[:20]]}"[:-1])


def test_luck_is_what_the_noise_added_to_the_throws_chosen(run, always):
    """Paper keeps 0.7 and rock 0.7; each other throw has 0.15. The nine cases add up to 0.3025."""
    luck = run(always("paper"), always("rock"), game="rps", noise=0.3, rounds=200).luck.set_index("bot")
    assert luck.loc["paper", "expected_score"] == pytest.approx(200 * 0.3025)


@pytest.mark.usefixtures("blank_pictures")
def test_each_match_has_its_own_secret_coin_which_luck_replays_and_the_report_then_use(run, always, capsys):
    results = run(always("HHH"), always("THH"), game="penney", heads=[0.2, 0.8], repetitions=60, rounds=50)
    reader = Reader(results.folder)
    game = reader.tournament.events[0].rules.game
    coins = np.array([game.secrets_in(m.moves).heads for m in reader.matches("penney", "HHH", "THH", range(60))])
    seen = [np.mean([r.deal[0] == "H" for r in rounds]) for _, rounds in matches_of(results)]
    assert 0.2 <= coins.min() < 0.25 < 0.75 < coins.max() <= 0.8
    assert np.corrcoef(coins, seen)[0, 1] > 0.85
    assert results.luck.set_index("bot").loc["HHH", "expected_score"] == pytest.approx(50 * (2 * coins**3 - 1).mean())
    replay(results.folder, None, None, None, 0, True)
    assert f"secret chance of heads was {coins[0]:.0%}" in capsys.readouterr().out
    assert "secret chance of heads was" in html_page.render(results)


def test_a_view_holds_the_deals_and_only_a_known_bias(write):
    seen = write("seen.py", "def choose(view):\n    assert view.round < 2, (view.heads, view.deals)\n    return 'HHH'")
    for heads, shown in ((None, "0.5"), ("3/5", "0.6"), ("0.2-0.8", "None")):
        with pytest.raises(BotFault, match=rf"\({shown}, \['[HT]*HH[HT]?', '[HT]*HH[HT]?'\]\)"):
            play(seen, ["THH"] * 3, game="penney", heads=heads)


def test_nothing_sent_to_a_bot_before_its_first_call_depends_on_the_secret_coin(run, monkeypatch, always):
    sent, send = [], SandboxedPlayer.send

    def watched(player, request):
        sent[-1].append((pickle.dumps(player._job.rules), request))
        send(player, request)

    monkeypatch.setattr(SandboxedPlayer, "send", watched)
    for seed in (1, 2):
        sent.append([])
        run(always("HHH"), "random", game="penney", heads=[0.2, 0.8], blind=True, rounds=1, seed=seed)
    assert len(sent[0]) > 4
    assert sent[0] == sent[1]


def test_a_blind_bot_is_asked_the_same_whatever_its_opponent_is_about_to_call():
    rules = MatchRules(with_options(built_in("penney"), blind=True), 3, 0)
    side = referee_side(rules, [MatchSetup(1, (0, 1))])
    for_a, for_b = side.first_requests()
    assert for_a == for_b
    assert all(side.next_requests(b"\0\1", b"\0\2")), "both are asked before either has answered"
    with pytest.raises(BotFault, match="None"):
        play(lambda view: view.opponent, ["HHH"], game="penney", blind=True)


def test_the_throw_that_noise_replaced_is_not_sent_to_either_bot():
    game = with_options(built_in("rpsls"), noise=0.999999)
    side = referee_side(MatchRules(game, 3, 0), [MatchSetup(1, (0, 1))])
    assert b"spock" not in b"".join(side.next_requests(b"\0\4", b"\0\4"))


def test_without_hints_an_entrant_is_told_why_and_house_bots_play_as_before(run, write):
    copier = write("copier.py", "def choose(view):\n    assert view.rules.calls\n    return view.rules.best_opening()")
    bare = run(copier, "penney-optimal", "random", game="penney", hints=False)
    assert set(bare.faults["bot"]) == {"copier"}
    assert "view.rules.best_opening is withheld, as this event has hints = false" in bare.faults["message"][0]
    usual = run("penney-optimal", "random", game="penney")
    assert list(bare.matches["score"][-2:]) == list(usual.matches["score"])


@pytest.mark.parametrize(
    ("game", "options", "complaint"),
    [
        ("rps", {"payoffs": WEIGHTED[:2]}, r"not square.*row 3 \(scissors\) is missing"),
        ("rps", {"payoffs": [[0, 1, 1], [-1, 0], [-1, 1, 0]]}, r"in row 2 \(paper\), column 3 \(scissors\) is missing"),
        ("rps", {"payoffs": [[0, 1, 1, 1]] * 3}, r"in row 1 \(rock\), column 4 has no gesture"),
        ("rps", {"payoffs": [[0, -1, 2], [1, 0, -1], [-1, 1, 0]]}, r"zero-sum.*3 \(rock against scissors\) is 2"),
        ("rps", {"payoffs": [[0, -1, 1], [1, 5, -1], [-1, 1, 0]]}, r"itself must pay 0, but row 2, column 2"),
        ("rps", {"payoffs": [[0, -0.5, 1], [0.5, 0, -1], [-1, 1, 0]]}, r"whole numbers.*row 1, column 2 .* is -0.5"),
        *(("rps", {"payoffs": [[0, odd, 1]] * 3}, "whole.*column 2") for odd in ("1", True, np.nan, np.inf, 1e30)),
        ("rps", {"payoffs": [[0] * 3] * 3}, "nobody could win"),
        ("rps", {"payoffs": 3}, "should be a list"),
        ("rps", {"noise": 5}, "noise should be a chance"),
        ("rps", {"blind": True}, "blind is a setting of the Penney games, and not of rps"),
        ("penney", {"noise": 0.1}, "noise is a setting of the hand games"),
        ("humble-nishiyama", {"heads": 0.6}, "heads is a setting of penney, and not"),
        *(("penney", {"heads": odd}, "should be a chance between") for odd in (60, True, [], [0.1] * 3, "x", np.nan)),
        ("penney", {"heads": [0.8, 0.2]}, "lowest chance first"),
        ("penney", {"heads": 0.001}, "from 0.037 to 0.963"),
        ("penney", {"blind": True, "length": 7}, "with blind calls, length can be up to 6"),
    ],
)  # fmt: skip
def test_bad_options_are_refused_by_name(run, game, options, complaint):
    with pytest.raises(InputError, match=complaint):
        run("random", OTHER_RANDOM, game=game, **options)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("rps", {"payoffs": WEIGHTED, "noise": 0.1}),
        ("penney", {"blind": True, "hints": False, "heads": (0.3, 0.6)}),
        ("humble-nishiyama", {"blind": True}),
    ],
)
@pytest.mark.usefixtures("blank_pictures")
def test_options_are_stored_and_lockstep_changes_nothing(run, name, options):
    alone, together = (run("frequency", "markov", game=name, rounds=30, lockstep=n, **options) for n in (1, 100))
    assert alone.matches.equals(together.matches)
    game = Reader(alone.folder).tournament.events[0].rules.game
    assert game == with_options(built_in(name), **options) == from_record(to_record(game))
    assert alone.profile("frequency").advice
    assert game.title in html_page.render(alone)


def test_the_equilibrium_of_a_rules_file_is_in_arena_odds(write, command):
    """Well dominates rock, which leaves a plain cycle. Weighted, a gesture goes by the stake that it is not in."""
    table = arena.odds(write("well.toml", WELL), second="equilibrium").set_index("first")
    assert list(table["equilibrium"]) == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3])
    assert list(table["expected_score"]) == pytest.approx([-1 / 3, 0, 0, 0], abs=1e-9)
    write("weighted.toml", f'gestures = ["a", "b", "c"]\npayoffs = {WEIGHTED}')
    printed = command("odds", "--game", "weighted.toml").stdout
    assert [line.split()[1] for line in printed.splitlines()[-3:]] == ["50.00%", "33.33%", "16.67%"]
    for row in arena.simulate("weighted.toml", first="b", seed=1).itertuples():
        assert abs(row.estimate - row.exact) < 4 * row.standard_error


def test_house_bots_play_a_table_with_a_gesture_that_nothing_beats(run, write):
    game = write("two.toml", 'gestures = ["low", "high"]\npayoffs = [[0, -5], [5, 0]]')
    results = run("house", game=game, rounds=100, repetitions=1, trusted=True)
    assert results.faults.empty
    assert (results.crosstable.loc[["beat-last", "frequency", "markov", "champion"], "constant"] > 450).all()


@pytest.mark.slow
def test_champion_takes_what_random_play_gives_away_and_holds_the_equilibrium(run, write):
    solid = write("solid.py", "def move(view):\n    return view.rng.choices(view.gestures, [3, 2, 1])[0]")
    scores = run(solid, "random", game="rps", payoffs=WEIGHTED, gauntlet="champion", repetitions=3).crosstable
    assert scores.loc["champion", "random"] > 200
    assert abs(scores.loc["champion", "solid"]) < 100


def test_a_person_is_told_of_noise_payoffs_and_the_secret_coin(command, write):
    def played(moves, *flags):
        return command("play", *flags, "--seed", 1, input="\n".join(moves)).stdout

    assert "Noise changes rock to" in played(["rock"] * 2, "constant", "--noise", 0.9, "--rounds", 2)
    write("weighted.toml", f'gestures = ["rock", "paper", "scissors"]\npayoffs = {WEIGHTED}')
    assert "Score: you 1, constant 2" in played(["paper", "sc"], "constant", "--game", "weighted.toml", "--rounds", 2)
    printed = played(["hht"], "constant", "--blind", "--heads", "0.2-0.8", "--rounds", 1)
    assert "Both call HHT" in printed
    assert "secret chance of heads was" in printed


def test_a_blind_profile_tells_how_predictable_a_bot_is_and_passes_the_equilibrium(run):
    profiles = run("constant", "penney-optimal", game="penney", blind=True, rounds=500).profiles
    assert "It calls HHT 100% of the time" in " ".join(profiles["constant"].advice)
    assert profiles["penney-optimal"].advice == ("These matches show no weakness beyond chance.",)


def test_the_classic_games_keep_their_fields_of_house_bots(run):
    classic = run("house", game="penney", rounds=1, trusted=True).standings
    assert sorted(classic["bot"]) == ["counter-sequence", "frequency", "penney-optimal", "random"]


def test_the_contest_is_won_by_reading_and_by_learning(run):
    standings = run(tournament="penney-contest", repetitions=8, trusted=True).standings
    assert list(standings.groupby("event", sort=False)["bot"].first()) == ["markov", "bias-learner"]


@pytest.mark.parametrize(
    "payoffs",
    [
        "[[3, 0], [5, 1]]",
        "[[0, -3], [1, -2]]",
        "[[1, -1], [-1, 1]]",
        "[[0.5, 0], [1, 0.1]]",
        "[[[3, 3], [0, 5]], [[5, 0], [1, 1]]]",
    ],
)
def test_a_game_such_as_the_prisoners_dilemma_is_told_that_games_are_symmetric_and_zero_sum(write, payoffs):
    write("dilemma.toml", f'gestures = ["cooperate", "defect"]\npayoffs = {payoffs}')
    with pytest.raises(arena.InputError, match=r"only games that are symmetric and zero-sum.*row 1, column"):
        arena.odds("dilemma.toml")


@pytest.mark.parametrize(
    "rules",
    ["ant bites bee\nbee stings cat\nant bites cat", "ant bites bee", "ant bites bee\nbee stings cat"],
    ids=["unfair", "two gestures", "a tie"],
)
def test_a_game_that_rules_alone_can_not_describe_is_told_of_payoffs(write, rules):
    with pytest.raises(arena.InputError, match="a table of payoffs"):
        arena.odds(write("game.txt", rules))
