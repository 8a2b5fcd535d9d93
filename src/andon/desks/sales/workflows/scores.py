"""Scores the stored leads, and sorts the open ones into segments."""

import numpy as np
import polars as pl
from sqlalchemy import delete, select

from andon.base.messages import Message
from andon.desks.sales.leads import frames
from andon.desks.sales.records import SEGMENTS, Stage
from andon.desks.sales.schema import leads, scores
from andon.desks.sales.scoring.leads import score_leads
from andon.ledger.context import Context
from andon.store.database import encode_json, insert_rows

_SCORED = ("name", "email", "company", "phone", "source", "status", "priority", "last_contact", "opted_out")
_SHARES_BELOW = (0.8, 0.5)  # the best fifth, the next three tenths, and the rest


def renew(context: Context, sandbox: str) -> list[Message]:
    """Gives what there is to tell of the scoring. No transaction is open while it learns."""
    with context.read() as tx:
        frame, own = frames.read(tx, sandbox)
    won = frame["stage"].replace_strict({Stage.WON: True, Stage.LOST: False}, default=None, return_dtype=pl.Boolean)
    if not won.null_count():
        return []
    context.caller.progress("Scoring the leads", 0, 1)
    found = score_leads(frame.select(_SCORED).hstack([each for each in own if each.name not in _SCORED]), won)
    stored = [encode_json(reason.to_record()) for reason in found.reason_list]
    reasons = (f"[{','.join(stored[at] for at in row if at >= 0)}]" for row in found.reason_positions.tolist())
    top, middle = np.quantile(found.scores, _SHARES_BELOW)
    segments = np.where(found.scores >= top, 0, np.where(found.scores >= middle, 1, 2)).tolist()
    numbers = frame["seq"].filter(won.is_null()).to_list()
    rows = [
        (seq, value, found.usable, SEGMENTS[segment], why)
        for seq, value, segment, why in zip(numbers, found.scores.tolist(), segments, reasons, strict=True)
    ]
    with context.write() as tx:
        present = select(leads.c.seq).where(leads.c.sandbox == sandbox)
        tx.db.execute(delete(scores).where(scores.c.lead.in_(present)))
        # A lead may have been erased in the meantime.
        kept = set(tx.db.scalars(present))
        insert_rows(tx.db, scores, scores.c.keys(), [row for row in rows if row[0] in kept])
    return found.notes
