"""Reads a kept briefing."""

from datetime import datetime

from sqlalchemy import select

from andon.base.messages import Message
from andon.desks.sales.results import Briefing, Point
from andon.desks.sales.schema import runs
from andon.desks.sales.workflows.runs import BRIEFING
from andon.ledger import stories
from andon.ledger.records import REAL, Json
from andon.ledger.schema import proposals, signals
from andon.ledger.transaction import Transaction

_SECTIONS = ("priorities", "risks", "pending", "changes", "next_actions")


def read(tx: Transaction, id: str | None = None, sandbox: str = REAL) -> Briefing | None:
    """The latest, unless `id` names another."""
    chosen = runs.c.sandbox == sandbox if id is None else runs.c.id == id
    row = tx.db.execute(
        select(runs).where(runs.c.workflow == BRIEFING, chosen).order_by(runs.c.seq.desc()).limit(1)
    ).first()
    if row is None:
        return None
    content = row.content["briefing"]
    ids = [point["id"] for name in _SECTIONS for point in content[name] if point["id"]]
    queries = (select(table.c.id, table.c.title).where(table.c.id.in_(ids)) for table in (signals, proposals))
    titles = {id: Message.from_record(title) for query in queries for id, title in tx.db.execute(query)}
    return Briefing(
        id=row.id,
        at=row.at,
        since=datetime.fromisoformat(content["since"]),
        simulated=row.sandbox != REAL,
        summary=Message.from_record(content["summary"]),
        open_signals=content["open_signals"],
        pending_approvals=content["pending_approvals"],
        stories=[stories.get(tx, id, stories.BRIEFLY) for id in content.get("stories", ())],
        **{name: [_point(point, titles) for point in content[name]] for name in _SECTIONS},
    )


def _point(stored: Json, titles: dict[str, Message]) -> Point:
    text = Message.from_record(stored["text"])
    if stored["id"]:
        text = Message(text.id, {**text.values, "title": titles[stored["id"]]})
    return Point(text, stored["desk"], stored["id"], stored["simulated"])
