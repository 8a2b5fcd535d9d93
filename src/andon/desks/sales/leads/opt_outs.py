"""The addresses that get no mail. Only keyed hashes are kept, so an opt-out outlives the erasure of its lead."""

import hmac
import secrets
from collections.abc import Iterable

from sqlalchemy import insert, select, update

from andon.desks.sales import documents
from andon.desks.sales.leads.rows import address_of
from andon.desks.sales.schema import leads, opt_outs
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction
from andon.store.database import batches

_KEY = "opt_out_key"


def is_opted_out(tx: Transaction, email: str, sandbox: str = REAL) -> bool:
    return bool(among(tx, [email], sandbox))


def among(tx: Transaction, emails: Iterable[str], sandbox: str = REAL) -> set[str]:
    """Those of the addresses that have opted out, as `address_of` spells them."""
    key = documents.read(tx, REAL, _KEY).get("key")
    if key is None:
        return set()
    digests = _digests(key, emails)
    listed = select(opt_outs.c.digest).where(opt_outs.c.sandbox == sandbox)
    queries = (listed.where(opt_outs.c.digest.in_(batch)) for batch in batches(list(digests)))
    return {digests[digest] for query in queries for digest in tx.db.scalars(query)}


def add(tx: Transaction, emails: Iterable[str], sandbox: str = REAL) -> int:
    """Opts the addresses out, with any lead that has one. Gives how many were new."""
    addresses = set(map(address_of, emails))
    new = sorted(addresses - among(tx, addresses, sandbox))
    if not new:
        return 0
    key = documents.read(tx, REAL, _KEY).get("key")
    if key is None:
        key = secrets.token_hex(32)
        documents.write(tx, REAL, _KEY, {"key": key})
    tx.db.execute(insert(opt_outs), [{"digest": each, "sandbox": sandbox, "at": tx.now} for each in _digests(key, new)])
    for batch in batches(new):
        tx.db.execute(
            update(leads).where(leads.c.address.in_(batch), leads.c.sandbox == sandbox).values(opted_out=True)
        )
    return len(new)


def _digests(key: str, emails: Iterable[str]) -> dict[str, str]:
    secret = bytes.fromhex(key)
    return {hmac.digest(secret, address.encode(), "sha256").hex(): address for address in map(address_of, emails)}
