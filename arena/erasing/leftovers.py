"""What an erasure can't reach."""

from pathlib import Path

from arena.erasing.plan import Plan
from arena.errors import InputError
from arena.records import Notice
from arena.report import file_names
from arena.store import DATABASE, Reader
from arena.store.folders import LEAGUE_DATABASE
from arena.text import listed

_MOST_READ = 16 << 20


def leftovers(folder: Path, plan: Plan) -> list[Notice]:
    """Warnings of what still names an erased person, or may: a classmate's code, or a file that someone put here."""
    in_code: set[str] = set()
    in_files = []
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        if path.name == DATABASE:
            in_code |= _bots_that_mention(path.parent, plan)
        elif not _is_ours(path) and _may_mention(path, plan):
            in_files.append(str(path.relative_to(folder)))
    warnings = []
    if in_code:
        warnings.append(
            Notice(f"the code of these bots names them, and was not changed: {listed(sorted(in_code), 20)}")
        )
    if in_files:
        advice = "were not changed; read or delete them"
        warnings.append(Notice(f"these other files in {folder} may name them, and {advice}: {listed(in_files, 20)}"))
    return warnings


def _is_ours(path: Path) -> bool:
    """Whether the erasure has just rewritten it."""
    is_table = path.name in file_names.FILES and (path.parent / DATABASE).exists()
    return is_table or path.name.startswith((".", DATABASE, LEAGUE_DATABASE, "night-"))


def _bots_that_mention(folder: Path, plan: Plan) -> set[str]:
    try:
        bots = [bot for bot in Reader(folder).tournament.entrants if bot.program.is_submitted]
    except InputError:
        return set()  # It has a warning of its own.
    return {
        bot.name
        for bot in bots
        if any(plan.is_mentioned_in(f"{path} {content.decode(errors='ignore')}") for path, content in bot.program.files)
    }


def _may_mention(path: Path, plan: Plan) -> bool:
    """A picture, a zip or a very large file can't be searched, so it may."""
    if path.stat().st_size > _MOST_READ:
        return True
    content = path.read_bytes()
    return b"\0" in content or plan.is_mentioned_in(f"{path.name} {content.decode(errors='ignore')}")
