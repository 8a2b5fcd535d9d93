"""The roster desk, as the ledger and the faces see it."""

from pathlib import Path
from typing import TYPE_CHECKING

from andon.base.deferred import Deferred
from andon.desks.roster.operations import OPERATIONS
from andon.ledger.desk import Desk
from andon.ledger.health import Check

if TYPE_CHECKING:
    from andon.desks.roster import checks, keeping
    from andon.ledger.pages import Pages
else:
    checks, keeping = Deferred("andon.desks.roster.checks"), Deferred("andon.desks.roster.keeping")


def _pages() -> "Pages":
    from andon.desks.roster.pages.routes import PAGES

    return PAGES


DESK = Desk(
    name="roster",
    summary="Find the specialist that fits a request.",
    operations=OPERATIONS,
    checks=(Check("roster", checks.roster), Check("search model", checks.search_model)),
    skill=Path(__file__).parent / "skill" / "SKILL.md",
    pages=_pages,
    demo=keeping.add_samples,
)
