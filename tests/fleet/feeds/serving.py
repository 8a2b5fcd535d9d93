from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from tests.servers import QuietHandler, http_server


@contextmanager
def serving(answer):
    """`answer` takes a path and a query, and gives a status and a text."""

    class Handler(QuietHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            status, body = answer(address.path, dict(parse_qsl(address.query)))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

    with http_server(Handler) as server:
        yield server.url
