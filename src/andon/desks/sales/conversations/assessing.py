"""Works out, from their stored turns, how conversations stand and what they tell of their leads."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from sqlalchemy import Row, bindparam, select, update

from andon.desks.sales.leads import opt_outs
from andon.desks.sales.leads import rows as lead_rows
from andon.desks.sales.records import CHAT, CLOSED, CUSTOMER, MAIL, NOTICE, STAFF, Lead
from andon.desks.sales.schema import conversations, leads, turns
from andon.desks.sales.sending.drafts import UNSUBSCRIBE_LINE
from andon.ledger.transaction import Transaction
from andon.store.database import batches

if TYPE_CHECKING:
    from andon.desks.sales.review.ranking import Review

_Said = Sequence[Row[Any]]
_SET_CONVERSATION = update(conversations).where(conversations.c.id == bindparam("target"))
_SET_LEAD = update(leads).where(leads.c.id == bindparam("target"))
_OPENING = 400  # characters: past them, "unsubscribe" is a newsletter's footer
_OUR_LINE = re.compile(r"\W+".join(re.findall(r"\w+", UNSUBSCRIBE_LINE)))
_WAYS_TO_ASK = (
    r"^\W*(please )?(stop|remove)(,? please)?\W*$",
    r"(^|[.,!] )\W*(please )?(remove|delete) (me|us|my (details|data|address))(,? please)?([.!]|\W*$)",
    r"\b(no longer|do not|don['\u2019]?t) (wish|want) (to (receive|get) )?(any )?(more |further |these |your )"
    r"(e-?mails|mails?|messages)\b",
    r"\b(no longer|do not|don['\u2019]?t) (wish|want) to (be contacted|hear from you)( again| any ?more|[.!]|\W*$)",
    r"(?<!n't )(?<!not )\b(unsubscribe|opt (me |us )?out\W*$|opt (me|us) out|abmelden|h[uủ][yỷ] đăng k[yý])",
    r"\b(remove|take) (me|us|my \S+( address)?) (from|off) (your|this|the|all)( \S+)? (list|e?-?mail|database)",
    r"\bstop (e-?mailing|mailing|contacting|writing to) (me|us)\b",
    r"\bstop sending (me |us )?(these |your )?(e-?mails|mails?|messages)\b",
    r"\b(do not|don['\u2019]?t|never) (e-?mail|contact|write to) (me|us)( again| any ?more|\W*$)",
    r"\bno more e-?mails\b",
)
_ASKS_TO_STOP = re.compile("|".join(_WAYS_TO_ASK), re.IGNORECASE)


def asks_to_stop(subject: str | None, text: str) -> bool:
    """Our own line on how to unsubscribe does not count, however a reply has quoted it."""
    own = _OUR_LINE.sub("", text[: 10 * _OPENING]).strip()[:_OPENING]
    return any(map(_ASKS_TO_STOP.search, (subject or "", own.partition("\n")[0], " ".join(own.split()))))


def assess(tx: Transaction, ids: Sequence[str]) -> None:
    """For conversations whose turns, or whose lead, have changed."""
    heads: list[Row[Any]] = []
    said: dict[str, list[Row[Any]]] = defaultdict(list)
    for batch in batches(ids):
        heads += tx.db.execute(
            select(*conversations.c["id", "channel", "lead_id"]).where(conversations.c.id.in_(batch))
        )
        spoken = select(turns).where(turns.c.conversation_id.in_(batch), turns.c.role != NOTICE).order_by(turns.c.seq)
        for turn in tx.db.execute(spoken):
            said[turn.conversation_id].append(turn)
    for each in said.values():
        if all(turn.at for turn in each):
            each.sort(key=lambda turn: turn.at)
    heads = [head for head in heads if head.id in said]
    reviews = _reviews({h.id: said[h.id] for h in heads if h.channel == CHAT or said[h.id][-1].role == CUSTOMER})
    if heads:
        tx.db.execute(_SET_CONVERSATION, [_standing(head, said[head.id], reviews.get(head.id)) for head in heads])
    _tell_leads(tx, [(head, said[head.id]) for head in heads if head.lead_id])


def _reviews(said: Mapping[str, _Said]) -> dict[str, "Review"]:
    # Recording a mail that was just sent needs no review, nor the time that these imports take.
    if not said:
        return {}
    import polars as pl

    from andon.desks.sales.review.ranking import review_conversations

    rows = [(id, turn.role, turn.text, turn.status) for id, each in said.items() for turn in each]
    frame = pl.DataFrame(rows, dict.fromkeys(("conversation", "role", "text", "status"), pl.String), orient="row")
    return {review.conversation: review for review in review_conversations(frame)}


def _standing(head: Row[Any], said: _Said, review: "Review | None") -> dict[str, Any]:
    last = said[-1]
    still_open = review is not None and last.status != CLOSED
    waiting = still_open and review and review.unanswered and not asks_to_stop(last.subject, last.text)
    asked = [turn.at for turn in takewhile(lambda turn: turn.role == CUSTOMER, reversed(said)) if turn.at]
    chat = review if head.channel == CHAT else None
    return {
        "target": head.id,
        "turns": len(said),
        "last_at": _latest(*(turn.at for turn in said)),
        "waiting_since": min(asked, default=None) if waiting else None,
        "score": chat.score if chat else 0,
        "reasons": [reason.to_record() for reason in chat.reasons] if chat else [],
        "flagged": bool(chat and chat.flagged and still_open),
    }


def _tell_leads(tx: Transaction, spoken: Sequence[tuple[Row[Any], _Said]]) -> None:
    """A bot's answer is no follow-up: only staff make contact."""
    known = lead_rows.by_id(tx, (head.lead_id for head, _ in spoken))
    for head, said in spoken:
        lead = known[head.lead_id]
        theirs, ours = ([turn for turn in said if turn.role == role] for role in (CUSTOMER, STAFF))
        known[lead.id] = lead = lead._replace(
            last_reply=_latest(lead.last_reply, *(turn.at for turn in theirs)),
            last_contact=_latest(lead.last_contact, *(turn.at for turn in ours)),
            opted_out=lead.opted_out or any(asks_to_stop(turn.subject, turn.text) for turn in theirs),
        )
        if head.channel == MAIL:
            since = [turn for turn in ours if not lead.last_reply or turn.at > lead.last_reply]
            known[lead.id] = lead._replace(last_mail=_latest(*(turn.at for turn in ours)), unanswered_mails=len(since))
    if known:
        tx.db.execute(_SET_LEAD, list(map(_contact, known.values())))
    for sandbox in {lead.sandbox for lead in known.values()}:
        stopped = (lead.email for lead in known.values() if lead.opted_out and lead.email and lead.sandbox == sandbox)
        opt_outs.add(tx, stopped, sandbox)


def _contact(lead: Lead) -> dict[str, Any]:
    told = ("last_reply", "last_contact", "last_mail", "unanswered_mails", "opted_out")
    return {"target": lead.id} | {name: getattr(lead, name) for name in told}


def _latest(*times: datetime | None) -> datetime | None:
    return max(filter(None, times), default=None)
