"""The supply desk's tables."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "supply_sites",
        sa.Column("sandbox", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("started", sa.Double(), nullable=False),
        sa.Column("as_of", sa.Double(), nullable=False),
        sa.Column("imported_at", sa.BigInteger(), nullable=False),
        sa.Column("timezone", sa.Text(), nullable=False),
        sa.Column("order_form", sa.JSON(), nullable=True),
        sa.Column("checked", sa.JSON(), nullable=True),
        sa.PrimaryKeyConstraint("sandbox", name="pk_supply_sites"),
    )
    op.create_table(
        "supply_cases",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("sandbox", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("policy_version", sa.Integer(), nullable=False),
        sa.Column("opened_at", sa.BigInteger(), nullable=False),
        sa.Column("signal_id", sa.Text(), nullable=True),
        sa.Column("recommended", sa.Text(), nullable=True),
        sa.Column("selected", sa.Text(), nullable=True),
        sa.Column("proposal_id", sa.Text(), nullable=True),
        sa.Column("note", sa.JSON(), nullable=True),
        sa.Column("evaluated", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["sandbox"], ["supply_sites.sandbox"], name="fk_supply_cases_sandbox"),
        sa.PrimaryKeyConstraint("seq", name="pk_supply_cases"),
        sa.UniqueConstraint("id", name="uq_supply_cases_id"),
    )
    op.create_index("ix_supply_cases_sandbox", "supply_cases", ["sandbox"])
    op.create_table(
        "supply_promises",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("sandbox", sa.Text(), nullable=False),
        sa.Column("po", sa.Text(), nullable=False),
        sa.Column("item", sa.Text(), nullable=False),
        sa.Column("promised", sa.Double(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["sandbox"], ["supply_sites.sandbox"], name="fk_supply_promises_sandbox"),
        sa.PrimaryKeyConstraint("seq", name="pk_supply_promises"),
    )
    op.create_index("ix_supply_promises_sandbox", "supply_promises", ["sandbox"])
    op.create_table(
        "supply_tables",
        sa.Column("sandbox", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("as_of", sa.Double(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["sandbox"], ["supply_sites.sandbox"], name="fk_supply_tables_sandbox"),
        sa.PrimaryKeyConstraint("sandbox", "name", name="pk_supply_tables"),
    )
    op.create_table(
        "supply_options",
        sa.Column("case_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("summary", sa.JSON(), nullable=False),
        sa.Column("plan", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["supply_cases.id"], name="fk_supply_options_case_id"),
        sa.PrimaryKeyConstraint("case_id", "position", name="pk_supply_options"),
    )
    op.create_table(
        "supply_placed",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("sandbox", sa.Text(), nullable=False),
        sa.Column("case_id", sa.Text(), nullable=False),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.Column("arrives", sa.BigInteger(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["supply_cases.id"], name="fk_supply_placed_case_id"),
        sa.ForeignKeyConstraint(["sandbox"], ["supply_sites.sandbox"], name="fk_supply_placed_sandbox"),
        sa.PrimaryKeyConstraint("seq", name="pk_supply_placed"),
        sa.UniqueConstraint("id", name="uq_supply_placed_id"),
    )
    op.create_index("ix_supply_placed_case_id", "supply_placed", ["case_id"])
    op.create_index("ix_supply_placed_sandbox_standing", "supply_placed", ["sandbox", "standing"])
    op.create_table(
        "supply_watched",
        sa.Column("case_id", sa.Text(), nullable=False),
        sa.Column("shipments", sa.JSON(), nullable=False),
        sa.Column("gone", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["supply_cases.id"], name="fk_supply_watched_case_id"),
        sa.PrimaryKeyConstraint("case_id", name="pk_supply_watched"),
    )
    op.create_table(
        "supply_reviews",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("case_id", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("plant_revision", sa.Integer(), nullable=False),
        sa.Column("computed", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["supply_cases.id"], name="fk_supply_reviews_case_id"),
        sa.PrimaryKeyConstraint("id", name="pk_supply_reviews"),
    )
    op.create_index(
        "ix_supply_reviews_case_id_revision_plant_revision",
        "supply_reviews",
        ["case_id", "revision", "plant_revision"],
        unique=True,
    )
    op.create_table(
        "supply_review_attempts",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("task_id", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("lease_until", sa.BigInteger(), nullable=False),
        sa.Column("problem", sa.JSON(none_as_null=True)),
        sa.Column("answer", sa.JSON(none_as_null=True)),
        sa.ForeignKeyConstraint(["task_id"], ["supply_reviews.id"], name="fk_supply_review_attempts_task_id"),
        sa.PrimaryKeyConstraint("seq", name="pk_supply_review_attempts"),
        sa.UniqueConstraint("id", name="uq_supply_review_attempts_id"),
    )
    op.create_index("ix_supply_review_attempts_task_id", "supply_review_attempts", ["task_id"])
