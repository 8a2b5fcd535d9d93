"""The example plant that a user starts from: a workshop that makes benches and stools."""

import re
from datetime import date, timedelta
from pathlib import Path

from andon.base.tables.templates import example_sheets, write_template
from andon.desks.supply.plant.settings import SETTING_VALUES
from andon.desks.supply.plant.specs import TABLES

_SETTINGS = {"company": "Example Joinery", "currency": "EUR", "timezone": "UTC", "calendar": "day shift"}
# A date is written as the days from today.
_ROWS = {
    "orders": """order,line,customer,item,quantity,due,priority,late_cost_per_day,status
        SO-101,1,Harbour Cafe,STOOL,24,+14,1,,open
        SO-102,1,Town Library,BENCH,10,+18,2,,open
        SO-102,2,Town Library,STOOL,6,+18,2,,open
        SO-103,1,Garden Centre,BENCH,12,+45,3,40,open
        SO-104,1,Garden Centre,BENCH,30,+60,,,quotation""",
    "items": """item,name,uom,source,safety_stock
        BENCH,Oak bench,each,make,
        STOOL,Oak stool,each,make,
        BOARD,Oak board,m,buy,10
        FRAME,Steel bench frame,each,buy,
        SCREW,Screw 5 x 40,each,buy,200
        OIL,Finishing oil,l,untracked,""",
    "stock": """item,quantity,location,status
        BOARD,120,Timber store,
        BOARD,8,Timber store,quarantine
        FRAME,4,Main store,
        SCREW,650,Main store,""",
    "bom": """parent,component,quantity,scrap_percent
        BENCH,BOARD,4.5,5
        BENCH,FRAME,1,
        BENCH,SCREW,16,
        BENCH,OIL,0.2,
        STOOL,BOARD,1.5,5
        STOOL,SCREW,8,""",
    "routings": """item,step,work_center,run_minutes,setup_minutes,wait_hours
        BENCH,10,saw,12,20,12
        BENCH,20,assembly,45,,
        STOOL,10,saw,6,20,
        STOOL,20,assembly,25,,""",
    "work_centers": """work_center,machines
        saw,1
        assembly,2""",
    "calendars": """calendar,days,start,end
        day shift,Mon-Thu,07:30,16:30
        day shift,Fri,07:30,13:00""",
    "closures": """start,end
        +30,+31""",
    "suppliers": """supplier,name,email,approved,cutoff
        TIMBER,Valley Timber,orders@timber.example,yes,
        STEEL,Northern Steelwork,sales@steel.example,yes,
        WELD,Quick Weld,desk@weld.example,yes,12:00
        FIX,Fixings Direct,orders@fixings.example,yes,""",
    "offers": """
        offer,supplier,item,lead_working_days,unit_price,currency,min_quantity,expedite_fee,purchase_uom,units_per_pack
        boards,TIMBER,BOARD,8,11.5,,20,,,
        frames,STEEL,FRAME,20,38,,5,,,
        frames-rush,WELD,FRAME,4,44,,,60,,
        screws,FIX,SCREW,3,6.9,GBP,,,box,200""",
    "rates": """currency,rate
        GBP,1.17""",
    "purchase_orders": """po,supplier,item,quantity,received,promised,expected,status
        PO-51,STEEL,FRAME,10,4,+7,+24,open""",
    "work_orders": """work_order,item,quantity,finishes,material_issued,status
        WO-7,STOOL,10,+3,yes,open""",
}
_ADVICE = (
    "Replace the example rows of every sheet with your own. Delete the sheets and columns that you do not need.",
    "Set currency, timezone and calendar in settings, then run: andon supply check FILE",
)


def write_example(path: Path, today: date, *, overwrite: bool) -> tuple[str, ...]:
    """The dates lie ahead of `today`, so that the plant plans as it is."""
    rows = {name: re.sub(r"\+(\d+)", lambda days: str(today + timedelta(int(days[1]))), _ROWS[name]) for name in _ROWS}
    sheets = example_sheets(TABLES, rows, SETTING_VALUES, _SETTINGS)
    write_template(path, sheets, TABLES, SETTING_VALUES, _ADVICE, overwrite=overwrite)
    return tuple(sheets)
