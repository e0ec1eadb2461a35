"""The SQLite record of a tournament, from which every table is derived."""

from arena.store.migrations import DATABASE
from arena.store.reading import Reader
from arena.store.writing import Writer

__all__ = ["DATABASE", "Reader", "Writer"]
