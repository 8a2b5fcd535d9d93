"""Decides by its headers which list of which ERP a sheet holds."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING

import polars as pl

from andon.base.tables.grid import Sheet
from andon.base.tables.specs import ROW, name_key
from andon.desks.supply.plant.layouts.mapping import ExportList, Layout, Section
from andon.desks.supply.plant.layouts.remembered import Remembered

if TYPE_CHECKING:
    from andon.desks.supply.plant.layouts.exports import Fit

Path = tuple[str, ...]  # a header's parts, from the record to the field, as they are compared

REMEMBERED = (-1,)  # the rank of a header that the user has mapped

_CHILD_IN_BRACKETS = re.compile(r"(.+)\(([^()]+)\)")
_LONGEST_HEADER = 150
_DEEPEST_PATH = 4
_STRAY_COLUMNS = 1  # a table of ours may well have a date or a unit that an ERP's list has too


@dataclass(frozen=True, order=True)
class Claim:
    """One column's reading as one field. The lowest sorts first and is the best."""

    rank: tuple[int, ...]
    position: int
    section: int
    field: str
    headed: bool = False  # the header names the child rows that it belongs to
    by_id: bool = False  # it cites a record by the ERP's own id


@dataclass(frozen=True, eq=False)
class Match:
    sheet: Sheet
    layout: Layout
    export_list: ExportList
    header_index: int
    claims: Sequence[Claim]

    @property
    def header(self) -> tuple[str | None, ...]:
        return self.sheet.top[self.header_index]

    @property
    def positions(self) -> set[int]:
        return {claim.position for claim in self.claims}

    @property
    def fields(self) -> set[str]:
        return {claim.field for claim in self.claims}

    @property
    def lacking(self) -> list[Sequence[str]]:
        return [group for group in self.export_list.needs if self.fields.isdisjoint(group)]

    @property
    def plausible(self) -> bool:
        """It is that list, or near enough to say what it lacks."""
        marks, known, lacking = self.export_list.marks, len(self.positions), len(self.lacking)
        if marks and self.fields.isdisjoint(marks):
            return False
        return lacking <= 2 and known >= 2 + lacking

    @property
    def score(self) -> tuple[int, int]:
        """Many lists have an item's code and name, so the fields that a list cannot do without count twice."""
        met = len(self.export_list.needs) - len(self.lacking)
        return len(self.positions) + met - len(self.lacking), met


def recognise(
    sheets: Mapping[Sheet, "Fit"],
    layouts: Sequence[Layout],
    remembered: Remembered,
    *,
    own_tables: Set[str],
    after_exports: bool,
) -> list[Match]:
    """An ERP's list must know more of a sheet's headers than the table of ours that it is named for."""
    recognisers = [Recogniser(layout, remembered) for layout in layouts]
    readings = {
        sheet: [match for each in recognisers for match in each.matches(_with_one_header(sheet))] for sheet in sheets
    }
    best = {sheet: max(matches, key=lambda match: match.score) for sheet, matches in readings.items() if matches}
    sure = [match for sheet, match in best.items() if _tells(match, sheets[sheet], own_tables)]
    if not sure and not after_exports:
        return []
    usual = Counter(match.layout for match in sure)
    chosen = {sheet: max(readings[sheet], key=lambda match: (match.score, usual[match.layout])) for sheet in best}
    return [
        match for sheet, match in chosen.items() if len(match.positions) >= sheets[sheet].known + bool(match.lacking)
    ]


def _tells(match: Match, fit: "Fit", own_tables: Set[str]) -> bool:
    """Whether it shows the folder to hold exports. Beside our own tables, a list of contacts or a backup must not."""
    known = len(match.positions)
    if known <= fit.known:
        return False
    if any(claim.headed for claim in match.claims):
        return True
    if fit.usable and known <= fit.known + _STRAY_COLUMNS:
        return False
    if not own_tables:
        return not match.lacking or known > 3
    return not match.lacking and known > (2 if {"suppliers", *own_tables}.isdisjoint(match.export_list.kinds) else 4)


