"""Chooses how the sales desk's effects go out."""

from andon.ledger.connector import Answer, Reach
from andon.ledger.records import Action


class Closed:
    reach = Reach.OUTSIDE
    destination = ""
    unique_keys = False

    def send(self, action: Action) -> Answer:
        raise NotImplementedError

    def look_up(self, action: Action) -> Answer | None:
        return None
