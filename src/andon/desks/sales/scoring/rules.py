"""Points for leads when there is no history to learn from."""

import numpy as np
import polars as pl

from andon.base.messages import Message
from andon.desks.sales.scoring import messages
from andon.desks.sales.scoring.scores import HIGHEST, LOWEST, Scores

_START = 30
_FREE_MAIL = r"@(gmail|googlemail|yahoo|ymail|hotmail|outlook|live|msn|icloud|me|aol|gmx|proton|protonmail|qq|163)\."
_INBOUND = r"inbound|\bweb|\bform\b|chat|demo|quote|rfq|trial|[ei]nquiry|organic|trade ?(show|fair)"

# The column, what it must match, what it must not, the points and the reason.
RULES = (
    ("opted_out", r"^(yes|y|true|1|x)$", None, -25, messages.OPTED_OUT),
    ("priority", r"^(high|urgent|hot|1$|a$)", None, 20, messages.HIGH_PRIORITY),
    ("priority", r"^(low|cold)", None, -10, messages.LOW_PRIORITY),
    ("status", r"\b(hot|qualified)\b", r"\bnot\b", 15, messages.HOT),
    ("status", r"\bcold\b", None, -10, messages.COLD),
    ("source", r"referr|reference|partner|word of mouth", None, 15, messages.REFERRED),
    ("source", _INBOUND, r"referr", 10, messages.CAME_TO_US),
    ("email", "@", _FREE_MAIL, 5, messages.WORK_ADDRESS),
    ("phone", r"\d", None, 5, messages.HAS_PHONE),
    ("company", ".", None, 5, messages.HAS_COMPANY),
)


def score_by_rules(leads: pl.DataFrame, verdict: Message) -> Scores:
    met = np.zeros((len(leads), len(RULES) + 1), bool)
    met[:, -1] = True
    for place, (column, wanted, unwanted, _, _) in enumerate(RULES):
        if column in leads.columns:
            texts = leads[column].cast(pl.String).str.to_lowercase()
            matches = texts.str.contains(wanted) & ~texts.str.contains(unwanted or "^$")
            met[:, place] = matches.fill_null(False).to_numpy()
    points = met @ np.array([*(rule[3] for rule in RULES), _START])
    reasons = (
        *((messages.MORE if worth > 0 else messages.FEWER)(points=abs(worth), fact=why()) for *_, worth, why in RULES),
        messages.START(points=_START),
    )
    order = np.argsort(~met, axis=1, kind="stable")[:, : met.sum(axis=1).max(initial=1)]
    positions = np.where(np.take_along_axis(met, order, axis=1), order, -1)
    return Scores("rules", verdict, np.clip(points / 100, LOWEST, HIGHEST), reasons, positions)
