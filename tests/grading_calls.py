"""Grading from text, in one call."""

import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from arena.classlists.reading import read_class_list
from arena.entrants.intake import BotRequest, Intake
from arena.grading import marking
from arena.grading.evidence import BotEvidence, Evidence, PlayOptions
from arena.grading.given_decisions import GivenFiles
from arena.grading.grade_a_class import GradingRequest, grade
from arena.grading.mark_lines import GradeLine
from arena.league.marks.night_course import course_at
from arena.records import Entrant, Limits, Tournament
from arena.store import Writer


def class_list(content, name):
    return read_class_list(content.encode() if isinstance(content, str) else content, name)


def grade_folder(folder, book, rubric, column="Grade", with_feedback=False, overrides=(), teams=None, **options):
    """All that a grading gives, side by side. `overrides` are one file's text, or several by their names."""
    overrides = {"overrides.csv": overrides} if isinstance(overrides, str | bytes) else dict(overrides)
    files = GivenFiles(
        overrides=[class_list(text, name) for name, text in overrides.items()],
        teams=teams and class_list(teams, options.pop("teams_file", "teams.csv")),
        replacements={student: file and Path(file) for student, file in options.pop("replace", {}).items()},
    )
    book = read_class_list(book.encode() if isinstance(book, str) else book, "book.csv", options.get("id_column", ""))
    request = GradingRequest(book, column, rubric, files=files, **options)
    graded = grade(course_at(Path(folder)), request, PlayOptions(with_feedback=with_feedback))
    return SimpleNamespace(**vars(graded.filled) | vars(graded), is_settled=graded.is_settled)


def by_id(graded):
    return {mark.person.id: mark.grade for mark in graded.marks}


def held(graded):
    """By ID, why each held mark is."""
    return {mark.person.id: " ".join(hold.reason for hold in mark.holds) for mark in graded.held}


def take_in(files, deadline=""):
    """A results folder with a class's files in it, and no match played."""
    home = Path(tempfile.mkdtemp(dir="."))
    for name, text in files.items():
        (home / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "class" / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return results_of(home / "class", deadline)


def results_of(class_folder, deadline=""):
    intake = Intake({})
    intake.add(BotRequest(class_folder))
    entries, _ = intake.name_entries()
    bots = tuple(entry for entry in entries if isinstance(entry, Entrant))
    rejections = tuple(entry for entry in entries if entry not in bots)
    with closing(Writer(class_folder.with_name("night"))) as writer:
        tournament = Tournament("night", "1", Limits(), (), bots, rejections, marking_seed="1", deadline=deadline)
        writer.begin(tournament, {"rubric": ""})
    return writer.folder


def made_up_evidence(to_mark, options):
    """Every bot earns 40 of 100 for taking part, and one whose source mentions paper earns the other 60."""

    def evidence_on(bot):
        for_paper = 60 if b"paper" in bot.program.source else 0
        return BotEvidence([GradeLine(40, "taking part"), GradeLine(for_paper, "throwing paper")])

    corrected = {key: evidence_on(bot) for key, bot in to_mark.corrected.items()}
    return Evidence({bot.name: evidence_on(bot) for bot in to_mark.marked_bots}, corrected)


def without_playing():
    return mock.patch.object(marking, "gather", made_up_evidence)


def mark_folder(folder, book, rubric, **options):
    with without_playing():
        return grade_folder(folder, book, rubric, **options)


def mark_without_playing(files, book, rubric, deadline="", **options):
    """Take in a class's files and fill a gradebook, with made-up evidence in place of any match."""
    return mark_folder(take_in(files, deadline), book, rubric, **options)
