"""Which supply serves which order. The plant starts on Monday 5 January 2026."""

from collections import Counter

from andon.desks.supply.planning.balance import Origin
from andon.desks.supply.planning.pegging import peg
from tests.supply.rules.judging import check


def test_each_order_is_traced_to_its_stock_open_orders_jobs_and_purchases():
    judged = check(
        bom="parent,component,quantity | A,B,2",
        stock="item,quantity | A,1 | B,4",
        purchase_orders="po,item,quantity,promised | PO,B,5,2026-01-07",
        offers="supplier,item,lead_days | S,B,5",
        orders="order,item,quantity,due | X,A,4,2026-01-09 | Y,A,5,2026-02-20",
    )
    plant, pegs, served = judged.plant, peg(judged.plant, judged.plan), Counter()
    for line, item, origin, quantity in zip(pegs.line, pegs.item, pegs.origin, pegs.quantity, strict=True):
        served[plant.orders.order[line], plant.items.id[item], origin] += quantity
    assert served == {
        ("X", "A", Origin.STOCK): 1,
        ("X", "A", Origin.JOB): 3,
        ("X", "B", Origin.STOCK): 4,
        ("X", "B", Origin.PURCHASE_ORDER): 2,  # 3 x 2 - 4
        ("Y", "A", Origin.JOB): 5,
        ("Y", "B", Origin.PURCHASE_ORDER): 3,
        ("Y", "B", Origin.PURCHASE): 7,  # 5 x 2 - 3
    }
    assert all(pegs.available <= pegs.used)
