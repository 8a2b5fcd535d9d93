"""Many people at once on a large ledger: python -m benchmarks.crowd EMPTY_DATABASE_URL [--entries N] [--people N]

Each person signs in, then opens Today, a proposal, the history or the audit trail, or approves and sends a proposal.
"""

import argparse
import asyncio
import os
import random
import re
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from sqlalchemy import text

from andon.base.operations import Caller
from andon.faces.web import serving
from andon.ledger import audit, decisions, people, proposals, sessions
from andon.ledger.context import Context
from benchmarks.ledger import bench_context, draft

PASSWORD = "a benchmark's password"
PENDING = 5_000
BATCH = 5_000
MIX = {"today": 30, "proposal": 25, "history": 10, "audit": 10, "inbox": 10, "approve and send": 15}


def fill(context: Context, entries: int) -> list[str]:
    """Proposals that were made and rejected, with the last ones left pending."""
    for start in range(0, entries // 2 + PENDING, BATCH):
        with context.write() as tx:
            ids = [each.proposal.id for each in proposals.propose(tx, list(map(draft, range(start, start + BATCH))))]
        if start < entries // 2:
            decisions.reject(context, ids, "Not wanted")
    with context.write() as tx:
        tx.db.execute(text("ANALYZE"))
    return ids


def sign_in(context: Context, count: int) -> list[str]:
    people.add(context, "person 0", PASSWORD)
    admin = context.for_caller(Caller(name="person 0", password=PASSWORD))
    for number in range(1, count):
        people.add(admin, f"person {number}", PASSWORD)
    return [sessions.sign_in(context, f"person {number}", PASSWORD, "here") for number in range(count)]


async def person(
    url: str, session: str, ids: list[str], pause: float, until: float, times: dict[str, list[float]]
) -> None:
    draw = random.Random(session)
    cookies = {f"andon_session_{httpx.URL(url).port}": session}
    async with httpx.AsyncClient(base_url=url, cookies=cookies, timeout=60, verify=False, trust_env=False) as client:
        client.headers["X-Ops-CSRF"] = re.search('data-csrf="(.*?)"', (await client.get("/")).text)[1]
        await asyncio.sleep(2 + pause * draw.random())
        while time.monotonic() < until:
            (step,) = draw.choices(list(MIX), list(MIX.values()))
            started = time.monotonic()
            if step == "approve and send":
                response = await client.post("/proposals/approve", data={"ids": ids.pop(), "send": "1"})
            else:
                paths = {"today": "/", "history": "/?view=done", "audit": "/audit", "inbox": "/api/inbox"}
                response = await client.get(paths.get(step) or f"/proposals/{draw.choice(ids)}")
            times[step].append(time.monotonic() - started)
            response.raise_for_status()
            await asyncio.sleep(draw.expovariate(1 / pause) if pause else 0)


async def crowd(urls: list[str], secrets: list[str], ids: list[str], pause: float, seconds: float) -> None:
    times: dict[str, list[float]] = defaultdict(list)
    until = time.monotonic() + seconds
    await asyncio.gather(
        *(person(urls[n % len(urls)], each, ids, pause, until, times) for n, each in enumerate(secrets))
    )
    print(f"{f'With pauses of {pause:g} s':<26}{'requests':>10}{'p50 ms':>10}{'p99 ms':>10}")
    for step, taken in (*sorted(times.items()), ("all", list(chain(*times.values())))):
        cuts = statistics.quantiles(taken, n=100, method="inclusive")
        print(f"{step:<26}{len(taken):>10}{cuts[49] * 1000:>10.0f}{cuts[98] * 1000:>10.0f}")


def start_server(stack: ExitStack, folder: str) -> str:
    script = "import sys, benchmarks.crowd as crowd; crowd.serve(sys.argv[1])"
    server = stack.enter_context(
        subprocess.Popen([sys.executable, "-c", script, folder], stdout=subprocess.PIPE, text=True)
    )
    stack.callback(server.terminate)
    return re.search(r"http://\S+", server.stdout.readline())[0]


def serve(folder: str) -> None:
    with bench_context(Path(folder), Caller(warn=lambda line: print(line, flush=True))) as context:
        serving.serve(context, "127.0.0.1", 0, open_browser=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database_url")
    parser.add_argument("--entries", type=int, default=1_000_000)
    parser.add_argument("--people", type=int, default=50)
    parser.add_argument("--servers", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--pauses", type=float, nargs="+", default=[1.0, 0.0], help="mean seconds between clicks")
    arguments = parser.parse_args()
    os.environ["ANDON_DATABASE_URL"] = arguments.database_url
    with TemporaryDirectory() as folder, bench_context(Path(folder)) as context, ExitStack() as stack:
        ids = fill(context, arguments.entries)
        secrets = sign_in(context, arguments.people)
        with context.read() as tx:
            print(f"{audit.head(tx.db)[0]:,} entries, {arguments.people} people, {arguments.servers} servers")
        urls = [start_server(stack, folder) for _ in range(arguments.servers)]
        for pause in arguments.pauses:
            asyncio.run(crowd(urls, secrets, ids, pause, arguments.seconds))


if __name__ == "__main__":
    main()
