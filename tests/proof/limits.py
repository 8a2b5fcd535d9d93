"""Input just past each stated limit.

A case yields a command's arguments, or a function that gives the text of a refusal.
"""

import json
import os
import shutil
import socket
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit
from zipfile import ZipFile

from xlsxwriter import Workbook

from andon import app
from andon.base.errors import AndonError
from andon.base.models import Prompt
from andon.base.operations import Caller, Face
from andon.base.settings import Settings
from andon.connectors.chat_completions import ChatCompletions
from andon.connectors.composio.client import KEY_VARIABLE, Composio
from andon.connectors.erp.settings import SECRET_VARIABLE, ErpSettings
from andon.connectors.erp.wire import Wire
from andon.connectors.feed_http import FeedHttp
from andon.connectors.market_memory import MemorySearch
from andon.desks.fleet.feeds import payloads
from andon.desks.fleet.feeds.declared import Feed, Topic
from andon.desks.fleet.feeds.recording import FeedRecorder
from andon.desks.fleet.logs.layout import Layout
from andon.faces import tools
from andon.faces.minder.application import Connector
from andon.faces.web.guards import Exposure
from andon.ledger.operations import people
from tests.servers import QuietHandler, http_server
from tests.web.serving import client_of, patient_room, served

EXAMPLES = Path(__file__).parents[2] / "examples"
ORDERS = "order,item,quantity,due\n"
LIMITS = {}


def limit(name, says):
    def declare(case):
        LIMITS[name] = contextmanager(case), says
        return case

    return declare


def command(name, says, *arguments, example=None, files=dict):
    """`files` gives the content of each, or its size with what it begins with. They are in `{}`, and so is the data."""

    @limit(name, says)
    def case(folder):
        if example:
            shutil.copytree(EXAMPLES / example, folder, dirs_exist_ok=True)
        for file, content in files().items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            size, start = content if isinstance(content, tuple) else (None, content.encode())
            with (folder / file).open("wb") as stream:
                stream.write(start)
                stream.truncate(size)  # sparse, so it takes no room
        yield [each.format(folder) for each in arguments]


def plant(name, says, **tables):
    def files():
        return {f"{table}.csv": text() if callable(text) else text for table, text in tables.items()}

    command(name, says, "supply", "check", "{}", example="orange", files=files)


def rows(header, row, count):
    return lambda: header + "".join(row.format(n=number, next=number + 1) for number in range(count))


def refusal_of(call, *arguments, refused=AndonError, **options):
    def attempt():
        try:
            call(*arguments, **options)
        except refused as error:
            return str(error)
        return "accepted"

    return attempt


ONE_ORDER = ORDERS + "A,PUMP-A,{},2026-12-01\n"
BOM = "parent,component,quantity\n"
command("Files in a folder", "500 files", "supply", "check", "{}", files=lambda: {f"{n}.csv": "" for n in range(501)})
plant("A text file", "1,000 MB", orders=(10**9 + 1, ORDERS.encode()))
plant("Cells in a text file", "200,000,000 cells", orders=lambda: ORDERS[:-1] + ",x" * 996 + "\n" + "a\n" * 200_001)
plant("Columns", "1,000 columns", orders=ORDERS[:-1] + ",x" * 997 + "\n")
plant("The header's row", "orders.csv", orders="A title\n" * 30 + ONE_ORDER.format(1))
plant("An id", "250", orders=f"{ORDERS}{'A' * 251},PUMP-A,1,2026-12-01\n")
plant("A date", "2100", orders=f"{ORDERS}A,PUMP-A,1,2101-01-02\n")
plant("A quantity", "100,000,000,000", orders=ONE_ORDER.format(10**11 + 1))
plant("Money", "1,000,000,000,000", offers=f"item,supplier,unit_price,lead_days\nCTRL-01,SUP-ECO,{10**12 + 1},1\n")
plant("A lead time", "3,650", offers="item,supplier,unit_price,lead_days\nCTRL-01,SUP-ECO,1,3651\n")
plant("overdue_days", "365", settings="setting,value\noverdue_days,366\n")
plant("Machines in a work centre", "10,000", work_centers="work_center,machines\nassembly,10001\n")
plant(
    "Levels in a bill of materials",
    "500 levels",
    items=rows("item\nPUMP-A\nCTRL-01\n", "P{n}\n", 503),
    bom=rows(BOM + "PUMP-A,CTRL-01,1\n", "P{n},P{next},1\n", 502),
)
plant(
    "Needs in a plan",
    "30,000,000 needs",
    items=rows("item\nPUMP-A\nCTRL-01\n", "P{n}\n", 5001),
    bom=rows(BOM, "PUMP-A,P{n},1\n", 5001),
    orders=rows(ORDERS, "O{n},PUMP-A,1,2026-12-01\n", 6001),
    routings="item,work_center,run_minutes\nPUMP-A,assembly,1\n",
)
plant("Units in a plan", "units in all", bom=BOM + "PUMP-A,CTRL-01,2000000\n", orders=ONE_ORDER.format(10**6))
plant("The schedule's length", "100 years", orders=ONE_ORDER.format(10**6), stock="item,quantity\nCTRL-01,1000000\n")

