"""The business profile: who writes, about what, and how."""

from collections.abc import Mapping
from dataclasses import asdict, fields

from andon.base.errors import Fault, InputError
from andon.desks.sales import documents
from andon.desks.sales.results import Profile
from andon.ledger.context import Context
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction

FIELDS = tuple(each.name for each in fields(Profile))
LONGEST = 1000
_NAME = "profile"


def read(tx: Transaction, sandbox: str = REAL) -> Profile:
    return Profile(**documents.read(tx, sandbox, _NAME))


def change(context: Context, changes: Mapping[str, str], sandbox: str = REAL) -> Profile:
    """An empty text clears its field."""
    known = f"Use one of: {', '.join(FIELDS)}."
    faults = [Fault("is not part of the profile", value=name, fix=known) for name in changes if name not in FIELDS]
    faults += [Fault(f"The {name} is over {LONGEST:,} characters") for name in changes if len(changes[name]) > LONGEST]
    if faults:
        raise InputError(faults)
    with context.write() as tx:
        tidied = {name: " ".join(text.split()) for name, text in changes.items()}
        documents.write(tx, sandbox, _NAME, asdict(read(tx, sandbox)) | tidied)
        tx.audit("sales.profile_changed", "", {"fields": sorted(changes)}, sandbox=sandbox)
        return read(tx, sandbox)
