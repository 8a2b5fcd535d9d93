"""Chooses the way out for each of the sales desk's effects, by `bridge` under `[sales]`."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from andon.base.errors import ConflictError
from andon.base.mail import Mailbox
from andon.base.settings import SETTINGS_FILE
from andon.connectors.composio import sheets
from andon.connectors.composio.app import App
from andon.connectors.composio.client import Composio
from andon.connectors.composio.gmail import Gmail
from andon.connectors.composio.hubspot import HubSpot
from andon.connectors.composio.slack import Slack
from andon.connectors.mail.office import Office
from andon.desks.sales.records import Contact
from andon.desks.sales.sending.drafts import HUBSPOT, MAIL, SLACK
from andon.desks.sales.settings import sales_settings
from andon.ledger.connector import Answer, Reach
from andon.ledger.context import Context
from andon.ledger.records import Action

_APPS: dict[str, type[App]] = {MAIL: Gmail, SLACK: Slack, HUBSPOT: HubSpot}


class Bridge:
    """With `local-demo` it names the destination that `hybrid` would use, so that opening it voids no approval."""

    reach = Reach.OUTSIDE
    unique_keys = False

    def __init__(self, context: Context, name: str) -> None:
        self._context = context
        self.mode = sales_settings(context.settings).bridge
        self.way = _way(context, name, self.mode)
        self.destination = self.way.destination

    @property
    def is_open(self) -> bool:
        return self.mode != "local-demo"

    def require_ready(self) -> None:
        self._require_open("Nothing was sent, and what was approved stays approved.")
        self.way.require_ready()

    def send(self, action: Action) -> Answer:
        self.require_ready()
        if isinstance(self.way, Office):
            link = f"<mailto:{quote(self.way.settings.address, safe='@')}?subject=unsubscribe>"
            return self.way.send(action, {"List-Unsubscribe": link})
        return self.way.send(action)

    def look_up(self, action: Action) -> Answer | None:
        return self.way.look_up(action)

    def contacts(self) -> Iterator[Contact]:
        return HubSpot(self._context, self._reader()).contacts()

    def cells(self, sheet: str, tab: str | None) -> list[list[str]]:
        return sheets.cells(self._reader(), sheet, tab)

    def _reader(self) -> Composio:
        self._require_open("Composio is not called.")
        return Composio(self._context.settings)

    def _require_open(self, outcome: str) -> None:
        if not self.is_open:
            raise ConflictError(
                f'The sales bridge is local-demo. {outcome} To reach the outside, set bridge = "hybrid" under [sales] '
                f"in {self._context.data_dir / SETTINGS_FILE}, and set up [mail] or [composio] there.",
                code="bridge_closed",
            )


def post_office(context: Context) -> Office:
    def gmail() -> Sequence[Mailbox]:
        bridge = Bridge(context, MAIL)
        return [bridge.way] if bridge.is_open and isinstance(bridge.way, Gmail) and bridge.destination else []

    return Office(context, gmail)


def _way(context: Context, name: str, mode: str) -> Office | App:
    direct = Office(context) if name == MAIL and mode != "composio" else None
    if direct and direct.destination:
        return direct
    client = Composio(context.settings)
    return direct if direct and not client.is_set_up else _APPS[name](context, client)
