"""Tells a customer of an order that cannot be saved. Another desk says which, with an `order_late` signal."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import select

from andon.base.listing import fold
from andon.base.mail import is_address
from andon.base.messages import Message, spell
from andon.desks.sales import messages, profile, templates
from andon.desks.sales.leads import opt_outs, rows
from andon.desks.sales.records import DESK, ORDER_LATE, SAMPLE_SALES, Lead, Stage
from andon.desks.sales.schema import leads
from andon.desks.sales.sending.drafts import NOTICE_KEY, TELL_CUSTOMER, Drafts, Purpose, Recipient
from andon.desks.sales.workflows.runs import AGENTS, INBOUND
from andon.desks.sales.workflows.wording import Wording
from andon.ledger import lifecycle, proposal_rows, proposals, schema, signals
from andon.ledger.context import Context
from andon.ledger.messages import CAUSE_GONE
from andon.ledger.records import SAMPLE, Draft, Json, Risk, Sighting, Signal, Status
from andon.ledger.transaction import Transaction
from andon.store.database import batches

NO_CONTACT = "no_contact"
_LEGAL_FORM = re.compile(r"( (ltd|limited|inc|llc|corp|co|plc|gmbh|ag|kg|bv|nv|sa|sas|srl|spa|ab|oy|pte|pty|jsc))+$")
_NAMES = ("company", "reference", "email", "name")
_LINES_NAMED = 20


class _Contact(NamedTuple):
    lead: Lead | None
    why: Message  # this lead, or none


def draft_notices(context: Context) -> None:
    """Contacts are searched for before the store is locked."""
    with context.read() as tx:
        late = _untold(tx)
        if not (late or signals.open_of_kind(tx, NO_CONTACT) or _unsent(tx)):
            return
        customers = set(map(_customer, late))
        sandboxes = {sandbox for sandbox, _ in customers}
        contacts = {
            (sandbox, name): _contact(tx, name, known)
            for sandbox in sandboxes
            for name, known in _leads_of(tx, sandbox, [name for own, name in customers if own == sandbox]).items()
        }
    with context.write() as tx:
        if _untold(tx) != late:
            return  # the next run sees what changed
        drafts = [draft for sandbox in sandboxes for draft in _drafts(tx, sandbox, late, contacts)]
        wanted = {draft.signal_id for draft in drafts}
        signals.resolve(tx, [each.id for each in signals.open_of_kind(tx, NO_CONTACT) if each.id not in wanted])
        for unsent in proposal_rows.where(tx, schema.proposals.c.id.in_(_unsent(tx))):
            if unsent.signal_id not in wanted:
                lifecycle.withdraw(tx, unsent, CAUSE_GONE())
        proposals.propose(tx, drafts)


def _unsent(tx: Transaction) -> list[str]:
    """Resolving a signal withdraws only what is pending."""
    columns = schema.proposals.c
    approved = columns.status.in_([Status.APPROVED.value, Status.FAILED.value])
    return list(tx.db.scalars(select(columns.id).where(approved, columns.key.startswith(NOTICE_KEY))))


def _untold(tx: Transaction) -> list[Signal]:
    """The late orders whose notice has not been sent or rejected."""
    late, columns = {_key(each): each for each in signals.open_of_kind(tx, ORDER_LATE)}, schema.proposals.c
    for batch in batches(list(late)):
        held = select(columns.key, columns.status).where(columns.key.in_(batch), columns.holds_key)
        for key, status in tx.db.execute(held).all():
            if status in (Status.EXECUTED, Status.REJECTED):
                del late[key]
    return list(late.values())


def _customer(signal: Signal) -> tuple[str, str]:
    """The sandbox of the leads that go with the order, and its customer."""
    return SAMPLE_SALES if signal.sandbox.startswith(SAMPLE) else signal.sandbox, signal.details["customer"]


def _drafts(
    tx: Transaction, sandbox: str, late: Sequence[Signal], contacts: Mapping[tuple[str, str], _Contact]
) -> Iterable[Draft]:
    wording = Wording(templates.read(tx, templates.LATE_ORDER, sandbox), profile.read(tx, sandbox))
    make = Drafts(tx, AGENTS[INBOUND], sandbox)
    for signal in (each for each in late if _customer(each)[0] == sandbox):
        order = signal.details
        lead, why = contacts[_customer(signal)] if order["ships"] else _Contact(None, messages.NO_DATE_TO_GIVE())
        if lead is None:
            yield _by_hand(tx, sandbox, signal, why)
            continue
        subject, body = wording.letter(lead, _facts(order))
        evidence = [why, *[messages.RESTS_ON_PLAN()] * order["plan_undecided"]]
        to = Recipient(lead.id, lead.label, lead.email or "")
        draft = make.mail(_key(signal), to, subject, body, Purpose.NOTICE, evidence=evidence, signal_id=signal.id)
        yield replace(draft, title=messages.TELL(customer=order["customer"], order=order["order"]))


def _key(signal: Signal) -> str:
    """The signal's own key stands for one order and one day."""
    return NOTICE_KEY + sha256(f"{signal.sandbox}:{signal.key}".encode()).hexdigest()[:24]


