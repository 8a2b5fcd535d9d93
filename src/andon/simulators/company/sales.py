"""Puts the sample company's leads and conversations in a sandbox, with follow-ups that wait for a decision."""

from andon.desks.sales import profile
from andon.desks.sales.leads.importing import import_contacts
from andon.desks.sales.records import SAMPLE_SALES
from andon.desks.sales.results import Profile
from andon.desks.sales.workflows import late_orders, running, runs, scores
from andon.ledger.context import Context
from andon.simulators.company import NAME
from andon.simulators.company.sales_tables import conversation_rows, lead_rows

_PROFILE = {
    "company": NAME,
    "products": "industrial fans and heat recovery units",
    "tone": "friendly and brief",
    "sender_name": "Sam Sample",
    "sender_title": "Sales",
    "website": "https://brightvane.example",
}


def set_up(context: Context) -> None:
    """Once only, so that a visitor's decisions stay and an erased lead does not return."""
    with context.write() as tx:
        if profile.read(tx, SAMPLE_SALES) != Profile():
            return
        profile.change(context, _PROFILE, SAMPLE_SALES)
        for rows in (lead_rows(tx.now), conversation_rows(tx.now)):
            import_contacts(context, rows, "the sample company", sandbox=SAMPLE_SALES)
        scores.renew(context, SAMPLE_SALES)
        late_orders.draft_notices(context)
        for workflow in (runs.INBOUND, runs.BRIEFING):
            running.run(context, workflow, sandbox=SAMPLE_SALES)
