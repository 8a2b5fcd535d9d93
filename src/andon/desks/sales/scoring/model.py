"""A logistic model that adds up one effect for each term.

Each term's effects are drawn towards zero by as much as the data call for (empirical Bayes). So a code with hundreds
of values counts only as far as its values really differ, and a column of noise drops out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from andon.base.columns import Flags, Floats, Ints, total
from andon.desks.sales.scoring.terms import Feature, Term, crossed

_VARIANCES = np.geomspace(0.002, 8, 19)[:, None]
# In log likelihood. Among many pairs, or more terms than usual, one looks good by luck more easily.
_EVIDENCE_FOR_TERM, _EVIDENCE_FOR_PAIR = 0.3, 3.0
_USUAL_TERMS = 20
_LONGEST_STEP = 1.5  # in log odds: a full Newton step overshoots where wins are rare
_PAIRED_COLUMNS, _MOST_PAIRS = 12, 10
_SWEEPS, _SWEEPS_WITH_PAIRS = 3, 2


@dataclass(frozen=True, eq=False)
class Model:
    intercept: float
    effects: dict[Term, Floats]

    def log_odds(self, rows: Ints) -> Floats:
        result = np.full(len(rows), self.intercept)
        for term, effect in self.effects.items():
            result += effect[term.levels[rows]]
        return result


def chance(log_odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-log_odds))
    return chances


def fit(features: Sequence[Feature], rows: Ints, won: Flags) -> Model:
    """`won` holds the outcomes of `rows`. Everything that is chosen is chosen from those rows alone."""
    terms = [term for feature in features for term in feature.terms]
    fitting = _Fitting(rows, won, max(_EVIDENCE_FOR_TERM, np.log((len(terms) + 1) / _USUAL_TERMS)))
    # Of two columns that say the same, the one that comes first gets the credit.
    alone = {term: fitting.evidence(term) for term in terms}
    terms.sort(key=lambda term: -alone[term])
    for sweep in range(_SWEEPS):
        for term in terms if sweep < 2 else list(fitting.effects):
            fitting.improve(term)
    strongest = sorted(features, key=lambda feature: -max(map(alone.__getitem__, feature.terms)))[:_PAIRED_COLUMNS]
    for pair in fitting.promising_pairs([feature.coarse for feature in strongest]):
        if fitting.evidence(pair) > _EVIDENCE_FOR_PAIR:
            fitting.improve(pair)
    for _ in range(_SWEEPS_WITH_PAIRS):
        for term in list(fitting.effects):
            fitting.improve(term)
    return Model(fitting.intercept, fitting.effects)


class _Fitting:
    """Improves one term at a time while the others stay as they are."""

    def __init__(self, rows: Ints, won: Flags, least_evidence: float) -> None:
        self._rows, self._won, self._least_evidence = rows, won.astype(float), least_evidence
        self.intercept = float(np.log(won.sum() / (~won).sum()))
        self.effects: dict[Term, Floats] = {}
        self._levels: dict[Term, Ints] = {}
        self._log_odds = np.full(len(rows), self.intercept)
        self._weigh()

    def evidence(self, term: Term) -> float:
        return self._estimate(term)[0]

    def improve(self, term: Term) -> None:
        evidence, shift, effect = self._estimate(term)
        if evidence < self._least_evidence and term not in self.effects:
            return
        before = self.effects.get(term, np.zeros(term.size))
        step = np.clip(effect + shift - before, -_LONGEST_STEP, _LONGEST_STEP)
        shift = float(np.clip(shift, -_LONGEST_STEP, _LONGEST_STEP))
        self.effects[term] = before + step - shift
        self.intercept += shift
        self._log_odds += step.take(self._levels[term])
        self._weigh()

    def promising_pairs(self, terms: Sequence[Term]) -> list[Term]:
        found = []
        for first, second in combinations(terms, 2):
            levels = self._levels_of(first) * second.size + self._levels_of(second)
            evidence = _unrelated(*self._sums(levels, first.size * second.size))[0]
            if evidence > _EVIDENCE_FOR_PAIR:
                found.append((evidence, first, second))
        found.sort(key=lambda pair: -pair[0])
        return [crossed(first, second) for _, first, second in found[:_MOST_PAIRS]]

    def _weigh(self) -> None:
        chances = chance(self._log_odds)
        self._errors, self._weights = self._won - chances, chances * (1 - chances)

    def _levels_of(self, term: Term) -> Ints:
        if term not in self._levels:
            self._levels[term] = term.levels[self._rows]
        return self._levels[term]

    def _sums(self, levels: Ints, size: int) -> tuple[Floats, Floats]:
        return total(levels, self._errors, size), total(levels, self._weights, size)

    def _estimate(self, term: Term) -> tuple[float, float, Floats]:
        """The evidence that the term matters, a shift that is common to its levels, and their effects."""
        pull, weight = self._sums(self._levels_of(term), term.size)
        pull += weight * self.effects.get(term, 0)
        if not term.ordered:
            return _unrelated(pull, weight)
        return max((_curve(pull, weight, shapes) for shapes in _shapes(term.size)), key=lambda found: found[0])


def _shrunk(pull: Floats, weight: Floats) -> tuple[float, int, Floats]:
    """Takes the variance under which independent effects are likeliest: its evidence, its place and the effects."""
    effects = _VARIANCES * pull / (1 + _VARIANCES * weight)
    evidence = (effects * pull - np.log1p(_VARIANCES * weight)).sum(axis=1) / 2
    best = int(evidence.argmax())
    return float(evidence[best]), best, effects[best]


def _unrelated(pull: Floats, weight: Floats) -> tuple[float, float, Floats]:
    mean = pull.sum() / weight.sum()
    pull = pull - weight * mean
    damping = 1 / (1 + _VARIANCES * weight)
    # The typical level, around which the levels vary, is not the typical lead.
    shifts = (damping @ pull) / (damping @ weight)
    pulls = pull - shifts[:, None] * weight
    evidence, best, effects = _shrunk(pulls, weight)
    return evidence - shifts[best] ** 2 * weight.sum() / 2, float(mean + shifts[best]), effects


def _curve(pull: Floats, weight: Floats, shapes: Floats) -> tuple[float, float, Floats]:
    centred = shapes - weight @ shapes / weight.sum()
    weights, axes = np.linalg.eigh(centred.T * weight @ centred)
    independent = centred @ axes
    evidence, _, amounts = _shrunk(pull @ independent, np.maximum(weights, 0))
    return evidence, float(pull.sum() / weight.sum()), independent @ amounts


@cache
def _shapes(size: int) -> tuple[Floats, ...]:
    """What a nearly straight curve and a free one are made of: a slope, a step at each level, and the blank level."""
    blank = np.eye(size, 1)
    places = np.linspace(-1, 1, size - 1)
    slope = np.append(0, np.arctanh(places * (size - 2) / (size - 1)))[:, None]
    steps = np.vstack([np.full(size - 2, 0.5), np.tri(size - 1, size - 2, -1)]) / np.sqrt(size)
    return np.hstack([blank, slope, 0.2 * steps]), np.hstack([blank, 0.3 * slope, 2 * steps])
