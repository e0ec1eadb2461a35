"""Reading the organiser's forms: which fields were changed, and what was typed in them.

A form carries the values that it was shown with. Only a field that differs from those is acted on, so that saving
from an older tab never undoes a newer change.
"""

import json
import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import FormData, UploadFile

from arena.errors import InputError
from arena.league import clock
from arena.league.nights.store import Night
from arena.league.refusals import Refusal
from arena.text import moment_in_words, shorten
from arena.tournament.settings import YEARS

MOST_FIELDS = 30_000
"""The table of marks has several for each student."""
_MOST_DAYS_AGO = 30
"""A deadline may be set after it has passed, but one that is older than this is a slip."""


@dataclass(frozen=True)
class SentForm:
    data: FormData

    def text(self, name: str) -> str:
        value = self.data.get(name)
        return value if isinstance(value, str) else ""

    def files(self, name: str) -> dict[str, bytes]:
        """By their names. For a field in which none was chosen, a browser sends one with no name."""
        uploads = [each for each in self.data.getlist(name) if isinstance(each, UploadFile)]
        return {upload.filename: upload.file.read() for upload in uploads if upload.filename}

    @property
    def shown(self) -> dict[str, str]:
        """Each field's value when the form was shown."""
        try:
            return {name: str(value) for name, value in json.loads(self.text("shown")).items()}
        except (ValueError, AttributeError):
            raise InputError("That form is damaged. Reload the page and try again.") from None

    def changes(self) -> dict[str, str]:
        """The fields that the user changed."""
        return {name: self.text(name) for name, value in self.shown.items() if self.text(name) != value}

    def check_is_for(self, night: Night) -> None:
        """Refuse a form from a page that still shows another night."""
        if self.text("night") != str(night.number):
            raise Refusal(f"That page was out of date, so nothing was done. The league is now on {night.name}.")


async def _sent_form(request: Request) -> SentForm:
    return SentForm(await request.form(max_fields=MOST_FIELDS))


Sent = Annotated[SentForm, Depends(_sent_form)]


def field_text(value: object) -> str:
    """A stored value as its field shows it."""
    if isinstance(value, bool):
        return "true" if value else ""
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value)


def is_ticked(text: str) -> bool:
    return text == "true"


def real_number(text: str, label: str, least: float, most: float) -> float | None:
    """None for an empty field. `label` is what the form calls it."""
    if not text.strip():
        return None
    with suppress(ValueError):
        typed = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        if math.isfinite(typed) and least <= typed <= most:
            return typed
    raise InputError(f'{label} should be a number from {least:,.10g} to {most:,.10g}, and not "{shorten(text, 30)}".')


def whole_number(text: str, label: str, least: int, most: int) -> int | None:
    typed = real_number(text, label, least, most)
    if typed is not None and not (typed.is_integer() and "," not in text):
        raise InputError(f'{label} should be a whole number in plain digits, and not "{shorten(text, 30)}".')
    return None if typed is None else int(typed)


def moment(text: str) -> float | None:
    """The time that the organiser typed for a deadline, by this machine's clock; None if they left it empty."""
    try:
        typed = datetime.fromisoformat(text) if text else None
    except ValueError:
        raise InputError("Write the deadline like 2030-01-31T18:00.") from None
    if typed and typed.year not in YEARS:
        raise InputError(f"The deadline is in the year {typed.year}. Write the year in full, like 2030-01-31T18:00.")
    if typed and clock.now() - typed.timestamp() > _MOST_DAYS_AGO * 24 * 3600:
        raise InputError(f"{moment_in_words(typed)} is more than {_MOST_DAYS_AGO} days ago. Check its year and month.")
    return typed.timestamp() if typed else None


def moment_text(seconds: float | None) -> str:
    return "" if seconds is None else datetime.fromtimestamp(seconds).strftime("%Y-%m-%dT%H:%M")
