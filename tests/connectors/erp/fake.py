"""What the fake ERPs share: records in memory, behind a real HTTP server on this machine."""

import json
import operator
import threading
from bisect import bisect_right
from collections import defaultdict
from contextlib import contextmanager
from itertools import islice

from tests.servers import QuietHandler, http_server

COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": lambda value, least: bool(value) and value >= least,
    "in": lambda value, values: value in values,
    "not in": lambda value, values: value not in values,
    "like": lambda value, part: part.strip("%").lower() in (value or "").lower(),
}


class RefusalError(Exception):
    def __init__(self, status, kind, message):
        self.status, self.kind, self.message = status, kind, message


class Fake:
    key = "id"
    page_limit = 10_000

    def __init__(self):
        self.tables, self.forbidden, self.calls = defaultdict(list), set(), []
        self.interfere = lambda path, body, answer: answer()
        self._indexes, self._lock = {}, threading.Lock()

    def search(self, model, conditions, fits, limit):
        """Conditions on the key, and on a list of values, spare a scan as a database's indexes would."""
        rows, key = self.tables[model], operator.itemgetter(self.key)
        first, last = (conditions[0], conditions[-1]) if conditions else ((), ())
        if len(first) == 3 and first[1] == "in" and first[0] in ("parent", "order_id", "picking_id", "bom_id", "id"):
            index = self._index(model, first[0])
            rows = sorted((row for value in first[2] for row in index[value]), key=key)
            fits = fits(conditions[1:])
        else:
            fits = fits(conditions)
        start = bisect_right(rows, last[2], key=key) if list(last[:2]) == [self.key, ">"] else 0
        return list(islice(filter(fits, islice(rows, start, None)), min(limit, self.page_limit)))

    def _index(self, model, field):
        if (wanted := (model, field, len(self.tables[model]))) not in self._indexes:
            index = self._indexes[wanted] = defaultdict(list)
            for row in self.tables[model]:
                index[row[field]].append(row)
        return self._indexes[wanted]

    @contextmanager
    def serving(self, tls=None):
        fake = self

        class Handler(QuietHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def respond(self):
                body = json.loads(self.read_body() or "{}")
                with fake._lock:
                    fake.calls.append((self.path, body))
                    status, reply = fake.interfere(
                        self.path, body, lambda: fake.answer(self.command, self.path, self.headers, body)
                    )
                if status is None:
                    self.close_connection = True
                    return
                content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
                self.send_response(status)
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_POST = do_PUT = respond

        with http_server(Handler, tls) as server:
            self.url = server.url
            yield self
