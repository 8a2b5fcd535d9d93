"""A proposal for an action that a caller names, in place of the recommended one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from andon.base.errors import ConflictError, NotFoundError
from andon.base.money import Money
from andon.desks.fleet.loop import choices, proposing, snapshots, sources, terms
from andon.desks.fleet.loop.situation import Alternative, Situation
from andon.desks.fleet.loop.sources import Reading
from andon.ledger import lifecycle, proposals
from andon.ledger.context import Context
from andon.ledger.records import Draft, Proposal, Status


def service(context: Context, machine: str) -> Draft:
    reading = sources.read(context, None)
    if machine not in reading.floor.machines:
        raise NotFoundError(f"There is no machine {machine!r}.")
    return _draft(context, reading, snapshots.situation_of(context, reading, machine), "service", machine, {})


def release(context: Context, count: int, product: str | None) -> Draft:
    """With no product named, it is that of the line most at risk."""
    reading = sources.read(context, None)
    known = terms.products(reading.snapshot)
    if product is not None and product not in known:
        raise NotFoundError(f"The source has no product {product!r}. It has: {', '.join(list(known)[:20]) or 'none'}.")
    situation = snapshots.situation_of(context, reading, known[product] if product else None)
    parameters = choices.release_of(reading.snapshot, situation.line, count) | ({"product": product} if product else {})
    first = reading.floor.lines[situation.line.line].machines[0]
    return _draft(context, reading, situation, "release", first, parameters)


def submit(context: Context, draft: Draft) -> Proposal:
    """The same action is never open twice."""
    with context.write() as tx:
        lifecycle.expire_due(tx)
        for other in proposals.about(tx, draft.subject or ""):
            if other.status in lifecycle.OPEN and _what(other) == _what(draft):
                if other.status is not Status.PENDING:
                    raise ConflictError(f"The same action is {other.status} as {other.id}.", code="in_flight")
                return other
        return proposals.propose(tx, [draft])[0].proposal


def _what(draft: Draft) -> tuple[object, ...]:
    return draft.sandbox, [(effect.destination, effect.payload) for effect in draft.effects]


def _draft(
    context: Context, reading: Reading, situation: Situation, kind: str, machine: str, parameters: Mapping[str, Any]
) -> Draft:
    if not situation.minutes_remaining:
        raise ConflictError(f"No shift is running on {situation.line.line}.", code="no_shift")
    currency = reading.floor.layout.currency
    price = terms.terms_of(context.settings, reading.snapshot, currency).prices.get(kind)
    asked = Alternative(
        key=f"asked:{context.new_id()}",
        kind=kind,
        title=choices.title_of(kind, situation.line.line, machine, parameters),
        machine=machine,
        parameters=parameters,
        cost=Money(price.cost_minor * parameters.get("count", 1), currency) if price and price.cost_minor else None,
        risk="high",
        controllable=choices.is_controllable(reading.source, reading.snapshot, kind, machine, parameters),
    )
    named = next(each for each in situation.machines if each.machine == machine)
    return proposing.draft_of(context, replace(situation, machine=named), asked, forecast=False)
