"""Splits a recognised sheet into records and their child rows, as text under our own field names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import polars as pl

from andon.base.errors import Fault
from andon.base.messages import Message
from andon.base.tables import messages as table_messages
from andon.base.tables.asides import without_asides
from andon.base.tables.headers import TextTable, overflow, some
from andon.base.tables.numbers import read_numbers
from andon.base.tables.specs import ROW, Column, Kind, Table
from andon.base.working_time import DAY
from andon.desks.supply.plant.layouts import messages
from andon.desks.supply.plant.layouts.kinds import KINDS, OWNER
from andon.desks.supply.plant.layouts.mapping import Layout
from andon.desks.supply.plant.layouts.recognition import REMEMBERED, Claim, Match

_WORDED = (Kind.WORD, Kind.FLAG, Kind.DAYS)
_NUMERIC = (Kind.NUMBER, Kind.WHOLE, Kind.MONEY)


class Records:
    """A record's own cells are on its first row. Its sets of child rows run down beside each other from there."""

    def __init__(self, match: Match) -> None:
        self._match, self._layout, self._list = match, match.layout, match.export_list
        self._claims: list[dict[str, list[Claim]]] = [{} for _ in self._list.sections]
        for claim in match.claims:
            self._claims[claim.section].setdefault(claim.field, []).append(claim)
        body = match.sheet.cells.slice(match.header_index + 1)
        body, self._skipped = without_asides(body, *self._as_one_table(), match.header)
        self._shifted = overflow(match.sheet, body, match.header)
        self._body, self._flat = self._with_owners(body)

    @property
    def faults(self) -> list[Fault]:
        match = self._match
        first_by_text: dict[str | None, int] = {}
        faults = list(self._shifted[:100])
        for position in sorted(match.positions):
            first = first_by_text.setdefault(match.header[position], position)
            if not self._body[str(first)].equals(self._body[str(position)]):
                row, fix = match.sheet.cells[ROW][match.header_index], "Remove or rename one."
                problem = "Two columns have this name and different values"
                faults.append(Fault(problem, match.sheet.file, row, match.header[position], fix=fix))
        return faults

    @property
    def notes(self) -> Iterator[Message]:
        file, used = self._match.sheet.file, self._match.positions
        if unused := [text for position, text in enumerate(self._match.header) if text and position not in used]:
            yield table_messages.IGNORED_COLUMNS(count=len(unused), file=file, columns=some(unused))
        if self._flat:
            yield messages.FLAT(file=file)
        if self._skipped:
            yield table_messages.SKIPPED_ROWS(count=len(self._skipped), file=file, rows=some(self._skipped))

    def parts(self) -> Iterator[TextTable]:
        """Each part's cells have the column `OWNER` too."""
        record = self._cells(0)
        heads = self._body.filter(pl.col(ROW) == pl.col(OWNER)).select(ROW, OWNER, **record)
        with_lines = [number for number in range(1, len(self._claims)) if self._claims[number]]
        if self._list.record.kind:
            yield self._part(self._list.record.kind, heads, 0)
        elif not with_lines:
            yield self._part(self._list.lines[0].kind, heads, 0)
        for number in with_lines:
            kind, cells = self._list.sections[number].kind, self._cells(number)
            lines = self._body.select(ROW, OWNER, **cells).filter(pl.any_horizontal(pl.col(cells).is_not_null()))
            if self._flat and len(with_lines) > 1:
                # A report of two sets of child rows pairs every row of one with every row of the other.
                lines = lines.unique([OWNER, *cells], keep="first", maintain_order=True)
            if self._list.record.kind:
                yield self._part(kind, lines, number)
            else:
                yield self._part(kind, _inheriting(lines, heads.drop(ROW)), 0, number)

    def _as_one_table(self) -> tuple[Table, dict[str, int]]:
        kinds = [KINDS[kind] for kind in self._list.kinds]
        numeric = {column.name for kind in kinds for column in kind.columns if column.kind in _NUMERIC}
        found = {f"{claim.field} {claim.position}": claim.position for claim in self._match.claims}
        columns = (Column(name, Kind.NUMBER if name.split()[0] in numeric else Kind.TEXT, "") for name in found)
        return Table("", "", tuple(columns)), found

    def _with_owners(self, body: pl.DataFrame) -> tuple[pl.DataFrame, bool]:
        """Also says whether the sheet is flat: it repeats a record's cells on each of its rows."""
        claims = self._match.claims
        # Child rows of a field that is not read, such as taxes, have nothing in the columns that are.
        body = body.filter(_any_filled(self._match.positions))
        of_lines = {claim.position for claim in claims if claim.section}
        own = {claim.position for claim in claims if claim.position not in of_lines and claim.rank != REMEMBERED}
        begins = body.select(_any_filled(own)).to_series() if own and of_lines else pl.Series([True])
        if not begins.all():
            owner = pl.when(begins).then(ROW).forward_fill().fill_null(pl.col(ROW))
            return body.with_columns(owner.alias(OWNER)), False
        if not own or not self._list.record.kind or not any(claim.section and claim.headed for claim in claims):
            return body.with_columns(pl.col(ROW).alias(OWNER)), False
        owned = body.with_columns(pl.col(ROW).first().over([str(position) for position in own]).alias(OWNER))
        return owned, not owned[OWNER].equals(owned[ROW])

    def _cells(self, section: int) -> dict[str, pl.Expr]:
        """Where several columns give one field, a row takes the best that it has."""
        return {field: pl.coalesce(map(self._cell, claims)) for field, claims in self._claims[section].items()}

    def _cell(self, claim: Claim) -> pl.Expr:
        text = pl.col(str(claim.position))
        if claim.by_id:
            # A bare number could be taken for another record's code.
            text = text.str.replace(r"^(\d+)$", "ID $1").str.replace(r"^base\.([A-Z]{3})$", "$1")
            return text.replace(self._layout.data.get("ids", {}))
        return text

    def _part(self, kind: str, cells: pl.DataFrame, *sections: int) -> TextTable:
        table, match = KINDS[kind], self._match
        headers = {
            field: match.header[claims[0].position] or ""
            for section in sections
            for field, claims in self._claims[section].items()
        }
        constants = {name: pl.lit(value) for name, value in self._list.constants.items() if name not in headers}
        cells = cells.with_columns(**constants)
        cells = cells.select(name for name in cells.columns if name in table.by_name or name in (ROW, OWNER))
        cells = _in_our_words(self._layout, table, _prepared(self._layout, kind, cells))
        return TextTable(
            kind, match.sheet.file, cells, headers, match.sheet.separator, formats_lost=match.sheet.formats_lost
        )


