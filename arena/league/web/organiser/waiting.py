"""Uploads that wait, in memory only, while the organiser answers questions about them."""

from typing import TypeVar

from fastapi import Request

from arena.league.people import tokens
from arena.league.refusals import Refusal
from arena.league.web.organiser.forms import SentForm

Upload = TypeVar("Upload")


def keep_waiting(request: Request, upload: object) -> str:
    """The ticket that its form sends back."""
    ticket = tokens.new_token()
    request.app.state.waiting_uploads.put(ticket, upload)
    return ticket


def waiting(request: Request, form: SentForm, kind: type[Upload], noun: str) -> Upload:
    upload = request.app.state.waiting_uploads.get(form.text("ticket"))
    if not isinstance(upload, kind):
        raise Refusal(f"The server no longer has that {noun}, and nothing was changed. Choose the file again.")
    return upload


def forget_all_waiting(request: Request) -> None:
    """An upload may name a student who has been erased, and must not bring them back."""
    request.app.state.waiting_uploads.clear()
