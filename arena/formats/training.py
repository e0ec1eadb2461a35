"""Which of a notebook's statements train its bot, so that it must not play if they fail or are not run.

To train is to set or change a value that the bot reads. Drawing a random number, saving or plotting is not training.
"""

import ast
import sys
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from enum import Enum, auto

from arena.formats.outline import all_nodes, last_name
from arena.formats.reading import PLAYING_METHODS, Reading
from arena.formats.shared_objects import PLOTTING, SharedObjects
from arena.formats.statements import Statement, functions_defined, names_declared_global, names_read

_ASKS_A_PERSON = {"input", "raw_input", "getpass"}
_SETS_ANY_NAME = {"exec", "globals"}
_LOOPS = (ast.For, ast.While, ast.comprehension)
_LIBRARIES = {*sys.stdlib_module_names, *PLOTTING, "numpy", "pandas", "scipy", "sklearn", "torch", "tqdm", "arena"}
"""Any other module may be the author's own, and hold what the bot has learned."""


class Role(Enum):
    HARMLESS = auto()
    """The bot is ready whether or not it fails."""
    TRIAL = auto()
    """It plays the bot, which may learn from that; or it prepares for such play.

    A mistake in it stopped it in the notebook too. Only the lack of a file, a package or memory makes a difference.
    """
    TRAINING = auto()


@dataclass(frozen=True)
class _Code:
    """What a statement, a function or a method does by itself, apart from the functions that it calls."""

    reads: set[str]
    attributes: set[str]
    alters: set[str]
    """The global names that it declares, and those whose objects it may change."""
    may_change_anything: bool
    plays: bool
    plays_an_object: bool
    loops: bool
    asks: bool
    asserts: bool


