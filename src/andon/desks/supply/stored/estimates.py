"""The supply policy: what outcomes have taught about suppliers. It holds estimates and nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import time
from typing import Any, TypedDict

import numpy as np

from andon.base.working_time import HOUR, seconds_after_midnight
from andon.desks.supply.plant.model import Plant, Slips


class Cutoff(TypedDict):
    supplier: str
    cutoff: str  # local time of day
    delay_hours: float


class LeadTime(TypedDict):
    """Replaces one stated lead time, so it lapses when the tables state another. Only older policies hold these."""

    supplier: str
    item: str
    stated_hours: float
    stated_working_days: float
    lead_hours: float
    lead_working_days: float


def with_estimates(plant: Plant, values: Mapping[str, Any]) -> Plant:
    plant = _with_slips(plant, values.get("slips", ()))
    return _with_lead_times(_with_cutoffs(plant, values.get("cutoffs", ())), values.get("lead_times", ()))


def _with_slips(plant: Plant, learnt: Sequence[Mapping[str, Any]]) -> Plant:
    """Each is a supplier's hours of slip, as `learning.lessons` writes them."""
    if not learnt:
        return plant
    slips = Slips.none(len(plant.suppliers))
    for each in learnt:
        row = np.flatnonzero(plant.suppliers.id == each["supplier"])
        slips.late_seconds[row], slips.ahead_seconds[row] = each["typical_hours"] * HOUR, each["p90_hours"] * HOUR
        slips.ordered_on[row] = np.array(each["ordered_on_hours"]) * HOUR
        slips.promised_on[row] = np.array(each["promised_on_hours"]) * HOUR
    return replace(plant, slips=slips)


def _with_cutoffs(plant: Plant, cutoffs: Sequence[Cutoff]) -> Plant:
    suppliers = plant.suppliers
    seconds, delay = suppliers.cutoff_seconds.copy(), suppliers.cutoff_delay_seconds.copy()
    for each in cutoffs:
        row = suppliers.id == each["supplier"]
        seconds[row] = seconds_after_midnight(time.fromisoformat(each["cutoff"]))
        delay[row] = each["delay_hours"] * HOUR
    return replace(plant, suppliers=replace(suppliers, cutoff_seconds=seconds, cutoff_delay_seconds=delay))


def _with_lead_times(plant: Plant, lead_times: Sequence[LeadTime]) -> Plant:
    offers = plant.offers
    seconds, days = offers.lead_seconds.copy(), offers.lead_working_days.copy()
    supplier, item = plant.suppliers.id[offers.supplier], plant.items.id[offers.item]
    # In order, since a later correction may lengthen what an earlier one made.
    for each in lead_times:
        rows = (supplier == each["supplier"]) & (item == each["item"])
        rows &= np.isclose(seconds, each["stated_hours"] * HOUR) & (days == each["stated_working_days"])
        seconds[rows], days[rows] = each["lead_hours"] * HOUR, each["lead_working_days"]
    return replace(plant, offers=replace(offers, lead_seconds=seconds, lead_working_days=days))
