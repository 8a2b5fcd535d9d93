"""The control room as an ASGI application, which a host may mount under any prefix."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from andon.base.errors import NotFoundError
from andon.faces.web import api
from andon.faces.web.guards import guarded, own_path
from andon.faces.web.monitoring import Monitor
from andon.faces.web.pages import ROUTES, missing
from andon.faces.web.responding import Responder
from andon.faces.web.room import Room

_STATIC = Path(__file__).parent / "static"
_STYLES = ("tokens.css", "frame.css", "components.css", "charts.css", "today.css")


def application(room: Room) -> ASGIApp:
    responder, monitor = Responder(room), Monitor(room)
    pages = [*ROUTES, *(route for desk in room.desks.values() for route in desk.routes)]
    styles = [*(_STATIC / name for name in _STYLES), *(desk.styles for desk in room.desks.values() if desk.styles)]
    routes = [
        *api.routes(room),
        *monitor.routes,
        # These three are the only files that are served.
        Route("/static/andon.css", _asset("text/css", *styles)),
        Route("/static/andon.js", _asset("text/javascript", _STATIC / "andon.js")),
        Route("/static/andon.svg", _asset("image/svg+xml", _STATIC / "andon.svg")),
        *(Route(page.path, responder.endpoint(page), methods=[page.method]) for page in pages),
    ]

    async def unrouted(scope: Scope, receive: Receive, send: Send) -> None:
        if own_path(scope).startswith("/api/"):
            raise NotFoundError("There is no such route. /api/openapi.json lists them.")
        response = await responder.endpoint(missing)(Request(scope, receive))
        await response(scope, receive, send)

    router = Router(routes, redirect_slashes=False, default=unrouted)
    return monitor.watching(guarded(router, room.exposure, room.context.caller.warn), routes)


def _asset(media_type: str, *parts: Path) -> Callable[[Request], Response]:
    def send(request: Request) -> Response:
        content = b"\n".join(part.read_bytes() for part in parts)
        headers = {"etag": f'"{sha256(content).hexdigest()[:16]}"', "cache-control": "no-cache"}
        if request.headers.get("if-none-match") == headers["etag"]:
            return Response(status_code=304, headers=headers)
        return Response(content, headers=headers, media_type=media_type)

    return send