class Training:
    """`libraries` gives the module behind each imported name."""

    def __init__(self, statements: Sequence[Statement], players: Set[str], libraries: Mapping[str, str]) -> None:
        self._statements = statements
        self._players = players
        self._packages = {name: module.partition(".")[0] for name, module in libraries.items()}
        shared = SharedObjects(statements, libraries)
        self._reading = Reading(shared, players, self._packages, functions_defined(statements))
        bound = {name for statement in statements for name in statement.binds | statement.declared_global}
        installed = {name for name, package in self._packages.items() if package in _LIBRARIES}
        self._objects = bound - shared.constants - installed
        self._functions: dict[str, list[_Code]] = {}
        self._methods: dict[str, list[_Code]] = {}
        for statement in statements:
            self._note_definition(statement)
        self._code = {statement.node: self._code_run_by(statement.node) for statement in statements}
        self._alters = {node: {name for part in code for name in part.alters} for node, code in self._code.items()}
        self._needs = {statement.node: _names_needed(statement) for statement in statements}
        own = [statement for statement in statements if statement.binds & players]
        self._bots_code = self._with_functions_called(self._read(statement.node) for statement in own)
        self._names = self._with_whole_modules({name for part in self._bots_code for name in part.reads} | players)
        self.roles = dict.fromkeys((statement.node for statement in statements), Role.HARMLESS)
        self._mark(own)

    def changes_in_place(self, node: ast.stmt) -> bool:
        """Whether a statement may alter one of the bot's objects, other than by playing the bot."""
        return self._changes(node, self._names)

    def has_a_loop(self, node: ast.stmt) -> bool:
        return any(part.loops for part in self._code[node])

    def _mark(self, own: list[Statement]) -> None:
        practice = []
        tests = []
        for statement in self._statements:
            code = self._code[statement.node]
            if not any(part.plays for part in code):
                continue
            asks = any(part.asks for part in code)
            if asks or any(part.asserts for part in code):
                tests.append(statement)
            if self.has_a_loop(statement.node) and not asks:
                practice.append(statement)
        if self._bot_learns():
            for statement in self._with_what_they_need(practice):
                self.roles[statement.node] = Role.TRIAL
        for statement in tests:
            if self.changes_in_place(statement.node):
                self.roles[statement.node] = Role.TRIAL
        for statement in self._with_what_they_need(own, but_not=tests):
            self.roles[statement.node] = Role.TRAINING

    def _bot_learns(self) -> bool:
        """Whether playing the bot may change how it plays."""
        keeps_something_itself = bool(self._players & self._objects)
        return keeps_something_itself or any(part.alters or part.plays_an_object for part in self._bots_code)

    def _with_what_they_need(self, wanted: list[Statement], but_not: Sequence[Statement] = ()) -> list[Statement]:
        """These statements, and all that set or change what they read."""
        found: list[Statement] = []
        seen = {statement.node for statement in (*wanted, *but_not)}
        positions = {statement.node: at for at, statement in enumerate(self._statements)}
        last_use: dict[str, int] = {}
        names = set(self._players)
        while wanted:
            found += wanted
            for statement in wanted:
                # A function may read a name after the last statement has run.
                position = len(positions) if statement.holds_code else positions[statement.node]
                for name in self._needs[statement.node]:
                    last_use[name] = max(position, last_use.get(name, 0))
                names |= self._needs[statement.node] | _aliases(statement)
            names = self._with_whole_modules(names)
            wanted = []
            for at, statement in enumerate(self._statements):
                sets_one = any(at < last_use.get(name, 0) for name in statement.binds)
                if statement.node not in seen and (sets_one or self._changes(statement.node, names)):
                    seen.add(statement.node)
                    wanted.append(statement)
        return found

    def _changes(self, node: ast.stmt, names: Set[str]) -> bool:
        return not self._alters[node].isdisjoint(names) or any(part.may_change_anything for part in self._code[node])

    def _with_whole_modules(self, names: set[str]) -> set[str]:
        """Two names that come from one module may share what is kept in it."""
        packages = {package for name, package in self._packages.items() if name in names}
        return names | {name for name, package in self._packages.items() if package in packages}

    # What a statement runs.

    def _note_definition(self, statement: Statement) -> None:
        match statement.node:
            case ast.ClassDef(name, body=body):
                for method in body:
                    if isinstance(method, ast.FunctionDef) and method.name == "__init__":
                        self._functions.setdefault(name, []).append(self._read(method))
                    elif isinstance(method, ast.FunctionDef):
                        # A method such as `load`, in the bot's own class, may set what all its objects share.
                        code = self._read(method, may_change_anything=name in self._players)
                        self._methods.setdefault(method.name, []).append(code)
            case _ if statement.holds_code:
                for name in statement.binds:
                    self._functions.setdefault(name, []).append(self._read(statement.node))

    def _code_run_by(self, node: ast.stmt) -> list[_Code]:
        run: Sequence[ast.AST] = [node]
        if isinstance(node, ast.FunctionDef):
            run = node.decorator_list
        elif isinstance(node, ast.ClassDef):
            run = [part for part in node.body if not isinstance(part, ast.FunctionDef)]
        return self._with_functions_called(map(self._read, run))

    def _with_functions_called(self, start: Iterable[_Code]) -> list[_Code]:
        """With the functions and methods that it may call, short of going inside the bot."""
        found = list(start)
        functions_seen = set(self._players)
        methods_seen = set(PLAYING_METHODS)
        for code in found:
            found += [each for name in code.reads - functions_seen for each in self._functions.get(name, ())]
            found += [each for name in code.attributes - methods_seen for each in self._methods.get(name, ())]
            functions_seen |= code.reads
            methods_seen |= code.attributes
        return found

    def _read(self, node: ast.AST, may_change_anything: bool = False) -> _Code:
        parts = all_nodes(node)
        reads = names_read(node)
        objects = reads & self._objects
        uses = [part for part in parts if isinstance(part, ast.Name) and part.id in objects]
        plays = [part for part in parts if self._reading.is_play(part)]
        called = {last_name(part.func) for part in parts if isinstance(part, ast.Call)}
        return _Code(
            reads=reads,
            attributes={part.attr for part in parts if isinstance(part, ast.Attribute)},
            alters={use.id for use in uses if not self._reading.only_reads(use)} | names_declared_global(node),
            may_change_anything=may_change_anything or bool(reads & _SETS_ANY_NAME),
            plays=bool(plays),
            plays_an_object=any(isinstance(part, ast.Attribute) for part in plays),
            loops="map" in called or any(isinstance(part, _LOOPS) for part in parts),
            asks=bool(called & _ASKS_A_PERSON),
            asserts=any(isinstance(part, ast.Assert) for part in parts),
        )


def _names_needed(statement: Statement) -> set[str]:
    """What it reads, apart from its own loop variables and open files."""
    own: set[str] = set()
    for node in statement.parts:
        match node:
            case ast.For(target) | ast.withitem(_, ast.expr() as target):
                own |= {part.id for part in all_nodes(target) if isinstance(part, ast.Name)}
    return statement.reads - (own & statement.binds)


def _aliases(statement: Statement) -> set[str]:
    """The names that it may give to an object that it reads."""
    return statement.binds if isinstance(statement.node, ast.Assign) else set()