for name, says, size, start in [
    ("Machine records", "4,000 MB", 4 * 10**9, b"machine,start,state\n"),
    ("Machine records in UTF-16", "1,000 MB", 10**9, "machine,start,state\n".encode("utf-16")),
]:
    command(name, says, "fleet", "oee", "{}", files=lambda file=(size + 1, start): {"states.csv": file})

ADD = "roster", "add"
PREVIEW = "scout", "preview", "--batch", str(EXAMPLES / "scout/turns.jsonl"), "--tenant", "t", "--catalog", "{}/c.json"
command("A specialist's file", "500,000 bytes", *ADD, "{}/a.md", files=lambda: {"a.md": (500_001, b"---\n")})
command("Front matter", "brackets", *ADD, "{}/a.md", files=lambda: {"a.md": f"---\nname: {'[' * 201}\n---\n"})
command("agents.json", "500,000,000 bytes", *ADD, "{}/a.json", files=lambda: {"a.json": (500_000_001, b"[")})
command("Specialists", "50,000 entries", *ADD, "{}/a.json", files=lambda: {"a.json": json.dumps([{}] * 50_001)})
command("A batch", "50,000,000 bytes", "roster", "search", "--batch", "{}/b", files=lambda: {"b": (50_000_001, b"")})
command("A catalog", "50,000,000 bytes", *PREVIEW, files=lambda: {"c.json": (50_000_001, b"[")})
command("Listings", "50,000 listings", *PREVIEW, files=lambda: {"c.json": json.dumps([{}] * 50_001)})
command("A layout", "1 MB", "supply", "layouts", files=lambda: {"data/layouts/mill.toml": (1_000_001, b"")})
command("andon.toml", "1 MB", "inbox", files=lambda: {"data/andon.toml": (1_000_001, b"")})
command("Nesting in andon.toml", "nested", "inbox", files=lambda: {"data/andon.toml": "a = " + "[" * 2000})
command("The lease", "86,400", "inbox", files=lambda: {"data/andon.toml": "lease_seconds = 86401"})
command("A snooze", "8,760", "snooze", "p-1", "--hours", "8761")
command("A proposal's id", "128", "show", "p" * 129)


def _zip_that_claims(file, size, members):
    with ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
        archive.infolist()[-1].file_size = size


@limit("A workbook", "500 MB")
def _(folder):
    _zip_that_claims(folder / "orders.xlsx", 500_000_001, {"xl/workbook.xml": ""})
    yield ["supply", "check", str(folder / "orders.xlsx")]


@limit("Cells in a sheet", "20,000,000 cells")
def _(folder):
    with Workbook(folder / "orders.xlsx") as book:
        sheet = book.add_worksheet("orders")
        sheet.write("A1", "order")
        sheet.write(1_000_000, 19, "a stray cell")
    yield ["supply", "check", str(folder / "orders.xlsx")]


@limit("Cells in an ODS sheet", "20,000,000 cells")
def _(folder):
    cell = '<table:table-cell table:number-columns-repeated="1000" office:value-type="float" office:value="1"/>'
    sheet = f'<table:table table:name="orders"><table:table-row table:number-rows-repeated="20001">{cell}'
    with ZipFile(folder / "orders.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f"<office:spreadsheet>{sheet}</table:table-row></table:table></office:spreadsheet>"
        )
    yield ["supply", "check", str(folder / "orders.ods")]


@limit("A backup", "twice that free")
def _(folder):
    _zip_that_claims(
        folder / "b.zip", shutil.disk_usage(folder).total, {"manifest.json": '{"format": 1}', "andon.db": ""}
    )
    yield ["restore", str(folder / "b.zip")]


