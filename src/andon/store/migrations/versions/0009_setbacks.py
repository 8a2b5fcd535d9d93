"""Machines that are down and confirmed delays, as the supply plan counts them."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "supply_setbacks",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("signal_id", sa.Text, nullable=False),
        sa.Column("sandbox", sa.Text, sa.ForeignKey("supply_sites.sandbox"), nullable=False, index=True),
        sa.Column("details", sa.JSON, nullable=False),
        sa.UniqueConstraint("signal_id", name="uq_supply_setbacks_signal_id"),
    )
