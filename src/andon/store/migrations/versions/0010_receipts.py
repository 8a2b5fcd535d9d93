"""Receipts that outlive the export which showed them."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "supply_receipts",
        sa.Column("sandbox", sa.Text, sa.ForeignKey("supply_sites.sandbox"), primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