@limit("A password", "1,024")
def _(folder):
    with app.open_context(folder / "data") as context:
        yield refusal_of(people.add.run, context, {"name": "ann", "new_password": "x" * 1025})


@limit("Values in a tool's argument", "50")
def _(folder):
    with app.open_context(folder / "data", Caller(Face.MCP)) as context:
        yield lambda: tools.call(context, "ops_check_plant", {"delay": {f"PO-{n}": 1 for n in range(51)}}).text


def request(name, says, send):
    @limit(name, says)
    def case(folder):
        context = app.open_context(folder / "data")
        with context, served(patient_room(context)) as site, client_of(site) as client:
            yield lambda: send(client)


def _begin(client, path, more_headers):
    """Only the start is sent, so the answer cannot have waited for the rest."""
    address = urlsplit(str(client.base_url))
    headers = f"Host: {address.netloc}\r\nX-Ops-CSRF: {client.headers['X-Ops-CSRF']}\r\nConnection: close\r\n"
    with socket.create_connection((address.hostname, address.port), timeout=30) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\n{headers}{more_headers}".encode())
        return connection.makefile().read()


APPROVE, AS_JSON = "/api/proposals/approve", {"content-type": "application/json"}
request("A request's body", "64 KiB", lambda client: client.post(APPROVE, content=bytes(65_537)).text)
request("Nesting in a body", "not JSON", lambda c: c.post(APPROVE, content=b"[" * 65_000, headers=AS_JSON).text)
LONG_UPLOAD = "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 200000001\r\n\r\n"
request("An upload", "200 MB", lambda client: _begin(client, "/api/plant", LONG_UPLOAD))
request("A request's headers", "400 Bad Request", lambda client: _begin(client, APPROVE, "X: " + "x" * 65_536))
request("Files in an upload", "500", lambda c: c.post("/api/plant", files=[("plant", ("a.csv", b""))] * 501).text)
request("Rows in a list", "1,000", lambda client: client.get("/api/inbox?limit=1001").text)


def _record(recorder, machine, payload):
    when = {"arrived": 1.8e9, "retained": False, "zone": Layout().zone}
    return refusal_of(payloads.record, recorder, Topic("{machine}"), machine, payload, refused=ValueError, **when)


@limit("An MQTT message", "256 kB")
def _(folder):
    yield _record(FeedRecorder(Feed("mqtt", ""), Layout(), {}), "M1", b"[" * 256_001)


@limit("Machines of a feed", "10,000")
def _(folder):
    met = {"met": {str(number): {} for number in range(10_000)}}
    yield _record(FeedRecorder(Feed("mqtt", ""), Layout(), met), "M1", b'{"good": 1}')


@contextmanager
def _endless_reply():
    class Handler(QuietHandler):
        def answer(self):
            self.read_body()
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
                while True:
                    self.wfile.write(bytes(2**20))

        do_GET = do_POST = answer

    with http_server(Handler) as server:
        yield server.url


@limit("A feed's reply", "50 MB")
def _(folder):
    with _endless_reply() as url, closing(FeedHttp(Feed("api", url))) as http:
        yield refusal_of(http.get, "/")


@limit("A model's reply", "1 MB")
def _(folder):
    with _endless_reply() as url:
        yield refusal_of(ChatCompletions("small", url).complete, Prompt("limit", "", ""))


@limit("An ERP's reply", "too long")
def _(folder):
    signed_in = mock.patch.dict(os.environ, {SECRET_VARIABLE: "key"})
    with _endless_reply() as url, signed_in, closing(Wire(ErpSettings("erpnext", url))) as wire:
        yield refusal_of(wire.ask, "GET", "/")


@limit("Composio's reply", "too long")
def _(folder):
    with _endless_reply() as url, mock.patch.dict(os.environ, {KEY_VARIABLE: "key", "COMPOSIO_BASE_URL": url}):
        yield refusal_of(Composio(Settings(None, 1, {})).execute, "SLACK_SEND_MESSAGE", {})


@limit("The connector's body", "64 KiB")
def _(folder):
    with app.open_context(folder / "data") as context:
        connector = Connector(context, Exposure()).application()
        with served(patient_room(context), wrap=lambda _: connector) as site, client_of(site) as client:
            yield lambda: client.post("/connector/decision", content=bytes(65_537)).text


@limit("The memory API's reply", "2,000,000 bytes")
def _(folder):
    with _endless_reply() as url:
        yield refusal_of(MemorySearch(url), "invoice")
