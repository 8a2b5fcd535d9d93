"""Puts the sample company's plant in its sandbox, with a recovery plan that waits for a decision."""

from zoneinfo import ZoneInfo

from andon.desks.supply.cases import deciding, observing, opening, records, sending
from andon.desks.supply.cases.results import WALKTHROUGH, State
from andon.desks.supply.recovery.options import Budget
from andon.ledger import proposals
from andon.ledger.context import Context
from andon.ledger.records import SAMPLE
from andon.simulators.company import ZONE, chain
from andon.simulators.company.supply_tables import supply_tables

# Steps, not seconds, so that every machine shows the same options.
_SEARCH = Budget(seconds=None, steps=4, samples=60)


def set_up(context: Context) -> None:
    """Does only what is not done, so a visitor's decisions stay. Once its case has ended, it starts afresh."""
    with context.read() as tx:
        case = records.latest_sample(tx)
        sandbox = f"{SAMPLE}-{context.new_id()}" if case else SAMPLE
        if case and case.state in records.ENDED:
            case = None
        if case and any(each.kind == sending.PLAN for each in proposals.about(tx, case.id)):
            return
    observing.seed(context, WALKTHROUGH, None)
    if case is None:
        tables = supply_tables(context.clock().astimezone(ZoneInfo(ZONE)).date())
        case = observing.make_sandbox(context, sandbox, tables, tables.settings.as_of or 0)
    chain.set_up(context, case.sandbox, _SEARCH)
    with context.read() as tx:
        case = records.get(tx, case.id)
    if case.state is State.OPEN:
        case = opening.plan_case(context, case.id, _SEARCH)
    if case.state is State.READY:
        deciding.propose_option(context, case.id, str(case.recommended), case.revision)
