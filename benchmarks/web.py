"""Times the control room's pages and lists on a large ledger: python -m benchmarks.web [--rows N]"""

import argparse
import os
import threading
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

from andon import app
from andon.faces.web import serving
from andon.faces.web.guards import Exposure
from andon.faces.web.room import Room
from andon.ledger import decisions, proposals
from andon.ledger.context import Context
from andon.ledger.desk import Desk
from benchmarks.ledger import BATCH, Letter, Sink, draft, report

PATHS = [
    "/",
    "/?page=9999999",
    "/?q=lead+4711",
    "/?q=lead",
    "/?q=nothing+like+it",
    "/?view=snoozed",
    "/?view=done",
    "/proposals/{id}",
    "/audit",
    "/audit?page=9999999",
    "/audit?sort=who&page=1000",
    "/audit?sort=-what",
    "/audit?q=proposed&page=1000",
    "/audit?q={id}",
    "/policy",
    "/settings/people",
    "/api/inbox",
    "/api/inbox?status=all&offset=90000",
    "/api/audit",
    "/api/proposals/{id}",
]


def fill(context: Context, rows: int) -> str:
    ids = []
    for start in range(0, rows, BATCH):
        with context.write() as tx:
            made = proposals.propose(tx, [draft(n) for n in range(start, min(start + BATCH, rows))])
        ids += [each.proposal.id for each in made]
    decisions.reject(context, ids[:200], "Not needed")
    return ids[-1]


def fetch(connection: HTTPConnection, path: str, language: str) -> None:
    connection.request("GET", path, headers={"Accept-Language": language})
    response = connection.getresponse()
    body = response.read()
    if response.status != 200:
        raise SystemExit(f"{path}: {response.status} {body[:200]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--database-url", default="", help="an empty PostgreSQL database")
    parser.add_argument("--language", default="en")
    arguments = parser.parse_args()
    os.environ["ANDON_DATABASE_URL"] = arguments.database_url
    desks = [*app.DESKS, Desk(name="bench", kinds=lambda: [Letter()])]
    with (
        TemporaryDirectory() as folder,
        Context(Path(folder), desks=desks, connectors={"sink": lambda *_: Sink()}) as context,
        serving.listen("127.0.0.1", 0) as listener,
    ):
        id, server = fill(context, arguments.rows), serving.server_for(Room(context, Exposure()))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        connection = HTTPConnection(*listener.getsockname())
        print(f"{f'Median, with {arguments.rows:,} proposals':<42}{'CPU ms':>10}{'wall ms':>10}")
        for path in PATHS:
            report(path, [partial(fetch, connection, path.format(id=id), arguments.language)] * 9)
        server.should_exit = True
        thread.join()


if __name__ == "__main__":
    main()
