"""Playing one fixture: processes, clocks and faults."""

from arena.referee.fixture import check_entry, play_fixture

__all__ = ["check_entry", "play_fixture"]
