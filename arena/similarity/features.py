"""Breaking a program into small pieces of syntax that don't change with its names, numbers, order or unused code."""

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
"""How many levels below a node its largest piece reaches."""
_SHALLOWEST_PIECE = 2
"""Pieces with fewer levels than this below their node are too common to be evidence."""
_FLIPPED = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_UNORDERED = (ast.Add, ast.Mult, ast.Eq, ast.NotEq)
_NOT_CODE = ("ctx", "annotation", "returns", "type_comment", "type_ignores", "kind", "type_params")

Feature = tuple[int, int]
"""A piece of syntax, and which of its occurrences in the program this is."""


@dataclass(frozen=True)
class Features:
    """The pieces of syntax in one program."""

    lines: dict[Feature, tuple[str, int]]
    """The file and line of each."""

    @classmethod
    def of(cls, program: Program) -> "Features":
        """The features of all of a bot's modules."""
        return cls.of_files([(path, source.decode()) for path, source in program.modules], program)

    @classmethod
    def of_files(cls, files: list[tuple[str, str]], program: Program | None = None) -> "Features":
        """The features of files given as (path, text). Any that isn't valid Python is skipped."""
        lines = {}
        occurrences: Counter[int] = Counter()
        for path, text in files:
            with suppress(*UNPARSED):
                outline = Outline(text)
                players: tuple[str, ...] = ()
                if program and path == program.main:
                    players = players_of(outline, program.convention, program.entry)
                for piece, line in _pieces(_live_code(outline, players)):
                    occurrences[piece] += 1
                    feature = (piece, occurrences[piece])
                    lines[feature] = (path, line)
        return cls(lines)


def _live_code(outline: Outline, players: tuple[str, ...]) -> ast.Module:
    """The file's tree, simplified and without unused code, so that padding a copy doesn't hide it.

    `players` are the names that the arena calls. With none, every top-level name counts as used.
    """
    tree = outline.tree
    # Dropping one unused part can leave another unused, so this is repeated.
    for _ in range(3):
        if players:
            needs = NeededCode(tree, players, set_up_only=True).needs
            needed = [statement for statement, need in zip(tree.body, needs, strict=True) if need]
            tree = ast.Module(needed, type_ignores=[])
        entry_points = players if players else outline.bound
        # An rpscontest script gives its move by setting `output`, which it never reads.
        tree = _Simplifier(tree, keep={"output", *entry_points}).visit(tree)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for function in functions:
        _Inliner(function).generic_visit(function)
    return tree


class _Inliner(ast.NodeTransformer):
    """Rewrites `x = f(); return x` as `return f()`, so that naming a step doesn't make a copy look different."""

    def __init__(self, function: ast.FunctionDef) -> None:
        uses = Counter((node.id, type(node.ctx)) for node in ast.walk(function) if isinstance(node, ast.Name))
        self._set_and_read_once = {name for name, _ in uses if uses[name, ast.Store] == uses[name, ast.Load] == 1}
        self._values: dict[str, ast.expr] = {}

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        """Remove an assignment to a name that is read only once, and remember its value."""
        self.generic_visit(node)
        target = node.targets[0]
        if len(node.targets) == 1 and isinstance(target, ast.Name) and target.id in self._set_and_read_once:
            self._values[target.id] = node.value
            return None
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        """Replace a name with its remembered value, if it has one."""
        return self._values.pop(node.id, node)


class _Simplifier(ast.NodeTransformer):
    """Drops code that can't affect a move, and gives one form to what can be written in two."""

    def __init__(self, tree: ast.AST, keep: set[str]) -> None:
        """`keep` are names that count as used even if the file never reads them."""
        read = {last_name(node) for node in ast.walk(tree) if _has_context(node, ast.Load)}
        self._used = keep | read | {"move", "choose", "learn"}

    def generic_visit(self, node: ast.AST) -> ast.AST:
        """Simplify everything below a node, and then the node's own blocks of statements."""
        super().generic_visit(node)
        for field in ("body", "orelse"):
            block = getattr(node, field, None)
            if isinstance(block, list):
                simplified = [part for statement in block for part in self._simplified(statement)]
                setattr(node, field, _reachable(simplified))
        return node

    def _simplified(self, node: ast.stmt) -> list[ast.stmt]:
        """The statements to put in place of one: none if it can't affect a move, or else its standard form."""
        match node:
            case ast.Pass() | ast.Import() | ast.ImportFrom() | ast.Global() | ast.Assert() | ast.AnnAssign(value=None):
                return []
            case ast.Expr(ast.Call(ast.Name("print"))) | ast.Expr(ast.Constant() | ast.Name() | ast.BinOp()):
                return []
            case ast.If(ast.Constant(value), body, otherwise):
                return body if value else otherwise
            case (
                ast.While(ast.Constant(0 | None | False))
                | ast.If(body=[], orelse=[])
                | ast.For(body=[], orelse=[])
                | ast.While(body=[])
            ):
                return []
            case ast.FunctionDef(name) | ast.ClassDef(name) if name not in self._used and not name.startswith("__"):
                # A decorator may use the function without naming it.
                return [node] if node.decorator_list else []
            case ast.Assign([target]) | ast.AnnAssign(target) | ast.AugAssign(target) if self._is_unused(target):
                return []
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                # `x: int = 1` becomes `x = 1`.
                return [ast.copy_location(ast.Assign([target], value), node)]
            case ast.Assign(
                [ast.Name() | ast.Attribute() | ast.Subscript() as target], ast.BinOp(left, operator, right)
            ):
                # `x = x + 1` becomes `x += 1`.
                if ast.unparse(left) == ast.unparse(target):
                    return [ast.copy_location(ast.AugAssign(target, operator, right), node)]
        return [node]

    def _is_unused(self, target: ast.expr) -> bool:
        """Whether an assignment's target is a name or attribute that nothing reads."""
        name = last_name(target)
        return name != "" and name not in self._used

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """Rewrite `a > b` as `b < a`, and `a >= b` as `b <= a`."""
        if len(node.ops) == 1 and (flipped := _FLIPPED.get(type(node.ops[0]))):
            mirrored = ast.Compare(left=node.comparators[0], ops=[flipped()], comparators=[node.left])
            node = ast.copy_location(mirrored, node)
        return self.generic_visit(node)


