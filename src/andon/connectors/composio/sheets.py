"""Reads the cells of a Google Sheet."""

import re

from andon.base.errors import AndonError, Fault, InputError
from andon.connectors.composio.client import Composio, understood

_GET = "GOOGLESHEETS_BATCH_GET"
TOOLS = {_GET: {"spreadsheet_id", "ranges"}}
_PAGE, _MOST_ROWS = 5_000, 1_000_000
_SHEET = re.compile(r"(?:https://docs\.google\.com/spreadsheets/(?:u/\d+/)?d/)?([\w-]{20,})(?:[/?#].*)?", re.ASCII)


def cells(client: Composio, sheet: str, tab: str | None) -> list[list[str]]:
    """As they are shown. `sheet` is a link or an id, and with no `tab` the first is read."""
    if not (named := _SHEET.fullmatch(sheet.strip())):
        raise InputError([Fault("is not the link or id of a Google Sheet", value=sheet)])
    if not tab and re.search(r"gid=[1-9]", sheet):
        raise InputError([Fault("The link is to one tab, which can be read only by its name", fix="Add --tab NAME.")])
    prefix = "'" + tab.replace("'", "''") + "'!" if tab else ""
    rows: list[list[str]] = []
    # Each range starts on the last row that was read, since Google refuses one that lies wholly past the grid.
    while len(rows) <= _MOST_ROWS:
        first = max(len(rows), 1)
        data = client.execute(_GET, {"spreadsheet_id": named[1], "ranges": [f"{prefix}A{first}:ZZ{first + _PAGE}"]})
        with understood(_GET):
            page = [list(map(str, row)) for row in data["valueRanges"][0].get("values") or ()]
        if not (new := page[1:] if rows else page):
            return rows
        rows += new
    raise AndonError(f"The sheet has over {_MOST_ROWS:,} rows.")
