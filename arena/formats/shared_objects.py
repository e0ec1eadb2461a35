"""Which of a notebook's statements could change how its bot plays, by any route.

Python can change an object through any name that reaches it, and in any call that is handed it. So the rule is the
other way round: a statement is harmless only if all that it shares with the bot can be shown never to change.

What can change is called state. A piece of state is a global name, a library's own state, or the files on disk.

Stored results rely on these rules and lists, as `needed_code` explains. So they can't be merged with the finer ones
in `reading`, which decide only what counts as training.
"""

import ast
import builtins
from collections.abc import Mapping, Sequence, Set

from arena.formats.outline import all_nodes, last_name
from arena.formats.statements import Statement, statements_reached

_FILES = "the files"
_NUMPY_GENERATOR = "numpy's global generator"
_STAR_IMPORTS = "whatever `import *` brought"

PLOTTING = {"IPython", "matplotlib", "plotly", "pylab", "seaborn"}
_WITHOUT_STATE = {
    "__future__", "abc", "arena", "bisect", "collections", "copy", "dataclasses", "datetime", "enum", "fractions",
    "functools", "heapq", "itertools", "json", "math", "numpy", "operator", "pprint", "re", "statistics", "string",
    "time", "tqdm", "typing", *PLOTTING,
}  # fmt: skip
_DRAWING_ON_NUMPY = {"pandas", "scipy", "sklearn"}
_FILE_LIBRARIES = {"dbm", "io", "os", "pathlib", "shelve", "shutil", "sqlite3"}
_FILE_FUNCTIONS = ("open", "save", "load", "read_", "to_", "tofile", "fromfile", "genfromtxt", "memmap")
_READING_METHODS = {"copy", "count", "get", "index", "items", "keys", "values"}
READING_FUNCTIONS = {
    "all", "any", "dict", "display", "enumerate", "len", "list", "max", "min", "print", "reversed", "set", "sorted",
    "sum", "tuple", "zip",
}  # fmt: skip
_READING_IN_RANDOM = {"choice", "choices", "sample"}
_REACHES_ANY_NAME = {"__main__", "builtins", "eval", "exec", "globals", "locals", "vars"}
_REACHES_ITS_CLASS = {"cls", "type", "__class__"}


