"""Finding a program in another language among some files, with the other files that it is made of."""

import posixpath
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

from arena.entrants import bot_file, freezing, sources
from arena.entrants.file_sets import FileSet
from arena.entrants.file_trees import Tree, Unreadable
from arena.entrants.sources import LARGEST_SOURCE, Source
from arena.formats.convention import Confidence, Recognition
from arena.languages import LANGUAGES, Language, language_of
from arena.languages.source_text import without_comments
from arena.records import Program
from arena.text import NotText, decode

CODE_ENDINGS = tuple({ending for each in LANGUAGES.values() for ending in each.endings + each.helper_endings})
_A_TEST = re.compile(r"(?i:(^|/)(tests?/|tests?[_.-]|tester\.|[^/]*[_.-](test|spec)s?\.\w+$))|Test(s|er)?\.java$")
_GENERATED = re.compile(r"(^|/)(CMakeFiles|cmake-build-[^/]*|build|target|dist)/")
_PLAIN_PATH = re.compile(r"\w[\w .-]{0,80}(/\w[\w .-]{0,80}){0,5}")
_MOST_FILES = 200


class ProgramSet(FileSet):
    """The same files, read as programs. With `own`, they are all one student's."""

    def __init__(self, tree: Tree, own: bool) -> None:
        super().__init__(tree)
        self._own = own

    def source(self, path: str) -> Source | None:
        if path in self.tree and path not in self._read:
            self._read[path] = self._read_source(path)
        return self._read.get(path)

    def candidates(self, paths: list[str], with_exported: bool = False, with_tests: bool = False) -> list[Source]:
        """The files in which a program may start. A test or a generated file is one only if there is no other."""
        found = [source for path in paths if language_of(path) and (source := self.source(path))]
        found = [self._as_a_start(source) for source in found]
        starts = [source for source in found if source.fit or source.problem]
        return [source for source in starts if with_tests or not _is_a_test_or_generated(source)] or starts

    def helpers(self, main: Source) -> list[Source]:
        """The files that it uses by name. A compiled program has all its author's other code too."""
        language = _language(main)
        offered = [source for source in self._code if _may_help(source, main, language)]
        by_name: dict[str, list[Source]] = {}
        for source in _nearest(offered, main):
            by_name.setdefault(_name_of(_frozen_path(source, language)), []).append(source)
        found = _used_by(main, lambda name: by_name.get(name, []), language)
        others = [source for source in offered if source.path not in found and not _is_a_test_or_generated(source)]
        if self._own and language.products and not any(source.fit for source in others):
            found |= {source.path: source for source in others}
        return [source for path, source in found.items() if path != main.path]

    def used_by_name(self, main: Source) -> list[Source]:
        """A script may leave its input to another. No other file that starts a program is taken: it may be a rival."""
        language = _language(main)
        paths: dict[str, list[str]] = {}
        for path in self.tree:
            paths.setdefault(_name_of(path), []).append(path)

        def called(name: str) -> list[Source]:
            alike = [source for path in paths.get(name, []) if (source := self.source(path))]
            return [each for each in alike if _may_help(each, main, language) and not (language.products and each.fit)]

        return list(_used_by(main, called, language).values())[1:]

    def _program(self, main: Source, entry: str, helpers: list[Source], own: bool) -> Program:
        language = _language(main)
        if broken := next((source for source in (main, *helpers) if source.problem), None):
            raise Unreadable(broken.problem)
        if entry:
            raise Unreadable(f'":{entry}" picks a player from a Python file, and {main.path} is not one')
        if not self._as_a_start(main).fit:
            raise Unreadable(f"{main.path} {sources.why_it_cannot_play(main.path)}")
        if len(helpers) > _MOST_FILES:
            raise Unreadable(f"{main.path} has more than the limit of {_MOST_FILES} other files of code")
        code = {_frozen_path(source, language): source.text.encode(errors="replace") for source in (main, *helpers)}
        files = (self._data_as_named([main, *helpers]) if own else {}) | code
        freezing.check_size(main, files)
        return Program(
            main=_frozen_path(main, language),
            files=tuple(sorted(files.items())),
            convention=language.name,
            entry=language.names(main.path, main.text)[1],
            language=language.name,
        )

    def _data_as_named(self, modules: list[Source]) -> dict[str, bytes]:
        """Each is also put where the code names it, since nothing says which folder its author ran the program in."""
        data = {
            path: content for path, content in self._data(modules).items() if not path.lower().endswith(CODE_ENDINGS)
        }
        by_name = {posixpath.basename(path): content for path, content in data.items()}
        for text in (text for module in modules for text in module.strings()):
            path = posixpath.normpath(text.lstrip("/"))
            if posixpath.basename(path) in by_name and _PLAIN_PATH.fullmatch(path):
                whole = [content for own, content in data.items() if f"/{own}".endswith(f"/{path}")]
                data.setdefault(path, whole[0] if whole else by_name[posixpath.basename(path)])
        return data

    @cached_property
    def _code(self) -> list[Source]:
        """What may be part of a program. Among several students' files, another program never is."""
        paths = [path for path in self.tree if path.lower().endswith(CODE_ENDINGS) and (self._own or "/" not in path)]
        found = [source for path in paths if (source := self.source(path))]
        return [source for source in found if self._own or not source.fit]

    def _as_a_start(self, source: Source) -> Source:
        """A script has no main function, and may leave the reading of its input to a file that it uses."""
        if source.fit or _language(source).products or not self._own or len(self._code) > _MOST_FILES:
            return source
        fit = next((helper.fit for helper in self.helpers(source) if helper.fit), None)
        return replace(source, fit=fit)

    def _read_source(self, path: str) -> Source:
        file = self.tree[path]
        try:
            text = decode(file.read(LARGEST_SOURCE), path)
        except Unreadable as error:
            return Source(path, file.place, problem=f"{path} {error}", is_python=False)
        except NotText as error:
            return Source(path, file.place, problem=str(error), is_python=False)
        language = language_of(path)
        starts = language and re.search(language.start, without_comments(text))
        fit = (language.name, Recognition(("",), Confidence.SURE)) if language and starts else None
        return Source(path, file.place, text, fit=fit, is_python=False)


