"""Decides which sheet holds which table, by its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from andon.base.errors import Fault
from andon.base.messages import Message
from andon.base.tables import messages
from andon.base.tables.grid import Sheet
from andon.base.tables.headers import TextTable, find_header, some, under_header
from andon.base.tables.specs import Table, missing, name_key, nearest

# What exports and downloads add to a name: "Plant - orders", "01_orders", "orders 2026-01-05 (1)".
_DECORATION = re.compile(r"(?i)^.* - |^[\d\W_]+|([\d\W_]|export|\.csv)+$")


@dataclass(frozen=True)
class Found:
    tables: tuple[TextTable, ...]
    notes: tuple[Message, ...]
    faults: tuple[Fault, ...]
    ignored: tuple[str, ...]


def find_tables(sheets: Sequence[Sheet], tables: Sequence[Table], other_files: Sequence[str] = ()) -> Found:
    names = {key: table for table in tables for key in table.keys}
    claims: dict[Table, list[tuple[int, Sheet]]] = {}
    for sheet in sheets:
        if claim := named_for(sheet, names):
            claims.setdefault(claim[0], []).append((claim[1], sheet))
    found, taken = [], set()
    faults = [sheet.fault for sheet in sheets if sheet.fault and not sheet.separator]
    for table, claimants in claims.items():
        best = min(rank for rank, _ in claimants)
        first, *rivals = (sheet for rank, sheet in claimants if rank == best)
        taken |= {first, *rivals}
        found.append(under_header(first, table))
        problem = f"It holds the {table.name} table, and so does {first.file}"
        faults += [Fault(problem, rival.file, fix="Remove one, or put their rows together.") for rival in rivals]
    rest = [sheet for sheet in sheets if sheet not in taken and (sheet.fault or sheet.top)]
    notes = _ignored(rest, [table for table in tables if table not in claims], other_files)
    return Found(tuple(found), notes, tuple(faults), (*(sheet.file for sheet in rest), *other_files))


def named_for(sheet: Sheet, names: dict[str, Table]) -> tuple[Table, int] | None:
    """The table that the sheet is named for, and a rank: the lower, the surer."""
    if not sheet.separator and not sheet.top:
        return None
    spellings = [sheet.name, _DECORATION.sub("", sheet.name)]
    if not sheet.separator:
        spellings += [sheet.file_stem, _DECORATION.sub("", sheet.file_stem)]
    for rank, spelling in enumerate(spellings):
        table = names.get(name_key(spelling))
        if table is None:
            continue
        own_name = name_key(spelling) == table.keys[0]
        # A workbook named for a table may have a sheet of notes too.
        if rank >= 2:
            found = find_header(sheet, table)[1]
            return (table, 4 * (rank - 2) + 100 * len(missing(table, found)) + (not own_name)) if found else None
        return table, 4 * rank + (not own_name)
    return None


def _ignored(sheets: Sequence[Sheet], absent: Sequence[Table], other_files: Sequence[str]) -> tuple[Message, ...]:
    notes, plain = [], []
    for sheet in sheets:
        if sheet.fault:
            notes.append(messages.IGNORED_UNREADABLE(fault=str(sheet.fault)))
        elif table := _lookalike(sheet, absent):
            notes.append(messages.IGNORED_LOOKALIKE(file=sheet.file, table=table))
        else:
            plain.append(sheet.file)
    if files := [*plain, *other_files]:
        notes.append(messages.IGNORED_FILES(files=some(files, 40)))
    return tuple(notes)


def _lookalike(sheet: Sheet, absent: Sequence[Table]) -> str | None:
    headers = {table: find_header(sheet, table)[1] for table in absent}
    fitting = [table for table, found in headers.items() if len(found) > 2 and not missing(table, found)]
    by_header = max(fitting, key=lambda table: len(headers[table])).name if fitting else None
    return nearest(sheet.name, (table.name for table in absent)) or by_header
