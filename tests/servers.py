"""Starting servers on loopback, waiting for them, and doing without those that are not installed."""

import os
import socket
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


def missing(reason):
    """Skips the test, except in CI, which installs everything."""
    __tracebackhide__ = True
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def eventually(holds, seconds=30, pause_seconds=0.05):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, f"Still not so after {seconds} seconds"
        time.sleep(pause_seconds)


class QuietHandler(BaseHTTPRequestHandler):
    def read_body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def log_message(self, *line):
        pass


@contextmanager
def in_background(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def http_server(handler, tls=None, **state):
    """A context manager. The server has a `url`, and `state` as attributes for the handler to use."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    vars(server).update(state, url=f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}")
    return in_background(server)
