"""From one bot's scores against its opponents to the lines of its grade, and the words that say how it earned them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from arena.grading.scores import Scores
from arena.grading.targets import Target, Total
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
        return replace(
            self,
            marks=self.marks * factor,
            most=None if self.most is None else self.most * factor,
            parts=tuple(part.scaled(factor) for part in self.parts),
        )


def for_playing(for_taking_part: float, scores: Scores, bot: str, absences: Mapping[str, str]) -> list[GradeLine]:
    """A line for taking part, then one for each event. `absences` say why the bot sat events out."""
    results = scores.of(bot)
    lines = [_for_taking_part(for_taking_part, [total for _, total in results if total])]
    if not any(target.marks for target in scores.targets):
        return lines
    events = list(dict.fromkeys(target.event.name for target, _ in results))
    for event in events:
        at_event = [(target, total) for target, total in results if target.event.name == event]
        played = [(target, total) for target, total in at_event if total]
        absence = absences.get(event, "not entered")
        if not played:
            reason = f"{event} ({absence})"
        elif len(events) == 1:
            reason = _achievements(played)
        else:
            reason = f"{_achievements(played)} at {event}"
        parts = tuple(for_opponent(target, total, absence) for target, total in at_event)
        lines.append(GradeLine(total_of(parts), reason, most=sum(part.most or 0 for part in parts), parts=parts))
    return lines


def _for_taking_part(most: float, totals: Sequence[Total]) -> GradeLine:
    """In proportion to the matches played without a fault."""
    matches = sum(total.matches for total in totals)
    faults = sum(total.faults for total in totals)
    if not matches:
        return GradeLine(0, "playing no graded event", most, "It plays none of the games that are graded.")
    played = count(matches, "match", "matches")
    if not faults:
        return GradeLine(most, "taking part (no faults)", most, f"No faults in {played}.")
    reason = f"taking part (faults in {faults} of {matches} matches)"
    return GradeLine(most * (1 - faults / matches), reason, most, f"It forfeited {faults} of {played}.")


def for_opponent(target: Target, total: Total | None, absence: str = "") -> GradeLine:
    most = target.marks
    if total is None:
        return GradeLine(0, target.goal, most, f"It sits this game out: {absence}.")
    return GradeLine(most * target.credit(total), target.goal, most, target.describe(total))


def _achievements(played: list[tuple[Target, Total]]) -> str:
    """What earned a bot its marks at one event, to follow "for"."""
    credits = [(target, target.credit(total)) for target, total in played]
    is_smooth = any(target.span for target, _ in played)
    return _smooth_achievements(credits) if is_smooth else _threshold_achievements(credits)


def _smooth_achievements(credits: list[tuple[Target, float]]) -> str:
    """Such as "its scores against constant, cycle 40%". An opponent that would show as 0% is left out."""
    shares = [
        target.opponent.name if credit == 1 else f"{target.opponent.name} {credit:.0%}"
        for target, credit in credits
        if credit >= 0.005
    ]
    return f"its scores against {', '.join(shares) or 'the opponents'}"


def _threshold_achievements(credits: list[tuple[Target, float]]) -> str:
    """Such as "beating random and holding counter-sequence"."""
    earned = [target for target, credit in credits if credit]
    phrases = []
    if beaten := [target.opponent.name for target in earned if not target.draw_will_do]:
        phrases.append(f"beating {', '.join(beaten)}")
    if held := [target.opponent.name for target in earned if target.draw_will_do]:
        phrases.append(f"holding {', '.join(held)}")
    return " and ".join(phrases) or "beating no house bot"


def absences(events: Sequence[Event], bot: str) -> dict[str, str]:
    """By event, why the bot sat it out."""
    return {event.name: why for event in events for name, why in event.absent if name == bot}


def total_of(lines: Sequence[GradeLine]) -> float:
    return sum(line.marks for line in lines)


def explained(lines: Sequence[GradeLine], minus: str = "-") -> list[str]:
    """Such as "40 for taking part". `minus` goes before marks that are taken off."""
    return [f"{amount(line.marks).replace('-', minus)} for {line.reason}" for line in lines]


def amount(marks: float) -> str:
    """With up to two decimals, and no zeros at the end."""
    return f"{marks:z.2f}".rstrip("0").rstrip(".")
