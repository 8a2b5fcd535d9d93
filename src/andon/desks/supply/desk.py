"""The supply desk, as the ledger and the faces see it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from andon.base.deferred import Deferred
from andon.desks.supply.operations import (
    cases,
    checking,
    erp,
    handing_over,
    layouts,
    learning,
    planning,
    setbacks,
    stored,
    tables,
)
from andon.desks.supply.stored.erp import OWN_TABLES
from andon.ledger.desk import Desk, Job

if TYPE_CHECKING:
    from andon.desks.supply.cases import erasing, opening
    from andon.desks.supply.chain import jobs as chain
    from andon.desks.supply.hindsight import proposing
    from andon.ledger.context import Context
    from andon.ledger.kind import Kind
    from andon.ledger.pages import Pages
else:
    erasing, opening = Deferred("andon.desks.supply.cases.erasing"), Deferred("andon.desks.supply.cases.opening")
    chain, proposing = Deferred("andon.desks.supply.chain.jobs"), Deferred("andon.desks.supply.hindsight.proposing")

# In the order of `--help`.
_MODULES = (tables, planning, cases, stored, setbacks, learning, handing_over, erp, layouts, checking)


def _kinds() -> Sequence[Kind]:
    from andon.desks.supply.cases.kinds import KINDS
    from andon.desks.supply.delays.kinds import KINDS as OF_NOTICES

    return *KINDS, *OF_NOTICES


def _follow_up(context: Context) -> None:
    from andon.desks.supply.cases.follow_up import follow_up
    from andon.ledger.records import REAL

    # A sandbox's clock moves only when it is advanced, which follows up by itself.
    follow_up(context, REAL, looking_often=True)


def _sync(context: Context) -> None:
    if "erp" in context.settings.sections:
        from andon.desks.supply.cases.syncing import sync_if_wanted

        sync_if_wanted(context)


def _pages() -> Pages:
    from andon.desks.supply.pages.routes import PAGES

    return PAGES


DESK = Desk(
    name="supply",
    summary="Find the orders that will be late, and save them.",
    operations=tuple(each for module in _MODULES for each in module.OPERATIONS),
    kinds=_kinds,
    jobs=lambda: (
        Job("sync", 60 * 60, _sync),
        Job("follow_up", 15 * 60, _follow_up),
        Job("replan", 60, opening.replan_stale_cases),
        Job("read_mail", 5 * 60, chain.read_mail),
        Job("chain", 60, chain.follow_setbacks),
        Job("learn", 6 * 60 * 60, proposing.learn_from_real_plant),
    ),
    messages=tuple(
        f"andon.desks.supply.{part}.messages"
        for part in ("cases", "stored", "planning", "recovery", "learning", "review", "chain", "delays")
    ),
    reactions={"machine_down": chain.review_setbacks},
    has_policy=True,
    erase=erasing.erase,
    # The orders in the outbox stay out, since whatever collects them would collect them again.
    files=("layouts", OWN_TABLES, "outbox/.written", "simulated-erp.db"),
    skill=Path(__file__).parent / "skill" / "SKILL.md",
    pages=_pages,
    walkthrough=cases.demo,
)
