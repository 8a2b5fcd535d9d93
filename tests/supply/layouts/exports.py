"""Folders of exports for tests. Files are given names that say nothing, since only headers may count."""

from pathlib import Path

import pytest

from andon.base.errors import InputError
from andon.desks.supply.plant.loading import load_plant
from tests.supply.plants import AS_OF

EXAMPLES = Path(__file__).parents[3] / "examples"

ODOO = {
    "products": """Internal Reference,Name,Unit of Measure
        A,Pump,Units
        B,Seal,Units
        C,Oil,L""",
    "sales": """Order Reference,Customer,Status,Delivery Date,Order Lines/Product,Order Lines/Quantity
        S1,Acme,Sales Order,2026-01-20 12:00:00,[A] Pump,5""",
}
ERPNEXT = {
    "products": """Item Code,Item Name,Default Unit of Measure,Maintain Stock,Lead Time in days
        A,Pump,Nos,1,0
        B,Seal,Nos,1,7
        C,Oil,Litre,1,0""",
    "sales": """ID,Customer,Status,Item Code (Items),Quantity (Items),Delivery Date (Items)
        S1,Acme,To Deliver and Bill,A,5,2026-01-20""",
}


def write_exports(folder, exports, own=None):
    folder.mkdir(parents=True, exist_ok=True)
    files = {f"x{number:02}": text for number, text in enumerate(exports.values())} | (own or {})
    for name, text in files.items():
        lines = [line.strip() for line in text.strip().splitlines()]
        (folder / f"{name}.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder


class Site:
    """Reads an ERP's least exports, with others added or put in their place."""

    def __init__(self, folder, base, data_dir=None):
        self._folder, self._base, self._data_dir, self._count = folder, base, data_dir, 0

    def __call__(self, own=None, skip_faulty=False, **exports):
        self._count += 1
        folder = write_exports(self._folder / str(self._count), self._base | exports, own)
        return load_plant(folder, now=AS_OF, data_dir=self._data_dir, skip_faulty=skip_faulty)

    def faults(self, **exports):
        with pytest.raises(InputError) as refusal:
            self(**exports)
        return [str(fault) for fault in refusal.value.faults]


def rows(loaded, table, *columns):
    found = loaded.tables.used(table).select(columns).rows()
    return found if len(columns) > 1 else [value for (value,) in found]


def said(loaded):
    return "\n".join(loaded.report.lines())


def when(loaded, instant):
    return f"{loaded.plant.moment(instant):%Y-%m-%d %H:%M}"
