"""One transaction on the store: who acts, when, and the audit entries that commit with the change."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from sqlalchemy import Column, Connection, select

from andon.base.logs import log
from andon.base.operations import Face
from andon.ledger import audit, workspace
from andon.ledger.records import REAL, Json
from andon.store.prepared import Lookup

if TYPE_CHECKING:
    from andon.ledger.context import Context

# Actors that are not enrolled people.
AGENT = "agent"
WORKER = "worker"
UNNAMED = "unnamed"


class Transaction:
    def __init__(self, context: Context, db: Connection, *, writing: bool) -> None:
        self.context = context
        self.db = db
        self.writing = writing
        self.now = context.clock()
        self._events: list[audit.Event] = []
        self._sealed: list[audit.Event] = []
        if writing:
            workspace.refuse_if_moved(db)

    @property
    def actor(self) -> str:
        if known := self.context.token_id or self.context.person_id:
            return known
        if self.context.unattended:
            return WORKER
        return AGENT if self.context.caller.face in (Face.HERMES, Face.MCP, Face.CONNECTOR) else UNNAMED

    def audit(
        self, event: str, about: str, details: Json | None = None, *, subject: str | None = None, sandbox: str = REAL
    ) -> None:
        """`about` is an id. Free text and personal data go in `details`, which erasing `subject` removes."""
        if not self.writing:
            raise RuntimeError("A read cannot be audited")
        self._events.append(audit.Event(event, about, details, subject, sandbox))

    def seal(self) -> None:
        """Chains the entries so far to the audit trail."""
        if self._events:
            audit.append(self.db, self._events, self.now, self.actor, self.context.caller.face)
            self._sealed += self._events
            self._events = []

    def log_entries(self) -> None:
        """Once they are committed."""
        actor, face = self.actor, self.context.caller.face
        for each in self._sealed:
            log(each.name, about=each.about, actor=actor, face=face, simulated=each.sandbox != REAL)

    def new_id(self, prefix: str, column: Column[str]) -> str:
        return self.new_ids(prefix, column, 1)[0]

    def new_ids(self, prefix: str, column: Column[str], count: int) -> list[str]:
        """Ids that are short enough to type do collide in a large store, so each is checked against `column`."""
        fresh: dict[str, None] = {}
        while missing := count - len(fresh):
            drawn = [f"{prefix}-{self.context.new_id()}" for _ in range(missing)]
            taken = {id for (id,) in _taken(column).rows(self.db, drawn)}
            fresh.update((id, None) for id in drawn if id not in taken)
        return list(fresh)


@cache
def _taken(column: Column[str]) -> Lookup:
    return Lookup(select(column), column)
