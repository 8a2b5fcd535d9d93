"""Planning for suppliers that are late. They are still asked for the stated date, and the plan waits longer."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from andon.base.columns import Floats, Ints
from andon.base.working_time import DAY
from andon.desks.supply.planning.clocks import Clocks
from andon.desks.supply.planning.lead_times import LeadTimes
from andon.desks.supply.planning.plan import Allowance
from andon.desks.supply.plant.model import Plant, Slips


def allowing(plant: Plant, allowances: Mapping[int, Allowance]) -> Plant:
    """These stand in for the plant's own, weekday effects included."""
    if not allowances:
        return plant
    rows = list(allowances)
    slips = (plant.slips or Slips.none(len(plant.suppliers))).take(np.arange(len(plant.suppliers) + 1))
    slips.late_seconds[rows], slips.ahead_seconds[rows] = np.array(list(allowances.values())).T
    slips.ordered_on[rows] = slips.promised_on[rows] = 0
    return replace(plant, slips=slips)


class AllowingLeadTimes:
    """`LeadTimes`, with the slips that the plant counts on."""

    def __init__(self, plant: Plant, clocks: Clocks) -> None:
        self._plant, self._clocks, self._slips = plant, clocks, plant.slips
        self.stated = stated = LeadTimes(plant, clocks)
        every = np.arange(len(plant.offers))
        self.soonest: Floats = self._slipped(every, np.full(len(every), stated.first_order), stated.soonest)

    def usable(self, offers: Ints, ordered: Floats, promised: Floats) -> Floats:
        return np.maximum(self._slipped(offers, ordered, promised), self.soonest[offers])

    def order_by(self, offers: Ints, needed: Floats) -> Floats:
        if self._slips:
            slips, office = self._slips.take(self._plant.offers.supplier[offers]), self._clocks.office
            ahead = np.maximum(slips.ahead_seconds, slips.late_seconds)
            ahead += slips.ordered_on.max(axis=1) + slips.promised_on.max(axis=1)
            needed = (office.last_open(needed) if office else needed) - ahead
        return self.stated.order_by(offers, needed)

    def receipt(self, suppliers: Ints, expected: Floats) -> Floats:
        stated = self.stated.receipt(expected)
        if not self._slips:
            return stated
        slip = self._slips.late_seconds[suppliers] + self._slips.promised_on[suppliers, self._weekday(expected)]
        return np.maximum(self.stated.receipt(np.maximum(expected + slip, self._plant.now)), stated)

    def _slipped(self, offers: Ints, ordered: Floats, promised: Floats) -> Floats:
        if not (slips := self._slips):
            return promised
        suppliers = self._plant.offers.supplier[offers]
        slip = slips.late_seconds[suppliers] + slips.ordered_on[suppliers, self._weekday(ordered + 1)]
        slip += slips.promised_on[suppliers, self._weekday(promised)]
        return np.where(slip > 0, self.stated.receipt(promised + slip), promised)

    def _weekday(self, times: Floats) -> Ints:
        """Monday is 0, and midnight belongs to the day that it ends."""
        return (np.ceil(self._clocks.local.wall(times) / DAY).astype(np.int64) + 2) % 7
