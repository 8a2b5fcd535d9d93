"""MCP over streamable HTTP. Each request carries an API token and passes the control room's guards."""

from collections.abc import Mapping
from contextlib import suppress

import anyio
from anyio.to_thread import run_sync
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from andon.base.errors import AndonError, ForbiddenError, NotFoundError
from andon.base.operations import Caller, Face
from andon.faces.mcp.server import TOKEN, server_for
from andon.faces.served import Served
from andon.faces.stopping import until_stopped
from andon.faces.tools import Offer
from andon.faces.web import bodies, serving
from andon.faces.web.guards import Exposure, guarded
from andon.ledger import tokens
from andon.ledger.address import public_url
from andon.ledger.context import Context
from andon.ledger.results import Token

_PATH = "/mcp"


def serve_http(context: Context, offered: Mapping[str, Offer], host: str, port: int) -> Served:
    # With no sessions, a restart breaks no client, and a revoked token stops at its next request.
    protocol = StreamableHTTPSessionManager(server_for(context, offered), json_response=True, stateless=True)

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        scope[TOKEN] = await run_sync(_holder, context, request.headers.get("authorization", ""))
        if request.url.path.rstrip("/") != _PATH:
            raise NotFoundError(f"The MCP server is at {_PATH}.")
        if request.method != "POST":
            raise AndonError("This server takes only POST, and opens no stream.", code="method_not_allowed")
        bodies.refuse_if_long(request)
        await protocol.handle_request(scope, receive, send)

    server = serving.server_of(guarded(answer, Exposure.of(host, public_url(context.settings)), context.caller.warn))
    with serving.listen(host, port) as listener:

        async def serve() -> None:
            async with protocol.run():
                with suppress(KeyboardInterrupt):  # the SDK's task group would wrap it
                    await server.serve([listener])

        url = serving.address_of(listener) + _PATH
        _announce(context, url, exposed=Exposure.of(host).private)
        with until_stopped():
            anyio.run(serve)
    return Served(url)


def _holder(context: Context, authorization: str) -> Token:
    scheme, _, secret = authorization.partition(" ")
    with context.for_caller(Caller(Face.MCP)).read() as tx:
        token = tokens.find(tx, secret.strip()) if scheme.lower() == "bearer" else None
    if token is None:
        raise ForbiddenError("Send `Authorization: Bearer TOKEN`, from `andon tokens add NAME`.", code="bad_token")
    return token


def _announce(context: Context, url: str, *, exposed: bool) -> None:
    warn = context.caller.warn
    with context.read() as tx:
        if not tokens.live(tx):
            warn("There is no API token yet, so every request is refused. `andon tokens add NAME` issues one.")
    if exposed:
        warn("This is plain HTTP, so tokens cross the network readable. Put a proxy with TLS in front of it.")
    warn(f"The MCP server is at {url} until you press Ctrl-C.")
