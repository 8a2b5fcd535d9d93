"""How much is bought and built. The plants start on Monday 5 January 2026, with no safety margin unless stated."""

import pytest

from andon.base.errors import InputError
from tests.supply.rules.judging import check, plant

OFFER = "supplier,item,lead_days,unit_price | S,B,5,10"
B_IN_A = "parent,component,quantity | A,B,1"


def wanted(quantity, item="B"):
    return f"order,item,quantity,due | SO,{item},{quantity},2026-01-20"


def test_fifteen_on_order_and_eighteen_needed_buys_three():
    plan = check(offers=OFFER, orders=wanted(18), purchase_orders="po,item,quantity,promised | PO,B,15,2026-01-08")
    assert plan.bought == [("B", 3)]


def test_ten_boxes_of_ten_are_a_hundred_units():
    open_order = "po,item,quantity,units_per_pack,promised | PO,B,10,10,2026-01-08"
    assert check(offers=OFFER, orders=wanted(104), purchase_orders=open_order).bought == [("B", 4)]


def test_what_was_received_is_counted_in_packs_and_is_not_coming_again():
    open_order = "po,item,quantity,received,units_per_pack,promised | PO,B,10,7,10,2026-01-08"
    assert check(offers=OFFER, orders=wanted(50), purchase_orders=open_order).bought == [("B", 20)]  # 50 - 3 x 10


def test_returned_goods_are_outstanding_again():
    open_order = "po,item,quantity,received,returned,promised | PO,B,100,80,20,2026-01-08"
    assert check(offers=OFFER, orders=wanted(45), purchase_orders=open_order).bought == [("B", 5)]  # 45 - 40


def test_an_open_order_with_no_supplier_and_stock_with_no_location_both_count():
    plan = check(
        offers=OFFER,
        orders=wanted(10),
        purchase_orders="po,supplier,item,quantity,promised | PO,,B,3,2026-01-08",
        stock="item,quantity,location | B,2,",
    )
    assert plan.bought == [("B", 5)]


def test_stock_rows_add_up_and_only_available_stock_is_used():
    stock = "item,quantity,status | B,4, | B,3,Available | B,50,quarantine"
    assert check(offers=OFFER, orders=wanted(10), stock=stock).bought == [("B", 3)]


def test_nothing_is_bought_or_built_for_what_stock_covers():
    plan = check(offers=OFFER, bom=B_IN_A, orders=wanted(10, "A"), stock="item,quantity | A,10")
    assert (plan.bought, plan.made, plan.late) == ([], {}, {})


def test_stock_is_netted_at_every_level():
    plan = check(
        offers=OFFER,
        bom="parent,component,quantity | A,SUB,2 | SUB,B,3",
        stock="item,quantity | A,2 | SUB,6 | B,5",
        orders=wanted(10, "A"),
    )
    assert plan.made == {"A": 8, "SUB": 10}  # 8 x 2 - 6
    assert plan.bought == [("B", 25)]  # 10 x 3 - 5


def test_a_part_that_is_used_at_two_levels_is_netted_once():
    bom = "parent,component,quantity | A,B,1 | A,SUB,1 | SUB,B,2"
    plan = check(offers=OFFER, bom=bom, stock="item,quantity | B,4", orders=wanted(5, "A"))
    assert plan.bought == [("B", 11)]  # 5 + 10 - 4


def test_bom_rows_for_one_pair_add_up():
    bom = "parent,component,quantity | A,B,2 | A,B,3"
    assert check(offers=OFFER, bom=bom, orders=wanted(4, "A")).bought == [("B", 20)]


def test_scrap_on_two_levels_compounds():
    bom = "parent,component,quantity,scrap_percent | A,SUB,1,10 | SUB,B,2,20"
    plan = check(offers=OFFER, bom=bom, orders=wanted(100, "A"))
    assert plan.made == {"A": 100, "SUB": 110}
    assert plan.bought == [("B", 264)]  # 110 x 2 x 1.2


