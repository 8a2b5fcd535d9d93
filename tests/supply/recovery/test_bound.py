import logging
import random
from dataclasses import replace
from math import inf

import pytest

from andon.desks.supply.checking.verdict import verify
from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.planning.planner import build_plan
from andon.desks.supply.recovery.bound.proof import prove
from andon.desks.supply.recovery.options import Bound, Budget
from andon.desks.supply.recovery.search import recover
from tests.supply.plants import ORANGE, plant_of
from tests.supply.random_plants import random_plant
from tests.supply.recovery.tiny_plants import TinyPlant
from tests.supply.rules.judging import Judged, written
from tests.supply.rules.judging import plant as plant_from

OFFERS = "supplier,item,lead_days,unit_price,expedite_fee,min_quantity,multiple,max_quantity | usual,X,30,10,,,,"
ORDERS = "order,item,quantity,due,priority,late_cost_per_day"


@pytest.fixture(autouse=True)
def no_plan_beats_a_bound(caplog):
    """Such a bound is dropped, which would hide the fault."""
    caplog.set_level(logging.INFO, "andon.desks.supply.recovery.bound")
    yield
    assert caplog.get_records("call") == []


def proof_of(plant, steps=40):
    return prove(plant, build_plan(plant), Budget(seconds=None, steps=steps))


def proven(**tables):
    """The bound of a plant whose best plan must be found, valid and proven."""
    plant = plant_from(**{"items": "item | P | X"} | tables)
    proof = proof_of(plant)
    Judged(plant, proof.plan)
    assert proof.proven
    return proof.bound.firm_late, round(proof.bound.cost, 1)


@pytest.mark.parametrize(("cutoff", "cost"), [("", 60), ("15:00", 140)])
def test_the_pump_case_is_proven(cutoff, cost):
    suppliers = f"supplier,approved,cutoff\nSUP-ORIGINAL,yes,\nSUP-ECO,yes,{cutoff}\nSUP-PRI,yes,\nSUP-UNKNOWN,no,"
    plant = plant_of(**ORANGE | {"suppliers": suppliers})
    proof = proof_of(plant)
    assert proof.bound == Bound((0, 0), cost)
    assert proof.proven
    assert proof.plan.extra_spend == build_plan(plant, proof.suggestions[0]).extra_spend == cost
    assert not proof.holds_for(build_plan(plant))


def test_a_dearer_plan_that_saves_the_same_orders_is_not_proven():
    plant = plant_of(**ORANGE)
    dearer = build_plan(plant, Choices(rush={1: 6}))
    assert (dearer.orders_late, dearer.extra_spend) == (0, 140)
    assert not proof_of(plant).holds_for(dearer)


def test_a_plan_over_the_limit_is_not_proven():
    plant = plant_of(**ORANGE)
    assert not proof_of(replace(plant, expedite_limit=59)).holds_for(proof_of(plant).plan)


def test_no_time_gives_no_proof():
    plant = plant_of(**ORANGE)
    proof = prove(plant, build_plan(plant), Budget(seconds=0))
    assert (proof.bound, proof.proven) == (Bound((0, 0), 0), False)


def test_the_cost_of_each_short_part_is_bounded_with_no_solver():
    # HOPELESS is left out. The rest need 2 x (4 + 3 - 1) X by the 23rd, 7 more than the stock. LATER can wait for more.
    plant = plant_from(
        items="item,lead_days | P,2 | X,",
        bom="parent,component,quantity | P,X,2",
        stock="item,quantity | P,1 | X,5",
        offers=f"{OFFERS} | fast,X,3,13,20,,,",
        orders=f"{ORDERS} | HOPELESS,P,9,2026-01-06,1, | A,P,4,2026-01-15,1, | B,P,3,2026-01-25,1, "
        "| LATER,P,8,2026-03-01,1,",
    )
    assert proof_of(plant, steps=0).bound == Bound((1,), 20 + 7 * 3)


