"""Finding a night's match for the replay page."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.games import Game
from arena.league.refusals import NotFound
from arena.records import Match, Tournament
from arena.report.replays import Replay, replay_of
from arena.schedules.interface import pairing
from arena.store import Reader

NO_REPLAY = "There is no such replay."


def night_replay(
    folder: Path, tournament: Tournament, names: Mapping[str, str], event_name: str, bots: list[str], repetition: int
) -> Replay:
    """One of a night's matches. `bots` are public names, and `names` gives the public name of each student's bot."""
    event = next((event for event in tournament.events if event.name == event_name), None)
    if event is None:
        raise NotFound(NO_REPLAY)
    real_names = {names.get(entrant.name, entrant.name): entrant.name for entrant in tournament.entrants}
    first, second = (real_names.get(bot, "") for bot in bots)
    matches = Reader(folder).matches(event.name, *pairing(first, second), range(event.replays_kept))
    return kept_replay(event.rules.game, matches, repetition, bots, swapped=first > second)


def kept_replay(game: Game, matches: Sequence[Match], repetition: int, bots: list[str], swapped: bool) -> Replay:
    if repetition >= len(matches) or not matches[repetition].moves:
        raise NotFound(NO_REPLAY)
    return replay_of(game, matches, repetition, bots, swapped)
