"""Processes that take turns on one real store, and that stall, die or lose the store where a seed says."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta

from greenlet import getcurrent, greenlet

from andon.base.errors import AndonError
from andon.store.database import StoreError

STORE_STEPS = ("before a transaction", "before a commit", "after a commit")
FAR_STEPS = ("before a send", "after a send", "before a lookup", "after a lookup")


class Killed(BaseException):
    pass


@dataclass(eq=False)
class Process:
    job: str
    about: tuple = ()
    skew: timedelta = timedelta()  # of its machine's clock
    alone: bool = False  # nobody else runs until it has ended
    wakes_at: int = 0
    open_transactions: int = 0
    claims: set = field(default_factory=set)  # keys that it has claimed, and not yet sent
    killed: bool = False
    error: AndonError | None = None
    result: object = None


class Scheduler:
    """`fault(process, step)` gives "kill", "fail", "stall" or None. Writers take turns, so none stalls in a write."""

    def __init__(self, random, fault):
        self.random, self.fault = random, fault
        self.turn, self.running = 0, {}

    @property
    def current(self):
        return self.running[getcurrent()]

    def start(self, process, work, ended):
        def live():
            try:
                process.result = work()
            except AndonError as error:
                process.error = error
            except Killed:
                pass
            del self.running[getcurrent()]
            ended(process)

        thread = greenlet(live)
        self.running[thread] = process
        thread.switch()

    def advance(self):
        self.turn += 1
        if awake := [thread for thread, process in self.running.items() if process.wakes_at <= self.turn]:
            self.random.choice(awake).switch()

    def drain(self):
        while self.running:
            self.advance()

    def kill_all(self):
        for thread in [each for each in self.running if not each.dead]:
            self.running[thread].killed = True
            thread.throw(Killed)

    def step(self, name):
        process = self.current
        fault = "kill" if process.killed else self.fault(process, name)
        if fault == "kill":
            process.killed = True  # so that its handlers can do no more than a dead process's
            raise Killed
        if fault == "fail":
            raise StoreError("The connection was lost.") if name in STORE_STEPS else TimeoutError()
        if not (process.alone or process.open_transactions):
            process.wakes_at = self.turn + (self.random.randrange(30, 400) if fault == "stall" else 0)
            getcurrent().parent.switch()


class SteppedStore:
    def __init__(self, store, scheduler, committed):
        self.store, self.engine, self.scheduler, self.committed = store, store.engine, scheduler, committed

    @contextmanager
    def begin(self, *, writing):
        process = self.scheduler.current
        self.scheduler.step("before a transaction")
        process.open_transactions += 1
        try:
            with self.store.begin(writing=writing) as db:
                yield db
                if writing:
                    self.scheduler.step("before a commit")
        finally:
            process.open_transactions -= 1
        if writing:
            self.committed(process)
            self.scheduler.step("after a commit")
