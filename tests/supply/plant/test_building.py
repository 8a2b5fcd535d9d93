import math

import pytest

from andon.base.errors import InputError
from andon.base.working_time import DAY, HOUR, Shift
from andon.desks.supply.plant.model import LAST_PRIORITY, NONE, Source
from tests.supply.plants import AS_OF, ORANGE, loaded, plant_of

ITEMS = "item\nA\nB\nC"


def faults(**tables):
    with pytest.raises(InputError) as refusal:
        loaded(**tables)
    return [str(fault) for fault in refusal.value.faults]


def by_item(plant, column):
    return dict(zip(plant.items.id, getattr(plant.items, column).tolist(), strict=True))


def left_out(report):
    return {table.table: dict(table.left_out) for table in report.tables if table.left_out}


def test_defaults_fill_what_the_tables_leave_out():
    plant = plant_of(offers="supplier,item,lead_days\nS,A,2\nS,A,1", orders="order,item,quantity,due\nO,A,1,2026-01-05")
    assert (plant.expedite_limit, plant.overdue_seconds, plant.safety_margin_days) == (math.inf, 7 * DAY, 2)
    assert (plant.orders.due[0], plant.orders.priority[0]) == (AS_OF + DAY, LAST_PRIORITY)
    assert math.isnan(plant.orders.late_cost_per_day[0])
    assert (plant.suppliers.approved[0], plant.suppliers.cutoff_delay_seconds[0]) == (True, 24 * HOUR)
    assert (plant.offers.id.tolist(), plant.offers.named.any()) == (["S-A", "S-A-2"], False)


def test_a_time_without_an_offset_is_the_plants_own():
    plant = plant_of(
        settings="timezone,australia/sydney\nas_of,2026-01-05",
        items=ITEMS,
        orders="order,item,quantity,due\nO,A,1,2026-01-06 08:00",
    )
    assert plant.moment(plant.now).isoformat() == "2026-01-05T00:00:00+11:00"
    assert plant.moment(plant.orders.due[0]).isoformat() == "2026-01-06T08:00:00+11:00"


def test_what_is_outstanding_counts_packs_receipts_and_returns():
    plant = plant_of(
        purchase_orders="""po,item,quantity,received,returned,units_per_pack,promised
            boxes,A,10,,,10,2026-02-01
            returned,A,100,80,20,,2026-02-01
            over-delivered,A,10,12,,,2026-02-01
            noise,A,0.3,0.30000000000000004,,,2026-02-01""",
        orders="order,item,quantity,shipped,due\nO,A,10,4,2026-02-01\nP,A,10,10,2026-02-01",
        work_orders="work_order,item,quantity,completed,finishes,material_issued\nW,A,10,3,2026-02-01,no",
        bom="parent,component,quantity\nA,B,1",
    )
    assert plant.purchase_orders.quantity.tolist() == [100, 40]
    assert plant.purchase_orders.supplier.tolist() == [NONE, NONE]
    assert (plant.orders.order.tolist(), plant.orders.quantity.tolist()) == (["O"], [6])
    assert (plant.work_orders.quantity.tolist(), plant.work_orders.material_issued.tolist()) == ([7], [False])


def test_rows_are_left_out_by_status_and_counted_whatever_else_they_hold():
    result = loaded(
        items=ITEMS,
        orders="""order,item,quantity,due,status
            1,A,1,2026-02-01,
            2,A,1,2026-02-01,To Deliver and Bill
            3,A,1,2026-02-01,sale
            4,unheard of,,,Quotation Sent
            5,A,1,never,CANCELED
            6,A,1,2026-02-01,Completed
            7,A,1,2026-02-01,draft""",
    )
    assert result.plant.orders.order.tolist() == ["1", "2", "3"]
    assert left_out(result.report) == {"orders": {"quotation": 1, "cancelled": 1, "closed": 1, "draft": 1}}


def test_an_unknown_status_is_refused_by_name():
    assert faults(items=ITEMS, orders="order,item,quantity,due,status\n1,A,1,2026-02-01,cancled") == [
        "orders.csv, row 2, column status: 'cancled' is not a known status. Did you mean cancelled?"
    ]


