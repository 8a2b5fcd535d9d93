"""The supply desk's tables. `sandbox` is "" for the real plant. A plant's own times are epoch seconds."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, Table, Text

from andon.store.schema import Instant, Serial, metadata

sites = Table(
    "supply_sites",
    metadata,
    Column("sandbox", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("started", Double, nullable=False),
    Column("as_of", Double, nullable=False),
    Column("imported_at", Instant, nullable=False),
    Column("timezone", Text, nullable=False),
    Column("order_form", JSON(none_as_null=True)),
    Column("checked", JSON(none_as_null=True)),
)

tables = Table(
    "supply_tables",
    metadata,
    Column("sandbox", Text, ForeignKey(sites.c.sandbox), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("as_of", Double, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

promises = Table(
    "supply_promises",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("sandbox", Text, ForeignKey(sites.c.sandbox), nullable=False, index=True),
    Column("po", Text, nullable=False),
    Column("item", Text, nullable=False),
    Column("promised", Double),
    Column("revision", Integer, nullable=False),
)

# Receipts that the latest export no longer shows, in the form of a stored table.
receipts = Table(
    "supply_receipts",
    metadata,
    Column("sandbox", Text, ForeignKey(sites.c.sandbox), primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

cases = Table(
    "supply_cases",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("sandbox", Text, ForeignKey(sites.c.sandbox), nullable=False, index=True),
    Column("state", Text, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("policy_version", Integer, nullable=False),
    Column("opened_at", Instant, nullable=False),
    Column("signal_id", Text),
    Column("recommended", Text),
    Column("selected", Text),
    Column("proposal_id", Text),
    Column("note", JSON(none_as_null=True)),
    Column("evaluated", Boolean, nullable=False),
)

options = Table(
    "supply_options",
    metadata,
    Column("case_id", Text, ForeignKey(cases.c.id), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("id", Text, nullable=False),
    Column("summary", JSON, nullable=False),
    Column("plan", JSON, nullable=False),
)

watched = Table(
    "supply_watched",
    metadata,
    Column("case_id", Text, ForeignKey(cases.c.id), primary_key=True),
    Column("shipments", JSON, nullable=False),
    Column("gone", JSON, nullable=False),
)

placed = Table(
    "supply_placed",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("sandbox", Text, ForeignKey(sites.c.sandbox), nullable=False),
    Column("case_id", Text, ForeignKey(cases.c.id), nullable=False, index=True),
    Column("standing", Text, nullable=False),
    Column("arrives", BigInteger, nullable=False),
    Column("details", JSON, nullable=False),
    Index(None, "sandbox", "standing"),
)

setbacks = Table(
    "supply_setbacks",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("signal_id", Text, nullable=False, unique=True),
    Column("sandbox", Text, ForeignKey(sites.c.sandbox), nullable=False, index=True),
    Column("details", JSON, nullable=False),
)

reviews = Table(
    "supply_reviews",
    metadata,
    Column("id", Text, primary_key=True),
    Column("case_id", Text, ForeignKey(cases.c.id), nullable=False),
    Column("revision", Integer, nullable=False),
    Column("plant_revision", Integer, nullable=False),
    Column("computed", JSON, nullable=False),
    Index(None, "case_id", "revision", "plant_revision", unique=True),
)

review_attempts = Table(
    "supply_review_attempts",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("task_id", Text, ForeignKey(reviews.c.id), nullable=False, index=True),
    Column("status", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("lease_until", Instant, nullable=False),
    Column("problem", JSON(none_as_null=True)),
    Column("answer", JSON(none_as_null=True)),
)
