"""The scout desk, as the ledger and the faces see it."""

from andon.ledger.desk import Desk

DESK = Desk(name="scout", summary="Suggest a ready-made solution for the task at hand.")
