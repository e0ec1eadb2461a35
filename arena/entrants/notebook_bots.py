"""What is said of a notebook's bot: the cells that are skipped, and those that keep it from playing."""

import ast
from collections.abc import Iterable
from dataclasses import replace

from arena.accounting import MOST_NAMED
from arena.entrants import notebooks
from arena.entrants.sources import Source
from arena.formats.needed_code import NeededCode
from arena.formats.outline import Outline
from arena.records import Program, in_cell
from arena.text import listed

_SAVE_IT = "save what the bot learns in a file, and submit that file with it"


def needed_code(program: Program) -> NeededCode:
    return NeededCode.of_notebook(program.source.decode(), program.players, program.set_up_only)


def what_is_skipped(main: Source, program: Program) -> str:
    """A sentence on the parts of a notebook that are not run, if there are any."""
    lines = [node.lineno for node in needed_code(program).skipped()] if program.players else []
    lines += notebooks.lines_of_commands(main.text) if main.is_notebook else []
    parts = [f"what it doesn't need in {_places(lines, program)}"] if lines else []
    parts += [f"a cell that it doesn't need, with an error ({problem})" for problem in main.left_out]
    return f"skipped {'; '.join(parts)}" if parts else ""


def why_untrained(program: Program) -> str:
    """Why a notebook's bot would play without some of its training, or nothing if it wouldn't."""
    if not program.players:
        return ""
    code = needed_code(program)
    if never_run := code.training_never_run():
        advice = "move it to a plain cell of its own, or remove it"
        return (
            f"{_place(never_run[0].lineno, program)}: this changes the bot, but the arena doesn't run code that is "
            f"under __main__, is in get_ipython() or uses a test tool; {advice}"
        )
    loading = notebooks.lines_that_load_variables(program.source.decode())
    if loading and code.names & Outline(program.source.decode()).variables:
        advice = "put that code in a cell, or import it"
        return f"{_place(loading[0], program)}: this command may set up the bot, and the arena can't run it; {advice}"
    return ""


def set_up_is_enough(program: Program) -> bool:
    """Whether the bot would play as it should with `set_up_only`."""
    shorter = replace(program, set_up_only=True)
    kept = needed_code(shorter).statements_run()
    # With `set_up_only`, a Kaggle notebook plays the last function that is defined.
    if program.convention == "Kaggle" and not program.entry:
        defined = [node.name for node in kept if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        if tuple(defined[-1:]) != program.players:
            return False
    return needed_code(program).can_do_without_all_but(kept)


def advice_on_time(program: Program) -> str:
    """For a notebook that takes too long to start, to follow the fault's message."""
    lines = [node.lineno for node in needed_code(program).loops_that_run()]
    if not lines:
        return ""
    return f"; {_places(lines, program)} must run before each match, so shorten the loop there, or {_SAVE_IT}"


def _place(line: int, program: Program) -> str:
    file, number = in_cell(program.main, line, program.cells)
    return f"{file}, line {number}"


def _places(lines: Iterable[int], program: Program) -> str:
    return listed(list(dict.fromkeys(_cell_or_line(line, program) for line in sorted(lines))), MOST_NAMED)


def _cell_or_line(line: int, program: Program) -> str:
    cells = [number for first, number in program.cells if first <= line]
    return f"code cell {cells[-1]}" if cells else f"line {line}"
