import random
import sys
import warnings

import numpy as np
import pytest
from sharing_bots import ALONE, COUNTER, KEPT_APART, UNSEEN_IN_THE_TRIAL
from traces import HANG_SECONDS

from arena.entrants.plugin_bots import why_house_bot_sits_out
from arena.games import MatchRules, Round, built_in
from arena.records import BotReport, Limits
from arena.referee.sharing_trial import _Played, try_lockstep
from arena.store import Reader
from arena.tournament.entry_check import admit
from arena.tournament.placing import check_entries
from arena.tournament.planning import find_one_bot, propose
from arena.tournament.settings import Settings
from arena.tournament.settings_files import read_tournament
from arena.tournament.workers import Workers

OTHER_FORMATS = {
    "kaggle": "import random\nn = 0\ndef agent(observation, configuration):\n    global n\n"
    "    n += random.randrange(3)\n    return n % configuration.signs",
    "freecodecamp": "import numpy as np\ndef player(prev_play, seen=[]):\n    seen.append(np.random.randint(3))\n"
    "    return 'RPS'[sum(seen) % 3]",
    "rpscontest": "import random\nif input == '':\n    n = 0\nn += random.randrange(3)\noutput = 'RPS'[n % 3]",
    "pltw": "import secrets\ndef move(my_history, their_history):\n    return secrets.choice('rps' + their_history)",
    "udacity": "import random\nclass Player:\n    seen = ['rock']\n    def move(self):\n"
    "        return random.choice(self.seen)\n    def learn(self, mine, theirs):\n        self.seen.append(theirs)",
}


@pytest.fixture(autouse=True)
def _no_trial_is_cut_short(monkeypatch):
    monkeypatch.setattr("arena.referee.sharing_trial._MOST_SECONDS", HANG_SECONDS)


@pytest.fixture
def no_bot_is_slow(monkeypatch):
    monkeypatch.setattr("arena.referee.sharing_trial.SLOW_MATCH", HANG_SECONDS)


@pytest.fixture
def field(write):
    def field(bots):
        for name, (files, _) in bots.items():
            for path, text in files.items():
                write(f"class/{name}/{path}", text)
        return "class"

    return field


def decisions(results):
    return {bot.name: bot.program.shareable for bot in Reader(results.folder).tournament.entrants}


def moves(results):
    reader = Reader(results.folder)
    (event,) = reader.tournament.events
    pairs = sorted(reader.pairings(event.name))
    return {pair: [m.moves for m in reader.matches(event.name, *pair, range(event.repetitions))] for pair in pairs}


@pytest.mark.slow
@pytest.mark.usefixtures("no_bot_is_slow")
@pytest.mark.parametrize(
    ("bots", "rounds"), [(KEPT_APART | ALONE, 30), (UNSEEN_IN_THE_TRIAL, 270)], ids=["at once", "after the trial's end"]
)
def test_lockstep_changes_no_move_of_a_bot_that_shares_state_by_accident(run, field, bots, rounds):
    settings = {"gauntlet": "random", "rounds": rounds, "repetitions": 3}
    together, alone = run(field(bots), **settings), run("class", lockstep=1, **settings)
    assert together.faults.empty
    assert moves(together) == moves(alone)
    assert decisions(together) == {name: name not in ALONE for name in (*bots, "random")}


@pytest.mark.slow
def test_trusted_play_gives_the_sandbox_s_moves_and_leaves_the_caller_s_generators_alone(run, field):
    settings = {"gauntlet": "random", "rounds": 30, "repetitions": 3}
    sandboxed = moves(run(field(KEPT_APART), **settings))
    random.seed(5)
    np.random.seed(5)
    for lockstep in (1, 100):
        assert moves(run("class", trusted=True, lockstep=lockstep, **settings)) == sandboxed
    assert (random.random(), np.random.rand()) == (random.Random(5).random(), np.random.RandomState(5).rand())
    assert not {"aid", "lib"} & sys.modules.keys()


@pytest.mark.usefixtures("no_bot_is_slow")
def test_every_format_plays_in_lockstep_as_it_does_alone(run, write):
    for name, source in OTHER_FORMATS.items():
        write(f"class/{name}.py", source)

    def notebook(view):
        return view.gestures[np.random.randint(3) * random.randrange(2)]

    settings = {"game": "rps", "gauntlet": "random", "rounds": 40, "repetitions": 3}
    together = run("class", notebook, **settings)
    assert all(decisions(together).values())
    assert moves(together) == moves(run("class", notebook, lockstep=1, **settings))


