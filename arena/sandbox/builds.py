"""Building a program in the sandbox, once for each run, and the command that then starts it."""

import marshal
import os
import re
import shlex
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from arena.errors import ArenaError
from arena.files import write_atomically
from arena.languages import COMMAND, LANGUAGES, Language, source_files, tools
from arena.languages.error_messages import compile_error
from arena.records import Fault, FaultKind, Program
from arena.sandbox import scratch
from arena.sandbox.interface import Sandbox, SeatProcess
from arena.sandbox.limits import MEGABYTE, SCRATCH_BYTES, SCRATCH_FILES
from arena.seat.protocol import Command, SeatJob
from arena.text import shorten

BUILD_SECONDS = 30
BUILD_MEGABYTES = 1024
_REAL_TIME_FOR_A_BUILD = 10
"""Times its CPU time. No compiler waits for anything, so this is only in case one hangs."""
_MOST_BYTES_REMEMBERED = 128 * MEGABYTE
_OUTPUT_READ = MEGABYTE // 4

Files = tuple[tuple[str, bytes], ...]
_built: dict[str, Files] = {}
"""By the program's digest, from the least recently used."""
_one_at_a_time = threading.Lock()


def command_to_run(job: SeatJob, sandbox: Sandbox) -> Command | Fault:
    """The fault is why the program can't be built, or why this machine can't build it."""
    program = job.program
    language = LANGUAGES.get(program.language, COMMAND)
    words = _words(language.run, program, job.limits.memory) or shlex.split(program.source.decode())
    for tool in language.tools or words[:1]:
        if not _is_its_own(tool) and not tools.path_of(tool):
            return Fault(FaultKind.CRASH, _missing(tool, language), program.main, machines_fault=True)
    products = _remembered(job, language, sandbox) if language.build else ()
    if isinstance(products, Fault):
        return products
    return _command(words, program.files + products, language, job.limits.memory)


def _missing(tool: str, language: Language) -> str:
    if language is COMMAND:
        return f'needs "{tool}", which is not installed here'
    install = f"on Debian or Ubuntu: sudo apt install {language.apt_packages}"
    return f"is {language.title}, and needs {tool}, which is not installed here ({install})"


def _remembered(job: SeatJob, language: Language, sandbox: Sandbox) -> Files | Fault:
    digest = job.program.digest
    with _one_at_a_time:
        products = _built.pop(digest, None)
        if products is None:
            made = _shared_between_workers(job, language, sandbox)
            if isinstance(made, Fault):
                return made
            products = made
            while sum(map(_size, _built.values())) > _MOST_BYTES_REMEMBERED:
                del _built[next(iter(_built))]
        _built[digest] = products
    return products


def _size(files: Files) -> int:
    return sum(len(content) for _, content in files)


def _shared_between_workers(job: SeatJob, language: Language, sandbox: Sandbox) -> Files | Fault:
    if not sandbox.shared_folder:
        return _build(job, language, sandbox)
    path = Path(sandbox.shared_folder, job.program.digest)
    with suppress(FileNotFoundError):
        kept: Files = marshal.loads(path.read_bytes())
        return kept
    products = _build(job, language, sandbox)
    if not isinstance(products, Fault):
        path.parent.mkdir(0o700, exist_ok=True)
        write_atomically(path, marshal.dumps(products))
    return products


def _build(job: SeatJob, language: Language, sandbox: Sandbox) -> Files | Fault:
    """A failure is the program's only if the starter can be built here."""
    products = _compile(job, language, sandbox)
    starter = with_the_starter(job, language)
    if not isinstance(products, Fault) or starter.program.digest in _built:
        return products
    of_the_starter = _compile(starter, language, sandbox)
    if isinstance(of_the_starter, Fault):
        return cannot_work_here(job.program, language, of_the_starter.traceback or of_the_starter.message)
    _built[starter.program.digest] = of_the_starter
    return products


def with_the_starter(job: SeatJob, language: Language) -> SeatJob:
    """The same job for a program that is known to be right."""
    main, entry = language.names(f"bot{language.endings[0]}", language.starter)
    return replace(
        job, program=replace(job.program, main=main, files=((main, language.starter.encode()),), entry=entry)
    )


def cannot_work_here(program: Program, language: Language, output: str) -> Fault:
    cause = shorten(" ".join(output.split()), 200) or "it gave no answer"
    message = f"is {language.title}, and even its starter fails in the sandbox here, with these limits: {cause}"
    return Fault(FaultKind.CRASH, message, program.main, machines_fault=True)


