"""Why a mark is not given yet."""

from dataclasses import dataclass
from enum import StrEnum


class HoldKind(StrEnum):
    """The command and a league's pages each say, for every kind, what would settle it."""

    WHO = "who"
    TEAMMATE = "teammate"
    CELL = "cell"
    NO_MARK = "no mark"
    BY_HAND = "by hand"
    LATENESS = "lateness"
    OPPONENT = "opponent"
    MACHINE = "machine"
    ERASED = "erased"
    CORRECTED_FILE = "corrected file"


@dataclass(frozen=True)
class Hold:
    kind: HoldKind
    reason: str
    """For the teacher alone."""
