"""Playing one fixture: processes, clocks and faults."""

from arena.referee.fixture import check_entry, play_fixture
from arena.referee.launching import Launcher

__all__ = ["Launcher", "check_entry", "play_fixture"]
