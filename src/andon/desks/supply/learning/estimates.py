"""What to expect of a supplier, and whether that would have beaten another estimate on its past deliveries."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from andon.base.columns import Floats
from andon.desks.supply.learning.evidence import Deliveries
from andon.desks.supply.learning.patterns import Patterns, find_patterns
from andon.desks.supply.learning.spreads import by_delivery, spread_of, weights_of

FEWEST_DELIVERIES = 5
_ROUNDS = 8
# To win, an estimate must cut the loss by this share, by an hour, and by this many standard errors.
_LEAST_SHARE, _LEAST_DAYS, _LEAST_STANDING = 0.05, 1 / 24, 2


@dataclass(frozen=True)
class Estimate:
    """Slips in days, to which the patterns add. With no values, it trusts the promise."""

    typical: float = 0.0
    p90: float = 0.0
    patterns: Patterns = Patterns()  # noqa: RUF009  it is frozen

    def loss(self, lines: Deliveries) -> Floats:
        """A plan counts on the typical slip and orders ahead for the P90, so both are scored."""
        slips = lines.slip - self.patterns.of(lines)
        return pinball(slips - self.typical, 0.5) + pinball(slips - self.p90, 0.9)


@dataclass(frozen=True)
class Trial:
    deliveries: int
    loss_days: float
    rival_loss_days: float
    wins: bool


_Method = Callable[[Deliveries], Estimate]


def pinball(errors: Floats, level: float) -> Floats:
    return np.maximum(level * errors, (level - 1) * errors)


def estimate(lines: Deliveries) -> Estimate:
    """With the patterns only where they win their own trial."""
    if lines.arrived < FEWEST_DELIVERIES:
        return Estimate()
    found, plain = _fit(lines, patterned=True), partial(_fit, patterned=False)
    if found.patterns and not _trial(lines, partial(_fit, patterned=True), plain).wins:
        return plain(lines)
    return found


def trial_against(lines: Deliveries, new: Estimate, rival: Estimate) -> Trial:
    """`new` has seen these lines, so it is the method that made it which is tried."""
    return _trial(lines, partial(_fit, patterned=bool(new.patterns)), lambda _: rival)


def _fit(lines: Deliveries, *, patterned: bool) -> Estimate:
    patterns = find_patterns(lines) if patterned else Patterns()
    spread = spread_of(lines, lines.slip - patterns.of(lines))
    return Estimate(spread.cautious(0.5), spread.cautious(0.9), patterns)


def _trial(lines: Deliveries, method: _Method, rival: _Method) -> Trial:
    """In time order: each round's lines are predicted from what was known before the first of them was due."""
    starts = np.unique(lines.promised[np.arange(1, _ROUNDS + 1) * len(lines) // (_ROUNDS + 1)])
    losses = np.full((2, len(lines)), np.nan)
    for start, end in pairwise([*starts, np.inf]):
        known, rows = lines.known_at(start - 1), (lines.promised >= start) & (lines.promised < end)
        if known.arrived >= FEWEST_DELIVERIES:
            losses[:, rows] = [each(known).loss(lines.take(rows)) for each in (method, rival)]
    tried = np.isfinite(losses[0])
    if not tried.any():
        return Trial(0, 0.0, 0.0, wins=False)
    lines, (own, other) = lines.take(tried), losses[:, tried]
    weights = weights_of(lines) / weights_of(lines).sum()
    gains, loss, rival_loss = by_delivery(lines, weights * (other - own)), float(weights @ own), float(weights @ other)
    needed = max(_LEAST_SHARE * rival_loss, _LEAST_DAYS, _LEAST_STANDING * float(np.sqrt((gains**2).sum())))
    return Trial(len(gains), loss, rival_loss, len(gains) >= FEWEST_DELIVERIES and rival_loss - loss > needed)
