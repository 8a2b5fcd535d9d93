"""What a balancer and a monitor ask of the server, and the record of each request."""

import time
from collections.abc import Iterable
from types import SimpleNamespace

from prometheus_client import CONTENT_TYPE_LATEST, Histogram, generate_latest
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from andon.base.errors import AndonError
from andon.base.logs import log
from andon.base.operations import Access
from andon.faces.web.callers import admit, identify
from andon.faces.web.room import Room
from andon.ledger import metrics, workspace
from andon.store import migrations

_METHODS = ("GET", "HEAD", "POST")
_SECONDS = (0.01, 0.05, 0.1, 0.25, 1, 5)


class Monitor:
    def __init__(self, room: Room) -> None:
        self._room = room
        labels = ("method", "route", "status")
        self._times = Histogram("andon_request_seconds", "Time to answer.", labels, registry=None, buckets=_SECONDS)
        self.routes = (Route("/api/ready", self._ready), Route("/api/metrics", self._metrics))

    def watching(self, app: ASGIApp, routes: Iterable[Route]) -> ASGIApp:
        """A request is known by its route's pattern, since its own path and query may hold what a person typed."""
        patterns = {route.endpoint: route.path for route in routes}

        async def watched(scope: Scope, receive: Receive, send: Send) -> None:
            started = time.monotonic()

            async def send_and_record(message: Message) -> None:
                if message["type"] == "http.response.start":
                    seconds, status = time.monotonic() - started, message["status"]
                    method = scope["method"] if scope["method"] in _METHODS else "other"
                    route = patterns.get(scope.get("endpoint", watched), "other")
                    self._times.labels(method, route, status).observe(seconds)
                    log("request", method=method, route=route, status=status, seconds=round(seconds, 4))
                await send(message)

            await app(scope, receive, send_and_record)

        return watched

    def _ready(self, request: Request) -> Response:
        """It needs no sign-in, and so gives no more than a code."""
        try:
            with self._room.context.for_caller(self._room.context.caller).read() as tx:
                migrations.is_current(tx.db)  # refuses once a later release has upgraded the store
                workspace.refuse_if_moved(tx.db)
        except AndonError as error:
            return JSONResponse({"ready": False, "code": error.code}, 503)
        return JSONResponse({"ready": True})

    def _metrics(self, request: Request) -> Response:
        visitor = identify(self._room, request, accept_token=True)
        admit(self._room, request, visitor, Access.READ)
        with visitor.context.read() as tx:
            found = [*metrics.gauges(tx), *self._times.collect()]
        return Response(generate_latest(SimpleNamespace(collect=lambda: found)), media_type=CONTENT_TYPE_LATEST)
