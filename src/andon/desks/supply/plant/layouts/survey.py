"""What each file is taken for and what each of its headers means, so that a person can put it right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from andon.base.tables.headers import find_header
from andon.base.tables.sheets import Sheet, read_sheets
from andon.base.tables.specs import HELP_SHEET, missing, name_key
from andon.desks.supply.plant.layouts.exports import sort_sheets, table_named
from andon.desks.supply.plant.layouts.recognition import Match
from andon.desks.supply.plant.layouts.remembered import Remembered, read_remembered
from andon.desks.supply.plant.specs import TABLES

_SAMPLES, _MOST_COLUMNS = 3, 200


@dataclass(frozen=True, eq=False)
class ColumnSurvey:
    header: str
    meaning: str  # such as orders.due; blank where it is not used
    remembered: bool
    samples: Sequence[str]


@dataclass(frozen=True, eq=False)
class SheetSurvey:
    file: str
    title: str = ""  # of our table or an ERP's list; blank where it is not used
    rows: int = 0
    columns: Sequence[ColumnSurvey] = ()
    missing: Sequence[str] = ()
    offered: Mapping[str, Sequence[str]] | None = None  # the columns that a header may be given, by table


def survey(path: Path, data_dir: Path | None, *, after_exports: bool) -> list[SheetSurvey]:
    sheets, remembered = read_sheets(path), read_remembered(data_dir)
    as_ours, matches = sort_sheets(sheets, data_dir, after_exports=after_exports)
    exports = {match.sheet.file: match for match in matches}
    found = [
        _export(exports[sheet.file], remembered) if sheet.file in exports else _own(sheet, own, remembered)
        for sheet, own in as_ours.items()
        if sheet.name != HELP_SHEET
    ]
    return [*found, *map(SheetSurvey, sheets.other_files)]


def _own(sheet: Sheet, mapped: Sheet, remembered: Remembered) -> SheetSurvey:
    table = table_named(mapped)
    if not sheet.top:
        return SheetSurvey(sheet.file)
    index, found = find_header(mapped, table) if table else (0, {})
    if not found:
        index = max(range(len(sheet.top)), key=lambda row: sum(map(bool, sheet.top[row])))
    meanings = {position: f"{table.name}.{name}" for name, position in found.items() if table}
    return SheetSurvey(
        file=sheet.file,
        title=table.name if table else "",
        rows=len(sheet.cells) - index - 1,
        columns=_columns(sheet, index, meanings, remembered),
        missing=[group[0] for group in missing(table, found)] if table else (),
        offered={each.name: list(each.by_name) for each in ([table] if table else TABLES.values())},
    )


def _export(match: Match, remembered: Remembered) -> SheetSurvey:
    sections = match.export_list.sections
    kinds = [section.kind or match.export_list.kinds[0] for section in sections]
    offered: dict[str, dict[str, None]] = {kind: {} for kind in kinds}
    for kind, section in zip(kinds, sections, strict=True):
        offered[kind] |= dict.fromkeys(section.columns)
    meanings = {claim.position: f"{kinds[claim.section]}.{claim.field}" for claim in sorted(match.claims, reverse=True)}
    return SheetSurvey(
        file=match.sheet.file,
        title=f"{match.layout.title}: {match.export_list.title}",
        rows=len(match.sheet.cells) - match.header_index - 1,
        columns=_columns(match.sheet, match.header_index, meanings, remembered),
        missing=[group[0] for group in match.lacking],
        offered={kind: list(fields) for kind, fields in offered.items()},
    )


def _columns(sheet: Sheet, index: int, meanings: Mapping[int, str], remembered: Remembered) -> list[ColumnSurvey]:
    known = {name_key(header) for headers in remembered.values() for header in headers}
    below = sheet.top[index + 1 :]
    return [
        ColumnSurvey(
            header,
            meanings.get(position, ""),
            name_key(header) in known,
            [cell for row in below if (cell := row[position])][:_SAMPLES],
        )
        for position, header in enumerate(sheet.top[index][:_MOST_COLUMNS])
        if header
    ]
