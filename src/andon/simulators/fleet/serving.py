"""Serves a floor on loopback, with a clock that runs by itself."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_hex

from andon.base.errors import AndonError
from andon.base.views import View
from andon.simulators.fleet import api
from andon.simulators.fleet.controls import Fields, number
from andon.simulators.fleet.floor import Floor

_FASTEST_MINUTES_PER_SECOND = 60
_HOST = "127.0.0.1"
_LARGEST_BODY_BYTES = 65_536


@dataclass(frozen=True, slots=True)
class Simulated:
    url: str


def stopped(result: Simulated) -> View:
    yield "The simulator has stopped."


class Run:
    """A floor and the pace of its clock."""

    def __init__(
        self, floor: Floor, minutes_per_second: float, running: bool, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.floor, self._start = floor, floor.copy()
        self._pace, self._running, self._clock = minutes_per_second, running, clock
        self._ticked, self._minutes_owed = clock(), 0.0
        self._lock = threading.RLock()

    def tick(self) -> None:
        with self._lock:
            before, self._ticked = self._ticked, self._clock()
            # After the computer has slept, or when it cannot keep up, the lost time is not made good.
            self._minutes_owed += min(self._ticked - before, 2) * self._pace * self._running
            self.floor.advance(int(self._minutes_owed))
            self._minutes_owed %= 1

    def answer(self, method: str, path: str, fields: Fields, key: str | None) -> api.Reply:
        with self._lock:
            try:
                about_clock = method == "POST" and self._set_clock(path.removeprefix("/api/fleet/control/"), fields)
            except AndonError as error:
                return api.refusal(error)
            if about_clock:
                method, path = "GET", "/health"
            status, body = api.answer(self.floor, method, path, fields, key)
            return status, body | {"running": self._running, "minutes_per_sec": self._pace}

    def _set_clock(self, verb: str, fields: Fields) -> bool:
        if verb in ("start", "resume", "pause"):
            self._running = verb != "pause"
        elif verb == "speed":
            self._pace = number(fields, "minutes_per_sec", self._pace, 0, _FASTEST_MINUTES_PER_SECOND)
        elif verb == "reset":
            self.floor = self._start.copy()
            self.floor.run_id = token_hex(6)
        else:
            return False
        return True


class Server(ThreadingHTTPServer):
    def __init__(self, run: Run, port: int) -> None:
        self.run = run
        try:
            super().__init__((_HOST, port), _Handler)
        except OSError as error:
            raise AndonError(f"The simulator cannot listen on port {port}: {error}. Choose another --port.") from None
        self.url = f"http://{_HOST}:{self.server_port}"

    def service_actions(self) -> None:
        self.run.tick()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def do_GET(self) -> None:
        status, body = self._reply()
        content = json.dumps(body, separators=(",", ":")).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        if status != 200:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(content)

    def do_POST(self) -> None:
        self.do_GET()

    def _reply(self) -> api.Reply:
        # The API has no sign-in, so a page of another site must not be able to work the controls.
        if self.command == "POST" and "Origin" in self.headers:
            return api.refusal(AndonError("The controls do not answer web pages.", code="forbidden"))
        try:
            size = number({"size": self.headers.get("Content-Length", 0)}, "size", 0, 0, _LARGEST_BODY_BYTES)
        except AndonError:
            return api.refusal(AndonError(f"A body may have {_LARGEST_BODY_BYTES} bytes at most.", code="bad_input"))
        content = self.rfile.read(int(size))
        return api.exchange(self.server.run.answer, self.command, self.path, content, self.headers[api.KEY_HEADER])

    def log_message(self, format: str, *args: object) -> None:
        """A client polls every few seconds, which would bury the address that was printed."""


def serve(run: Run, port: int, tell: Callable[[str], None]) -> Simulated:
    with Server(run, port) as server, suppress(KeyboardInterrupt):
        tell(f"{len(run.floor.machines)} simulated machines are at {server.url} until you press Ctrl-C.")
        server.serve_forever(0.1)
    return Simulated(server.url)


@contextmanager
def running(floor: Floor) -> Iterator[str]:
    """Serves from a thread on a free port, with the clock paused. Gives the address."""
    with Server(Run(floor, 1, running=False), 0) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True)
        thread.start()
        try:
            yield server.url
        finally:
            server.shutdown()
            thread.join()
