"""From one bot's scores against its opponents to the lines of its grade, and the words that say how it earned them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from arena.grading.rubric import Rubric
from arena.grading.scores import Scores, Target, Total
from arena.grading.students import Place
from arena.records import Event
from arena.text import count


@dataclass(frozen=True)
class GradeLine:
    """One line of a grade."""

    marks: float
    reason: str
    """To follow "for", as in "40 for taking part"."""
    most: float | None = None
    detail: str = ""
    """What was scored and what was needed."""
    parts: tuple["GradeLine", ...] = ()
    """For an event, a line for each opponent."""

    def scaled(self, factor: float) -> "GradeLine":
        most, parts = self.most and self.most * factor, tuple(part.scaled(factor) for part in self.parts)
        return replace(self, marks=self.marks * factor, most=most, parts=parts)


def for_playing(rubric: Rubric, scores: Scores, bot: str, absences: Mapping[str, str]) -> list[GradeLine]:
    """Taking part, then each event. `absences` say why the bot sat events out."""
    own = scores.of(bot)
    events = list(dict.fromkeys(target.event.name for target, _ in own)) if rubric.for_opponents else []
    lines = [_taking_part(rubric, [total for _, total in own if total])]
    for event in events:
        met = [(target, total) for target, total in own if target.event.name == event]
        absence = absences.get(event, "not entered")
        parts = tuple(_for_opponent(rubric, target, total, absence) for target, total in met)
        deeds = _deeds([(target, total) for target, total in met if total])
        reason = deeds + ("" if len(events) == 1 else f" at {event}") if deeds else f"{event} ({absence})"
        lines.append(GradeLine(total_of(parts), reason, sum(part.most or 0 for part in parts), parts=parts))
    return lines


def _taking_part(rubric: Rubric, totals: Sequence[Total]) -> GradeLine:
    """In proportion to the matches played without a fault."""
    matches, faults, most = sum(t.matches for t in totals), sum(t.faults for t in totals), rubric.for_taking_part
    if not matches:
        return GradeLine(0, "playing no graded event", most, "It plays none of the games that are graded.")
    played = count(matches, "match", "matches")
    if not faults:
        return GradeLine(most, "taking part (no faults)", most, f"No faults in {played}.")
    reason = f"taking part (faults in {faults} of {matches} matches)"
    return GradeLine(most * (1 - faults / matches), reason, most, f"It forfeited {faults} of {played}.")


def _for_opponent(rubric: Rubric, target: Target, total: Total | None, absence: str) -> GradeLine:
    most = rubric.for_opponents * target.share
    if total is None:
        return GradeLine(0, target.goal, most, f"It sits this game out: {absence}.")
    return GradeLine(most * target.credit(total), target.goal, most, target.account(total))


def _deeds(met: list[tuple[Target, Total]]) -> str:
    credits = [(target, target.credit(total)) for target, total in met]
    if met and met[0][0].span:
        shares = [t.opponent + ("" if credit == 1 else f" {credit:.0%}") for t, credit in credits if credit >= 0.005]
        return f"its scores against {', '.join(shares)}" if shares else "its scores against the house bots"
    beaten = ", ".join(target.opponent for target, credit in credits if credit and not target.draw_will_do)
    held = ", ".join(target.opponent for target, credit in credits if credit and target.draw_will_do)
    deeds = " and ".join(filter(None, [beaten and f"beating {beaten}", held and f"holding {held}"]))
    return deeds or ("beating no house bot" if met else "")


def for_rank(rubric: Rubric, places: Sequence[Place], events: int) -> GradeLine:
    """At each of the graded `events`, the first in the class earns all that event's share and the last none."""
    shares = [(place.students - place.rank) / (place.students - 1) if place.students > 1 else 1 for place in places]
    listed = ", ".join(f"{place.rank} of {place.students}" for place in places) or "none"
    detail = "The first in the class earns all of these marks, the last none, and the rest are evenly spaced."
    return GradeLine(rubric.rank * sum(shares) / events, f"rank ({listed})", rubric.rank, detail)


def absences(events: Sequence[Event], bot: str) -> dict[str, str]:
    """By event, why the bot sat it out."""
    return {event.name: why for event in events for name, why in event.absent if name == bot}


def total_of(lines: Sequence[GradeLine]) -> float:
    return sum(line.marks for line in lines)


def explained(lines: Sequence[GradeLine], minus: str = "-") -> list[str]:
    """Such as "40 for taking part". `minus` goes before marks that are taken off."""
    return [f"{amount(line.marks).replace('-', minus)} for {line.reason}" for line in lines]


def amount(marks: float) -> str:
    return f"{marks:z.2f}".rstrip("0").rstrip(".")
