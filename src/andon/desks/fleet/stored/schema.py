"""The fleet's records, layouts and feeds. Times on a source's clock are seconds since the epoch."""

from sqlalchemy import JSON, Column, Double, Index, Integer, LargeBinary, Table, Text

from andon.store.schema import Instant, Serial, metadata

# Rows of one channel and one UTC day, for all machines. A later block corrects an earlier one.
blocks = Table(
    "fleet_blocks",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("sandbox", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("day", Integer, nullable=False),
    Column("reach", Double, nullable=False),  # its last time, or the last end of its states
    Column("rows", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
    Index(None, "sandbox", "day"),
    Index(None, "sandbox", "reach"),
)

layouts = Table(
    "fleet_layouts",
    metadata,
    Column("sandbox", Text, primary_key=True),
    Column("source", Text, primary_key=True),  # a feed's name, or blank for the user's tables
    Column("layout", JSON, nullable=False),
)

feeds = Table(
    "fleet_feeds",
    metadata,
    Column("name", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("sandbox", Text, nullable=False),
    Column("cursor", JSON, nullable=False),
    Column("machines", JSON, nullable=False),
    Column("known_until", Double),
    Column("heard_at", Instant),
    Column("failure", Text),
    Column("skipped", Integer, nullable=False),
    Column("last_skipped", Text),
    Column("holder", Text),  # the process that follows it
    Column("held_until", Instant),
)
