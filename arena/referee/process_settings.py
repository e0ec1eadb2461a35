"""Reading in a bot's source that it may change something of the whole process, which its copies would all see.

Such a change can be made late in a match and undone before its end, so no trial or later look is sure to find it.
"""

import ast
import re
import sys
from collections.abc import Iterator, Set
from contextlib import suppress

from arena.formats.outline import UNPARSED, Outline
from arena.records import Program
from arena.seat.own_modules import helper_names

_WITHOUT_SETTINGS = """
    __future__ abc array ast base64 binascii bisect cmath collections contextlib copy csv dataclasses datetime difflib
    enum fractions functools glob graphlib gzip hashlib heapq hmac importlib io itertools json keyword marshal math
    numbers operator os pathlib pickle pprint queue random re reprlib secrets statistics string struct sys textwrap time
    timeit traceback types typing unicodedata uuid warnings weakref zipfile zlib
"""
"""The modules of Python's library that copies may share, apart from the names below."""

_HARMLESS = {
    "os": {"path", "getcwd", "listdir", "sep", "urandom", "getenv"},
    "sys": {"maxsize", "float_info", "version", "version_info", "platform", "exit", "stdout", "stderr", "argv"},
    "warnings": {"warn"},
    "importlib": {"import_module"},
}
"""In these modules, every other name counts as a setting."""

_SETTER = re.compile(
    r"_?(re)?set(?!state$|diff|xor)\w+|(use_|enable_|register)\w+|options|backends|tzset|field_size_limit"
)
"""Such as numpy's `seterr`, pandas's `set_option` and `csv.register_dialect`."""


def why_it_may_change_a_setting(program: Program) -> str:
    """To follow "it"; or nothing."""
    own_modules = helper_names(program) | {program.package.partition(".")[0]}
    for _, source in program.modules:
        with suppress(*UNPARSED):
            for why in _reasons(Outline(source.decode()), own_modules):
                return f"{why}, which its copies would share"
    return ""


def _reasons(outline: Outline, own_modules: Set[str]) -> Iterator[str]:
    imported = {name: path for name, path in _imported_names(outline) if path.partition(".")[0] not in own_modules}
    whole_modules = [*imported.values(), *_imported_by_text(outline)]
    for module in sorted({path.partition(".")[0] for path in whole_modules} - own_modules):
        if module.lstrip("_") in sys.stdlib_module_names and module.lstrip("_") not in _WITHOUT_SETTINGS.split():
            yield f"uses {module}"
    yield from (f"uses {path}" for path in imported.values() if _is_a_setting(path))
    parts: list[ast.Attribute | ast.Subscript] = [*outline.every(ast.Attribute), *outline.every(ast.Subscript)]
    for node in parts:
        if path := _dotted(node, imported):
            if not isinstance(node.ctx, ast.Load):
                yield f"changes {path}"
            elif _is_a_setting(path):
                yield f"uses {path}"
    for call in outline.every(ast.Call):
        match call:
            case ast.Call(ast.Name("setattr" | "delattr" | "vars"), [target, *_]) if path := _dotted(target, imported):
                yield f"changes {path}"
    if "__builtins__" in outline.words:
        yield "uses __builtins__"
    # Some bots carry another bot's source in a string.
    for text in sorted(outline.strings) if "exec" in outline.words else ():
        if "import " in text:
            with suppress(*UNPARSED):
                yield from _reasons(Outline(text), own_modules)


def _imported_names(outline: Outline) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, and the dotted name that it stands for."""
    for statement in outline.every(ast.Import):
        for alias in statement.names:
            top = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (top, top)
    for source in outline.every(ast.ImportFrom):
        for alias in source.names if not source.level else ():
            path = f"{source.module}.{alias.name}"
            yield path if alias.name == "*" else alias.asname or alias.name, path


def _imported_by_text(outline: Outline) -> Set[str]:
    """The modules that a call such as `__import__("decimal")` may name."""
    if outline.words.isdisjoint({"__import__", "import_module"}):
        return set()
    return outline.strings & sys.stdlib_module_names


def _dotted(node: ast.expr, imported: dict[str, str]) -> str:
    """Such as "numpy.seterr" for `np.seterr`; nothing if the expression doesn't begin with an imported name."""
    match node:
        case ast.Name(name):
            return imported.get(name, "")
        case ast.Attribute(owner, attribute):
            path = _dotted(owner, imported)
            return path and f"{path}.{attribute}"
        case ast.Subscript(owner):
            return _dotted(owner, imported)
    return ""


def _is_a_setting(path: str) -> bool:
    module, *names = path.split(".")
    if module in _HARMLESS and names:
        return names[0] not in _HARMLESS[module]
    return any(map(_SETTER.fullmatch, names))
