"""Each desk's estimates and limits, by version. All sandboxes share one policy, apart from the real one."""

import json
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, insert, select

from andon.base.errors import NotFoundError
from andon.base.messages import Message
from andon.ledger.audit import digest
from andon.ledger.kind import Kind
from andon.ledger.messages import POLICY_MOVED
from andon.ledger.records import REAL, Draft, Json, Policy, Proposal, Risk, Status
from andon.ledger.schema import policies
from andon.ledger.transaction import Transaction


class Correction(Kind):
    """The only way to a new version. Its scope is the proposal's, so a sandbox cannot change the real policy."""

    name = "correction"
    done_on_approval = True

    def why_stale(self, tx: Transaction, proposal: Proposal) -> Message | None:
        proposed = proposal.payload["corrects"]
        latest = current(tx, proposal.desk, simulated=proposal.sandbox != REAL).version
        return None if latest == proposed else POLICY_MOVED(proposed=proposed, current=latest)

    def changed(self, tx: Transaction, proposal: Proposal) -> None:
        if proposal.status is Status.APPROVED:
            number, values = proposal.payload["corrects"] + 1, proposal.payload["values"]
            scope = {"desk": proposal.desk, "simulated": proposal.sandbox != REAL, "version": number}
            tx.db.execute(
                insert(policies), scope | {"content": values, "proposal_id": proposal.id, "activated_at": tx.now}
            )
            tx.audit("policy.activated", proposal.id, scope, sandbox=proposal.sandbox)


def correction(
    base: Policy,
    values: Json,
    *,
    title: Message,
    evidence: Sequence[Message],
    sandbox: str = REAL,
    subject: str | None = None,
) -> Draft:
    """A proposal that the version after `base` should hold `values`, in place of all of its own."""
    if base.simulated != (sandbox != REAL):
        raise ValueError("A sandbox corrects the simulated policy, and only a sandbox does")
    return Draft(
        desk=base.desk,
        kind=Correction.name,
        key=f"policy:{base.version}:{digest(json.dumps(values, sort_keys=True))[:16]}",
        title=title,
        payload={"corrects": base.version, "values": values},
        evidence=evidence,
        risk=Risk.MEDIUM,
        subject=subject,
        sandbox=sandbox,
    )


def current(tx: Transaction, desk: str, *, simulated: bool) -> Policy:
    latest = _fetch(tx, _versions(desk, simulated).order_by(policies.c.version.desc()).limit(1))
    return latest[0] if latest else Policy(desk=desk, simulated=simulated)


def history(tx: Transaction, desk: str, *, simulated: bool) -> list[Policy]:
    """Every version, from 1."""
    return [
        Policy(desk=desk, simulated=simulated),
        *_fetch(tx, _versions(desk, simulated).order_by(policies.c.version)),
    ]


def version(tx: Transaction, desk: str, number: int, *, simulated: bool) -> Policy:
    for each in history(tx, desk, simulated=simulated):
        if each.version == number:
            return each
    raise NotFoundError(f"The {desk} policy has no version {number}. `andon policy history` lists them.")


def _versions(desk: str, simulated: bool) -> Select[Any]:
    return select(policies).where(policies.c.desk == desk, policies.c.simulated == simulated)


def _fetch(tx: Transaction, query: Select[Any]) -> list[Policy]:
    return [
        Policy(
            desk=row.desk,
            simulated=row.simulated,
            version=row.version,
            values=row.content,
            proposal_id=row.proposal_id,
            activated_at=row.activated_at,
        )
        for row in tx.db.execute(query)
    ]
