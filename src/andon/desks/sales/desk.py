"""The sales desk, as the ledger and the faces see it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from andon.base.deferred import Deferred
from andon.desks.sales.operations import fetching, leads, scoring, wording, workflows
from andon.ledger.desk import Desk, Job

if TYPE_CHECKING:
    from andon.desks.sales.leads import consent
    from andon.desks.sales.sending import fetching as mail
    from andon.desks.sales.workflows import jobs, late_orders
    from andon.ledger.kind import Kind
    from andon.ledger.pages import Pages
    from andon.ledger.records import Signal
    from andon.ledger.transaction import Transaction
else:
    consent, mail = Deferred("andon.desks.sales.leads.consent"), Deferred("andon.desks.sales.sending.fetching")
    jobs, late_orders = (Deferred(f"andon.desks.sales.workflows.{name}") for name in ("jobs", "late_orders"))

_MODULES = (leads, fetching, workflows, scoring, wording)  # in the order of `--help`


def _kinds() -> Sequence[Kind]:
    from andon.desks.sales.sending.kinds import KINDS

    return KINDS


def _order_late(tx: Transaction, signal: Signal) -> None:
    from andon.ledger.worker import hasten

    hasten(tx, "sales.late_orders")


def _pages() -> Pages:
    from andon.desks.sales.pages.routes import PAGES

    return PAGES


DESK = Desk(
    name="sales",
    summary="Follow up every lead, with mail that a person approved.",
    operations=tuple(each for module in _MODULES for each in module.OPERATIONS),
    kinds=_kinds,
    attributed=True,
    jobs=lambda: (
        Job("read_mail", 5 * 60, mail.new_mail),
        Job("watch", 15 * 60, jobs.watch),
        Job("late_orders", 5 * 60, late_orders.draft_notices),
        Job("brief", 24 * 3600, jobs.brief),
    ),
    messages=tuple(f"andon.desks.sales.{part}messages" for part in ("", "sending.", "scoring.", "review.")),
    reactions={"order_late": _order_late},
    erase=consent.erase,
    skill=Path(__file__).parent / "skill" / "SKILL.md",
    pages=_pages,
)
