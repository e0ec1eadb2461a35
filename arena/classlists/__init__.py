"""Rosters and gradebooks as people save them: the one place that reads them, and that writes a column back."""

from arena.classlists.columns import Column, find_column
from arena.classlists.encoding import LARGEST_SHEET
from arena.classlists.joining import Join, join
from arena.classlists.layout import ClassList, read_class_list
from arena.classlists.roster import Person, read_roster
from arena.classlists.sheet import Row

__all__ = [
    "LARGEST_SHEET",
    "ClassList",
    "Column",
    "Join",
    "Person",
    "Row",
    "find_column",
    "join",
    "read_class_list",
    "read_roster",
]
