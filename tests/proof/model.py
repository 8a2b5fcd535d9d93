"""What the ledger promises, judged from outside. It imports none of Andon, and reads the store with plain SQL.

It is told what each process set out to do, what it was answered, and what reached the far side.
"""

from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime

STAMPS = 10
WAITING = ("pending", "approved", "failed")
IN_DOUBT = ("executing", "uncertain")
FREES_KEY = ("superseded", "expired", "stale")
_MAY_FOLLOW = {
    "approved": ("executing", "cancelled"),
    "executing": ("executed", "failed", "uncertain"),
    "uncertain": ("executed", "failed", "uncertain", "executing"),
    "failed": ("executing", "cancelled", "executed"),
    "cancelled": ("executed",),
    "executed": (),
}


class BrokenPromiseError(BaseException):
    """Not an `Exception`, which the ledger would take for the connector's."""


def promise(kept, name, about):
    if not kept:
        raise BrokenPromiseError(f"{name}: {about}")


@dataclass(frozen=True)
class Letter:
    key: str
    to: tuple
    stamps: int
    expires_at: datetime


@dataclass
class Books:
    """What the audit trail says. A backup takes a copy."""

    entries: int = 0
    proposals: dict = field(default_factory=dict)
    actions: dict = field(default_factory=dict)
    holding: set = field(default_factory=set)  # proposals that hold stamps
    requested: set = field(default_factory=set)
    doubted: set = field(default_factory=set)  # actions whose approval came back with a backup
    acknowledged: list = field(default_factory=list)  # the entries of which a caller was told


