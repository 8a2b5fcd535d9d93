"""The roster's tables. Where two sources have the same slug, the one with the higher precedence is used."""

from sqlalchemy import JSON, Column, ForeignKey, Integer, Table, Text

from andon.store.schema import Instant, metadata

sources = Table(
    "roster_sources",
    metadata,
    Column("name", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("location", Text, nullable=False),
    Column("precedence", Integer, nullable=False),
    Column("version", Text, nullable=False),  # a digest of its specialists
    Column("removed", JSON, nullable=False),  # the slugs that an update leaves out
    Column("read_at", Instant, nullable=False),
)

specialists = Table(
    "roster_specialists",
    metadata,
    Column("source", Text, ForeignKey(sources.c.name), primary_key=True),
    Column("slug", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("division", Text, nullable=False),
    Column("description", Text, nullable=False),
    Column("file", Text, nullable=False),
    Column("vibe", Text, nullable=False),
    Column("examples", JSON, nullable=False),
    Column("body", Text, nullable=False),
)
