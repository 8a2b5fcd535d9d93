"""Drives the real ledger through a history that one seed decides."""

import json
import sqlite3
from collections import Counter
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random
from zipfile import ZipFile

from andon.ledger import decisions, execution, proposals, requests, reservations, worker
from andon.ledger.context import random_id
from andon.ledger.keeping.backing_up import back_up
from andon.ledger.keeping.restoring import restore
from andon.ledger.operations.records import audit
from andon.store.database import StoreError
from tests.ledger import workshop
from tests.proof.far_side import FarSide
from tests.proof.model import IN_DOUBT, WAITING, Letter, Model, promise
from tests.proof.scheduling import Process, Scheduler, SteppedStore

_JUMPS = [timedelta(seconds=s) for s in (45, 45, 90, 90, 600, -30, -600)]
_WILD_JUMP = timedelta(days=400)
_MOST_PROCESSES = 8


class Simulation:
    def __init__(self, folder, seed, query):
        self.folder, self.random = folder, Random(seed)
        self.now, self.error_of_clock = datetime(2026, 11, 16, 8, tzinfo=UTC), timedelta()
        self.shop = workshop.Workshop(folder, lambda: self.now)
        self.shop.kind.changed = _use_stamps
        self.shop.context.new_id = partial(random_id, self.random.randbytes)
        self.scheduler = Scheduler(self.random, lambda process, step: self.fault(process, step))
        self.far_side = self.shop.post = FarSide(self.scheduler, self.random, unique_keys=seed % 2 == 1)
        self.model = self.far_side.watcher = Model(query, self.far_side, self.shop.kind)
        self.store = SteppedStore(self.shop.context.store, self.scheduler, self._committed)
        self.backups, self.counts = [], Counter()

    def run(self, actions, *, restores=2):
        """Goes on until the far side has been sent so many actions."""
        steps = {self.propose: 12, self.approve: 13, self.execute: 9, self.request: 5, self.work: 3, self.reconcile: 2}
        steps |= {self.reject: 1, self.resolve: 3, self.jump: 2, self.change_facts: 0.5}
        keeping = [self.back_up, self.restore] * restores
        due = list(zip(sorted(self.random.sample(range(actions), len(keeping))), keeping, strict=True))
        while len(self.far_side.effects) < actions:
            if due and due[0][0] <= len(self.far_side.effects):
                due.pop(0)[1]()
            elif len(self.scheduler.running) < _MOST_PROCESSES:
                self.random.choices(list(steps), list(steps.values()))[0]()
            for _ in range(self.random.randrange(12)):
                self.scheduler.advance()
                self.now += timedelta(milliseconds=20)
            self.far_side.catch_up()
        self.come_to_rest()

    def fault(self, process, step):
        luck = self.random.random() * (3 if step == "before a transaction" else 1) if self.far_side.troubled else 1
        fault = "kill" if luck < 0.015 else "fail" if luck < 0.03 else "stall" if luck < 0.05 else None
        self.counts.update([f"{fault} {step}"] if fault else [])
        return fault

    def come_to_rest(self):
        self.far_side.troubled = False
        self.scheduler.drain()
        self.far_side.catch_up()
        self.now += timedelta(days=3) - self.error_of_clock
        for step in (self.work, self.reconcile, self.reconcile):
            step()
            self.scheduler.drain()
            for key in [key for key, status in self.model.books.actions.items() if status == "uncertain"]:
                self.resolve(key)
        self.model.check_at_rest()
        trail = audit(self.shop.context, verify=True, limit=1)
        promise(trail.intact, "unaudited", trail.problem)

    def start(self, job, work, *about, alone=False, expected=None, told=lambda result: ()):
        """`expected` is whether it should be accepted. `told` gives the audit entries that its answer vouches for."""
        skew = timedelta(seconds=0 if alone else self.random.choice([0, 0, 0, -20, 20]))
        context = self.shop.context.for_caller(self.shop.context.caller)
        context.store, context.clock = self.store, lambda: self.now + skew
        restores = self.counts["restore"]

        def ended(process):
            if process.killed or (process.error and process.error.code == StoreError.code):
                return
            promise(expected in (None, process.error is None), "wrong answer", (job, about, process.error))
            for event, id in told(process.result) if not process.error and restores == self.counts["restore"] else ():
                self.model.acknowledge(event, id)

        self.scheduler.start(Process(job, about, skew, alone), partial(work, context), ended)

    def pick(self, *likely):
        """Mostly one on which the step can work, and sometimes any."""
        fitting = [id for status in likely for id in self.model.open[status]]
        among = fitting if self.random.random() < 0.9 else list(self.model.books.proposals)
        return [self.random.choice(among)] if among else []

    def propose(self, letter=None):
        choose, known = self.random.choice, len(self.model.letters)
        letter = letter or Letter(
            key=str(known if self.random.random() < 0.85 else known - self.random.randrange(6)),
            to=tuple(f"{self.random.randrange(40)}@example.com" for _ in range(choose([1, 1, 2, 3, 4]))),
            stamps=choose([0, 0, 0, 0, 1, 4]),
            expires_at=self.now + timedelta(seconds=choose([100, 5000, 5000, 10**8])),
        )
        draft = workshop.letter(letter.key, letter.to, stamps=letter.stamps, expires_at=letter.expires_at)
        is_new = self.model.would_create(letter, self.now)

        def work(context):
            with context.write() as tx:
                return proposals.propose(tx, [draft])[0]

        def told(made):
            promise(made.created == is_new, "wrong answer", letter)
            promise(made.proposal.id in self.model.books.proposals, "lost", made.proposal.id)
            return [("proposal.created", made.proposal.id)]

        self.start("propose", work, letter, alone=True, expected=True, told=told)

    def approve(self):
        for id in self.pick("pending"):
            # Told that it may have been sent since the backup, a person waits until the far side would show that.
            if not any(self.far_side.may_have(key) and not self.far_side.shows(key) for key in self.model.keys(id)):
                work, expected = partial(decisions.approve, ids=[id]), self.model.would_approve(id, self.now)
                told = [("proposal.approved", id)]
                self.start("approve", work, id, alone=True, expected=expected, told=lambda _, told=told: told)

    def reject(self):
        for id in self.pick(*WAITING, *IN_DOUBT):
            work = partial(decisions.reject, ids=[id], reason="No")
            self.start("reject", work, id, alone=True, expected=self.model.would_reject(id), told=self._settled)

    def execute(self):
        ids = self._ask_for()
        self.start("execute", partial(execution.execute, ids=ids), *ids, told=self._settled)

    def request(self):
        def told(found):
            return [("proposal.execution_requested", each.id) for each in found if each.status != "executed"]

        ids = self._ask_for()
        self.start("request", partial(requests.leave, ids=ids), *ids, told=told)

    def work(self):
        self.start("work", lambda context: (requests.carry_out(context), worker.expire(context)))

    def reconcile(self):
        self.start("reconcile", execution.reconcile, told=self._settled)

    def resolve(self, key=None):
        """A person finds out the truth, and says nothing while a request may still arrive."""
        keys = [key] if key else [each for id in self.pick(*IN_DOUBT) for each in self.model.keys(id)]
        for key in keys:
            if self.model.books.actions.get(key) in IN_DOUBT and not self.far_side.awaits(key):
                work = partial(execution.resolve, id=key, happened=key in self.far_side.effects)
                expected = self.model.books.actions[key] == "uncertain" or None
                self.start("resolve", work, key, alone=True, expected=expected, told=lambda it: self._settled([it]))

    def jump(self):
        if self.error_of_clock:
            jump, self.error_of_clock = -self.error_of_clock, timedelta()
        elif self.random.random() < 0.08:
            jump = self.error_of_clock = _WILD_JUMP * self.random.choice([1, -1])
        else:
            jump = self.random.choice(_JUMPS)
        self.now += jump
        self.counts["clock forward" if jump > timedelta() else "clock back"] += 1

    def change_facts(self):
        self.shop.kind.stale = {self.model.letters[id].key for _ in range(2) for id in self.pick(*WAITING)}
        self.shop.kind.opted_out = {f"{self.random.randrange(40)}@example.com"}

    def back_up(self):
        file, books = self.folder.parent / f"backup-{self.scheduler.turn}.zip", self.model.backed_up()
        self.model.check()
        self.start("back up", partial(back_up, file=file), alone=True, expected=True)
        self.backups += [(file, books)] * file.exists()

    def restore(self):
        """While other processes are part way through their work."""
        if self.backups:
            file, books = self.random.choice(self.backups[-2:])
            self.start("restore", partial(restore, file=file), books, expected=True)

    def _ask_for(self):
        ids = [id for _ in range(self.random.choice([1, 1, 3])) for id in self.pick("approved", "failed", "executing")]
        self.model.asked.update(ids)
        return ids

    def _settled(self, found):
        return [(f"proposal.{each.status}", each.id) for each in found if each.status != "pending"]

    def _committed(self, process):
        if process.job != "restore":
            return self.model.committed(process, self.now + process.skew)
        kept = {_entries_in(file) for file in self.folder.glob("before-restore-*.zip")}
        promise(self.model.books.entries in {0, *kept}, "lost", "what the restore replaced")
        self.counts["restore"] += 1
        return self.model.restored(*process.about)


def _use_stamps(tx, proposal):
    if proposal.status == "executed" and proposal.payload:
        reservations.consume(tx, proposal)


def _entries_in(backup):
    with ZipFile(backup) as archive:
        return json.loads(archive.read("manifest.json"))["audit_entries"]


@contextmanager
def simulation(folder, seed, postgres_url=None):
    """The environment must name the same PostgreSQL database, if any."""
    folder.mkdir(parents=True, exist_ok=True)
    if postgres_url:
        import psycopg

        db = psycopg.connect(postgres_url, autocommit=True)
    else:
        db = sqlite3.connect(folder / "andon.db")
    with closing(db):
        made = Simulation(folder, seed, lambda sql: db.execute(sql).fetchall())
        with made.shop.context:
            try:
                yield made
            except BaseException as error:
                error.add_note(f"Seed {seed}, turn {made.scheduler.turn}")
                raise
            finally:
                made.scheduler.kill_all()
