"""A site is the real plant or one sandbox, with its own tables and clock."""

from dataclasses import asdict, dataclass
from datetime import date, datetime, time, timedelta
from math import floor
from typing import TypedDict
from zoneinfo import ZoneInfo

from sqlalchemy import select, update

from andon.base.errors import NotFoundError
from andon.desks.supply.plant.layouts.order_file import OrderForm
from andon.desks.supply.stored.schema import sites
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction
from andon.store.database import upsert

DESK = "supply"


class Checked(TypedDict):
    """The proposal that was last found to be fresh, and when."""

    proposal: str
    revision: int
    good_until: float


@dataclass(kw_only=True)
class Site:
    sandbox: str
    revision: int  # goes up whenever the plant changes by anything but time
    started: float  # the first import's `as_of`: a sandbox's hour 0
    as_of: float
    imported_at: datetime
    timezone: str
    order_form: OrderForm | None = None
    checked: Checked | None = None

    @property
    def simulated(self) -> bool:
        return self.sandbox != REAL

    def time(self, clock: datetime) -> float:
        """The plant's own time. A sandbox's moves only when it is advanced."""
        passed = 0 if self.simulated else max((clock - self.imported_at).total_seconds(), 0)
        # In whole minutes, or the seconds that an import takes would make an order with no slack late.
        return float(floor(self.as_of) + passed // 60 * 60)

    def moment(self, instant: float) -> datetime:
        return datetime.fromtimestamp(instant, ZoneInfo(self.timezone))

    def end_of(self, day: date) -> datetime:
        return datetime.combine(day + timedelta(days=1), time(), ZoneInfo(self.timezone))


def find(tx: Transaction, sandbox: str) -> Site | None:
    row = tx.db.execute(select(sites).where(sites.c.sandbox == sandbox)).first()
    return Site(**row._asdict()) if row else None


def get(tx: Transaction, sandbox: str) -> Site:
    if site := find(tx, sandbox):
        return site
    if sandbox != REAL:
        raise NotFoundError(f"There is no sandbox {sandbox!r}. `andon supply list` shows the sandboxes' cases.")
    raise NotFoundError(
        "No plant is stored yet. Name a folder or workbook, or run `andon supply import PLANT` first.", code="no_plant"
    )


def revise(tx: Transaction, sandbox: str) -> None:
    """The plant has changed, though its tables have not."""
    tx.db.execute(update(sites).where(sites.c.sandbox == sandbox).values(revision=sites.c.revision + 1))


def save(tx: Transaction, site: Site) -> None:
    upsert(tx.db, sites, asdict(site), "sandbox")
