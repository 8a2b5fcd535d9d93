"""Three processes propose, approve and execute on one store, and are killed at random instants."""

import os
import signal
import time
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from itertools import count
from random import Random

from andon.base.errors import ConflictError
from andon.ledger import decisions, execution, requests
from andon.ledger.context import system_clock
from andon.ledger.operations.records import audit
from tests.ledger.test_processes import PROCESSES
from tests.ledger.workshop import Workshop
from tests.proof import verdict

_AT_ONCE = 3


def _work(folder, environment, seed, started):
    os.environ.clear()
    os.environ.update(environment)
    shop, random = Workshop(folder), Random(seed)
    told = os.open(folder.parent / "told", os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def send(action):
        time.sleep(random.random() / 25)
        answer = shop.post.deliver(action)
        time.sleep(random.random() / 25)
        return answer

    shop.post.send = send
    for number in count():
        id = shop.propose(f"{seed}.{number}", ["ann@example.com", "bob@example.com"])
        os.write(told, f"proposal.created {id}\n".encode())
        decisions.approve(shop.context, [id])
        os.write(told, f"proposal.approved {id}\n".encode())
        requests.leave(shop.context, [id])
        os.write(told, f"proposal.execution_requested {id}\n".encode())
        started.value = True
        with suppress(ConflictError):
            random.choice([requests.carry_out, requests.carry_out, execution.reconcile])(shop.context)


def kill_workers(folder, kills, seed=0):
    """Gives the number of each event in the audit trail."""
    random, running = Random(seed), []
    shop = Workshop(folder, lambda: system_clock() + timedelta(minutes=5))

    def start(number):
        # With no lock, which a killed process could take with it.
        started = PROCESSES.RawValue("b", False)
        child = PROCESSES.Process(target=_work, args=(folder, dict(os.environ), number, started), daemon=True)
        child.start()
        running.append((child, started))

    with shop.context:
        shop.approved("first")
        try:
            for number in range(kills + _AT_ONCE - 1):
                if number < kills:
                    start(number)
                if number >= _AT_ONCE - 1:
                    _kill(*running[0], after=random.random() / 4)
                    running.pop(0)
        finally:
            for child, _ in running:
                child.kill()
        verdict.settle(shop)
        verdict.check(shop, [tuple(line.split()) for line in (folder.parent / "told").read_text().splitlines()])
        return Counter(entry.event for entry in audit(shop.context, limit=10**9).items)


def _kill(child, started, after):
    while child.is_alive() and not started.value:
        time.sleep(0.005)
    time.sleep(after)
    child.kill()
    child.join()
    assert child.exitcode == -signal.SIGKILL
