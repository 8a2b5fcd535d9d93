"""Text tables to typed ones, with every fault."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from andon.base.columns import Flags
from andon.base.errors import Fault
from andon.base.messages import Message, spell
from andon.base.tables import limits, words
from andon.base.tables.faults import FaultList, Headers
from andon.base.tables.headers import TextTable
from andon.base.tables.numbers import CURRENCY, may_mean, spell_numbers
from andon.base.tables.specs import EXACT, FAULTY, FILE, ROW, Column, Kind, Table, missing, name_key, nearest
from andon.base.tables.times import FIRST_YEAR, LAST_YEAR, spell_dates

_TEXT_KINDS = (Kind.ID, Kind.TEXT, Kind.WORD, Kind.MONEY, Kind.DAYS)
_NOTHING = ["-", "--", "\u2013", "\u2014", "none", "null"]
_SPREADSHEET_ERROR = r"^#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|NV|BEZUG!|WERT!|UNCALCULATED!)$"
_BY_VALUE: dict[Kind, tuple[Callable[[str], object], str, str]] = {
    Kind.FLAG: (words.read_flag, "is neither yes nor no", "Write yes or no."),
    Kind.CLOCK: (words.read_clock, "is not a time of day", "Write it like 15:30."),
    Kind.DAYS: (words.read_days, "is not a list of days", "Write it like Mon-Fri or Mon Wed."),
}


@dataclass(frozen=True)
class Conventions:
    """What settles a cell that its own column leaves open."""

    zone: ZoneInfo
    currency: str = ""
    date_order: str | None = None  # "dmy" or "mdy"
    decimal_mark: str | None = None


@dataclass(frozen=True, eq=False)
class TypedTable:
    """`frame` has every column of its table, then `FILE`, `ROW` and `FAULTY`. A blank or faulty cell is null."""

    frame: pl.DataFrame
    headers: Headers = field(default_factory=dict)
    notes: tuple[Message, ...] = ()
    faults: tuple[Fault, ...] = ()  # each of these is in a row that is marked faulty
    fatal: tuple[Fault, ...] = ()  # these spoil the whole table
    shown: Mapping[str, str] = field(default_factory=dict)  # the `Conventions` that its own cells settle


@cache
def schema_of(table: Table) -> dict[str, pl.DataType]:
    types = {
        column.name: pl.String()
        if column.kind in _TEXT_KINDS
        else pl.Boolean()
        if column.kind is Kind.FLAG
        else pl.Float64()
        for column in table.columns
    }
    return types | {FILE: pl.String(), ROW: pl.UInt32(), FAULTY: pl.Boolean()}


def completed(table: Table, columns: Mapping[str, pl.Series], rows: int) -> pl.DataFrame:
    """A frame of the table's schema, with nulls for the columns that are not given."""
    return pl.DataFrame(
        [
            _named(columns[name], name, dtype) if name in columns else pl.Series(name, dtype=dtype).clear(rows)
            for name, dtype in schema_of(table).items()
        ]
    )


def _named(column: pl.Series, name: str, dtype: pl.DataType) -> pl.Series:
    return (column if column.dtype == dtype else column.cast(dtype)).alias(name)


def type_table(table: Table, parts: Sequence[TextTable], conventions: Conventions) -> TypedTable:
    typed = [_Typist(table, part, conventions).run() for part in parts]
    if len(typed) == 1:
        return typed[0]
    return TypedTable(
        pl.concat(part.frame for part in typed),
        {file: headers for part in typed for file, headers in part.headers.items()},
        tuple(note for part in typed for note in part.notes),
        tuple(fault for part in typed for fault in part.faults),
        tuple(fault for part in typed for fault in part.fatal),
    )