def test_an_order_that_is_late_even_alone_needs_no_solver():
    plant = plant_from(
        items="item | X", offers=OFFERS, orders=f"{ORDERS} | A,X,1,2026-01-10T00:00,, | B,X,1,2026-01-25T00:00,,7"
    )
    proof = proof_of(plant, steps=0)
    assert (proof.bound.firm_late, round(proof.bound.cost, 2), proof.proven) == ((1,), 70, True)


@pytest.mark.parametrize(
    ("fast", "cost"),
    [
        ("a,X,2,12,5,,,", 5 + 7 * 2),
        ("a,X,2,12,5,20,,", 5 + 20 * 2),
        ("a,X,2,12,5,,4,", 5 + 8 * 2),
        ("a,X,2,12,5,,,4 | b,X,2,15,1,,,", 5 + 4 * 2 + 1 + 3 * 5),
        ("a,X,2,12,0,50,, | b,X,2,10,90,,,", 90),
    ],
)
def test_fees_minimums_multiples_and_maximums_are_all_paid_for(fast, cost):
    assert proven(offers=f"{OFFERS} | {fast}", orders=f"{ORDERS} | A,X,7,2026-01-10,,") == ((0,), cost)


def test_a_pull_in_is_taken_when_it_is_cheaper_than_an_offer():
    assert proven(
        offers=f"{OFFERS} | a,X,2,10,50,,,",
        purchase_orders="po,item,quantity,promised,pull_in_to,pull_in_fee | PO,X,7,2026-01-20,2026-01-08,30",
        orders=f"{ORDERS} | A,X,7,2026-01-10,,",
    ) == ((0,), 30)


def test_under_a_limit_one_urgent_order_outranks_two_others():
    orders = f"{ORDERS} | A,X,10,2026-01-10,1, | B,X,5,2026-01-10,2, | C,X,5,2026-01-10,2,"
    assert proven(offers=f"{OFFERS} | a,X,2,12,,,,", orders=orders, expedite_limit=25) == ((0, 2), 20)


def test_an_order_waits_where_that_costs_less_than_the_fee():
    orders = f"{ORDERS} | A,X,1,2026-01-25T00:00,,4"
    assert proven(offers=f"{OFFERS} | a,X,2,10,50,,,", orders=orders) == ((), 40)


def test_a_fee_is_paid_for_an_order_that_could_not_ship_otherwise():
    offers = OFFERS.replace("usual,X,30,10,", "only,X,30,10,25")
    assert proven(offers=offers, orders=f"{ORDERS} | A,X,1,2026-01-10,,") == ((1,), 25)


def test_a_job_that_starts_after_an_arrival_needs_a_set_up_of_its_own():
    # The slower offer would leave four hours for two units, but not for their set-up as well.
    assert proven(
        bom="parent,component,quantity | P,X,1",
        stock="item,quantity | X,2",
        routings="item,work_center,run_minutes,setup_minutes | P,M,120,60",
        work_centers="work_center | M",
        offers=f"{OFFERS} | slower,X,2,10,10,,, | faster,X,1,10,30,,,",
        orders=f"{ORDERS} | A,P,4,2026-01-07T04:00,,",
    ) == ((0,), 30)


def test_two_machines_cannot_share_one_unit():
    assert proven(
        routings="item,work_center,run_minutes | P,M,720",
        work_centers="work_center,machines | M,2",
        orders=f"{ORDERS} | A,P,3,2026-01-05T12:00,,100",
    ) == ((), 50)


def test_the_bound_allows_for_lots_that_overlap_on_two_steps():
    assert proven(
        routings="item,step,work_center,run_minutes | P,1,M,360 | P,2,N,360",
        work_centers="work_center | M | N",
        orders=f"{ORDERS} | A,P,3,2026-01-05T12:00,,100",
    ) == ((), 50)


def test_closed_hours_give_no_capacity():
    assert proven(
        routings="item,work_center,run_minutes | P,M,480",
        work_centers="work_center,calendar | M,days",
        calendars="calendar,days,start,end | days,Mon-Fri,08:00,16:00",
        orders=f"{ORDERS} | A,P,3,2026-01-11,, | B,P,3,2026-01-11T16:00,,40",
    ) == ((0,), 40)


