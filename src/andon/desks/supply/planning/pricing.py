"""Which offer is the usual one, what may be bought from an offer, and what counts as extra spend."""

import numpy as np

from andon.base.columns import Flags, Floats, Ints, best_in_group, greatest, group_edges, least, members
from andon.desks.supply.plant.model import NONE, Plant, Source

_NOISE = 1e-7


class Pricing:
    def __init__(self, plant: Plant) -> None:
        self._offers = offers = plant.offers
        items = len(plant.items)
        self.approved: Flags = plant.suppliers.approved[offers.supplier]
        self._whole = plant.items.whole[offers.item]
        self.step: Floats = np.where(offers.multiple > 0, offers.multiple, np.where(self._whole, 1.0, 1e-6))
        # For each offer: the most that it can deliver in one purchase; 0 where it can't be used at all.
        most = np.floor(offers.max_quantity / self.step + _NOISE) * self.step
        usable = (most >= offers.min_quantity - _NOISE) & (plant.items.source[offers.item] == Source.BUY)
        self.most: Floats = np.where(usable, most, 0.0)

        plain = np.flatnonzero(self.approved & (offers.fee == 0))
        lead = offers.lead_seconds + offers.lead_working_days * 1.4 * 86400
        keys = (~offers.preferred[plain], offers.unit_price[plain], lead[plain])
        cheapest = plain[best_in_group(offers.item[plain], *keys)]
        supplier = np.full(items, NONE)
        supplier[offers.item[cheapest]] = offers.supplier[cheapest]
        # The usual offers, by item: the usual supplier's cheapest row at each minimum quantity.
        theirs = plain[offers.supplier[plain] == supplier[offers.item[plain]]]
        _, minimum = np.unique(offers.min_quantity[theirs], return_inverse=True)
        price_break = offers.item[theirs] * len(theirs) + minimum
        self.usual: Ints = theirs[best_in_group(price_break, offers.unit_price[theirs], lead[theirs])]
        self.usual_edges = group_edges(offers.item[self.usual], items)
        self.is_usual: Flags = np.zeros(len(offers), dtype=bool)
        self.is_usual[self.usual] = True

        cheapest_approved = least(offers.item[self.approved], offers.unit_price[self.approved], items)
        dearest_usual = greatest(offers.item[self.usual], offers.unit_price[self.usual], items, -1)
        # For each item: the highest price that is never extra spend. Price breaks lower it for large quantities.
        self.usual_price: Floats = np.where(dearest_usual < 0, cheapest_approved, dearest_usual)
        # For each offer: the extra spend on a unit, in a purchase too small for any of the usual price breaks.
        self.least_premium: Floats = np.maximum(offers.unit_price - self.usual_price[offers.item], 0) * ~self.is_usual

    def round_up(self, offers: Ints, quantity: Floats) -> Floats:
        """The least that can be bought to get `quantity`."""
        step = self.step.take(offers)
        steps = np.maximum(quantity, self._offers.min_quantity[offers]) / step
        return np.round(np.ceil(steps - _NOISE - steps * 1e-15) * step, 6)

    def extra_spend(self, offers: Ints, quantity: Floats) -> Floats:
        """The fee, and the price paid above the usual supplier's for the same quantity."""
        extra = np.zeros(len(offers))
        unusual = np.flatnonzero(~self.is_usual[offers])
        offers, quantity = offers[unusual], quantity[unusual]
        item = self._offers.item[offers]
        purchase, row = members(self.usual_edges, item)
        reached = self._offers.min_quantity[self.usual[row]] <= quantity[purchase]
        break_price = least(purchase[reached], self._offers.unit_price[self.usual[row[reached]]], len(offers))
        premium = self._offers.unit_price[offers] - np.minimum(break_price, self.usual_price[item])
        extra[unusual] = self._offers.fee[offers] + quantity * np.maximum(premium, 0)
        return extra
