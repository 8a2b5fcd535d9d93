"""Whether the best entry is worth showing to someone who did not ask.

A near miss scores well too, but seldom stands out from its rivals and from the catalog as a whole. The weights are
log-odds that the entry is right, fitted by logistic regression on catalogs of 1 to 254 entries (see docs/scout.md).
"""

import math
from collections.abc import Sequence

_RIVALS = 4
_LEAST_LOG_ODDS = 1.6  # the least sure are right five times in six, and all of them together nine times in ten
_FEW_ENTRIES, _MANY_ENTRIES = 10, 100
_CAUTION = 0.6


def by_meaning(
    scores: Sequence[float], chance: float, entries: int, *, idleness: float, on_average: float, examples: bool
) -> bool:
    """`scores` are best first, and `examples` says whether the best entry has any."""
    best, second, rivals = _leaders(scores, chance)
    lead = 13 * best - 3.4 * second - 4.2 * rivals - 11.5 * chance
    doubt = 0.6 + idleness + 2.7 * on_average * (1 - 1 / entries) + 4 / math.sqrt(entries)  # few rivals prove little
    # A small catalog meets more near misses, and a large one's examples give them more to resemble.
    caution = 1 if entries < _FEW_ENTRIES else examples * min(math.sqrt(entries / _MANY_ENTRIES), 1)
    return lead - doubt - _CAUTION * caution >= _LEAST_LOG_ODDS


def by_words(scores: Sequence[float], chance: float, entries: int) -> bool:
    best, second, rivals = _leaders(scores, chance)
    rarest = math.log(1 + (entries - 0.5) / 1.5)  # a word can score more in a larger catalog
    lead = (150 * best - 11 * second - 58 * rivals - 81 * chance) / rarest
    return lead - 1.4 - 4 / math.sqrt(entries) >= _LEAST_LOG_ODDS


def _leaders(scores: Sequence[float], chance: float) -> tuple[float, float, float]:
    best, *rivals = [*scores, *[chance] * _RIVALS][: _RIVALS + 1]
    return best, rivals[0], sum(rivals) / _RIVALS
