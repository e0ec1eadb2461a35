"""Telling when a bot was written for Python 2, as many published ones were."""

import ast
import re

from arena.formats.outline import Outline, last_name

_ERRORS = re.compile(
    r"name '(xrange|raw_input|unicode|basestring|long|reduce|cmp|unichr)' is not defined"
    r"|'(map|filter|zip|dict_keys|dict_values|dict_items)' object is not subscriptable"
    r"|object of type '(map|filter|zip)' has no len|'(map|filter|zip|dict_\w+|range)' object has no attribute"
    r"|'(range|map)' object does not support item|for [+*]: '(range|map|dict_\w+)'|list \(not \"(range|map)\"\)"
    r"|module 'string' has no attribute '(maketrans|join|letters|lowercase|uppercase)'|'cmp' is an invalid keyword"
    r"|no attribute '(has_key|iteritems|itervalues|iterkeys|maxint|izip|imap)'|Missing parentheses in call to"
    r"|multiple exception types must be parenthesized|leading zeros in decimal|parameters cannot be parenthesized"
)
_SYNTAX = re.compile(r"^\s*(print|exec)\s+[^\s(=]|<>|`[^`]+`|\b\d+L\b|\bur['\"]|^\s*raise \w+,|\blambda ?\(")
_ADVICE = " (this looks like Python 2; the arena runs Python 3)"


def hint(message: str, bad_line: str = "") -> str:
    """Advice to add to an error that only Python 2 code tends to meet; `bad_line` is one that didn't parse."""
    if "inconsistent use of tabs" in message:
        return " (indent with spaces only; Python 2 allowed a mixture, but the arena runs Python 3)"
    telling = _ERRORS.search(message) or _SYNTAX.search(bad_line)
    return _ADVICE if telling else ""


def division_line(outline: Outline) -> int | None:
    """The first `/` that may have meant whole-number division: one with no float in sight."""
    if "__future__.division" in outline.imports:
        return None
    operations: list[ast.BinOp | ast.AugAssign] = [*outline.every(ast.BinOp), *outline.every(ast.AugAssign)]
    divisions = [n for n in operations if isinstance(n.op, ast.Div)]
    return min((n.lineno for n in divisions if not any(map(_is_float, ast.walk(n)))), default=None)


def _is_float(node: ast.AST) -> bool:
    return last_name(node) == "float" or (isinstance(node, ast.Constant) and isinstance(node.value, float))
