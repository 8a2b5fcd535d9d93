"""Kills working processes at random instants, on each engine: python -m benchmarks.kills [--kills N] [--seed N]

It starts a PostgreSQL cluster of its own.
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.proof.killing import kill_workers
from tests.proof.machines import Cluster


def run(engine: str, kills: int, seed: int) -> None:
    with TemporaryDirectory() as folder:
        events = kill_workers(Path(folder) / "data", kills, seed)
    print(
        f"{engine}: {kills} kills, {events['action.executed']:,} effects, each once. "
        f"A person settled {events['action.failed']:,} that were claimed and never sent.",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    os.environ.pop("ANDON_DATABASE_URL", None)
    run("SQLite", given.kills, given.seed)
    with TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        os.environ["ANDON_DATABASE_URL"] = cluster.url
        run("PostgreSQL", given.kills, given.seed)


if __name__ == "__main__":
    main()
