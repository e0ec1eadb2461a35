"""A tournament's results as DataFrames."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, wraps
from html import escape
from typing import Any, Literal

import pandas as pd

from arena.analysis import (
    cautions,
    cycles,
    event_settings,
    evolution,
    intervals,
    population_luck,
    ratings,
    standings,
    stored_rounds,
)
from arena.analysis.event_scores import EventScores
from arena.analysis.profiles import Profile, profiles
from arena.errors import InputError
from arena.records import Event, Ranking, StagePairings, Tournament
from arena.schedules import fixture_count, schedule_of
from arena.schedules.tally import Outcomes, Tally
from arena.store import Reader
from arena.store.reading import FAULT_COLUMNS, MatchRow
from arena.text import suggestion

_MATCHES = ["event", "bot_a", "bot_b", "repetition", "rounds", "score", "winner", "fault_a", "fault_b"]


def _by_event(method: Callable[["Results"], pd.DataFrame]) -> "cached_property[pd.DataFrame]":
    """A table of one event. With several events, their tables are stacked."""

    @wraps(method)
    def table(results: "Results") -> pd.DataFrame:
        if len(results.event_names) == 1:
            return method(results)
        tables = [getattr(results.event(name), method.__name__) for name in results.event_names]
        return pd.DataFrame(pd.concat([t for t in tables if len(t)] or tables[:1], ignore_index=True))

    return cached_property(table)


class Results:
    """What `arena.run` and `arena.load` return: the folder's contents at that moment."""

    def __init__(
        self,
        reader: Reader,
        tournament: Tournament,
        charts: dict[str, StagePairings],
        matches: pd.DataFrame,
        faults: pd.DataFrame,
        provenance: dict[str, Any],
        renamed: set[str],
    ) -> None:
        self.folder = reader.folder
        """With `out=False`, it no longer exists."""
        self.seed = tournament.seed
        self.event_names = tuple(event.name for event in tournament.events)
        self.finished = int((matches["repetition"] == 0).sum()) == fixture_count(tournament.events)
        self.faults = faults
        """Each fault, with its round, file, line and traceback."""
        self.provenance = provenance
        """The versions and the platform that played it; under "resumes", the same for each resume that differed."""
        self._renamed = renamed
        self.reader = reader.absolute()
        self.tournament = tournament
        self._charts = charts
        self._matches = matches
        self._whole = self
        self._narrowed: dict[str, Results] = {}

    def __repr__(self) -> str:
        return "\n".join([f"<{self._title}>", *(each.to_string(index=False, max_rows=60) for each in self._summary)])

    def _repr_html_(self) -> str:
        tables = (each.to_html(index=False, max_rows=60, na_rep="", border=0) for each in self._summary)
        cautions = (sentence for name in self.event_names for sentence in self.event(name).cautions())
        heading, *notes = (f"<p>{escape(text)}</p>" for text in (f"{self._title} (seed {self.seed})", *cautions))
        return "".join([heading, *tables, *notes])

    @property
    def _title(self) -> str:
        return f"Results in {'memory' if self.reader.image else self.folder}{'' if self.finished else ', unfinished'}"

    @property
    def _summary(self) -> list[pd.DataFrame]:
        shown = self.standings[[*standings.COLUMNS, "score_low", "score_high"]]
        return [each for each in (shown[~shown["event"].isin(self.gauntlet["event"])], self.gauntlet) if len(each)]

    @cached_property
    def events(self) -> pd.DataFrame:
        """A row for each event, with a column for each setting."""
        return event_settings.event_table(self.tournament.events)

    def event(self, name: str) -> "Results":
        """The results of one event alone."""
        if name not in self.event_names:
            advice = suggestion(name, self.event_names, f"the events are {', '.join(self.event_names)}")
            raise InputError(f'there is no event "{name}"{advice}')
        if len(self.event_names) == 1:
            return self
        if name not in self._narrowed:
            narrowed = replace(self.tournament, events=(self.tournament.events[self.event_names.index(name)],))
            matches, faults = (t[t["event"] == name].reset_index(drop=True) for t in (self._matches, self.faults))
            self._narrowed[name] = Results(
                self.reader,
                narrowed,
                self._charts,
                matches,
                faults,
                self.provenance,
                self._renamed,
            )
            self._narrowed[name].folder = self.folder
            self._narrowed[name].finished = self.finished
            self._narrowed[name]._whole = self
        return self._narrowed[name]

    @_by_event
    def standings(self) -> pd.DataFrame:
        """A row for each bot in each event, best first, with 95% intervals."""
        event = self.only_event
        table = standings.standings(event, self._charts[event.name], self._outcomes)
        table = table.join(intervals.intervals(self.scores_by_fixture, self._testable_ranking), on="bot")
        table = table.join(ratings.ratings(self.scores_by_fixture, comparable=not event.challenger), on="bot")
        table = table[[*table.columns.drop(standings.TIE_BREAKS), *standings.TIE_BREAKS]]
        if self.faults.empty:
            return table.assign(played_score=table["mean_score"])
        return table.assign(played_score=table["bot"].map(standings.played_scores(event, self._matches, self.faults)))

    @cached_property
    def tallies(self) -> dict[str, Tally]:
        """Of one event, by bot. This skips the intervals of `standings`, which take seconds for a large class."""
        event = self.only_event
        return {line.bot: line for line in schedule_of(event).table(event, self._charts[event.name], self._outcomes)}

    @_by_event
    def gauntlet(self) -> pd.DataFrame:
        """For a gauntlet: the challenger's record and mean score against each opponent, with 95% intervals."""
        return standings.gauntlet(self.only_event, self.standings, self._outcomes)

    def cautions(self, about: Literal["standings", "metrics", "evolution"] = "standings") -> list[str]:
        """Sentences on what one event's table of that name does not settle."""
        event = self.only_event
        if about == "metrics":
            return list(cautions.on_nash_averages(event, self.metrics))
        if about == "evolution":
            return list(cautions.on_evolution(self.metrics, self.evolution))
        found = list(cautions.on_standings(event, self.standings, self._all_played))
        if event.seeding and (seeds := self._charts[event.name].order):
            found += cautions.on_seeds(event, self._whole.event(event.seeding).standings, seeds)
        return found

    @_by_event
    def bouts(self) -> pd.DataFrame:
        """For Swiss and knockout events: who met whom at each stage, the byes, and who went through."""
        return standings.bouts(self.only_event, self._charts[self.only_event.name], self._outcomes)

    @_by_event
    def metrics(self) -> pd.DataFrame:
        """Population return, exploitability, aggregate score, Nash averaging and lasting share, with 95% intervals."""
        table = population_luck.metrics(self.scores_by_fixture, list(self.standings["bot"]))
        table.insert(table.shape[1] - len(population_luck.COLUMNS), "distorted", table["bot"].isin(self._distorted))
        return self._labelled(table)

    @_by_event
    def cycles(self) -> pd.DataFrame:
        """The circles in which each bot beats the next beyond chance, strongest first."""
        return self._labelled(cycles.cycles(self.scores_by_fixture.significant_wins()))

    @_by_event
    def luck(self) -> pd.DataFrame:
        """With deals or noise, and every replay: mean scores, what the moves were worth, and the difference."""
        event, fixtures = self.only_event, self.scores_by_fixture
        table = self.standings[["event", "bot", "mean_score"]]
        if event.rules.game.has_luck and event.replays_kept == event.repetitions:
            luck = stored_rounds.luck(stored_rounds.sides(self.reader, event))
            fixtures = replace(fixtures, scores=fixtures.scores - luck.reshape(fixtures.scores.shape))
            table = table[table["bot"].isin([*self._matches["bot_a"].unique(), *self._matches["bot_b"].unique()])]
        else:
            table = table.head(0)
        expected = table["bot"].map(pd.Series(intervals.mean_scores(fixtures), fixtures.bots)).astype(float)
        ends = intervals.intervals(fixtures, None)
        table = table.assign(
            expected_score=expected,
            luck=table["mean_score"] - expected,
            distorted=table["bot"].isin(self._distorted),
            expected_low=table["bot"].map(ends["score_low"]).astype(float),
            expected_high=table["bot"].map(ends["score_high"]).astype(float),
        )
        return table.sort_values("expected_score", ascending=False, kind="stable", ignore_index=True)

    @cached_property
    def evolution(self) -> pd.DataFrame:
        """Each bot's share of a population, by generation. It is empty unless every pair has met."""
        bots = list(self.standings["bot"])
        table = evolution.replicator(population_luck.without_luck(self.scores_by_fixture).loc[bots, bots].fillna(0))
        return table if len(self.scores_by_fixture.a) == len(bots) * (len(bots) - 1) // 2 else table.head(0)

    @cached_property
    def score_by_round(self) -> pd.DataFrame:
        """Each bot's mean running score, over the rounds that were played."""
        curves = stored_rounds.mean_scores(
            stored_rounds.sides(self.reader, self.only_event, sample=True), self.only_event.rules.rounds
        )
        return curves[[bot for bot in self.standings["bot"] if bot in curves]]

    @property
    def score_by_round_low(self) -> pd.DataFrame:
        """The low ends of the 95% intervals of `score_by_round`. They need two replays for each pair."""
        return self._score_bounds[0]

    @property
    def score_by_round_high(self) -> pd.DataFrame:
        """The high ends."""
        return self._score_bounds[1]

    @cached_property
    def _score_bounds(self) -> list[pd.DataFrame]:
        curves = self.score_by_round
        played = stored_rounds.sides(self.reader, self.only_event, sample=True)
        return [ends[curves.columns] for ends in stored_rounds.score_bounds(played, self.only_event.rules, len(curves))]

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        """Every bot's profile, in the order of the standings."""
        return self._profiles(list(self.standings["bot"]))

    def profile(self, bot: str) -> Profile:
        """One bot's habits, who exploits it, and what to fix."""
        return self._profiles([self._known(bot)])[bot]

    def rounds(self, bot: str, opponent: str) -> pd.DataFrame:
        """Every round that two bots played, from `bot`'s side, in the matches whose replays were kept."""
        pair = {self._known(bot), self._known(opponent)}
        if pair not in map(set, self._outcomes):
            raise InputError(f"{bot} and {opponent} did not meet in {self.only_event.name}")
        if not self.only_event.replays_kept:
            raise InputError(f"{self.only_event.name} was played with replays = 0, so its rounds were not kept")
        return stored_rounds.rounds(self.reader, self.only_event, bot, opponent)

    def _known(self, bot: str) -> str:
        if bot not in self.only_event.field:
            raise InputError(
                f'no bot called "{bot}" played {self.only_event.name}' + suggestion(bot, self.only_event.field)
            )
        return bot

    def _profiles(self, bots: list[str]) -> dict[str, Profile]:
        return profiles(self.reader, self.only_event, bots, self.scores_by_fixture, self._outcomes, self.faults)

    @property
    def only_event(self) -> Event:
        if len(self.event_names) > 1:
            raise InputError(f'choose one event first, as in results.event("{self.event_names[0]}")')
        return self.tournament.events[0]

    @cached_property
    def scores_by_fixture(self) -> EventScores:
        return EventScores.of(self._matches, self.only_event)

    @cached_property
    def _outcomes(self) -> Outcomes:
        return standings.outcomes(self._matches)

    @property
    def _all_played(self) -> bool:
        return len(self.scores_by_fixture.a) == schedule_of(self.only_event).fixtures(self.only_event)

    @property
    def _testable_ranking(self) -> Ranking | None:
        """None unless all the bots have faced the same test, as intervals for rank need."""
        return self.only_event.ranking if self.only_event.schedule == "round-robin" and self._all_played else None

    @cached_property
    def ties(self) -> dict[str, list[str]]:
        return intervals.ties(self.scores_by_fixture, self._testable_ranking)

    @cached_property
    def _distorted(self) -> set[str]:
        """The bots with a match that either side forfeited."""
        return {*self.faults["bot"], *self.faults["opponent"]}

    def _labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(event=self.only_event.name)[["event", *table.columns]]

    @cached_property
    def matches(self) -> pd.DataFrame:
        """A row for each match. `winner` and the faults are missing values where there were none."""
        table = self._matches
        winner = table["bot_a"].where(table["verdict"] > 0, table["bot_b"].where(table["verdict"] < 0))
        secrets = event_settings.secrets_of(table, self.tournament, self._renamed)
        return table.assign(winner=winner)[_MATCHES].join(secrets)

    @cached_property
    def crosstable(self) -> pd.DataFrame:
        """Each row's mean score against each column. With several events, rows are `(event, bot)`."""
        if len(self.event_names) == 1:
            return standings.crosstable(self._outcomes, list(self.standings["bot"]))
        return pd.concat({name: self.event(name).crosstable for name in self.event_names}, names=["event"])

    @_by_event
    def pairings(self) -> pd.DataFrame:
        """The cross-table in long form: a row for each bot and each opponent that it met, with 95% intervals."""
        return self._labelled(standings.pairings(self.scores_by_fixture, list(self.standings["bot"])))

    @cached_property
    def entrants(self) -> pd.DataFrame:
        """A row for each bot that passed the entry check."""
        rows = [
            (name, origin.student_id, origin.late, program.convention, origin.place, program.digest, program.sandbox)
            for name, program, origin in ((e.name, e.program, e.origin) for e in self.tournament.entrants)
        ]
        columns = ["bot", "student_id", "late", "convention", "source", "hash", "sandbox"]
        params = {entrant.name: json.loads(entrant.program.params) for entrant in self.tournament.entrants}
        return pd.DataFrame([(*row, params[row[0]]) for row in sorted(rows)], columns=[*columns, "params"])

    @cached_property
    def rejected(self) -> pd.DataFrame:
        """A row for each submission that could not be entered."""
        rows = [
            (r.name, r.reason, r.origin.student_id, r.origin.late, r.origin.place) for r in self.tournament.rejections
        ]
        return pd.DataFrame(rows, columns=["bot", "reason", "student_id", "late", "source"])


def read(reader: Reader) -> Results:
    with reader.kept_open():
        tournament = reader.tournament
        charts = {event.name: reader.chart(event.name) for event in tournament.events}
        matches = pd.DataFrame(reader.match_rows(), columns=list(MatchRow._fields))
        faults = pd.DataFrame(reader.fault_rows(), columns=list(FAULT_COLUMNS)).astype({"line": "Int64"})
        provenance = reader.provenance()
        renamed = reader.renamed_bots()
    matches = matches.astype(dict.fromkeys(("repetition", "rounds", "score", "verdict"), "int64"))
    # Once a knockout has begun, its field is those who qualified.
    events = tuple(replace(e, field=tuple(sorted(charts[e.name].order or e.field))) for e in tournament.events)
    return Results(reader, replace(tournament, events=events), charts, matches, faults, provenance, renamed)
