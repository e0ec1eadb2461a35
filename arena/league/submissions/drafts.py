"""Each student's working copy, and the code that it has replaced.

Whatever a student types, uploads, tries or submits becomes their working copy. What it was before stays as a draft.
"""

import os
from dataclasses import dataclass

from arena.league import clock
from arena.league.database import Database
from arena.league.refusals import NotFound
from arena.league.submissions.uploads import checked_upload
from arena.text import NotText, decode

MOST_DRAFTS = 200
MOST_BYTES = 16 << 20
"""These two are for each student. Past either, their oldest drafts go."""
_LONGEST_IN_THE_EDITOR = 200_000


@dataclass(frozen=True)
class Draft:
    id: int
    place: int
    """Higher for each of a student's drafts that has been their working copy more recently."""
    saved: float
    filename: str
    only_typed: bool
    """Whether it was only saved while typing, and never tried, submitted or uploaded."""
    size: int

    @property
    def fits_the_editor(self) -> bool:
        return self.filename.endswith(".py") and self.size <= _LONGEST_IN_THE_EDITOR


class Drafts:
    def __init__(self, database: Database) -> None:
        self._db = database

    def of(self, student: int) -> list[Draft]:
        """The working copy first, and then the rest from the newest."""
        columns = "id, place, saved, filename, only_typed, length(content)"
        rows = self._db.rows(f"SELECT {columns} FROM drafts WHERE student = ? ORDER BY place DESC", student)
        return [Draft(*row) for row in rows]

    def working_copy(self, student: int) -> Draft | None:
        return next(iter(self.of(student)), None)

    def find(self, student: int, draft_id: int) -> Draft:
        for draft in self.of(student):
            if draft.id == draft_id:
                return draft
        raise NotFound("That draft is no longer kept.")

    def content(self, draft: Draft) -> bytes:
        return bytes(self._db.value("SELECT content FROM drafts WHERE id = ?", draft.id) or b"")

    def text(self, draft: Draft) -> str:
        try:
            return decode(self.content(draft), draft.filename)
        except NotText as error:
            return f"# {error}\n"

    def keep(self, student: int, filename: str, content: bytes, only_typed: bool = False) -> Draft:
        """Make this the working copy. If it is one of the student's drafts already, that one is used."""
        filename, content = checked_upload(filename, content)
        with self._db.transaction():
            same = "SELECT id FROM drafts WHERE (student, filename, content) = (?, ?, ?)"
            new = (
                "INSERT INTO drafts (student, filename, content, place, saved, only_typed) "
                "VALUES (?, ?, ?, 0, 0, 1) RETURNING id"
            )
            draft_id = self._db.value(same, student, filename, content)
            draft_id = draft_id or self._db.value(new, student, filename, content)
            place = self._db.value("SELECT max(place) + 1 FROM drafts WHERE student = ?", student)
            query = "UPDATE drafts SET place = ?, saved = ?, only_typed = min(only_typed, ?) WHERE id = ?"
            self._db.rows(query, place, clock.now(), only_typed, draft_id)
            self._drop_the_oldest(student)
            return self.find(student, draft_id)

    def keep_typing(
        self, student: int, filename: str, text: str, begun_from: int, is_replacement: bool = False
    ) -> Draft:
        """Save the editor, which last held the draft `begun_from`.

        So that there is not a draft for every pause, a small change takes the place of the typing that it continues.
        """
        with self._db.transaction():
            drafts = self.of(student)
            # An uploaded file that is only shown in the editor keeps its own encoding and line ends.
            shown = [draft for draft in drafts if draft.id == begun_from and self.text(draft) == text]
            content = self.content(shown[0]) if shown else text.encode(errors="replace")
            kept = self.keep(student, filename, content, only_typed=True)
            if drafts and not is_replacement and kept.id not in (draft.id for draft in drafts):
                before = drafts[0]
                if before.id == begun_from and before.only_typed and _is_a_small_change(self.text(before), text):
                    self._db.rows("DELETE FROM drafts WHERE id = ?", before.id)
            return kept

    def _drop_the_oldest(self, student: int) -> None:
        size = 0
        for number, draft in enumerate(self.of(student), 1):
            size += draft.size
            if number > MOST_DRAFTS or size > MOST_BYTES:
                self._db.rows("DELETE FROM drafts WHERE id = ?", draft.id)


def _is_a_small_change(before: str, after: str) -> bool:
    """Whether no more was deleted than about one line."""
    same_start = len(os.path.commonprefix([before, after]))  # noqa: RUF071
    same_end = len(os.path.commonprefix([before[same_start:][::-1], after[same_start:][::-1]]))  # noqa: RUF071
    deleted = before[same_start : len(before) - same_end]
    return "\n" not in deleted.strip() and 2 * len(deleted) <= len(before)
