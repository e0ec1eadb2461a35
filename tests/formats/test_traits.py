"""What published bots do that a naive runner gets wrong, played in the sandbox."""

import csv
import warnings

import pytest

import arena
from arena.games import built_in
from arena.store import Reader

CLASS = {
    "stateful/bot.py": "import helpers\ndef player(prev_play): return 'RPS'[helpers.tick() % 3]",
    "stateful/helpers.py": "n = -1\ndef tick():\n    global n\n    n += 1\n    return n",
    "namesake/bot.py": "from helpers import tick\ndef move(my_history, their_history): return tick()",
    "namesake/helpers.py": "def tick(): return 's'",
    "diarist.py": (
        "def f(obs, conf):\n\tprint('étape', obs.step)\n\topen('log', 'a').write('x')\n"
        "\treturn len(open('log').read()) % 3"
    ),
    "fitter.py": ("import numpy as np\ndef f(obs, conf): return np.rint(np.polyfit([0, 1], [0, 1], 1)[0]).astype(int)"),
    "thousand.py": "plan = [2] * 1000\ndef f(obs, conf): return plan[obs.step]",
    "hashed.py": "def player(prev_play): return list({'R', 'P', 'S'})[0]",
    "seeder.py": "import random\nif not input: random.seed(1)\noutput = 'RPS'[int(random.random() * 3)]",
    "halver.py": "n = 4 / 2\noutput = input or 'R'",
    "needy.py": "import no_such_library\ndef player(prev_play): return 'R'",
    "asker.py": "def player(prev_play): return 'R'\nname = input('Name? ')",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("traits")
    for name, source in CLASS.items():
        (path := root / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source, encoding="utf-8")
    (root / "anvil.py").write_text("def move(view): return 'rock'")
    with warnings.catch_warnings(action="ignore"):
        settings = {"gauntlet": str(root / "anvil.py"), "rounds": 4, "repetitions": 2, "jobs": 1, "progress": False}
        arena.run(game="rps", bots=[root / "class"], out=root / "out", **settings)
    return root / "out"


def matches_of(folder, bot):
    matches = [Reader(folder).match("rps", "anvil", bot, repetition) for repetition in range(2)]
    assert [match.b.fault for match in matches] == [None, None]
    return ["".join(r.b[0].upper() for r in built_in("rps").unpack(match.moves)) for match in matches]


def test_a_helpers_state_lasts_one_match_and_is_not_shared_with_a_namesake(folder):
    assert matches_of(folder, "stateful") == ["RPSR", "RPSR"]
    assert matches_of(folder, "namesake") == ["SSSS", "SSSS"]


def test_a_bot_may_print_and_keep_a_file_in_its_working_folder(folder):
    assert matches_of(folder, "diarist")[0] == "PSRP"


def test_a_bot_may_fit_a_model_during_play(folder):
    assert matches_of(folder, "fitter") == ["PPPP", "PPPP"]


def test_a_bot_that_assumes_a_thousand_rounds_plays_fewer(folder):
    assert matches_of(folder, "thousand") == ["SSSS", "SSSS"]


def test_set_order_is_the_same_in_every_match(folder):
    assert len(set("".join(matches_of(folder, "hashed")))) == 1


def test_a_bot_that_seeds_the_generator_gets_that_seeds_numbers(folder):
    # Python's generator gives 0.134, 0.847, 0.764 and 0.255 from seed 1.
    assert matches_of(folder, "seeder") == ["RSSR", "RSSR"]


def test_the_run_says_how_each_file_was_read(folder):
    notices = {(notice.bot, notice.text) for notice in Reader(folder).tournament.notices}
    assert {("fitter", "read as Kaggle, playing f"), ("namesake", "read as PLTW, playing move")} <= notices
    assert any(bot == "halver" and "Python 2: the / on line 1" in text for bot, text in notices)


def test_a_missing_package_and_a_prompt_are_rejected_with_their_lines(folder):
    with open(folder / "rejected.csv", encoding="utf-8-sig") as file:
        reasons = {row["bot"]: row["reason"] for row in csv.DictReader(file)}
    assert reasons.keys() == {"needy", "asker"}
    assert 'line 1: needs "no_such_library"' in reasons["needy"]
    assert "line 2: called input()" in reasons["asker"]
