"""What every request passes before any route sees it: who is asking, from which site, how often and how much."""

import asyncio
import re

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.classlists.encoding import LARGEST_SHEET
from arena.league.league import League
from arena.league.refusals import Forbidden, Refusal, TooLarge, TooMany
from arena.league.submissions.handed_in import LARGEST_DOWNLOAD
from arena.league.submissions.uploads import LARGEST_NOTEBOOK, LARGEST_UPLOAD
from arena.league.web import access, responses
from arena.league.web.rate_limits import RateLimiter

STRANGERS = (1000, 6000)
"""Requests a second and in a burst, for all without a private link at one address."""
STUDENT = (10, 100)
"""The same for each student, wherever they are, so that nobody can use up a classmate's."""
LARGEST_FROM_A_STRANGER = 8 << 10
LARGEST_FROM_A_STUDENT = LARGEST_NOTEBOOK + LARGEST_UPLOAD
LARGEST_FROM_THE_ORGANISER = 2 * LARGEST_SHEET
SECONDS_FOR_A_BODY = 60
_MOST_DRAINED = 64 << 20

_HEADERS = {
    "Content-Security-Policy": responses.CONTENT_SECURITY_POLICY,
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guards:
    def __init__(self, app: ASGIApp, league: League) -> None:
        self._app, self._league = app, league
        self._strangers, self._students = RateLimiter(*STRANGERS), RateLimiter(*STUDENT)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            self._check_site(request)
            pending = [await _body(receive, self._admit(request))]
        except (Refusal, HTTPException) as error:
            if isinstance(error, Refusal):
                answer = responses.problem(request, str(error), responses.status_of(error))
            else:
                answer = responses.problem(request, error.detail, error.status_code)
            return await answer(scope, receive, send_with_headers)
        if access.is_forgotten_here(request):
            return await responses.redirect("/forgotten")(scope, receive, send_with_headers)

        async def replay() -> Message:
            return pending.pop() if pending else await receive()

        return await self._app(scope, replay, send_with_headers)

    def _check_site(self, request: Request) -> None:
        """Refuse a request that was meant for another host, or a form that another site sent."""
        headers = request.headers
        server_options = self._league.server_options
        host = headers.get("host", "").lower()
        # A site that points its own name at loopback would otherwise count as this one.
        if server_options.hosts and re.sub(r":\d*$", "", host).strip("[]") not in server_options.hosts:
            raise HTTPException(421, f"This server answers only at {server_options.address}.")
        if request.method in ("GET", "HEAD"):
            return
        ours = (None, f"http://{host}", f"https://{host}", server_options.address)
        if headers.get("origin") not in ours or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            raise Forbidden("That form came from another site, so nothing was done.")

    def _admit(self, request: Request) -> int:
        """Note who is asking, and give the largest body that they may send."""
        request.state.student = student = access.find_student(request, self._league)
        request.state.organiser = organiser = access.find_organiser(request, self._league)
        if organiser:
            is_a_download = request.url.path == "/organiser/download/preview"
            return LARGEST_DOWNLOAD + LARGEST_FROM_A_STRANGER if is_a_download else LARGEST_FROM_THE_ORGANISER
        address = request.client and request.client.host
        if not (self._students.spend(student.number) if student else self._strangers.spend(address)):
            raise TooMany("That is too many requests. Wait a few seconds.")
        if student is None and access.is_private(request):
            raise Forbidden(access.refusal_for(request))
        return LARGEST_FROM_A_STUDENT if student else LARGEST_FROM_A_STRANGER


async def _body(receive: Receive, largest: int) -> Message:
    """The request's whole body as one message, or an error if it is too large or too slow.

    A browser shows no answer until it has sent everything. So for someone who is signed in, a body that is too large
    is still read, up to a point, and dropped.
    """
    most_read = largest + _MOST_DRAINED if largest > LARGEST_FROM_A_STRANGER else largest
    body = bytearray()
    size = 0
    more = True
    try:
        async with asyncio.timeout(SECONDS_FOR_A_BODY):
            while more and size <= most_read:
                message = await receive()
                if message["type"] != "http.request":
                    raise HTTPException(400, "The request was cut off.")
                part = message.get("body", b"")
                size += len(part)
                if size <= largest:
                    body += part
                more = message.get("more_body", False)
    except TimeoutError:
        raise HTTPException(408, f"The request took more than {SECONDS_FOR_A_BODY} s to arrive.") from None
    if size > largest:
        raise TooLarge(
            f"That is too large. A bot can be up to {LARGEST_UPLOAD >> 20} MB, a notebook with its outputs "
            f"{LARGEST_NOTEBOOK >> 20} MB, a class list {LARGEST_SHEET >> 20} MB, and a class's download "
            f"{LARGEST_DOWNLOAD >> 20} MB."
        )
    return {"type": "http.request", "body": bytes(body)}
