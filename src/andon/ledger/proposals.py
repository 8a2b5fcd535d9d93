"""Making proposals, so that running a desk twice asks a person once."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

from sqlalchemy import Row, select

from andon.ledger import lifecycle, proposal_rows, schema
from andon.ledger.messages import REPLACED
from andon.ledger.proposal_rows import about, get
from andon.ledger.records import Draft, Proposal, Status
from andon.ledger.transaction import Transaction
from andon.store.prepared import Lookup

__all__ = ["Proposed", "about", "get", "propose", "supersede"]

_Key = tuple[str, str, str]
_DRAFT_FIELDS = [field.name for field in fields(Draft)]
_columns = schema.proposals.c
_HOLDERS = Lookup(proposal_rows.WHOLE.where(_columns.holds_key), _columns.key)


class Proposed(NamedTuple):
    proposal: Proposal
    created: bool


def propose(tx: Transaction, drafts: Sequence[Draft]) -> list[Proposed]:
    """Gives one proposal for each draft: a new one, or the one that already has its key.

    A pending proposal gives way to a draft that would do something else. One that a person has decided stays,
    so a rejected proposal does not return. One that went stale or was withdrawn frees its key, and one that
    expired gives way to a draft that has not.
    """
    lifecycle.expire_due(tx)
    first: dict[_Key, Draft] = {}
    for draft in drafts:
        tx.context.kind(draft.desk, draft.kind)
        first.setdefault(_key(draft), draft)
    marks = {key: proposal_rows.fingerprint(draft) for key, draft in first.items()}
    holders = _holders(tx, list(first))
    found = {key: proposal_rows.from_row(row) for key, row in holders.items()}
    new = [key for key in first if key not in holders or _gives_way(tx, holders[key], first[key], marks[key])]
    made = _add(tx, [(first[key], marks[key], found.get(key)) for key in new])
    found.update(zip(new, made, strict=True))
    # Of several drafts with one new key, only the first made the proposal.
    unreported = dict.fromkeys(new, True)
    return [Proposed(found[key], unreported.pop(key, False)) for key in map(_key, drafts)]


def supersede(tx: Transaction, old: Proposal, draft: Draft) -> Proposal:
    """Puts a person's version in the place of `old`. The desk's own draft, made again, will not displace it."""
    if _key(draft) != _key(old):
        raise ValueError("An edit must keep the proposal's desk, sandbox and key")
    mark = tx.db.execute(select(_columns.fingerprint).where(_columns.id == old.id)).scalar_one()
    return _add(tx, [(draft, mark, old)])[0]


def _add(tx: Transaction, new: Sequence[tuple[Draft, str, Proposal | None]]) -> list[Proposal]:
    made = []
    for id, (draft, _, old) in zip(tx.new_ids("p", _columns.id, len(new)), new, strict=True):
        content = {name: getattr(draft, name) for name in _DRAFT_FIELDS}
        if old and old.status is Status.EXPIRED:
            proposal_rows.change(tx, old.id, holds_key=None)
        elif old:
            lifecycle.close(tx, old, Status.SUPERSEDED, REPLACED(proposal=id))
        made.append(
            Proposal(**content, id=id, created_at=tx.now, proposed_by=tx.actor, supersedes=old.id if old else None)
        )
    proposal_rows.add(tx, made, [mark for _, mark, _ in new])
    return made


def _gives_way(tx: Transaction, holder: Row[Any], draft: Draft, fingerprint: str) -> bool:
    if holder.status == Status.EXPIRED:
        return draft.expires_at is None or draft.expires_at > tx.now
    if holder.status != Status.PENDING or holder.fingerprint == fingerprint:
        return False
    # Setting up a connector is no reason to replace what was proposed, and perhaps edited, before.
    unbound = replace(draft, effects=[replace(effect, destination="") for effect in draft.effects])
    return bool(holder.fingerprint != proposal_rows.fingerprint(unbound))


def _holders(tx: Transaction, keys: Sequence[_Key]) -> dict[_Key, Row[Any]]:
    rows = {(row.desk, row.sandbox, row.key): row for row in _HOLDERS.rows(tx.db, [key for _, _, key in keys])}
    return {key: rows[key] for key in keys if key in rows}


def _key(draft: Draft) -> _Key:
    return draft.desk, draft.sandbox, draft.key
