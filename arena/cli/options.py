"""Options that several commands share. Their values are checked with a tournament file's, in one place."""

from typing import Annotated

from typer import Option

Game = Annotated[
    str | None,
    Option(metavar="G", help="rps, rpsls, rps7 ... rps101, penney, humble-nishiyama, or a rules file."),
]
Rounds = Annotated[int | None, Option(metavar="N", help="Rounds in a match: 1000, or 100 in Penney games.")]
Length = Annotated[int | None, Option(metavar="L", help="Symbols in a Penney call, 2 to 10; 3 by default.")]
Scoring = Annotated[str | None, Option(metavar="S", help="For humble-nishiyama: tricks, cards or first.")]
Seed = Annotated[str | None, Option(metavar="S", help="Any number or word; the same one repeats a run.")]
MoveTime = Annotated[float | None, Option(metavar="SECONDS", help="CPU time for one move; 2 by default.")]
BestOf = Annotated[int | None, Option(metavar="N", help="Play best-of-N matches, replaying ties.")]
Jobs = Annotated[int | None, Option(metavar="J", help="Cores to play on; all of them by default.")]
Trusted = Annotated[bool, Option("--trusted", help="Play in this process, with no sandbox or clock.")]
Sandbox = Annotated[
    str, Option(metavar="KIND", help="native, wasm, or auto: native where that is complete, and wasm elsewhere.")
]
AcceptNoSandbox = Annotated[
    bool, Option("--accept-no-sandbox", help="Run a bot that this machine can't confine. It can then reach your files.")
]
AllowHouseImports = Annotated[bool, Option("--allow-house-imports", help="Accept a bot that imports a house bot.")]
Blind = Annotated[bool | None, Option("--blind/--no-blind", help="For Penney games: both call at once.")]
Heads = Annotated[
    str | None, Option(metavar="P", help="For penney: the chance of heads, such as 0.6; or 0.2-0.8 for a secret one.")
]
Hints = Annotated[bool | None, Option("--hints/--no-hints", help="For Penney games: whether view.rules gives odds.")]
Noise = Annotated[float | None, Option(metavar="P", help="For hand games: the chance that a throw is changed.")]
Without = Annotated[list[str] | None, Option(metavar="NAME", help="Leave out these bots: a name or a pattern.")]
Repetitions = Annotated[int | None, Option(metavar="R", help="Matches for each pairing; 10 by default.")]
