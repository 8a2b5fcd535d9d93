"""A desk's rules for one kind of proposal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from andon.base.errors import ConflictError

if TYPE_CHECKING:
    from andon.base.messages import Message
    from andon.base.money import Money
    from andon.ledger.context import Context
    from andon.ledger.records import Action, Draft, Proposal, Quantity, Span
    from andon.ledger.transaction import Transaction


class Kind:
    """Each hook runs inside the ledger's transaction. One that raises refuses the step and changes nothing."""

    name: str
    done_on_approval = False  # it has no effects, and `changed` does all that there is to do

    def prepare(self, context: Context, sandbox: str) -> None:
        """The one hook with no transaction open. It runs once in an `execute`, before the first of its kind."""

    def why_stale(self, tx: Transaction, proposal: Proposal) -> Message | None:
        """Asked at approval, and just before sending for as long as no other action of it has gone out."""
        return None

    def why_stop(self, tx: Transaction, proposal: Proposal, action: Action) -> Message | None:
        """Asked just before each action is sent. A reason cancels that action alone."""
        return None

    def commits(self, proposal: Proposal) -> Money | None:
        """The amount that a spending limit and the second approver go by."""
        return proposal.cost

    def reserves(self, tx: Transaction, proposal: Proposal) -> Sequence[Quantity | Span]:
        """What approving it must hold."""
        return ()

    def edit(self, tx: Transaction, proposal: Proposal, changes: Mapping[str, str]) -> Draft:
        """The draft with a person's changes, and its cost, risk and forecast worked out again."""
        raise ConflictError(f"{proposal.id} cannot be edited. Approve it or reject it.", code="not_editable")

    def changed(self, tx: Transaction, proposal: Proposal) -> None:
        """The proposal has a new status."""

    def action_changed(self, tx: Transaction, proposal: Proposal, action: Action) -> None:
        """An action was executed, failed or became uncertain. `changed` follows if the proposal's status moves."""