class Recogniser:
    def __init__(self, layout: Layout, remembered: Remembered) -> None:
        self._layout = layout
        self._english: dict[str, set[str]] = {}
        for english, words in layout.data.get("translations", {}).items():
            for word in words:
                self._english.setdefault(name_key(word), set()).add(name_key(english))
        self._links = [_path(link) for key in ("link_names", "link_ids") for link in layout.data.get(key, ())]
        self._link_names = len(layout.data.get("link_names", ()))
        self._readings: dict[Path, list[tuple[ExportList, Claim]]] = {}
        self._fixed: dict[str, list[tuple[ExportList, str, str]]] = {}
        for export_list in layout.lists:
            for number, section in enumerate(export_list.sections):
                self._learn(export_list, number, section)
                for header, field in remembered.get(section.kind, {}).items():
                    self._fixed.setdefault(name_key(header), []).append((export_list, section.kind, field))

    def matches(self, sheet: Sheet) -> Iterator[Match]:
        """Every plausible reading, with the header in any of the first rows."""
        for index, row in enumerate(sheet.top):
            claims = self.claims(row)
            for export_list in self._layout.lists:
                if export_list in claims:
                    match = Match(sheet, self._layout, export_list, index, claims[export_list])
                    if match.plausible:
                        yield match

    def claims(self, header: Sequence[str | None]) -> dict[ExportList, list[Claim]]:
        claims: dict[ExportList, list[Claim]] = {}
        for position, text in enumerate(header):
            if text and len(text) < _LONGEST_HEADER:
                for export_list, claim in self._claims(text):
                    claims.setdefault(export_list, []).append(replace(claim, position=position))
        return {export_list: _settled(found) for export_list, found in claims.items()}

    def _learn(self, export_list: ExportList, number: int, section: Section) -> None:
        for field, labels in section.columns.items():
            for (h, heading), (n, label) in product(enumerate(section.under), enumerate(labels)):
                claim = Claim((n, h), 0, number, field, headed=bool(heading))
                self._readings.setdefault(_path(heading) + _path(label), []).append((export_list, claim))

    def _claims(self, header: str) -> list[tuple[ExportList, Claim]]:
        paths = [
            english
            for parts in _splittings(header)
            for english in product(*({part, *self._english.get(part, ())} for part in parts))
        ]
        found = [reading for path in paths for reading in self._readings.get(path, ())]
        direct = {export_list for export_list, _ in found}
        for path, (n, link) in product(paths, enumerate(self._links)):
            if len(path) > 1 and path[-1:] == link:
                found += [
                    (export_list, replace(claim, rank=(*claim.rank, n), by_id=n >= self._link_names))
                    for export_list, claim in self._readings.get(path[:-1], ())
                    if export_list not in direct
                ]
        for export_list, kind, field in self._fixed.get(name_key(header), ()):
            found = [reading for reading in found if reading[0] is not export_list]
            found.append((export_list, _fixed_claim(export_list, kind, field, self._under(paths, export_list))))
        return found

    def _under(self, paths: Sequence[Path], export_list: ExportList) -> bool:
        headings = {_path(heading) for section in export_list.lines for heading in section.under}
        return any(len(path) > 1 and path[:1] in headings for path in paths)


def _fixed_claim(export_list: ExportList, kind: str, field: str, headed: bool) -> Claim:
    """A remembered header outranks the layout's own. It is the record's unless it can only be a line's."""
    number, section = next((n, section) for n, section in enumerate(export_list.sections) if section.kind == kind)
    record = export_list.record
    of_line = headed or (field in section.columns and field not in record.columns) or bool(record.kind)
    return Claim(REMEMBERED, 0, number if of_line else 0, field, headed=True)


def _settled(claims: Sequence[Claim]) -> list[Claim]:
    """Best first. Where some headers name their child rows, a bare header is not those rows'."""
    headed = {claim.section for claim in claims if claim.section and claim.headed and claim.rank != REMEMBERED}
    return sorted({claim for claim in claims if claim.headed or claim.section not in headed})


def _key(part: str) -> str:
    return ".id" if part.strip() == ".id" else name_key(part)


def _path(label: str) -> Path:
    return tuple(_key(part) for part in label.split("/") if part)


def _splittings(header: str) -> list[Path]:
    """A child's field is headed "Lines/Quantity", "Quantity (Lines)" or "lines.quantity"."""
    header = unicodedata.normalize("NFKC", header)
    paths = [_path(header)]
    if bracketed := _CHILD_IN_BRACKETS.fullmatch(header):
        paths.append((_key(bracketed[2]), _key(bracketed[1])))
    elif "/" not in header and header.count(".") == 1:
        paths.append(tuple(map(_key, header.split("."))))
    return [path for path in paths if len(path) <= _DEEPEST_PATH and all(path)]


def _with_one_header(sheet: Sheet) -> Sheet:
    """Frappe's Data Export tool writes six rows of headers. This gives its sheet the usual single one."""
    starts = [index for index, row in enumerate(sheet.top[:-5]) if name_key(row[0] or "") == "doctype"]
    if not starts or not all((row[0] or "").endswith(":") for row in sheet.top[starts[0] : starts[0] + 6]):
        return sheet
    tables, names = sheet.top[starts[0]], sheet.top[starts[0] + 2]
    header: list[str | None] = [None]
    child = ""
    for position, name in enumerate(names[1:], 1):
        if name == "~":
            # After the tilde come the child's document type, and then its field in the parent.
            child = f"{next(iter(tables[position + 2 : position + 3]), '')}."
        header.append(child + name if name and name != "~" else None)
    text = pl.exclude(ROW)
    body = sheet.cells.slice(starts[0] + 6).filter(pl.col("0").is_null())
    body = body.with_columns(text.str.replace(r'^"(.*)"$', "$1"))
    top = pl.DataFrame([(*header, sheet.cells[ROW][starts[0] + 2])], schema=sheet.cells.schema, orient="row")
    return replace(sheet, cells=pl.concat([top, body]))
