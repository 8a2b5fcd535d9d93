"""The workspace's own row, requested executions, how jobs ended, and how far notices have got."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    workspace = op.create_table(
        "workspace",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("restored_at", sa.BigInteger(), nullable=True),
        sa.Column("moved_to", sa.Text(), nullable=True),
    )
    op.bulk_insert(workspace, [{"id": secrets.token_hex(6)}])
    op.create_table(
        "execution_requests",
        sa.Column("proposal_id", sa.Text(), nullable=False),
        sa.Column("requested_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["proposal_id"], ["proposals.id"], name="fk_execution_requests_proposal_id"),
        sa.PrimaryKeyConstraint("proposal_id", name="pk_execution_requests"),
    )
    op.create_table(
        "notices",
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("audit_seq", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("channel", name="pk_notices"),
    )
    op.add_column("jobs", sa.Column("failure", sa.Text(), nullable=True))
