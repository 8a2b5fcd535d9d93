"""A proposal for an action that a caller names, in place of the recommended one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from andon.base.errors import ConflictError, NotFoundError
from andon.base.money import Money
from andon.desks.fleet.loop import choices, decisions, proposing, snapshots, sources, terms
from andon.desks.fleet.loop.situation import Alternative, Situation
from andon.desks.fleet.loop.sources import Reading
from andon.ledger import lifecycle, people, proposal_rows, proposals, schema, worker
from andon.ledger.context import Context
from andon.ledger.messages import REPLACED
from andon.ledger.records import Draft, Proposal, Status
from andon.ledger.refusals import wrong_status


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


def submit(context: Context, draft: Draft, replacing: Proposal | None = None) -> Proposal:
    """The same action is never open twice. Only a person may replace a pending one."""
    with people.deciding(context) if replacing else context.write() as tx:
        lifecycle.expire_due(tx)
        others = proposals.about(tx, draft.subject or "")
        same = [each for each in others if each.status in lifecycle.OPEN and _what(each) == _what(draft)]
        proposal = same[0] if same else proposals.propose(tx, [draft])[0].proposal
        if proposal.status is not Status.PENDING:
            raise ConflictError(f"The same action is {proposal.status} as {proposal.id}.", code="in_flight")
        if replacing and replacing.id != proposal.id:
            if (old := proposals.get(tx, replacing.id)).status is not Status.PENDING:
                raise wrong_status(old, "edited")
            lifecycle.close(tx, old, Status.SUPERSEDED, REPLACED(proposal=proposal.id))
        return proposal


def pending(context: Context, kind: str) -> list[Proposal]:
    """Of the default source, which is the one that is asked."""
    source = sources.choose(context, None)
    worker.expire(context)
    with context.read() as tx:
        waiting = proposal_rows.where(tx, *decisions.OURS, schema.proposals.c.status == Status.PENDING.value)
    wanted = {"kind": kind, "source": source.name, "source_kind": source.kind}
    return [each for each in waiting if wanted.items() <= each.payload.items()]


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
