"""How much one person may approve, and above what amount it takes two."""

from decimal import Decimal

from sqlalchemy import delete, insert, select

from andon.base.errors import ConflictError, Fault, ForbiddenError, InputError
from andon.base.money import Money
from andon.ledger import people, proposal_rows
from andon.ledger.context import Context
from andon.ledger.messages import NEEDS_SECOND
from andon.ledger.records import REAL, Proposal
from andon.ledger.results import Person
from andon.ledger.roles import Role
from andon.ledger.schema import second_approval
from andon.ledger.transaction import Transaction
from andon.store.prepared import Prepared

_THRESHOLD = Prepared(select(second_approval))


def amount_of(major: Decimal | None, currency: str | None, *, none: bool) -> Money | None:
    """An amount as it is typed, or None where it is being taken away."""
    if none and major is None:
        return None
    code = (currency or "").strip().upper()
    if none or major is None or not (len(code) == 3 and code.isascii() and code.isalpha()):
        raise InputError([Fault("Give an amount and its three-letter currency, such as 5000 USD, or else --none")])
    return Money.of(major, code)


def set_limit(context: Context, name: str, limit: Money | None) -> Person:
    with people.deciding(context, Role.ADMIN) as tx:
        columns = {"limit_minor": limit and limit.minor, "limit_currency": limit and limit.currency}
        return people.change(tx, people.named(tx, name), "person.limit_changed", columns, details=columns)


def threshold(tx: Transaction) -> Money | None:
    row = _THRESHOLD.first(tx.db)
    return Money(row.above_minor, row.currency) if row else None


def set_threshold(context: Context, above: Money | None) -> None:
    with people.deciding(context, Role.ADMIN) as tx:
        if above and sum(not each.removed and each.role.covers(Role.APPROVER) for each in people.everyone(tx)) < 2:
            raise ConflictError("That takes two people who may approve. Enrol another first.", code="too_few_people")
        row = {"above_minor": above and above.minor, "currency": above and above.currency}
        tx.db.execute(delete(second_approval))
        if above:
            tx.db.execute(insert(second_approval), row)
        tx.audit("second_approval.changed", "", row)


def exceeds(tx: Transaction, proposal: Proposal, amount: Money | None) -> bool:
    """Real money in another currency cannot be compared, so it counts as more."""
    cost = amount and _committed(tx, proposal)
    if amount is None or cost is None or cost.minor <= 0:
        return False
    return cost.minor > amount.minor if cost.currency == amount.currency else proposal.sandbox == REAL


def require_within_limit(tx: Transaction, proposal: Proposal) -> None:
    person = people.enrolled(tx, tx.actor)
    if person and exceeds(tx, proposal, person.limit_minor):
        cost = _committed(tx, proposal)
        raise ForbiddenError(
            f"It costs {cost}, and {person.name} may approve up to {person.limit_minor}.", code="over_limit"
        )


def first_approver(tx: Transaction, proposal: Proposal) -> Person | None:
    """Who gave the first of two approvals, if they could still give it."""
    person = people.enrolled(tx, proposal.first_approved_by) if proposal.first_approved_by else None
    able = person and person.role.covers(Role.APPROVER) and not exceeds(tx, proposal, person.limit_minor)
    return person if able else None


def awaits_second(tx: Transaction, proposal: Proposal) -> bool:
    """Records the caller's approval as the first of two, where it takes two and there is no other yet."""
    above = threshold(tx)
    if above is None or not exceeds(tx, proposal, above):
        return False
    first = first_approver(tx, proposal)
    if first and first.id != tx.actor:
        return False
    if first is None:
        proposal_rows.change(tx, proposal.id, first_approved_by=tx.actor, snoozed_until=None)
        tx.audit("proposal.first_approved", proposal.id, sandbox=proposal.sandbox)
    tx.context.caller.warn(NEEDS_SECOND(above=above))
    return True


def _committed(tx: Transaction, proposal: Proposal) -> Money | None:
    return tx.context.kind(proposal.desk, proposal.kind).commits(proposal)
