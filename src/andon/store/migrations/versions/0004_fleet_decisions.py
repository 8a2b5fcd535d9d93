"""The fleet desk's snapshots and forecasts."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "fleet_snapshots",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("execution_id", sa.Text(), nullable=False),
        sa.Column("form", sa.Integer(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("seq", name="pk_fleet_snapshots"),
        sa.UniqueConstraint("execution_id", name="uq_fleet_snapshots_execution_id"),
    )
    op.create_table(
        "fleet_forecasts",
        sa.Column("sandbox", sa.Text(), nullable=False),
        sa.Column("line", sa.Text(), nullable=False),
        sa.Column("shift_start", sa.BigInteger(), nullable=False),
        sa.Column("quarter", sa.Integer(), nullable=False),
        sa.Column("shift_end", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("target", sa.Double(), nullable=True),
        sa.Column("chance", sa.Double(), nullable=True),
        sa.Column("low", sa.Double(), nullable=False),
        sa.Column("middle", sa.Double(), nullable=False),
        sa.Column("high", sa.Double(), nullable=False),
        sa.Column("settled", sa.Boolean(), nullable=False),
        sa.Column("actual", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("sandbox", "line", "shift_start", "quarter", name="pk_fleet_forecasts"),
    )
    op.create_index("ix_fleet_forecasts_sandbox_settled_at", "fleet_forecasts", ["sandbox", "settled", "at"])
