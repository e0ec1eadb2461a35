"""A results folder as the public may see it: with other names, and with no text that a bot or its files gave."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arena.records import (
    BotReport,
    Entrant,
    Event,
    Fault,
    FaultExample,
    Match,
    Origin,
    Rejection,
    StagePairings,
    Tournament,
)
from arena.store import Reader
from arena.store.reading import MatchRow, Row


class PublicReader(Reader):
    """Whatever is worked out from it is free of real names, sentences and the order of ties included."""

    def __init__(self, folder: Path, names: Mapping[str, str]) -> None:
        """`names` has a different public name for each of the folder's bots."""
        super().__init__(folder)
        self._public = names
        self._real = {public: real for real, public in names.items()}
        stored = Reader(folder).tournament
        self.tournament = Tournament(
            name="",
            seed=stored.seed,
            marking_seed=stored.marking_seed,
            limits=stored.limits,
            events=tuple(map(self._event, stored.events)),
            entrants=tuple(Entrant(names[bot.name], bot.program, Origin("")) for bot in stored.entrants),
            rejections=tuple(Rejection(names[bot.name], "", Origin("")) for bot in stored.rejections),
        )

    def _event(self, event: Event) -> Event:
        absent = self._renamed(bot for bot, _ in event.absent if bot in self._public)
        return replace(
            event,
            field=tuple(sorted(self._renamed(event.field))),
            challenger=event.challenger and self._public[event.challenger],
            absent=tuple((bot, "it can't play this game") for bot in sorted(absent)),
            listed=self._renamed(bot for bot in event.listed if bot in self._public),
        )

    def _renamed(self, bots: Iterable[str]) -> tuple[str, ...]:
        return tuple(self._public[bot] for bot in bots)

    def renamed_bots(self) -> set[str]:
        return set(self._real)

    def chart(self, event: str) -> StagePairings:
        stored = super().chart(event)
        stages = (tuple((self._public[a], b and self._public[b]) for a, b in stage) for stage in stored.stages)
        return StagePairings(self._renamed(stored.order), tuple(stages))

    def match_rows(self) -> list[MatchRow]:
        names = self._public
        return [row._replace(bot_a=names[row.bot_a], bot_b=names[row.bot_b]) for row in super().match_rows()]

    def fault_rows(self) -> list[Row]:
        return [
            (event, self._public[bot], self._public[opponent], repetition, number, kind, "", None, kind, "")
            for event, bot, opponent, repetition, number, kind, *_ in super().fault_rows()
        ]

    def fault_examples(self, event: str | None = None) -> list[FaultExample]:
        names = self._public
        return [
            replace(each, bot=names[each.bot], opponent=names[each.opponent], fault=_only_its_kind(each.fault))
            for each in super().fault_examples(event)
        ]

    def matches(self, event: str, bot_a: str, bot_b: str, repetitions: range) -> list[Match]:
        stored = super().matches(event, self._real[bot_a], self._real[bot_b], repetitions)
        return [replace(match, a=_without_text(match.a), b=_without_text(match.b)) for match in stored]

    def moves(self, event: str, bots: Sequence[str], repetitions: int) -> Iterator[Row]:
        for a, b, repetition, packed in super().moves(event, [self._real[bot] for bot in bots], repetitions):
            yield self._public[a], self._public[b], repetition, packed


def _only_its_kind(fault: Fault) -> Fault:
    return Fault(fault.kind, message=fault.kind.value, round=fault.round)


def _without_text(report: BotReport) -> BotReport:
    return BotReport(report.fault and _only_its_kind(report.fault))
