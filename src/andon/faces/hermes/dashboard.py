"""The control room behind Hermes's dashboard, which lets through only requests that carry its own token or login."""

import logging
import re
from functools import cache
from pathlib import Path
from threading import Lock

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from andon.base.errors import AndonError
from andon.base.operations import Caller, Face
from andon.faces.hermes.homes import plugin_workspace

THEME = Path(__file__).with_name("theme.css")


def routes() -> list[Route]:
    return [
        Route("/static/hermes.css", lambda request: Response(THEME.read_bytes(), media_type="text/css")),
        Route("/{inner:path}", _ControlRoom(), methods=["GET", "POST"], include_in_schema=False),
    ]


class _ControlRoom:
    """It is built at the first request, so the dashboard starts no slower."""

    def __init__(self) -> None:
        self._building = Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Beyond loopback Hermes asks for a login. That names no person of ours, so they sign in here too.
        gated = getattr(getattr(scope.get("app"), "state", None), "auth_required", False)
        private = bool(gated or scope.get("state", {}).get("session"))
        # A proxy may serve the dashboard under a path, which the sign-in cookie must match.
        proxied = Headers(scope=scope).get("x-forwarded-prefix", "").rstrip("/")
        path = (proxied if re.fullmatch(r"(/[\w.-]+)+", proxied) else "") + scope["path"]
        prefix = path.removesuffix("/" + scope["path_params"]["inner"])
        application = await run_in_threadpool(self._application, private)
        await application(dict(scope, path=path, root_path=prefix, path_params={}), receive, send)

    def _application(self, private: bool) -> ASGIApp:
        from andon.faces.web.refusals import as_json

        try:
            with self._building:
                return _built(plugin_workspace(), private)
        except AndonError as error:
            return as_json(error)


@cache
def _built(workspace: Path, private: bool) -> ASGIApp:
    from andon import app
    from andon.faces.web.application import application
    from andon.faces.web.guards import Exposure
    from andon.faces.web.room import Room

    context = app.open_context(workspace, Caller(Face.HTTP, warn=logging.getLogger("andon").warning))
    with context.read():  # opens the store once, before requests share it
        return application(Room(context, Exposure(hosts=None, private=private)))
