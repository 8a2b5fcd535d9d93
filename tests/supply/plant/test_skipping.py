import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from andon.base.errors import InputError
from tests.supply.plants import loaded

# The bike and the lamp share nothing. Order BOTH has a line for each.
PLANT = {
    "items": "item,safety_stock\nBIKE,\nWHEEL,\nSPOKE,5\nLAMP,",
    "bom": "parent,component,quantity\nBIKE,WHEEL,2\nWHEEL,SPOKE,32",
    "routings": "item,work_center,run_minutes\nWHEEL,truing,5",
    "work_centers": "work_center,machines,calendar\ntruing,1,day",
    "calendars": "calendar,days,start,end\nday,Mon-Fri,08:00,16:00",
    "closures": "calendar,start,end\nday,2026-04-03,2026-04-06",
    "suppliers": "supplier,approved\nWIRE,yes\nGLOW,yes",
    "rates": "currency,rate\nUSD,0.9",
    "offers": "supplier,item,lead_days,currency\nWIRE,SPOKE,3,USD\nGLOW,LAMP,4,",
    "stock": "item,quantity\nSPOKE,10",
    "purchase_orders": "po,item,quantity,promised\nP,SPOKE,100,2026-01-09",
    "work_orders": "work_order,item,quantity,finishes\nW,WHEEL,1,2026-01-08",
    "orders": """order,item,quantity,due
        BIKES,BIKE,1,2026-02-01
        BOTH,BIKE,1,2026-02-02
        BOTH,LAMP,1,2026-02-02
        LAMPS,LAMP,1,2026-02-03""",
}


def spoilt(table, good, bad):
    return loaded(skip_faulty=True, **PLANT | {table: PLANT[table].replace(good, bad)})


@pytest.mark.parametrize(
    ("table", "good", "bad"),
    [
        ("items", "SPOKE,5", "SPOKE,five"),
        ("bom", "32", "lots"),
        ("bom", "32", "32\nWHEEL,BIKE,1"),
        ("routings", "truing", "trueing"),
        ("work_centers", ",1,", ",1.5,"),
        ("calendars", "Mon-Fri", "Mon-Fry"),
        ("closures", "04-06", "04-31"),
        ("suppliers", "WIRE,yes", "WIRE,maybe"),
        ("rates", "0.9", "0"),
        ("offers", "USD", "CHF"),
        ("stock", "10", "ten"),
        ("purchase_orders", "2026-01-09", ""),
        ("work_orders", ",1,", ",-1,"),
    ],
)
def test_a_faulty_row_holds_back_only_the_orders_that_depend_on_it(table, good, bad):
    result = spoilt(table, good, bad)
    assert (result.plant.orders.order.tolist(), result.plant.orders.number.tolist()) == (["LAMPS"], [0])
    assert [held.order for held in result.report.not_planned] == ["BIKES", "BOTH"]
    assert f"{table}.csv" in {fault.file for fault in result.report.skipped}


def test_a_faulty_line_holds_back_its_whole_order_and_says_why():
    report = spoilt("orders", "BOTH,LAMP,1", "BOTH,LAMP,x").report
    assert [(held.order, str(held.reason)) for held in report.not_planned] == [
        ("BOTH", "It depends on row 4 of orders.csv, which has a fault.")
    ]
    assert next(table for table in report.tables if table.table == "orders").left_out == {"held back": 1, "faulty": 1}


def test_nothing_is_bought_to_refill_an_item_whose_rows_are_in_doubt():
    assert spoilt("stock", "10", "ten").plant.items.safety_stock.sum() == 0


def test_a_row_that_any_order_may_depend_on_cannot_be_skipped():
    with pytest.raises(InputError, match="cannot be skipped"):
        spoilt("bom", "WHEEL,SPOKE", ",SPOKE")
    with pytest.raises(InputError, match="has no column quantity"):
        spoilt("stock", "quantity", "colour")


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_however_cells_are_spoilt_every_order_is_planned_listed_or_refused(data):
    cells = {name: [line.strip().split(",") for line in text.split("\n")] for name, text in PLANT.items()}
    for _ in range(data.draw(st.integers(1, 4))):
        row = data.draw(st.sampled_from(cells[data.draw(st.sampled_from(list(cells)))]))
        row[data.draw(st.integers(0, len(row) - 1))] = data.draw(
            st.sampled_from(["", "x", "-1", "bike", "#REF!", "1,2"])
        )
    try:
        result = loaded(skip_faulty=True, **{name: "\n".join(map(",".join, rows)) for name, rows in cells.items()})
    except InputError as error:
        located = all(fault.file for fault in error.faults)
    else:
        listed = {*result.plant.orders.order, *(held.order for held in result.report.not_planned)}
        located = listed == {row[0] for row in cells["orders"][1:]} - {"", "#REF!"}
        assert all(table.used + sum(table.left_out.values()) == table.rows for table in result.report.tables)
    assert located
