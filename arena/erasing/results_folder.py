"""Rewriting one results folder, and the gradings inside it. It can be cut off at any moment and done again."""

import shutil
from contextlib import closing
from pathlib import Path

from arena.analysis.results import read
from arena.erasing import records
from arena.erasing.plan import Plan
from arena.errors import InputError
from arena.grading.grading_matches import FOLDER
from arena.records import Notice
from arena.report import csv_files, file_names
from arena.schedules import fixture_count
from arena.store import Reader, Writer

_DRAFT = ".erased-copy"
_MADE_FROM_THE_DATABASE = (*file_names.FILES, "report.html", "similar.html", ".rank-intervals.json")
_SECONDS_TO_WAIT = 10


def erase_from(folder: Path, plan: Plan) -> list[Notice]:
    """Give a warning for each database that can't be read, and so may still hold them."""
    warnings = []
    for each in (*gradings_in(folder), folder):
        try:
            is_concerned = Reader.finds_tournament(each) and _is_concerned(Reader(each), plan)
        except InputError as error:
            warnings.append(Notice(f"nothing was erased from {each}, which can't be read ({error}); delete it"))
            continue
        if not is_concerned:
            continue
        if each == folder or is_finished(Reader(each)):
            _rewrite(each, plan, with_tables=each == folder)
        else:
            _delete_unfinished_grading(each)
    return warnings


def gradings_in(folder: Path) -> list[Path]:
    return sorted(each for each in folder.glob(f"{FOLDER}*") if each.is_dir())


def is_finished(reader: Reader) -> bool:
    return reader.fixture_count() == fixture_count(reader.tournament.events)


def _is_concerned(reader: Reader, plan: Plan) -> bool:
    """A new name counts too, since an erasure that was cut off may have left the tables unwritten."""
    tournament = reader.tournament
    names = {*plan.new_names, *plan.new_names.values()}
    is_mentioned = any(plan.is_mentioned_in(notice.text) for notice in tournament.notices)
    return plan.everyone or is_mentioned or not names.isdisjoint(reader.student_ids())


def _delete_unfinished_grading(folder: Path) -> None:
    """It could never be finished without the code. No mark came from it, and the next grading plays it again."""
    Writer(folder, _SECONDS_TO_WAIT).close()
    shutil.rmtree(folder)


def _rewrite(folder: Path, plan: Plan, with_tables: bool) -> None:
    draft = folder / _DRAFT
    with closing(Writer(folder, _SECONDS_TO_WAIT)) as original:
        if draft.exists():
            shutil.rmtree(draft)
        with closing(Writer(draft)) as copy:
            _write_erased_copy(Reader(folder), copy, plan)
            for name in _MADE_FROM_THE_DATABASE:
                # The second pattern finds what a write that was cut off has left.
                for path in (folder / name, *folder.glob(f".{name}.*")):
                    path.unlink(missing_ok=True)
            copy.take_the_place_of(original)
        shutil.rmtree(draft)
        if with_tables and is_finished(Reader(folder)):
            csv_files.write(read(Reader(folder)))


def _write_erased_copy(reader: Reader, copy: Writer, plan: Plan) -> None:
    """Fixtures are written in the order of the new names, since the order of play followed the old ones."""
    with reader.kept_open():
        before = reader.tournament
        after = records.erased_tournament(before, plan)
        copy.begin(after, records.erased_request(reader.request(), before, plan))
        for event in before.events:
            if (chart := reader.chart(event.name)).order:
                copy.chart(event.name, records.erased_chart(chart, plan))
            in_order = sorted((records.erased_pairing(event, old, plan), old) for old in reader.pairings(event.name))
            every = range(event.repetitions)
            copy.add(
                records.erased_fixture(event, old, reader.matches(event.name, old[0], old[1], every), plan, after)
                for _, old in in_order
            )
