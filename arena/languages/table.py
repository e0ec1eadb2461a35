"""All that the arena knows of each language."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib import resources

from arena.errors import InputError
from arena.languages.source_text import java_names
from arena.records import PYTHON, Limits, Program
from arena.text import suggestion


@dataclass(frozen=True)
class Language:
    """In `build` and `run`, {sources}, {main}, {entry} and {megabytes} are filled in."""

    name: str
    title: str
    endings: tuple[str, ...] = ()
    helper_endings: tuple[str, ...] = ()
    """Of files that a program may use, and never starts in."""
    build: str = ""
    products: str = ""
    """A pattern for the files that the build makes."""
    run: str = ""
    version_option: str = "--version"
    runtime_megabytes: int = 0
    """The memory that the runtime uses for itself."""
    reserved_megabytes: int = 0
    """The address space that it sets aside besides, and may never use."""
    start: str = ""
    """A regular expression for the code that shows where a program starts."""
    start_in_words: str = ""
    used_file: str = ""
    """A regular expression whose group is the name, with no ending, of another file that the code uses."""
    names: Callable[[str, str], tuple[str, str]] = lambda path, code: (path, "")
    """From a file's path and code: the path that it must have, and the entry that starts it."""
    exception: str = ""
    """A regular expression whose group is what a dying program says of its error."""
    flush: str = "flush standard output"
    debug_print: str = "standard error"
    apt_packages: str = ""
    dnf_packages: str = ""

    @property
    def starter(self) -> str:
        return resources.files(__package__).joinpath("starters", f"bot{self.endings[0]}").read_text("utf-8")

    @property
    def tools(self) -> list[str]:
        """The programs that must be installed."""
        first_words = [command.split()[0] for command in (self.build, self.run) if command]
        return [word for word in dict.fromkeys(first_words) if "/" not in word]


_C = Language(
    name="c",
    title="C",
    endings=(".c",),
    helper_endings=(".h",),
    build="gcc -O2 -g1 -pthread -o arena-bot {sources} -lm",
    products="arena-bot*",
    run="./arena-bot",
    runtime_megabytes=16,
    start=r"\bmain\s*\(",
    start_in_words="has no main function",
    used_file=r'#[ \t]*include[ \t]*"(?:[^"\n]*/)?([^"/\n]+)\.\w+"',
    exception=r"(Assertion .* failed)",
    flush="call fflush(stdout)",
    debug_print="fprintf(stderr, ...)",
    apt_packages="gcc libc6-dev",
    dnf_packages="gcc",
)
_CPP = replace(
    _C,
    name="c++",
    title="C++",
    endings=(".cpp", ".cc", ".cxx"),
    helper_endings=(".h", ".hpp", ".hh", ".c"),
    build="g++ -std=gnu++20 -O2 -g1 -pthread -o arena-bot {sources}",
    exception=r"(Assertion .* failed|(?<=throwing an instance of ').*(?:\n +what\(\):.*)?)",
    flush="write std::endl",
    debug_print="std::cerr",
    apt_packages="g++",
    dnf_packages="gcc-c++",
)
# One thread collects garbage, and nothing depends on the machine's size. The runtime's own words go to standard error.
# A match is too short to repay the second, slower compiler: without it, a light bot takes about half the time.
_JAVA_OPTIONS = (
    "-XX:+IgnoreUnrecognizedVMOptions -XX:+UseSerialGC -XX:ActiveProcessorCount=1 -XX:-UsePerfData "
    "-XX:ReservedCodeCacheSize=64m -XX:CompressedClassSpaceSize=64m -Xmx{megabytes}m -Xms16m -Xmn8m -Xss8m "
    "-Xlog:disable -XX:+DisplayVMOutputToStderr -XX:+DisableAttachMechanism -XX:-CreateCoredumpOnCrash "
    "-XX:TieredStopAtLevel=1 -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -Duser.language=en"
)
_JAVAC_OPTIONS = " ".join(f"-J{option}" for option in _JAVA_OPTIONS.split())
_JAVA = Language(
    name="java",
    title="Java",
    endings=(".java",),
    build=f"javac {_JAVAC_OPTIONS} -proc:none -XDstringConcat=inline -encoding UTF-8 -d . {{sources}}",
    products="**/*.class",
    run=f"java {_JAVA_OPTIONS} -cp . {{entry}}",
    version_option="-version",
    runtime_megabytes=256,
    reserved_megabytes=1024,
    start=r"\bvoid\s+main\s*\(",
    start_in_words="has no main method",
    used_file=r"(\w+)",
    names=java_names,
    exception=r'(?m)^Exception in thread ".*?" (.*(?:\n\t.*)*(?:\nCaused by: .*)?)',
    flush="call flush()",
    debug_print="System.err.println",
    apt_packages="default-jdk-headless",
    dnf_packages="java-devel",
)
_JAVASCRIPT = Language(
    name="javascript",
    title="JavaScript",
    endings=(".js", ".mjs", ".cjs"),
    build="node --check {main}",
    run="node --max-old-space-size={megabytes} --v8-pool-size=1 {main}",
    runtime_megabytes=192,
    reserved_megabytes=2048,
    start=r"[sS]tdin\b|\bread(File)?Sync\(\s*0|readline|prompt-sync",
    start_in_words="never reads standard input",
    used_file=r"""(?:require|from|import)[ (]*["']\.\.?/(?:[^"'\n]*/)?([^"'/\n]+?)(?:\.[mc]?js)?["']""",
    exception=r"(?m)^((?:\w*Error\b|FATAL ERROR:).*)",
    flush="use console.log; readFileSync(0) waits for the whole match, and so can't work",
    debug_print="console.error",
    apt_packages="nodejs",
    dnf_packages="nodejs",
)

