"""Placing one purchase order under its key. Every step can be cut short, and taken up again by looking the key up."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from andon.base.messages import Value
from andon.connectors.erp.system import System
from andon.connectors.erp.wire import ErpError
from andon.desks.supply.stored import messages
from andon.desks.supply.stored.documents import PurchaseOrder
from andon.desks.supply.stored.read_back import HeldOrder, OrderState, differences
from andon.ledger.connector import Answer, Done, Refused, Unknown


@contextmanager
def understood() -> Iterator[None]:
    """Around code that reads an answer, whose shape a version or a site may have changed."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
        lacking = f": it lacks {str(error)[:80]}" if isinstance(error, KeyError) else ""
        raise ErpError(f"The ERP answered in a form that Andon does not know{lacking}.", harmless=False) from error


class Ordering:
    def __init__(self, system: System, key: str, order: PurchaseOrder) -> None:
        self._system, self._key, self._order = system, key, order

    def place(self) -> Answer:
        try:
            with understood():
                # A person may have said that it did not happen, when it did.
                found = self._system.find(self._key)
                draft = None if found else self._system.prepare(self._key, self._order)
        except ErpError as error:
            return Refused(messages.NOT_PLACED(cause=str(error)))
        if draft is not None:
            try:
                self._system.create(draft)
            except ErpError as error:
                if not error.harmless:
                    return Unknown(messages.MAY_BE_PLACED(cause=str(error)))
                # A site with unique keys refuses us when an earlier attempt has just landed.
                if not (self._system.unique_keys and self._system.find(self._key)):
                    return Refused(messages.NOT_PLACED(cause=str(error)))
            found = self._system.find(self._key)
        return self._finish(found) if found else Unknown(messages.NOT_SHOWN())

    def resume(self, now: datetime) -> Answer | None:
        found = self._system.find(self._key)
        overdue = any(datetime.fromisoformat(line["arrives"]) < now for line in self._order["lines"])
        return self._finish(found, overdue=overdue) if found else None

    def _finish(self, found: Sequence[HeldOrder], *, overdue: bool = False) -> Answer:
        held, *others = [each for each in found if each.state is not OrderState.CANCELLED] or found[:1]
        if others:
            return Unknown(messages.SEVERAL_ORDERS(orders=tuple(each.number for each in (held, *others))))
        if held.state is OrderState.CANCELLED:
            return Refused(messages.ORDER_CANCELLED(order=held.number))
        if held.state is not OrderState.DRAFT:
            return self._placed(held)
        if unapproved := differences(self._order, held, rounding=False):
            return Unknown(messages.DRAFT_DIFFERS(order=held.number, differences=tuple(unapproved)))
        return Unknown(messages.DRAFT_OVERDUE(order=held.number)) if overdue else self._confirm(held)

    def _confirm(self, draft: HeldOrder) -> Answer:
        cause: Value = messages.NO_CAUSE()
        try:
            self._system.confirm(draft)
        except ErpError as error:
            cause = str(error)
        # Whatever the answer was, only the order itself says whether it is confirmed.
        for held in self._system.find(self._key):
            if held.id == draft.id and held.state in (OrderState.CONFIRMED, OrderState.AWAITING):
                return self._placed(held)
        return Unknown(messages.NOT_CONFIRMED(order=draft.number, cause=cause))

    def _placed(self, held: HeldOrder) -> Done:
        found = differences(self._order, held) + [messages.AWAITS_APPROVAL()] * (held.state is OrderState.AWAITING)
        return Done(held.number, note=messages.DIFFERS(order=held.number, differences=tuple(found)) if found else None)
