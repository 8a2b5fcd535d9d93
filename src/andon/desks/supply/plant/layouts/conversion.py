"""Turns recognised exports into the plant's tables, beside those of our own layout."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from zoneinfo import available_timezones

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
from andon.desks.supply.plant.tables import PlantTables

# A row of our own with one of these keys amends the exported row, cell by cell.
_KEYS = {"items": "item", "suppliers": "supplier", "work_centers": "work_center", "rates": "currency"}
_EXPECTED = ("orders", "items", "bom", "stock", "offers", "purchase_orders")
_PROGRESS = {"orders": "shipped", "purchase_orders": "received"}


class Conversion:
    def __init__(self, matches: Sequence[Match], stored: PlantTables) -> None:
        self._matches, self._stored = matches, stored
        self._data = [match for match in matches if match.export_list.record.kind != "field_list"]
        self._layout = Counter(match.layout for match in self._data or matches).most_common(1)[0][0]
        self._records = [Records(match) for match in self._data if not match.lacking]
        self._parts = [part for records in self._records for part in records.parts()]

    @property
    def zone(self) -> Mapping[str, str]:
        """The time zone as a default setting, since it must be known before any time is read."""
        cells = [part.cells for part in self._parts if "timezone" in part.cells.columns]
        zone = only(pl.concat(frame["timezone"] for frame in cells)) if cells else None
        zone = zone if zone and zone in available_timezones() else self._stored.settings.stated.get("timezone")
        return {"timezone": zone} if zone else {}

    def added_to(self, own: PlantTables, now: float) -> PlantTables:
        exported = Exported(self._layout, self._parts, self._stored.replaced_by(own), now)
        has_own_settings = "settings" in own and bool(own.table("settings").headers)
        typed = (own if has_own_settings else self._stored)["settings"].drop_nulls(FILE)
        stated = dict(typed.select("setting", "value").rows())
        assembly = Assembly(exported, self._stored, stated)
        tables = {name: _joined(name, table, own) for name, table in assembly.tables.items()}
        found = {name: value for name, value in {**self.zone, **assembly.settings}.items() if name not in stated}
        result = replace(own, tables={**own.tables, **tables})
        if has_own_settings or not found.items() <= self._stored.settings.stated.items():
            derived = pl.DataFrame(
                {"setting": list(found), "value": list(found.values())}, {"setting": pl.String, "value": pl.String}
            )
            result = result.with_frame("settings", stacked(typed, derived))
        absent = [kind for kind in _EXPECTED if kind not in exported.beside and kind not in result]
        notes = [*self._what_was_read(exported, absent, found), *exported.notes, *self._gaps()]
        return replace(
            result,
            notes=(*notes, *own.notes, *(note for records in self._records for note in records.notes)),
            fatal=(*own.fatal, *self._faults(exported, absent), *exported.other_faults),
            order_form=self._order_form(exported, self._stored.replaced_by(result)),
        )

    def _what_was_read(self, exported: Exported, absent: Sequence[str], found: Mapping[str, str]) -> Iterator[Message]:
        if files := [messages.FILE_AS(file=m.sheet.file, title=m.export_list.title) for m in self._data]:
            yield messages.READ_AS(erp=self._layout.title, files=some(files, 40))
        yield from self._not_data()
        if absent:
            yield messages.NOT_EXPORTED(names=tuple(map(exported.title, absent)))
        if found:
            yield messages.TAKEN_FROM_EXPORTS(
                settings=tuple(messages.SETTING(name=n, value=v) for n, v in found.items())
            )

    def _not_data(self) -> Iterator[Message]:
        if files := [match.sheet.file for match in self._matches if match not in self._data]:
            yield messages.FIELD_LISTS(names=some(files, 40))

    def _gaps(self) -> Iterator[Message]:
        for phrase, fields in (
            (messages.NO_STATUS, dict.fromkeys((*_PROGRESS, "work_orders"), "status")),
            (messages.NO_PROGRESS, _PROGRESS),
        ):
            if files := [p.file for p in self._parts if p.table in fields and fields[p.table] not in p.headers]:
                yield phrase(names=some(files))

    def _faults(self, exported: Exported, absent: Sequence[str]) -> Iterator[Fault]:
        for records in self._records:
            yield from records.faults
        for match in self._data:
            yield from _lacking_columns(match)
        lacks_columns = any(match.lacking and "orders" in match.export_list.kinds for match in self._data)
        if "orders" in absent and not lacks_columns:
            titles = spell(tuple(map(exported.title, absent)))
            fix = "Export these lists too; `andon supply layouts` names their fields."
            yield Fault(
                f"These {self._layout.title} exports are not a whole plant. Missing: {titles}",
                fix=" ".join((fix, *map(str, self._not_data()))),
            )

    def _order_form(self, exported: Exported, plant: PlantTables) -> OrderForm | None:
        given = self._layout.data.get("order_file", {})
        if not given.get("line"):
            return None
        earlier = self._stored.order_form or {}
        earlier = earlier if earlier.get("layout") == self._layout.name else {}
        headers = {
            old: exported.header("purchase_orders", field) for old, field in given.get("as_exported", {}).items()
        }
        # A list of order lines has headers that the list of orders would not take.
        headers = {old: new for old, new in headers.items() if new and new.count("/") == old.count("/")}
        order, line = (
            earlier.get(part)
            if earlier and "purchase_orders" not in exported
            else [[headers.get(header, header), template] for header, template in given.get(part, {}).items()]
            for part in ("order", "line")
        )
        warehouse = exported["purchase_orders"]["warehouse"].drop_nulls().mode().min()
        rates = dict(plant.used("rates").select("currency", "rate").rows()) | {plant.settings.currency: 1}
        values = {"company": plant.settings.company, "warehouse": str(warehouse or "")}
        return OrderForm(
            layout=self._layout.name,
            order=order or [],
            line=line or [],
            values=earlier.get("values", {}) | {name: value for name, value in values.items() if value},
            rates={currency: f"{rate:.12g}" for currency, rate in rates.items()},
        )


def _lacking_columns(match: Match) -> Iterator[Fault]:
    export_list = match.export_list
    for field, *_ in match.lacking:
        section = next(section for section in reversed(export_list.sections) if field in section.columns)
        labels = section.columns[field]
        label = next((label for label in labels if label[:1].isupper()), labels[0])
        kind = section.kind or export_list.lines[0].kind
        fix = f'Export the field {label} too. If it has another header, run: andon supply map "HEADER" {kind}.{field}'
        problem = f"It looks like the {export_list.title} list of {match.layout.title}, but has no column for {field}"
        yield Fault(problem, match.sheet.file, match.sheet.cells[ROW][match.header_index], fix=fix)


def _joined(name: str, table: TypedTable, own: PlantTables) -> TypedTable:
    if name not in own:
        return table
    mine, rows = own.table(name), table.frame
    added = mine.frame
    if key := _KEYS.get(name):
        amendments = added.unique(key, keep="first").drop(FILE, ROW, FAULTY)
        sound = added.filter(~pl.col(FAULTY), pl.col(key).is_unique()).select(key)
        rows, added = (
            rows.update(amendments.join(sound, on=key), on=key),
            added.filter(~pl.col(key).is_in(sound.join(rows, on=key, how="semi")[key].implode()).fill_null(False)),
        )
    elif name == "calendars":
        rows = rows.join(added, on="calendar", how="anti", maintain_order="left")
    return replace(
        mine,
        frame=pl.concat([rows, added]),
        headers={**table.headers, **mine.headers},
        faults=table.faults + mine.faults,
    )
