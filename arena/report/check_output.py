"""What `arena check` tells a bot's author."""

from itertools import groupby

from arena.records import CheckResult, Fault, Match
from arena.report.terminal import quote, say, show_notice, show_prints, table
from arena.text import count

_MOST_FAULTS = 3


def show(checkup: CheckResult, with_table: bool = True, verbose: bool = False, narrow: bool = False) -> None:
    """Leave out the table where the house bots earn no marks. `verbose` adds how a tournament would run the bot.

    A `narrow` table fits a phone, since it has no times and no kinds of fault.
    """
    for notice in checkup.notices:
        show_notice(notice)
    for rules, matches in groupby(checkup.matches if with_table else (), key=lambda played: played[0]):
        say()
        say(f"{checkup.name} at {rules.heading}", "bold")
        say(rules.scoring_in_words, "dim")
        if narrow:
            rows = [[opponent, _result(match), f"{match.score:+d}"] for _, opponent, match in matches]
            table(["opponent", "result", "score"], rows, words=[0, 1])
        else:
            rows = [[opponent, *_outcome(match)] for _, opponent, match in matches]
            table(["opponent", "result", "score", "ms a move"], rows, words=[0, 1])
    _time(checkup)
    if verbose:
        _processes(checkup)
    printed = [(f"against {opponent}", match.a.prints) for _, opponent, match in checkup.matches]
    if printed := [(when, prints) for when, prints in (*printed, ("as it started", checkup.start.prints)) if prints]:
        when, prints = printed[0]
        say()
        show_prints(f"It printed this {when}", prints)
    _verdict(checkup, with_table)


def _result(match: Match) -> str:
    return "forfeit" if match.a.fault else {1: "win", 0: "draw", -1: "loss"}[match.verdict]


def _outcome(match: Match) -> list[str]:
    """The result, the score and the milliseconds a move, as cells of the table."""
    score = f"{match.score:+d}"
    if match.a.fault:
        return [f"forfeit: {match.a.fault.kind}", score, ""]
    return [_result(match), score, f"{1000 * match.a.seconds / match.rounds:.3f}"]


def _time(checkup: CheckResult) -> None:
    if checkup.matches:
        longest = max(match.a.seconds for _, _, match in checkup.matches)
        limits = checkup.limits
        say()
        say(
            f"Its slowest match took {longest:.2f} s. The limits are {limits.move_time:g} s a move, "
            f"{limits.match_time:g} s a match and {limits.memory} MB."
        )


def _processes(checkup: CheckResult) -> None:
    if checkup.why_alone:
        say(f"In a tournament it gets a process for each match, because it {checkup.why_alone}.")
    elif checkup.why_alone is not None:
        say("In a tournament its matches share a process, which is fastest: in a short trial, that changed no move.")


def _verdict(checkup: CheckResult, with_table: bool) -> None:
    say()
    if checkup.rejection:
        if checkup.start.fault:
            quote(checkup.start.fault.traceback, "")
        say(f"{checkup.name} would be rejected: {checkup.rejection}", "bold red")
        return
    faults = [(opponent, match.a.fault) for _, opponent, match in checkup.matches if match.a.fault]
    distinct: dict[tuple[object, ...], tuple[str, Fault]] = {}
    for opponent, fault in faults:
        distinct.setdefault((fault.kind, fault.file, fault.line), (opponent, fault))
    for opponent, fault in list(distinct.values())[:_MOST_FAULTS]:
        say(f"Against {opponent}, in round {fault.round}: {fault.summary}", "yellow")
        quote(fault.traceback, "")
        say()
    if faults:
        say(f"{checkup.name} forfeited {len(faults)} of {count(len(checkup.matches), 'match', 'matches')}.", "bold red")
    elif with_table:
        wins = sum(match.verdict > 0 for _, _, match in checkup.matches)
        say(f"{checkup.name} is ready: no faults, and {count(wins, 'win')} in {len(checkup.matches)}.", "bold green")
