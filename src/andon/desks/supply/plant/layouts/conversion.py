"""Turns recognised exports into the plant's tables, beside those of our own layout."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import polars as pl

from andon.base.errors import Fault
from andon.base.messages import Message, spell
from andon.base.tables.headers import some
from andon.base.tables.specs import FAULTY, FILE, ROW
from andon.base.tables.typed import TypedTable
from andon.desks.supply.plant.layouts import messages
from andon.desks.supply.plant.layouts.assembly import Assembly
from andon.desks.supply.plant.layouts.exported import Exported, only, stacked
from andon.desks.supply.plant.layouts.order_file import OrderForm
from andon.desks.supply.plant.layouts.recognition import Match
from andon.desks.supply.plant.layouts.records import Records
from andon.desks.supply.plant.settings import settings_of
from andon.desks.supply.plant.tables import PlantTables

# A row of our own with one of these keys amends the exported row, cell by cell.
_KEYS = {"items": "item", "suppliers": "supplier", "work_centers": "work_center", "rates": "currency"}
_EXPECTED = ("orders", "items", "bom", "stock", "offers", "purchase_orders")


class Conversion:
    def __init__(self, matches: Sequence[Match], stored: PlantTables, timezone: str | None = None) -> None:
        """`timezone` is what a live ERP says of itself."""
        self._matches, self._stored, self._timezone = matches, stored, timezone
        self._data = [match for match in matches if match.export_list.record.kind != "field_list"]
        self._layout = Counter(match.layout for match in self._data or matches).most_common(1)[0][0]
        self._records = [Records(match) for match in self._data if not match.lacking]
        self._parts = [part for records in self._records for part in records.parts()]

    @cached_property
    def zone(self) -> Mapping[str, str]:
        """The time zone as a default setting, since it must be known before any time is read."""
        named = [part.cells["timezone"] for part in self._parts if "timezone" in part.cells.columns]
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            if zone := self._timezone or (named and only(pl.concat(named))):
                return {"timezone": ZoneInfo(zone).key}
        return {name: value for name, value in self._stored.settings.stated.items() if name == "timezone"}

    def added_to(self, own: PlantTables, now: float) -> PlantTables:
        has_settings = bool(own.table("settings").headers)
        # A setting with no file is one that earlier exports told. An earlier as_of is not the time of these.
        written = (own if has_settings else self._stored)["settings"].drop_nulls(FILE)
        written = written.filter((pl.col("setting") != "as_of") | has_settings)
        stated = settings_of(written)
        exported = Exported(self._layout, self._parts, self._stored.replaced_by(own), stated.as_of or now)
        assembly = Assembly(exported, self._stored, stated.stated)
        tables = {name: _joined(name, table, own) for name, table in assembly.tables.items()}
        result = replace(own, tables={**own.tables, **tables})
        told = {name: value for name, value in {**self.zone, **assembly.settings}.items() if name not in stated.stated}
        if has_settings or not told.items() <= self._stored.settings.stated.items():
            result = _with_settings(result, written, told)
        absent = [name for name in _EXPECTED if name not in exported and name not in exported.beside]
        absent = [name for name in absent if name != "stock" or name not in result]
        notes = (*self._what_was_read(exported, absent), *exported.notes, *own.notes)
        return replace(
            result,
            notes=(*notes, *(note for records in self._records for note in records.notes)),
            fatal=(*own.fatal, *self._faults(exported, absent), *exported.other_faults),
            order_form=_order_form(exported, self._stored.replaced_by(result)),
        )

    def _what_was_read(self, exported: Exported, absent: Sequence[str]) -> Iterator[Message]:
        named = [(match.sheet.file, match.export_list.title) for match in self._data]
        # A live ERP's lists go by their own titles.
        if files := [messages.FILE_AS(file=file, title=title) for file, title in named if file != title]:
            yield messages.READ_AS(erp=self._layout.title, files=some(files, 40))
        yield from self._not_data()
        if absent:
            yield messages.NOT_EXPORTED(names=_lists_for(exported, absent))

    def _not_data(self) -> Iterator[Message]:
        if files := [match.sheet.file for match in self._matches if match not in self._data]:
            yield messages.FIELD_LISTS(names=some(files, 40))

    def _faults(self, exported: Exported, absent: Sequence[str]) -> Iterator[Fault]:
        for records in self._records:
            yield from records.faults
        for match in self._data:
            yield from _lacking_columns(match)
        lacks_columns = any(match.lacking and "orders" in match.export_list.kinds for match in self._data)
        if "orders" in absent and not lacks_columns:
            titles = spell(_lists_for(exported, absent))
            fix = "Export these lists too; `andon supply layouts` names their fields."
            yield Fault(
                f"These {self._layout.title} exports are not a whole plant. Missing: {titles}",
                fix=" ".join((fix, *map(str, self._not_data()))),
            )


def _with_settings(tables: PlantTables, written: pl.DataFrame, told: Mapping[str, str]) -> PlantTables:
    rows = pl.DataFrame(list(told.items()), {"setting": pl.String, "value": pl.String}, orient="row")
    table = tables.with_frame("settings", stacked(written, rows)).table("settings")
    if settings := tuple(messages.SETTING(name=name, value=value) for name, value in told.items()):
        table = replace(table, notes=(*table.notes, messages.TAKEN_FROM_EXPORTS(settings=settings)))
    return replace(tables, tables={**tables.tables, "settings": table})


def _order_form(exported: Exported, plant: PlantTables) -> OrderForm | None:
    """What these exports do not tell stays as earlier ones told it."""
    layout = exported.layout
    if not layout.data.get("order_file", {}).get("line"):
        return None
    earlier = plant.order_form if plant.order_form and plant.order_form["layout"] == layout.name else {}
    order, line = (
        earlier[part] if earlier and "purchase_orders" not in exported else _order_columns(exported, part)
        for part in ("order", "line")
    )
    warehouse = exported["purchase_orders"]["warehouse"].drop_nulls().mode().min()
    values = {"company": plant.settings.company, "warehouse": str(warehouse or "")}
    rates = dict(plant.used("rates").select("currency", "rate").rows()) | {plant.settings.currency: 1}
    return OrderForm(
        layout=layout.name,
        order=order,
        line=line,
        values=earlier.get("values", {}) | {name: value for name, value in values.items() if value},
        rates={currency: f"{rate:.12g}" for currency, rate in rates.items()},
    )


def _order_columns(exported: Exported, part: str) -> list[list[str]]:
    layout = exported.layout
    columns = []
    for header, template in layout.data["order_file"].get(part, {}).items():
        field = layout.data["order_file"].get("as_exported", {}).get(header)
        if field and (theirs := exported.header("purchase_orders", field)):
            if field in layout.data.get("words", {}).get("order_file", {}):
                theirs = layout.meanings("order_file", field, pl.Series([theirs.rpartition("/")[2]]))[0]
            header = theirs or header
        columns.append([header, template])
    return columns


def _lists_for(exported: Exported, tables: Sequence[str]) -> tuple[Message, ...]:
    return tuple(messages.LIST_FOR(title=exported.title(table), table=table) for table in tables)


def _lacking_columns(match: Match) -> Iterator[Fault]:
    export_list = match.export_list
    for field, *_ in match.lacking:
        section = next(section for section in reversed(export_list.sections) if field in section.columns)
        labels = section.columns[field]
        label = next((label for label in labels if label[:1].isupper()), labels[0])
        kind = section.kind or export_list.lines[0].kind
        command = f'andon supply map "HEADER" {kind}.{field}'
        fix = f"Export the field {label} too, or remove the file. If the field has another header, run: {command}"
        problem = f"It looks like the {export_list.title} list of {match.layout.title}, but has no column for {field}"
        yield Fault(problem, match.sheet.file, match.sheet.cells[ROW][match.header_index], fix=fix)


def _joined(name: str, table: TypedTable, own: PlantTables) -> TypedTable:
    if name not in own:
        return table
    mine = own.table(name)
    rows, added = table.frame, mine.frame
    if key := _KEYS.get(name):
        amends = (~pl.col(FAULTY) & pl.col(key).is_unique() & pl.col(key).is_in(rows[key].implode())).fill_null(False)
        rows, added = rows.update(added.filter(amends).drop(FILE, ROW, FAULTY), on=key), added.filter(~amends)
    elif name == "calendars":
        rows = rows.join(added, on="calendar", how="anti", maintain_order="left")
    headers = {**table.headers, **mine.headers}
    return TypedTable(
        pl.concat([rows, added]), headers, table.notes + mine.notes, table.faults + mine.faults, mine.fatal
    )