def _compile(job: SeatJob, language: Language, sandbox: Sandbox) -> Files | Fault:
    program = job.program
    command = _command(_words(language.build, program, BUILD_MEGABYTES), program.files, language, BUILD_MEGABYTES)
    folders = sorted({os.path.dirname(path) or "." for path, _ in source_files(program)})
    environment = (*command.environment, ("CPATH", os.pathsep.join(folders)), ("SOURCE_DATE_EPOCH", "0"))
    job = replace(job, rules=None, command=replace(command, environment=environment, build_seconds=BUILD_SECONDS))
    child = sandbox.launch(job)
    try:
        try:
            child.give(job)
            child.await_command()
            excess = _wait(child)
            products = () if excess else _products(child, language)
            no_room = scratch.ran_out_of_room(child.scratch, complained=False)
        finally:
            code, _ = child.end(False)
        child.pipes.log.seek(0)
        output = child.without_its_folder(child.pipes.log.read(_OUTPUT_READ).decode(errors="replace"))
    finally:
        child.release()
    if no_room or (code and "No space left on device" in output and _is_nearly_full(child)):
        raise ArenaError(scratch.no_room())
    if code and not excess:
        excess = _limit_passed(output)
    if excess:
        return Fault(FaultKind.LIMIT, f"its build {excess}", program.main)
    return compile_error(program, output) if code else products


def _is_nearly_full(child: SeatProcess) -> bool:
    return psutil.disk_usage(os.path.dirname(os.path.dirname(child.scratch))).free < 2 * SCRATCH_BYTES


def _wait(child: SeatProcess) -> str:
    """Until the build has ended, or has passed a limit, which is then named."""
    deadline = time.monotonic() + BUILD_SECONDS * _REAL_TIME_FOR_A_BUILD
    with suppress(psutil.Error):
        process = psutil.Process(child.pid)
        while process.status() != psutil.STATUS_ZOMBIE and not scratch.overfull(child.scratch):
            if sum(process.cpu_times()[:4]) > BUILD_SECONDS or time.monotonic() > deadline:
                return _too_slow()
            time.sleep(0.005)
    if scratch.overfull(child.scratch):
        return f"made more than {SCRATCH_BYTES // MEGABYTE} MB or {SCRATCH_FILES} files"
    return ""


def _limit_passed(output: str) -> str:
    """The system stops each part of a compiler at the limits, and the compiler says which."""
    if "CPU time limit exceeded" in output:
        return _too_slow()
    if re.search(r"out of memory|memory exhausted|OutOfMemoryError", output):
        return f"used more than {BUILD_MEGABYTES:,} MB of memory"
    if re.search(r"File too large|File size limit", output):
        return f"made more than {SCRATCH_BYTES // MEGABYTE} MB or {SCRATCH_FILES} files"
    return ""


def _too_slow() -> str:
    return f"took more than {BUILD_SECONDS} s"


def _products(child: SeatProcess, language: Language) -> Files:
    folder = Path(child.scratch)
    paths = sorted(folder.glob(language.products)) if language.products else []
    return tuple((path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths if path.is_file())


def _words(template: str, program: Program, megabytes: int) -> list[str]:
    """Each path begins with ./, so that no file's name can be taken for an option."""
    values = {"main": f"./{program.main}", "entry": program.entry, "megabytes": megabytes + 16}
    words = []
    for word in template.split():
        words += [f"./{path}" for path in _to_compile(program)] if word == "{sources}" else [word.format(**values)]
    return words


def _to_compile(program: Program) -> list[str]:
    """Neither headers, nor files that another includes."""
    files = source_files(program)
    included = {name.decode() for _, text in files for name in re.findall(rb'#\s*include\s*"(?:.*/)?(.*)"', text)}
    paths = [path for path, _ in files if not re.search(r"(?i)\.h\w*$", path)]
    return [path for path in paths if path == program.main or os.path.basename(path) not in included]


def _is_its_own(word: str) -> bool:
    return word.startswith("./")


def _command(words: Iterable[str], files: Files, language: Language, megabytes: int) -> Command:
    first, *arguments = words
    path = first if _is_its_own(first) else tools.path_of(first) or first
    search_path = [os.path.dirname(os.path.realpath(path)), "/usr/bin", "/bin"] if os.path.isabs(path) else ["/usr/bin"]
    if os.name == "nt":
        search_path = [os.environ.get("PATH", "")]
    own_and_the_runtimes = megabytes + language.runtime_megabytes
    return Command(
        words=(path, *arguments),
        files=files,
        environment=(("PATH", os.pathsep.join(search_path)),),
        readable=tools.parts_of(path),
        megabytes=own_and_the_runtimes,
        address_space=own_and_the_runtimes + language.reserved_megabytes,
    )
