"""What holds on every plant when plans allow for slips, and when they are replayed."""

from dataclasses import replace

import numpy as np
import pytest

from andon.base.working_time import DAY
from andon.desks.supply.checking.verdict import verify
from andon.desks.supply.learning.arrivals import Suppliers
from andon.desks.supply.learning.evidence import Deliveries, History
from andon.desks.supply.learning.replay import Replay
from andon.desks.supply.planning.planner import build_plan
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.plant.model import Slips
from andon.desks.supply.recovery.alternatives import every_way
from tests.supply.random_plants import random_plant
from tests.supply.rules.judging import written


@pytest.fixture(params=range(20))
def plant(request, tmp_path):
    return random_plant(request.param, tmp_path, real=request.param % 4 > 0)


def always_late_by(plant, days):
    promised = plant.now - DAY * np.arange(400.0, 10, -1)
    lines = Deliveries(np.arange(390), promised * np.nan, promised, promised + days * DAY, promised < 0)
    return Suppliers(plant, History(dict.fromkeys(plant.suppliers.id, lines), plant.now, 0))


def assert_kept(plant, plan, suppliers):
    chances = Replay(plant, plan).chances(suppliers, 10).by_order
    assert not (np.delete(chances, plant.orders.number[plan.late]) < 1).any()


def test_with_punctual_suppliers_a_replay_keeps_every_date_that_the_plan_keeps(plant):
    assert_kept(plant, build_plan(plant, every_way(Shop(plant))), always_late_by(plant, 0))


def test_a_plan_that_allows_for_slips_is_valid_on_the_stated_tables_and_survives_those_slips(plant):
    slips = Slips.none(len(plant.suppliers))
    slips.late_seconds[:-1], slips.ahead_seconds[:-1] = 3 * DAY, 5 * DAY
    slips.ordered_on[:-1, 0], slips.promised_on[:-1, 4] = DAY, 2 * DAY
    plant = replace(plant, expedite_limit=np.inf)
    allowing = replace(plant, slips=slips)
    plan = build_plan(allowing, every_way(Shop(allowing)))
    assert not verify(plant, written(plant, plan)).breaches
    assert_kept(allowing, plan, always_late_by(plant, 3))
