"""The command that starts the MCP server."""

from typing import Annotated

from andon.base.errors import Fault, InputError
from andon.base.operations import Access, Input, operation
from andon.base.views import View
from andon.faces.served import Served
from andon.ledger.context import Context

DEFAULT_PORT = 8766


def _stopped(result: Served) -> View:
    """Standard output may still be a client's wire."""
    return ()


@operation("mcp", Access.PROPOSE, view=_stopped)
def mcp(
    context: Context,
    *,
    toolset: Annotated[tuple[str, ...], Input("Offer only this desk's tools, or the inbox's.", "NAME")] = (),
    read_only: Annotated[bool, Input("Offer only the tools that change nothing.")] = False,
    http: Annotated[bool, Input("Serve over HTTP, to holders of an API token.")] = False,
    port: Annotated[
        int | None, Input(f"With --http; {DEFAULT_PORT} by default.", "P", minimum=0, maximum=65535)
    ] = None,
    host: Annotated[str | None, Input("With --http; 127.0.0.1 by default.", "ADDRESS")] = None,
) -> Served:
    """Offer Andon's tools to an MCP client.

    It speaks on standard input and output unless --http is given. An agent can prepare everything and approve nothing.
    """
    from andon.faces.tools import offers, toolsets

    if not http and (port, host) != (None, None):
        raise InputError([Fault("--port and --host are for --http")])
    known = toolsets()
    if unknown := [name for name in toolset if name not in known]:
        raise InputError(
            [Fault("is not a toolset", value=name, fix=f"There are: {', '.join(known)}.") for name in unknown]
        )
    offered = {
        name: each
        for name, each in offers().items()
        if each.toolset in (toolset or known) and (each.read_only or not read_only)
    }
    if http:
        from andon.faces.mcp.over_http import serve_http

        return serve_http(context, offered, host or "127.0.0.1", DEFAULT_PORT if port is None else port)
    from andon.faces.mcp.server import serve_stdio

    return serve_stdio(context, offered)


OPERATIONS = (mcp,)
