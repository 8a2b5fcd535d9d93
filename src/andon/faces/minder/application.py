"""The `/connector` routes, behind the control room's guards."""

import os
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from andon.base.encoding import to_json
from andon.base.errors import AndonError, ConflictError, Fault, ForbiddenError, InputError, NotFoundError
from andon.base.operations import Access, Face
from andon.desks.fleet.loop import snapshots
from andon.faces.minder import describing, replies, verdicts
from andon.faces.minder.events import Events, data
from andon.faces.minder.registration import OWN_VARIABLE, registered
from andon.faces.minder.replies import Json
from andon.faces.minder.scenario import graph
from andon.faces.minder.tools import TOOLS, Tool
from andon.faces.served import Served
from andon.faces.stopping import until_stopped
from andon.faces.web import bodies, serving
from andon.faces.web.callers import SESSION_COOKIE, Visitor, admit, identify
from andon.faces.web.guards import Exposure, guarded
from andon.faces.web.room import Room
from andon.ledger import sessions
from andon.ledger.context import Context
from andon.ledger.roles import Role

_REMEMBERED = 200  # request keys
_MOST_STREAMS = 20
_PUBLIC = ("/connector/health", "/connector/manifest")  # which hold none of the plant's data
_DEPTHS = ("0", "1", "2", "3")

Handler = Callable[[Request, Visitor], Awaitable[Json | Response]]


def serve(context: Context, host: str, port: int) -> Served:
    connector = Connector(context, Exposure.of(host, _own_origin()))
    server = serving.server_of(connector.application())
    connector.events.stopping = lambda: server.should_exit
    with serving.listen(host, port) as listener:
        url = f"{serving.address_of(listener)}/connector"
        if connector.room.exposure.private:
            context.caller.warn("Callers need an API token, which plain HTTP exposes. Put a proxy with TLS in front.")
        context.caller.warn(f"The connector is at {url} until you press Ctrl-C.")
        with registered(context.caller.warn), until_stopped():
            server.run([listener])
    return Served(url)


