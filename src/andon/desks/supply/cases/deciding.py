"""Choosing an option, carrying it out, and giving a case up."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from andon.base.errors import AndonError, ConflictError, NotFoundError
from andon.base.money import Money
from andon.desks.supply.cases import follow_up, holds, messages, opening, options, records, sending
from andon.desks.supply.cases.records import Case
from andon.desks.supply.cases.results import State
from andon.desks.supply.recovery.options import Budget
from andon.desks.supply.stored.sites import DESK
from andon.ledger import decisions, execution, lifecycle, people, proposals, reservations, signals
from andon.ledger.context import Context
from andon.ledger.records import Draft, Proposal, Risk, Status
from andon.ledger.transaction import Transaction


def propose_option(context: Context, id: str, option_id: str, expected_revision: int) -> Proposal:
    """The half of `select` that needs no person."""
    with context.write() as tx:
        case = records.get(tx, id)
        case.require_revision(expected_revision)
        case.require_undecided()
        return proposals.propose(tx, [option_draft(tx, case, option_id)])[0].proposal


def select(context: Context, id: str, option_id: str, expected_revision: int) -> None:
    people.authorise(context)
    proposal = propose_option(context, id, option_id, expected_revision)
    with _replanned_if_stale(context, id):
        decisions.approve(context, [proposal.id])


def execute(context: Context, id: str) -> None:
    """Sends whatever has been approved for the case. Doing it again sends nothing."""
    with _replanned_if_stale(context, id):
        _carry_out(context, id, execution.execute)


def reconcile(context: Context, id: str) -> None:
    with _replanned_if_stale(context, id):
        _carry_out(context, id, execution.reconcile)


def cancel(context: Context, id: str, reason: str) -> None:
    """Takes back what has not been sent, and frees what the case holds. What was placed stays on order."""
    with people.deciding(context) as tx:
        case = records.get(tx, id)
        if case.state is State.CLOSED:
            raise ConflictError(f"Case {case.id} is CLOSED, so there is nothing to cancel.")
        if case.state is State.CANCELLED:
            return
        case.state, case.note = State.CANCELLED, messages.CANCELLED(reason=reason)
        records.revise(tx, case, "cancelled", {"reason": reason})
        for proposal in proposals.about(tx, case.id):
            reservations.release(tx, lifecycle.withdraw(tx, proposal, case.note))
        if case.selected:
            holds.give_back(tx, case.sandbox)
        signals.resolve(tx, [case.signal_id] if case.signal_id else [])


def option_draft(tx: Transaction, case: Case, option_id: str) -> Draft:
    shown = {each.id: each for each in options.of_case(tx, case)}
    if not shown:
        raise ConflictError(f"Case {case.id} has no options yet. Run `andon supply plan {case.id}`.")
    if option_id not in shown:
        raise NotFoundError(f"Case {case.id} has no option {option_id!r}. It has {', '.join(shown)}.")
    option, waiting = shown[option_id], next(iter(shown.values()))
    if not option.approvable:
        why = " ".join(map(str, option.reasons))
        raise AndonError(f"The option {option_id} cannot be approved. {why}", code="not_approvable")
    plan = records.plan_of(tx, case, option_id)
    saves = messages.PLAN_SAVES(
        late=option.orders_late, waiting=waiting.orders_late, extra=option.incremental_cost_minor
    )
    title = messages.PLAN(option=option_id, case=case.id)
    if (saved := waiting.orders_late - option.orders_late) > 0:
        title = messages.SAVING_PLAN(saved=saved, count=waiting.orders_late, option=option_id, case=case.id)
    return Draft(
        desk=DESK,
        kind=sending.PLAN,
        key=f"{case.id}:{case.revision}",
        title=title,
        effects=sending.effects(tx.context, case.sandbox, plan["documents"]),
        payload={"case": case.id, "option": option_id, "basis": plan["basis"]},
        forecast=plan["forecast"],
        evidence=[saves, *option.reasons],
        cost=Money(plan["due_value_minor"], option.incremental_cost_minor.currency),
        risk=Risk.MEDIUM if option.incremental_cost_minor.minor or not option.feasible else Risk.LOW,
        subject=case.id,
        signal_id=case.signal_id,
        sandbox=case.sandbox,
    )


def _carry_out(context: Context, id: str, step: Callable[[Context, Sequence[str]], object]) -> None:
    with context.read() as tx:
        case = records.get(tx, id)
        approved = [
            each.id for each in proposals.about(tx, case.id) if each.status in lifecycle.OPEN - {Status.PENDING}
        ]
    if approved:
        step(context, approved)
    elif not case.selected or case.state is State.CANCELLED:
        raise ConflictError(f"Nothing is approved in case {case.id}, which is {case.state}.", code="not_approved")


@contextmanager
def _replanned_if_stale(context: Context, id: str) -> Iterator[None]:
    try:
        yield
    except AndonError as refusal:
        with context.read() as tx:
            case = records.get(tx, id)
        if case.selected and refusal.code == "stale":
            follow_up.follow_up(context, case.sandbox)
        if refusal.code == "not_approved" or case.state is not State.OPEN:
            raise
        case = opening.plan_case(context, id, Budget())
        raise ConflictError(
            f"The plan is stale, and nothing was ordered. {case.note} Case {case.id} has been planned again and is "
            f"at revision {case.revision}: see `andon supply case {case.id}`.",
            code="stale",
        ) from None
