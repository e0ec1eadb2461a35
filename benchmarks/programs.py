"""Bots in other languages: one match against a bare loop, and a class's tournament.

    python -m benchmarks.programs [--class-size 30]

The bare loop starts the same two programs with no sandbox, and passes them the same lines. Matches are on one core.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
import warnings
from contextlib import closing
from pathlib import Path

import arena
from arena.games import MatchRules, built_in
from arena.languages import LANGUAGES, Language
from arena.records import Entrant, Fixture, Limits
from arena.referee import protocol_lines
from arena.referee.fixture import play_fixture
from arena.sandbox.backends import Sandboxes
from arena.sandbox.builds import command_to_run
from arena.seat.protocol import Command, SeatJob
from arena.tournament.planning import find_one_bot

GAME = built_in("rpsls")
assert GAME
RULES = MatchRules.fixed(GAME, 1000)
TIMES = 31


def lines_after(own: str, other: str) -> tuple[bytes, int]:
    outcome = RULES.game.outcome(own, other, "")
    verdict, leaders = {1: ("win", [0]), 0: ("tie", [0, 1]), -1: ("lose", [1])}[outcome]
    result = protocol_lines.result(verdict, (own, other), "", [RULES.game.tell(own, other, "")], leaders)
    return protocol_lines.as_bytes([protocol_lines.taken(own), *result]), outcome


AFTER = {(f"{a}\n".encode(), f"{b}\n".encode()): lines_after(a, b) for a in GAME.moves for b in GAME.moves}
PROMPT = protocol_lines.as_bytes([protocol_lines.prompt(GAME, None)])


def bare_match(command: Command, folder: Path) -> None:
    both = [subprocess.Popen(command.words, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in "ab"]
    (to_a, from_a), (to_b, from_b) = ((each.stdin.fileno(), each.stdout) for each in both if each.stdin and each.stdout)
    for seed, pipe in enumerate((to_a, to_b), 1):
        start = protocol_lines.start(f"{protocol_lines.terms(RULES, 2)} seed={seed}", ["you", "opponent"], 0)
        os.write(pipe, protocol_lines.as_bytes(start) + PROMPT)
    won = lost = 0
    for left in reversed(range(RULES.rounds)):
        a, b = from_a.readline(), from_b.readline()
        for_a, outcome = AFTER[a, b]
        won += outcome > 0
        lost += outcome < 0
        following = PROMPT if left else b"END draw\n"
        os.write(to_a, b"%bSCORE %d %d\n%b" % (for_a, won, lost, following))
        os.write(to_b, b"%bSCORE %d %d\n%b" % (AFTER[b, a][0], lost, won, following))
    for process in both:
        process.communicate()


def one_match(language: Language, folder: Path) -> tuple[float, float]:
    """The median seconds in the arena and in the bare loop, taken in turn."""
    source = folder / f"light{language.endings[0]}"
    source.write_text(language.starter)
    bot = find_one_bot(source)
    assert isinstance(bot, Entrant)
    fixture = Fixture("rpsls", bot, Entrant("other", bot.program, bot.origin), RULES, range(1), b"key", Limits())
    in_the_arena, bare = [], []
    with closing(Sandboxes()) as sandbox:
        command = command_to_run(SeatJob(bot.program, RULES, (0,), Limits()), sandbox)
        assert isinstance(command, Command)
        for path, content in command.files:
            (folder / path).write_bytes(content)
            (folder / path).chmod(0o700)
        for _ in range(TIMES):
            began = time.perf_counter()
            (match,) = play_fixture(fixture, sandbox).matches
            in_the_arena.append(time.perf_counter() - began)
            assert (match.a.fault, match.b.fault) == (None, None)
            began = time.perf_counter()
            bare_match(command, folder)
            bare.append(time.perf_counter() - began)
    return statistics.median(in_the_arena), statistics.median(bare)


def whole_class(language: Language, size: int, folder: Path) -> float:
    """A round robin of one 1,000-round match a pair, on every core, with the builds."""
    for number in range(size):
        (folder / f"s{number}{language.endings[0]}").write_text(f"{language.starter}\n// {number}\n")
    began = time.perf_counter()
    results = arena.run(game="rpsls", bots=[folder], repetitions=1, seed=1, progress=False)
    assert len(results.matches) == size * (size - 1) // 2
    assert results.faults.empty
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--class-size", type=int, default=30)
    size = parser.parse_args().class_size
    warnings.filterwarnings("ignore", "identical apart from")
    cores = os.sched_getaffinity(0)
    for language in LANGUAGES.values():
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as many:
            os.sched_setaffinity(0, {min(cores)})
            ours, bare = one_match(language, Path(one))
            os.sched_setaffinity(0, cores)
            print(f"{language.title}: {1000 * ours:.0f} ms, against {1000 * bare:.0f} ms: {ours / bare:.2f} (target 2)")
            if size:
                print(f"  a class of {size}: {whole_class(language, size, Path(many)):.1f} s")


if __name__ == "__main__":
    main()
