"""Drawing the challenges' rules, and writing their source.

Each rule turns the history into a number, and the challenge draws its reply to each number afresh for each match. No
single old move says anything about that number, and two of its parts are the challenge's own moves, which an opponent
can't steer. That is what keeps a bot that only counts from beating one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random, SystemRandom

from arena.challenges import KINDS, PATHS
from arena.report.templating import environment

_TEMPLATES = environment("arena.challenges")
_LONGEST_DELAY = 24
"""Each challenge plays at random for one round more than this."""
_THIRD_PARTS = {"your move": (1, 24), "the round": (2, 9), "repeats": (6, 24), "variety": (4, 9)}
"""The kinds of part that the sum may end with, and the range of each one's number."""


@dataclass(frozen=True)
class Challenge:
    kind: str
    source: str

    @property
    def name(self) -> str:
        return f"challenge-{self.kind}"

    @property
    def path(self) -> str:
        return PATHS[KINDS.index(self.kind)]


def draw_challenges(rng: Random | None = None) -> list[Challenge]:
    """From the easiest to the hardest. Their rules come from the system's own randomness, and from no seed."""
    rng = rng or SystemRandom()
    rules = {"sum": _rule_of_a_sum(rng), "search": _rule_of_a_search(rng), "marker": _rule_of_a_marker(rng)}
    return [Challenge(kind, _source(kind, rule)) for kind, rule in rules.items()]


def every_form() -> Iterator[str]:
    """All the code that any challenge can have, apart from its numbers."""
    rng = Random(0)
    for sign in "+-":
        for third in _THIRD_PARTS:
            yield _source("sum", _rule_of_a_sum(rng) | {"sign": sign, "third": third})
        for whose in ("mine", "theirs"):
            yield _source("search", _rule_of_a_search(rng) | {"sign": sign, "whose": whose})
            yield _source("marker", _rule_of_a_marker(rng) | {"sign": sign, "whose": whose})


def _source(kind: str, rule: dict[str, object]) -> str:
    return _TEMPLATES.get_template(f"{kind}.txt").render(rule, warm_up=_LONGEST_DELAY + 1) + "\n"


def _rule_of_a_sum(rng: Random) -> dict[str, object]:
    """One of about 28,000."""
    first, second = sorted(rng.sample(range(2, _LONGEST_DELAY + 1), 2))
    third = rng.choice(list(_THIRD_PARTS))
    size = rng.randint(*_THIRD_PARTS[third])
    return {"first": first, "second": second, "sign": rng.choice("+-"), "third": third, "size": size}


def _rule_of_a_search(rng: Random) -> dict[str, object]:
    """One of about 11,000."""
    nearest = rng.randint(2, 12)
    return {
        "nearest": nearest,
        "skip": rng.randint(1, 5),
        "reach": rng.randint(6, 10),
        "other": rng.choice([delay for delay in range(2, 16) if not nearest <= delay < nearest + 4]),
        "whose": rng.choice(["mine", "theirs"]),
        "sign": rng.choice("+-"),
    }


def _rule_of_a_marker(rng: Random) -> dict[str, object]:
    """One of several million."""
    spaces = rng.choice([7, 8, 9, 11])
    compared, added = rng.sample(range(2, _LONGEST_DELAY + 1), 2)
    return {
        "spaces": spaces,
        "steps": rng.sample(range(1, spaces), 3),
        "compared": compared,
        "added": added,
        "whose": rng.choice(["mine", "theirs"]),
        "sign": rng.choice("+-"),
    }
