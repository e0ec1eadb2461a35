import shutil
from pathlib import Path

import arena_house
import pytest


@pytest.fixture
def changed_house(tmp_path, monkeypatch):
    """The house after an upgrade: one bot rewritten, another's helper module broken, and one bot more."""
    house = Path(shutil.copytree(arena_house.__path__[0], tmp_path / "site" / "arena_house"))
    for name in ("markov.py", "newcomer.py"):
        (house / name).write_text("def move(view):\n    return 'rock'\n")
    (house / "champion" / "judge.py").write_text("Judge = None\n")
    monkeypatch.syspath_prepend(house.parent)
    monkeypatch.setattr(arena_house, "__path__", [str(house)])
    monkeypatch.setattr(arena_house.__spec__, "submodule_search_locations", [str(house)])
