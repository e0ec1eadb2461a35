"""What a file defines, read from its syntax tree without running it."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from arena.formats.large_sources import garbage_collector_paused, without_tables

UNPARSED = (SyntaxError, ValueError, RecursionError, MemoryError)
Function = ast.FunctionDef | ast.Lambda
N = TypeVar("N", bound=ast.AST)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


@dataclass(frozen=True)
class Signature:
    """A function's positional parameters, without `self`, and its body."""

    names: tuple[str, ...]
    required: int
    node: Function

    @classmethod
    def of(cls, node: Function, bound: bool = False) -> "Signature":
        decorators = {last_name(d) for d in getattr(node, "decorator_list", ())}
        names = tuple(argument.arg for argument in (*node.args.posonlyargs, *node.args.args))
        if bound and "staticmethod" not in decorators:
            names = names[1:]
        return cls(names, len(names) - len(node.args.defaults), node)

    @property
    def returns_a_value(self) -> bool:
        if isinstance(self.node, ast.Lambda):
            return True
        return any(isinstance(node, ast.Return) and node.value for node in all_nodes(self.node))

    def fields_read(self, position: int) -> set[str]:
        """The attributes and string keys that the body reads from one parameter."""
        if position >= len(self.names):
            return set()
        parameter = self.names[position]
        found = set()
        for node in all_nodes(self.node):
            match node:
                case (
                    ast.Attribute(ast.Name(owner), field)
                    | ast.Subscript(ast.Name(owner), ast.Constant(str(field)))
                    | ast.Call(ast.Attribute(ast.Name(owner), "get"), [ast.Constant(str(field)), *_])
                ) if owner == parameter:
                    found.add(field)
        return found


