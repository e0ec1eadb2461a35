"""Files that can see one another, and the bot that is made from one of them with its helpers and data."""

import hashlib
import re
from dataclasses import dataclass, field, replace

from arena.entrants import archives, file_trees, freezing, notebook_bots, sources
from arena.entrants.file_trees import Listing, Tree, Unreadable
from arena.entrants.shapes import Shape
from arena.entrants.sources import Source, stem
from arena.formats import native
from arena.formats.convention import Confidence
from arena.records import Origin, Program

_NEVER_A_BOT = re.compile(r"(?i)(^|/)(tests?/|test_[^/]*$|[^/]*_tests?\.py$|(tests?|conftest|setup)\.py$)")
HELPER_NAME = re.compile(
    r"(?i)(\w+_)?(helpers?|utils?)(_\w+)?|utilities|players?|base(_\w+)?|common|lib|tools|constants|__init__"
)


@dataclass(frozen=True)
class FoundBot:
    """A bot, or the reason why a submission has none. `names` are in order of preference."""

    names: tuple[str, ...]
    origin: Origin
    program: Program | None = None
    reason: str = ""
    borrowed: tuple[str, ...] = ()
    """The places of its helper modules."""
    holds_player: bool = False
    """Whether its file is someone's entry even if it is refused, so that nobody else may import it."""
    remark: str = ""
    """What its author should know of how it was read."""
    used: frozenset[str] = frozenset()
    """The places of the files that it is made of or, if it is rejected, that were rejected with it."""
    submitted: frozenset[str] = frozenset()
    """The places of all the files in its author's own submission, with their archives opened."""
    opened: frozenset[str] = frozenset()
    passed_over: frozenset[str] = frozenset()
    """These two are the places of what was in the archives that were opened to find it, as a `Listing` has them."""
    superseded: frozenset[str] = frozenset()
    platform_files: frozenset[str] = frozenset()
    """These two are the places of what its platform's download held besides submissions, as a `Download` has them."""
    shapes: dict[str, Shape] = field(default_factory=dict)
    """Of the program's modules, by path, so that the search for copies need not parse them again."""


class FileSet:
    """Files that can see one another, each parsed once."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._read: dict[str, Source] = {}

    def source(self, path: str) -> Source | None:
        if path in self.tree and path not in self._read:
            self._read[path] = sources.read(path, self.tree[path])
        return self._read.get(path)

    def candidates(self, paths: list[str], with_exported: bool = False) -> list[Source]:
        """The source files that could be bots. Unless `with_exported`, a notebook gives way to its exported script."""
        exported = {path for path in paths if path.endswith(".ipynb") and f"{path.removesuffix('.ipynb')}.py" in paths}
        wanted = [path for path in paths if sources.is_source(path) and (with_exported or path not in exported)]
        wanted = [path for path in wanted if not archives.is_archive(self.tree[path])]
        found = [source for path in wanted if (source := self.source(path))]
        return [s for s in found if not _NEVER_A_BOT.search(s.path) or _is_lone_bot(s)]

    def helpers(self, main: Source) -> list[Source]:
        return freezing.helpers_of(main, self.source)

    def freeze(
        self, main: Source, names: tuple[str, ...], origin: Origin, entry: str = "", own: bool = False
    ) -> FoundBot:
        """`own` says that the files are all one student's, so that the bot may have the data files it names."""
        helpers = self.helpers(main)
        found = FoundBot(
            names,
            replace(origin, sha256=self._hash_of(main.path)),
            holds_player=bool(main.fit) and not is_helper(main, imported=True),
            used=frozenset(source.place for source in (main, *helpers)),
            submitted=file_trees.places(self.tree) if own else frozenset(),
        )
        try:
            program = self._program(main, entry, helpers, own)
            found = replace(found, remark=notebook_bots.what_is_skipped(main, program))
        except Unreadable as error:
            return replace(found, reason=str(error))
        except RecursionError:
            return replace(found, reason=f"{main.path} is too deeply nested for the arena to read")
        data = {self.tree[path].place for path, _ in program.files if path in self.tree and not sources.is_source(path)}
        borrowed = tuple(helper.place for helper in helpers if helper.place != main.place)
        shapes = {source.path: source.shape for source in (main, *helpers) if source.shape}
        return replace(found, program=program, borrowed=borrowed, used=found.used | data, shapes=shapes)

    def _program(self, main: Source, entry: str, helpers: list[Source], own: bool) -> Program:
        return freezing.freeze(main, entry, helpers, self._data([main, *helpers]) if own else {})

    def _hash_of(self, path: str) -> str:
        """Nothing for a file that can't be read, or that a notebook writes."""
        try:
            return hashlib.sha256(self.tree[path].read()).hexdigest()
        except (KeyError, Unreadable):
            return ""

    def _data(self, modules: list[Source]) -> dict[str, bytes]:
        files = {path: file for path, file in self.tree.items() if not (sources.is_source(path) or path.endswith("/"))}
        strings = {text for module in modules for text in module.strings()} if files else set()
        named = {part for text in strings if len(text) < 260 for part in re.split(r"[/\\]", text)} - {""}
        data: dict[str, bytes] = {}
        for path, file in files.items():
            # Past the limit, one file is enough for `freeze` to refuse the bot.
            if named & set(path.split("/")[-2:]) and sum(map(len, data.values())) <= freezing.LARGEST_BOT:
                try:
                    data[path] = file.read()
                except Unreadable as error:
                    raise Unreadable(f"{path} {error}") from None
        return data


def _is_lone_bot(source: Source) -> bool:
    """Someone's test_bot.py may be a bot that they were testing with, rather than a test."""
    tests = any(name.lower().startswith("test") for name in source.outline().bound)
    return "/" not in source.path and confidence_of(source) == Confidence.SURE and not tests


def confidence_of(source: Source) -> int:
    return source.fit[1].confidence if source.fit else 0


def is_helper(source: Source, imported: bool) -> bool:
    """In a shared folder, importing a rival must not make a helper of it."""
    generic = bool(HELPER_NAME.fullmatch(stem(source.path)))
    if not imported:
        return generic and not source.fit and not source.problem
    if source.problem:
        return generic
    if generic or not source.fit:
        return True
    if confidence_of(source) == Confidence.SURE:
        return False
    return source.outline().functions.keys().isdisjoint(native.FUNCTIONS)


def found_in(listing: Listing, bots: list[FoundBot]) -> list[FoundBot]:
    """The bots, with a record of what the archives that they came from held, so that all of it is accounted for."""
    first, *rest = bots
    opened = first.opened | file_trees.places(listing.tree)
    return [replace(first, opened=opened, passed_over=first.passed_over.union(listing.passed_over)), *rest]
