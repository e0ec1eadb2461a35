"""Turning what went wrong in a bot into a fault that names its author's own line."""

import ast
import errno
import os
import sys
import traceback
from collections.abc import Callable
from dataclasses import replace
from traceback import FrameSummary

from arena.errors import is_disk_full
from arena.formats import BotError, python2
from arena.formats.outline import Outline
from arena.games import IllegalMove
from arena.games.view import View
from arena.records import Fault, FaultKind, Program
from arena.seat.allowed_libraries import PACKAGES, LibraryRefused
from arena.seat.house_imports import HouseImportRefused
from arena.text import shorten, suggestion

_MOST_FRAMES_SHOWN = 12
_WASM_STACK = (
    "the WebAssembly sandbox's stack is 1 MB, whatever the recursion limit. "
    "Use a loop, or remember results in a dict and not with functools"
)
_PICKLED_CODE = "<dynamic-code>"
"""The file that cloudpickle says its functions came from."""


def own_file(program: Program, path: str, main_path: str = "") -> str | None:
    """The name of the bot's file that a running path stands for, if it is one of them."""
    if path == main_path or (program.convention == "object" and path == _PICKLED_CODE):
        return program.main
    path = path.replace(os.sep, "/")
    # An installed package's files may be under any folder. Other bots' are in the folder that was laid out for them.
    prefix = "/" if program.package else main_path.replace(os.sep, "/").removesuffix(program.main)
    for name, _ in program.files:
        if path.endswith(prefix + name):
            return name
    return None


def fault_of(error: BaseException, program: Program, main_path: str, entry: str, function: str) -> Fault:
    """The fault for an exception. `entry` and `function` say what the arena had called."""
    frames = _own_frames(error, program, main_path)
    kind, message = _diagnosis(error, while_loading=any(frame.name == "<module>" for frame in frames))
    fault = Fault(
        kind,
        message,
        program.main,
        missing_module=_missing_module(error),
        refused_library=isinstance(error, LibraryRefused),
        disk_full=is_disk_full(error),
        house_import=isinstance(error, HouseImportRefused),
    )
    if isinstance(error, SyntaxError) and (name := own_file(program, error.filename or "", main_path)):
        frames.append(FrameSummary(name, error.lineno, "<module>", line=(error.text or "").strip()))
    if frames:
        lines = [shown_frame(frame) for frame in frames[-_MOST_FRAMES_SHOWN:]]
        innermost = frames[-1]
        return replace(fault, file=innermost.filename, line=innermost.lineno, traceback="\n".join([*lines, message]))
    if isinstance(error, IllegalMove):
        return replace(fault, line=_returning_line(program, entry, function, error))
    return fault


def _returning_line(program: Program, entry: str, function: str, error: IllegalMove) -> int | None:
    """The `return` that gave an illegal move, where the source shows which; otherwise its function's first line."""
    if program.convention == "object":
        return None
    outline = Outline(program.source.decode())
    called = outline.methods(entry).get(function) or outline.functions.get(entry) or outline.functions.get(function)
    if called is None:
        return None
    returns = [node for node in ast.walk(called.node) if isinstance(node, ast.Return) and node.value]
    suspects = [node for node in returns if node.value and ast.unparse(node.value) == error.returned]
    if not suspects and not error.is_nothing:
        suspects = [node for node in returns if not isinstance(node.value, ast.Constant)]
    return suspects[0].lineno if len(suspects) == 1 else called.node.lineno


def _missing_module(error: BaseException) -> str:
    """The module that a bot needed and its sandbox lacks, if that caused the error; otherwise nothing."""
    match error:
        case LibraryRefused():
            return ""
        case ModuleNotFoundError(name=str(module)) if "." not in module:
            return module
        # Python gives this error no class of its own.
        case RuntimeError() if sys.platform == "wasi" and "start new thread" in _safely(lambda: str(error)):
            return "threading"
    return ""


def shown_frame(frame: FrameSummary) -> str:
    return f'  File "{frame.filename}", line {frame.lineno}, in {frame.name}\n    {shorten(frame.line or "", 200)}'


def _own_frames(error: BaseException, program: Program, main_path: str) -> list[FrameSummary]:
    """The frames of the traceback that are in the bot's own files, under the names that its author knows."""
    frames = []
    for frame in traceback.extract_tb(error.__traceback__):
        if name := own_file(program, frame.filename, main_path):
            frames.append(FrameSummary(name, frame.lineno, frame.name, line=frame.line or ""))
    return frames


def _diagnosis(error: BaseException, while_loading: bool) -> tuple[FaultKind, str]:
    text = _safely(lambda: error.msg if isinstance(error, SyntaxError) else str(error))
    plain = f"{type(error).__name__}: {text}" if text else type(error).__name__
    missing = _missing_module(error)
    if missing and sys.platform == "wasi":
        message = f'needs "{missing}", which is neither in the WebAssembly sandbox nor among its own files'
        return FaultKind.CRASH, message
    match error:
        case IllegalMove():
            return FaultKind.ILLEGAL_MOVE, text
        case BotError() | HouseImportRefused() | LibraryRefused():
            return FaultKind.CRASH, text
        case SystemExit():
            return FaultKind.EXIT, "called exit(); a bot should return its move instead"
        case MemoryError() | OSError(errno=errno.ENOMEM):
            return FaultKind.LIMIT, "used more memory than the limit"
        case OSError(errno=errno.EFBIG):
            return FaultKind.LIMIT, "wrote more than the limit on files and output"
        case OSError(errno=errno.EMFILE):
            return FaultKind.CRASH, f"{plain} (close each file after using it, as `with open(...)` does)"
        case RecursionError() if sys.platform == "wasi" and "Stack overflow" in text:
            return FaultKind.CRASH, f"{plain}; {_WASM_STACK}"
        case EOFError() if "reading a line" in text and not while_loading:
            return FaultKind.CRASH, "called input(), but a bot can't ask for input in a match; it must choose by itself"
        case EOFError() if "reading a line" in text:
            return FaultKind.CRASH, 'called input(), but nobody is typing; put it under if __name__ == "__main__":'
        case ModuleNotFoundError() if missing:
            package = PACKAGES.get(missing.lower(), missing)
            return FaultKind.CRASH, f'needs "{package}", which is neither installed here nor among its own files'
        case FileNotFoundError():
            return FaultKind.CRASH, f"{plain} (a bot has only the files in its own folder that its source names)"
        case PermissionError():
            return FaultKind.CRASH, f"{plain} (a bot may use only its own folder, and no network or other process)"
        case AttributeError(name=str(name)) if isinstance(error.obj, View):
            fields = [field for field in dir(error.obj) if not field.startswith("_")]
            return FaultKind.CRASH, f'view has no "{name}"' + suggestion(name, fields, f"it has {', '.join(fields)}")
    return FaultKind.CRASH, plain + python2.hint(text)


def _safely(describe: Callable[[], str]) -> str:
    """An exception's text comes from the bot's own code, which may fail again."""
    try:
        return shorten(str(describe()), 400)
    except BaseException:
        return ""
