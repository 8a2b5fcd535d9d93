"""The inbox, and what is done with a proposal."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Literal

from andon.base.deferred import Deferred
from andon.base.errors import Fault, InputError
from andon.base.operations import Access, Input, operation
from andon.ledger.context import Context
from andon.ledger.operations import tools

if TYPE_CHECKING:
    from andon.ledger.operations import views
    from andon.ledger.results import Handled, Inbox, Items, Shown, Story
else:
    views = Deferred("andon.ledger.operations.views")

Ids = Annotated[tuple[str, ...], Input("Proposals, as the inbox lists them.", "ID", max_length=128)]
Id = Annotated[str, Input("A proposal, or one of its actions.", "ID", max_length=128)]
Selection = Literal[
    "pending",
    "snoozed",
    "approved",
    "executing",
    "executed",
    "failed",
    "uncertain",
    "rejected",
    "superseded",
    "expired",
    "stale",
    "withdrawn",
    "all",
]
_MAX_SNOOZE_HOURS = 8760


@operation("inbox", Access.READ, view=views.inbox, route="GET /inbox", tool=tools.LIST)
def inbox(
    context: Context,
    *,
    status: Annotated[Selection, Input("Which proposals to list.")] = "pending",
    desk: Annotated[str | None, Input("Only this desk's.", "NAME", max_length=128)] = None,
    limit: Annotated[int, Input("How many to list.", "N", minimum=1)] = 50,
    offset: Annotated[int, Input("How many to skip.", "N", minimum=0)] = 0,
) -> "Inbox":
    """List the proposals that wait for a person."""
    from andon.ledger import inbox, worker

    worker.expire(context)
    with context.read() as tx:
        return inbox.page(tx, status, desk=desk, limit=limit, offset=offset)


@operation("story", Access.READ, view=views.story, route="GET /stories/{id}")
def story(
    context: Context, id: Annotated[str, Input("A story, or any of its signals.", "ID", max_length=128)]
) -> "Story":
    """Tell a chain of cause and effect in full, across the desks."""
    from andon.ledger import stories

    with context.read() as tx:
        return stories.get(tx, id)


@operation("show", Access.READ, view=views.shown, route="GET /proposals/{id}", tool=tools.SHOW)
def show(context: Context, id: Id) -> "Shown":
    """Show what a proposal does, why, and what became of it."""
    from andon.ledger import execution, inbox, worker

    worker.expire(context)
    with context.read() as tx:
        return inbox.show(tx, execution.owner(tx, id))


@operation("approve", Access.DECIDE, view=views.handled, route="POST /proposals/approve", tool=tools.APPROVE)
def approve(context: Context, ids: Ids) -> "Items[Handled]":
    """Approve proposals. Nothing is sent until they are executed.

    If one of them cannot be approved, none is.
    """
    from andon.ledger import decisions, inbox

    return inbox.handled(context, decisions.approve(context, ids))


@operation("reject", Access.DECIDE, view=views.handled, route="POST /proposals/reject", tool=tools.REJECT)
def reject(context: Context, ids: Ids, *, reason: Annotated[str, Input("Why not.", "TEXT")]) -> "Items[Handled]":
    """Reject proposals, so that they do not come back.

    An approved proposal can be rejected until it is being sent.
    """
    from andon.ledger import decisions, inbox

    return inbox.handled(context, decisions.reject(context, ids, reason))


@operation("edit", Access.DECIDE, view=views.handled, route="POST /proposals/{id}/edit")
def edit(
    context: Context,
    id: Annotated[str, Input("The proposal.", "ID", max_length=128)],
    *,
    set: Annotated[Mapping[str, str], Input("A field and its new value.", "FIELD=VALUE", max_length=100_000)],
) -> "Items[Handled]":
    """Replace a proposal with a changed one, to be approved."""
    from andon.ledger import decisions, inbox

    return inbox.handled(context, [decisions.edit(context, id, set)])


@operation("snooze", Access.DECIDE, view=views.handled, route="POST /proposals/snooze")
def snooze(
    context: Context,
    ids: Ids,
    *,
    hours: Annotated[
        float | None,
        Input("For how long (24 by default); 0 brings them back.", "H", minimum=0, maximum=_MAX_SNOOZE_HOURS),
    ] = None,
    until: Annotated[datetime | None, Input("Until when; in this machine's zone if it has no offset.", "TIME")] = None,
) -> "Items[Handled]":
    """Keep proposals out of the inbox for a while."""
    from andon.ledger import decisions, inbox

    now = context.clock()
    if until is None:
        until = now + timedelta(hours=24 if hours is None else hours)
    elif hours is not None:
        raise InputError([Fault("Give --hours or --until, not both")])
    # The year is looked at first, since a far-off time cannot be given a zone.
    elif abs(until.year - now.year) > 1 or not now < until.astimezone() <= now + timedelta(hours=_MAX_SNOOZE_HOURS):
        raise InputError([Fault("is not within the coming year", value=until.isoformat())])
    return inbox.handled(context, decisions.snooze(context, ids, until.astimezone()))


@operation("execute", Access.PROPOSE, view=views.handled, route="POST /proposals/execute", tool=tools.EXECUTE)
def execute(
    context: Context,
    ids: Ids,
    *,
    later: Annotated[bool, Input("Leave it to `serve` or a worker, and return at once.")] = False,
) -> "Items[Handled]":
    """Carry out approved proposals, each action once.

    A failed action is tried again. An uncertain one never is: reconcile it.
    """
    from andon.ledger import execution, inbox, requests

    return inbox.handled(context, requests.leave(context, ids) if later else execution.execute(context, ids))


@operation("reconcile", Access.PROPOSE, view=views.handled, route="POST /proposals/reconcile")
def reconcile(
    context: Context,
    ids: Annotated[tuple[str, ...], Input("Proposals; by default all that are in doubt.", "ID", max_length=128)] = (),
) -> "Items[Handled]":
    """Find out what became of uncertain actions.

    Once nothing in a proposal is in doubt, the actions that its interrupted run did not reach are sent.
    """
    from andon.ledger import execution, inbox

    return inbox.handled(context, execution.reconcile(context, ids))


@operation("resolve", Access.DECIDE, view=views.handled, route="POST /proposals/{id}/resolve")
def resolve(
    context: Context,
    id: Id,
    *,
    happened: Annotated[bool, Input("What you found at the far side.", opposite="did_not_happen")],
    reference: Annotated[str | None, Input("Its number there, if it happened.", "TEXT", max_length=256)] = None,
) -> "Items[Handled]":
    """Settle an uncertain action after looking for yourself.

    One that did not happen counts as failed, and can be executed again or rejected.
    """
    from andon.ledger import execution, inbox

    return inbox.handled(context, [execution.resolve(context, id, happened=happened, reference=reference)])