@pytest.mark.usefixtures("no_bot_is_slow")
def test_the_trial_says_why_a_bot_must_play_alone(field):
    field(ALONE)
    rules = MatchRules.fixed(built_in("rpsls"), 20)
    with Workers(1) as workers:
        trials = workers.map(try_lockstep, [(find_one_bot(f"class/{name}"), rules, Limits()) for name in ALONE])
        for trial, (_, why) in zip(trials, ALONE.values(), strict=True):
            assert trial.why_alone.startswith(why)


@pytest.mark.usefixtures("no_bot_is_slow")
def test_the_house_bots_pass_the_trial_that_a_run_spares_them():
    tournament = propose(read_tournament(None), Settings(), False)
    with Workers(1) as workers:
        for event in tournament.events:
            short = MatchRules.fixed(event.rules.game, 50)
            bots = [bot for bot in tournament.entrants if f"def {short.game.function}(".encode() in bot.program.source]
            bots = [bot for bot in bots if not why_house_bot_sits_out(bot.program, short.game)]
            trials = workers.map(try_lockstep, [(bot, short, Limits()) for bot in bots])
            assert [trial.why_alone for trial in trials if trial.keeps_state] == []


def test_a_verbose_check_says_which_path_a_bot_takes(command, field):
    field({"alias": KEPT_APART["alias"], "file": ALONE["file"]})
    said = {
        name: command("check", f"class/{name}", "--rounds", 5, "--game", "rps", "--verbose").stdout
        for name in ("alias", "file")
    }
    assert "its matches share a process" in said["alias"]
    assert "a process for each match, because it writes files" in " ".join(said["file"].split())


def test_a_trusted_bot_s_installed_module_starts_afresh_in_each_match(run, write, monkeypatch, tmp_path):
    write("site/tally-1.dist-info/METADATA", "Name: tally")
    write("site/tally.py", COUNTER)
    monkeypatch.syspath_prepend(tmp_path / "site")
    bot = write("bot.py", "import tally\ndef move(view):\n    return 'paper' if tally.tick() <= 10 else 'scissors'")
    for trusted in (False, True):
        with warnings.catch_warnings(action="ignore"):
            assert list(run(bot, "constant", rounds=10, repetitions=3, trusted=trusted).matches["score"]) == [10] * 3


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import math\ndef move(view):\n    math.last = view.round\n    return 'rock'", "it changes math.last"),
        ("def move(view):\n    return max(set(view.gestures), key=len)", "line 2 may rely on hash() or a set's order"),
    ],
    ids=["state", "set order"],
)
def test_trusted_play_warns_where_it_may_differ(command, write, source, reason):
    line = "run", "--bot", write("bot.py", source), "--bot", "cycle", "--game", "rps", "--rounds", 5
    assert reason in " ".join(command(*line, "--trusted").stderr.split())
    assert "Warning" not in command(*line).stderr


@pytest.fixture
def notice_for_a_napper(write, monkeypatch):
    """The entry check's notice, for a bot whose trial was one second of sleep in this many moves."""

    def notice_for_a_napper(moves, opponents, **settings):
        rounds = [Round("rock", "rock", "", 0)] * (moves - 1)
        played = _Played(rounds, BotReport(seconds=1.0), change="", seconds=1.0, slept=1.0)
        monkeypatch.setattr("arena.referee.sharing_trial._play", lambda *_: played)
        napper = write("nap.py", "def move(view):\n    return 'rock'")
        proposal = propose(read_tournament(None), Settings(game="rps", bots=[napper, *opponents], **settings), False)
        with Workers(1) as workers:
            (notice,) = admit(proposal, check_entries(proposal, workers)).notices
        return notice

    return notice_for_a_napper


def test_a_slow_bot_is_named_before_play_with_the_time_that_it_adds(notice_for_a_napper):
    notice = notice_for_a_napper(20, ["cycle", "random", "markov"], rounds=200, repetitions=10)
    # 30 matches of 10 s.
    assert (notice.kind, notice.bot) == ("slow", "nap")
    assert "adds about 5 minutes" in notice.text


def test_a_bot_that_will_sleep_past_the_limit_is_charged_only_until_then(notice_for_a_napper):
    # Two matches of 25 s, after which it forfeits the rest.
    assert "will probably run out of time, and adds about 50 seconds" in notice_for_a_napper(5, ["cycle"]).text


def test_a_seat_loads_no_library_that_its_bot_does_not_import(run, write):
    source = "import sys\ndef move(view):\n    assert 'nu' + 'mpy' not in sys.modules\n    return 'rock'"
    assert run(write("a.py", source), write("b.py", source), rounds=3).faults.empty
