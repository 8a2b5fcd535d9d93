"""The fleet desk's machines and their events."""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
