"""Whether the best entry is worth showing to someone who did not ask.

A near miss scores well too, but seldom stands out from its rivals and from the catalog as a whole. The weights are
log-odds that the entry is right, fitted by logistic regression on catalogs of 1 to 254 entries (see docs/accuracy.md).
"""

import math
from collections.abc import Sequence

_RIVALS = 4
_LEAST_LOG_ODDS = 1.5  # the least sure are right four times in five, and all of them together nine times in ten


def by_meaning(
    scores: Sequence[float], chance: float, entries: int, *, idleness: float, on_average: float, examples: bool
) -> bool:
    """`scores` are best first, and `examples` says whether the best entry has any."""
    best, second, rivals = _leaders(scores, chance)
    lead = 13 * best - 3.4 * second - 4.2 * rivals - 11.5 * chance
    doubt = 0.6 + idleness + 2.7 * on_average * (1 - 1 / entries)
    doubt += 0.4 * examples * min(entries / 100, 1)  # many examples give a near miss more to resemble
    return lead - doubt - _for_few(entries) >= _LEAST_LOG_ODDS


def by_words(scores: Sequence[float], chance: float, entries: int) -> bool:
    best, second, rivals = _leaders(scores, chance)
    rarest = math.log(1 + (entries - 0.5) / 1.5)  # a word can score more in a larger catalog
    lead = (150 * best - 11 * second - 58 * rivals - 81 * chance) / rarest
    return lead - 1.2 - _for_few(entries) >= _LEAST_LOG_ODDS


def _for_few(entries: int) -> float:
    """Few rivals prove little, and the smaller a catalog is, the more of the requests are near misses."""
    return 4 / math.sqrt(entries) + 0.7 * min(40 / entries, 1)


def _leaders(scores: Sequence[float], chance: float) -> tuple[float, float, float]:
    best, *rivals = [*scores, *[chance] * _RIVALS][: _RIVALS + 1]
    return best, rivals[0], sum(rivals) / _RIVALS
