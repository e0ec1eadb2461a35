"""Whom a rubric sets at an event, and finding the bots of the teacher's own that it names."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from arena import plugins
from arena.entrants import plugin_bots
from arena.errors import InputError
from arena.games import Game
from arena.grading.graded_opponent import GradedOpponent
from arena.grading.rubric import OwnOpponent, Rubric
from arena.records import Entrant, Event, Rejection
from arena.text import suggestion
from arena.tournament.planning import find_one_bot


def graded_events(all_events: Sequence[Event], rubric: Rubric) -> list[Event]:
    """Those that the rubric names, or else all. A knockout turns on the draw, and never counts."""
    events = {event.name: event for event in all_events}
    for name in rubric.events:
        if name not in events:
            advice = suggestion(name, events, f"the events are {', '.join(events)}")
            raise InputError(f'there is no event "{name}"{advice}')
        if events[name].schedule == "knockout":
            raise InputError(f'"{name}" is a knockout, which never counts towards grades; choose another event')
    named = [event for event in events.values() if not rubric.events or event.name in rubric.events]
    chosen = [event for event in named if event.schedule != "knockout"]
    if not chosen:
        raise InputError("every event is a knockout, which never counts towards grades; play another schedule")
    return chosen


def opponents_at(event: Event, rubric: Rubric) -> list[GradedOpponent]:
    """The rubric's `opponents`, and then each `[[opponent]]` that is on this machine."""
    own = [_as_graded(each) for each in rubric.opponent if each.bot]
    if own and not rubric.for_opponents:
        return own
    taken = {each.shown_name for each in rubric.opponent}
    shared = [
        GradedOpponent(name, name, weight) for name, weight in weights(event, rubric).items() if name not in taken
    ]
    return shared + own


def _as_graded(opponent: OwnOpponent) -> GradedOpponent:
    return GradedOpponent(
        name=opponent.shown_name,
        bot=opponent.bot or "",
        own_marks=opponent.marks,
        hidden=opponent.hidden,
        stated=opponent.full,
        matches=opponent.matches,
    )


def only_against(names: Collection[str], rubric: Rubric, events: Sequence[Event]) -> Rubric | None:
    """The rubric with only these of its opponents, each with the marks that it had. None if it has none of them."""
    shares: Counter[str] = Counter()
    for event in events:
        opponents = opponents_at(event, rubric)
        whole = sum(each.weight for each in opponents) * len(events)
        shares.update({each.name: rubric.for_opponents * each.weight / whole for each in opponents if each.weight})
    everyone = [*(OwnOpponent(bot=name, marks=marks) for name, marks in shares.items()), *rubric.opponent]
    if not (chosen := tuple(each for each in everyone if each.bot and each.shown_name in names)):
        return None
    total = rubric.for_taking_part + sum(each.marks for each in chosen)
    nothing_else: dict[str, Any] = {"opponents": None, "rank": 0, "by_hand": {}, "taking_part": rubric.for_taking_part}
    return rubric.model_copy(update={"opponent": chosen, "total": total, **nothing_else})


def weights(event: Event, rubric: Rubric) -> dict[str, float]:
    """The installed bots that share marks at an event. Nothing beats `random` in a hand game, so it is never one."""
    ladder = event.rules.game.ladder
    if rubric.opponents:
        chosen = rubric.opponents
    elif rubric.credit == "smooth":
        chosen = {rung.bot: rung.weight for rung in ladder if rung.graded_by_default}
    else:
        chosen = {rung.bot: 1 for rung in ladder if rung.graded_by_default and rung.in_classic_rubric}
    unbeatable = {rung.bot for rung in ladder if rung.goal == "none"}
    return {bot: weight for bot, weight in chosen.items() if bot not in unbeatable}


def own_bot(opponent: OwnOpponent, rubric: Rubric) -> Entrant:
    spec = {"bot": opponent.bot, "params": opponent.params}
    return _find(spec, rubric.folder, f'the opponent "{opponent.shown_name}"')


