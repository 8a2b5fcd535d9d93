"""Writes the leads as a file that `sales import` reads back."""

from pathlib import Path

import polars as pl
from sqlalchemy import select

from andon.base.errors import Fault, InputError
from andon.base.tables.writing import write_csv, write_workbook
from andon.desks.sales.leads import frames
from andon.desks.sales.results import Exported
from andon.desks.sales.schema import scores
from andon.ledger.context import Context
from andon.ledger.records import REAL

_SCORES = {"seq": pl.Int64, "andon_score": pl.Float64, "andon_segment": pl.String}


def export(context: Context, path: Path, sandbox: str = REAL) -> Exported:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError([Fault("is not a name for a table", value=path.name, fix="End it in .csv or .xlsx.")])
    with context.read() as tx:
        frame, own = frames.read(tx, sandbox)
        scored = list(map(tuple, tx.db.execute(select(*scores.c["lead", "score", "segment"]))))
    frame = frame.join(pl.DataFrame(scored, _SCORES, orient="row"), "seq", "left", maintain_order="left")
    frame = frame.rename({"id": "andon_id", "reference": "id"}).drop("seq", "stage", "fields")
    ours = frame.select("^andon_.*$")
    theirs = [each.alias(f"{each.name} (2)") if each.name in frame.columns else each for each in own]
    frame = frame.drop(ours.columns).hstack(theirs).hstack(ours)
    if path.suffix.lower() == ".csv":
        write_csv(frame, path)
    else:
        write_workbook({"leads": frame}, path)
    return Exported(len(frame), path)
