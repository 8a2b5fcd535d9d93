"""Where a sandbox's mail, messages and contact changes go. The ledger's own record is all that they leave."""

from andon.ledger.connector import Answer, Done, Reach
from andon.ledger.records import Action


class SimulatedOutbox:
    reach = Reach.SIMULATED
    unique_keys = True  # a repeat has no effect either

    def __init__(self, sandbox: str) -> None:
        self.destination = f"the simulated outbox of sandbox {sandbox}"

    def require_ready(self) -> None:
        """It needs no setting up."""

    def send(self, action: Action) -> Answer:
        return Done(f"simulated {action.id}")

    def look_up(self, action: Action) -> Answer | None:
        return None
