"""The commands that start the control room."""

from typing import Annotated

from andon.base.operations import Access, Input, operation
from andon.base.views import View
from andon.ledger.context import Context
from andon.ledger.results import Served

_Port = Annotated[int | None, Input("By default 8765, or a free one if that is taken.", "P", minimum=0, maximum=65535)]


def _stopped(result: Served) -> View:
    yield "The control room has stopped."


@operation("demo", Access.READ, view=_stopped)
def demo(
    context: Context,
    *,
    port: _Port = None,
    no_browser: Annotated[bool, Input("Only print the address.")] = False,
) -> Served:
    """Open the control room on a sample manufacturer.

    It runs in a temporary workspace, and changes nothing in yours.
    """
    from andon.faces.web import serving

    return serving.demo(context, port, open_browser=not no_browser)


@operation("serve", Access.PROPOSE, view=_stopped)
def serve(
    context: Context,
    *,
    port: _Port = None,
    host: Annotated[
        str, Input("The address to listen on. Beyond loopback, all must sign in.", "ADDRESS")
    ] = "127.0.0.1",
    open: Annotated[bool, Input("Open it in a browser.")] = False,
) -> Served:
    """Run the control room and the HTTP API until interrupted.

    It also runs the recurring jobs, as `worker` does.
    """
    from andon.faces.web import serving

    return serving.serve(context, host, port, open_browser=open)


OPERATIONS = (demo, serve)
