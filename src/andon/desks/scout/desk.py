"""The scout desk, as the ledger and the faces see it."""

from typing import TYPE_CHECKING

from andon.base.deferred import Deferred
from andon.desks.scout.operations import OPERATIONS
from andon.ledger.desk import Desk
from andon.ledger.health import Check

if TYPE_CHECKING:
    from andon.desks.scout import checks
else:
    checks = Deferred("andon.desks.scout.checks")

DESK = Desk(
    name="scout",
    summary="Suggest a ready-made solution for the task at hand.",
    operations=OPERATIONS,
    checks=(Check("scout", checks.scout),),
)
