"""From typed tables to the plant that the planner reads."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from andon.base.errors import Fault, InputError
from andon.base.working_time import DAY
from andon.desks.supply.plant import buying, demand, making
from andon.desks.supply.plant.assumptions import write_report
from andon.desks.supply.plant.draft import Draft
from andon.desks.supply.plant.holding_back import HoldingBack
from andon.desks.supply.plant.levels import find_levels
from andon.desks.supply.plant.model import Plant, Source
from andon.desks.supply.plant.report import NotPlanned, ReadingReport
from andon.desks.supply.plant.tables import PlantTables


@dataclass(frozen=True, eq=False)
class LoadedPlant:
    plant: Plant
    report: ReadingReport
    tables: PlantTables


def build_plant(
    tables: PlantTables, *, now: float, skip_faulty: bool = False, clock: float | None = None
) -> LoadedPlant:
    """The plant at the time `now`. The tables' age is measured at `clock`, which is `now` unless given."""
    draft = Draft(tables)
    rows, settings = draft.rows, draft.settings
    source = making.sources(draft)
    making.leave_out_unused(draft, source)
    making.check_closures(draft)
    step_prices, level = making.check_steps(draft), find_levels(draft)
    offers, purchase_orders = buying.read_offers(draft, source), buying.read_purchase_orders(draft)
    orders, work_orders = demand.read_orders(draft), demand.read_work_orders(draft)

    faults = [fault for table in rows.values() for fault in table.faults]
    if draft.fatal or (faults and not skip_faulty):
        raise InputError(_in_order([*draft.fatal, *faults]))
    held_items = np.zeros(len(source), dtype=bool)
    not_planned: tuple[NotPlanned, ...] = ()
    if any(table.faulty.any() for table in rows.values()):
        holding = HoldingBack(draft, source)
        if holding.unskippable:
            raise InputError(_in_order([*faults, *holding.unskippable]))
        held_items, not_planned = holding.items, holding.hold_back(orders)

    orders = orders.take(rows["orders"].kept)
    items, steps = making.build_items(draft, source, level, held_items), making.build_steps(draft, step_prices)
    can_make = (items.source == Source.MAKE) & (items.has_bom | np.isin(np.arange(len(items)), steps.item))
    work_orders = work_orders.take(rows["work_orders"].kept)
    plant = Plant(
        company=settings.company,
        currency=settings.currency,
        zone=settings.zone,
        now=float(now // 1),
        expedite_limit=settings.expedite_limit,
        overdue_seconds=settings.overdue_days * DAY,
        safety_margin_days=settings.safety_margin_days,
        calendar=draft.calendar,
        calendars=making.build_calendars(draft),
        items=items,
        bom=making.build_bom(draft),
        steps=steps,
        centres=making.build_centres(draft),
        suppliers=buying.build_suppliers(draft),
        offers=offers.take(rows["offers"].kept),
        purchase_orders=purchase_orders.take(rows["purchase_orders"].kept),
        work_orders=replace(work_orders, material_issued=work_orders.material_issued | ~can_make[work_orders.item]),
        orders=replace(orders, number=demand.numbered(orders.number)),
    )
    report = write_report(tables, draft, plant, now if clock is None else clock)
    return LoadedPlant(plant, replace(report, skipped=tuple(_in_order(faults)), not_planned=not_planned), tables)


def _in_order(faults: Iterable[Fault]) -> list[Fault]:
    return sorted(dict.fromkeys(faults), key=lambda fault: (fault.file or "", fault.row or 0))