LANGUAGES = {language.name: language for language in (_C, _CPP, _JAVA, _JAVASCRIPT)}
COMMAND = Language(name="command", title="a command", runtime_megabytes=512, reserved_megabytes=1 << 20)
"""For a program that its owner has built. Nothing is known of its runtime."""
ENDINGS = tuple(ending for language in LANGUAGES.values() for ending in language.endings)
_OTHER_NAMES = {"cpp": "c++", "js": "javascript", "node": "javascript"}


def language_of(path: str) -> Language | None:
    """The language in which a program could start in this file."""
    ending = posixpath.splitext(path)[1].lower()
    return next((language for language in LANGUAGES.values() if ending in language.endings), None)


def language_called(typed: str) -> Language | None:
    """None for Python. Raises `InputError` for a language that the arena can't play."""
    name = typed.strip().lower()
    name = _OTHER_NAMES.get(name, name)
    known = [PYTHON, *LANGUAGES]
    if name not in known:
        raise InputError(f'unknown language "{typed}"' + suggestion(name, known, f"there are {', '.join(known)}"))
    return LANGUAGES.get(name)


def source_files(program: Program) -> list[tuple[str, bytes]]:
    """The files that are code, in any language."""
    if program.is_python:
        return program.modules
    language = LANGUAGES.get(program.language, COMMAND)
    endings = language.endings + language.helper_endings
    return [(path, text) for path, text in program.files if path == program.main or path.lower().endswith(endings)]


def in_words(allowed: Sequence[str]) -> str:
    """Such as "Python, C or Java"."""
    *others, last = ["Python", *(LANGUAGES[name].title for name in allowed)]
    return f"{', '.join(others)} or {last}" if others else last


def why_its_language_is_refused(program: Program, limits: Limits) -> str:
    """Nothing if the tournament allows it. A command is never a student's submission."""
    if limits.languages is None or program.language not in LANGUAGES or program.language in limits.languages:
        return ""
    return f"is {LANGUAGES[program.language].title}, and only bots in {in_words(limits.languages)} may enter"
