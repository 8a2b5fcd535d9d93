"""What sending and reading mail keep."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("actions", sa.Column("destination", sa.Text))
    op.create_table(
        "sales_sends",
        sa.Column("action_id", sa.Text, primary_key=True),
        sa.Column("sandbox", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False, index=True),
    )
    op.create_table(
        "mailbox_positions",
        sa.Column("reader", sa.Text, primary_key=True),
        sa.Column("mailbox", sa.Text, primary_key=True),
        sa.Column("position", sa.Text, nullable=False),
    )
