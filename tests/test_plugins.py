import shutil
from pathlib import Path

import pytest

HOOK = "import arena\n@arena.hookimpl\ndef arena_bots():\n    "
BROKEN = {
    "unimportable": ("import no_such_module", "No module named 'no_such_module'"),
    "quitter": ("raise SystemExit(1)", "SystemExit"),
    "raiser": (HOOK + "raise ValueError('oops')", "oops"),
    "lister": (HOOK + "return ['a']", "must return a dict"),
    "misspelt": (HOOK.replace("arena_bots", "arena_bot") + "return {}", "arena_bot"),
    "claimer": (HOOK + "return {'cycle': 'claimer'}", '"cycle", but that name is taken'),
}


@pytest.fixture
def install(write, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "site")

    def install(name, source):
        write(f"site/{name}.py", source)
        write(f"site/{name}-1.dist-info/METADATA", f"Name: {name}\nVersion: 1\n")
        write(f"site/{name}-1.dist-info/entry_points.txt", f"[arena]\n{name} = {name}\n")

    return install


def test_a_broken_plugin_costs_a_warning_that_names_it(command, install):
    for name, (source, _) in BROKEN.items():
        install(name, source)
    done = command("run", "--game", "rps", "--bot", "cycle", "--bot", "markov", "--jobs", 1)
    assert done.returncode == 0
    warnings = done.stderr.splitlines()
    assert [name for name, (_, cause) in BROKEN.items() if not any(name in w and cause in w for w in warnings)] == []


def test_a_plugins_bot_is_run_only_in_its_own_process(command, install, write, tmp_path):
    install("pack", HOOK + "return {'lone': 'lone_bot:Lone', 'lost': 'nowhere'}")
    guard = f"import os\nassert 'PYTHONHASHSEED' in os.environ or open({str(tmp_path / 'imported')!r}, 'w')\n"
    write("site/lone_bot.py", guard + "class Lone:\n    def move(self, view):\n        return 'paper'")
    done = command("run", "--game", "rps", "--bot", "pack", "--bot", "constant", "--jobs", 1)
    assert "+1000.0" in done.stdout
    assert 'Rejected lost: its plugin names the module "nowhere"' in done.stderr
    assert not (tmp_path / "imported").exists()


SUBCLASSES = """
import arena

RULES = ["fire melts ice", "ice chills water", "water douses fire"]

class Doubled(arena.HandGame):
    def outcome(self, a, b, deal=""):
        return 2 * super().outcome(a, b, deal)

class Short(arena.HandGame):
    default_rounds = 7

@arena.hookimpl
def arena_games():
    return {"doubled": Doubled.from_rules("doubled", RULES), "short": Short.from_rules("short", RULES)}
"""


def test_a_plugins_game_is_refused_only_if_its_subclass_overrides_a_rule(command, install):
    install("pack", SUBCLASSES)
    refused, played = (
        command("run", "--game", game, "--bot", "cycle", "--bot", "constant", "--jobs", 1)
        for game in ("doubled", "short")
    )
    assert refused.returncode == 2
    assert 'game "doubled" of plugin "pack" overrides Doubled.outcome' in refused.stderr
    assert (played.returncode, "7 rounds a match" in played.stdout) == (0, True)


def test_a_name_that_two_plugins_offer_is_neithers(command, install, write):
    write("site/owl.py", "def move(view): return 'rock'")
    for plugin in ("birds", "hunters"):
        install(plugin, HOOK + "return {'owl': 'owl'}")
    done = command("run", "--game", "rps", "--bot", "owl", "--bot", "cycle")
    assert (done.returncode, '"birds" and "hunters" both do' in done.stderr) == (2, True)


@pytest.mark.parametrize("flags", [[], ["--trusted"]], ids=["sandboxed", "trusted"])
@pytest.mark.parametrize("line", ["from birds.common import BEST", "from . import common\nBEST = common.BEST"])
def test_a_plugins_bot_is_reproduced_with_its_frozen_helper(command, install, write, line, flags):
    install("birds", "")
    Path("site/birds.py").unlink()
    write("site/birds/__init__.py", HOOK + "return {'owl': 'birds.owl'}")
    write("site/birds/owl.py", f"{line}\ndef move(view): return BEST")
    write("site/birds/common.py", "BEST = 'paper'")
    command("run", "--game", "rps", "--bot", "owl", "--bot", "constant", "--rounds", 5, "--out", "night")
    write("site/birds/common.py", "BEST = 'scissors'")
    assert "10 matches came out the same" in command("reproduce", "night", "--jobs", 1, *flags).stdout
    shutil.rmtree("site")
    assert "10 matches came out the same" in command("reproduce", "night", "--jobs", 1, *flags).stdout
