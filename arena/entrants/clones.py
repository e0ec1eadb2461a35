"""When a bot in a student's Git clone was handed in. Git is not run, since a clone's settings can start programs."""

from dataclasses import replace
from datetime import datetime, timedelta, timezone
from pathlib import Path

from arena.entrants.file_sets import FoundBot


def with_time_of_last_commit(bot: FoundBot, class_folder: Path) -> FoundBot:
    """Only a clone inside the class's folder counts. That folder may be the teacher's own repository."""
    place = Path(bot.origin.place)
    if bot.origin.student_id or not place.is_relative_to(class_folder):
        return bot
    inside = [folder for folder in (place, *place.parents) if class_folder in folder.parents]
    for folder in reversed(inside):
        if (folder / ".git").is_dir():
            return replace(bot, origin=replace(bot.origin, received=_time_of_last_commit(folder)))
    return bot


def _time_of_last_commit(clone: Path) -> str:
    """In the committer's own time zone. Nothing if the clone has no commit, or is damaged."""
    # Most classes have no clones, and no need of the library.
    from dulwich.objects import Commit
    from dulwich.repo import Repo

    try:
        with Repo(str(clone)) as repository:
            commit = repository[repository.head()]
            assert isinstance(commit, Commit)
            zone = timezone(timedelta(seconds=commit.commit_timezone))
            return datetime.fromtimestamp(commit.commit_time, zone).isoformat()
    except Exception:  # dulwich has no one class for a damaged repository
        return ""