class Outline:
    """A file, parsed when it is first asked about. That raises one of `UNPARSED` for a file that isn't Python 3."""

    def __init__(self, source: str) -> None:
        self._source = source

    @classmethod
    def of(cls, tree: ast.Module) -> "Outline":
        outline = cls("")
        outline.tree = tree
        return outline

    @cached_property
    def tree(self) -> ast.Module:
        with warnings.catch_warnings(action="ignore"), garbage_collector_paused():
            return ast.parse(without_tables(self._source), "<bot>")

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return all_nodes(self.tree)

    def every(self, kind: type[N]) -> list[N]:
        """The nodes of exactly this class, in the order of `nodes`."""
        return self._nodes_by_class.get(kind, [])

    @cached_property
    def _nodes_by_class(self) -> dict[type, list[Any]]:
        found = defaultdict(list)
        for node in self.nodes:
            found[type(node)].append(node)
        return found

    @cached_property
    def top_level(self) -> list[ast.AST]:
        """The nodes that run on import, in order: not in a function, a class or a `__main__` block."""
        return list(run_on_import(self.tree.body))

    @cached_property
    def classes(self) -> dict[str, ast.ClassDef]:
        return {node.name: node for node in self.top_level if isinstance(node, ast.ClassDef)}

    @cached_property
    def functions(self) -> dict[str, Signature]:
        """Top-level functions, lambdas, other names for them, and instances that can be called."""
        found: dict[str, Signature] = {}
        for node in self.top_level:
            match node:
                case ast.FunctionDef(name):
                    found[name] = Signature.of(node)
                case ast.Assign([ast.Name(name)], ast.Lambda() as function):
                    found[name] = Signature.of(function)
                case ast.Assign([ast.Name(name)], ast.Name(other)) if other in found:
                    found[name] = found[other]
                case ast.Assign([ast.Name(name)], ast.Call(ast.Name(maker))):
                    if call := self.methods(maker).get("__call__"):
                        found[name] = call
        return found

    @cached_property
    def bound(self) -> set[str]:
        """Every name that the top level defines, assigns or imports."""
        imported = {n.asname or n.name for n in self.top_level if isinstance(n, ast.alias)}
        return self.variables | imported | self.functions.keys() | self.classes.keys()

    @cached_property
    def variables(self) -> set[str]:
        """The names that the top level assigns."""
        return {n.id for n in self.top_level if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}

    @cached_property
    def strings(self) -> set[str]:
        return {n.value for n in self.every(ast.Constant) if isinstance(n.value, str)}

    @cached_property
    def words(self) -> set[str]:
        """Every name, attribute and whole string in the file."""
        names = {n.id for n in self.every(ast.Name)}
        return names | {n.attr for n in self.every(ast.Attribute)} | self.strings

    @cached_property
    def imports(self) -> set[str]:
        """Every dotted name that an import could load; relative ones keep their leading dots."""
        found = {alias.name for node in self.every(ast.Import) for alias in node.names}
        for node in self.every(ast.ImportFrom):
            base = "." * node.level + (node.module or "")
            prefix = f"{base}." if node.module else base
            found.add(base)
            found.update(prefix + alias.name for alias in node.names)
        return found

    @cached_property
    def first_unordered_line(self) -> int | None:
        """Where a set or a hash is first made, other than to be compared, counted or sorted."""
        made = []
        harmless: set[ast.AST] = set()
        for node in (*self.every(ast.Compare), *self.every(ast.Call), *self.every(ast.Set), *self.every(ast.SetComp)):
            match node:
                case ast.Compare(left, _, others):
                    harmless |= {left, *others}
                case ast.Call(ast.Name("len" | "sorted"), [argument], []):
                    harmless.add(argument)
                case ast.Set() | ast.SetComp() | ast.Call(ast.Name("set" | "frozenset" | "hash")):
                    made.append(node)
        return min((node.lineno for node in made if node not in harmless), default=None)

    def bases(self, name: str) -> list[str]:
        """Those of a class's parents that could be in this file."""
        parents = self.classes[name].bases if name in self.classes else []
        return [parent.id for parent in parents if isinstance(parent, ast.Name)]

    def methods(self, name: str, seen: frozenset[str] = frozenset()) -> dict[str, Signature]:
        """A class's methods, with those it inherits within the file."""
        if name not in self.classes or name in seen:
            return {}
        found: dict[str, Signature] = {}
        for base in reversed(self.bases(name)):
            found |= self.methods(base, seen | {name})
        own = [node for node in self.classes[name].body if isinstance(node, ast.FunctionDef)]
        return found | {node.name: Signature.of(node, bound=True) for node in own}

    def leaves(self, classes: Iterable[str]) -> tuple[str, ...]:
        """Those of the classes that none of the others inherits from."""
        names = list(classes)
        return tuple(name for name in names if not any(name in self.bases(n) for n in names if n != name))


def all_nodes(root: ast.AST) -> list[ast.AST]:
    """What `ast.walk` gives, in the same order, in under half the time."""
    nodes = [root]
    for node in nodes:
        for field in node._fields:
            value = getattr(node, field, None)
            if isinstance(value, ast.AST):
                nodes.append(value)
            elif type(value) is list:
                for item in value:
                    if isinstance(item, ast.AST):
                        nodes.append(item)
    return nodes


def run_on_import(body: list[ast.stmt]) -> Iterator[ast.AST]:
    """Without recursion, since a long chain of `elif` or `+` is a very deep tree."""
    pending: list[ast.AST] = [*reversed(body)]
    while pending:
        node = pending.pop()
        match node:
            case ast.If(
                ast.Compare(ast.Name("__name__"), [ast.Eq()]) | ast.Compare(_, [ast.Eq()], [ast.Name("__name__")])
            ):
                pending += reversed(node.orelse)
            case _:
                yield node
                if not isinstance(node, _SCOPES):
                    pending += reversed(list(ast.iter_child_nodes(node)))


def words_in(name: str) -> set[str]:
    """The words of a name such as `make_move` or `makeMove2`, in lower case."""
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}


def last_name(node: ast.AST) -> str:
    """The `b` of `b` or `a.b`, and nothing for any other expression."""
    if isinstance(node, ast.Attribute):
        return node.attr
    if isinstance(node, ast.Name):
        return node.id
    return ""
