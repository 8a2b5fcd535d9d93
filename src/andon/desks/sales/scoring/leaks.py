"""Finds the columns that give the outcome away. A model would lean on them, and an open lead does not have them."""

import re

import numpy as np

from andon.base.columns import Flags, Floats, total
from andon.base.messages import Message
from andon.base.tables.specs import name_key
from andon.desks.sales.scoring import messages
from andon.desks.sales.scoring.terms import Feature, Term
from andon.desks.sales.scoring.validation import auc, beats_chance, folds_of

# What a CRM keeps up to date while a lead is worked, so that a decided lead holds its value at the end.
_WORKED = re.compile(
    r"(lead|deal|opportunity|sales|pipeline|lifecycle|final|actual)?"
    r"(status|stage|tags?|outcome|result|disposition|probability|forecastcategory)"
    r"|(lead|deal)quality|likelihoodtoclose|last\w*(activity|modified|updated?)(date|time|at)?"
    r"|(deal|is|date)?(closed?|won|lost|loss|converted|conversion)(won|lost)?(date|time|at|on|reason)?"
    r"|reason(for)?(won|lost|loss)|becamea?customerdate"
)
_TELLING_AUC = 0.97
_TELLING_ODDS, _TELLING_SHARE = 12, 0.55
_CERTAIN_ODDS, _CERTAIN_SHARE = 100, 0.3
_MOST_STAGES = 80  # a column with more values is a code for a page, a place or the like
_FEWEST_OPEN = 10


class Screen:
    """`decided` marks the decided leads among all, and `won` holds their outcomes."""

    def __init__(self, decided: Flags, won: Flags) -> None:
        self._decided, self._won = decided, won
        folds = folds_of(won)
        self._parts = int(folds.max()) + 1
        self._folds = np.arange(len(decided)) % self._parts
        self._folds[decided] = folds
        open_leads = min(len(decided) - len(won), 200)
        self._draws = np.random.default_rng(0).integers(len(won), size=(300, open_leads))

    def leak(self, feature: Feature) -> Message | None:
        if found := self._filled_late(feature.filled):
            return found
        ratios = {term: self._log_ratios(term) for term in feature.terms}
        areas = {term: auc(each[self._decided], self._won) for term, each in ratios.items()}
        term = max(areas, key=areas.__getitem__)
        area, best = areas[term], ratios[term]
        if area >= _TELLING_AUC or (term.size <= _MOST_STAGES and self._tells(best[self._decided])):
            return messages.TELLS()
        if beats_chance(area, self._won) and _WORKED.fullmatch(name_key(feature.column)):
            return messages.WORKED()
        return messages.DIFFERENT() if self._differs(best) else None

    def _filled_late(self, filled: Flags) -> Message | None:
        known, rate = filled[self._decided], self._won.mean()
        wins, losses = (known & self._won).sum(), (known & ~self._won).sum()
        # A few slips are allowed, and so many leads are needed that luck is no explanation.
        for message, same, other, share in (
            (messages.ONLY_WON, wins, losses, rate),
            (messages.ONLY_LOST, losses, wins, 1 - rate),
        ):
            if other <= 0.02 * (1 - share) * known.sum() and same * np.log(share) < np.log(1e-5):
                return message()
        expected = known.mean() * (~self._decided).sum()
        return messages.ABSENT() if expected >= 8 and filled[~self._decided].sum() < 0.15 * expected else None

    def _log_ratios(self, term: Term) -> Floats:
        """For each lead, how much its level alone changes the odds, going by the leads of the other folds."""
        cells = self._folds * term.size + term.levels
        rate = self._won.mean()
        counts = []
        for outcome, share in ((self._won, rate), (~self._won, 1 - rate)):
            own = total(cells[self._decided], outcome, self._parts * term.size).reshape(self._parts, -1)
            counts.append((own.sum(axis=0) - own) / share + 1 / min(rate, 1 - rate))
        ratios: Floats = np.log(counts[0] / counts[1]).ravel()[cells]
        return ratios

    def _tells(self, ratios: Floats) -> bool:
        """A strong honest column still leaves most leads in doubt."""
        odds = self._won.sum() / (~self._won).sum()
        # Where an outcome is rare, a value settles nothing until it makes that outcome the likelier.
        wins = ratios[self._won] > np.log(max(_TELLING_ODDS, 2 / odds))
        losses = -ratios[~self._won] > np.log(max(_TELLING_ODDS, 2 * odds))
        settled = (wins.mean() + losses.mean()) / 2
        certain = ratios > np.log(_CERTAIN_ODDS)
        foretold = certain[self._won].mean() >= _CERTAIN_SHARE and self._won[certain].mean() > 0.98
        return bool(settled >= _TELLING_SHARE or foretold)

    def _differs(self, ratios: Floats) -> bool:
        """Whether the open leads lack the variety of any sample of decided ones, or lie far to one side."""
        known, fresh = ratios[self._decided], ratios[~self._decided]
        if len(fresh) < _FEWEST_OPEN or known.std() < 0.15:
            return False
        samples = known[self._draws]
        uniform = fresh.std() < 0.4 * np.quantile(samples.std(axis=1), 0.01)
        apart = abs(fresh.mean() - known.mean()) > known.std() + 3 * samples.mean(axis=1).std()
        return bool(uniform or apart)
