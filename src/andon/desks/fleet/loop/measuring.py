"""What followed each action, once its window has closed."""

from datetime import datetime, timedelta
from functools import cache

from sqlalchemy import select

from andon.base.messages import Message
from andon.base.tools import fields_of
from andon.desks.fleet.forecasting.forecast import Band
from andon.desks.fleet.forecasting.outcome import Unmeasurable, measure_outcome
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.loop import decisions, messages
from andon.desks.fleet.loop.figures import exact, units
from andon.desks.fleet.loop.results import MeasuredOutcome
from andon.desks.fleet.loop.stored_form import to_plain
from andon.desks.fleet.stored import event_store
from andon.ledger import outcomes, proposal_rows, proposals, schema
from andon.ledger.context import Context
from andon.ledger.records import Outcome, Proposal, Status
from andon.ledger.transaction import Transaction

PATIENCE = timedelta(days=7)  # for records that are exported late


def measure_outcomes(context: Context) -> None:
    """The expected effect stays in the proposal, and the outcome is kept beside it."""
    rows, reported = schema.proposals.c, schema.outcomes.c
    known = select(reported.seq).where(reported.proposal_id == rows.id, reported.key == decisions.MEASURED).exists()
    with context.read() as tx:
        waiting = proposal_rows.where(tx, *decisions.OURS, rows.status == Status.EXECUTED.value, ~known)
    floor_of = cache(lambda sandbox: event_store.load(context, sandbox))
    for proposal in waiting:
        from_files = proposal.payload["source_kind"] == "files"
        found = (
            _unmeasurable(messages.FROM_FILES())
            if from_files
            else _measured(context, proposal, floor_of(proposal.sandbox))
        )
        if found:
            with context.write() as tx:
                facts = to_plain(fields_of(found, without=("summary",))) | {"_summary": found.summary.to_record()}
                outcome = Outcome(
                    key=decisions.MEASURED, source=proposal.payload["source"], observed_at=tx.now, facts=facts
                )
                outcomes.record(tx, proposal, [outcome])


def _measured(context: Context, proposal: Proposal, floor: Floor | None) -> MeasuredOutcome | None:
    """None while the records may yet come."""
    with context.read() as tx:
        acted = _acted(tx, proposal)
        others = [each for each in proposals.about(tx, proposal.subject or "") if each.sandbox == proposal.sandbox]
        times = [_acted(tx, each) for each in others if each.status is Status.EXECUTED and each.id != proposal.id]
    # From the next action on, the output would be the work of both.
    end = min([decisions.instant(proposal, "shift_end"), *(time for time in times if time >= acted)])
    overdue = context.clock() - proposal.created_at > PATIENCE
    if floor is None or (floor.now < end and acted < end):
        return _unmeasurable(messages.RECORDS_MISSING()) if overdue else None
    if any(decisions.instant(proposal, "at") < time < acted for time in times):
        return _unmeasurable(messages.SHARED_WINDOW())
    line, fan = proposal.payload["line"], [Band(*row) for row in proposal.forecast["_no_action_fan"]]
    found = measure_outcome(floor, line, fan, acted, end)
    if isinstance(found, Unmeasurable):
        return _unmeasurable(found.reason)
    figures = {name: units(getattr(found, name)) for name in ("actual", "no_action", "recovered", "low", "high")}
    return MeasuredOutcome(
        status="measured",
        summary=messages.MEASURED(line=line, verdict=messages.VERDICTS[found.verdict](), **figures),
        verdict=found.verdict,
        window_start=floor.local(found.start),
        window_end=floor.local(found.end),
        actual_units=exact(found.actual),
        no_action_units=exact(found.no_action),
        recovered_units=exact(found.recovered),
        recovered_low=exact(found.low),
        recovered_high=exact(found.high),
    )


def _acted(tx: Transaction, proposal: Proposal) -> float:
    facts = {each.key: each.facts for each in outcomes.of(tx, proposal.id)}
    return datetime.fromisoformat(facts[decisions.ACTED]["time"]).timestamp()


def _unmeasurable(reason: Message) -> MeasuredOutcome:
    return MeasuredOutcome(status="cannot_be_measured", summary=messages.UNMEASURABLE(reason=reason))
