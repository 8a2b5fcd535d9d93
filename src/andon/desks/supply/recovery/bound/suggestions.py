"""Turns a model's solution into choices for the planner."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import inf

from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.plant.model import NONE
from andon.desks.supply.recovery.bound.network import Extra, Network


def purchases(network: Network, best: Choices, needed: Mapping[int, float], bought: Mapping[Extra, float]) -> Choices:
    """Buys as the solution does for the items that the model holds, and as `best` does for the rest."""
    plant = network.plant
    rush = {offer: units for offer, units in best.rush.items() if plant.offers.item[offer] not in needed}
    pull_ins = {line for line in best.pull_ins if plant.purchase_orders.item[line] not in needed}
    for point, units in needed.items():
        rush |= dict.fromkeys(network[point].free_offers, 2 * units)
    for extra, units in bought.items():
        if extra.offer == NONE:
            pull_ins.add(extra.pull_in)
        else:
            # Once the fee is paid, more costs nothing, and the planner buys only what it uses.
            rush[extra.offer] = units if extra.premium else max(units, 2 * needed[int(plant.offers.item[extra.offer])])
    return replace(best, rush=rush, pull_ins=frozenset(pull_ins))


def variants(network: Network, choices: Choices, ships: Mapping[int, float]) -> Iterator[Choices]:
    """With the lines served in the order of `ships`, and then as `choices` has them."""
    last = network.shop.last_turn
    turn = {line: time if time < inf else last for line, time in ships.items()}
    yield replace(choices, turn=turn)
    yield choices
    import numpy as np

    o = network.plant.orders
    lots = {int(line): int(min(np.ceil(o.quantity[line]), 16)) for line in np.argsort(o.due)[:60]}
    yield replace(choices, turn=turn, lots=lots)
