"""A plant's rows with their references resolved, before any is turned into the planner's units."""

import numpy as np

from andon.base.columns import Floats, Ints
from andon.base.errors import Fault
from andon.base.messages import Message
from andon.base.tables.headers import some
from andon.base.tables.settings import is_currency_code
from andon.base.tables.specs import FILE, ROW, nearest
from andon.desks.supply.plant import messages
from andon.desks.supply.plant.model import NONE
from andon.desks.supply.plant.register import Register, spell_alike
from andon.desks.supply.plant.rows import Rows
from andon.desks.supply.plant.settings import Settings
from andon.desks.supply.plant.specs import TABLES
from andon.desks.supply.plant.tables import PlantTables

_ITEM_COLUMNS = (
    ("bom", "parent"),
    ("bom", "component"),
    *((table, "item") for table in ("routings", "offers", "stock", "purchase_orders", "work_orders", "orders")),
)
_SUPPLIED_BY = ("offers", "purchase_orders", "routings")


class Draft:
    def __init__(self, tables: PlantTables) -> None:
        self.rows = rows = {name: Rows(spec, tables.table(name)) for name, spec in TABLES.items()}
        self.settings = tables.settings
        if not self.settings.currency and (currency := self._evident_currency()):
            self.settings = Settings({**self.settings.stated, "currency": currency})
        self.fatal: list[Fault] = [
            *tables.fatal,
            *(fault for name in tables.names for fault in tables.table(name).fatal),
        ]
        self.notes: list[Message] = []

        self.items = Register(rows["items"], "item")
        self.suppliers = Register(rows["suppliers"], "supplier")
        self.centres = Register(rows["work_centers"], "work_center")
        spell_alike(rows["calendars"], "calendar")
        self.calendars = Register(rows["calendars"], "calendar")
        self._item_of = {(table, name): self.items.resolve(rows[table], name) for table, name in _ITEM_COLUMNS}
        self.supplier_of = {table: self.suppliers.resolve(rows[table], "supplier") for table in _SUPPLIED_BY}
        self.centre_of = self.centres.resolve(rows["routings"], "work_center")
        self.calendar_of = {table: self._calendars(rows[table]) for table in ("work_centers", "suppliers", "closures")}
        self.calendar = self._plant_calendar()
        for table, key in (("items", "item"), ("suppliers", "supplier"), ("work_centers", "work_center")):
            rows[table].refuse_repeats(key)
        self._check_items()
        self._check_centres()
        self._check_suppliers()
        self._note_spellings()
        self._rates = self._read_rates()

    def item_of(self, table: str, column: str = "item") -> Ints:
        return self._item_of[table, column]

    def rates(self, rows: Rows) -> Floats:
        """For each row, the plant's currency for one unit of the row's."""
        currencies = rows.frame["currency"]
        if not currencies.count():
            return np.ones(len(rows))
        codes = currencies.str.to_uppercase().fill_null(self.settings.currency)
        rates: Floats = codes.replace_strict(self._rates, default=np.nan).to_numpy()

        def fix(position: int) -> str:
            if not self.settings.currency:
                return "Add the setting currency, and a row to rates for each other currency."
            guess = nearest(codes[position], self._rates, likeness=0.8)
            add = f"Add a row to rates that gives the {self.settings.currency} for one {codes[position]}."
            return f"Did you mean {guess}?" if guess else add

        rows.add(np.isnan(rates), "currency", "has no rate", fix)
        return rates

    def _evident_currency(self) -> str | None:
        """The only currency in use that needs no converting. An offer that names none may be in another."""
        rates = self.rows["rates"]
        named = {
            code.upper() for name in _SUPPLIED_BY for code in self.rows[name].frame["currency"].drop_nulls().unique()
        }
        own = named - {code.upper() for code in rates.texts("currency")[rates.numbers("rate") != 1]}
        evident = len(own) == 1 and self.rows["offers"].given("currency").all() and is_currency_code(*own)
        return own.pop() if evident else None

    def _read_rates(self) -> dict[str, float]:
        rows, own = self.rows["rates"], self.settings.currency
        rows.frame = rows.frame.with_columns(rows.frame["currency"].str.to_uppercase()) if len(rows) else rows.frame
        rows.refuse_repeats("currency")
        codes, rates = rows.texts("currency"), rows.numbers("rate", 1)
        rows.add(
            (codes == own) & (rates != 1), "rate", f"is not 1, though {own} is the plant's currency", "Remove the row."
        )
        doubtful = set(codes[rows.faulty])
        return {code: rate for code, rate in zip(codes, rates.tolist(), strict=True) if code not in doubtful} | {
            own: 1.0
        }

    def _calendars(self, rows: Rows) -> Ints:
        numbers = self.calendars.resolve(rows, "calendar")
        self.calendars.refuse(rows, "calendar", self.calendars.unlisted()[numbers], "is not in calendars")
        return np.where(numbers < self.calendars.listed, numbers, NONE)

    def _plant_calendar(self) -> int:
        name, calendars = self.settings.stated.get("calendar"), self.calendars
        if name is None:
            return NONE
        number = calendars.ids.index(name) if name in calendars.ids else calendars.number(name)
        if 0 <= number < calendars.listed:
            return number
        if not calendars.table.spoilt:
            row = next(row for row in self.rows["settings"].frame.iter_rows(named=True) if row["setting"] == "calendar")
            guess = nearest(name, calendars.ids[: calendars.listed])
            fix = f"Did you mean {guess!r}?" if guess else "Add it to calendars, or remove the setting."
            self.fatal.append(Fault("is not in calendars", row[FILE], row[ROW], "value", name, fix))
        return NONE

    def _check_items(self) -> None:
        """An item that only one table knows is named. It is refused where it is needed and looks like a slip."""
        items = self.items
        if len(items) == items.listed or any(self.rows[table].spoilt for table, _ in _ITEM_COLUMNS):
            return
        cited = {place: items.cited(numbers) for place, numbers in self._item_of.items()}
        alone = (np.sum(list(cited.values()), axis=0) == 1) & items.unlisted()
        lists_the_rest = items.listed > 0 and not (items.unlisted() & ~alone).any()
        mangled = items.mangled() if items.listed else np.zeros(len(items) + 1, dtype=bool)
        described = ~alone | cited["bom", "parent"]
        known = items.texts()[described[:-1]].tolist()
        for (table, column), numbers in self._item_of.items():
            slips = alone & cited[table, column] & (table == "orders" or (column == "component" and items.listed > 0))
            if not (lists_the_rest and (table == "orders" or cited[table, column][: items.listed].any())):
                slips = items.misspelt(slips, known)
            unknown = (slips | mangled)[numbers]
            items.refuse(self.rows[table], column, unknown, "is not a known item", known)
            if (strays := alone[numbers] & ~unknown).any() and (items.listed or table != "bom"):
                names = [items.ids[number] for number in np.unique(numbers[strays])]
                self.notes.append(messages.STRAY_ITEMS(count=len(names), table=table, items=some(names)))

    def _check_centres(self) -> None:
        """One with no row is a machine of its own, unless it may be meant for a listed one, such as an idle one."""
        centres = self.centres
        slips = centres.unlisted()
        if centres.cited(self.centre_of)[: centres.listed].all():
            slips = centres.misspelt(slips, centres.ids[: centres.listed])
        centres.refuse(self.rows["routings"], "work_center", slips[self.centre_of], "is not in work_centers")
        if names := [centres.ids[number] for number in np.flatnonzero(centres.unlisted() & ~slips)]:
            self.notes.append(messages.ONE_MACHINE(count=len(names), centres=some(names)))

    def _check_suppliers(self) -> None:
        suppliers = self.suppliers
        if unlisted := suppliers.ids[suppliers.listed :]:
            self.notes.append(messages.UNLISTED_SUPPLIERS(count=len(unlisted), suppliers=some(unlisted)))
            mangled = suppliers.mangled()
            for table, numbers in self.supplier_of.items():
                suppliers.refuse(self.rows[table], "supplier", mangled[numbers], "is not in suppliers")

    def _note_spellings(self) -> None:
        registers = (self.items, self.suppliers, self.centres, self.calendars)
        if respelt := [messages.READ_AS(text=a, id=b) for register in registers for a, b in register.respelt.items()]:
            self.notes.append(messages.RESPELT(spellings=some(respelt)))
