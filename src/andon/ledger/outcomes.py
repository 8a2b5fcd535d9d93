"""What source systems reported. It is kept beside the proposal's forecast, which never changes."""

from collections.abc import Sequence

from sqlalchemy import insert, select, update

from andon.ledger.records import Outcome, Proposal
from andon.ledger.schema import outcomes
from andon.ledger.transaction import Transaction
from andon.store.database import encode_json


def record(tx: Transaction, proposal: Proposal, observed: Sequence[Outcome]) -> int:
    """Adds those that say something new under their key, and counts them. Earlier reports are kept."""
    known = {each.key: encode_json(each.facts) for each in of(tx, proposal.id)}
    new = [each for each in {o.key: o for o in observed}.values() if known.get(each.key) != encode_json(each.facts)]
    if new:
        rows = [{"key": o.key, "source": o.source, "observed_at": o.observed_at, "facts": o.facts} for o in new]
        tx.db.execute(insert(outcomes).values(proposal_id=proposal.id), rows)
        tx.audit("outcomes.recorded", proposal.id, {o.key: o.facts for o in new}, sandbox=proposal.sandbox)
    return len(new)


def of(tx: Transaction, proposal_id: str) -> list[Outcome]:
    """The latest report under each key."""
    rows = tx.db.execute(select(outcomes).where(outcomes.c.proposal_id == proposal_id).order_by(outcomes.c.seq))
    latest = {row.key: row for row in rows}.values()
    return [Outcome(key=row.key, source=row.source, observed_at=row.observed_at, facts=row.facts) for row in latest]


def blank(tx: Transaction, proposal: Proposal) -> None:
    tx.db.execute(update(outcomes).where(outcomes.c.proposal_id == proposal.id).values(facts={}))
