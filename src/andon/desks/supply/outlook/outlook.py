"""A plant with its plan, and what is worked out from them once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from andon.base.columns import Ints, Texts
from andon.base.errors import NotFoundError
from andon.desks.supply.planning.balance import Lots, Origin
from andon.desks.supply.planning.clocks import Clocks
from andon.desks.supply.planning.pegging import Pegs, peg, planned_lots
from andon.desks.supply.planning.plan import Plan, Uses
from andon.desks.supply.plant.model import NONE, Plant, Source


@dataclass(frozen=True, eq=False)
class Outlook:
    plant: Plant
    plan: Plan

    @cached_property
    def clocks(self) -> Clocks:
        return Clocks(self.plant)

    @cached_property
    def pegs(self) -> Pegs:
        return peg(self.plant, self.plan)

    @cached_property
    def receipts(self) -> Lots:
        """All that the plan counts on coming in. Rows are as in `Pegs`."""
        lots = planned_lots(self.plant, self.plan, self.clocks)
        return lots.take(lots.origin != Origin.STOCK)

    @cached_property
    def uses(self) -> Uses:
        """What leaves stock. A phantom's need beyond its stock goes to its components, and never to a shelf."""
        source, uses = self.plant.items.source, self.plan.uses
        picked = self.pegs.take(source[self.pegs.item] == Source.PHANTOM)
        stocked = uses.take(source[uses.item] != Source.PHANTOM)
        return stocked.join(Uses(picked.item, picked.quantity, picked.used, picked.line))

    @cached_property
    def job_centres(self) -> Ints:
        centres: Ints = np.append(self.plant.steps.centre, NONE)[self.plan.jobs.step]
        return centres

    def supplier_name(self, row: int) -> str:
        return str(self.plant.suppliers.name[row] or self.plant.suppliers.id[row])

    def source_of(self, origin: int, row: int) -> tuple[str, str]:
        """The number of the order behind a receipt, and its supplier. Either may be blank."""
        plant = self.plant
        if origin == Origin.PURCHASE_ORDER:
            supplier = plant.purchase_orders.supplier[row]
            return plant.purchase_orders.po[row], "" if supplier == NONE else self.supplier_name(supplier)
        if origin == Origin.PURCHASE:
            return "", self.supplier_name(plant.offers.supplier[self.plan.purchases.offer[row]])
        work_order = row if origin == Origin.WORK_ORDER else self.plan.jobs.work_order[row]
        return "" if work_order == NONE else plant.work_orders.id[work_order], ""


def rows_named(ids: Texts, name: str, what: str) -> Ints:
    rows = np.flatnonzero(ids == name)
    if not len(rows):
        raise NotFoundError(f"This plant has no {what} {name!r}.")
    return rows
