"""Signals, workflows, briefings and an agent's own proposals."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Literal

from andon.base.deferred import Deferred
from andon.base.errors import NotFoundError
from andon.base.operations import Access, Input, operation
from andon.desks.sales.operations import tools
from andon.desks.sales.operations.inputs import Limit, Offset, Sample, sandbox_of
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.sales.operations import views
    from andon.desks.sales.results import Briefing, Run, Runs, Signals
    from andon.ledger.results import Handled
else:
    views = Deferred("andon.desks.sales.operations.views")

Workflow = Literal["inbound_sales", "outbound_growth", "daily_ops_briefing"]


@operation("sales run", Access.PROPOSE, view=views.run, route="POST /sales/runs", tool=tools.RUN)
def run(
    context: Context,
    workflow: Annotated[Workflow, Input("The workflow to run.")],
    *,
    use_model: Annotated[bool, Input("Have the language model word the first 20 drafts.")] = False,
    sample: Sample = False,
) -> "Run":
    """Draft follow-ups and reviews, draft outreach, or write the daily briefing.

    Nothing is sent. Running one again proposes nothing twice, and nothing that was rejected.
    """
    from andon.desks.sales.workflows import running

    return running.run(context, workflow, use_model=use_model, sandbox=sandbox_of(sample))


@operation("sales signals", Access.PROPOSE, view=views.signals, route="POST /sales/signals", tool=tools.DETECT)
def signals(
    context: Context,
    *,
    kind: Annotated[Literal["missed_followup", "bot_qa"] | None, Input("Only those of this kind.")] = None,
    limit: Limit = 50,
    offset: Offset = 0,
    sample: Sample = False,
) -> "Signals":
    """Look for missed follow-ups and conversations to review, and list them, the most pressing first."""
    from andon.desks.sales.results import Signals
    from andon.desks.sales.workflows import detecting, listing

    sandbox = sandbox_of(sample)
    with context.write() as tx:
        detected = detecting.detect(context, sandbox)
        return Signals(
            signals_created=detected.created,
            signals_resolved=detected.resolved,
            total=listing.count_signals(tx, kind, sandbox),
            offset=offset,
            signals=listing.signal_rows(tx, kind, sandbox, limit, offset),
        )


@operation("sales brief", Access.PROPOSE, view=views.briefing, route="POST /sales/briefings", tool=tools.BRIEF)
def brief(context: Context, *, sample: Sample = False) -> "Briefing":
    """Write and keep a briefing on all desks. It is the workflow daily_ops_briefing."""
    with context.write():
        return briefing(context, run(context, "daily_ops_briefing", sample=sample).id)


@operation("sales briefing", Access.READ, view=views.briefing, route="GET /sales/briefing")
def briefing(
    context: Context,
    id: Annotated[str | None, Input("Its id, from `sales runs`. The latest by default.", max_length=64)] = None,
    *,
    sample: Sample = False,
) -> "Briefing":
    """Show a kept briefing."""
    from andon.desks.sales.workflows.briefing import read

    with context.read() as tx:
        if found := read(tx, id, sandbox_of(sample)):
            return found
    raise NotFoundError(f"There is no briefing {repr(id) if id else 'yet'}. `andon sales brief` writes one.")


@operation("sales runs", Access.READ, view=views.runs, route="GET /sales/runs")
def runs(
    context: Context,
    *,
    workflow: Annotated[Workflow | None, Input("Only those of this workflow.")] = None,
    limit: Limit = 20,
    sample: Sample = False,
) -> "Runs":
    """List the latest runs of the workflows."""
    from andon.base.listing import Listing
    from andon.desks.sales.results import Runs
    from andon.desks.sales.workflows.runs import page

    with context.read() as tx:
        found = page(tx, Listing(size=limit), workflow=workflow, sandbox=sandbox_of(sample))
    return Runs(found.total, found.rows)


@operation("sales propose", Access.PROPOSE, view=views.proposed, route="POST /sales/proposals", tool=tools.PROPOSE)
def propose(
    context: Context,
    kind: Annotated[Literal["send_email", "send_slack", "update_crm"], Input("What to do.")],
    *,
    lead: Annotated[str | None, Input("The lead that it concerns.", max_length=300)] = None,
    subject: Annotated[str, Input("The mail's subject.", max_length=250)] = "",
    text: Annotated[str, Input("The text of the mail or of the Slack message.", max_length=10_000)] = "",
    set: Annotated[Mapping[str, str] | None, Input("A HubSpot property.", "NAME=VALUE", max_length=2000)] = None,
    reason: Annotated[str, Input("Why, for the person who decides.", max_length=500)] = "",
    agent: Annotated[Literal["sales-ops", "growth", "ops-lead"], Input("The profile that owns it.")] = "sales-ops",
) -> "Handled":
    """Propose a mail to a lead, a Slack message or a change in HubSpot, in your own words."""
    from andon.desks.sales.workflows import asked
    from andon.ledger import inbox

    words = {"subject": subject, "text": text, "reason": reason}
    made = asked.propose(context, kind, lead=lead, properties=dict(set or {}), agent=agent, **words)
    return inbox.handled(context, [made]).items[0]


OPERATIONS = (run, signals, brief, briefing, runs, propose)
