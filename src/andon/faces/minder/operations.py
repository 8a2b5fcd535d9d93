"""The command that starts the connector."""

from typing import Annotated

from andon.base.operations import Access, Input, operation
from andon.base.views import View
from andon.faces.served import Served
from andon.ledger.context import Context


def _stopped(result: Served) -> View:
    yield "The connector has stopped."


@operation("fleet connector", Access.PROPOSE, view=_stopped)
def connector(
    context: Context,
    *,
    port: Annotated[int, Input("The port to listen on.", "P", minimum=0, maximum=65535)] = 9320,
    host: Annotated[
        str, Input("The address to listen on. Beyond loopback, callers need an API token.", "ADDRESS")
    ] = "127.0.0.1",
) -> Served:
    """Offer the fleet desk to a Minder host, until interrupted.

    Whatever autonomy a caller claims, an action waits for a signed-in person.
    """
    from andon.faces.minder.application import serve

    return serve(context, host, port)
