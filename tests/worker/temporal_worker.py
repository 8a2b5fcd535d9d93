"""`python -m tests.worker.temporal_worker ADDRESS`: a worker of the test desk, whose far side is slow to answer."""

import os
import sys
import time

from andon.base.settings import find_data_dir
from andon.faces.worker.operations import worker
from andon.ledger import execution
from andon.ledger.desk import Job
from tests.ledger.workshop import Workshop


def main():
    folder = find_data_dir()
    shop = Workshop(folder, jobs=lambda: [Job("reconcile_soon", 3, execution.reconcile)])

    def send(action):
        answer = shop.post.deliver(action)
        if action.effect.payload["to"] == "stall@example.com":
            (folder / "stalled.new").write_text(str(os.getpid()))
            (folder / "stalled.new").rename(folder / "stalled")
            time.sleep(600)
        return answer

    shop.post.send = send
    worker(shop.context, temporal=sys.argv[1])


if __name__ == "__main__":
    main()
