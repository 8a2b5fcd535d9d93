"""The roster desk, as the ledger and the faces see it."""

from andon.ledger.desk import Desk

DESK = Desk(name="roster", summary="Find the specialist that fits a request.")
