"""Plants for tests, from a few lines of CSV text for each table."""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

from andon.desks.supply.plant.loading import load_plant

AS_OF = datetime(2026, 1, 5, tzinfo=UTC).timestamp()  # a Monday
_SETTINGS = {"currency": "EUR", "timezone": "UTC", "as_of": "2026-01-05T00:00"}

ORANGE = {
    "settings": """setting,value
        company,Orange
        currency,SGD
        timezone,Asia/Singapore
        as_of,2026-11-16T16:00
        expedite_limit,150""",
    "items": """item,name
        PUMP-A,Pump
        CTRL-01,Controller""",
    "stock": "item,quantity\nCTRL-01,6",
    "bom": "parent,component,quantity\nPUMP-A,CTRL-01,1",
    "routings": "item,work_center,run_minutes\nPUMP-A,assembly,240",
    "work_centers": "work_center,machines\nassembly,1",
    "suppliers": """supplier,approved
        SUP-ORIGINAL,yes
        SUP-ECO,yes
        SUP-PRI,yes
        SUP-UNKNOWN,no""",
    "offers": """offer,supplier,item,lead_hours,unit_price,expedite_fee
        economy,SUP-ECO,CTRL-01,24,50,60
        priority,SUP-PRI,CTRL-01,30,50,140
        unapproved,SUP-UNKNOWN,CTRL-01,8,50,20""",
    "purchase_orders": """po,supplier,item,quantity,promised,expected
        PO-ORIGINAL,SUP-ORIGINAL,CTRL-01,8,2026-11-17T08:00,2026-11-20T16:00""",
    "orders": """order,customer,item,quantity,due,priority
        WR-104,Warranty,PUMP-A,4,2026-11-17T16:00,1
        SO-208,Sales,PUMP-A,8,2026-11-19T04:00,2""",
}


def write_plant(folder, **tables):
    """Writes a CSV file for each table. Lines may be indented, and `settings` adds to or overrides the defaults."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    lines = {name: [line.strip() for line in text.strip().splitlines()] for name, text in tables.items()}
    settings = {"setting": "value"} | _SETTINGS | dict(line.split(",", 1) for line in lines.get("settings", []))
    lines["settings"] = [f"{name},{value}" for name, value in settings.items()]
    for name, rows in lines.items():
        (folder / f"{name}.csv").write_text("\n".join(rows) + "\n", encoding="utf-8")
    return folder


def loaded(*, skip_faulty=False, **tables):
    with tempfile.TemporaryDirectory() as folder:
        return load_plant(write_plant(folder, **tables), now=AS_OF, skip_faulty=skip_faulty)


def plant_of(**tables):
    return loaded(**tables).plant
