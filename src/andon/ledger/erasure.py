"""Erasing what the workspace holds about one subject, while the audit chain stays whole."""

from sqlalchemy import or_

from andon.base.errors import NotFoundError
from andon.ledger import actions, audit, lifecycle, outcomes, people, proposal_rows, schema, signals
from andon.ledger.context import Context
from andon.ledger.messages import ERASED
from andon.ledger.results import Erased
from andon.ledger.roles import Role


def erase(context: Context, subject: str) -> Erased:
    """`subject` is a desk's name for something, a proposal's id or a removed person's id.

    Ids, amounts, times and statuses remain.
    """
    nothing = NotFoundError(f"Nothing is held about {subject!r}. `andon show ID` names a proposal's subject.")
    with people.deciding(context, Role.ADMIN) as tx:
        if not subject.isprintable():
            raise nothing
        is_about = or_(schema.proposals.c.subject == subject, schema.proposals.c.id == subject)
        for proposal in proposal_rows.where(tx, is_about):
            lifecycle.withdraw(tx, proposal, ERASED())
        held_elsewhere = [people.erase(tx, subject), *(d.erase(tx, subject) for d in context.desks.values() if d.erase)]
        signal_ids = signals.erase(tx, subject)
        # Read again, since a desk may have answered a withdrawal with a new proposal.
        found, ids = proposal_rows.where(tx, is_about), list(signal_ids)
        for proposal in found:
            lifecycle.withdraw(tx, proposal, ERASED())
            for part in (proposal_rows, actions, outcomes):
                part.blank(tx, proposal)
            ids += [proposal.id, *map(proposal.action_id, range(len(proposal.effects)))]
        tx.seal()
        entries = audit.erase_details(tx.db, subject, ids)
        if not (ids or entries or any(held_elsewhere)):
            raise nothing
        tx.audit(audit.ERASURE, "", {"entries": entries})
        return Erased(len(found), len(signal_ids), len(entries))
