"""From the grading matches to each bot's score against each opponent, and the marks that each opponent has."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from arena.accounting import Reason, left_out
from arena.entrants.plugin_bots import description
from arena.errors import InputError
from arena.grading.grading_matches import graded_name, matches_in_full
from arena.grading.opponents import cannot_be_graded_against, opponents_at, weights
from arena.grading.rubric import Rubric
from arena.grading.scores import Scores, Totals
from arena.grading.shown_faults import without_text
from arena.grading.targets import REFERENCE, Target, Total, check_within_reach, with_span
from arena.records import Entrant, Event, FaultExample, Notice, Tournament
from arena.store import Reader
from arena.store.reading import MatchRow


def read_scores(reader: Reader, rubric: Rubric, is_an_estimate: bool = False) -> Scores:
    """The scores in a folder of grading matches."""
    return scores_of(reader.tournament, reader.match_rows(), reader.fault_examples(), rubric, is_an_estimate)


def scores_of(
    grading: Tournament,
    matches: Iterable[MatchRow],
    faults: Iterable[FaultExample],
    rubric: Rubric,
    is_an_estimate: bool = False,
) -> Scores:
    """Add up each bot's matches against each opponent, and work out what each opponent's marks take."""
    for rejection in grading.rejections:
        if rejection.origin.plugin == "rubric":
            raise InputError(f"the rubric's bot \"{rejection.origin.place}\" can't start: {rejection.reason}")
    staff = {bot.name: bot for bot in grading.entrants if bot.origin.plugin and not bot.origin.student_id}
    events = {panel.name: graded_name(panel) for panel in grading.events}
    totals: dict[tuple[str, str, str], Total] = {}
    forfeits: dict[str, str] = {}
    for match in matches:
        if match.fault_b:
            forfeits.setdefault(match.bot_a, match.bot_b)
        elif match.fault_a and match.bot_a in staff and staff[match.bot_a].origin.place == REFERENCE:
            forfeits.setdefault(match.bot_a, match.bot_a)
        key = events[match.event], match.bot_a, staff[match.bot_b].origin.place
        totals[key] = totals.get(key, Total()).plus(match.rounds, match.score, bool(match.fault_a))
    faults = list(faults)
    spoiled = _spoiled(grading, staff, forfeits, faults)
    try:
        unmarked = []
        for name in dict.fromkeys(events.values()):
            panels = [replace(panel, name=name) for panel in grading.events if graded_name(panel) == name]
            unmarked += _targets(panels, rubric, staff, totals, is_an_estimate)
    except InputError:
        if broken := spoiled.keys() & staff.keys():
            raise InputError(f"no marks can be worked out, since {spoiled[min(broken)]}; mend that bot") from None
        raise
    targets = _with_marks(unmarked, rubric, events=len(set(events.values())))

    hidden = {opponent.shown_name for opponent in rubric.opponent if opponent.hidden}
    programs = {bot.name: bot.program for bot in grading.entrants}
    faults_by_bot: dict[str, list[FaultExample]] = {}
    notes = _opponents_left_out(grading, staff, rubric, targets)
    for example in faults:
        if example.bot not in staff:
            if staff[example.opponent].origin.place in hidden:
                example = without_text(example, programs[example.bot], "this opponent is hidden")
            faults_by_bot.setdefault(example.bot, []).append(example)
    return Scores(targets, totals, faults_by_bot, tuple(notes), spoiled)


def _spoiled(
    grading: Tournament, staff: Mapping[str, Entrant], forfeits: Mapping[str, str], faults: Iterable[FaultExample]
) -> dict[str, str]:
    """`forfeits` has, by bot, the rubric's bot that forfeited in its matches."""
    summaries = {example.bot: example.fault.summary for example in faults if example.bot in staff}
    causes = {
        bot: f'the rubric\'s bot "{staff[faulty].origin.place}" forfeited a match ({summaries[faulty]})'
        for bot, faulty in forfeits.items()
    }
    # The rubric's own bots set where marks begin and are full, so a forfeit among them moves everyone's.
    for bot in sorted(causes.keys() & staff.keys()):
        return {entrant.name: causes[bot] for entrant in grading.entrants}
    return causes


