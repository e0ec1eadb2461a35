"""From one bot's showings to its marks, and the words that say how it earned them."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.grading.ladder import Showing
from arena.grading.rubric import Rubric
from arena.records import Event


@dataclass(frozen=True)
class Credit:
    """One line of a grade, in the rubric's marks."""

    marks: float
    reason: str


def taking_part(rubric: Rubric, showings: Sequence[Showing]) -> Credit:
    """In proportion to the matches played without a fault."""
    matches, faults = sum(s.matches for s in showings), sum(s.faults for s in showings)
    if not matches:
        return Credit(0, "playing no graded event")
    reason = f"faults in {faults} of {matches} matches" if faults else "no faults"
    return Credit(rubric.for_taking_part * (1 - faults / matches), f"taking part ({reason})")


def for_rung(rubric: Rubric, showing: Showing) -> float:
    return rubric.for_opponents * showing.rung.share * showing.passed


def for_rank(rubric: Rubric, places: Sequence[tuple[int, int] | None]) -> Credit:
    """From each event's place and number of students: all its marks for the first, and none for the last."""
    taken = [place for place in places if place]
    shares = [(of - place) / (of - 1) if of > 1 else 1 for place, of in taken]
    listed = ", ".join(f"{place} of {of}" for place, of in taken) or "none"
    return Credit(rubric.rank * sum(shares) / len(places), f"rank ({listed})")


def for_event(rubric: Rubric, event: Event, bot: str, showings: Sequence[Showing], alone: bool) -> Credit:
    own = [showing for showing in showings if showing.rung.event is event]
    if not own:
        return Credit(0, f"{event.name} ({dict(event.absent).get(bot, 'not entered')})")
    beaten = ", ".join(s.rung.name for s in own if s.passed and not s.rung.draw_will_do)
    held = ", ".join(s.rung.name for s in own if s.passed and s.rung.draw_will_do)
    deeds = " and ".join(filter(None, [beaten and f"beating {beaten}", held and f"holding {held}"]))
    reason = (deeds or "beating no house bot") + ("" if alone else f" at {event.name}")
    return Credit(sum(for_rung(rubric, showing) for showing in own), reason)


def explained(credits: Sequence[Credit], scale: float) -> str:
    return "; ".join(f"{amount(credit.marks * scale)} for {credit.reason}" for credit in credits)


def amount(marks: float) -> str:
    return f"{marks:.2f}".rstrip("0").rstrip(".")
