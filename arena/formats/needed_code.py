"""Which of a notebook's top-level statements to run. Those that can't affect its bot are skipped.

There are two steps. The first finds the bot's own set-up: what defines the names that it uses, or plainly changes them.
The second, in `shared_objects`, adds everything else that could change how it plays, such as a trial of the bot.

Stored results keep a notebook's whole code, and it is sliced again each time that it plays, some with the first step
alone. For them to play the same moves, neither step may change which statements it runs.

In a match, an error in an optional statement is only printed. The entry check is stricter: there, an error that would
leave the bot half trained stops it from starting. `training` says which those are.
"""

import ast
import re
from collections.abc import Iterable, Set
from contextlib import suppress
from enum import IntEnum
from functools import cached_property

from arena.formats.convention import IN_ENTRY_CHECK
from arena.formats.outline import UNPARSED, all_nodes, last_name, run_on_import
from arena.formats.shared_objects import SharedObjects
from arena.formats.statements import (
    DEFINITIONS,
    Statement,
    functions_defined,
    modules_imported,
    name_of_import,
    names_bound,
    names_read,
    root_name,
    statements_reached,
)
from arena.formats.training import Role, Training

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
_TIMED = re.compile(r"(?m)^([ \t]*)pass  # (\w+ *= *)?%time +")
"""`%time statement`, as intake leaves it. IPython runs that statement once."""
_ATTEMPT = """
try:
    pass
except {fatal} as __error__:
    if globals().get({in_entry_check!r}):
        raise
    print({words!r}, repr(__error__))
except (Exception, SystemExit) as __error__:
    print({words!r}, repr(__error__))
"""
_FATAL = {
    Role.HARMLESS: "()",
    Role.TRIAL: "(ImportError, MemoryError, OSError)",
    Role.TRAINING: "(Exception, SystemExit)",
}
_MAGICS_THAT_RUN_CODE = ("time", "capture")


class Need(IntEnum):
    SKIPPED = 0
    OPTIONAL = 1
    """It may change something that the bot reads. It is run, and play goes on after an error in it."""
    NEEDED = 2


