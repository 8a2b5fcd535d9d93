"""A small disk and a PostgreSQL cluster of a test's own, for it to fill and to stop."""

import errno
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.conftest import connected
from tests.servers import missing


@contextmanager
def small_disk(megabytes):
    with tempfile.TemporaryDirectory(prefix="andon-disk-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=755", "tmpfs", folder]
        if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("Mounting a tmpfs needs root on Linux")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk, *files):
    """Also to the end of each file's last block, so that nothing more can be added to it."""
    assert disk.is_mount()
    for file, block in [(disk / "filler", bytes(65_536)), *((each, b"\n") for each in (disk / "filler", *files))]:
        with file.open("ab", buffering=0) as stream, pytest.raises(OSError, check=lambda e: e.errno == errno.ENOSPC):  # noqa: PT012
            while True:
                stream.write(block)


class Cluster:
    """It listens on a socket in its own folder, and on no port."""

    def __init__(self, folder):
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        if found is None:
            missing("PostgreSQL's initdb is not installed")
        self.folder, self.programs = folder, Path(found).resolve().parent
        self.user = "postgres" if os.geteuid() == 0 else None  # it will not run as root
        self.url = f"postgresql://andon@/postgres?host={folder}"
        folder.mkdir(exist_ok=True)
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "--username=andon", "--auth=trust", "--encoding=UTF8", "--wal-segsize=1", "--no-sync")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *failure):
        self.crash()

    def start(self):
        options = f"-k {self.folder} -c listen_addresses= -c shared_buffers=8MB"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def crash(self):
        with suppress(subprocess.CalledProcessError):  # it may have stopped by itself
            self._run("pg_ctl", "stop", "--mode=immediate")

    def use_up_its_log(self):
        """It writes its log into files that it made earlier, so a full disk stops it only after those."""
        import psycopg

        with pytest.raises(psycopg.Error), connected(self.url) as db:  # noqa: PT012
            for _ in range(1000):
                db.execute("SELECT pg_logical_emit_message(true, 'filler', repeat('x', 500000))")

    def _run(self, program, *arguments):
        command = [self.programs / program, "--pgdata=data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
