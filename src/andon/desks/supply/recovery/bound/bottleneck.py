"""Bounds the late cost of the orders that compete for machines, for a given choice of purchases."""

from collections.abc import Mapping

import numpy as np

from andon.base.columns import Floats, Ints, best_in_group
from andon.desks.supply.recovery.bound.allowance import Allowance
from andon.desks.supply.recovery.bound.network import Extra
from andon.desks.supply.recovery.bound.reach import Reach
from andon.desks.supply.recovery.bound.readiness import Readiness
from andon.desks.supply.recovery.bound.relaxation import Cut
from andon.desks.supply.recovery.bound.scope import Scope
from andon.desks.supply.recovery.bound.standing import Counts, Standing, counts_of
from andon.desks.supply.recovery.bound.subsets import Subsets

_MOST_LINES = 20
_MOST_CANDIDATES = 400
_MOST_EFFORT = 2**27  # sets times the passes over them: a second or two
_LONG_SECONDS = 1e7  # about four months


class Bottleneck:
    def __init__(self, reach: Reach, scope: Scope, standing: Standing, allowance: Allowance) -> None:
        self._reach, self._scope, self._standing, self._allowance = reach, scope, standing, allowance
        self._orders, self._scoring = reach.network.plant.orders, standing.scoring
        self._asked: list[object] = []
        self.cuts: list[tuple[Counts, Cut]] = []  # each holds for the plans that have those counts

    def sequence(self, bought: Mapping[Extra, float] | None) -> dict[int, float]:
        """Makes a cut for these purchases, or for any. Returns when the lines ship in their best order, if new."""
        standing, scoring = self._standing, self._scoring
        lines, savable = self._scope.competing()
        caps = {} if bought is None else self._caps(lines, bought)
        if not len(lines) or (question := (standing.counts, caps)) in self._asked:
            return {}
        self._asked.append(question)
        lines, readiness = self._affordable(lines[:_MOST_CANDIDATES], self._reach.capped(caps))
        if not len(lines):
            return {}
        self._allowance.take_step()
        ceiling = standing.best.score.cost + 1
        if counts_of(standing.best) != standing.counts:
            ceiling += float(scoring.cost_per_second[lines].sum() * _LONG_SECONDS)
        penalty, forgiven = self._penalties(lines, savable, ceiling)
        subsets = Subsets(readiness, self._orders.due[lines], scoring.cost_per_second[lines], penalty)
        best = subsets.cheapest(forgiven + ceiling, self._allowance)
        relevant = {extra for point in readiness.points for extra in self._reach.network[point].extras}
        cut = Cut(
            tuple(lines.tolist()), {extra: caps[extra] for extra in caps if extra in relevant}, best.cost - forgiven
        )
        if cut.cost > 0:
            self.cuts.append((standing.counts, cut))
            standing.raise_to(standing.counts, 0 if cut.caps else cut.cost)
        return {} if best.ships is None else dict(zip(cut.lines, best.ships.tolist(), strict=True))

    def _affordable(self, lines: Ints, reach: Reach) -> tuple[Ints, Readiness]:
        """As many lines as there is time for, from the front. One that is on time even when last changes nothing."""
        while True:
            readiness = Readiness(reach, lines)
            easy = self._orders.due[lines] >= readiness.soonest(np.ones((len(lines), 1), dtype=bool))
            if easy.any():
                lines = lines[~easy]
            elif len(lines) > _MOST_LINES or readiness.effort << len(lines) > _MOST_EFFORT:
                lines = lines[:-1][:_MOST_LINES]
            else:
                return lines, readiness

    def _caps(self, lines: Ints, bought: Mapping[Extra, float]) -> dict[Extra, float]:
        """An extra is capped only where going beyond the cap has a price that a cut can charge."""
        caps = {}
        for point in self._reach.beneath(self._orders.item[lines].tolist()):
            for extra in self._reach.network[point].extras:
                units = bought.get(extra, 0.0)
                if (extra.premium and extra.step and units < extra.most) or (extra.fee and not units):
                    caps[extra] = units
        return caps

    def _penalties(self, lines: Ints, savable: Mapping[int, int], ceiling: float) -> tuple[Floats, float]:
        """Prices each firm order above all that counts for less, and totals the prices of those that may be late."""
        order, firm = self._orders.number[lines], np.flatnonzero(self._scoring.decisive[lines])
        firm = firm[best_in_group(order[firm], firm)]  # an order is late once, so one line pays for it
        classes = self._scoring.order_class[order[firm]]
        penalty, forgiven = np.zeros(len(lines)), 0.0
        for priority in sorted(set(classes.tolist()), reverse=True):
            price, members = 2 * ceiling + forgiven, firm[classes == priority]
            penalty[members] = price
            forgiven += price * min(savable[priority], len(members))
        return penalty, forgiven