def test_only_available_stock_is_usable_and_it_is_never_negative():
    result = loaded(stock="item,quantity,status\nA,5,\nA,2,Available\nA,9,QC hold\nA,-1,\nB,-4,")
    assert by_item(result.plant, "stock") == {"A": 6, "B": 0}
    assert left_out(result.report) == {"stock": {"qc hold": 1}}
    assert "The stock of B adds up to less than nothing, and is taken as 0." in result.report.lines()


def test_an_offer_in_packs_and_another_currency_is_compared_in_the_plants_units():
    offers = plant_of(
        rates="currency,rate\nUSD,0.9",
        offers="""supplier,item,lead_working_days,unit_price,currency,min_quantity,max_quantity,expedite_fee,purchase_uom,units_per_pack
            S,A,3,4.2050,usd,2,50,10,box,1000""",
    ).offers
    assert (offers.unit_price[0], offers.fee[0]) == pytest.approx((0.0037845, 9))
    assert (offers.min_quantity[0], offers.multiple[0], offers.max_quantity[0]) == (2000, 1000, 50_000)
    assert (offers.quoted_price[0], offers.currency[0], offers.purchase_uom[0]) == ("4.205", "USD", "box")
    assert (offers.lead_seconds[0], offers.lead_working_days[0]) == (0, 3)


def test_units_are_whole_unless_they_are_a_measure():
    plant = plant_of(items="item,uom\nA,\nB,Box\nC,Kg\nD,m²\nE,Litres\nF,Nos\nG,gal (US)\nH,Set\nI,Inches")
    assert [item for item, whole in by_item(plant, "whole").items() if not whole] == ["C", "D", "E", "G", "I"]


def test_source_and_levels_follow_the_bom_unless_stated():
    result = loaded(
        items="item,source\nTOP,\nKIT,Phantom\nBOUGHT,buy\nRAW,\nGLUE,untracked",
        bom="""parent,component,quantity,scrap_percent
            TOP,KIT,1,
            TOP,RAW,2,10
            TOP,RAW,1,
            KIT,RAW,1,
            TOP,GLUE,1,
            BOUGHT,RAW,1,""",
    )
    plant = result.plant
    assert plant.items.source.tolist() == [Source.MAKE, Source.PHANTOM, Source.BUY, Source.BUY, Source.UNTRACKED]
    assert plant.items.level.tolist() == [0, 1, 0, 2, 0]
    assert plant.items.has_bom.tolist() == [True, True, True, False, False]
    assert plant.bom.per_unit.tolist() == pytest.approx([1, 3.2, 1])
    assert left_out(result.report) == {"bom": {"parent is not made": 1, "untracked component": 1}}


def test_steps_run_in_the_order_of_their_numbers():
    plant = plant_of(
        routings="""item,step,work_center,run_minutes,supplier,lead_days,unit_price,wait_hours
            A,100,W,1,,,,
            A,20,,,PLATER,3,0.5,
            A,9,W,2,,,,4
            B,cut,W,1,,,,
            B,bend,W,1,,,,"""
    )
    assert plant.steps.step.tolist() == ["9", "20", "100", "cut", "bend"]
    assert (plant.steps.centre[1], plant.steps.lead_seconds[1], plant.steps.unit_price[1]) == (NONE, 3 * DAY, 0.5)
    assert (plant.steps.run_seconds[0], plant.steps.wait_seconds[0]) == (120, 4 * HOUR)


def test_calendars_take_night_shifts_closures_and_the_plants_default():
    plant = plant_of(
        settings="calendar,Day",
        calendars="calendar,days,start,end\nday,Mon,08:00,16:00\nDAY,Tue,08:00,12:00\nnight,Sun,22:00,06:00",
        closures="calendar,start,end\n,2026-01-05,2026-01-05\nnight,2026-01-06 12:00,2026-01-06 13:00",
        work_centers="work_center,calendar\nW1,\nW2,night",
    )
    day, night = plant.calendars
    assert (plant.calendar, plant.centres.calendar.tolist()) == (0, [0, 1])
    assert [shift.weekday for shift in day.shifts] == [0, 1]
    assert night.shifts == (Shift(6, 22 * 3600, 30 * 3600),)
    assert (day.closures, len(night.closures)) == (((AS_OF, AS_OF + DAY),), 2)


