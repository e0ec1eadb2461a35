"""A program as the small pieces of syntax that it is made of, whatever its names, numbers, order and dead code."""

import ast
import builtins
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from arena.entrants.sources import players_of
from arena.formats.needed_code import NeededCode
from arena.formats.outline import UNPARSED, Outline, last_name
from arena.records import Program

_DEPTHS = 4
_FLIPPED = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_UNORDERED = (ast.Add, ast.Mult, ast.Eq, ast.NotEq)
_NOT_CODE = ("ctx", "annotation", "returns", "type_comment", "type_ignores", "kind", "type_params")

Feature = tuple[int, int]
"""A piece of syntax, and which of its occurrences in the program this is."""


@dataclass(frozen=True)
class Features:
    lines: dict[Feature, tuple[str, int]]
    """The file and line of each."""

    @classmethod
    def of(cls, program: Program) -> "Features":
        return cls.of_files([(path, source.decode()) for path, source in program.modules], program)

    @classmethod
    def of_files(cls, files: list[tuple[str, str]], program: Program | None = None) -> "Features":
        lines, seen = {}, Counter[int]()
        for path, text in files:
            with suppress(*UNPARSED):
                outline = Outline(text)
                is_main = program and path == program.main
                players = players_of(outline, program.convention, program.entry) if program and is_main else ()
                for piece, line in _pieces(_live_code(outline, players)):
                    seen[piece] += 1
                    lines[piece, seen[piece]] = path, line
        return cls(lines)


def _live_code(outline: Outline, players: tuple[str, ...]) -> ast.Module:
    """Dropping one dead part can leave another unused, so it goes round a few times."""
    tree = outline.tree
    for _ in range(3):
        if players:
            code = NeededCode(tree, players)
            tree = ast.Module([node for node, need in zip(tree.body, code.needs, strict=True) if need], [])
        tree = _Simplifier(tree, keep={"output", *(players or outline.bound)}).visit(tree)
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        _Inliner(function).generic_visit(function)
    return tree


class _Inliner(ast.NodeTransformer):
    """Puts the value of a local name that is set once and read once where it is read."""

    def __init__(self, function: ast.FunctionDef) -> None:
        uses = Counter((node.id, type(node.ctx)) for node in ast.walk(function) if isinstance(node, ast.Name))
        self._once = {name for name, _ in uses if uses[name, ast.Store] == uses[name, ast.Load] == 1}
        self._values: dict[str, ast.expr] = {}

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        self.generic_visit(node)
        if len(node.targets) == 1 and isinstance(name := node.targets[0], ast.Name) and name.id in self._once:
            self._values[name.id] = node.value
            return None
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._values.pop(node.id, node)


class _Simplifier(ast.NodeTransformer):
    """Drops code that can't affect a move, and gives one form to what can be written in two."""

    def __init__(self, tree: ast.AST, keep: set[str]) -> None:
        uses = (n for n in ast.walk(tree) if isinstance(getattr(n, "ctx", None), ast.Load))
        self._used = {*keep, *map(last_name, uses), "move", "choose", "learn"}

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        for field in ("body", "orelse"):
            if isinstance(block := getattr(node, field, None), list):
                block = [part for statement in block for part in self._what_counts(statement)]
                ends = [
                    at for at, s in enumerate(block) if isinstance(s, ast.Return | ast.Raise | ast.Continue | ast.Break)
                ]
                setattr(node, field, block[: ends[0] + 1] if ends else block)
        return node

    def _what_counts(self, node: ast.stmt) -> list[ast.stmt]:
        match node:
            case ast.Pass() | ast.Import() | ast.ImportFrom() | ast.Global() | ast.Assert() | ast.AnnAssign(value=None):
                return []
            case ast.Expr(ast.Call(ast.Name("print"))) | ast.Expr(ast.Constant() | ast.Name() | ast.BinOp()):
                return []
            case ast.If(ast.Constant(value), body, otherwise):
                return body if value else otherwise
            case (
                ast.While(ast.Constant(0 | None | False)) | ast.If(_, [], []) | ast.For(_, _, [], []) | ast.While(_, [])
            ):
                return []
            case ast.FunctionDef(name) | ast.ClassDef(name) if name not in self._used and not name.startswith("__"):
                return [node] if node.decorator_list else []
            case ast.Assign([target]) | ast.AnnAssign(target) | ast.AugAssign(target) if self._is_unused(target):
                return []
            case ast.AnnAssign(target, _, ast.expr() as value):
                return [ast.copy_location(ast.Assign([target], value), node)]
            case ast.Assign(
                [ast.Name() | ast.Attribute() | ast.Subscript() as target], ast.BinOp(left, operator, right)
            ):
                if ast.unparse(left) == ast.unparse(target):
                    return [ast.copy_location(ast.AugAssign(target, operator, right), node)]
        return [node]

    def _is_unused(self, target: ast.expr) -> bool:
        return bool(name := last_name(target)) and name not in self._used

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if len(node.ops) == 1 and (flipped := _FLIPPED.get(type(node.ops[0]))):
            node = ast.copy_location(ast.Compare(node.comparators[0], [flipped()], [node.left]), node)
        return self.generic_visit(node)


def _pieces(tree: ast.Module) -> Iterator[tuple[int, int]]:
    """Each node with what lies up to a few levels below it, and each two statements in a row, with their lines."""
    nodes = list(ast.walk(tree))
    chosen = {last_name(node) for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)}
    chosen |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    chosen |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    own_fields = {n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)}
    own_fields |= {
        n.name for c in nodes if isinstance(c, ast.ClassDef) for n in c.body if isinstance(n, ast.FunctionDef)
    }
    shapes: dict[ast.AST, list[int]] = defaultdict(list)
    for node in reversed(nodes[1:]):
        if shapes[node]:
            continue  # Python shares its operator nodes
        label = _label(node, chosen, own_fields)
        children = [
            c for f, v in ast.iter_fields(node) if f not in _NOT_CODE for c in (v if isinstance(v, list) else [v])
        ]
        below = [shapes[child] for child in children if isinstance(child, ast.AST)]
        if isinstance(node, ast.ClassDef) or isinstance(
            getattr(node, "op", None) or getattr(node, "ops", [0])[0], _UNORDERED
        ):
            below.sort()
        shapes[node] = [_hashed(label), *(_hashed(label, [b[depth] for b in below]) for depth in range(_DEPTHS))]
        if hasattr(node, "lineno") and below:
            yield from ((shape, node.lineno) for shape in dict.fromkeys(shapes[node][2:]))
        body = getattr(node, "body", None)
        for first, second in pairwise(body) if isinstance(body, list) and not isinstance(node, ast.ClassDef) else ():
            yield _hashed("then", shapes[first][2], shapes[second][2]), second.lineno


def _label(node: ast.AST, chosen: set[str], own_fields: set[str]) -> str:
    match node:
        case ast.Name(name) if name not in chosen and hasattr(builtins, name):
            return name
        case ast.Attribute(ast.Name("self")):
            return "own field"
        case ast.Attribute(_, name):
            return "own field" if name in own_fields else f".{name}"
        case ast.Constant(value):
            return "number" if type(value) in (int, float) else type(value).__name__
    return type(node).__name__


def _hashed(*parts: object) -> int:
    return zlib.crc32(repr(parts).encode())
