"""What the connectors for Composio's apps share."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import ClassVar

from andon.connectors.composio.client import Composio, ComposioError
from andon.desks.sales.sending.messages import PROVIDER_SAYS
from andon.ledger import proposals
from andon.ledger.connector import Answer, Done, Reach, Refused, Unknown
from andon.ledger.context import Context
from andon.ledger.records import Action

_CLOCKS_DIFFER = timedelta(minutes=2)


class App:
    reach = Reach.OUTSIDE
    unique_keys = False
    title: ClassVar[str]
    tools: ClassVar[Mapping[str, set[str]]]  # those that it calls, with the arguments that it gives them

    def __init__(self, context: Context, client: Composio) -> None:
        self.context, self.client = context, client

    @property
    def destination(self) -> str:
        return f"{self.title} of {self.client.account(self.title.lower())}" if self.client.is_set_up else ""

    def require_ready(self) -> None:
        self.client.require_ready()

    def send(self, action: Action) -> Answer:
        try:
            return self.carry_out(action)
        except ComposioError as error:
            return (Refused if error.harmless else Unknown)(PROVIDER_SAYS(answer=str(error)))

    def carry_out(self, action: Action) -> Done:
        raise NotImplementedError

    def look_up(self, action: Action) -> Answer | None:
        raise NotImplementedError

    def earliest(self, action: Action) -> datetime:
        """It cannot have gone out before this."""
        with self.context.read() as tx:
            proposal = proposals.get(tx, action.proposal_id)
        return (proposal.approved_at or proposal.created_at) - _CLOCKS_DIFFER
