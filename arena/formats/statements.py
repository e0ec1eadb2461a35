"""What every analysis of a notebook starts from: the names that each top-level statement binds, reads and leads to."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from arena.formats.outline import all_nodes, run_on_import

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@dataclass(frozen=True, eq=False)
class Statement:
    """What it reads includes the bodies of any functions in it."""

    node: ast.stmt
    parts: list[ast.AST]
    """The node and all below it."""
    binds: set[str]
    reads: set[str]
    declared_global: set[str]
    """The names that a function in it may rebind."""
    holds_code: bool
    """Whether it has a function or class in it, to be run later."""

    @classmethod
    def of(cls, node: ast.stmt) -> "Statement":
        parts = all_nodes(node)
        return cls(
            node=node,
            parts=parts,
            binds=names_bound(node),
            reads=names_read(node),
            declared_global=names_declared_global(node),
            holds_code=any(isinstance(part, (*_FUNCTIONS, ast.ClassDef)) for part in parts),
        )

    @property
    def only_defines(self) -> bool:
        """Whether running it does no more than bind its names."""
        return isinstance(self.node, DEFINITIONS) and not getattr(self.node, "decorator_list", None)


def statements_reached(names: Iterable[str], by_name: Mapping[str, Sequence[Statement]]) -> set[Statement]:
    """The statements that `by_name` has for these names, for the names that those statements read, and so on."""
    reached: set[Statement] = set()
    pending = list(names)
    while pending:
        for statement in by_name.get(pending.pop(), ()):
            if statement not in reached:
                reached.add(statement)
                pending += statement.reads
    return reached


def functions_defined(statements: Iterable[Statement]) -> set[str]:
    """The names of their functions, methods and classes, at any depth."""
    parts = (part for statement in statements for part in statement.parts)
    return {part.name for part in parts if isinstance(part, ast.FunctionDef | ast.ClassDef)}


def modules_imported(statements: Iterable[Statement]) -> dict[str, str]:
    """The module behind each imported name."""
    modules = {}
    for node in run_on_import([statement.node for statement in statements]):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                modules[name_of_import(alias)] = getattr(node, "module", None) or alias.name
    return modules


def name_of_import(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all below it, down to but not inside any function, class or comprehension."""
    pending = [node]
    while pending:
        part = pending.pop()
        yield part
        if not isinstance(part, (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef)):
            pending += ast.iter_child_nodes(part)


def names_bound(node: ast.AST) -> set[str]:
    found = set()
    for part in _in_scope(node):
        match part:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                found.add(name)
            case ast.alias():
                found.add(name_of_import(part))
    return found


def names_read(node: ast.AST) -> set[str]:
    """The names that it takes from the scope around it."""
    found: set[str] = set()
    for part in _in_scope(node):
        match part:
            case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
                found.add(name)
            case ast.Global(names):
                found.update(names)
            case _ if isinstance(part, (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef)):
                children = list(ast.iter_child_nodes(part))
                inner = {name for child in children for name in names_read(child)}
                if isinstance(part, _FUNCTIONS):
                    local = {name for child in children for name in names_bound(child)}
                    local |= {argument.arg for argument in all_nodes(part.args) if isinstance(argument, ast.arg)}
                    inner = inner - (local - names_declared_global(part)) | names_read(part.args)
                elif isinstance(part, _COMPREHENSIONS):
                    local = {name for loop in part.generators for name in names_bound(loop.target)}
                    inner = inner - local | names_read(part.generators[0].iter)
                found |= inner
    return found


def names_declared_global(node: ast.AST) -> set[str]:
    return {name for part in all_nodes(node) if isinstance(part, ast.Global) for name in part.names}


def root_name(node: ast.AST) -> str:
    """The `a` of `a.b[c].d()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