class NeededCode:
    """`players` are the names that the arena calls. With `set_up_only`, the second step is left out."""

    def __init__(self, tree: ast.Module, players: Iterable[str], set_up_only: bool = False) -> None:
        self._tree = tree
        self._players = set(players)
        self._statements = [Statement.of(node) for node in tree.body]
        self._libraries = modules_imported(self._statements)
        own_functions = functions_defined(self._statements)
        self._changes = {statement: _changes(statement, own_functions) for statement in self._statements}
        self._definitions: dict[str, list[Statement]] = {}
        for statement in self._statements:
            if isinstance(statement.node, DEFINITIONS):
                for name in statement.binds:
                    self._definitions.setdefault(name, []).append(statement)
        self._outside_the_bot = {name: own for name, own in self._definitions.items() if name not in self._players}
        self._aliases = [(last_name(s.targets[0]), root_name(s.value)) for s in tree.body if isinstance(s, ast.Assign)]
        self._aliases = [(alias, name) for alias, name in self._aliases if name not in self._definitions]
        self.needs = [Need.SKIPPED] * len(tree.body)
        self.names = set(self._players)
        """Every global name that the statements which are run may read."""
        self._mark_set_up()
        if not set_up_only:
            self._mark_what_else_matters()

    @classmethod
    def of_notebook(cls, text: str, players: Iterable[str], set_up_only: bool, path: str = "") -> "NeededCode":
        """From a notebook's frozen code."""
        if not set_up_only:
            with suppress(*UNPARSED):
                return cls(ast.parse(_TIMED.sub(r"\1\2", text), path), players)
        return cls(ast.parse(text, path), players, set_up_only)

    def tree(self) -> ast.Module:
        """The statements to run, on their own lines, with `__future__` imports first, as Python demands of a file."""
        kept: list[ast.stmt] = []
        for node, need in zip(self._tree.body, self.needs, strict=True):
            if isinstance(node, ast.ImportFrom) and node.module == "__future__":
                kept.insert(0, node)
            elif need == Need.NEEDED:
                kept.append(self._trimmed(node))
            elif need == Need.OPTIONAL:
                kept.append(_attempted(self._trimmed(node), self._role(node)))
        return ast.Module(kept, [])

    def skipped(self) -> list[ast.stmt]:
        """Without remarks, imports and definitions, whose absence nobody would notice."""
        left = (s for s, need in zip(self._statements, self.needs, strict=True) if not need and not s.only_defines)
        return [s.node for s in left if not isinstance(s.node, ast.Pass) and (s.reads or s.binds)]

    def training_never_run(self) -> list[ast.stmt]:
        """The statements that trained the bot in its notebook, and that the arena has no way to run."""
        tests = [self._tree.body[at] for at in sorted(self._handed_to_test_tools()) if not self.needs[at]]
        tests = [node for node in tests if node not in self._hidden]
        hidden = [node for inside in self._hidden.values() for node in inside]
        if not tests and not hidden:
            return []
        changing = [node for node in tests if self._training.changes_in_place(node)]
        return [node for node in changing + hidden if self._role(node) is Role.TRAINING]

    def statements_run(self) -> list[ast.stmt]:
        return [node for node, need in zip(self._tree.body, self.needs, strict=True) if need]

    def can_do_without_all_but(self, kept: Iterable[ast.stmt]) -> bool:
        """Whether the other statements that are run only draw random numbers, or read what the bot has."""
        places = {(node.lineno, node.col_offset) for node in kept}
        others = [node for node in self.statements_run() if (node.lineno, node.col_offset) not in places]
        # After a fixed seed, the numbers that are drawn decide which ones the bot gets.
        is_seeded = any("seed" in last_name(node) for node in all_nodes(self._tree))
        return not is_seeded and all(self._role(node) is Role.HARMLESS for node in others)

    def loops_that_run(self) -> list[ast.stmt]:
        """The statements that may take long, since they repeat something."""
        return [node for node in self.statements_run() if node not in self._hidden and self._training.has_a_loop(node)]

    def _role(self, node: ast.stmt) -> Role:
        return Role.HARMLESS if node in self._hidden else self._training.roles[node]

    @cached_property
    def _hidden(self) -> dict[ast.stmt, list[ast.stmt]]:
        """The statements that hold code which runs only in a notebook, and that code."""
        return {node: inside for node in self._tree.body if (inside := _run_only_in_a_notebook(node))}

    @cached_property
    def _training(self) -> Training:
        statements: list[Statement] = []
        for statement in self._statements:
            if statement.node in self._hidden:
                statements += map(Statement.of, self._hidden[statement.node])
            else:
                statements.append(statement)
        return Training(statements, self._players, self._libraries)

    def _mark_set_up(self) -> None:
        tests = self._tests()
        others = {at: self._other_effects(s) for at, s in enumerate(self._statements) if at not in tests}
        for level in (Need.NEEDED, Need.OPTIONAL):
            while found := [at for at in others if not self.needs[at] and self._is_wanted(at, others[at], level)]:
                for at in found:
                    self.needs[at] = level
                    self.names |= self._statements[at].reads

    def _mark_what_else_matters(self) -> None:
        cannot_run = self._handed_to_test_tools()
        runnable = [at for at in range(len(self._statements)) if self.needs[at] or at not in cannot_run]
        shared = SharedObjects([self._statements[at] for at in runnable], self._libraries)
        set_up = {position for position, at in enumerate(runnable) if self.needs[at]}
        for position in shared.statements_that_matter(set_up) - set_up:
            at = runnable[position]
            self.needs[at] = Need.OPTIONAL
            self.names |= self._statements[at].reads

    def _handed_to_test_tools(self) -> set[int]:
        """As `_tests`, but sparing a statement that calls the bot itself, or that uses a name after its reuse.

        A test tool plays a copy of the bot, or isn't there in the sandbox.
        """
        found = set()
        outcomes: set[str] = set()
        for at, statement in enumerate(self._statements):
            if statement.only_defines or statement.binds & self._players:
                continue
            reach = self._reach(statement)
            is_test = self._has_bot_and_test_tool(reach) and not self._calls_the_bot(statement)
            if is_test or reach & outcomes:
                outcomes |= statement.binds
                found.add(at)
            elif not any(run_on_import([statement.node])):
                found.add(at)
            else:
                outcomes -= statement.binds
        return found

    def _has_bot_and_test_tool(self, names: Set[str]) -> bool:
        packages = {self._libraries.get(name, "").partition(".")[0] for name in names}
        return bool(names & self._players and packages & _TEST_TOOLS)

    def _calls_the_bot(self, statement: Statement) -> bool:
        parts = (part for each in self._with_definitions(statement) for part in each.parts)
        return any(isinstance(part, ast.Call) and last_name(part.func) in self._players for part in parts)

    def _is_wanted(self, at: int, effects: Set[str], level: Need) -> bool:
        statement = self._statements[at]
        if level == Need.OPTIONAL:
            effects = effects | {name for alias, name in self._aliases if alias in effects}
            return (
                bool((statement.binds | effects) & self.names) or "*" in statement.binds or self._is_dynamic(statement)
            )
        if statement.binds & self._players or isinstance(statement.node, DEFINITIONS):
            return bool(statement.binds & self.names)
        # A loop that reuses a name, or anything that calls the bot, is more likely a trial than its set-up.
        new_names = statement.binds
        if isinstance(statement.node, ast.For):
            new_names = new_names - {name for earlier in self._statements[:at] for name in earlier.binds}
        return bool(new_names & self.names) and not self._reach(statement) & self._players

    def _is_dynamic(self, statement: Statement) -> bool:
        """Whether the names that matter are chosen at run time, by the bot or by this statement."""
        return bool((self.names | statement.reads) & {"globals", "eval", "exec"})

    def _tests(self) -> set[int]:
        """The statements that never run in a bot's file, that hand it to a test tool, or that use the outcome."""
        found = set()
        outcomes: set[str] = set()
        for at, statement in enumerate(self._statements):
            if isinstance(statement.node, DEFINITIONS) or statement.binds & self._players:
                continue
            reach = self._reach(statement)
            if self._has_bot_and_test_tool(reach) or reach & outcomes:
                outcomes |= statement.binds
                found.add(at)
            elif not any(run_on_import([statement.node])):
                found.add(at)
        return found

    def _with_definitions(self, statement: Statement) -> set[Statement]:
        """It and the definitions that it may run, short of going inside the bot."""
        return {statement} | statements_reached(statement.reads, self._outside_the_bot)

    def _reach(self, statement: Statement) -> set[str]:
        """The names that it reads, itself or through those definitions."""
        return {name for each in self._with_definitions(statement) for name in each.reads}

    def _other_effects(self, statement: Statement) -> set[str]:
        """The names whose values it may change without binding them."""
        if statement.only_defines:
            return set()
        changed = {name for each in self._with_definitions(statement) for name in self._changes[each]}
        changed -= self._libraries.keys()
        match statement.node:
            case ast.Expr(ast.Call(function)) if last_name(function).startswith(_LIBRARY_SETTINGS):
                return changed | names_read(function)
        return changed

    def _trimmed(self, node: ast.stmt) -> ast.stmt:
        """One line may import a library that the bot uses beside one that is only for plots."""
        if isinstance(node, ast.Import) and (
            names := [alias for alias in node.names if name_of_import(alias) in self.names]
        ):
            return ast.copy_location(ast.Import(names), node)
        return node


