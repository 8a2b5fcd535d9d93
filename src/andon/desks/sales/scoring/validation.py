"""How well scores do on leads that they were not learned from."""

from collections.abc import Sequence

import numpy as np

from andon.base.columns import Flags, Floats, Ints, total
from andon.desks.sales.scoring.model import chance, fit
from andon.desks.sales.scoring.terms import Feature

_LEAST_AUC = 0.55
_STANDARD_ERRORS = 3.8  # of many columns one may fit by luck, in every fold alike
_LARGE = 20_000


def folds_of(won: Flags) -> Ints:
    """Deals the leads into parts that each have the same share of wins."""
    order = np.random.default_rng(0).permutation(len(won))
    folds = np.empty(len(won), np.int64)
    folds[order[np.argsort(won[order], kind="stable")]] = np.arange(len(won)) % (3 if len(won) > _LARGE else 5)
    return folds


def held_out_log_odds(features: Sequence[Feature], rows: Ints, won: Flags) -> Floats:
    folds, log_odds = folds_of(won), np.empty(len(rows))
    for fold in range(folds.max() + 1):
        held = folds == fold
        log_odds[held] = fit(features, rows[~held], won[~held]).log_odds(rows[held])
    return log_odds


def auc(scores: Floats, won: Flags) -> float:
    """How often a won lead scores above a lost one. A tie counts half."""
    values, ranks = np.unique(scores, return_inverse=True)
    wins, losses = total(ranks, won, len(values)), total(ranks, ~won, len(values))
    return float(wins @ (np.cumsum(losses) - losses / 2) / (wins.sum() * losses.sum()))


def beats_chance(area: float, won: Flags) -> bool:
    error = np.sqrt((len(won) + 1) / (12.0 * won.sum() * (~won).sum()))
    return bool(area >= max(_LEAST_AUC, 0.5 + _STANDARD_ERRORS * error))


def calibration(log_odds: Floats, won: Flags) -> tuple[float, float]:
    """The slope and offset that make held-out log odds come true, held near no change when there are few."""
    inputs, unchanged = np.column_stack([log_odds, np.ones(len(won))]), np.array([1.0, 0.0])
    line, stiffness = unchanged.copy(), np.diag([10.0, 1.0])
    for _ in range(12):
        chances = chance(inputs @ line)
        gradient = inputs.T @ (won - chances) - stiffness @ (line - unchanged)
        step = np.linalg.solve(inputs.T * (chances * (1 - chances)) @ inputs + stiffness, gradient)
        line += step / max(1, 4 * abs(step[0]))
    return float(line[0]), float(line[1])
