"""Why each lead has its score."""

import numpy as np

from andon.base.columns import Flags, Ints, total
from andon.base.messages import Message
from andon.desks.sales.scoring import messages
from andon.desks.sales.scoring.model import Model

_MOST = 3
_SLIGHT = 0.1  # in log odds


def explain(model: Model, decided: Ints, won: Flags, rows: Ints) -> tuple[tuple[Message, ...], Ints]:
    """The reasons, and for each of `rows` the positions of its own. Each cites the record of leads like it."""
    terms, tallies = list(model.effects), []
    sizes = np.zeros((len(rows), max(len(terms), 1)), np.float32)
    for place, (term, effect) in enumerate(model.effects.items()):
        levels = term.levels[decided]
        leads, wins = np.bincount(levels, minlength=term.size), total(levels, won, term.size)
        push = effect - leads @ effect / len(decided)
        # A reason whose own figures point the other way would only puzzle.
        agrees = push * (wins - leads * won.mean()) > 0
        sizes[:, place] = (np.abs(push) * agrees)[term.levels[rows]]
        tallies.append((push, wins, leads))
    chosen = np.argsort(-sizes, axis=1, kind="stable")[:, :_MOST]
    chosen[np.take_along_axis(sizes, chosen, axis=1) < _SLIGHT] = -1
    reasons = [messages.TYPICAL(won=int(won.sum()), leads=len(won))]
    positions = np.full(chosen.shape, -1)
    positions[:, 0] = 0
    for place, (term, (push, wins, leads)) in enumerate(zip(terms, tallies, strict=True)):
        lead, rank = np.nonzero(chosen == place)
        cited, which = np.unique(term.levels[rows[lead]], return_inverse=True)
        positions[lead, rank] = len(reasons) + which
        for level in cited.tolist():
            phrase = messages.RAISES if push[level] > 0 else messages.LOWERS
            reasons.append(phrase(fact=term.fact(level), won=int(wins[level]), leads=int(leads[level])))
    return tuple(reasons), positions
