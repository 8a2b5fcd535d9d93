"""Times the ledger on a throwaway workspace: python -m benchmarks.ledger [--rows N] [--database-url EMPTY_DATABASE]"""

import argparse
import os
import statistics
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from andon.base.messages import Phrase
from andon.base.money import Money
from andon.base.operations import Caller
from andon.ledger import decisions, execution, proposals, signals
from andon.ledger.connector import Done, Reach
from andon.ledger.context import Context
from andon.ledger.desk import Desk
from andon.ledger.kind import Kind
from andon.ledger.operations.deciding import inbox, show
from andon.ledger.operations.records import audit
from andon.ledger.records import Action, Draft, Effect, Risk, Sighting

BATCH = 20_000
REPEATS = 50
WRITE_TO = Phrase("benchmark.write_to", "Write to {lead}")


class Letter(Kind):
    name = "letter"


class Sink:
    reach, destination, unique_keys = Reach.FILE, "nowhere", False

    def send(self, action: Action) -> Done:
        return Done(action.id)

    def look_up(self, action: Action) -> None:
        return None


def draft(number: int) -> Draft:
    title = WRITE_TO(lead=f"lead {number}")
    mail = {"to": f"lead{number}@example.com", "body": "Thank you for your enquiry. " * 15}
    return Draft(
        desk="bench",
        kind="letter",
        key=f"follow-up:{number}",
        subject=f"lead-{number}",
        title=title,
        effects=[Effect(connector="sink", destination="nowhere", title=title, payload=mail)],
        cost=Money(number * 7919 % 100_000, "EUR"),
        risk=list(Risk)[number % 3],
        expires_at=datetime.now(UTC) + timedelta(days=7),
    )


def bench_context(folder: Path, caller: Caller | None = None) -> Context:
    desk = Desk(name="bench", kinds=lambda: [Letter()])
    return Context(folder, caller, desks=[desk], connectors={"sink": lambda *_: Sink()})


def report(name: str, calls: Sequence[Callable[[], object]]) -> None:
    cpu, wall = [], []
    for call in calls:
        cpu_before, wall_before = time.process_time(), time.perf_counter()
        call()
        cpu.append(time.process_time() - cpu_before)
        wall.append(time.perf_counter() - wall_before)
    print(f"{name:<42}{statistics.median(cpu) * 1000:>10.1f}{statistics.median(wall) * 1000:>10.1f}")


def measure(context: Context, rows: int) -> None:
    ids: list[str] = []

    def propose(start: int) -> None:
        with context.write() as tx:
            made = proposals.propose(tx, [draft(n) for n in range(start, min(start + BATCH, rows))])
        ids.extend(each.proposal.id for each in made if each.created)

    def raise_signals() -> None:
        seen = [Sighting(desk="bench", kind="due", key=str(n), title=WRITE_TO(lead=str(n))) for n in range(BATCH)]
        with context.write() as tx:
            signals.raise_signals(tx, seen)

    inbox(context)
    print(f"{f'Median, with {rows:,} proposals':<42}{'CPU ms':>10}{'wall ms':>10}")
    report(f"propose {BATCH:,}", [partial(propose, start) for start in range(0, rows, BATCH)])
    report("propose the same again", [partial(propose, 0)])
    report(f"raise {BATCH:,} signals", [raise_signals])
    report("first page of the inbox", [partial(inbox, context)] * 10)
    report("last page of the inbox", [partial(inbox, context, offset=rows - 50)] * 10)
    report("first page of every status", [partial(inbox, context, status="all")] * 10)
    report("approve one", [partial(decisions.approve, context, [id]) for id in ids[:REPEATS]])
    report("execute one", [partial(execution.execute, context, [id]) for id in ids[:REPEATS]])
    report("show one", [partial(show, context, id) for id in ids[:REPEATS]])
    report("approve 1,000 together", [partial(decisions.approve, context, ids[-1000:])])
    report("last 50 audit entries", [partial(audit, context, limit=50)] * 10)
    report("verify the audit trail", [partial(audit, context, verify=True, limit=1)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--database-url", default="")
    arguments = parser.parse_args()
    os.environ["ANDON_DATABASE_URL"] = arguments.database_url
    with TemporaryDirectory() as folder, bench_context(Path(folder)) as context:
        measure(context, arguments.rows)


if __name__ == "__main__":
    main()
