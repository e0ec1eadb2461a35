"""A tournament's results as DataFrames."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from arena.analysis import standings
from arena.errors import InputError
from arena.records import Tournament
from arena.store import Reader
from arena.store.reading import FAULT_COLUMNS, MATCH_COLUMNS
from arena.text import suggestion

_MATCHES = ["event", "bot_a", "bot_b", "repetition", "rounds", "score", "winner", "fault_a", "fault_b"]


class Results:
    """What `arena.run` and `arena.load` return: the folder's contents at that moment."""

    def __init__(self, folder: Path, tournament: Tournament, matches: pd.DataFrame, faults: pd.DataFrame) -> None:
        self.folder = folder
        self.seed = tournament.seed
        self.events = tuple(event.name for event in tournament.events)
        self.faults = faults
        """Each fault, with its round, file, line and traceback."""
        self._tournament = tournament
        self._matches = matches

    def __repr__(self) -> str:
        return f"<Results in {self.folder}>\n{self.standings.to_string(index=False, max_rows=60)}"

    def event(self, name: str) -> "Results":
        """The results of one event alone."""
        if name not in self.events:
            advice = suggestion(name, self.events, f"the events are {', '.join(self.events)}")
            raise InputError(f'there is no event "{name}"{advice}')
        narrowed = replace(self._tournament, events=(self._tournament.events[self.events.index(name)],))
        matches, faults = (t[t["event"] == name].reset_index(drop=True) for t in (self._matches, self.faults))
        return Results(self.folder, narrowed, matches, faults)

    @cached_property
    def standings(self) -> pd.DataFrame:
        """A row for each bot in each event, best first."""
        matches = self._matches
        tables = [standings.standings(e, matches[matches["event"] == e.name]) for e in self._tournament.events]
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def matches(self) -> pd.DataFrame:
        """A row for each match. `winner` and the faults are missing values where there were none."""
        table = self._matches
        winner = table["bot_a"].where(table["verdict"] > 0, table["bot_b"].where(table["verdict"] < 0))
        return table.assign(winner=winner)[_MATCHES]

    @cached_property
    def crosstable(self) -> pd.DataFrame:
        """Each row's mean score against each column. With several events, rows are `(event, bot)`."""
        if len(self.events) == 1:
            return standings.crosstable(self._matches, list(self.standings["bot"]))
        return pd.concat({name: self.event(name).crosstable for name in self.events}, names=["event"])

    @cached_property
    def entrants(self) -> pd.DataFrame:
        """A row for each bot that passed the entry check."""
        rows = [
            (e.name, e.origin.student_id, e.origin.late, e.program.convention, e.origin.place, e.program.digest)
            for e in self._tournament.entrants
        ]
        return pd.DataFrame(sorted(rows), columns=["bot", "student_id", "late", "convention", "source", "hash"])

    @cached_property
    def rejected(self) -> pd.DataFrame:
        """A row for each submission that could not be entered."""
        rows = [
            (r.name, r.reason, r.origin.student_id, r.origin.late, r.origin.place) for r in self._tournament.rejections
        ]
        return pd.DataFrame(rows, columns=["bot", "reason", "student_id", "late", "source"])


def read(reader: Reader) -> Results:
    matches = pd.DataFrame(reader.match_rows(), columns=list(MATCH_COLUMNS))
    matches = matches.astype(dict.fromkeys(("repetition", "rounds", "score", "verdict"), "int64"))
    faults = pd.DataFrame(reader.fault_rows(), columns=list(FAULT_COLUMNS)).astype({"line": "Int64"})
    return Results(reader.folder, reader.tournament, matches, faults)