def test_twelve_orders_on_one_machine_are_proven_among_many_that_have_time():
    hours = [5, 9, 2, 7, 4, 8, 3, 6, 10, 1, 12, 11]
    costs = [24 * (1 + n * 5 % 7) for n in range(12)]
    urgent = [f"A{n},J{n},1,2026-01-05T00:00,,{cost}" for n, cost in enumerate(costs)]
    # All are due at once, so the best order is by cost for each hour of work.
    best = sorted(zip(hours, costs, strict=True), key=lambda job: job[0] / job[1])
    least = sum(cost / 24 * sum(work for work, _ in best[: place + 1]) for place, (_, cost) in enumerate(best))
    assert proven(
        items=" | ".join(["item", *(f"J{n}" for n in range(12))]),
        routings=" | ".join(["item,work_center,run_minutes", *(f"J{n},M,{60 * h}" for n, h in enumerate(hours))]),
        work_centers="work_center | M",
        orders=" | ".join([ORDERS, *urgent, *(f"B{n},J{n % 12},1,2026-06-01,," for n in range(100))]),
    ) == ((0,), pytest.approx(least, abs=0.1))


@pytest.mark.parametrize("seed", range(40))
def test_the_bound_is_never_above_the_best_of_all_plans(seed):
    tiny = TinyPlant(seed)
    firm_late, cost = tiny.best_score()
    bound = proof_of(tiny.plant()).bound
    assert (bound.firm_late, bound.cost) <= (firm_late, cost + 1e-4)


def random_choices(plant, draw, basis):
    lines, offers = range(len(plant.orders)), plant.offers
    approved = [offer for offer in range(len(offers)) if plant.suppliers.approved[offers.supplier[offer]]]
    pull_ins = [row for row, time in enumerate(plant.purchase_orders.pull_in_to) if time > 0]
    changes = [
        {"rush": {offer: draw.choice([0, 3, 20, inf, inf]) for offer in approved}},
        {"pull_ins": frozenset(row for row in pull_ins if draw.random() < 0.5)},
        {"turn": {line: plant.now + draw.uniform(0, 3e6) for line in lines if draw.random() < 0.7}},
        {"lots": {line: draw.choice([1, 2, 15]) for line in lines}},
    ]
    return replace(basis, **draw.choice(changes))


@pytest.mark.parametrize("seed", range(30))
def test_no_plan_that_a_random_search_finds_beats_the_bound(seed, tmp_path):
    plant, draw = random_plant(seed, tmp_path), random.Random(seed)
    proof = proof_of(plant, steps=6)
    best = proof.plan
    for _ in range(25):
        plan = build_plan(plant, random_choices(plant, draw, best.recipe))
        if plan.extra_spend <= plant.expedite_limit and plan.score <= best.score:
            best = plan
    assert verify(plant, written(plant, best)).valid
    assert (proof.bound.firm_late, proof.bound.cost) <= (best.score.firm_late, best.score.cost + 0.005)
    assert not proof.proven or proof.holds_for(best)


def test_the_same_steps_give_the_same_proof(tmp_path):
    plant = random_plant(12, tmp_path)
    first, second = proof_of(plant, steps=6), proof_of(plant, steps=6)
    assert (first.bound, first.suggestions) == (second.bound, second.suggestions)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_line_for_a_millionth_of_a_unit_does_not_upset_the_bound():
    plant = plant_from(
        items="item,uom | P,kg | X,kg",
        bom="parent,component,quantity | P,X,2",
        routings="item,work_center,run_minutes,setup_minutes | P,M,10,5",
        offers=f"{OFFERS} | fast,X,2,11,5,,,",
        orders=f"{ORDERS} | A,P,0.000001,2026-01-10,, | B,P,0.0000001,2026-01-10,,",
    )
    assert recover(plant, Budget(seconds=None, steps=12)).best.plan.orders_late == 0
