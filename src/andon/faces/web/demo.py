"""`andon demo`: the sample company, in the control room or in a terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from andon.app import DESKS
from andon.base.operations import Access, Input, operation
from andon.base.views import Heading, Table, View
from andon.ledger.context import Context
from andon.ledger.operations.deciding import inbox

if TYPE_CHECKING:
    from andon.ledger.results import Listed

Port = Annotated[int | None, Input("By default 8765, or a free one if that is taken.", "P", minimum=0, maximum=65535)]


@dataclass(frozen=True, slots=True)
class Demo:
    simulated: bool
    url: str | None  # where it was served
    waiting: Sequence["Listed"]  # the simulated proposals that need a decision
    walkthroughs: Mapping[str, Any]  # by desk


def _view(result: Demo) -> View:
    if result.url:
        yield "The control room has stopped. `andon serve` opens it again, with the sample company as you left it."
        return
    for desk in DESKS:
        if desk.walkthrough:
            yield from desk.walkthrough.view(result.walkthroughs[desk.name])
    yield Heading("The sample company (SIMULATED)")
    yield Table(["Waiting for a decision", "What"], [(each.id, each.title) for each in result.waiting])
    yield "It is in a sandbox of your workspace. `andon demo --serve` shows it in the control room."


@operation("demo", Access.PROPOSE, view=_view)
def demo(
    context: Context,
    *,
    serve: Annotated[
        bool | None,
        Input("Serve the control room until interrupted, or print the walkthrough and end.", opposite="terminal"),
    ] = None,
    port: Port = None,
    no_browser: Annotated[bool, Input("Serve it, and only print the address.")] = False,
) -> Demo:
    """Open the control room on a simulated sample company.

    The company is added once, to a sandbox of your workspace, and nothing is erased. With --json or with no
    terminal, it prints the walkthrough and ends, unless an option asks for the server.
    """
    if serve or (serve is None and (context.caller.attended or no_browser or port is not None)):
        return Demo(True, _served(context, port, open_browser=not no_browser), (), {})
    _load(context)
    walkthroughs = {name: desk.walkthrough(context) for name, desk in context.desks.items() if desk.walkthrough}
    return Demo(True, None, [each for each in inbox(context).items if each.simulated], walkthroughs)


def _served(context: Context, port: int | None, *, open_browser: bool) -> str:
    from andon.base.languages import _
    from andon.faces.web import serving
    from andon.ledger.pages import Go, Work

    def load(own: Context) -> Go:
        _load(own)
        return Go("/")

    opening = Work(_("Setting up the sample company"), load)
    return serving.serve(context, "127.0.0.1", port, open_browser=open_browser, opening=opening).url


def _load(context: Context) -> None:
    for desk in context.desks.values():
        if desk.demo:
            desk.demo(context)