class Model:
    def __init__(self, query, far_side, desk):
        self.query, self.far_side, self.desk = query, far_side, desk
        self.books, self.letters = Books(), {}
        self.approved = set()
        self.asked = set()
        self.forgotten = set()  # keys that were sent, and of which a restored store could not know
        self.open = defaultdict(dict)  # proposals by status
        self.holders = {}

    def keys(self, id):
        return [f"{id}-{number + 1}" for number in range(len(self.letters[id].to))]

    def statuses(self, id):
        return {self.books.actions.get(key) for key in self.keys(id)}

    def would_create(self, letter, now):
        holder = self.holders.get(letter.key)
        if (status := self.books.proposals.get(holder, "stale")) in FREES_KEY:
            return True
        if status in WAITING and self.letters[holder].expires_at <= now and "executed" not in self.statuses(holder):
            return True
        return status == "pending" and (self.letters[holder].to, self.letters[holder].stamps) != (
            letter.to,
            letter.stamps,
        )

    def would_approve(self, id, now):
        letter, status = self.letters[id], self.books.proposals[id]
        if status != "pending":
            return status in ("approved", "failed")
        fits = not letter.stamps or self._held() + letter.stamps <= STAMPS
        return fits and letter.expires_at > now and letter.key not in self.desk.stale

    def would_reject(self, id):
        return self.books.proposals[id] in (*WAITING, *IN_DOUBT, "rejected") and not self.statuses(id) & {*IN_DOUBT}

    def committed(self, process, now):
        for event, about in self._new_entries():
            kind, _, status = event.partition(".")
            if kind == "action" and status in _MAY_FOLLOW:
                self._action_moved(process, about, status, now)
            elif event == "proposal.created":
                self.letters[about], self.holders[process.about[0].key] = process.about[0], about
                self._proposal_moved(about, "pending")
            elif event == "proposal.execution_requested":
                self.books.requested |= {about} if self.books.proposals[about] in WAITING else set()
            elif kind == "proposal":
                if status == "approved":
                    promise((process.job, process.about) == ("approve", (about,)), "unapproved", about)
                    self.approved.add(about)
                    self.books.actions |= dict.fromkeys(self.keys(about), "approved")
                self._proposal_moved(about, status)
            elif kind == "reservations":
                (self.books.holding.add if status == "held" else self.books.holding.discard)(about)
                promise(status != "held" or self._held() <= STAMPS, "overdrawn", about)

    def sending(self, process, key, payload):
        id, _, number = key.rpartition("-")
        promise(id in self.approved and payload == {"to": self.letters[id].to[int(number) - 1]}, "unapproved", key)
        promise(key in process.claims, "unaudited", key)
        process.claims.remove(key)

    def happened(self, key):
        promise(self.far_side.effects[key] == 1, "twice", key)

    def acknowledge(self, event, about):
        """A caller was told of it, so it must be in the store now, and stay there."""
        found = self.query(f"SELECT max(seq) FROM audit_entries WHERE about = '{about}' AND event = '{event}'")[0][0]
        promise(found or about not in self.books.proposals, "lost", f"{event} {about}")
        self.books.acknowledged += [(found, event, about)] if found else []

    def backed_up(self):
        return deepcopy(self.books)

    def restored(self, backup):
        before, self.books = self.books, deepcopy(backup)
        books = self.books
        books.requested.clear()
        for id, status in books.proposals.items():
            knew = {before.actions.get(key) for key in self.keys(id)} & {"executed", *IN_DOUBT}
            if status == "pending" and knew:
                books.actions |= dict.fromkeys(self.keys(id), "approved")
                books.holding |= {id} if self.letters[id].stamps else set()
        for key, status in books.actions.items():
            if status in ("approved", "failed", *IN_DOUBT):
                books.actions[key] = books.proposals[key.rpartition("-")[0]] = "uncertain"
                books.doubted.add(key)
        known = {key for key, status in books.actions.items() if status in ("uncertain", "executed")}
        every = (key for id in self.letters for key in self.keys(id))
        self.forgotten = {key for key in every if key not in known and self.far_side.may_have(key)}
        self._new_entries()
        self.open.clear()
        self.holders.clear()
        for id, status in books.proposals.items():
            self.open[status][id] = self.holders[self.letters[id].key] = id
        self.check()

    def check(self):
        """The store holds what the trail says, no more and no less."""
        for table in ("proposals", "actions"):
            stored, audited = set(self.query(f"SELECT id, status FROM {table}")), getattr(self.books, table).items()
            promise(stored == audited, "unaudited", sorted(stored ^ audited))
        held = {id for (id,) in self.query("SELECT proposal_id FROM reservations WHERE state = 'HELD'")}
        promise(held == self.books.holding, "lost", f"the reservations of {sorted(held ^ self.books.holding)}")
        lost = set(self.books.acknowledged).difference(self.query("SELECT seq, event, about FROM audit_entries"))
        promise(not lost, "lost", sorted(lost))

    def check_at_rest(self):
        """Once the faults have stopped, and the workers and a person have had their turn."""
        self.check()
        promise(not self.books.requested, "lost", f"the requests for {sorted(self.books.requested)}")
        for key, status in self.books.actions.items():
            promise(status not in IN_DOUBT, "stuck", key)
            promise((status == "executed") == (key in self.far_side.effects) or key in self.forgotten, "untrue", key)

    def _new_entries(self):
        found = self.query(f"SELECT event, about FROM audit_entries WHERE seq > {self.books.entries} ORDER BY seq")
        self.books.entries += len(found)
        return found

    def _held(self):
        return sum(self.letters[id].stamps for id in self.books.holding)

    def _proposal_moved(self, id, status):
        self.open[self.books.proposals.get(id)].pop(id, None)
        self.books.proposals[id], self.open[status][id] = status, id

    def _action_moved(self, process, key, status, now):
        id, before = key.rpartition("-")[0], self.books.actions[key]
        promise(status in _MAY_FOLLOW[before], "twice" if status == "executing" else "unaudited", (key, before, status))
        if status == "executing":
            self._claimed(process, id, key, now)
        elif status == "executed":
            promise(key in self.far_side.effects, "untrue", f"{key} did not happen")
            process.claims.discard(key)
        elif status == "uncertain":
            pass
        elif key not in self.forgotten:
            process.claims.discard(key)
            promise(not self.far_side.may_have(key), "untrue", f"{key} is {status}, and may have happened")
        if status == "failed":
            self.books.doubted.discard(key)
        self.books.actions[key] = status
        self.books.requested.discard(id)

    def _claimed(self, process, id, key, now):
        letter = self.letters[id]
        promise(id in self.asked, "unapproved", f"nobody asked for {key}")
        promise(key not in self.books.doubted, "unapproved", f"{key} came back with a backup")
        promise(letter.expires_at > now, "unapproved", f"{key} has expired")
        promise(letter.to[self.keys(id).index(key)] not in self.desk.opted_out, "unapproved", f"{key} is unwanted")
        untouched = self.statuses(id) <= {"approved"}
        promise(not (untouched and letter.key in self.desk.stale), "unapproved", f"{key} is stale")
        promise(self.books.actions[key] != "uncertain" or self.far_side.unique_keys, "twice", f"{key} is in doubt")
        process.claims.add(key)
