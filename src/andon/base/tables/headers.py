"""Finds a sheet's header and gives its columns a table's names."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from andon.base.errors import Fault
from andon.base.messages import Message, Value
from andon.base.tables import messages
from andon.base.tables.asides import without_asides
from andon.base.tables.grid import Sheet
from andon.base.tables.numbers import is_unit
from andon.base.tables.specs import ROW, Table, missing, name_key, nearest

_UNIT_IN_BRACKETS = re.compile(r"(.+?)\s*[(\[]\s*([^()\[\]]+?)\s*[)\]]")


@dataclass(frozen=True, eq=False)
class TextTable:
    """Rows of one table from one file. `cells` has text under the table's column names, and `ROW`.

    A column of numbers that has been worked out already may be numeric.
    """

    table: str
    file: str
    cells: pl.DataFrame
    headers: Mapping[str, str]  # the file's own name for each column
    separator: str = ","
    units: Mapping[str, str] = field(default_factory=dict)  # as in "Price (EUR)"
    notes: tuple[Message, ...] = ()
    faults: tuple[Fault, ...] = ()
    formats_lost: bool = False  # as in `Sheet`


def some(names: Sequence[Value], most: int = 10) -> tuple[Value, ...]:
    """The first few names for a sentence, and how many more there are."""
    return (*names[:most], messages.AND_MORE(count=len(names) - most)) if len(names) > most else tuple(names)


def find_header(sheet: Sheet, table: Table) -> tuple[int, dict[str, int]]:
    """The row of `sheet.top` that names most of the table's columns, and the position of each."""
    best: tuple[int, dict[str, int]] = (0, {})
    for index, row in enumerate(sheet.top):
        found = _positions(row, table)
        if len(found) > len(best[1]):
            best = index, found
            if len(found) > 1 and not missing(table, found):
                break
    return best


def under_header(sheet: Sheet, table: Table) -> TextTable:
    if sheet.fault or not sheet.top:
        return TextTable(table.name, sheet.file, sheet.cells[[ROW]], {}, faults=(sheet.fault,) if sheet.fault else ())
    index, found = find_header(sheet, table)
    header, body = sheet.top[index], sheet.cells.slice(index + 1)
    headers = {name: header[position] or "" for name, position in found.items()}
    unknown = {position: text for position, text in enumerate(header) if text and position not in found.values()}
    body, skipped = without_asides(body, table, found, header)
    header_row = sheet.cells[ROW][index]
    faults = (
        *_missing_columns(sheet.file, header_row, table, found, list(unknown.values())),
        *_repeated_columns(sheet.file, header_row, body, found, header, unknown),
        *(overflow(sheet, body, header) if found else ()),
    )
    unnamed = [f"number {n + 1}" for n, text in enumerate(header) if not text and body[str(n)].count()]
    notes = [*_assumed(sheet, headers, skipped), *_ignored(sheet.file, table, found, [*unknown.values(), *unnamed])]
    cells = pl.DataFrame([*(body[str(position)].alias(name) for name, position in found.items()), body[ROW]])
    units = {name: unit for name, text in headers.items() if (unit := _split_unit(text)[1])}
    return TextTable(
        table.name, sheet.file, cells, headers, sheet.separator, units, tuple(notes), faults, sheet.formats_lost
    )


def _split_unit(header: str) -> tuple[str, str]:
    match = _UNIT_IN_BRACKETS.fullmatch(unicodedata.normalize("NFKC", header))
    return (match[1], match[2]) if match else (header, "")


def _positions(row: Sequence[str | None], table: Table) -> dict[str, int]:
    """A column's own name beats a synonym, and an earlier synonym a later one, unless a required column goes short."""
    cells = [(n, name_key(text), *_split_unit(text)) for n, text in enumerate(row) if text and len(text) < 100]
    claims = []
    for position, key, stem, unit in cells:
        for order, column in enumerate(table.columns):
            spelling = name_key(stem) if unit and key not in column.keys and is_unit(unit, column) else key
            if spelling in column.keys:
                claims.append((column.keys.index(spelling), order, position, column.name))
    found: dict[str, int] = {}
    for _, _, position, name in sorted(claims):
        if name not in found and position not in found.values():
            found[name] = position
    for _, _, position, name in sorted(claims):
        holder = next((other for other, taken in found.items() if taken == position), name)
        if name not in found and table.by_name[name].required and not table.by_name[holder].required:
            found[name] = found.pop(holder)
    return found


def _missing_columns(file: str, row: int, table: Table, found: Mapping[str, int], unknown: list[str]) -> list[Fault]:
    faults = []
    for group in missing(table, found):
        guess = nearest(group[0], unknown, likeness=0.6)
        fix = f"If {guess!r} is that column, name it {group[0]}." if guess else "Add it to the header."
        faults.append(Fault(f"The {table.name} table has no column {' or '.join(group)}", file, row, fix=fix))
    return faults


def _repeated_columns(
    file: str,
    row: int,
    body: pl.DataFrame,
    found: Mapping[str, int],
    header: Sequence[str | None],
    unknown: Mapping[int, str],
) -> list[Fault]:
    used = {name_key(header[position] or ""): position for position in found.values()}
    return [
        Fault("Two columns have this name and different values", file, row, text, fix="Remove or rename one.")
        for position, text in unknown.items()
        if name_key(text) in used and not body[str(position)].equals(body[str(used[name_key(text)])])
    ]


def overflow(sheet: Sheet, body: pl.DataFrame, header: Sequence[str | None]) -> list[Fault]:
    """In a text file, a value past the last column means that a separator inside a value has shifted the row."""
    width = max(position for position, text in enumerate(header) if text) + 1
    if not sheet.separator or width == len(header):
        return []
    extra = body.select(pl.coalesce(body.columns[width:-1]), ROW).drop_nulls()
    fix = f"Put quotation marks around any value that contains {sheet.separator!r}, or give the column a name."
    return [
        Fault("is past the last column", sheet.file, row, str(width + 1), value, fix) for value, row in extra.rows()
    ]


def _ignored(file: str, table: Table, found: Mapping[str, int], unknown: list[str]) -> list[Message]:
    absent = [column.name for column in table.columns if column.name not in found]
    guesses = {header: nearest(header, absent, likeness=0.8) for header in unknown}
    notes = [messages.IGNORED_MISSPELT(header=text, file=file, column=name) for text, name in guesses.items() if name]
    if others := [header for header, name in guesses.items() if not name]:
        notes.append(messages.IGNORED_COLUMNS(count=len(others), file=file, columns=some(others, 40)))
    return notes


def _assumed(sheet: Sheet, headers: Mapping[str, str], skipped: list[int]) -> Iterator[Message]:
    if not sheet.encoding.startswith(("ascii", "utf")):
        yield messages.ENCODING(file=sheet.file, encoding=sheet.encoding)
    if renamed := [(text, name) for name, text in headers.items() if name_key(text) != name_key(name)]:
        columns = tuple(messages.HEADER_AS(header=text, column=name) for text, name in renamed)
        yield messages.HEADERS_READ(file=sheet.file, columns=columns)
    if skipped:
        yield messages.SKIPPED_ROWS(count=len(skipped), file=sheet.file, rows=some(skipped))
