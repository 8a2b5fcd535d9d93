"""Three workers on a real Temporal development server."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import pytest
from temporalio.client import Client

from andon.faces.cli import run
from andon.ledger import requests, worker, workspace
from andon.ledger.operations.deciding import inbox
from andon.ledger.operations.records import audit
from tests.ledger.workshop import Workshop
from tests.servers import eventually, free_port, missing

BUILT = Path(__file__).parents[2] / ".venv" / "temporal" / "bin" / "temporal"

until = partial(eventually, seconds=180, pause_seconds=0.2)


@contextmanager
def running(*command):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def temporal():
    program = shutil.which("temporal") or shutil.which(os.environ.get("ANDON_TEST_TEMPORAL") or BUILT)
    if program is None:
        missing("No temporal on PATH. Run `make temporal`")
    port = free_port()
    address = f"127.0.0.1:{port}"
    with running(program, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", str(port)):
        check = [program, "operator", "namespace", "describe", "--namespace", "default", "--address", address]
        until(lambda: subprocess.run(check, capture_output=True, check=False).returncode == 0)
        yield address


async def schedules(address):
    client = await Client.connect(address)
    return {each.id async for each in await client.list_schedules()}


def test_a_worker_killed_after_sending_costs_no_effect_and_repeats_none(temporal, data_dir, postgres_url, monkeypatch):
    monkeypatch.setenv("ANDON_DATABASE_URL", postgres_url)
    monkeypatch.setenv("ANDON_LEASE_SECONDS", "4")
    shop = Workshop(data_dir)
    data_dir.mkdir(exist_ok=True)
    with shop.context, ExitStack() as stack:
        ids = [shop.approved(str(n), ["stall@example.com" if n == 7 else "ann@example.com"]) for n in range(20)]
        unasked = shop.approved("nobody asked for it to be sent")
        command = sys.executable, "-m", "tests.worker.temporal_worker", temporal
        workers = [stack.enter_context(running(*command)) for _ in range(3)]
        requests.leave(shop.context, ids)

        until((data_dir / "stalled").exists)
        os.kill(int((data_dir / "stalled").read_text()), signal.SIGKILL)
        until(lambda: inbox(shop.context, status="executed").total == 20)

        assert sorted(shop.post.sent_keys()) == sorted(f"{id}-1" for id in ids)
        assert (shop.get(unasked).status, audit(shop.context, verify=True).intact) == ("approved", True)
        with shop.context.read() as tx:
            queue = f"andon-{workspace.of(tx.db).id}"
        expected = {f"{queue}.{name}" for name in (*worker.all_jobs(shop.context), "workshop.reconcile_soon")}
        until(lambda: asyncio.run(schedules(temporal)) == expected)
        for each in workers:
            each.terminate()
        assert sorted(each.wait(60) for each in workers) == [-signal.SIGKILL, 0, 0]


def test_a_server_that_does_not_answer_is_named(capsys):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert run(["worker", "--temporal", f"127.0.0.1:{closed.getsockname()[1]}", "--json"]) == 1
    assert "temporal_unavailable" in capsys.readouterr().out
