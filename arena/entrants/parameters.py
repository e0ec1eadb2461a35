"""A bot's `params`, and the files that they name."""

import ast
import inspect
import json
import os
import posixpath
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from arena.entrants import loose_files, sources
from arena.entrants.freezing import LARGEST_BOT
from arena.errors import InputError
from arena.files import read_bytes
from arena.formats.outline import Outline
from arena.records import PARAMS_FOLDER, Program


def plain(params: Mapping[str, Any], bot: str) -> dict[str, Any]:
    """The params as JSON has them. Paths become text, and numpy's numbers and arrays become Python's."""

    def convert(value: Any) -> object:
        return os.fspath(value) if isinstance(value, os.PathLike) else value.tolist()

    try:
        return dict(json.loads(json.dumps(dict(params), default=convert, sort_keys=True)))
    except (TypeError, ValueError, AttributeError):
        raise InputError(f'the params of "{bot}" must be numbers, text, lists or tables') from None


def defaults(bot: object, program: Program) -> dict[str, Any]:
    """The defaults of a bot's params. A file is never run here, so of its defaults only plain values are found."""
    if program.convention == "object":
        with suppress(TypeError, ValueError):
            found = inspect.signature(cast(Callable[..., object], bot)).parameters.values()
            return {each.name: each.default for each in found if each.default is not each.empty}
        return {}
    outline = Outline(program.source.decode() if program.is_python else "")
    takers: list[Any] = [
        outline.functions[name].node for name in (program.entry, "move", "choose") if name in outline.functions
    ]
    if program.entry in outline.classes:
        takers = [node for node in outline.classes[program.entry].body if getattr(node, "name", "") == "__init__"]
    constants = {
        target.id: node.value
        for node in outline.tree.body
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    values = {}
    for taker in takers:
        for name, default in _written_defaults(taker):
            if isinstance(default, ast.Name):
                default = constants.get(default.id, default)
            with suppress(ValueError, TypeError):
                values[name] = ast.literal_eval(default)
    return values


def _written_defaults(function: Any) -> list[tuple[str, ast.expr]]:
    arguments: ast.arguments = function.args
    positional = zip(reversed(arguments.args), reversed(arguments.defaults), strict=False)
    by_keyword = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    return [(argument.arg, default) for argument, default in (*positional, *by_keyword) if default]


def label(name: str, params: Mapping[str, Any]) -> str:
    return f"{name}({', '.join(f'{key}={value}' for key, value in params.items())})"


def with_params(program: Program, params: dict[str, Any], folders: Sequence[Path], anywhere: bool) -> Program:
    """A file that a param names is found from `folders`, and frozen too. It may lie outside them if `anywhere`."""
    files = dict(program.files)
    for key, value in params.items():
        is_name = isinstance(value, str) and "." in value and key.isidentifier() and not sources.is_source(value)
        if not is_name or program.package:
            continue
        for folder in folders:
            path = folder / os.path.expanduser(value)
            usable = os.path.isfile(path) if anywhere else loose_files.is_data(folder, loose_files.path_below(value))
            if usable:
                place = posixpath.join(posixpath.dirname(program.main), PARAMS_FOLDER, key, path.name)
                files[place] = read_bytes(path, LARGEST_BOT)
                break
    merged = json.dumps(json.loads(program.params) | params, sort_keys=True)
    return replace(program, files=tuple(sorted(files.items())), params=merged)
