"""A stored plant and the plan that it is working to, kept between requests and ready to be drawn."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from math import isfinite

from andon.base.recent import Recent
from andon.desks.supply.cases import freshness, records
from andon.desks.supply.outlook import orders, stock
from andon.desks.supply.outlook.load import Load, load
from andon.desks.supply.outlook.outlook import Outlook
from andon.desks.supply.pages.places import main_plants
from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.planning.what_if import delayed
from andon.desks.supply.plant.report import ReadingReport
from andon.desks.supply.stored import sites
from andon.desks.supply.stored.current import stored_plant
from andon.desks.supply.stored.sites import DESK
from andon.ledger import policy
from andon.ledger.context import Context
from andon.ledger.transaction import Transaction

# A real plant's clock runs on. Its pages say when they were planned, and are planned again this often.
_REPLAN_SECONDS = 15 * 60


@dataclass(frozen=True, eq=False)
class Scene(Outlook):
    reading: ReadingReport
    choices: Choices | None  # of the approved plan; None on usual offers alone

    @cached_property
    def standings(self) -> orders.Standings:
        return orders.standings(self)

    @cached_property
    def hold_ups(self) -> list[orders.HoldUp]:
        return orders.hold_ups(self, self.standings)

    @cached_property
    def overdue_behind(self) -> dict[int, list[str]]:
        return orders.overdue_behind(self)

    @cached_property
    def totals(self) -> stock.Totals:
        return stock.totals(self)

    @cached_property
    def load(self) -> Load:
        return load(self)

    @cached_property
    def item_names(self) -> dict[str, str]:
        return dict(zip(self.plant.items.id.tolist(), self.plant.items.name.tolist(), strict=True))

    @cached_property
    def supplier_names(self) -> dict[str, str]:
        return {id: self.supplier_name(row) for row, id in enumerate(self.plant.suppliers.id.tolist())}

    def when(self, instant: float) -> datetime | None:
        """None stands for never."""
        return self.plant.moment(instant) if isfinite(instant) else None

    def delayed(self, name: str, days: float) -> "Scene":
        def replan() -> Scene:
            plant = delayed(self.plant, {name: days})
            return replace(self, plant=plant, plan=freshness.plan_again(plant, self.choices))

        return _WHAT_IFS.get((self, name, days), replan)


_SCENES: Recent[Scene] = Recent(3)
_WHAT_IFS: Recent[Scene] = Recent(2)
_PREPARED: Recent[bool] = Recent(1)


def scene_of(context: Context, sandbox: str) -> Scene:
    with context.read() as tx:
        key = _key(tx, sandbox)
    # If the store changes in between, the newer scene is kept under a key that nobody will ask for again.
    return _SCENES.get(key, lambda: _plan(context, sandbox))


def prepare(context: Context) -> None:
    """Plans what the pages open on, once for each change."""
    with context.read() as tx:
        keys = {sandbox: _key(tx, sandbox) for sandbox in main_plants(tx)[:1]}
    for sandbox, key in keys.items():
        if not _PREPARED.find(key):
            _PREPARED.put(key, True)
            scene_of(context, sandbox)


def plant_period(site: sites.Site, clock: datetime) -> int:
    return int((site.time(clock) - site.as_of + 1) // _REPLAN_SECONDS)


def _key(tx: Transaction, sandbox: str) -> tuple[object, ...]:
    site, case = sites.get(tx, sandbox), records.followed(tx, sandbox)
    version = policy.current(tx, DESK, simulated=site.simulated).version
    plant = site.sandbox, site.revision, site.imported_at, plant_period(site, tx.now)
    return tx.context.data_dir, *plant, version, case and (case.id, case.revision)


def _plan(context: Context, sandbox: str) -> Scene:
    with context.read() as tx:
        case = records.followed(tx, sandbox)
        stored = freshness.plant_of(tx, case) if case else stored_plant(context, sandbox)
        choices = freshness.choices_left(tx, case, stored.plant, case.selected) if case else None
    scene = Scene(stored.plant, freshness.plan_again(stored.plant, choices), stored.report, choices)
    # So that the first look at each of the other pages is as quick as the next.
    for part in ("hold_ups", "totals", "load"):
        getattr(scene, part)
    return scene
