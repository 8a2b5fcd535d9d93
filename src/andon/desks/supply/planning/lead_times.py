"""When a purchase arrives, and when it must be placed."""

import numpy as np

from andon.base.columns import Floats, Ints
from andon.base.working_time import DAY
from andon.desks.supply.planning.clocks import Clocks
from andon.desks.supply.plant.model import NONE, Plant


def whole_seconds(seconds: Floats) -> Floats:
    """Rounds up, but not for binary noise."""
    return np.ceil(seconds - 1e-4) + 0.0


def ordering_horizon(plant: Plant) -> float:
    """A purchase is due if it could not wait for tomorrow's look at the plant."""
    return LeadTimes(plant).first_order + DAY


class LeadTimes:
    def __init__(self, plant: Plant, clocks: Clocks | None = None) -> None:
        self._plant, self._clocks = plant, clocks or Clocks(plant)
        offers, suppliers = plant.offers, plant.suppliers
        self._lead = whole_seconds(offers.lead_seconds)
        self._cutoff = suppliers.cutoff_seconds[offers.supplier]
        self._cutoff_delay = whole_seconds(suppliers.cutoff_delay_seconds)[offers.supplier]
        own_calendar = suppliers.calendar[offers.supplier]
        self._calendar = np.where(own_calendar == NONE, plant.calendar, own_calendar)
        now = np.array([plant.now])
        self.first_order: float = float(self._next_open(now)[0])
        # For each offer: the arrival of a purchase placed now, which no later one beats.
        every = np.arange(len(offers))
        starts = [np.full(len(offers), time) for time in {plant.now, self.first_order}]
        self.soonest: Floats = np.maximum.reduce([self._arrival(every, ordered) for ordered in starts])

    def arrival(self, offers: Ints, ordered: Floats) -> Floats:
        return np.maximum(self._arrival(offers, self._next_open(ordered)), self.soonest.take(offers))

    def order_by(self, offers: Ints, needed: Floats) -> Floats:
        """The latest time to order for arrival by `needed`; the first chance, where that is too late already."""
        ordered = self._last_open(self._travel(offers, self._last_open(needed), -1))
        if np.isfinite(self._cutoff).any():
            # Going back to the last opening may land after an earlier day's cutoff, hence twice.
            for _ in range(2):
                past_cutoff = np.maximum(self._time_of_day(ordered) - self._cutoff[offers], 0)
                ordered = self._last_open(ordered - past_cutoff)
        ordered = np.maximum(np.floor(ordered), self.first_order)
        # Night-only office hours and clock changes can defeat the steps above.
        missed = np.flatnonzero(self.arrival(offers, ordered) > needed)
        step = DAY
        while len(missed := missed[ordered[missed] > self.first_order]):
            ordered[missed] = np.maximum(self._last_open(ordered[missed] - step), self.first_order)
            missed = missed[self.arrival(offers[missed], ordered[missed]) > needed[missed]]
            step *= 2
        return ordered

    def receipt(self, expected: Floats) -> Floats:
        """When an open purchase order can be used: after the grace for overdue ones, and not on a day off."""
        plant, office = self._plant, self._clocks.office
        arrives = whole_seconds(np.where(expected < plant.now, plant.now + plant.overdue_seconds, expected))
        return np.where(office.on_working_day(arrives), arrives, office.next_open(arrives)) if office else arrives

    def _arrival(self, offers: Ints, ordered: Floats) -> Floats:
        if np.isfinite(self._cutoff).any():
            ordered = ordered + (self._time_of_day(ordered) > self._cutoff[offers]) * self._cutoff_delay[offers]
        return self._next_open(self._travel(offers, ordered, 1))

    def _travel(self, offers: Ints, times: Floats, direction: int) -> Floats:
        times = times + direction * self._lead[offers]
        days = self._plant.offers.lead_working_days[offers]
        counted = np.flatnonzero(days > 0)
        calendars = self._calendar[offers[counted]]
        for calendar in set(calendars.tolist()):
            rows = counted[calendars == calendar]
            times[rows] = np.round(self._clocks[calendar].add_working_days(times[rows], direction * days[rows]))
        return times

    def _time_of_day(self, times: Floats) -> Floats:
        return self._clocks.local.wall(times) % DAY

    def _next_open(self, times: Floats) -> Floats:
        return office.next_open(times) if (office := self._clocks.office) else times

    def _last_open(self, times: Floats) -> Floats:
        return office.last_open(times) if (office := self._clocks.office) else times