class _Typist:
    """Types the rows that one file gives one table. Spellings are decided for a column, or else for the file."""

    def __init__(self, table: Table, text: TextTable, conventions: Conventions) -> None:
        self._table, self._text, self._conventions = table, text, conventions
        self._cells = text.cells.with_columns(pl.lit(text.file).alias(FILE))
        self._found = FaultList(self._cells, {text.file: text.headers})
        self._texts = {name: self._cells[name] for name in text.cells.columns if name in table.by_name}
        self._typed: dict[str, pl.Series] = {}
        self._shown: dict[str, str | None] = {}

    def run(self) -> TypedTable:
        for column in self._given(Kind.WORD):
            self._word(column)
        for column in self._given(Kind.ID, Kind.TEXT):
            self._plain_text(column)
        for column in self._given(*_BY_VALUE):
            self._by_value(column, *_BY_VALUE[column.kind])
        self._numbers(self._given(Kind.NUMBER, Kind.WHOLE, Kind.MONEY))
        self._times(self._given(Kind.TIME, Kind.START))
        self._require_values()
        text, found = self._text, self._found
        shifted = [fault for fault in text.faults if fault.value is not None]
        if shifted:
            found.faulty |= np.isin(self._cells[ROW].to_numpy(), [fault.row or 0 for fault in shifted])
        fatal = tuple(fault for fault in text.faults if fault.value is None)
        absent = missing(self._table, self._texts)
        if absent and not fatal and len(self._cells):
            fatal = tuple(Fault(f"It has nothing for the column {' or '.join(group)}", text.file) for group in absent)
        origin = {FILE: self._cells[FILE], ROW: self._cells[ROW], FAULTY: pl.Series(found.faulty | bool(absent))}
        frame = completed(self._table, self._typed | origin, len(self._cells))
        faults = (*shifted[: limits.FAULTS_OF_A_KIND], *found.faults)
        shown = {name: value for name, value in self._shown.items() if value}
        return TypedTable(frame, {text.file: dict(text.headers)}, text.notes, faults, fatal, shown)

    def _given(self, *kinds: Kind) -> list[Column]:
        return [
            column
            for column in self._table.columns
            if column.kind in kinds and column.name in self._texts and self._texts[column.name].count()
        ]

    def _unread(self, column: Column, failed: Flags) -> Flags:
        """Of the cells that gave no value, those that are not blank. A dash counts as blank."""
        texts = self._texts[column.name]
        if np.count_nonzero(failed) == texts.null_count():
            return np.zeros(len(failed), dtype=bool)
        self._texts[column.name] = texts = texts.set(texts.str.to_lowercase().is_in(_NOTHING).fill_null(False), None)
        return failed & _flags(texts.is_not_null())

    def _unmarked(self, column: Column) -> pl.Series:
        texts = self._texts[column.name]
        return texts if self._text.separator else texts.str.strip_suffix(EXACT)

    def _plain_text(self, column: Column) -> None:
        texts = self._unmarked(column)
        if column.kind is Kind.ID:
            broken = _flags(texts.str.contains(_SPREADSHEET_ERROR))
            self._found.add(broken, column.name, "is a spreadsheet error", "Mend the formula, or type the value.")
            if texts.str.len_bytes().fill_null(0).to_numpy().max() > limits.ID_CHARACTERS:
                long = _flags(texts.str.len_chars() > limits.ID_CHARACTERS)
                self._found.add(long, column.name, f"is longer than {limits.ID_CHARACTERS} characters")
                broken = broken | long
            texts = texts.set(pl.Series(broken), None) if broken.any() else texts
        self._typed[column.name] = texts

    def _by_value(
        self, column: Column, read: Callable[[str], object], problem: str, fix: str | Callable[[int], str]
    ) -> None:
        texts = self._texts[column.name]
        meanings = {text: read(text) for text in texts.drop_nulls().unique().to_list()}
        values = texts.replace_strict(meanings, default=None, return_dtype=schema_of(self._table)[column.name])
        self._found.add(self._unread(column, _flags(values.is_null())), column.name, problem, fix)
        self._typed[column.name] = values

    def _word(self, column: Column) -> None:
        def fix(position: int) -> str:
            guess = nearest(self._cells[column.name][position], column.words)
            return f"Did you mean {guess}?" if guess else f"Use one of: {', '.join(column.words)}."

        self._by_value(column, lambda text: column.meanings.get(name_key(text)), f"is not a known {column.name}", fix)
        if column.name == "status":
            self._found.excused = _flags(self._typed["status"].is_in(self._table.left_out))

    def _numbers(self, given: list[Column]) -> None:
        columns = [column for column in given if self._texts[column.name].dtype == pl.String]
        for column in (column for column in given if column not in columns):
            parsed = self._texts[column.name].cast(pl.Float64)
            self._texts[column.name] = parsed.round_sig_figs(15).cast(pl.String)
            self._check_number(column, self._texts[column.name], parsed, None)
        texts = {column: self._unmarked(column) for column in columns}
        values = {column: texts[column].cast(pl.Float64, strict=False) for column in columns}
        # Where commas part the fields, 1.234 is a little over one unless something says otherwise.
        usual = "." if self._text.separator == "," else None
        setting = self._conventions.decimal_mark
        clean = all(values[column].null_count() == self._texts[column.name].null_count() for column in columns)
        if clean and ((setting or usual) == "." or not any(map(self._may_group_by_points, columns))):
            for column in columns:
                self._check_number(column, texts[column], values[column], None)
            return
        spelled = {column: spell_numbers(self._texts[column.name]) for column in columns}
        in_file = self._shown["decimal_mark"] = _only(mark for numbers in spelled.values() for mark in numbers.marks)
        for column, numbers in spelled.items():
            mark = _only(numbers.marks) or setting or (None if numbers.marks else in_file)
            if not mark and usual and not _flags(self._texts[column.name].str.contains(",")).any():
                mark = usual
            plain, unsettled = numbers.plain(mark), _flags(numbers.ambiguous) & (mark is None)
            fix = "Remove the thousands marks, or add the setting decimal_mark with the value point or comma."
            self._found.add(unsettled, column.name, "could have a decimal mark or a thousands mark", fix)
            self._check_number(column, plain, plain.cast(pl.Float64), numbers.unit, unsettled)

    def _may_group_by_points(self, column: Column) -> bool:
        return self._texts[column.name].str.contains(r"^[+-]?[1-9]\d{0,2}\.\d{3}$").any()

    def _check_number(
        self, column: Column, plain: pl.Series, values: pl.Series, units: pl.Series | None, told: Flags | bool = False
    ) -> None:
        numbers, add, name = values.to_numpy(), self._found.add, column.name
        finite = np.isfinite(numbers)
        add(self._unread(column, ~finite) & np.logical_not(told), name, "is not a number", "Write digits, like 12.5.")
        low, high = finite & (numbers < column.least), finite & (numbers > column.most)
        least = "a number above 0" if 0 < column.least < 1 else f"{spell(column.least)} or more"
        add(low, name, "is negative" if column.least == 0 else "is too small", f"Write {least}.")
        add(high, name, f"is more than {spell(column.most)}", "Check the number and its unit.")
        broken = finite & (numbers != np.floor(numbers)) & (column.kind is Kind.WHOLE)
        add(broken, name, "is not a whole number", "Write it without a fraction.")
        if self._text.formats_lost and "%" in column.units:
            doubtful = (numbers > 0) & (numbers <= 1) & ~_flags(self._texts[name].str.ends_with("%"))
            add(doubtful, name, "may be shown as a percentage, a hundred times as much", "Save the workbook as .xlsx.")
        self._check_units(column, units)
        values = _decimal_text(plain, finite & ~high & ~low) if column.kind is Kind.MONEY else values
        bad = ~finite | low | high | broken
        self._typed[name] = values.set(pl.Series(bad), None) if bad.sum() > values.null_count() else values

    def _check_units(self, column: Column, units: pl.Series | None) -> None:
        in_header = self._text.units.get(column.name, "")
        if column.kind is Kind.MONEY and re.fullmatch(CURRENCY, in_header):
            units = (self._texts[column.name].clear(len(self._cells)) if units is None else units).fill_null(in_header)
        if units is None or not units.count():
            return
        units = units.set(self._texts[column.name].is_null(), None)
        if column.kind is not Kind.MONEY:
            foreign = ~units.str.to_lowercase().str.strip_suffix(".").is_in(column.units.split())
            self._found.add(
                _flags(foreign), column.name, "is not a plain number", "Write digits alone, in this column's unit."
            )
            return
        own = self._typed.get("currency", units.clear(len(units))).fill_null(self._conventions.currency)
        for unit, currency in (
            pl.DataFrame({"unit": units, "own": own}).drop_nulls().unique(maintain_order=True).head(50).rows()
        ):
            rows = _flags((units == unit) & (own == currency))
            if not re.fullmatch(CURRENCY, unit):
                self._found.add(rows, column.name, "is not an amount of money", "Write digits, like 12.5.")
            elif currency and not may_mean(unit, currency.upper()):
                fix = (
                    "Name its currency in the currency column." if "currency" in self._table.by_name else "Convert it."
                )
                self._found.add(rows, column.name, f"is in {unit}, not {currency}", fix)

    def _times(self, columns: list[Column]) -> None:
        spelled = {column: spell_dates(self._texts[column.name]) for column in columns}
        in_file = self._shown["date_order"] = _only(order for dates in spelled.values() for order in dates.orders)
        for column, dates in spelled.items():
            name, add = column.name, self._found.add
            order = _only(dates.orders) or self._conventions.date_order or in_file
            instants = dates.instants(order, self._conventions.zone, end_of_day=column.kind is Kind.TIME)
            unsettled = dates.ambiguous & (order is None)
            fix = "Write dates like 2026-01-31, or add the setting date_order with the value dmy or mdy."
            add(unsettled, name, "could have the day or the month first", fix)
            unread = self._unread(column, np.isnan(instants)) & ~unsettled
            add(unread, name, "is not a date", "Write it like 2026-01-31 or 2026-01-31 15:30.")
            add(np.isinf(instants), name, f"is not in the years {FIRST_YEAR} to {LAST_YEAR}", "Give the real date.")
            instants[np.isinf(instants)] = np.nan
            self._typed[name] = pl.Series(instants, nan_to_null=True)

    def _require_values(self) -> None:
        for group in self._table.needs:
            given = [self._texts[name] for name in group if name in self._texts]
            if given and all(texts.has_nulls() for texts in given):
                blank = np.logical_and.reduce([_flags(texts.is_null()) for texts in given])
                fix = f"Fill in {' or '.join(group)}, or remove the row."
                self._found.add(blank, given[0].name, "The cell is empty", fix, quote=False)


def _flags(series: pl.Series) -> Flags:
    return (series.fill_null(False) if series.has_nulls() else series).to_numpy()


def _only(choices: Iterable[str]) -> str | None:
    distinct = set(choices)
    return distinct.pop() if len(distinct) == 1 else None


def _decimal_text(plain: pl.Series, sound: Flags) -> pl.Series:
    """One spelling for each amount, so that 12.50 and 1.25E1 compare as equal."""
    odd = _flags(plain.str.contains(r"^[+.]|^0\d|[eE]|\.(\d*0)?$")) & sound
    if not odd.any():
        return plain
    return plain.replace({text: f"{Decimal(text).normalize():f}" for text in plain.filter(odd).unique().to_list()})