def test_a_reference_in_another_letter_case_resolves_where_only_one_id_fits():
    assert by_item(plant_of(items="item\nPump\nab\nAB", stock="item,quantity\nPUMP,1\nab,2"), "stock") == {
        "Pump": 1,
        "ab": 2,
        "AB": 0,
    }
    assert "fits several rows of items" in faults(items="item\nab\nAB", stock="item,quantity\nAb,1")[0]


@pytest.mark.parametrize(
    ("tables", "fault"),
    [
        (
            {"orders": "order,item,quantity,due\nO,PUMP-B,1,2026-12-01"},
            "'PUMP-B' is not a known item. Did you mean 'PUMP-A'?",
        ),
        (
            {"bom": "parent,component,quantity\nPUMP-A,CTRL-1,1"},
            "'CTRL-1' is not a known item. Did you mean 'CTRL-01'?",
        ),
        ({"items": ORANGE["items"] + "\n00123,", "stock": "item,quantity\n123,1"}, "Did you mean '00123'?"),
        (
            {"routings": "item,work_center,run_minutes\nPUMP-A,asembly,1"},
            "is not in work_centers. Did you mean 'assembly'?",
        ),
        ({"work_centers": "work_center,calendar\nassembly,days"}, "'days' is not in calendars"),
        ({"work_centers": "work_center,machines\nassembly,0"}, "Write 1 or more"),
        ({"settings": "calendar,days"}, "settings.csv, row 5, column value: 'days' is not in calendars"),
        ({"settings": "timezone,Singapor"}, "Did you mean Asia/Singapore?"),
        ({"settings": "expedite_limt,5"}, "Did you mean expedite_limit?"),
        ({"settings": "overdue_days,-1"}, "'-1' is negative, for the setting overdue_days"),
        ({"suppliers": "supplier,approved\nS,yes\nS,no"}, "row 3, column supplier: 'S' is also in row 2"),
        ({"offers": "supplier,item,lead_days,currency\nS,CTRL-01,1,USD"}, "'USD' has no rate"),
        (
            {"offers": "supplier,item,lead_days,lead_hours\nS,CTRL-01,,"},
            "Fill in lead_days or lead_hours or lead_working_days",
        ),
        ({"offers": "supplier,item,lead_days,lead_working_days\nS,CTRL-01,7,5"}, "is a second lead time"),
        ({"offers": "supplier,item,lead_days,purchase_uom\nS,CTRL-01,1,box"}, "Fill in units_per_pack"),
        ({"offers": "supplier,item,lead_days,min_quantity,max_quantity\nS,CTRL-01,1,9,5"}, "is less than min_quantity"),
        ({"rates": "currency,rate\nSGD,2"}, "SGD is the plant's currency"),
        (
            {"purchase_orders": "po,item,quantity,returned,promised\nP,CTRL-01,5,1,2026-12-01"},
            "is more than was received",
        ),
        ({"orders": "order,item,quantity,due\nO,PUMP-A,1e15,2026-12-01"}, "is more than 100,000,000,000"),
        ({"orders": "order,line,item,quantity,due" + "\nO,1,PUMP-A,1,2026-12-01" * 2}, "has this same line"),
        (
            {"routings": "item,step,work_center,run_minutes\nPUMP-A,1,assembly,1\nPUMP-A,1,assembly,2"},
            "is also in row 2",
        ),
        (
            {"routings": "item,work_center,run_minutes,supplier,lead_days\nPUMP-A,assembly,1,S,1"},
            "as well as a work centre",
        ),
        ({"closures": "start,end\n2026-02-02,2026-02-01"}, "does not end after it starts"),
        ({"bom": "parent,component,quantity\nPUMP-A,CTRL-01,1\nCTRL-01,PUMP-A,1"}, "PUMP-A needs CTRL-01 needs PUMP-A"),
        ({"bom": "parent,component,quantity\nPUMP-A,PUMP-A,1"}, "closes a cycle: PUMP-A needs PUMP-A"),
    ],
)
def test_a_fault_is_named_once_with_its_fix(tables, fault):
    (found,) = faults(**ORANGE | tables)
    assert fault in found


