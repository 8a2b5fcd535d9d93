"""The event stream. Actions are read from the audit trail, so they are told wherever they were approved."""

import threading
from collections import deque
from collections.abc import AsyncIterator, Callable
from datetime import datetime
from time import monotonic
from uuid import uuid4

import anyio
from sqlalchemy import select
from starlette.concurrency import run_in_threadpool

from andon.base.encoding import to_json
from andon.base.operations import Caller, Face
from andon.desks.fleet.loop.routes import FLEET
from andon.faces.minder.replies import MODULE, Json
from andon.faces.minder.tools import ACTIONS, arguments_of
from andon.ledger import actions, audit, execution
from andon.ledger.context import Context
from andon.ledger.records import REAL
from andon.ledger.schema import audit_entries

TYPES = {
    "recommendation.created": ("The loop has run on a snapshot.", ("execution_id", "summary")),
    "action.invoked": ("An approved action is being sent.", ("tool", "risk", "arguments")),
    "action.completed": ("The action is known to have happened.", ("tool", "success", "risk", "reversible", "error")),
    "action.failed": ("It did not happen, or may not have.", ("tool", "success", "risk", "reversible", "error")),
}
PING_SECONDS: float = 15
_POLL_SECONDS = 0.5
_KEPT = 200
_FROM_AUDIT = {
    "action.executing": "action.invoked",
    "action.executed": "action.completed",
    "action.failed": "action.failed",
    "action.uncertain": "action.failed",
}


class Events:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._announced: deque[tuple[int, Json]] = deque(maxlen=_KEPT)
        self._count = 0
        self._lock = threading.Lock()
        self.stopping: Callable[[], bool] = lambda: False

    def announce(self, type: str, payload: Json, agent: str | None, session: str | None) -> None:
        with self._lock:
            self._count += 1
            self._announced.append((self._count, _event(type, self._context.clock(), payload, "agent", agent, session)))

    async def stream(self) -> AsyncIterator[str]:
        """From now on: nothing is replayed."""
        told, (seen, _) = self._count, await run_in_threadpool(self._actions, None)
        yield ": ok\n\n"
        quiet_since = monotonic()
        while not self.stopping():
            await anyio.sleep(_POLL_SECONDS)
            seen, done = await run_in_threadpool(self._actions, seen)
            with self._lock:
                new, told = [event for number, event in self._announced if number > told], self._count
            if new or done or monotonic() - quiet_since >= PING_SECONDS:
                yield "".join(map(data, new + done)) or ": ping\n\n"
                quiet_since = monotonic()

    def _actions(self, after: int | None) -> tuple[int, list[Json]]:
        rows, found = audit_entries.c, []
        with self._context.for_caller(Caller(Face.CONNECTOR)).read() as tx:
            head, _hash = audit.head(tx.db) or (0, "")
            wanted = rows.seq > (head if after is None else after), rows.event.in_(list(_FROM_AUDIT))
            for entry in tx.db.execute(select(audit_entries).where(*wanted).order_by(rows.seq)).all():
                proposal = execution.owner(tx, entry.about)
                if proposal.desk != FLEET or not proposal.payload:
                    continue
                if entry.event == "action.uncertain" and "path" not in proposal.effects[0].payload:
                    continue  # a work instruction, which waits to be confirmed
                type, tool = _FROM_AUDIT[entry.event], ACTIONS.get(proposal.payload["kind"])
                known = {
                    "tool": tool.operation.name if tool else proposal.payload["kind"],
                    "risk": "high",
                    "arguments": arguments_of(proposal),
                    "success": type == "action.completed",
                    "reversible": bool(tool and tool.undo),
                    "error": actions.of(tx, proposal)[0].note or entry.event if type == "action.failed" else None,
                }
                ours = {"proposal_id": proposal.id, "simulated": proposal.sandbox != REAL}
                payload = {name: known[name] for name in TYPES[type][1]} | ours
                found.append(_event(type, entry.at, payload, "human", None, None))
        return head, found


def data(event: Json) -> str:
    return f"data: {to_json(event)}\n\n"


def _event(type: str, at: datetime, payload: Json, kind: str, agent: str | None, session: str | None) -> Json:
    return {
        "event_id": uuid4().hex,
        "type": type,
        "module": MODULE,
        "ts": at,
        "source": "agent" if kind == "agent" else "module",
        "session_id": session,
        "payload": payload,
        "actor": {"kind": kind, "agent_id": agent, "on_behalf_of": None},
    }
