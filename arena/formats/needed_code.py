"""Which of a notebook's top-level statements its bot needs. The rest were for trying it out, and are not run."""

import ast
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from enum import IntEnum

from arena.formats.outline import last_name, run_on_import

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_TEST_TOOLS = {"arena", "arena_house", "kaggle_environments", "pytest", "unittest"}
_READING_METHODS = {
    "copy",
    "count",
    "describe",
    "get",
    "head",
    "index",
    "items",
    "keys",
    "most_common",
    "plot",
    "values",
}
_CHANGING_FUNCTIONS = {"heappop", "heappush", "heapify", "insort", "next", "setattr", "shuffle"}
_LIBRARY_SETTINGS = ("seed", "set", "append", "insert", "chdir", "filter", "simplefilter")
_ATTEMPT = "try: pass\nexcept Exception as __error__: print({!r}, repr(__error__))"


class Need(IntEnum):
    SKIPPED = 0
    OPTIONAL = 1
    """It may change something that the bot reads. It is run, and an error in it is only printed."""
    NEEDED = 2


@dataclass(frozen=True)
class _Statement:
    """The global names that a statement uses, counting the bodies of any functions in it."""

    node: ast.stmt
    binds: set[str]
    reads: set[str]
    changes: set[str]

    @property
    def only_defines(self) -> bool:
        """Whether running it does no more than bind its names."""
        return isinstance(self.node, _DEFINITIONS) and not getattr(self.node, "decorator_list", None)


class NeededCode:
    """`players` are the names that the arena calls."""

    def __init__(self, tree: ast.Module, players: Iterable[str]) -> None:
        self._tree = tree
        self._players = set(players)
        own = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        self._statements = [_Statement(s, _binds(s), _reads(s), _changes(s, own) & _reads(s)) for s in tree.body]
        self._definitions: dict[str, list[_Statement]] = {}
        self._libraries: dict[str, str] = {}
        for statement in self._statements:
            if isinstance(statement.node, _DEFINITIONS):
                for name in statement.binds:
                    self._definitions.setdefault(name, []).append(statement)
            for node in run_on_import([statement.node]):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    self._libraries |= {_bound(a): getattr(node, "module", None) or a.name for a in node.names}
        self._aliases = [(last_name(s.targets[0]), _root(s.value)) for s in tree.body if isinstance(s, ast.Assign)]
        self._aliases = [(alias, name) for alias, name in self._aliases if name not in self._definitions]
        self.needs = [Need.SKIPPED] * len(tree.body)
        self.names = set(self._players)
        """Every global name that the statements which are run may read."""
        self._mark()

    def tree(self) -> ast.Module:
        """The statements to run, on their own lines, with `__future__` imports first, as Python demands of a file."""
        kept: list[ast.stmt] = []
        for node, need in zip(self._tree.body, self.needs, strict=True):
            if isinstance(node, ast.ImportFrom) and node.module == "__future__":
                kept.insert(0, node)
            elif need:
                kept.append(self._trimmed(node) if need == Need.NEEDED else _attempted(self._trimmed(node)))
        return ast.Module(kept, [])

    def skipped(self) -> list[ast.stmt]:
        """Without remarks, imports and definitions, whose absence nobody would notice."""
        left = (s for s, need in zip(self._statements, self.needs, strict=True) if not need and not s.only_defines)
        return [s.node for s in left if not isinstance(s.node, ast.Pass) and (s.reads or s.binds)]

    def _mark(self) -> None:
        tests = self._tests()
        others = {at: self._other_effects(s) for at, s in enumerate(self._statements) if at not in tests}
        for level in (Need.NEEDED, Need.OPTIONAL):
            while found := [at for at in others if not self.needs[at] and self._is_wanted(at, others[at], level)]:
                for at in found:
                    self.needs[at] = level
                    self.names |= self._statements[at].reads

    def _is_wanted(self, at: int, effects: Set[str], level: Need) -> bool:
        statement = self._statements[at]
        if level == Need.OPTIONAL:
            effects = effects | {name for alias, name in self._aliases if alias in effects}
            return (
                bool((statement.binds | effects) & self.names) or "*" in statement.binds or self._is_dynamic(statement)
            )
        if statement.binds & self._players or isinstance(statement.node, _DEFINITIONS):
            return bool(statement.binds & self.names)
        # A loop that reuses a name, or anything that calls the bot, is more likely a trial than its set-up.
        new_names = statement.binds
        if isinstance(statement.node, ast.For):
            new_names = new_names - {name for earlier in self._statements[:at] for name in earlier.binds}
        return bool(new_names & self.names) and not self._reach(statement) & self._players

    def _is_dynamic(self, statement: _Statement) -> bool:
        """Whether the names that matter are chosen at run time, by the bot or by this statement."""
        return bool((self.names | statement.reads) & {"globals", "eval", "exec"})

    def _tests(self) -> set[int]:
        """The statements that never run in a bot's file, that hand it to a test tool, or that use the outcome."""
        found = set()
        outcomes: set[str] = set()
        for at, statement in enumerate(self._statements):
            if isinstance(statement.node, _DEFINITIONS) or statement.binds & self._players:
                continue
            reach = self._reach(statement)
            tools = {self._libraries.get(name, "").partition(".")[0] for name in reach} & _TEST_TOOLS
            if (tools and reach & self._players) or reach & outcomes:
                outcomes |= statement.binds
                found.add(at)
            elif not any(run_on_import([statement.node])):
                found.add(at)
        return found

    def _reach(self, statement: _Statement) -> set[str]:
        """The names that it reads, itself or through the notebook's functions, short of going inside the bot."""
        found: set[str] = set()
        pending = list(statement.reads)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                if name not in self._players:
                    pending += [read for definition in self._definitions.get(name, ()) for read in definition.reads]
        return found

    def _other_effects(self, statement: _Statement) -> set[str]:
        """The names whose values it may change without binding them."""
        if statement.only_defines:
            return set()
        called = [d for name in self._reach(statement) - self._players for d in self._definitions.get(name, ())]
        changed = {name for each in (statement, *called) for name in each.changes} - self._libraries.keys()
        match statement.node:
            case ast.Expr(ast.Call(function)) if last_name(function).startswith(_LIBRARY_SETTINGS):
                return changed | _reads(function)
        return changed

    def _trimmed(self, node: ast.stmt) -> ast.stmt:
        """One line may import a library that the bot uses beside one that is only for plots."""
        if isinstance(node, ast.Import) and (names := [alias for alias in node.names if _bound(alias) in self.names]):
            return ast.copy_location(ast.Import(names), node)
        return node


