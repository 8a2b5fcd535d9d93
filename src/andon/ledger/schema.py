"""The ledger's tables. Personal data and free text sit only in columns that erasure blanks."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from andon.store.schema import Instant, Serial, metadata

_Json = JSON(none_as_null=True)

signals = Table(
    "signals",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("desk", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("sandbox", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("subject", Text, index=True),
    Column("caused_by", Text, index=True),
    Column("title", _Json, nullable=False),
    Column("details", _Json, nullable=False),
    Column("raised_at", Instant, nullable=False),
    Column("resolved_at", Instant),
    Index(None, "key", "desk", "sandbox", unique=True),
    Index(None, "desk", "resolved_at", "seq"),
)

proposals = Table(
    "proposals",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("desk", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("sandbox", Text, nullable=False),
    Column("key", Text, nullable=False),
    # True while it stands in the way of another with its key, and null afterwards.
    Column("holds_key", Boolean),
    # Of the desk's draft. An edit inherits it, so that the same draft does not undo the edit.
    Column("fingerprint", Text),
    Column("subject", Text, index=True),
    Column("signal_id", Text, ForeignKey("signals.id"), index=True),
    Column("title", _Json, nullable=False),
    Column("risk", Integer, nullable=False),  # 0 low, 1 medium, 2 high
    Column("cost_minor", BigInteger, nullable=False),
    Column("currency", Text),  # null where it has no cost
    Column("created_at", Instant, nullable=False),
    Column("proposed_by", Text, nullable=False),
    Column("expires_at", Instant),
    Column("supersedes", Text),
    Column("status", Text, nullable=False),
    Column("note", _Json),
    Column("snoozed_until", Instant),
    Column("first_approved_by", Text),
    Column("approved_by", Text),
    Column("approved_at", Instant),
    Index(None, "key", "desk", "sandbox", "holds_key", unique=True),
    Index(None, "status", "expires_at"),
    Index(None, "status", "seq"),
)
Index(
    "ix_proposals_inbox",
    proposals.c.status,
    proposals.c.risk.desc(),
    proposals.c.cost_minor.desc(),
    proposals.c.seq,
    proposals.c.snoozed_until,
    proposals.c.desk,
    proposals.c.sandbox,
)

# Apart from `proposals`, so that lists and changes of status never touch a large body.
proposal_bodies = Table(
    "proposal_bodies",
    metadata,
    Column("proposal_id", Text, ForeignKey("proposals.id"), primary_key=True),
    Column("body", Text, nullable=False),  # JSON, kept as the exact text of which the audit holds a digest
)

actions = Table(
    "actions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("proposal_id", Text, ForeignKey("proposals.id"), nullable=False),
    Column("position", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("lease_until", Instant),
    Column("reference", _Json),
    Column("result", _Json),
    Column("note", _Json),
    Column("destination", Text),  # only where the proposal was made before its connector was set up
    Index(None, "proposal_id", "status"),
)

reservations = Table(
    "reservations",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("proposal_id", Text, ForeignKey("proposals.id"), nullable=False, index=True),
    Column("sandbox", Text, nullable=False),
    Column("resource", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("quantity", Double),
    Column("starts_at", Instant),
    Column("ends_at", Instant),
    Index(None, "state", "sandbox", "resource"),
)

outcomes = Table(
    "outcomes",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("proposal_id", Text, ForeignKey("proposals.id"), nullable=False, index=True),
    Column("key", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("observed_at", Instant, nullable=False),
    Column("facts", _Json, nullable=False),
)

policies = Table(
    "policies",
    metadata,
    Column("desk", Text, primary_key=True),
    Column("simulated", Boolean, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("content", _Json, nullable=False),
    Column("proposal_id", Text, ForeignKey("proposals.id"), nullable=False),
    Column("activated_at", Instant, nullable=False),
)

people = Table(
    "people",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text),
    Column("login", Text, unique=True),  # the name in one case; null once they are removed
    Column("role", Text, nullable=False),
    Column("password_hash", Text),
    Column("added_at", Instant, nullable=False),
    Column("recovery_digest", Text),
    Column("limit_minor", BigInteger),
    Column("limit_currency", Text),
)

# At most one row.
second_approval = Table(
    "second_approval",
    metadata,
    Column("above_minor", BigInteger, nullable=False),
    Column("currency", Text, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("person_id", Text, ForeignKey("people.id"), nullable=False),
    Column("expires_at", Instant, nullable=False),
)

chat_accounts = Table(
    "chat_accounts",
    metadata,
    Column("account", Text, primary_key=True),  # PLATFORM:ID
    Column("person_id", Text, ForeignKey("people.id"), nullable=False),
)

sign_in_failures = Table(
    "sign_in_failures",
    metadata,
    Column("login", Text, nullable=False),  # digests, both
    Column("address", Text, nullable=False),
    Column("at", Instant, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("digest", Text, unique=True),  # null once it is revoked
    Column("access", Text, nullable=False),
    Column("issued_by", Text, ForeignKey("people.id"), nullable=False),
    Column("issued_at", Instant, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("name", Text, primary_key=True),
    Column("started_at", Instant, nullable=False),
    Column("failure", Text),  # the code with which its last run ended, if it failed
)

execution_requests = Table(
    "execution_requests",
    metadata,
    Column("proposal_id", Text, ForeignKey("proposals.id"), primary_key=True),
    Column("requested_at", Instant, nullable=False),
)

notices = Table(
    "notices",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("audit_seq", BigInteger, nullable=False),  # it has been told of everything up to this entry
)

# One row.
workspace = Table(
    "workspace",
    metadata,
    Column("id", Text, nullable=False),
    Column("restored_at", Instant),
    Column("moved_to", Text),
)

mailbox_positions = Table(
    "mailbox_positions",
    metadata,
    Column("reader", Text, primary_key=True),
    Column("mailbox", Text, primary_key=True),
    Column("position", Text, nullable=False),
)

audit_entries = Table(
    "audit_entries",
    metadata,
    Column("seq", Serial, primary_key=True, autoincrement=False),
    Column("at", Instant, nullable=False),
    Column("actor", Text, nullable=False),
    Column("face", Text, nullable=False),
    Column("event", Text, nullable=False),
    Column("about", Text, nullable=False, index=True),
    Column("sandbox", Text, nullable=False),
    Column("digest", Text),
    Column("hash", Text, nullable=False),
    Index(None, "event", "actor", "seq"),
)

audit_details = Table(
    "audit_details",
    metadata,
    Column("seq", Serial, primary_key=True, autoincrement=False),
    Column("subject", Text, index=True),
    Column("salt", Text, nullable=False),
    Column("details", Text, nullable=False),
)

# One row, naming the last entry, by which a cut-off tail is noticed.
audit_head = Table(
    "audit_head",
    metadata,
    Column("seq", BigInteger, nullable=False),
    Column("hash", Text, nullable=False),
)
