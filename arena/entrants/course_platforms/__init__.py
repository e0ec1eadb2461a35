"""Sorting a course platform's bulk download into students.

GitHub Classroom has no module here: its clones are a plain folder for each student.
"""

from collections.abc import Callable

from arena.entrants.course_platforms import blackboard, brightspace, canvas, gradescope, moodle
from arena.entrants.course_platforms.downloads import Download
from arena.entrants.file_trees import Tree

# Canvas comes last, since other platforms' names can fit its pattern.
PLATFORMS: tuple[Callable[[Tree], Download], ...] = (
    moodle.sort,
    gradescope.sort,
    blackboard.sort,
    brightspace.sort,
    canvas.sort,
)


def sort_by_student(tree: Tree) -> Download:
    """By the first platform whose layout fits."""
    for platform in PLATFORMS:
        download = platform(tree)
        if download.students:
            return download
    return Download([], rest=tree)
