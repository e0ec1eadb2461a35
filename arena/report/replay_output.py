"""A match told round by round."""

import textwrap

from arena.games import MatchRules
from arena.records import WHILE_STARTING, Match
from arena.report.narration import first_callers, rounds_of, row, secrets, verdict_in_words
from arena.report.replays import worst_stretch
from arena.report.terminal import quote, say
from arena.text import shorten


def show(rules: MatchRules, names: tuple[str, str], match: Match, swapped: bool, wanted: range) -> None:
    """The `wanted` rounds. `names` are the match's first and second bots; `swapped` tells it from the second's side."""
    left, right = names[::-1] if swapped else names
    short_names = (shorten(left, 20), shorten(right, 20))
    rounds = [row(rules.game, played, short_names) for played in rounds_of(rules.game, match, swapped)]
    callers = first_callers(rules.game, match, swapped, len(rounds))
    width = max([len(name) for name in short_names] + [len(move) for each in rounds for move in each[:2]])
    say(f"{left} against {right}, repetition {match.repetition}: {rules.heading}", "bold")
    say(f"round  {short_names[0]:{width}}  {short_names[1]:{width}}  score")
    _show_prints(names, match, WHILE_STARTING)
    score = 0
    for number, (mine, theirs, outcome, story) in enumerate(rounds):
        score += outcome
        if number not in wanted:
            continue
        order = f"; {short_names[callers[number]]} called first" if callers else ""
        say(f"{number:5}  {mine:{width}}  {theirs:{width}}  {score:+5}  {story}{order}")
        _show_prints(names, match, number)
    if len(rounds) in wanted:
        _show_prints(names, match, len(rounds))
    stretch, lost = worst_stretch([outcome for _, _, outcome, _ in rounds])
    if lost and len(stretch) < len(rounds):
        say(f"{left} lost most in these rounds, where its score fell by {lost}: --rounds {stretch[0]}-{stretch[-1]}")
    if note := secrets(rules.game, match):
        say(note)
    for name, report in zip(names, (match.a, match.b), strict=True):
        if report.fault:
            say(f"{name} forfeits in round {report.fault.round}: {report.fault.summary}", "yellow")
            quote(report.fault.traceback, "")
    say(verdict_in_words(rules, match, names), "bold")


def _show_prints(names: tuple[str, str], match: Match, number: int) -> None:
    for name, report in zip(names, (match.a, match.b), strict=True):
        if text := report.prints_by_round.get(number):
            when = ", as it started" if number == WHILE_STARTING else ""
            quote(textwrap.indent(text.rstrip("\n"), f"{shorten(name, 20)}{when}: ", lambda line: True))


def show_rerun(rules: MatchRules, stored: Match, again: Match) -> bool:
    """Say whether the match went the same way."""
    if not stored.moves:
        same = (stored.score, stored.verdict) == (again.score, again.verdict)
        ending = "the same score." if same else "another score. Does a bot depend on the time?"
        say(f"Its replay wasn't kept, so it was played again from the frozen sources, to {ending}")
        return same
    first = rules.game.first_different_round(stored.moves, again.moves)
    if first is None and (stored.score, stored.verdict) == (again.score, again.verdict):
        say("Played again from the frozen sources, every round was the same.", "bold green")
        return True
    where = "in its result" if first is None else f"from round {first}"
    say(f"Played again, the match differs {where}. Does a bot depend on the time?", "bold red")
    return False
