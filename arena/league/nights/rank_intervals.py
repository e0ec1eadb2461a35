"""The 95% interval of each bot's rank in a finished night.

They take seconds to work out for a large class, so the process that plays the night saves them in its folder, and the
server only reads them. The file can always be made again, and is whenever another release of the arena wrote it.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from arena.files import write_atomically
from arena.version import __version__

if TYPE_CHECKING:
    from arena.analysis.results import Results

FILE = ".rank-intervals.json"

RankIntervals = dict[str, dict[str, tuple[int, int]]]
"""By event and then by bot: the best and the worst rank. Only a round robin has any."""


def rank_intervals(folder: Path) -> RankIntervals:
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        saved = json.loads((folder / FILE).read_bytes())[__version__]
        return {event: {bot: (low, high) for bot, (low, high) in bots.items()} for event, bots in saved.items()}
    # The server seldom gets here, so it doesn't load pandas until it does.
    from arena.api.tournaments import load

    return save_rank_intervals(load(folder))


def save_rank_intervals(results: "Results") -> RankIntervals:
    intervals: RankIntervals = {}
    for row in results.standings.dropna(subset="rank_low").to_dict("records"):
        intervals.setdefault(row["event"], {})[row["bot"]] = int(row["rank_low"]), int(row["rank_high"])
    with suppress(OSError):
        write_atomically(results.folder / FILE, json.dumps({__version__: intervals}).encode())
    return intervals
