from datetime import date

import numpy as np
import pytest

from andon.base.charts import Scale
from andon.base.working_time import HOUR
from andon.desks.supply.outlook import orders, stock
from andon.desks.supply.outlook.load import load
from andon.desks.supply.outlook.outlook import Outlook
from andon.desks.supply.outlook.timeline import timeline
from andon.desks.supply.pages.drawing import steps, time_axis
from andon.desks.supply.planning.balance import Origin
from andon.desks.supply.planning.what_if import delayed
from andon.desks.supply.plant.model import Source
from andon.desks.supply.recovery.usual import plan_as_usual
from tests.supply.plants import AS_OF, plant_of
from tests.supply.random_plants import random_plant

# Monday 00:00. Six controllers are in stock, and the eight on order have slipped from hour 16 to hour 96.
PUMPS = {
    "bom": "parent,component,quantity\nPUMP,CTRL,1",
    "routings": "item,work_center,run_minutes\nPUMP,bench,240",
    "stock": "item,quantity\nCTRL,6",
    "purchase_orders": "po,supplier,item,quantity,promised,expected\nPO-1,Acme,CTRL,8,2026-01-05 16:00,2026-01-08",
    "orders": "order,item,quantity,due\nFIRST,PUMP,4,2026-01-06 00:00\nSECOND,PUMP,8,2026-01-07 12:00",
}


def outlook_of(plant):
    return Outlook(plant, plan_as_usual(plant))


def row_of(outlook, item):
    return outlook.plant.items.id.tolist().index(item)


def test_a_late_order_comes_first_and_is_put_down_to_the_purchase_order():
    outlook = outlook_of(plant_of(**PUMPS))
    found = orders.standings(outlook)
    assert outlook.plant.orders.order[found.line].tolist() == ["SECOND", "FIRST"]
    assert found.standing.tolist() == [orders.Standing.LATE, orders.Standing.ON_TIME]
    assert found.late_days[0] == 2.5
    assert [(each.subject, len(each.lines)) for each in orders.hold_ups(outlook, found)] == [("PO-1", 1)]


def test_stock_falls_to_nothing_until_the_delivery_and_ends_with_what_is_left_over():
    outlook = outlook_of(plant_of(**PUMPS))
    found = stock.movements(outlook, row_of(outlook, "CTRL"))
    delivery = found.origin.tolist().index(Origin.PURCHASE_ORDER)
    assert (found.time[delivery] - AS_OF, found.stock[delivery - 1], found.stock[-1]) == (96 * HOUR, 0, 2)
    assert stock.runs_out(found) is None


def test_a_part_runs_out_at_the_first_need_that_only_a_new_purchase_covers():
    plant = plant_of(
        stock="item,quantity\nBOLT,5",
        offers="supplier,item,lead_days\nAcme,BOLT,1",
        orders="order,item,quantity,due\nA,BOLT,5,2026-01-10\nB,BOLT,3,2026-01-30",
    )
    outlook = outlook_of(plant)
    found = stock.movements(outlook, 0)
    assert stock.runs_out(found) == outlook.plan.ships[1]
    assert (found.stock[-1], found.without_new[-1]) == (0, -3)


def test_a_timeline_shows_the_slip_and_the_work_that_waits_for_it():
    outlook = outlook_of(plant_of(**PUMPS))
    found = timeline(outlook, np.array([1]))
    delivery, work = found.stages
    assert (delivery.number, delivery.spans[0].where, delivery.quantity, delivery.holds_up) == ("PO-1", "Acme", 6, True)
    assert (delivery.promised - AS_OF, delivery.end - AS_OF) == (16 * HOUR, 96 * HOUR)
    assert (work.spans[0].where, work.quantity, work.end - AS_OF) == ("bench", 8, 120 * HOUR)
    assert found.from_stock == {row_of(outlook, "CTRL"): 2}


def test_load_counts_only_the_hours_in_which_a_centre_is_open():
    plant = plant_of(
        routings="item,work_center,run_minutes\nPUMP,bench,60",
        work_centers="work_center,machines,calendar\nbench,1,days",
        calendars="calendar,days,start,end\ndays,Mon-Fri,08:00,16:00",
        orders="order,item,quantity,due\nA,PUMP,12,2026-01-06 12:00",
    )
    found = load(outlook_of(plant))
    assert found.days[0] == date(2026, 1, 5)
    assert found.busy[0, :3].tolist() == [8, 4, 0]
    assert (found.by_week().busy[0, 0], found.by_week().open[0, 0]) == (12, 40)


def test_a_delay_reports_only_the_orders_that_cross_their_due_date():
    plant = plant_of(**PUMPS | {"stock": "item,quantity\nCTRL,4", "orders": PUMPS["orders"].replace("01-07", "01-12")})
    found = orders.newly_late(outlook_of(plant), outlook_of(delayed(plant, {"Acme": 5})))
    assert plant.orders.order[found.line].tolist() == ["SECOND"]
    assert not len(orders.newly_late(outlook_of(delayed(plant, {"Acme": 5})), outlook_of(delayed(plant, {"Acme": 9}))))


@pytest.mark.parametrize("seed", range(12))
def test_the_views_of_any_plan_add_up(seed, tmp_path):
    outlook = outlook_of(random_plant(seed, tmp_path))
    plant, plan, totals = outlook.plant, outlook.plan, stock.totals(outlook)
    for item in np.flatnonzero(plant.items.source != Source.UNTRACKED).tolist():
        levels = np.append(plant.items.stock[item], stock.movements(outlook, item).stock)
        assert levels.min() > -1e-4
        left = plant.items.stock[item] + totals.on_order[item] + totals.planned[item] - totals.needed[item]
        assert levels[-1] == pytest.approx(left, abs=1e-4)
    assert (orders.standings(outlook).standing <= orders.Standing.PAST_DUE).sum() == plan.orders_late
    found = load(outlook)
    assert (found.busy >= 0).all()
    assert (found.busy <= found.open + 1e-3).all()
    for line in range(len(plant.orders)):
        assert all(stage.start <= stage.end for stage in timeline(outlook, np.array([line])).stages)


def test_a_crowded_line_stays_short_and_keeps_its_lowest_point():
    times, levels = AS_OF + np.arange(100_000.0), np.full(100_000, 50.0)
    levels[77_777] = 0
    axis = time_axis(times[0], times[-1], plant_of(**PUMPS).zone)
    points = steps(axis.scale, Scale(0, 100, 200, 0), times, levels)
    assert len(points) < 1000
    assert max(y for _, y in points) == 200
