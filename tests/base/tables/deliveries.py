"""A small table that has each kind of column, and ways to read it."""

from datetime import datetime
from zoneinfo import ZoneInfo

from andon.base.tables.finding import find_tables
from andon.base.tables.sheets import read_sheets
from andon.base.tables.specs import Column, Kind, Table
from andon.base.tables.typed import Conventions, type_table

BERLIN = ZoneInfo("Europe/Berlin")
DELIVERIES = Table(
    "deliveries",
    "",
    (
        Column("part", Kind.ID, "", "sku", required=True),
        Column("note", Kind.TEXT, ""),
        Column("quantity", Kind.NUMBER, "", "qty", least=-1e9, units="pcs"),
        Column("loss_percent", Kind.NUMBER, "", units="%"),
        Column("price", Kind.MONEY, ""),
        Column("due", Kind.TIME, ""),
        Column("urgent", Kind.FLAG, ""),
        Column("cutoff", Kind.CLOCK, ""),
        Column("days", Kind.DAYS, ""),
    ),
    "arrivals",
)


def at(text):
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or BERLIN).timestamp()


def find(path):
    sheets = read_sheets(path)
    return find_tables(sheets.sheets, [DELIVERIES], sheets.other_files)


def read_path(path, **conventions):
    return type_table(DELIVERIES, find(path).tables, Conventions(BERLIN, "EUR", **conventions))


def read(folder, content, **conventions):
    (folder / "deliveries.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_path(folder, **conventions)


def read_cells(folder, column, cells, separator=";", **conventions):
    rows = "".join(f'P{separator}"{cell}"\n' for cell in cells)
    return read(folder, f"part{separator}{column}\n{rows}", **conventions)


def values(table, *columns):
    assert not table.faults + table.fatal
    return table.frame[list(columns)].rows() if len(columns) > 1 else table.frame[columns[0]].to_list()
