"""Real processes through kills, a full disk and a database's crash."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path

import httpx
import pytest

from andon.ledger.context import system_clock
from tests.ledger.workshop import Post, Workshop
from tests.proof import verdict
from tests.proof.killing import kill_workers
from tests.proof.machines import Cluster, fill, small_disk

COMMANDS = {"serve": ["serve", "--port", "0"], "worker": ["worker"]}


def test_kills_at_random_instants_break_no_promise(workspace):
    assert kill_workers(workspace, kills=6)["action.executed"] > 6


class Office:
    """`andon serve` and `andon worker`. Their stderr is in the data folder, and their far side and logs are not."""

    def __init__(self, folder, far_side, cleanup):
        self.folder, self.far_side, self.told = folder, far_side, []
        self.shop = Workshop(folder, lambda: system_clock() + timedelta(minutes=5))
        self.shop.post = Post(far_side / "sent.jsonl")
        cleanup.enter_context(self.shop.context)
        self.pending = [self.shop.propose(str(number)) for number in range(9)]
        folder.mkdir(exist_ok=True)
        self.errors = [folder / f"{name}.err" for name in COMMANDS]
        self.processes = {name: cleanup.enter_context(self._started(name)) for name in COMMANDS}
        url = self.wait_for(lambda: re.search(r"http://\S+", self.errors[0].read_text()))[0]
        self.client = cleanup.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=60))
        self.client.headers["X-Ops-CSRF"] = re.search(r'csrf-token" content="(.+?)"', self.client.get("/").text)[1]

    @contextmanager
    def _started(self, name):
        places = {"ANDON_DATA_DIR": self.folder, "FAR_SIDE": self.far_side, "ANDON_LOG": self.far_side / f"{name}.log"}
        command = [sys.executable, "-m", "tests.proof.program", *COMMANDS[name]]
        with (
            (self.folder / f"{name}.err").open("a") as errors,
            subprocess.Popen(command, env=os.environ | places, stdout=errors, stderr=errors) as process,
        ):
            try:
                yield process
            finally:
                process.kill()

    def wait_for(self, condition):
        deadline = time.monotonic() + 90
        while not (found := condition()):
            assert [each.poll() for each in self.processes.values()] == [None, None]
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return found

    def approve(self, ids):
        reply = self.client.post("/api/proposals/approve", json={"ids": ids})
        self.told += [("proposal.approved", id) for id in ids if reply.is_success]
        return reply

    @contextmanager
    def both_sending(self):
        """Each process has had an effect, and does not hear so until the block ends."""
        ids, self.pending = self.pending[:4], self.pending[4:]
        for file in self.far_side.glob("sending-*"):
            file.unlink()
        (self.far_side / "hold").touch()
        self.approve(ids).raise_for_status()
        self.client.post("/api/proposals/execute", json={"ids": ids, "later": True}).raise_for_status()
        self.wait_for(lambda: len(list(self.far_side.glob("sending-*"))) == len(COMMANDS))
        yield
        (self.far_side / "hold").unlink()

    def outlives(self, strike, mend):
        with self.both_sending():
            strike()
        for log in self.far_side.glob("*.log"):
            self.wait_for(lambda log=log: log.read_text().count('"ledger.execute", "code": "store_unavailable"') > 1)
        refused = self.approve(self.pending[-1:])
        assert (refused.status_code, refused.json()["error"]["code"]) == (503, "store_unavailable")
        mend()
        assert self.client.get("/api/ready").json() == {"ready": True}
        self.wait_for(self._has_no_requests)
        with self.both_sending():
            pass
        self.wait_for(self._has_no_requests)
        verdict.settle(self.shop)
        verdict.check(self.shop, self.told)
        assert (len(self.shop.post.sent()), self.shop.get(self.pending[-1]).status) == (8, "pending")
        assert not any("Traceback" in each.read_text() for each in self.errors)

    def _has_no_requests(self):
        with self.shop.context.read() as tx:
            return not tx.db.exec_driver_sql("SELECT count(*) FROM execution_requests").scalar()


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.mark.sqlite
def test_serve_and_worker_outlive_sqlites_full_disk(tmp_path, cleanup):
    disk = cleanup.enter_context(small_disk(4))
    office = Office(disk, tmp_path, cleanup)

    def strike():
        with office.shop.context.write():  # or a job's commit could free its journal's room afterwards
            fill(disk, *office.errors)

    office.outlives(strike, (disk / "filler").unlink)


def test_serve_and_worker_outlive_postgresqls_full_disk(tmp_path, data_dir, cleanup, monkeypatch):
    disk = cleanup.enter_context(small_disk(64))
    cluster = cleanup.enter_context(Cluster(disk / "cluster"))
    monkeypatch.setenv("ANDON_DATABASE_URL", cluster.url)

    def strike():
        fill(disk)
        cluster.use_up_its_log()

    def mend():
        cluster.crash()
        (disk / "filler").unlink()
        cluster.start()

    Office(data_dir, tmp_path, cleanup).outlives(strike, mend)


def test_serve_and_worker_outlive_a_crash_and_restart_of_postgresql(tmp_path, data_dir, cleanup, monkeypatch):
    cluster = cleanup.enter_context(Cluster(Path(cleanup.enter_context(tempfile.TemporaryDirectory()))))
    monkeypatch.setenv("ANDON_DATABASE_URL", cluster.url)
    Office(data_dir, tmp_path, cleanup).outlives(cluster.crash, cluster.start)
