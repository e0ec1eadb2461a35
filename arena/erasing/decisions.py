"""The teacher's decisions as they are once some people have been erased. Nothing here reads or writes."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace

from arena.classlists.ids import is_email
from arena.erasing.plan import Plan
from arena.grading.decisions import Decision, Subject
from arena.grading.teams import PARTNERS, comparable
from arena.store.serialisation import dump_entry, load_entry
from arena.students_in_results import ERASED

_ONLY_ABOUT_THEM = (Subject.NOTE, Subject.FILE, Subject.ROW)


def erased_decisions(
    decisions: Sequence[Decision], new_keys: Mapping[str, Sequence[str]], plan: Plan
) -> list[Decision]:
    """`new_keys` has, by each erased student's old key, those under which their marks and team stay."""
    new_teams = {}
    for decision in decisions:
        # Their own team may be called after any part of their name.
        names_them = decision.student in new_keys or plan.everyone or plan.is_mentioned_in(decision.value)
        if decision.subject is Subject.TEAM and names_them:
            kind = PARTNERS if decision.value.startswith(PARTNERS) else "team "
            new_teams[comparable(decision.value)] = kind + secrets.token_hex(3)
    others = []
    theirs = []
    for decision in decisions:
        if decision.subject is Subject.TEAM:
            decision = replace(decision, value=new_teams.get(comparable(decision.value), decision.value))
        if decision.student not in new_keys:
            if not _is_about_them(decision, plan):
                others.append(_without_mentions(decision, plan))
        elif decision.subject not in _ONLY_ABOUT_THEM and not decision.problem:
            source = _source_for_the_erased(decision, plan)
            theirs += [replace(decision, student=key, source=source, person=None) for key in new_keys[decision.student]]
    # Their places in the record could show who they were.
    return others + sorted(theirs, key=lambda decision: decision.cell)


def _source_for_the_erased(decision: Decision, plan: Plan) -> str:
    """A team is known by its file as well as by its name."""
    if decision.subject is Subject.TEAM:
        return plan.without_mentions(decision.source)
    return ERASED if decision.source else ""


def _is_about_them(decision: Decision, plan: Plan) -> bool:
    """For a gradebook's row that was never found to be any student."""
    person = decision.person
    if person is None or decision.student != person.key:
        return False
    has_their_id = not plan.ids.isdisjoint({person.id or person.name, *person.all_ids})
    return plan.everyone or has_their_id or any(map(plan.is_mentioned_in, filter(is_email, person.all_ids)))


def _without_mentions(decision: Decision, plan: Plan) -> Decision:
    value = decision.value
    if decision.subject is Subject.NOTE:
        value = plan.without_mentions(value)
    elif decision.subject is Subject.FILE and value:
        entry = load_entry(value)
        value = dump_entry(
            replace(entry, origin=replace(entry.origin, place=plan.without_mentions(entry.origin.place)))
        )
    source = plan.without_mentions(decision.source)
    return replace(decision, value=value, source=source, problem=plan.without_mentions(decision.problem))