def _attempted(node: ast.stmt) -> ast.stmt:
    first_line = ast.unparse(node).partition("\n")[0][:60]
    (attempt,) = ast.parse(_ATTEMPT.format(f"The arena went on after an error in `{first_line}`:")).body
    for part in ast.walk(attempt):
        ast.copy_location(part, node)
    assert isinstance(attempt, ast.Try)
    attempt.body = [node]
    return attempt


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all below it, down to but not inside any function, class or comprehension."""
    pending = [node]
    while pending:
        part = pending.pop()
        yield part
        if not isinstance(part, (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef)):
            pending += ast.iter_child_nodes(part)


def _binds(node: ast.AST) -> set[str]:
    found = set()
    for part in _in_scope(node):
        match part:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                found.add(name)
            case ast.alias():
                found.add(_bound(part))
    return found


def _reads(node: ast.AST) -> set[str]:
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
                inner = {name for child in children for name in _reads(child)}
                if isinstance(part, _FUNCTIONS):
                    local = {name for child in children for name in _binds(child)}
                    local |= {argument.arg for argument in ast.walk(part.args) if isinstance(argument, ast.arg)}
                    inner = inner - (local - _declared_global(part)) | _reads(part.args)
                elif isinstance(part, _COMPREHENSIONS):
                    local = {name for loop in part.generators for name in _binds(loop.target)}
                    inner = inner - local | _reads(part.generators[0].iter)
                found |= inner
    return found


def _declared_global(node: ast.AST) -> set[str]:
    return {name for part in ast.walk(node) if isinstance(part, ast.Global) for name in part.names}


def _changes(node: ast.AST, own_functions: Set[str]) -> set[str]:
    """The names whose values it may alter in place, directly or through another name for a part of them."""
    found = _declared_global(node)
    aliases = []
    for part in ast.walk(node):
        match part:
            case ast.Attribute(owner, _, ast.Store() | ast.Del()) | ast.Subscript(owner, _, ast.Store() | ast.Del()):
                found.add(_root(owner))
            case ast.Call(function, arguments):
                if isinstance(function, ast.Attribute) and function.attr not in _READING_METHODS:
                    found.add(_root(function.value))
                if last_name(function) in own_functions or last_name(function) in _CHANGING_FUNCTIONS:
                    found.update(map(_root, (*arguments, *(keyword.value for keyword in part.keywords))))
            case ast.For(target, source):
                aliases.append((_binds(target), _reads(source)))
            case ast.Assign([ast.Name(name)], source):
                aliases.append(({name}, {_root(source)}))
    return found | {name for names, sources in aliases if names & found for name in sources}


def _root(node: ast.AST) -> str:
    """The `a` of `a.b[c].d()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
