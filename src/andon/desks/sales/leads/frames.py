"""The stored leads as a table of text, for scoring and export."""

import numpy as np
import polars as pl
from sqlalchemy import select

from andon.base.tables.writing import time_texts
from andon.desks.sales.leads.storing import as_stored
from andon.desks.sales.schema import leads
from andon.desks.sales.settings import sales_settings
from andon.ledger.transaction import Transaction

_TEXTS = ("reference", "name", "first_name", "email", "company", "phone", "source", "status", "priority", "notes")
_TIMES = ("created_at", "last_contact", "last_reply")
_FLAGS = ("opted_out", "bounced")
_SHAPE = {
    "seq": pl.Int64,
    **dict.fromkeys(("id", "stage", "fields", *_TEXTS), pl.String),
    **dict.fromkeys(_TIMES, pl.Float64),
    **dict.fromkeys(_FLAGS, pl.Boolean),
}


def read(tx: Transaction, sandbox: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The columns that every lead has, and the user's own under their headers."""
    query = select(*as_stored(list(_SHAPE))).where(leads.c.sandbox == sandbox).order_by(leads.c.seq)
    columns = list(zip(*tx.db.execute(query), strict=True)) or [()] * len(_SHAPE)
    frame = pl.DataFrame(
        pl.Series(name, values, kind) for (name, kind), values in zip(_SHAPE.items(), columns, strict=True)
    )
    zone = sales_settings(tx.context.settings).timezone
    frame = frame.with_columns(
        *(time_texts(np.asarray(frame[name].to_numpy()) / 1e6, zone).alias(name) for name in _TIMES),
        *(pl.when(name).then(pl.lit("yes")).otherwise(pl.lit("no")).alias(name) for name in _FLAGS),
    )
    if frame["fields"].eq("{}").all():
        return frame, pl.DataFrame()
    return frame, pl.read_ndjson(frame["fields"].str.join("\n").item().encode(), infer_schema_length=None)
