"""Adds a table's turns to the stored conversations. A turn that is read again is known by its content."""

from collections import Counter
from hashlib import blake2b

import polars as pl
from sqlalchemy import bindparam, select, update

from andon.desks.sales.conversations import assessing, rows
from andon.desks.sales.records import CHAT, CUSTOMER
from andon.desks.sales.schema import conversations, turns
from andon.desks.sales.sending.messages import REPLIED
from andon.desks.sales.workflows import letters
from andon.ledger import lifecycle
from andon.ledger.schema import proposals
from andon.ledger.transaction import Transaction
from andon.store.database import batches, insert_rows
from andon.store.schema import microseconds

_SET_STATUS = update(turns).where(turns.c.seq == bindparam("target"))
_SET_LEAD = update(conversations).where(conversations.c.id == bindparam("target"), conversations.c.lead_id.is_(None))


def store(tx: Transaction, frame: pl.DataFrame, sandbox: str) -> Counter[str]:
    """Gives how many rows were created, updated and unchanged."""
    ids = rows.ids_for(tx, frame["conversation"].unique(maintain_order=True).to_list(), CHAT, sandbox)
    known = {}
    for batch in batches(list(ids.values())):
        query = select(*turns.c["conversation_id", "key", "seq", "status"]).where(turns.c.conversation_id.in_(batch))
        known.update({(id, key): (seq, status) for id, key, seq, status in tx.db.execute(query)})
    said = ("conversation", "role", "text", "time")
    numbered = frame.select(*said, "status", pl.int_range(pl.len()).over(said).alias("repeat"))
    new, restated, touched, now = [], [], set(), microseconds(tx.now)
    for name, role, text, time, status, repeat in numbered.iter_rows():
        id, key = ids[name], blake2b(f"{role} {time} {repeat} {text}".encode(), digest_size=12).hexdigest()
        if (stored := known.get((id, key))) is None:
            # Today's bare date, or another zone's time, would lie ahead, and no answer could come after it.
            new.append((id, key, role, time and min(time, now), text, status))
        elif status != stored[1] and frame["status"].count():
            restated.append({"target": stored[0], "status": status})
        else:
            continue
        touched.add(id)
    insert_rows(tx.db, turns, ("conversation_id", "key", "role", "at", "text", "status"), new)
    if restated:
        tx.db.execute(_SET_STATUS, restated)
    if named := frame.select("conversation", "lead").drop_nulls().unique("conversation", keep="first").rows():
        tx.db.execute(_SET_LEAD, [{"target": ids[name], "lead_reference": lead} for name, lead in named])
    assessing.assess(tx, sorted(touched))
    rows.link_to_leads(tx, sandbox)
    _stop_mail(tx, sorted({id for id, _, role, time, *_ in new if role == CUSTOMER and time is None}), sandbox)
    return Counter(created=len(new), updated=len(restated), unchanged=len(frame) - len(new) - len(restated))


def _stop_mail(tx: Transaction, ids: list[str], sandbox: str) -> None:
    """A message without a time does not move the lead's last reply, so the check before sending would miss it."""
    for batch in batches(ids):
        theirs = proposals.c.subject.in_(select(conversations.c.lead_id).where(conversations.c.id.in_(batch)))
        held = letters.proposed_mail(tx, sandbox, theirs)
        letters.withdraw(tx, [each.id for each in held if each.status in lifecycle.WAITING], REPLIED())