def _by_hand(tx: Transaction, sandbox: str, cause: Signal, why: Message) -> Draft:
    """It has the mail's key, so a customer who was told by hand gets no mail when a contact turns up."""
    sighting = Sighting(desk=DESK, kind=NO_CONTACT, key=_key(cause), title=why, caused_by=cause.id, sandbox=sandbox)
    return Draft(
        desk=DESK,
        kind=TELL_CUSTOMER,
        key=_key(cause),
        title=messages.TELL_BY_HAND(order=cause.details["order"]),
        payload={name: cause.details[name] for name in ("order", "customer")},
        risk=Risk.MEDIUM,
        signal_id=signals.raise_signals(tx, [sighting])[0].signal.id,
        sandbox=sandbox,
    )


def _contact(tx: Transaction, customer: str, known: Sequence[Lead]) -> _Contact:
    """Of several people at the customer: one whose status says customer, then the one last in touch."""
    if not customer.strip():
        return _Contact(None, messages.NO_CUSTOMER())
    reachable = [
        lead
        for lead in known
        if is_address(lead.email or "")
        and not (lead.bounced or lead.opted_out or opt_outs.is_opted_out(tx, lead.email or "", lead.sandbox))
    ]
    if not reachable:
        return _Contact(None, (messages.CONTACT_UNREACHABLE if known else messages.NO_CONTACT)(customer=customer))
    best = max(reachable, key=lambda lead: (lead.stage == Stage.WON, _last_in_touch(lead)))
    return _Contact(best, messages.CONTACT(name=best.label, customer=customer, count=len(reachable)))


def _leads_of(tx: Transaction, sandbox: str, customers: Collection[str]) -> dict[str, list[Lead]]:
    """By the company, the user's own id, the address or the name. A legal form may be missing, but may not differ."""
    wanted = {_bare(_plain(customer)) for customer in customers} - {""}
    found: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for id, *cells in tx.db.execute(select(*leads.c[("id", *_NAMES)]).where(leads.c.sandbox == sandbox)):
        for field, name in zip(_NAMES, map(_plain, cells), strict=True):
            if (bare := _bare(name)) in wanted:
                found[field, bare][name].append(id)

    def ids_of(name: str) -> list[str]:
        bare = _bare(name)
        alike = [ids for firm, ids in found["company", bare].items() if bare in (name, firm)]
        same = (ids for field in _NAMES if (ids := found[field, bare].get(name)))
        return next(same, alike[0] if len(alike) == 1 else [])

    return {customer: list(rows.by_id(tx, ids_of(_plain(customer))).values()) for customer in customers}


def _bare(name: str) -> str:
    return _LEGAL_FORM.sub("", name)


def _plain(name: str | None) -> str:
    return " ".join(re.findall(r"\w+", fold(name or "").replace(".", "")))


def _last_in_touch(lead: Lead) -> float:
    return max((each.timestamp() for each in (lead.last_contact, lead.last_reply) if each), default=0)


def _facts(order: Json) -> dict[str, str]:
    """Nothing of why it is late. A time is given only for an order that still ships on its day."""
    due, ships = (datetime.fromisoformat(order[name]) for name in ("due", "ships"))
    new_date = _day(ships)
    if new_date == _day(due):
        new_date += f", later than the {due:%H:%M} that we promised"
    lines = list(map(_line, order["lines"]))
    items = "\n".join([*lines[:_LINES_NAMED], *["- and further lines"] * (len(lines) > _LINES_NAMED)])
    return {"order": order["order"][:100], "items": items, "due": _day(due), "new_date": new_date}


def _line(line: Json) -> str:
    unit = "x" if line["uom"] in ("", "each") else line["uom"]
    return f"- {spell(line['quantity'])} {unit} {line['name'] or line['item']}"[:200]


def _day(moment: datetime) -> str:
    day = (moment - timedelta(seconds=1)).date()  # midnight belongs to the day that it ends
    return f"{day:%A} {day.day} {day:%B %Y}"