def _targets(
    panels: Sequence[Event], rubric: Rubric, staff: Mapping[str, Entrant], totals: Totals, is_an_estimate: bool
) -> list[Target]:
    """The opponents that count at one event. `staff` has the rubric's bots, by the names that they played under."""
    targets = [target for panel in panels for target in _in_a_panel(panel, rubric, staff, totals, is_an_estimate)]
    order = [opponent.name for opponent in opponents_at(panels[0], rubric)]
    targets.sort(key=lambda target: order.index(target.opponent.name))
    _check_shared_marks_can_be_earned(panels[0], targets, rubric)
    return [target for target in targets if target.weight or target.opponent.own_marks]


def _in_a_panel(
    event: Event, rubric: Rubric, staff: Mapping[str, Entrant], totals: Totals, is_an_estimate: bool
) -> list[Target]:
    draw_will_do = {rung.bot for rung in event.rules.game.ladder if rung.goal == "draw"}
    able_to_play = {staff[bot].origin.place: staff[bot] for bot in event.listed if bot in event.field}
    scale_bots = {staff[bot].origin.place: bot for bot in event.field if bot in staff and bot not in event.listed}
    for bot, why in event.absent:
        if bot in staff and bot not in event.listed and staff[bot].origin.place == REFERENCE:
            raise InputError(f"the rubric's reference can't play {event.name}: {why}")

    targets = []
    for opponent in opponents_at(event, rubric):
        if opponent.name not in able_to_play:
            continue
        about = "" if opponent.hidden else description(able_to_play[opponent.name].program)
        target = Target(event, opponent, opponent.weight, opponent.bot in draw_will_do, about)
        if is_an_estimate:
            target = replace(target, matches_in_full=matches_in_full(opponent, event, rubric))
        if opponent.is_smooth(rubric.credit):
            scale = {own_name: totals[event.name, bot, opponent.name] for own_name, bot in scale_bots.items()}
            target = with_span(target, scale)
        targets.append(target)
    check_within_reach(event, [target for target in targets if target.span is None])
    return targets


def _check_shared_marks_can_be_earned(event: Event, targets: list[Target], rubric: Rubric) -> None:
    if targets and rubric.opponent and not rubric.for_opponents:
        return
    if not any(target.opponent.weight for target in targets):
        usual = ", ".join(weights(event, Rubric()))
        raise InputError(
            f"none of the rubric's opponents can be beaten at {event.name}; add one of {usual}, or leave that event out"
        )
    if not any(target.weight for target in targets):
        raise InputError(
            f"{event.name} can't be graded fairly: the scores for full marks against the rubric's opponents are no "
            "better than luck; use longer or more matches, more even payoffs or less noise"
        )


def _with_marks(targets: list[Target], rubric: Rubric, events: int) -> list[Target]:
    """Events count equally, whatever their weights add up to. An `[[opponent]]` splits its marks among its events."""
    events_played = Counter(target.opponent.name for target in targets)
    for opponent in rubric.opponent:
        if opponent.bot and not events_played[opponent.shown_name]:
            raise cannot_be_graded_against(opponent)
    marked = []
    for target in targets:
        if target.opponent.own_marks:
            marks = target.opponent.own_marks / events_played[target.opponent.name]
        else:
            whole = sum(other.weight for other in targets if other.event.name == target.event.name) * events
            marks = rubric.for_opponents * (target.weight / whole)
        marked.append(replace(target, marks=marks))
    return marked


def _opponents_left_out(
    grading: Tournament, staff: Mapping[str, Entrant], rubric: Rubric, targets: list[Target]
) -> list[Notice]:
    played = {staff[bot].origin.place for event in grading.events for bot in event.listed if bot in event.field}

    def why(name: str) -> Reason:
        if name in played and rubric.reference:
            return Reason("the rubric's reference does no better than luck against it, so the others share its marks")
        if name in played:
            return Reason("its full marks would be within luck, so the others share them; use more or longer matches")
        return Reason("it can't be played for marks at any graded game, so the others share its marks")

    named = {name: name for name in rubric.opponents or ()}
    return left_out("the rubric", "opponent", named, {target.opponent.name for target in targets}, why)
