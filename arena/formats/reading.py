"""Whether one use of an object in a notebook only reads it, or may change it."""

import ast
from collections.abc import Mapping, Set

from arena.formats.outline import all_nodes, last_name
from arena.formats.shared_objects import READING_FUNCTIONS, SharedObjects
from arena.formats.statements import root_name

PLAYING_METHODS = {"move", "choose", "learn"}

_READERS = {
    *READING_FUNCTIONS, "Counter", "DataFrame", "Series", "choice", "choices", "deepcopy", "dump", "dumps", "float",
    "format", "int", "join", "mean", "pprint", "range", "repr", "round", "sample", "save", "str", "write", "writerow",
    "writerows",
}  # fmt: skip
"""Functions that leave their arguments as they were. So do those that plot, and most of numpy's."""
_CHANGING_IN_NUMPY = {"at", "copyto", "fill_diagonal", "place", "put", "put_along_axis", "putmask", "shuffle"}
_FUNCTIONS_THAT_GIVE_A_PART = {"asarray", "enumerate", "ravel", "reshape", "reversed", "zip"}
_READING_METHODS = {
    "argmax", "argmin", "copy", "count", "describe", "head", "index", "keys", "max", "mean", "min", "most_common",
    "plot", "predict", "predict_proba", "save", "score", "sum", "summary", "to_csv", "to_json", "to_pickle", "tolist",
}  # fmt: skip
_METHODS_THAT_GIVE_A_PART = {"get", "items", "state_dict", "values"}
_HOLDERS = (ast.Tuple, ast.List, ast.Dict, ast.Starred, ast.IfExp, ast.BoolOp, ast.ListComp, ast.GeneratorExp)
_CONSUMERS = (ast.BinOp, ast.Compare, ast.Expr, ast.FormattedValue, ast.If, ast.UnaryOp)


class Reading:
    """`players` are the names that the arena calls, and `packages` has the package behind each imported name."""

    def __init__(
        self, shared: SharedObjects, players: Set[str], packages: Mapping[str, str], own_functions: Set[str]
    ) -> None:
        self._parents = shared.parents
        self._plotting = shared.plotting
        self._players = players
        self._packages = packages
        self._own_functions = own_functions

    def is_play(self, node: ast.AST) -> bool:
        """Whether it is the bot, being called or handed over; or a method such as `brain.move`."""
        match node:
            case ast.Name(name, ast.Load()):
                return name in self._players and not isinstance(self._parents[node], ast.Attribute)
            case ast.Attribute(_, method, ast.Load()):
                return method in PLAYING_METHODS and method in self._own_functions
        return False

    def only_reads(self, use: ast.AST) -> bool:
        """Whether it neither changes the object or a part of it, nor gives that another name. To play is to read."""
        parent = self._parents[use]
        if self.is_play(use) or self.is_play(parent):
            return True
        match parent:
            case ast.Attribute(_, method, ast.Load()) if method in _READING_METHODS:
                return True
            case ast.Subscript(_, index) if index is use:
                return True
            case ast.Attribute(_, _, ast.Load()) | ast.Subscript(_, _, ast.Load()):
                return self.only_reads(parent)
            case ast.Call(function) if function is use:
                return last_name(use) in _METHODS_THAT_GIVE_A_PART - self._own_functions and self.only_reads(parent)
            case ast.Call(function) if last_name(function) in _FUNCTIONS_THAT_GIVE_A_PART:
                return self.only_reads(parent)
            case ast.Call(function):
                return self._is_reader(function)
            case ast.keyword(name):
                return name != "out" and self.only_reads(parent)
            case ast.For(target, source, body) if source is use:
                return self._only_read_in(target, [*body])
            case ast.comprehension(target, source) if source is use:
                return self._only_read_in(target, self._after_loop(parent))
            case ast.Return():
                return self._is_in_the_bot(parent)
        return isinstance(parent, _CONSUMERS) or (isinstance(parent, _HOLDERS) and self.only_reads(parent))

    def _is_in_the_bot(self, node: ast.AST) -> bool:
        while node in self._parents:
            node = self._parents[node]
        return isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in self._players

    def _is_reader(self, function: ast.expr) -> bool:
        name = last_name(function)
        owner = root_name(function)
        if self.is_play(function) or owner in self._plotting:
            return True
        if self._packages.get(owner) == "numpy":
            return name not in _CHANGING_IN_NUMPY
        return name in _READERS and name not in self._own_functions

    def _only_read_in(self, loop_variables: ast.expr, body: list[ast.AST]) -> bool:
        names = {node.id for node in all_nodes(loop_variables) if isinstance(node, ast.Name)}
        uses = [node for part in body for node in all_nodes(part) if isinstance(node, ast.Name) and node.id in names]
        return all(map(self.only_reads, uses))

    def _after_loop(self, loop: ast.comprehension) -> list[ast.AST]:
        """The parts of a comprehension that see one of its loops' variables."""
        parts = list(ast.iter_child_nodes(self._parents[loop]))
        results = [part for part in parts if not isinstance(part, ast.comprehension)]
        return [*results, *loop.ifs, *parts[parts.index(loop) + 1 :]]
