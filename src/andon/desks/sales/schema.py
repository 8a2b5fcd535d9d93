"""The sales desk's tables. Erasing a lead deletes its row and its conversations."""

from sqlalchemy import JSON, Boolean, Column, Double, Index, Integer, Table, Text

from andon.store.schema import Instant, Serial, metadata

_Json = JSON(none_as_null=True)

leads = Table(
    "sales_leads",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("sandbox", Text, nullable=False),
    Column("reference", Text, index=True),  # its id in the user's own system
    Column("name", Text),
    Column("first_name", Text),
    Column("email", Text),
    Column("address", Text, index=True),  # the email in lower case
    Column("company", Text),
    Column("phone", Text),
    Column("source", Text),
    Column("status", Text),  # in the user's words, as is the priority
    Column("priority", Text),
    Column("notes", Text),
    Column("fields", _Json, nullable=False),  # every other column, by its header
    Column("stage", Text, nullable=False),
    Column("urgent", Boolean, nullable=False),
    Column("search", Text, nullable=False),
    Column("created_at", Instant),  # in the user's own system
    Column("added_at", Instant, nullable=False),
    Column("last_contact", Instant),
    Column("last_reply", Instant),
    Column("last_mail", Instant),
    Column("unanswered_mails", Integer, nullable=False),
    Column("opted_out", Boolean, nullable=False),
    Column("bounced", Boolean, nullable=False),
)

# Of the last scoring. Apart from the leads, since each scoring replaces them all.
scores = Table(
    "sales_scores",
    metadata,
    Column("lead", Serial, primary_key=True, autoincrement=False),  # its seq
    Column("score", Double, nullable=False),
    Column("learned", Boolean, nullable=False),
    Column("segment", Text, nullable=False),
    Column("reasons", _Json, nullable=False),
)

# Keyed hashes of the addresses that get no mail. They outlive the lead.
opt_outs = Table(
    "sales_opt_outs",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("sandbox", Text, primary_key=True),
    Column("at", Instant, nullable=False),
)

conversations = Table(
    "sales_conversations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("sandbox", Text, nullable=False),
    Column("name", Text, nullable=False),  # as its file calls it; a lead's mail is named for the lead's id
    Column("channel", Text, nullable=False),
    Column("lead_id", Text, index=True),
    Column("lead_reference", Text),  # as its file names the lead, who may be imported later
    Column("turns", Integer, nullable=False),
    Column("last_at", Instant),
    Column("waiting_since", Instant, index=True),  # the customer has had no answer since
    Column("score", Double, nullable=False),
    Column("reasons", _Json, nullable=False),
    Column("flagged", Boolean, nullable=False),
    Column("reviewed_turns", Integer, nullable=False),  # how many it had when a person last reviewed it
    Index(None, "name", "sandbox", unique=True),
)

turns = Table(
    "sales_turns",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("conversation_id", Text, nullable=False),
    Column("key", Text, nullable=False),  # a digest, by which a turn that is read again is known
    Column("role", Text, nullable=False),
    Column("at", Instant),
    Column("subject", Text),
    Column("text", Text, nullable=False),
    Column("message_id", Text),
    Column("status", Text),  # needs_review or closed, where its file says so
    Index(None, "conversation_id", "key", unique=True),
)

# The business profile, each edited template, and the key of the opt-outs.
documents = Table(
    "sales_documents",
    metadata,
    Column("sandbox", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("content", _Json, nullable=False),
)

# A briefing is the content of its run. Content holds ids and counts, and nothing personal.
runs = Table(
    "sales_runs",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("sandbox", Text, nullable=False),
    Column("workflow", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("actor", Text, nullable=False),
    Column("content", _Json, nullable=False),
)
