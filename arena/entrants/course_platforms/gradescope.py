"""Gradescope's download: a folder `submission_{number}` for each submission, and a file that says whose each is."""

import re
from datetime import datetime
from typing import Any

import yaml

from arena.entrants.course_platforms.downloads import Download, Submission
from arena.entrants.file_trees import Tree, Unreadable, below, top_folders
from arena.entrants.sources import is_source
from arena.languages import language_of
from arena.text import NotText, decode

_FOLDER = re.compile(r"submission_(\d+)")
_METADATA = "submission_metadata.yml"


def sort(tree: Tree) -> Download:
    numbers = {folder: int(m[1]) for folder in top_folders(tree) if (m := _FOLDER.fullmatch(folder))}
    metadata = _metadata(tree) if numbers else {}
    # Submission numbers rise with time, so a student's latest replaces their earlier ones, alone or in a group.
    latest: dict[str, tuple[str, str]] = {}
    folders_of: dict[str, list[str]] = {}
    for folder in sorted(numbers, key=numbers.__getitem__):
        match metadata.get(folder):
            case {"submitters": [dict(), *_] as submitters}:
                people = [person for person in submitters if isinstance(person, dict)]
            case _:
                people = [{}]
        for person in people:
            key = str(person.get("sid") or person.get("email") or numbers[folder])
            latest.pop(key, None)  # so that the dict stays in order of submission
            latest[key] = folder, str(person.get("name") or "")
            folders_of.setdefault(key, []).append(folder)
    groups: dict[str, list[str]] = {}
    for key, (folder, _) in latest.items():
        groups.setdefault(folder, []).append(key)
    students = []
    for folder, (first, *others) in groups.items():
        files = below(tree, folder)
        earlier = {
            path
            for each in folders_of[first][:-1]
            for path in below(tree, each)
            if is_source(path) or language_of(path)
        }
        dropped = tuple(sorted(earlier - files.keys()))
        created = _time_created(metadata.get(folder))
        times = dict.fromkeys(files, created) if created else {}
        name = latest[first][1] or folder
        partners = {other: latest[other][1] for other in others}
        students.append(Submission(name, first, files=files, times=times, partners=partners, no_longer_sent=dropped))
    download = Download(students, rest={})
    for path, file in tree.items():
        folder = path.partition("/")[0]
        if path == _METADATA:
            download.platform_files[path] = file
        elif folder not in numbers:
            download.rest[path] = file
        elif folder not in groups:
            download.superseded[path] = file
    return download


def _time_created(submission: object) -> datetime | None:
    """Gradescope writes it as `2026-03-02 09:05:00.123456000 -08:00`."""
    if not isinstance(submission, dict):
        return None
    try:
        created = datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", str(submission.get("created_at"))))
    except ValueError:
        return None
    return created.replace(microsecond=0)


def _metadata(tree: Tree) -> dict[str, Any]:
    if _METADATA not in tree:
        return {}
    try:
        # The base loader makes only strings, lists and dicts, so IDs keep their leading zeros.
        text = re.sub(r"(?m)^([\s-]*):(?=\w+:)", r"\1", decode(tree[_METADATA].read()))
        metadata = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (yaml.YAMLError, Unreadable, NotText) as error:
        raise Unreadable(f"has a {_METADATA} that can't be read: {' '.join(str(error).split())}") from None
    return metadata if isinstance(metadata, dict) else {}
