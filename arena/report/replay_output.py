"""A match told round by round."""

from arena.games import MatchRules
from arena.records import Match
from arena.report.narration import first_callers, rounds_of, row, secrets
from arena.report.terminal import quote, say
from arena.text import shorten


def show(rules: MatchRules, names: tuple[str, str], match: Match, swapped: bool) -> None:
    """`names` are the match's first and second bots; `swapped` tells it from the second's side."""
    sign = -1 if swapped else 1
    left, right = names[::-1] if swapped else names
    short_names = (shorten(left, 20), shorten(right, 20))
    rounds = [row(rules.game, played, short_names) for played in rounds_of(rules.game, match, swapped)]
    callers = first_callers(rules.game, match, swapped, len(rounds))
    width = max([len(name) for name in short_names] + [len(move) for each in rounds for move in each[:2]])
    say(f"{left} against {right}, repetition {match.repetition}: {rules.heading}", "bold")
    say(f"round  {short_names[0]:{width}}  {short_names[1]:{width}}  score")
    score = 0
    for number, (mine, theirs, outcome, story) in enumerate(rounds):
        score += outcome
        order = f"; {short_names[callers[number]]} called first" if callers else ""
        say(f"{number:5}  {mine:{width}}  {theirs:{width}}  {score:+5}  {story}{order}")
    if note := secrets(rules.game, match):
        say(note)
    for name, report in zip(names, (match.a, match.b), strict=True):
        if report.fault:
            say(f"{name} forfeits in round {report.fault.round}: {report.fault.summary}", "yellow")
            quote(report.fault.traceback, "")
    ending = {1: f"{names[0]} wins", -1: f"{names[1]} wins", 0: "Both lose" if match.a.fault else "A draw"}
    say(f"{ending[match.verdict]}, with a net score of {sign * match.score:+d} for {left}.", "bold")


def show_rerun(rules: MatchRules, names: tuple[str, str], stored: Match, again: Match) -> bool:
    """Print what the bots printed, and say whether the match went the same way."""
    for name, report in zip(names, (again.a, again.b), strict=True):
        if report.prints:
            say(f"{name} printed:")
            quote(report.prints)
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
