"""The desk's rules for its proposals. They hold however one is decided or executed."""

from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from datetime import datetime
from typing import Any, cast

from andon.base.errors import Fault, InputError
from andon.base.messages import Message
from andon.desks.sales.leads import opt_outs, rows
from andon.desks.sales.records import Lead, Mail
from andon.desks.sales.sending import cap, drafts, messages
from andon.desks.sales.sending.bridge import Bridged
from andon.ledger import signals
from andon.ledger.context import Context
from andon.ledger.kind import Kind
from andon.ledger.messages import NO_SUCH_ADDRESS
from andon.ledger.records import REAL, Action, ActionStatus, Draft, Json, Proposal, Status
from andon.ledger.transaction import Transaction

_PURSUING = (drafts.Purpose.FOLLOW_UP, drafts.Purpose.OUTREACH)


class _Outward(Kind):
    """One effect, through the bridge."""

    connector: str

    def prepare(self, context: Context, sandbox: str) -> None:
        cast(Bridged, context.connector(self.connector, sandbox)).require_ready()

    def edit(self, tx: Transaction, proposal: Proposal, changes: Mapping[str, str]) -> Draft:
        effect = replace(proposal.effects[0], payload=self._edited(proposal, changes))
        kept: dict[str, Any] = {each.name: getattr(proposal, each.name) for each in fields(Draft)}
        return replace(Draft(**kept), effects=(effect,))

    def _edited(self, proposal: Proposal, changes: Mapping[str, str]) -> Json:
        raise NotImplementedError


class SendEmail(_Outward):
    name, connector = drafts.SEND_EMAIL, drafts.MAIL

    def prepare(self, context: Context, sandbox: str) -> None:
        """A reply or an opt-out counts even if no worker has read it yet."""
        from andon.desks.sales.sending.fetching import catch_up

        super().prepare(context, sandbox)
        if sandbox == REAL:
            catch_up(context)

    def why_stale(self, tx: Transaction, proposal: Proposal) -> Message | None:
        drafted, to = proposal.payload, proposal.effects[0].payload["to"]
        lead = rows.find(tx, drafted["source"])
        if lead is None:
            return messages.LEAD_GONE()
        if lead.opted_out or opt_outs.is_opted_out(tx, to, proposal.sandbox):
            return messages.OPTED_OUT()
        if not _still_at(lead, to):
            return messages.ADDRESS_CHANGED()
        if lead.bounced:
            return messages.BOUNCED()
        if drafted["purpose"] == drafts.Purpose.NOTICE:
            return _overtaken(tx, proposal)
        if _moved(lead.last_reply, drafted["last_reply"]):
            return messages.REPLIED()
        if drafted["purpose"] != drafts.Purpose.CUSTOM and _moved(lead.last_contact, drafted["last_contact"]):
            return messages.CONTACTED()
        return messages.CLOSED() if drafted["purpose"] in _PURSUING and _is_settled(tx, lead) else None

    def changed(self, tx: Transaction, proposal: Proposal) -> None:
        if proposal.status is Status.EXECUTING:
            cap.take(tx, proposal)
        elif proposal.status is Status.FAILED:
            cap.give_back(tx, proposal)

    def action_changed(self, tx: Transaction, proposal: Proposal, action: Action) -> None:
        from andon.desks.sales.conversations.mail import record_mail

        if not (sent := action.effect.payload):  # it was erased
            return
        id = action.result.get("message", action.id)  # what a copy in the mailbox will be called
        # A mail that was in doubt is settled later than it left, perhaps by the reply to it.
        at = cap.taken_at(tx, proposal) or proposal.approved_at or tx.now
        mail = Mail(id, "", [sent["to"]], at, sent["subject"], sent["body"], outgoing=True)
        if action.status is ActionStatus.EXECUTED:
            record_mail(tx, [mail], proposal.sandbox)
        elif action.note and action.note.id == NO_SUCH_ADDRESS.id:
            record_mail(tx, [mail._replace(text=str(action.note), bounced=[sent["to"]])], proposal.sandbox)

    def _edited(self, proposal: Proposal, changes: Mapping[str, str]) -> Json:
        _allow(changes, ("subject", "body"))
        mail = {**proposal.effects[0].payload, **changes}
        return drafts.mail_payload(mail["to"], mail["subject"], mail["body"], proposal.payload["unsubscribe_line"])


class SendSlack(_Outward):
    name, connector = drafts.SEND_SLACK, drafts.SLACK

    def _edited(self, proposal: Proposal, changes: Mapping[str, str]) -> Json:
        _allow(changes, ("text",))
        return drafts.slack_payload(changes.get("text", proposal.effects[0].payload["text"]))


class UpdateCrm(_Outward):
    name, connector = drafts.UPDATE_CRM, drafts.HUBSPOT

    def why_stale(self, tx: Transaction, proposal: Proposal) -> Message | None:
        lead = rows.find(tx, proposal.payload["source"])
        if lead is None:
            return messages.LEAD_GONE()
        return None if _still_at(lead, proposal.effects[0].payload["email"]) else messages.ADDRESS_CHANGED()

    def _edited(self, proposal: Proposal, changes: Mapping[str, str]) -> Json:
        contact = proposal.effects[0].payload
        return drafts.contact_payload(contact["email"], {**contact["properties"], **changes})


class ReviewConversation(Kind):
    name = drafts.REVIEW_CONVERSATION
    done_on_approval = True

    def changed(self, tx: Transaction, proposal: Proposal) -> None:
        from andon.desks.sales.conversations.rows import mark_reviewed

        if proposal.status is Status.EXECUTED:
            mark_reviewed(tx, proposal.payload["source"])


def _is_settled(tx: Transaction, lead: Lead) -> bool:
    """Won or lost, and not waiting for an answer."""
    from andon.desks.sales.workflows.attention import CLOSED, gather

    return lead.stage in CLOSED and lead.id not in gather(tx, lead.sandbox, [lead.id]).waiting


class TellCustomer(Kind):
    """Approving it says that a person has told them."""

    name = drafts.TELL_CUSTOMER
    done_on_approval = True

    def changed(self, tx: Transaction, proposal: Proposal) -> None:
        if proposal.status in (Status.EXECUTED, Status.REJECTED) and proposal.signal_id:
            signals.resolve(tx, [proposal.signal_id])


def _overtaken(tx: Transaction, notice: Proposal) -> Message | None:
    return messages.DATE_MOVED() if notice.signal_id and signals.get(tx, notice.signal_id).resolved_at else None


def _still_at(lead: Lead, address: str) -> bool:
    return rows.address_of(lead.email or "") == rows.address_of(address)


def _moved(now: datetime | None, drafted: str | None) -> bool:
    return now is not None and (drafted is None or now > datetime.fromisoformat(drafted))


def _allow(changes: Mapping[str, str], editable: Collection[str]) -> None:
    fix = f"You may set {' or '.join(editable)}."
    if faults := [Fault("cannot be edited", value=name, fix=fix) for name in changes if name not in editable]:
        raise InputError(faults)


KINDS = (SendEmail(), SendSlack(), UpdateCrm(), ReviewConversation(), TellCustomer())
