"""Bounds the late cost of the orders that compete for machines, for a given choice of purchases."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from andon.base.columns import Floats, Ints, best_in_group
from andon.desks.supply.recovery.bound.allowance import Allowance
from andon.desks.supply.recovery.bound.network import Extra, Network
from andon.desks.supply.recovery.bound.reach import Reach
from andon.desks.supply.recovery.bound.readiness import Readiness
from andon.desks.supply.recovery.bound.relaxation import Cut
from andon.desks.supply.recovery.bound.standing import Standing, counts_of
from andon.desks.supply.recovery.bound.subsets import Subsets

MOST_LINES = 20
_MOST_EFFORT = 2**27  # sets times the passes over them: a second or two


@dataclass(frozen=True)
class Sequencing:
    cut: Cut  # holds for plans that have the bound's counts
    ships: Mapping[int, float]  # when each line ships in the best order


def sequence(
    network: Network,
    standing: Standing,
    candidates: Ints,
    savable: Mapping[int, int],
    bought: Mapping[Extra, float] | None,
    allowance: Allowance,
) -> Sequencing:
    """Takes as many of the candidates as it can afford, from the front. With no `bought`, anything may be.

    `savable` gives, for each priority, how many of the candidates' firm orders the bound allows to be late.
    """
    allowance.take_step()
    orders, scoring = network.plant.orders, standing.scoring
    lines = candidates[:MOST_LINES]
    caps = {} if bought is None else _caps(network, lines, bought)
    reach = Reach(network, allowance, caps)
    while (readiness := Readiness(reach, lines)).effort << len(lines) > _MOST_EFFORT:
        lines = lines[:-1]
    # A line that is on time even when it ships last changes nothing.
    while len(lines) > 1 and (easy := orders.due[lines] >= readiness.soonest(np.ones((len(lines), 1), bool))).any():
        lines = lines[~easy] if not easy.all() else lines[:1]
        readiness = Readiness(reach, lines)

    ceiling = standing.best.score.cost + 1
    if counts_of(standing.best) != standing.counts:
        ceiling += float(scoring.cost_per_second[lines].sum() * (orders.due.max() - network.plant.now + 1e7))
    penalty, forgiven = _penalties(standing, orders.number, lines, savable, ceiling)
    subsets = Subsets(readiness, orders.due[lines], scoring.cost_per_second[lines], penalty)
    best = subsets.cheapest(forgiven + ceiling, allowance)
    relevant = {extra for point in readiness.points for extra in network[point].extras}
    cut = Cut(
        tuple(lines.tolist()), {extra: cap for extra, cap in caps.items() if extra in relevant}, best.cost - forgiven
    )
    return Sequencing(cut, {} if best.ships is None else dict(zip(cut.lines, best.ships.tolist(), strict=True)))


def _caps(network: Network, lines: Ints, bought: Mapping[Extra, float]) -> dict[Extra, float]:
    """An extra is capped only where going beyond the cap has a price that a cut can charge."""
    caps = {}
    for point in network.beneath(network.plant.orders.item[lines].tolist()):
        for extra in network[point].extras:
            units = bought.get(extra, 0.0)
            if (extra.premium and extra.step and units < extra.most) or (extra.fee and not units):
                caps[extra] = units
    return caps


def _penalties(
    standing: Standing, order: Ints, lines: Ints, savable: Mapping[int, int], ceiling: float
) -> tuple[Floats, float]:
    """Prices each firm order above all that counts for less, and totals the prices of those that may be late."""
    firm = np.flatnonzero(standing.scoring.decisive[lines])
    firm = firm[best_in_group(order[lines[firm]], firm)]  # an order is late once, so one line pays for it
    classes = standing.scoring.order_class[order[lines[firm]]]
    penalty, forgiven = np.zeros(len(lines)), 0.0
    for priority in sorted(set(classes.tolist()), reverse=True):
        price, members = 2 * ceiling + forgiven, firm[classes == priority]
        penalty[members] = price
        forgiven += price * min(savable[priority], len(members))
    return penalty, forgiven
