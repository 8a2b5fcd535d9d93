"""The sales desk, as the ledger and the faces see it."""

from andon.ledger.desk import Desk

DESK = Desk(name="sales", summary="Follow up every lead, with mail that a person approved.")