class SharedObjects:
    """`libraries` gives the module behind each imported name."""

    def __init__(self, statements: Sequence[Statement], libraries: Mapping[str, str]) -> None:
        self._statements = statements
        self._libraries = libraries
        parts = [part for statement in statements for part in statement.parts]
        self.parents = {child: part for part in parts for child in ast.iter_child_nodes(part)}
        self._uses: dict[str, list[ast.Name]] = {}
        for node in self.parents:
            if isinstance(node, ast.Name):
                self._uses.setdefault(node.id, []).append(node)
        self._binders: dict[str, list[Statement]] = {}
        self._binders_with_code: dict[str, list[Statement]] = {}
        for statement in statements:
            for name in statement.binds | statement.declared_global:
                self._binders.setdefault(name, []).append(statement)
                if statement.holds_code:
                    self._binders_with_code.setdefault(name, []).append(statement)
        self.constants = {name for name in self._binders if self._never_changes(name)}
        self.plotting = self._plotting_names()

    def statements_that_matter(self, already_run: Set[int]) -> set[int]:
        """The positions of the statements that must run so that those `already_run` behave as in the whole notebook."""
        run = set(already_run)
        effects = [self._effects(statement) for statement in self._statements]
        while True:
            names = {name for at in run for name in self._statements[at].reads}
            state = {piece for at in run for piece in self._state_in(self._statements[at])}
            everything_matters = bool(names & _REACHES_ANY_NAME)
            more = {
                at
                for at, statement in enumerate(self._statements)
                if statement.binds & names or effects[at] & (state | names) or everything_matters
            }
            more |= {at for at, reached in enumerate(effects) if reached & _REACHES_ANY_NAME}
            if more <= run:
                return run
            run |= more

    def _effects(self, statement: Statement) -> set[str]:
        """The state that running a statement could change, and the names that the functions it calls could rebind."""
        if _runs_nothing(statement) or self._only_plots(statement):
            return set()
        found: set[str] = set()
        for each in (statement, *statements_reached(statement.reads, self._binders_with_code)):
            found |= self._state_in(each) | each.declared_global | (each.reads & _REACHES_ANY_NAME)
        return found

    def _state_in(self, statement: Statement) -> set[str]:
        """The state that a statement's own text names."""
        if isinstance(statement.node, ast.Import | ast.ImportFrom):
            return set()
        state = set()
        for name in statement.reads | statement.binds:
            if name in self._libraries:
                state |= self._state_of_library(name)
            elif name in self._binders:
                state |= set() if name in self.constants else {name}
            elif "*" in self._binders and not hasattr(builtins, name):
                state |= {_STAR_IMPORTS, "library random", _NUMPY_GENERATOR}
        for node in statement.parts:
            match node:
                case ast.Attribute(ast.Name(owner), "random") if self._libraries.get(owner) == "numpy":
                    state.add(_NUMPY_GENERATOR)
                case ast.Call(function) if last_name(function).startswith(_FILE_FUNCTIONS):
                    state.add(_FILES)
        return state

    def _state_of_library(self, name: str) -> set[str]:
        module = self._libraries[name]
        package = module.partition(".")[0]
        if module.startswith("numpy.random") or (package == "numpy" and name == "random"):
            return {_NUMPY_GENERATOR}
        if package in _DRAWING_ON_NUMPY:
            return {_NUMPY_GENERATOR}
        if package in _FILE_LIBRARIES:
            return {_FILES, f"library {package}"}
        if package in _WITHOUT_STATE and not any(map(self._is_set_up, self._uses.get(name, ()))):
            return set()
        return {f"library {package}"}

    def _is_set_up(self, use: ast.Name) -> bool:
        """Whether this use of a library is like `math.pi = 3` or `np.seterr(...)`."""
        attribute = self.parents[use]
        if not isinstance(attribute, ast.Attribute):
            return False
        return not isinstance(attribute.ctx, ast.Load) or attribute.attr.startswith(("seterr", "set_"))

    # What can be shown never to change.

    def _never_changes(self, name: str) -> bool:
        """Whether every value that the name is given is one that nothing in the notebook can alter."""
        uses = [use for use in self._uses.get(name, ()) if isinstance(use.ctx, ast.Load)]
        for statement in self._binders[name]:
            match statement.node:
                case ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), _, ast.expr() as value):
                    only_read = _is_flat_container(value) and all(map(self._only_reads, uses))
                    unchanging = _is_immutable(value) or only_read
                case ast.FunctionDef() | ast.ClassDef() as definition if definition.name == name:
                    has_attributes = any(isinstance(self.parents[use], ast.Attribute) for use in uses)
                    unchanging = _keeps_nothing(definition) and not has_attributes
                case _:
                    unchanging = False
            if not unchanging:
                return False
        return True

    def _only_reads(self, use: ast.Name) -> bool:
        """Whether this use of a list, dict or set neither changes it nor gives it another name."""
        match self.parents[use]:
            case ast.Subscript(value, _, ast.Load()):
                return value is use
            case ast.Compare() | ast.For() | ast.comprehension() | ast.FormattedValue():
                return True
            case ast.Attribute(_, method):
                return method in _READING_METHODS
            case ast.Call(ast.Name(function)):
                return function in READING_FUNCTIONS and function not in self._binders
            case ast.Call(ast.Attribute(_, function)):
                return function in _READING_IN_RANDOM and function not in self._own_methods
        return False

    @property
    def _own_methods(self) -> set[str]:
        return {node.name for node in self.parents if isinstance(node, ast.FunctionDef)}

    # Plots are slow to load, and only read what they are given.

    def _plotting_names(self) -> set[str]:
        """The plotting libraries, and the figures and axes that come from them."""
        names = {name for name, module in self._libraries.items() if module.partition(".")[0] in PLOTTING}
        for statement in self._statements:
            match statement.node:
                case ast.Assign(_, ast.Call(ast.Attribute(ast.Name(owner)))) if owner in names:
                    names |= {name for name in statement.binds if len(self._binders[name]) == 1}
        return names

    def _only_plots(self, statement: Statement) -> bool:
        """Whether it is one call of a plotting function, with no other call among its arguments."""
        calls = [node for node in statement.parts if isinstance(node, ast.Call)]
        match statement.node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner)))):
                return owner in self.plotting and len(calls) == 1
        return False


def _runs_nothing(statement: Statement) -> bool:
    """A definition runs its decorators, its default values and a class's own body, but no function's."""
    return isinstance(statement.node, ast.Import | ast.ImportFrom) or _is_plain_definition(statement.node)


def _is_plain_definition(definition: ast.stmt) -> bool:
    """Whether it defines a function or class with no decorator, and nothing but plain values outside its functions."""
    match definition:
        case ast.FunctionDef(args=arguments, decorator_list=[]):
            defaults = [*arguments.defaults, *filter(None, arguments.kw_defaults)]
            return all(map(_is_immutable, defaults))
        case ast.ClassDef(body=body, decorator_list=[], bases=[], keywords=[]):
            return all(_is_filler(member) or _is_plain_definition(member) for member in body)
    return False


def _is_filler(statement: ast.stmt) -> bool:
    """`pass` or a docstring."""
    return isinstance(statement, ast.Pass) or (isinstance(statement, ast.Expr) and _is_immutable(statement.value))


def _is_immutable(value: ast.expr) -> bool:
    """Whether it is made only of numbers, strings and tuples."""
    parts = (ast.Constant, ast.Tuple, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.expr_context)
    return all(isinstance(node, parts) for node in all_nodes(value))


def _is_flat_container(value: ast.expr) -> bool:
    """Whether it is a list, set or dict of immutable values, written out."""
    match value:
        case ast.List(items) | ast.Set(items):
            return all(map(_is_immutable, items))
        case ast.Dict(keys, items):
            return None not in keys and all(map(_is_immutable, items))
    return False


def _keeps_nothing(definition: ast.stmt) -> bool:
    """Whether a function or class has nowhere of its own to keep a value between calls."""
    is_class = isinstance(definition, ast.ClassDef)
    reaches_its_class = is_class and any(last_name(node) in _REACHES_ITS_CLASS for node in all_nodes(definition))
    return _is_plain_definition(definition) and not reaches_its_class