class Connector:
    def __init__(self, context: Context, exposure: Exposure) -> None:
        self.room, self.events = Room(context, exposure), Events(context)
        self._answered: OrderedDict[tuple[str | None, ...], tuple[str, Json]] = OrderedDict()
        self._streams = 0

    def application(self) -> ASGIApp:
        handlers: dict[str, tuple[str, Handler]] = {
            "health": ("GET", lambda request, visitor: run_in_threadpool(describing.health, visitor.context)),
            "manifest": ("GET", lambda request, visitor: run_in_threadpool(describing.manifest)),
            "context": ("GET", lambda request, visitor: run_in_threadpool(describing.standing, visitor)),
            "tools/{name}": ("POST", self._tool),
            "tools/{name}/stream": ("POST", self._tool_stream),
            "decision": ("POST", self._decision),
            "events": ("GET", self._events),
            "graph": ("GET POST", self._graph),
            "ui/intents": ("GET", self._no_intents),
            **dict.fromkeys(("ui/intent", "ui/snapshot"), ("POST", self._no_pages)),
        }
        routes = [
            Route(f"/connector/{path}", self._endpoint(handler), methods=methods.split())
            for path, (methods, handler) in handlers.items()
        ]

        async def unrouted(scope: Scope, receive: Receive, send: Send) -> None:
            raise NotFoundError("There is no such route. See /connector/manifest.")

        router = Router(routes, redirect_slashes=False, default=unrouted)
        return guarded(router, self.room.exposure, self.room.context.caller.warn)

    def _endpoint(self, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            reply = await handler(request, await run_in_threadpool(self._visitor, request))
            return reply if isinstance(reply, Response) else Response(to_json(reply), media_type="application/json")

        return respond

    def _visitor(self, request: Request) -> Visitor:
        """A sign-in to the control room counts here, though its cookie is named after that server's port."""
        visitor = identify(self.room, request, accept_token=True)
        context = visitor.context
        context.caller = replace(context.caller, face=Face.CONNECTOR)
        secrets = [value for name, value in request.cookies.items() if name.startswith(SESSION_COOKIE)]
        with context.read() as tx:
            person = None if visitor.token else next(filter(None, (sessions.holder(tx, s) for s in secrets)), None)
        if person:
            context.person_id, visitor = person.id, replace(visitor, person=person, locked_out=False)
        if visitor.locked_out and request.url.path not in _PUBLIC:
            admit(self.room, request, visitor, Access.READ)
        return visitor

    async def _tool(self, request: Request, visitor: Visitor) -> Json:
        name = request.path_params["name"]
        if name not in TOOLS:
            raise NotFoundError(f"There is no tool {name[:100]!r}. There are: {', '.join(TOOLS)}.", code="unknown_tool")
        try:
            arguments = (await bodies.read_json(request)).get("arguments") or {}
            if not isinstance(arguments, dict):
                raise InputError([Fault("The arguments must be a JSON object")])
            inputs = TOOLS[name].inputs(arguments)
            self._admit(request, visitor, TOOLS[name].operation.access)
            return await self._once(request, visitor, TOOLS[name], inputs)
        except AndonError as error:
            return replies.failure(error, **{"connected": False} if error.code == "source_unavailable" else {})

    def _admit(self, request: Request, visitor: Visitor, access: Access) -> None:
        """A host has no page, and so no page's token. The guards have already refused other sites."""
        if visitor.token:
            admit(self.room, request, visitor, access)
        elif access is not Access.READ and visitor.person and visitor.person.role is Role.VIEWER:
            raise ForbiddenError("A viewer may only read.", code="role_required")

    async def _once(self, request: Request, visitor: Visitor, tool: Tool, inputs: Json) -> Json:
        key, context = request.headers.get("x-minder-request-key"), visitor.context
        dry_run = request.headers.get("x-minder-dry-run", "").lower() in ("1", "true", "yes")
        slot, asked = (context.token_id, context.person_id, tool.operation.name, key), to_json(inputs)
        if slot in self._answered and not dry_run:
            if self._answered[slot][0] != asked:
                raise ConflictError("This request key was used with other arguments.", code="key_reused")
            return self._answered[slot][1]
        reply = await run_in_threadpool(self._run, request, context, tool, inputs, dry_run)
        if key and not dry_run:
            self._answered[slot] = asked, reply
            if len(self._answered) > _REMEMBERED:
                self._answered.popitem(last=False)
        return reply

    def _run(self, request: Request, context: Context, tool: Tool, inputs: Json, dry_run: bool) -> Json:
        if tool.kind:
            return verdicts.packet_for(context, tool, tool.operation.run(context, inputs), dry_run=dry_run)
        if dry_run and tool.operation.access is not Access.READ:
            return replies.result("A dry run proposes nothing. optimize_situation has the same figures.", dry_run=True)
        reply: Json = tool.operation.run(context, inputs)
        if reply["card_type"] == "optimize_analysis":
            found = reply["output"]
            payload = {name: getattr(found, name) for name in ("execution_id", "recommendation_id", "simulated")}
            agent, session = (request.headers.get(f"x-minder-{name}") for name in ("agent", "session"))
            self.events.announce("recommendation.created", payload | {"summary": found.recommend}, agent, session)
        return reply

    async def _tool_stream(self, request: Request, visitor: Visitor) -> Response:
        reply = await self._tool(request, visitor)
        last = {"event": "final"} if reply["success"] else {"event": "error", "message": reply["error"]["message"]}
        return Response(data(last | reply), media_type="text/event-stream")

    async def _decision(self, request: Request, visitor: Visitor) -> Json:
        return await run_in_threadpool(verdicts.decide, visitor.context, await bodies.read_json(request))

    async def _events(self, request: Request, visitor: Visitor) -> Response:
        if self._streams >= _MOST_STREAMS:
            raise AndonError(f"{_MOST_STREAMS} event streams are open already.", code="busy")

        async def counted() -> AsyncIterator[str]:
            self._streams += 1
            try:
                async for chunk in self.events.stream():
                    yield chunk
            finally:
                self._streams -= 1

        return StreamingResponse(counted(), media_type="text/event-stream")

    async def _graph(self, request: Request, visitor: Visitor) -> Json:
        given = await bodies.read_json(request) if request.method == "POST" else request.query_params
        node, depth = given.get("node") or None, str(given.get("depth", 1))
        if not isinstance(node, str | None) or not depth.isdecimal():
            raise InputError([Fault("The node must be text, and the depth a whole number")])
        pinned = node.removeprefix("scenario:")[:64] if node and node.startswith("scenario:") else None
        try:
            situation = await run_in_threadpool(snapshots.chosen, visitor.context, pinned, None, None, None, None)
        except AndonError as error:
            return {"available": False, "nodes": [], "edges": [], "error": str(error)}
        return graph(situation, node, _DEPTHS.index(depth) if depth in _DEPTHS else len(_DEPTHS))

    async def _no_intents(self, request: Request, visitor: Visitor) -> Response:
        return Response(": ok\n\n", media_type="text/event-stream")

    async def _no_pages(self, request: Request, visitor: Visitor) -> Json:
        return {"ok": False, "error": "This module declares no pages."}


def _own_origin() -> str | None:
    """The host calls by this name, so the guards must know it."""
    given = os.environ.get(OWN_VARIABLE, "").strip()
    try:
        if not given or (urlsplit(given).scheme in ("http", "https") and urlsplit(given).hostname):
            return given or None
    except ValueError:
        pass
    raise AndonError(f"{OWN_VARIABLE} must look like http://127.0.0.1:9320.", code="bad_settings")
