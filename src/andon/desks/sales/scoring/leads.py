"""Scores the open leads from those that were won or lost, or by rules when that history teaches nothing."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import polars as pl

from andon.base.columns import Flags, Floats
from andon.base.progress import Progress, unwatched
from andon.desks.sales.scoring import messages, validation
from andon.desks.sales.scoring.leaks import Screen
from andon.desks.sales.scoring.model import chance, fit
from andon.desks.sales.scoring.reasons import explain
from andon.desks.sales.scoring.rules import score_by_rules
from andon.desks.sales.scoring.scores import HIGHEST, LOWEST, LeftOut, Scores
from andon.desks.sales.scoring.terms import Feature, feature_of

FEWEST_OF_EACH = 10


def score_leads(
    leads: pl.DataFrame,
    won: pl.Series,
    *,
    keep: Collection[str] = (),
    for_rules: pl.DataFrame | None = None,
    progress: Progress = unwatched,
) -> Scores:
    """`leads` has text columns, null where blank. `won` is true or false for a decided lead, null for an open one.

    The columns in `keep` are trusted not to give the outcome away. `for_rules` has the same leads under the standard
    column names, if `leads` does not.
    """
    decided, outcomes = won.is_not_null().to_numpy(), won.drop_nulls().cast(pl.Boolean).to_numpy()
    counts = {"won": int(outcomes.sum()), "lost": int((~outcomes).sum())}
    open_leads = (leads if for_rules is None else for_rules).filter(won.is_null())
    if min(counts.values()) < FEWEST_OF_EACH:
        little = messages.LITTLE_HISTORY(least=FEWEST_OF_EACH, **counts)
        return score_by_rules(open_leads, little if len(outcomes) else messages.NO_HISTORY())
    progress("Scoring the leads", 0, 3)
    features, left_out = _screened(leads, decided, outcomes, keep)
    progress("Scoring the leads", 1, 3)
    known, fresh = np.flatnonzero(decided), np.flatnonzero(~decided)
    held_out = validation.held_out_log_odds(features, known, outcomes)
    auc = validation.auc(held_out, outcomes)
    if not validation.beats_chance(auc, outcomes):
        return replace(score_by_rules(open_leads, messages.CHANCE(**counts)), auc=auc, left_out=left_out)
    progress("Scoring the leads", 2, 3)
    model = fit(features, known, outcomes)
    slope, offset = validation.calibration(held_out, outcomes)
    return Scores(
        "learned",
        messages.LEARNED(percent=min(round(100 * auc), 99), **counts),
        _off_the_ends(chance(slope * model.log_odds(fresh) + offset)),
        *explain(model, known, outcomes, fresh),
        auc,
        tuple(feature.column for feature in features),
        left_out,
    )


def _screened(
    leads: pl.DataFrame, decided: Flags, won: Flags, keep: Collection[str]
) -> tuple[list[Feature], tuple[LeftOut, ...]]:
    screen, features, left_out = Screen(decided, won), [], []
    for texts in leads.iter_columns():
        feature = feature_of(texts.cast(pl.String), decided)
        levels = feature.terms[0].levels[decided]
        if levels.min() == levels.max():
            reason = messages.IDENTIFIES() if feature.identifies else messages.CONSTANT()
            left_out.append(LeftOut(feature.column, False, reason))
        elif feature.column not in keep and (leak := screen.leak(feature)):
            left_out.append(LeftOut(feature.column, True, leak))
        else:
            features.append(feature)
    return features, tuple(sorted(left_out, key=lambda column: not column.leaks))


def _off_the_ends(chances: Floats) -> Floats:
    """Squeezes each end rather than cutting it off, which keeps those leads in order."""
    return np.interp(
        chances, [0, LOWEST + 0.004, HIGHEST - 0.004, 1], [LOWEST, LOWEST + 0.004, HIGHEST - 0.004, HIGHEST]
    )
