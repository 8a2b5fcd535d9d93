"""Turns the estimates that win their backtest into one correction proposal."""

from collections.abc import Collection
from datetime import timedelta

from andon.desks.supply.cases import messages, sending
from andon.desks.supply.hindsight.results import Learnt
from andon.desks.supply.hindsight.stored_history import evidence_of
from andon.desks.supply.learning.lessons import Lesson, lessons_in, with_lessons
from andon.desks.supply.stored import sites
from andon.desks.supply.stored.sites import Site
from andon.ledger import lifecycle, policy, proposals
from andon.ledger.context import Context
from andon.ledger.records import REAL, Json, Proposal, Status
from andon.ledger.transaction import Transaction

# After a person says no, a supplier's estimate is not proposed again for this long, however it moves.
_RESPITE = timedelta(days=30)


def winning_lessons(tx: Transaction, site: Site, values: Json, suppliers: Collection[str]) -> list[Lesson]:
    history, tables, _ = evidence_of(tx, site)
    return [each for each in lessons_in(history, tables, values, suppliers) if each.wins]


def learn(context: Context, sandbox: str) -> Learnt:
    """The trials run with no transaction open."""
    with context.read() as tx:
        site = sites.get(tx, sandbox)
        history, tables, base = evidence_of(tx, site)
    won = [each for each in lessons_in(history, tables, base.values) if each.wins]
    with context.write() as tx:
        refused = _lately_refused(tx, sandbox)
        new, proposal = [each for each in won if each.supplier not in refused], None
        if new:
            evidence = [sentence for each in new for sentence in each.evidence()]
            title = messages.correction([each.supplier for each in new])
            draft = policy.correction(
                base, with_lessons(base.values, new), title=title, evidence=evidence, sandbox=sandbox
            )
            proposal = proposals.propose(tx, [draft])[0].proposal
        for old in _corrections(tx, sandbox, Status.PENDING):
            if not old.subject and old.id != (proposal and proposal.id):
                lifecycle.withdraw(tx, old, messages.NEWER_EVIDENCE())
    if proposal and proposal.status is Status.PENDING:
        return Learnt(site.simulated, [each.supplier for each in new], proposal.id, proposal.evidence)
    return Learnt(site.simulated, [each.supplier for each in won], None, [])


def learn_from_real_plant(context: Context) -> None:
    with context.read() as tx:
        stored = sites.find(tx, REAL)
    if stored:
        learn(context, REAL)


def _lately_refused(tx: Transaction, sandbox: str) -> set[object]:
    rejected = [each for each in _corrections(tx, sandbox, Status.REJECTED) if tx.now - each.created_at < _RESPITE]
    return {sentence.values.get("supplier") for each in rejected for sentence in each.evidence}


def _corrections(tx: Transaction, sandbox: str, status: Status) -> list[Proposal]:
    return sending.with_status(tx, sandbox, [policy.Correction.name], [status])
