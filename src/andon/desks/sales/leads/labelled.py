"""A sheet of leads with a column of outcomes, read for scoring and not for storing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from andon.base.errors import Fault, InputError
from andon.base.messages import Message
from andon.base.progress import Progress
from andon.base.tables.asides import without_asides
from andon.base.tables.grid import Sheet
from andon.base.tables.headers import overflow, some
from andon.base.tables.specs import ROW, name_key, nearest
from andon.desks.sales.leads.columns import LEADS, meanings
from andon.desks.sales.scoring import messages
from andon.desks.sales.scoring.outcomes import read_outcomes
from andon.desks.sales.scoring.terms import IDENTIFIER
from andon.desks.sales.sheets import column, sheets_in, without_blanks


@dataclass(frozen=True, eq=False)
class Labelled:
    file: str
    ids: pl.Series
    won: pl.Series
    columns: pl.DataFrame  # under the file's own headers, without the id and the label
    standard: pl.DataFrame  # those that have a standard name, under it
    notes: tuple[Message, ...]

    def headers(self, asked: Iterable[str]) -> list[str]:
        return [_named(name, self.columns.columns, self.file) for name in asked]


def read_labelled(path: Path, label: str, won: Sequence[str], lost: Sequence[str], progress: Progress) -> Labelled:
    """`won` and `lost` are labels that mean so, beside the usual ones."""
    sheet, header_at = _with_label(sheets_in(path, progress), label)
    header = sheet.top[header_at]
    found = {name: positions[0] for name, positions in meanings(header).items()}
    body, _ = without_asides(sheet.cells.slice(header_at + 1), LEADS, found, header)
    if shifted := overflow(sheet, body, header):
        raise InputError(shifted[:100])
    names = [
        text if text and text not in header[:at] else f"{text or 'column'} {at + 1}" for at, text in enumerate(header)
    ]
    table = pl.DataFrame(without_blanks(column(body, at, name)) for at, name in enumerate(names))
    label = _named(label, names, sheet.file)
    id = names[found["id"]] if "id" in found else _id_column(table.drop(label))
    ids = body[ROW].cast(pl.String)
    if naming := id or ("email" in found and names[found["email"]]):
        ids = table[naming].fill_null(ids)
    outcomes, labels = read_outcomes(table[label]), table[label].str.to_lowercase()
    for words, outcome in ((won, True), (lost, False)):
        outcomes = outcomes.set(labels.is_in([word.lower() for word in words]).fill_null(False), outcome)
    unread = table[label].filter(outcomes.is_null()).drop_nulls().unique(maintain_order=True).str.head(40).to_list()
    return Labelled(
        sheet.file,
        ids,
        outcomes,
        table.drop(label, id or label),
        pl.DataFrame([body[ROW], *(table[names[at]].alias(name) for name, at in found.items())]),
        (messages.OPEN_LABELS(column=label, values=some(unread)),) if unread else (),
    )


def _with_label(sheets: Sequence[Sheet], label: str) -> tuple[Sheet, int]:
    """The sheet and the row of its header. Without the label, the row that looks most like one."""
    for sheet in sheets:
        for at, row in enumerate(sheet.top):
            if (
                len(cells := [name_key(text) for text in row if text]) > min(len(row) - 1, 1)
                and name_key(label) in cells
            ):
                return sheet, at
    top = sheets[0].top
    return sheets[0], max(range(len(top)), key=lambda at: sum(map(bool, top[at])))


def _named(asked: str, headers: Sequence[str], file: str) -> str:
    matches = [name for name in headers if name == asked] or [h for h in headers if name_key(h) == name_key(asked)]
    if not matches:
        guess = nearest(asked, headers, likeness=0.6)
        fix = f"Did you mean {guess}?" if guess else f"Use one of: {', '.join(map(str, some(headers, 40)))}."
        raise InputError([Fault("is not one of its columns", file, value=asked, fix=fix)])
    return matches[0]


def _id_column(table: pl.DataFrame) -> str | None:
    """The first that is named like an id and tells the leads apart."""
    named = (texts for texts in table.iter_columns() if IDENTIFIER.search(texts.name))
    return next((texts.name for texts in named if texts.n_unique() > 0.9 * len(texts)), None)