def _run_only_in_a_notebook(node: ast.stmt) -> list[ast.stmt]:
    """The body of `if __name__ == "__main__":`, or the code that an exported script has in place of `%%time`."""
    match node:
        case ast.If(_, body, []) if not any(run_on_import([node])):
            return body
        case ast.Expr(ast.Call(ast.Attribute(_, method), [ast.Constant(magic), *_, ast.Constant(str(code))])):
            if method in ("run_cell_magic", "run_line_magic") and magic in _MAGICS_THAT_RUN_CODE:
                with suppress(*UNPARSED):
                    return [ast.copy_location(statement, node) for statement in ast.parse(code).body]
    return []


def _attempted(node: ast.stmt, role: Role) -> ast.stmt:
    first_line = ast.unparse(node).partition("\n")[0][:60]
    words = f"The arena went on after an error in `{first_line}`:"
    (attempt,) = ast.parse(_ATTEMPT.format(fatal=_FATAL[role], in_entry_check=IN_ENTRY_CHECK, words=words)).body
    for part in all_nodes(attempt):
        ast.copy_location(part, node)
    assert isinstance(attempt, ast.Try)
    attempt.body = [node]
    return attempt


def _changes(statement: Statement, own_functions: Set[str]) -> set[str]:
    """The names whose values it may alter in place, directly or through another name for a part of them."""
    found = set(statement.declared_global)
    aliases = []
    for part in statement.parts:
        match part:
            case ast.Attribute(owner, _, ast.Store() | ast.Del()) | ast.Subscript(owner, _, ast.Store() | ast.Del()):
                found.add(root_name(owner))
            case ast.Call(function, arguments):
                if isinstance(function, ast.Attribute) and function.attr not in _READING_METHODS:
                    found.add(root_name(function.value))
                if last_name(function) in own_functions or last_name(function) in _CHANGING_FUNCTIONS:
                    found.update(map(root_name, (*arguments, *(keyword.value for keyword in part.keywords))))
            case ast.For(target, source):
                aliases.append((names_bound(target), names_read(source)))
            case ast.Assign([ast.Name(name)], source):
                aliases.append(({name}, {root_name(source)}))
    found |= {name for names, sources in aliases if names & found for name in sources}
    return found & statement.reads
