"""Suppliers' notices, and machines that are down."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation
from andon.desks.supply.operations import tools
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.supply.chain import results as chain
    from andon.desks.supply.chain.results import Stops
    from andon.desks.supply.delays import results as delays
    from andon.desks.supply.delays.results import Notices
else:
    chain, delays = Deferred("andon.desks.supply.chain.results"), Deferred("andon.desks.supply.delays.results")


@operation("supply notice", Access.PROPOSE, view=delays.notices_view, route="POST /notices", tool=tools.NOTICE)
def notice(
    context: Context,
    text: Annotated[str, Input("The supplier's words, with or without the mail's headers.", max_length=50_000)],
    *,
    sender: Annotated[str | None, Input("The address that it came from.", "ADDRESS", max_length=400)] = None,
    workspace_id: Annotated[str | None, Input("A sandbox, such as sample.", "W", max_length=128)] = None,
    use_model: Annotated[bool, Input("Where the rules find no one date, let the model point at it.")] = False,
) -> "Notices":
    """Turn a supplier's delay notice into proposed dates.

    Each quotes its evidence and waits for a person. What is unclear is said, and nothing is proposed for it.
    """
    from andon.desks.supply.delays import intake

    return intake.paste(context, text, sender=sender or "", sandbox=workspace_id or "", use_model=use_model)


@operation("supply read-mail", Access.PROPOSE, view=delays.notices_view)
def read_mail(
    context: Context,
    file: Annotated[
        Path | None, Input("An mbox file or a saved mail. By default, the mailbox in the settings.")
    ] = None,
) -> "Notices":
    """Look for suppliers' delay notices in mail."""
    from andon.desks.supply.delays import intake

    return intake.read_mail(context, file)


@operation("supply stops", Access.READ, view=chain.stops_view, route="GET /stops")
def stops(context: Context) -> "Stops":
    """List the machines that are down, and how the plan counts them."""
    from andon.desks.supply.chain import stops

    return stops.listing(context)


@operation("supply expect", Access.DECIDE, view=chain.stops_view, route="POST /stops/expect")
def expect(
    context: Context,
    machine: Annotated[str, Input("A machine that is down.", max_length=256)],
    until: Annotated[datetime, Input("When it will be back, on the plant's clock.", "TIME")],
) -> "Stops":
    """Say when a machine that is down will be back."""
    from andon.desks.supply.chain import stops

    stops.expect(context, machine, until)
    return stops.listing(context)


OPERATIONS = (notice, read_mail, stops, expect)
