"""Random histories, against a model that predicts the ledger's answers and watches the far side."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

import pytest

from andon.base.errors import ConflictError
from andon.ledger import decisions, execution, reservations, worker
from andon.ledger.context import random_id
from andon.ledger.operations.deciding import inbox
from andon.ledger.operations.records import audit
from tests.ledger import workshop
from tests.ledger.workshop import Post, letter

LEASE = timedelta(seconds=60)
WAITING = ("pending", "approved", "failed")
KEY_IS_FREE = ("superseded", "expired", "stale")
# How a send goes: the status that it leaves, and whether the far side has it.
SENDS = {
    Post.deliver: ("executed", True),
    workshop.refuses: ("failed", False),
    workshop.times_out_before: ("uncertain", False),
    workshop.times_out_after: ("uncertain", True),
    workshop.dies_before: ("executing", False),
    workshop.dies_after: ("executing", True),
}


@dataclass
class Expected:
    key: str
    stamps: int
    expires_at: datetime
    status: str = "pending"
    delivered: bool = False
    claimed_at: datetime | None = None


class Model:
    def __init__(self, shop, clock, random):
        self.shop, self.context, self.clock, self.random = shop, shop.context, clock, random
        self.all = {}

    def held(self):
        return sum(p.stamps for p in self.all.values() if p.status not in ("pending", "rejected", *KEY_IS_FREE))

    def pick(self, *likely):
        """Mostly one on which the step can work, and sometimes any."""
        fitting = [id for id, p in self.all.items() if p.status in likely]
        id = self.random.choice(fitting if fitting and self.random.random() < 0.85 else list(self.all))
        return id, self.all[id]

    def attempt(self, allowed, step, *arguments, **options):
        try:
            step(self.context, *arguments, **options)
        except ConflictError:
            assert not allowed
        except SystemExit:
            assert allowed
        else:
            assert allowed

    def lapse(self, p):
        if p.status == "executing" and self.clock() >= p.claimed_at + LEASE:
            p.status = "uncertain"

    def propose(self):
        key, stamps = str(self.random.randrange(len(self.all) * 2 + 2)), self.random.choice([0, 0, 0, 0, 1, 4])
        expires_at = self.clock() + timedelta(seconds=self.random.choice([100, 10_000]))
        holder = next((p for p in self.all.values() if p.key == key and p.status not in KEY_IS_FREE), None)
        made = self.shop.offer(letter(key, stamps=stamps, expires_at=expires_at))
        assert made.created == (holder is None or (holder.status == "pending" and holder.stamps != stamps))
        if made.created:
            if holder:
                holder.status = "superseded"
            self.all[made.proposal.id] = Expected(key, stamps, expires_at)

    def approve(self):
        id, p = self.pick("pending")
        if p.status == "pending" and p.key in self.shop.kind.stale:
            p.status = "stale"
        elif p.status == "pending" and self.held() + p.stamps <= 10:
            p.status = "approved"
        self.attempt(p.status in ("approved", "failed"), decisions.approve, [id])

    def reject(self):
        id, p = self.pick(*WAITING, "uncertain")
        p.status = "rejected" if p.status in WAITING else p.status
        self.attempt(p.status == "rejected", decisions.reject, [id], "No")

    def execute(self):
        id, p = self.pick("approved", "failed", "executing")
        send = self.random.choice(list(SENDS))
        self.shop.post.script = [send]
        self.lapse(p)
        if p.status in ("approved", "failed") and p.key in self.shop.kind.stale:
            p.status = "stale"
        elif p.status in ("approved", "failed"):
            (p.status, p.delivered), p.claimed_at = SENDS[send], self.clock()
        self.attempt(p.status not in ("pending", "rejected", *KEY_IS_FREE), execution.execute, [id])

    def reconcile(self):
        self.shop.post.lookups_lag = self.random.random() < 0.5
        execution.reconcile(self.context)
        for p in self.all.values():
            self.lapse(p)
            if p.status in ("executing", "uncertain") and p.delivered and not self.shop.post.lookups_lag:
                p.status = "executed"

    def resolve(self):
        id, p = self.pick("uncertain", "executing")
        self.lapse(p)
        self.attempt(p.status == "uncertain", execution.resolve, id, happened=p.delivered)
        if p.status == "uncertain":
            p.status = "executed" if p.delivered else "failed"

    def wait(self):
        self.clock.advance(seconds=45)
        self.shop.kind.stale = {p.key for p in self.all.values() if self.random.random() < 0.15}

    def check(self):
        worker.expire(self.context)
        for p in self.all.values():
            if p.status in WAITING and p.expires_at <= self.clock():
                p.status = "expired"
        listed = inbox(self.context, status="all", limit=1000).items
        assert {item.id: item.status for item in listed} == {id: p.status for id, p in self.all.items()}
        assert Counter(self.shop.post.sent_keys()) == {f"{id}-1": 1 for id, p in self.all.items() if p.delivered}
        with self.context.read() as tx:
            assert sum(each.quantity for each in reservations.held(tx, "")) == self.held() <= 10


@pytest.mark.parametrize("seed", range(3))
def test_no_effect_is_unapproved_repeated_or_unaudited(shop, clock, seed):
    random = Random(seed)
    shop.context.new_id = lambda: random_id(random.randbytes)
    model = Model(shop, clock, random)
    model.propose()
    steps = [model.propose, model.approve, model.execute] * 3 + [
        model.reject,
        model.reconcile,
        model.resolve,
        model.wait,
    ]
    for _ in range(120):
        random.choice(steps)()
        model.check()
    trail = audit(shop.context, verify=True)
    order = {(entry.event, entry.about): entry.seq for entry in trail.items}
    assert trail.intact
    assert shop.post.sent_keys()
    for key in shop.post.sent_keys():
        assert order["proposal.approved", key.removesuffix("-1")] < order["action.executing", key]