@pytest.mark.parametrize(("uom", "quantity"), [("", 4), ("each", 4), ("carton", 4), ("kg", 3.3), ("m", 3.3)])
def test_needs_round_up_unless_the_unit_is_a_known_measure(uom, quantity):
    bom = "parent,component,quantity,scrap_percent | A,B,1,10"
    plan = check(items=f"item,uom | A, | B,{uom}", offers=OFFER, bom=bom, orders=wanted(3, "A"))
    assert plan.bought == [("B", quantity)]


def test_three_needs_share_one_minimum_quantity():
    plan = check(
        offers="supplier,item,lead_days,min_quantity | S,B,5,100",
        orders="order,item,quantity,due | X,B,20,2026-01-20 | Y,B,20,2026-02-20 | Z,B,20,2026-03-20",
    )
    assert plan.bought == [("B", 100)]


@pytest.mark.parametrize(("need", "quantity"), [(3, 36), (36, 36), (37, 48)])
def test_a_purchase_is_a_multiple_that_meets_the_minimum(need, quantity):
    offer = "supplier,item,lead_days,min_quantity,multiple | S,B,5,30,12"
    assert check(offers=offer, orders=wanted(need)).bought == [("B", quantity)]


def test_the_maximum_holds_over_all_purchases():
    plan = check(
        offers="supplier,item,lead_days,max_quantity | S,B,5,25",
        orders="order,item,quantity,due | X,B,20,2026-01-20 | Y,B,20,2026-03-20",
    )
    assert sum(quantity for _, quantity in plan.bought) <= 25
    assert plan.late == {"Y": ("no_supply", "B")}


def test_safety_stock_is_added_once():
    plan = check(
        items="item,safety_stock | B,100",
        offers=OFFER,
        orders="order,item,quantity,due | X,B,10,2026-01-20 | Y,B,20,2026-02-20 | Z,B,30,2026-03-20",
    )
    assert sum(quantity for _, quantity in plan.bought) == 160


def test_safety_stock_saves_an_order_and_is_then_refilled():
    plan = check(
        items="item,safety_stock | B,10",
        stock="item,quantity | B,10",
        offers=OFFER,
        orders="order,item,quantity,due | SO,B,8,2026-01-06",
    )
    assert plan.late == {}
    assert plan.purchases == [("S", "B", 8, "01-05 00:00", "01-10 00:00")]


def test_safety_stock_of_a_made_item_is_built_with_no_order():
    plan = check(items="item,safety_stock | A,6 | B,", stock="item,quantity | A,2", bom=B_IN_A, offers=OFFER)
    assert (plan.made, plan.bought) == ({"A": 4}, [("B", 4)])


def test_released_work_yields_without_taking_material():
    work = "work_order,item,quantity,finishes | WO,A,7,2026-01-09"
    plan = check(offers=OFFER, bom=B_IN_A, work_orders=work, orders=wanted(10, "A"))
    assert (plan.made, plan.bought) == ({"A": 3}, [("B", 3)])


def test_a_cycle_in_the_bom_is_refused_by_name():
    with pytest.raises(InputError, match=r"(?s)FRAME.*HINGE|HINGE.*FRAME"):
        plant(bom="parent,component,quantity | FRAME,HINGE,1 | HINGE,FRAME,1", orders=wanted(1, "FRAME"))


def test_part_numbers_that_look_like_numbers_stay_text():
    plan = check(
        stock="item,quantity | 123,50 | 100000,50",
        offers="supplier,item,lead_days | S,00123,5 | S,1E5,5",
        orders="order,item,quantity,due | 007,00123,2,2026-01-20 | 7,1E5,3,2026-01-20",
    )
    assert sorted(plan.bought) == [("00123", 2), ("1E5", 3)]
    assert set(plan.ships) == {"007", "7"}
