"""Times the fleet simulator, the sample company's fleet and each fleet page, in CPU seconds of this process.

python -m benchmarks.fleet_screens [MACHINES ...]
"""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from andon import app
from andon.simulators.company import fleet_demo
from andon.simulators.fleet import serving
from andon.simulators.fleet.floor import Floor
from tests.web.serving import client_of, patient_room, served

PAGES = ("shift", "shift/decisions", "shift/history", "monitor", "monitor/timeline", "monitor/ask?question=lowest+OEE")


def report(name: str, work: Callable[[], object], times: int = 1) -> None:
    spent = []
    for _ in range(times):
        started = time.process_time()
        work()
        spent.append(time.process_time() - started)
    print(f"{name:50} {1000 * median(spent):8.0f} ms")


def pages(machines: int) -> None:
    floor = Floor.seeded(machines=machines)
    report(f"{machines} machines: simulate a shift", lambda: floor.copy().advance(480), 3)
    with TemporaryDirectory() as folder, serving.running(floor) as url:
        os.environ["IIOT_FLEET_URL"] = url
        with (
            app.open_context(Path(folder)) as context,
            served(patient_room(context)) as site,
            client_of(site) as client,
        ):

            def fetch(page: str) -> None:
                assert 'class="finding"' in client.get(f"/fleet/{page}", timeout=600).text

            report(f"{machines} machines: first page, which reads the history", partial(fetch, "shift"))
            for page in PAGES:
                report(f"{machines} machines: {page}", partial(fetch, page), 3)


def main() -> None:
    with TemporaryDirectory() as folder, app.open_context(Path(folder)) as context:
        with context.read():  # the store is made for every desk alike
            pass
        report("set up the sample company's fleet, with imports", partial(fleet_demo.set_up, context))
    for machines in map(int, sys.argv[1:] or ("20", "500")):
        pages(machines)


if __name__ == "__main__":
    main()
