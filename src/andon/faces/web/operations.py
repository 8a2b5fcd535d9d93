"""The commands that start the control room."""

from typing import Annotated

from andon.base.operations import Access, Input, operation
from andon.base.views import View
from andon.faces.served import Served
from andon.faces.web.demo import Port, demo
from andon.ledger.context import Context


def _stopped(result: Served) -> View:
    yield "The control room has stopped."


@operation("serve", Access.PROPOSE, view=_stopped)
def serve(
    context: Context,
    *,
    port: Port = None,
    host: Annotated[
        str, Input("The address to listen on. Beyond loopback, all must sign in.", "ADDRESS")
    ] = "127.0.0.1",
    open: Annotated[bool, Input("Open it in a browser.")] = False,
    no_jobs: Annotated[bool, Input("Leave the recurring jobs to workers.")] = False,
) -> Served:
    """Run the control room and the HTTP API until interrupted.

    It also runs the recurring jobs, as `worker` does.
    """
    from andon.faces.web import serving

    return serving.serve(context, host, port, open_browser=open, jobs=not no_jobs)


OPERATIONS = (demo, serve)
