"""From one bot's scores against its opponents to its marks, and the words that say how it earned them."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.grading.rubric import Rubric
from arena.grading.thresholds import OpponentScore
from arena.records import Event


@dataclass(frozen=True)
class GradeLine:
    """One line of a grade, in the rubric's marks."""

    marks: float
    reason: str


def taking_part(rubric: Rubric, scores: Sequence[OpponentScore]) -> GradeLine:
    """In proportion to the matches played without a fault."""
    matches, faults = sum(s.matches for s in scores), sum(s.faults for s in scores)
    if not matches:
        return GradeLine(0, "playing no graded event")
    reason = f"faults in {faults} of {matches} matches" if faults else "no faults"
    return GradeLine(rubric.for_taking_part * (1 - faults / matches), f"taking part ({reason})")


def for_opponent(rubric: Rubric, scored: OpponentScore) -> float:
    return rubric.for_opponents * scored.rung.share * scored.passed


def for_rank(rubric: Rubric, places: Sequence[tuple[int, int] | None]) -> GradeLine:
    """From each event's place and number of students: all its marks for the first, and none for the last."""
    taken = [place for place in places if place]
    shares = [(of - place) / (of - 1) if of > 1 else 1 for place, of in taken]
    listed = ", ".join(f"{place} of {of}" for place, of in taken) or "none"
    return GradeLine(rubric.rank * sum(shares) / len(places), f"rank ({listed})")


def for_event(rubric: Rubric, event: Event, bot: str, scores: Sequence[OpponentScore], alone: bool) -> GradeLine:
    own = [scored for scored in scores if scored.rung.event is event]
    if not own:
        return GradeLine(0, f"{event.name} ({dict(event.absent).get(bot, 'not entered')})")
    beaten = ", ".join(s.rung.name for s in own if s.passed and not s.rung.draw_will_do)
    held = ", ".join(s.rung.name for s in own if s.passed and s.rung.draw_will_do)
    deeds = " and ".join(filter(None, [beaten and f"beating {beaten}", held and f"holding {held}"]))
    reason = (deeds or "beating no house bot") + ("" if alone else f" at {event.name}")
    return GradeLine(sum(for_opponent(rubric, scored) for scored in own), reason)


def explained(credits: Sequence[GradeLine], scale: float) -> str:
    return "; ".join(f"{amount(credit.marks * scale)} for {credit.reason}" for credit in credits)


def amount(marks: float) -> str:
    return f"{marks:.2f}".rstrip("0").rstrip(".")