def _any_filled(positions: Iterable[int]) -> pl.Expr:
    return pl.any_horizontal(pl.col(str(position)).is_not_null() for position in positions)


def _inheriting(lines: pl.DataFrame, heads: pl.DataFrame) -> pl.DataFrame:
    joined = lines.join(heads, on=OWNER, how="left", suffix=" above", maintain_order="left")
    shared = [name for name in lines.columns if name != OWNER and name in heads.columns]
    return joined.with_columns(pl.coalesce(name, f"{name} above") for name in shared)


def _prepared(layout: Layout, kind: str, cells: pl.DataFrame) -> pl.DataFrame:
    given = set(cells.columns)
    cells = cells.with_columns(pl.col(given & {"currency", "into"}).str.normalize("NFKC").str.strip_suffix("."))
    if kind in ("orders", "purchase_orders") and {"item", "quantity"} <= given:
        # Headings and notes stand among an order's lines.
        return cells.filter(pl.col("item").is_not_null() | pl.col("quantity").str.contains("[^0.,]"))
    if kind == "transfers" and {"done", "time"} <= given:
        return cells.with_columns(done=_at_time(pl.col("done"), pl.col("time")))
    return _shifts(layout, cells) if kind == "calendars" else cells


def _at_time(day: pl.Expr, time: pl.Expr) -> pl.Expr:
    """A date and a time from two columns. A spreadsheet may hold them as a serial number and a share of a day."""
    serial = day.str.extract(r"^(\d{5})(?:[.,]0+)?$").cast(pl.Int64)
    share = time.str.replace(",", ".").str.extract(r"^(0\.\d+)").cast(pl.Float64)
    moment = pl.datetime(1899, 12, 30) + pl.duration(
        days=serial.fill_null(0), seconds=(share * DAY).round().fill_null(0)
    )
    date = pl.when(serial.is_not_null()).then(moment.dt.to_string("%F")).otherwise(day)
    clock = pl.when(share.is_not_null()).then(moment.dt.to_string("%T")).otherwise(time.str.replace(r"^.*T|\.\d+$", ""))
    return pl.when(day.str.contains(":")).then(day).otherwise((date + " " + clock).fill_null(day))


def _shifts(layout: Layout, cells: pl.DataFrame) -> pl.DataFrame:
    if "heading" in cells.columns:
        cells = cells.filter(pl.col("heading").is_null())
    if "period" in cells.columns:
        cells = cells.filter(layout.meanings("calendars", "period", cells["period"]).is_null())
    if "shift" in cells.columns and "days" not in cells.columns:
        cells = cells.with_columns(days=pl.col("shift"))
    if not layout.follows("decimal_hours"):
        return cells
    return cells.with_columns(_as_clock(cells[name]) for name in ("start", "end"))


def _as_clock(texts: pl.Series) -> pl.Series:
    """16.5 is half past four. What is no such number stays as it is."""
    hours = read_numbers(texts, ".")
    clocks = [
        "{:02}:{:02}".format(*divmod(round(n * 60), 60)) if n is not None and 0 <= n <= 24 else None for n in hours
    ]
    return pl.Series(texts.name, clocks, pl.String).fill_null(texts)


def _in_our_words(layout: Layout, table: Table, cells: pl.DataFrame) -> pl.DataFrame:
    """A word that the layout does not know stays as it is, to be read as our own or refused by name."""
    words: Mapping[str, Sequence[str]] = layout.data.get("words", {}).get(table.name, {})
    for column in table.columns:
        if column.name not in cells.columns or column.kind not in _WORDED:
            continue
        texts = cells[column.name]
        if column.name in words:
            texts = layout.meanings(table.name, column.name, texts.str.replace(r"^(\d)[.,]0+$", "$1")).fill_null(texts)
        if column.kind is Kind.FLAG and layout.follows("blank_means_no"):
            texts = texts.fill_null("no")
        cells = cells.with_columns(texts.alias(column.name))
    return cells
