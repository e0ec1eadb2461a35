"""Rewriting one results folder, and the gradings inside it. It can be cut off at any moment and done again."""

import shutil
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from arena.analysis.results import read
from arena.erasing import records, stored_figures
from arena.erasing.plan import Plan
from arena.errors import ArenaError, InputError
from arena.files import write_atomically
from arena.grading.grading_matches import FOLDER
from arena.records import Notice
from arena.report import csv_files, file_names
from arena.schedules import fixture_count
from arena.store import Reader, Writer
from arena.store.reading import FAULT_COLUMNS

_DRAFT = ".erased-copy"
MADE_FROM_THE_DATABASE = (*file_names.FILES, "report.html", "similar.html", ".rank-intervals.json")
_SECONDS_TO_WAIT = 10


def erase_from(folder: Path, plan: Plan) -> list[Notice]:
    """Give a warning for each database that can't be read, and for each table whose figures were lost."""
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
            warnings += _rewrite(each, plan, with_tables=each == folder)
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
    if plan.everyone or not names.isdisjoint(reader.student_ids()):
        return True
    texts = records.free_texts(tournament, plan)
    for row in reader.fault_rows():
        fault = dict(zip(FAULT_COLUMNS, row, strict=True))
        texts |= {fault["message"], fault["file"], fault["traceback"]}
    return any(map(plan.is_mentioned_in, texts))


def _delete_unfinished_grading(folder: Path) -> None:
    """It could never be finished without the code. No mark came from it, and the next grading plays it again."""
    Writer(folder, _SECONDS_TO_WAIT).close()
    shutil.rmtree(folder)


def _rewrite(folder: Path, plan: Plan, with_tables: bool) -> list[Notice]:
    draft = folder / _DRAFT
    with closing(Writer(folder, _SECONDS_TO_WAIT)) as original:
        has_tables = with_tables and is_finished(Reader(folder))
        if draft.exists():
            shutil.rmtree(draft)
        with closing(Writer(draft)) as copy:
            _write_erased_copy(Reader(folder), copy, plan)
            _delete_what_was_made(folder, kept=stored_figures.TABLES if has_tables else ())
            copy.take_the_place_of(original)
        shutil.rmtree(draft)
        return _write_tables(folder, plan) if has_tables else []


def _delete_what_was_made(folder: Path, kept: Collection[str]) -> None:
    for name in MADE_FROM_THE_DATABASE:
        if name not in kept:
            (folder / name).unlink(missing_ok=True)
        for unfinished_write in folder.glob(f".{name}.*"):
            unfinished_write.unlink(missing_ok=True)


def _write_tables(folder: Path, plan: Plan) -> list[Notice]:
    results = read(Reader(folder))
    tables = csv_files.tables_of(results)
    warnings = []
    for name in stored_figures.TABLES:
        path = folder / name
        if not path.exists():
            continue
        try:
            write_atomically(path, stored_figures.with_new_names(path, tables[name], plan).encode())
        except stored_figures.EditedTable:
            path.unlink()
            outcome = "so it was made again from the matches; its intervals and ratings may differ"
            warnings.append(Notice(f"{path} was not as the run wrote it, {outcome}"))
        except OSError as error:
            raise ArenaError(f"can't write {path}: {error.strerror}") from None
    csv_files.write(results)
    return warnings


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
