"""Where items come from other than new jobs: stock, open orders and purchases."""

from collections.abc import Collection, Mapping

import numpy as np

from andon.base.columns import Floats, Ints, best_in_group, group_edges
from andon.base.working_time import DAY
from andon.desks.supply.planning.allowances import AllowingLeadTimes
from andon.desks.supply.planning.balance import Lots, Origin, millionths
from andon.desks.supply.planning.clocks import Clocks
from andon.desks.supply.planning.lead_times import whole_seconds
from andon.desks.supply.planning.pricing import Pricing
from andon.desks.supply.plant.model import Plant, Source

# A firm order that is late either way waits this much longer for an open order, rather than have it bought twice.
PATIENCE_SECONDS = 7 * DAY


class Sources:
    def __init__(self, plant: Plant, clocks: Clocks) -> None:
        self._plant = plant
        self.pricing, self.lead_times = Pricing(plant), AllowingLeadTimes(plant, clocks)
        orders = plant.purchase_orders
        self.receipts = self.lead_times.receipt(orders.supplier, orders.expected)
        self.can_pull_in: Ints = np.flatnonzero(np.isfinite(orders.pull_in_to))
        self.pulled_receipts = self.receipts.copy()
        pulled = orders.supplier[self.can_pull_in], orders.pull_in_to[self.can_pull_in]
        self.pulled_receipts[self.can_pull_in] = self.lead_times.receipt(*pulled)
        # A written plan names a pull-in by order and item, so such lines move together, led by the first.
        self.pull_in_leader = np.arange(len(orders))
        leaders: dict[tuple[str, int], int] = {}
        for row in self.can_pull_in.tolist():
            self.pull_in_leader[row] = leaders.setdefault((orders.po[row], orders.item[row]), row)

        self.usual_offers = self._usual_offers()
        self.usual_edges = group_edges(plant.offers.item[self.usual_offers], len(plant.items))
        soonest = self.lead_times.soonest
        fastest = self.usual_offers[best_in_group(plant.offers.item[self.usual_offers], soonest[self.usual_offers])]
        # All that the usual offers could deliver, as early as they could.
        self.usual = Lots.of(
            Origin.PURCHASE,
            plant.offers.item[fastest],
            millionths(self.pricing.most[fastest]),
            soonest[fastest],
            fastest,
        )
        self._on_hand = _on_hand(plant)

    def existing(self, pull_ins: Collection[int]) -> Lots:
        """Stock, and the open orders that need nothing more from us."""
        orders = self._plant.purchase_orders
        arrives = self.arrivals(pull_ins)
        rows = np.arange(len(orders))
        return self._on_hand.join(
            Lots.of(Origin.PURCHASE_ORDER, orders.item, millionths(orders.quantity), arrives, rows)
        )

    def arrivals(self, pull_ins: Collection[int]) -> Floats:
        arrives, pulled = self.receipts.copy(), self.pulled_lines(pull_ins)
        arrives[pulled] = self.pulled_receipts[pulled]
        return arrives

    def pulled_lines(self, pull_ins: Collection[int]) -> Ints:
        chosen = np.zeros(len(self.pull_in_leader), dtype=bool)
        chosen[self.pull_in_leader[list(pull_ins)]] = True
        return self.can_pull_in[chosen[self.pull_in_leader[self.can_pull_in]]]

    def rush(self, most: Mapping[int, float]) -> Lots:
        offers = np.array(sorted(most), dtype=np.int64)
        wanted = np.array([most[offer] for offer in offers.tolist()], dtype=float)
        quantity = np.minimum(self.pricing.round_up(offers, np.minimum(wanted, 1e15)), self.pricing.most[offers])
        arrives = self.lead_times.soonest[offers]
        lots = Lots.of(Origin.RUSH, self._plant.offers.item[offers], millionths(quantity), arrives, offers)
        return lots.take((wanted > 0) & (quantity > 0) & ~np.isin(offers, self.usual_offers))

    def _usual_offers(self) -> Ints:
        """The usual offers that can be used. Where an item's price breaks have maximums, only its largest."""
        item, most = self._plant.offers.item, self.pricing.most
        usual = self.pricing.usual[most[self.pricing.usual] > 0]
        keep = np.isinf(most[usual])
        keep[best_in_group(item[usual], -most[usual], self._plant.offers.unit_price[usual])] = True
        return usual[keep]


def _on_hand(plant: Plant) -> Lots:
    items, work = plant.items, plant.work_orders
    stock = np.where(items.source == Source.UNTRACKED, np.inf, items.stock)
    stocked, issued = np.flatnonzero(stock > 0), np.flatnonzero(work.material_issued)
    finishes = whole_seconds(np.maximum(work.finishes[issued], plant.now))
    return Lots.of(Origin.STOCK, stocked, millionths(stock[stocked]), plant.now).join(
        Lots.of(Origin.WORK_ORDER, work.item[issued], millionths(work.quantity[issued]), finishes, issued)
    )
