"""The way out for a machine that cannot be controlled."""

from andon.desks.fleet.loop.messages import AWAITS_CONFIRMATION
from andon.ledger.connector import Answer, Reach, Unknown
from andon.ledger.context import Context
from andon.ledger.records import REAL, Action


class ByHand:
    """Nothing leaves Andon, and only a person can tell that the work was done. So it is in doubt until they do."""

    destination = "the shop floor"
    unique_keys = False

    def __init__(self, context: Context, sandbox: str) -> None:
        self.reach = Reach.FILE if sandbox == REAL else Reach.SIMULATED

    def send(self, action: Action) -> Answer:
        return Unknown(AWAITS_CONFIRMATION())

    look_up = send
