"""The mails that count towards the daily cap."""

from sqlalchemy import Column, Table, Text

from andon.store.schema import Instant, metadata

sends = Table(
    "sales_sends",
    metadata,
    Column("action_id", Text, primary_key=True),
    Column("sandbox", Text, nullable=False),
    Column("at", Instant, nullable=False, index=True),
)