def reference_bot(rubric: Rubric) -> Entrant:
    return _find({"bot": rubric.reference}, rubric.folder, "the rubric's reference")


def _find(spec: dict[str, Any], folder: Path | None, role: str) -> Entrant:
    if folder is None and spec["bot"] not in plugins.discover().bots:
        raise InputError(
            f"{role} is a file, which did not come with the rubric; upload them together, under Assignment"
        )
    try:
        found = find_one_bot(spec, named_in=folder or Path())
    except InputError as error:
        raise InputError(f"{role}: {error}") from None
    if isinstance(found, Rejection):
        raise InputError(f"{role} can't play: {found.reason}")
    return found


def check_bots_of(rubric: Rubric, public_bots: tuple[Entrant, ...] = ()) -> None:
    """Refuse a rubric that can't give final marks, or whose secret bots are among a tournament's `public_bots`."""
    secret = [reference_bot(rubric)] if rubric.reference else []
    for opponent in rubric.opponent:
        if opponent.bot is None:
            raise InputError(
                f'the rubric has no bot for the hidden opponent "{opponent.shown_name}", as in the students\' copy; '
                "use the teacher's rubric"
            )
        bot = own_bot(opponent, rubric)
        if opponent.hidden:
            secret.append(bot)
    digests = {bot.program.digest for bot in secret if bot.program.is_submitted or bot.program.params != "{}"}
    for bot in public_bots:
        if bot.program.digest in digests:
            raise InputError(
                f'"{bot.name}" is kept secret by the rubric, but the tournament\'s replays would show it; '
                "take it out of the tournament's bots"
            )


def check_suits_all(rubric: Rubric, events: Sequence[Event]) -> None:
    """With no match played. An `[[opponent]]` need play only one of the graded events."""
    for event in events:
        check_suits(rubric, event)
    for opponent in rubric.opponent:
        if opponent.bot in plugins.discover().bots and not any(
            _plays(opponent.bot, each.rules.game) for each in events
        ):
            raise cannot_be_graded_against(opponent)


def cannot_be_graded_against(opponent: OwnOpponent) -> InputError:
    return InputError(
        f'the opponent "{opponent.shown_name}" plays none of the games that are graded; take it out of the rubric, or '
        "choose another rubric. An assignment whose rubric.toml is deleted gets a new one for its game"
    )


def check_suits(rubric: Rubric, event: Event) -> None:
    """Refuse, with no match played, a rubric whose installed opponents could give no marks at a graded event."""
    game = event.rules.game
    opponents = opponents_at(event, rubric)
    if event.rules.best_of and any(opponent.puzzle for opponent in opponents):
        raise InputError(f"a puzzle takes many rounds to learn, so {event.name} needs rounds and not best_of")
    for opponent in opponents:
        if isinstance(opponent.stated, str) and not game.simultaneous:
            raise InputError(
                f'the marks against "{opponent.name}" are for guessing its moves, which {game.name} shows to the '
                "second player; make the calls blind, or choose other opponents"
            )
    shared = [opponent for opponent in opponents if not opponent.own_marks]
    if not rubric.opponents or any(_plays(opponent.name, game) for opponent in shared):
        return
    usual = ", ".join(weights(event, Rubric()))
    if any(opponent.puzzle for opponent in shared):
        raise InputError(
            f"the puzzles play {game.name} only with blind calls; make the calls blind, "
            f"or use opponents such as {usual}"
        )
    raise InputError(
        f"none of the rubric's opponents can be beaten at {event.name}; add one of {usual}, or leave that event out"
    )


def _plays(name: str, game: Game) -> bool:
    """Only a bot that comes with the arena says which games it plays. Any other may play this one."""
    installed = plugins.discover().bots[name]
    if installed.plugin not in ("house", "puzzles"):
        return True
    program = plugin_bots.freeze(installed.target)
    return game.function in plugin_bots.functions_of(program) and not plugin_bots.why_house_bot_sits_out(program, game)
