"""The fleet desk, as the ledger and the faces see it."""

from andon.ledger.desk import Desk

DESK = Desk(name="fleet", summary="See whether a shift will make its target, why not, and what to do.")
