"""Recording mail, so that contact times, replies, bounces and opt-outs are those of the mailbox."""

from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import blake2b

from sqlalchemy import bindparam, select, update

from andon.desks.sales.conversations import rows
from andon.desks.sales.conversations.assessing import asks_to_stop, assess
from andon.desks.sales.leads import opt_outs
from andon.desks.sales.leads import rows as lead_rows
from andon.desks.sales.leads.rows import address_of
from andon.desks.sales.records import CUSTOMER, MAIL, NOTICE, STAFF, Lead, Mail
from andon.desks.sales.results import Recorded
from andon.desks.sales.schema import conversations, turns
from andon.desks.sales.workflows.detecting import settle
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction
from andon.store.database import batches, insert_rows
from andon.store.schema import microseconds

LONGEST_TEXT = 20_000
_COLUMNS = ("conversation_id", "key", "role", "at", "subject", "text", "message_id")


def record_mail(tx: Transaction, mails: Sequence[Mail], sandbox: str = REAL) -> Recorded:
    """A lead's mail is one conversation. A message that is known already changes nothing, and others' is not kept."""
    known = lead_rows.by_address(tx, (a for m in mails for a in (m.sender, *m.recipients, *m.bounced)), sandbox)
    parties = [(mail, *_parties(mail, known)) for mail in mails]
    ids = _threads(tx, sorted({lead.id for _, _, found in parties for lead in found}), sandbox)
    held = {
        (id, key)
        for batch in batches(list(ids.values()))
        for id, key in tx.db.execute(
            select(*turns.c["conversation_id", "key"]).where(turns.c.conversation_id.in_(batch))
        )
    }
    new, bounces, touched, counts = [], [], set(), Counter[str]()
    for mail, role, found in parties:
        key = _key(mail)
        fresh = [lead for lead in found if (ids[lead.id], key) not in held]
        counts["recorded" if fresh else "known" if found else "unmatched"] += 1
        counts["replies"] += bool(fresh) and role == CUSTOMER
        # A wrong clock at the sender must not put a reply in the future.
        at = microseconds(min(mail.at, tx.now))
        texts = [text and _storable(text) for text in (mail.subject, mail.text, mail.message_id)]
        for lead in fresh:
            held.add((ids[lead.id], key))
            touched.add(lead.id)
            new.append((ids[lead.id], key, role, at, *texts))
            bounces += [(lead.id, mail.at)] * bool(mail.bounced)
    insert_rows(tx.db, turns, _COLUMNS, new)
    stopped = opt_outs.add(tx, (mail.sender for mail, role, _ in parties if _unsubscribes(mail, role)), sandbox)
    assess(tx, [ids[lead] for lead in sorted(touched)])
    now = lead_rows.by_id(tx, (id for id, _ in bounces))
    # An address that has written since works again.
    dead = {id for id, at in bounces if (now[id].last_reply or at) <= at}
    for id in dead:
        lead_rows.change(tx, id, bounced=True)
    settle(tx, sandbox, sorted(touched))
    outcomes = (counts[name] for name in ("recorded", "known", "unmatched", "replies"))
    return Recorded(len(mails), *outcomes, bounces=len(dead), opt_outs=stopped)  # type: ignore[misc]


def _parties(mail: Mail, known: Mapping[str, Lead]) -> tuple[str, list[Lead]]:
    """The role in which it was written, and the leads that it concerns."""
    outgoing = address_of(mail.sender) not in known if mail.outgoing is None else mail.outgoing
    addresses = mail.bounced or (mail.recipients if outgoing else [mail.sender])
    role = NOTICE if mail.bounced or mail.automatic else STAFF if outgoing else CUSTOMER
    return role, [known[address] for address in dict.fromkeys(map(address_of, addresses)) if address in known]


def _unsubscribes(mail: Mail, role: str) -> bool:
    """A mail program's unsubscribe button may write from another address, and mark its message as automatic."""
    if role == CUSTOMER:
        return asks_to_stop(mail.subject, mail.text)
    return not (mail.outgoing or mail.bounced) and mail.subject.strip().lower().startswith("unsubscribe")


def _threads(tx: Transaction, leads: Sequence[str], sandbox: str) -> dict[str, str]:
    """The id of each lead's conversation by mail."""
    ids = rows.ids_for(tx, leads, MAIL, sandbox)
    if ids:
        link = update(conversations).where(conversations.c.id == bindparam("target"))
        tx.db.execute(link, [{"target": id, "lead_id": lead} for lead, id in ids.items()])
    return ids


def _key(mail: Mail) -> str:
    identity = (mail.message_id or "").strip("<> ") or f"{mail.at.timestamp()} {mail.subject} {mail.text}"
    return blake2b(f"{bool(mail.bounced)} {identity}".encode(errors="replace"), digest_size=12).hexdigest()


def _storable(text: str) -> str:
    return text[:LONGEST_TEXT].replace("\0", "").encode(errors="replace").decode()
