"""The organiser's choices for the whole league."""

from fastapi import APIRouter, Depends, Request, Response

from arena.league.people.store import Policy
from arena.league.web import responses
from arena.league.web.access import TheLeague, organiser_only
from arena.league.web.organiser.forms import Sent, field_text, is_ticked, whole_number

router = APIRouter(prefix="/organiser", dependencies=[Depends(organiser_only)])


@router.get("/settings")
def settings_page(request: Request, league: TheLeague) -> Response:
    return responses.page(request, "organiser_settings.html", fields=_fields(league.people.policy))


@router.post("/policy")
def set_policy(league: TheLeague, form: Sent) -> Response:
    changes = form.changes()
    with league.database.transaction():
        fields = _fields(league.people.policy) | changes
        league.commands.set_policy(
            pseudonyms=is_ticked(fields["pseudonyms"]),
            best_nights=whole_number(fields["best_nights"], "Nights that count", 0, 1_000_000) or None,
            house_imports=is_ticked(fields["house_imports"]),
        )
    return responses.redirect("/organiser/settings")


def _fields(policy: Policy) -> dict[str, str]:
    """SQLite gives a tick as 0 or 1."""
    return {
        "pseudonyms": field_text(bool(policy.pseudonyms)),
        "best_nights": field_text(policy.best_nights),
        "house_imports": field_text(bool(policy.house_imports)),
    }
