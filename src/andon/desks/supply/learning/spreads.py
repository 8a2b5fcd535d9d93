"""How one supplier's slips are distributed."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Floats, total
from andon.base.working_time import DAY
from andon.desks.supply.learning.evidence import Deliveries

_HALF_LIFE_DAYS = 365
# A quantile is the promise unless it is later by so many standard errors, and by so many deliveries.
_DOUBT, _BAD_LUCK = 1.5, 2
# It is then taken so many standard errors towards the promise.
_CAUTION = 0.5
# A slip that is worse than any so far is taken to be twice the worst, within these bounds.
_LEAST_UNSEEN_DAYS, _LONGEST_DAYS = 7, 730


@dataclass(frozen=True, eq=False)
class Spread:
    days: Floats  # the slips of what has come, in order
    share: Floats  # of deliveries, that slip no more. Overdue lines can keep the last one under 1
    worst: float  # overdue lines included
    count: float  # how many separate, recent deliveries the evidence is worth

    def cautious(self, level: float) -> float:
        """Never early, since no plan counts on that, and a few late deliveries move nothing."""
        error = np.sqrt(level * (1 - level) / self.count)
        levels = level - max(_DOUBT * error, _BAD_LUCK / self.count), level - _CAUTION * error
        at_least, slip = np.append(self.days, self.worst)[np.searchsorted(self.share, levels)]
        return float(slip) if at_least > 0 else 0.0

    def at(self, levels: Floats) -> Floats:
        """After n deliveries, the next is the worst yet one time in n + 1."""
        slips: Floats = np.append(self.days, max(2 * self.worst, _LEAST_UNSEEN_DAYS)).clip(max=_LONGEST_DAYS)
        return slips[np.searchsorted(self._seen, levels)]

    def level_of(self, days: Floats) -> Floats:
        """The chance of a slip under these."""
        return np.append(0, self._seen)[np.searchsorted(self.days, days)]

    @property
    def _seen(self) -> Floats:
        return self.share * self.count / (self.count + 1)


def weights_of(lines: Deliveries) -> Floats:
    age_days: Floats = (lines.promised.max() - lines.promised) / DAY
    return 0.5 ** (age_days / _HALF_LIFE_DAYS)


def by_delivery(lines: Deliveries, values: Floats) -> Floats:
    """Lines that travel together are one piece of evidence."""
    kinds, delivery = np.unique(lines.delivery, return_inverse=True)
    return total(delivery, values, len(kinds))


def spread_of(lines: Deliveries, slips: Floats) -> Spread:
    """By Kaplan and Meier: an open line passes its weight on to the slips that are longer than its own so far."""
    weights = weights_of(lines)
    order = np.lexsort((lines.open, slips))
    came, at_risk = ~lines.open[order], np.cumsum(weights[order][::-1])[::-1]
    share = 1 - np.cumprod(1 - weights[order] * came / at_risk)
    count = weights.sum() ** 2 / (by_delivery(lines, weights) ** 2).sum()
    return Spread(slips[order][came], share[came], float(slips.max()), float(count))