def _language(source: Source) -> Language:
    language = language_of(source.path)
    assert language
    return language


def _frozen_path(source: Source, language: Language) -> str:
    """Compilers go by a file's ending, and take bot.C for C++."""
    stem, ending = posixpath.splitext(source.path)
    return language.names(stem + ending.lower(), source.text)[0] if source.fit or not ending.isupper() else source.path


def _may_help(source: Source, main: Source, language: Language) -> bool:
    if source.path == main.path or not source.path.lower().endswith(language.endings + language.helper_endings):
        return False
    is_set_aside = bot_file.is_marked_old(source.path) and not bot_file.is_marked_old(main.path)
    return not is_set_aside


def _is_a_test_or_generated(source: Source) -> bool:
    return bool(_A_TEST.search(source.path) or _GENERATED.search(source.path))


def _nearest(offered: Iterable[Source], main: Source) -> list[Source]:
    """Of files with one name, the one that shares most of its path with the main file."""
    by_nearness = sorted(offered, key=lambda source: len(posixpath.commonpath([source.path, main.path])))
    return list({posixpath.basename(source.path): source for source in by_nearness}.values())


def _name_of(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _used_by(main: Source, called: Callable[[str], list[Source]], language: Language) -> dict[str, Source]:
    """By their paths, the main file and those that it names, directly or through one another."""
    found = {main.path: main}
    pending = [main]
    while pending:
        for name in _names_used(pending.pop().text, language):
            new = [source for source in called(name) if source.path not in found]
            found |= {source.path: source for source in new}
            pending += new
    return found


def _names_used(text: str, language: Language) -> list[str]:
    """The names, with no folder or ending, of the files that some code may use."""
    return list(dict.fromkeys(re.findall(language.used_file, without_comments(text))))