ORDER = "order,item,quantity,due\nO,PUMP-A,1,2026-12-01"
BOM = "parent,component,quantity\nPUMP-A,SEAL,1\nPUMP-A,GHOST,1"


@pytest.mark.parametrize(
    "tables",
    [
        {"orders": ORDER.replace("PUMP-A", "GHOST")},
        {"orders": ORDER, "bom": BOM, "items": "item,lead_days\nPUMP-A,1"},
        {"orders": ORDER, "bom": BOM, "items": "item,safety_stock\nSEAL,5"},
    ],
)
def test_an_item_that_one_table_knows_is_named_where_items_are_listed_only_in_part(tables):
    read = loaded(**tables)
    assert "GHOST" in read.plant.items.id
    assert any("GHOST" in line and "spelling" in line for line in read.report.lines())


def test_an_unknown_item_is_refused_where_all_the_others_are_listed_or_one_is_a_letter_away():
    assert "'GHOST' is not a known item" in faults(orders=ORDER, bom=BOM, items="item\nPUMP-A\nSEAL")[0]
    known = {"bom": BOM, "stock": "item,quantity\nPUMP-A,1"}
    assert "Did you mean 'PUMP-A'?" in faults(orders=ORDER.replace("PUMP", "PMP"), **known)[0]
    assert "Did you mean 'PUMP-A'?" in faults(orders=ORDER.replace("PUMP", "PMP"), bom=BOM)[0]


def test_a_work_centre_with_no_row_is_one_machine_unless_it_may_be_meant_for_a_listed_one():
    routings = "item,step,work_center,run_minutes\nA,1,assembly,1\nA,2,paint,1"
    read = loaded(routings=routings, work_centers="work_center,machines\nassembly,3")
    assert read.plant.centres.machines.tolist() == [3, 1]
    assert "With no row in work_centers, paint is taken as one machine." in read.report.lines()
    assert "'paint' is not in" in faults(routings=routings, work_centers="work_center\nassembly\ncoating")[0]
    misspelt = routings.replace("paint", "asembly")
    assert "Did you mean 'assembly'?" in faults(routings=misspelt, work_centers="work_center\nassembly")[0]


def test_with_no_setting_the_only_currency_that_needs_no_rate_is_the_plants():
    offers = "supplier,item,lead_days,currency\nS,A,1,usd"
    read = loaded(settings="currency,", offers=f"{offers}\nT,A,1,GBP", rates="currency,rate\nGBP,1.3")
    assert read.plant.currency == "USD"
    assert any("USD as the plant's currency" in line for line in read.report.lines())
    assert len(faults(settings="currency,", offers=f"{offers}\nT,A,1,GBP")) == 2
    assert "has no rate" in faults(settings="currency,", offers=f"{offers}\nT,A,1,")[0]


def test_packs_that_have_no_name_are_not_ordered_as_single_units():
    plant = plant_of(offers="supplier,item,lead_days,units_per_pack\nS,A,1,10\nT,A,1,")
    assert plant.offers.purchase_uom.tolist() == ["pack", ""]


def test_suppliers_that_have_only_a_name_go_by_it():
    assert plant_of(suppliers="Supplier Name,Email\nSun,sales@sun.example").suppliers.id.tolist() == ["Sun"]


def test_faults_of_headers_cells_and_references_come_all_at_once():
    found = faults(
        **ORANGE
        | {
            "suppliers": "approved\nyes",
            "stock": "item,quantity\nCTRL-01,six",
            "orders": "order,item,quantity,due\nA,PUMP-A,1,soon\nB,PMP-A,-1,2026-12-01",
        }
    )
    assert [fault.split(":")[0] for fault in found] == [
        "orders.csv, row 2, column due",
        "orders.csv, row 3, column quantity",
        "orders.csv, row 3, column item",
        "stock.csv, row 2, column quantity",
        "suppliers.csv, row 1",
    ]


def test_a_bom_may_be_deep_but_not_without_limit():
    def chain(levels):
        return "parent,component,quantity\n" + "\n".join(f"I{n},I{n + 1},1" for n in range(levels))

    assert plant_of(bom=chain(499)).items.level.max() == 499
    assert "more than 500 levels" in faults(bom=chain(2_000))[0]
