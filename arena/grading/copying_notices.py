"""Naming the bots that closely match a house bot or a classmate's. It never changes a mark."""

from collections.abc import Collection, Sequence

from arena.records import Entrant, Notice
from arena.similarity.authors import with_ids
from arena.similarity.groups import findings
from arena.similarity.pairs import Pair, closely_matches, compare
from arena.text import listed


def copy_flags(bots: Sequence[Entrant], teams: Collection[frozenset[str]] = ()) -> dict[frozenset[str], Notice]:
    """A warning for each close match, by its bots. Each of `teams` has the bots that count for the same students."""
    submitted = [bot for bot in bots if bot.program.is_submitted and not bot.program.erased]
    if not submitted:
        return {}
    pairs = compare(submitted).pairs
    with_classmates = [pair for pair in pairs if not pair.b.program.is_house and not _of_one_team(pair, teams)]
    with_the_house = [pair for pair in pairs if pair.b.program.is_house and closely_matches(pair)]

    texts: dict[frozenset[str], str] = {}
    # The most alike come first, and each bot is named once.
    for pair in with_the_house:
        text = f"{with_ids(pair.a)} closely matches the house bot {pair.b.name} ({_how_alike(pair)})"
        texts.setdefault(frozenset([pair.a.name]), text)
    for finding in findings(with_classmates):
        closest = finding.pairs[0]
        if closely_matches(closest):
            names = listed([with_ids(bot) for bot in finding.bots], len(finding.bots))
            bots_named = frozenset(bot.name for bot in finding.bots)
            how = _how_alike(closest)
            if any(_how_alike(pair) != how for pair in finding.pairs):
                how = f"the closest two: {how}"
            texts[bots_named] = f"these bots closely match one another ({how}): {names}"
    advice = "No mark was changed; read the code before you ask."
    return {flagged: Notice(f"{text}. {advice}") for flagged, text in texts.items()}


def _of_one_team(pair: Pair, teams: Collection[frozenset[str]]) -> bool:
    return any(pair.names <= team for team in teams)


def _how_alike(pair: Pair) -> str:
    return pair.identical.value if pair.identical else f"similarity {pair.similarity:.2f}"
