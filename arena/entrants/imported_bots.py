"""Entries that import someone else's bot: a house bot, or another entrant."""

import re
from collections.abc import Sequence

from arena.entrants.freezing import running_code
from arena.formats.outline import Outline
from arena.records import Entrant, Notice, Program

_HOUSE_MODULE = re.compile(r"arena_(house|roshambo)(\.\w+)*")


def notices(entrants: Sequence[Entrant]) -> list[Notice]:
    """A warning for each that imports a house bot."""
    return [Notice(f"{bot.name} {deed}") for bot in entrants if (deed := house_import(bot.program))]


def house_import(program: Program) -> str:
    """Such as "imports a house bot (arena_house.markov)", or nothing. Only a seat sees a name that is put together."""
    if not program.is_submitted:
        return ""
    for path, source in program.modules:
        if b"arena_" in source:
            outline = running_code(program) if path == program.main else Outline(source.decode())
            if names := sorted(filter(_HOUSE_MODULE.fullmatch, outline.imports | outline.strings), key=len):
                submodules = [name for name in names if "." in name]
                return f"imports a house bot ({submodules[0] if submodules else names[0]})"
    return ""


def imports_entrant(rival: str) -> str:
    return f'imports "{rival}", which is another entrant'


def why_refused(program: Program) -> str:
    """The reason to give a student, where the organiser has not allowed `house_import`."""
    if deed := house_import(program):
        return f"it {deed}, which is not allowed here; submit your own code"
    return ""
