"""A plant's calendars, laid out over the time that a plan can reach."""

from functools import cached_property

import numpy as np

from andon.base.columns import Floats
from andon.base.working_time import DAY, Calendar, LocalTime, Shift, WorkingTime
from andon.desks.supply.plant.model import NONE, Plant

_WEEKDAYS = Calendar("Mon-Fri", tuple(Shift(weekday, 0, int(DAY)) for weekday in range(5)))


def last_known_time(plant: Plant) -> float:
    """Later than every due date and every arrival that the tables state."""
    stated = (plant.orders.due, plant.purchase_orders.expected, plant.work_orders.finishes)
    latest = max(times.max(initial=plant.now + plant.overdue_seconds) for times in stated)
    return float(np.ceil(latest)) + 7 * DAY


class Clocks:
    def __init__(self, plant: Plant) -> None:
        self._plant = plant
        longest_lead = (plant.offers.lead_seconds + 7 * DAY * plant.offers.lead_working_days).max(initial=0)
        self.first = plant.now - (30 + 7 * plant.safety_margin_days) * DAY
        reopens = [end for calendar in plant.calendars for _, end in calendar.closures]
        self.until: float = max([last_known_time(plant), *reopens]) + longest_lead + 366 * DAY
        self._laid_out: dict[int, WorkingTime] = {}

    def extend(self, time: float) -> bool:
        """Lays the calendars out well past `time`, unless they reach it already."""
        if time <= self.until:
            return False
        self.until = 2 * time - self._plant.now
        self._laid_out.clear()
        vars(self).pop("local", None)
        return True

    @cached_property
    def local(self) -> LocalTime:
        return LocalTime(self._plant.zone, self.first, self.until)

    def __getitem__(self, calendar: int) -> WorkingTime:
        """`NONE` gives Monday to Friday, the working days of a supplier with no calendar."""
        if calendar not in self._laid_out:
            shifts = _WEEKDAYS if calendar == NONE else self._plant.calendars[calendar]
            self._laid_out[calendar] = WorkingTime(shifts, self.local, self.first, self.until)
        return self._laid_out[calendar]

    @property
    def office(self) -> WorkingTime | None:
        """When the plant orders and receives. None: at any time."""
        return None if self._plant.calendar == NONE else self[self._plant.calendar]

    def less_margin(self, times: Floats) -> Floats:
        days = self._plant.safety_margin_days
        return np.floor(self.office.add_working_days(times, -days) if self.office and days else times - days * DAY)

    def open_share(self, calendar: int) -> float:
        """The part of an ordinary week in which a calendar is open."""
        if calendar == NONE:
            return 1.0
        shifts = self._plant.calendars[calendar].shifts
        return min(1.0, sum(shift.end_seconds - shift.start_seconds for shift in shifts) / (7 * DAY))
