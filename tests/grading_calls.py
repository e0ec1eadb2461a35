"""Grading from text, in one call."""

import tempfile
from contextlib import closing
from pathlib import Path

from arena.classlists.reading import read_class_list
from arena.entrants.intake import BotRequest, Intake
from arena.grading.class_to_grade import GradingRequest, prepare
from arena.grading.evidence import BotEvidence, PlayOptions
from arena.grading.filled_gradebook import summarise
from arena.grading.grade_a_class import grade
from arena.grading.mark_lines import GradeLine
from arena.grading.student_mark import Marker
from arena.records import Entrant, Limits, Tournament
from arena.store import Writer


def class_list(content, name):
    return read_class_list(content.encode() if isinstance(content, str) else content, name)


def request_for(book, rubric, column="Grade", with_feedback=False, out_of=None, **files):
    """`files` are the text of `teams` and `overrides`."""
    lists = {key: class_list(text, f"{key}.csv") for key, text in files.items()}
    return GradingRequest(
        class_list(book, "book.csv"), column, rubric, out_of=out_of, with_feedback=with_feedback, **lists
    )


def grade_folder(folder, book, rubric, **options):
    return grade(folder, request_for(book, rubric, **options), PlayOptions())


def mark_without_playing(files, book, rubric, **options):
    """Take in a class's files and fill a gradebook, with made-up evidence in place of any match.

    Every bot earns 40 of 100 for taking part, and one whose source mentions paper earns the other 60.
    """
    home = Path(tempfile.mkdtemp(dir="."))
    for name, text in files.items():
        (home / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "class" / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    intake = Intake({})
    intake.add(BotRequest(home / "class"))
    entries, _ = intake.name_entries()
    bots = tuple(entry for entry in entries if isinstance(entry, Entrant))
    rejections = tuple(entry for entry in entries if entry not in bots)
    with closing(Writer(home / "night")) as writer:
        writer.begin(Tournament("night", "1", Limits(), (), bots, rejections, marking_seed="1"), {})

    def evidence_on(bot):
        for_paper = 60 if b"paper" in bot.program.source else 0
        return BotEvidence([GradeLine(40, "taking part"), GradeLine(for_paper, "throwing paper")])

    graded_class = prepare(home / "night", request_for(book, rubric, **options))
    return summarise(graded_class, Marker(graded_class, {bot.name: evidence_on(bot) for bot in bots}), [])
