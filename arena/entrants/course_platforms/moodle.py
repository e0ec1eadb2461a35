"""Moodle's download: `{name}_{participant}_assignsubmission_file/{file}`."""

import re

from arena.entrants.course_platforms.downloads import Download, Submission
from arena.entrants.file_trees import Tree

_PATH = re.compile(r"(?P<name>[^/]+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext|comments)_?/?(?P<file>.*)")


def sort(tree: Tree) -> Download:
    students: dict[str, Submission] = {}
    rest: Tree = {}
    for path, file in tree.items():
        if match := _PATH.fullmatch(path):
            student = students.setdefault(match["id"], Submission(match["name"], match["id"]))
            if match["file"]:
                student.files[match["file"]] = file
        else:
            rest[path] = file
    return Download(list(students.values()), rest)
