"""The loop's tables. Its decisions and outcomes are the ledger's."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, Table, Text

from andon.store.schema import Instant, Serial, metadata

snapshots = Table(
    "fleet_snapshots",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("execution_id", Text, nullable=False, unique=True),
    Column("form", Integer, nullable=False),
    Column("body", Text, nullable=False),
)

forecasts = Table(
    "fleet_forecasts",
    metadata,
    Column("sandbox", Text, primary_key=True),
    Column("line", Text, primary_key=True),
    Column("shift_start", Instant, primary_key=True),
    Column("quarter", Integer, primary_key=True),  # of the shift; its first forecast is the one kept
    Column("shift_end", Instant, nullable=False),
    Column("at", Instant, nullable=False),
    Column("target", Double),
    Column("chance", Double),
    Column("low", Double, nullable=False),
    Column("middle", Double, nullable=False),
    Column("high", Double, nullable=False),
    Column("settled", Boolean, nullable=False),
    Column("actual", Double),  # null where the shift's output is not known
    Index(None, "sandbox", "settled", "at"),
)