def _reachable(block: list[ast.stmt]) -> list[ast.stmt]:
    """A block's statements up to and including the first that leaves it, since the rest can never run."""
    for at, statement in enumerate(block):
        if isinstance(statement, ast.Return | ast.Raise | ast.Continue | ast.Break):
            return block[: at + 1]
    return block


def _has_context(node: ast.AST, context: type[ast.expr_context]) -> bool:
    """Whether a node is being read (`ast.Load`) or assigned to (`ast.Store`)."""
    return isinstance(getattr(node, "ctx", None), context)


def _pieces(tree: ast.Module) -> Iterator[tuple[int, int]]:
    """The hash and line of each piece: a node with a few levels below it, or two statements in a row."""
    nodes = list(ast.walk(tree))
    own_names = _own_names(nodes)
    own_fields = _own_fields(nodes)
    # shapes[node][depth] is the hash of the node together with that many levels below it.
    shapes: dict[ast.AST, list[int]] = defaultdict(list)
    # In reverse, children come before their parents. The first node is the module, which is no piece.
    for node in reversed(nodes[1:]):
        if shapes[node]:
            continue  # Python shares its operator nodes
        label = _label(node, own_names, own_fields)
        child_shapes = [shapes[child] for child in _children(node)]
        if _order_is_irrelevant(node):
            child_shapes.sort()
        shapes[node] = [_hashed(label)]
        for depth in range(_DEPTHS):
            shapes[node].append(_hashed(label, [child[depth] for child in child_shapes]))
        if hasattr(node, "lineno") and child_shapes:
            # A shallow node has the same hash at several depths, and that counts once.
            for shape in dict.fromkeys(shapes[node][_SHALLOWEST_PIECE:]):
                yield shape, node.lineno
        body = getattr(node, "body", None)
        if isinstance(body, list) and not isinstance(node, ast.ClassDef):
            for first, second in pairwise(body):
                piece = _hashed("then", shapes[first][_SHALLOWEST_PIECE], shapes[second][_SHALLOWEST_PIECE])
                yield piece, second.lineno


def _own_names(nodes: list[ast.AST]) -> set[str]:
    """The names that the author chose, and so that someone who copied the file could change."""
    names = {last_name(node) for node in nodes if _has_context(node, ast.Store)}
    names |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    names |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    return names


def _own_fields(nodes: list[ast.AST]) -> set[str]:
    """The attributes that the program sets and the methods that it defines, as opposed to a library's."""
    fields = set()
    for node in nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            fields.add(node.attr)
        elif isinstance(node, ast.ClassDef):
            fields |= {member.name for member in node.body if isinstance(member, ast.FunctionDef)}
    return fields


def _children(node: ast.AST) -> list[ast.AST]:
    """The nodes directly below one, without annotations and other parts that don't affect what it does."""
    children = []
    for field, value in ast.iter_fields(node):
        if field not in _NOT_CODE:
            items = value if isinstance(value, list) else [value]
            children += [item for item in items if isinstance(item, ast.AST)]
    return children


def _order_is_irrelevant(node: ast.AST) -> bool:
    """Whether a node's children could usually be swapped, as a class's methods or the sides of `a + b` can."""
    if isinstance(node, ast.ClassDef):
        return True
    if isinstance(node, ast.Compare):
        return isinstance(node.ops[0], _UNORDERED)
    return isinstance(getattr(node, "op", None), _UNORDERED)


def _label(node: ast.AST, own_names: set[str], own_fields: set[str]) -> str:
    """What kind of node it is, keeping the names of built-ins and libraries but hiding the author's own and values."""
    match node:
        case ast.Name(name) if name not in own_names and hasattr(builtins, name):
            return name
        case ast.Attribute(ast.Name("self")):
            return "own field"
        case ast.Attribute(_, name):
            return "own field" if name in own_fields else f".{name}"
        case ast.Constant(value):
            return "number" if type(value) in (int, float) else type(value).__name__
    return type(node).__name__


def _hashed(*parts: object) -> int:
    """A hash that is the same in every run, which Python's `hash` of a string is not."""
    return zlib.crc32(repr(parts).encode())
