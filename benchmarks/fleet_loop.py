"""Times Measure to Recommend against the simulator: `python -m benchmarks.fleet_loop [MACHINES...]`."""

import os
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import httpx

from andon import app
from andon.base.encoding import to_json
from andon.desks.fleet.operations import stages
from benchmarks.command import andon, median_run, serving, yardstick_seconds

RUNS = 5


def cpu_ms(work) -> float:
    started = process_time()
    work()
    return 1000 * (process_time() - started)


def measure(machines: int) -> None:
    """The simulator is another process, so its work is not counted. Each run has five new minutes to read."""
    with TemporaryDirectory() as data, serving(data, "fleet", "simulate", "--paused", "--machines", machines) as url:
        os.environ["IIOT_FLEET_URL"] = url = url.rstrip("/.,")
        with app.open_context(Path(data)) as context:
            first = cpu_ms(lambda: stages.analyze(context))
            warm = []
            for _ in range(RUNS):
                httpx.post(f"{url}/api/fleet/control/step", json={"minutes": 5}, trust_env=False, timeout=60)
                warm.append(cpu_ms(lambda: to_json(stages.analyze(context))))
            id = stages.measure(context).execution_id
            pinned = median(cpu_ms(lambda: stages.explain(context, execution_id=id)) for _ in range(RUNS))
        whole = median_run(lambda: andon("fleet", "analyze", data=data), 3)
        later = median_run(lambda: andon("fleet", "explain", "--execution-id", id, data=data), 3)
    print(
        f"{machines} machines: loop {median(warm):.0f} ms, pinned stage {pinned:.1f} ms, first reading {first:.0f} ms; "
        f"commands: analyze {whole.cpu_seconds:.2f} s, pinned {later.cpu_seconds:.2f} s"
    )


if __name__ == "__main__":
    print(f"yardstick {yardstick_seconds():.2f} s")
    for count in map(int, sys.argv[1:] or (20, 500)):
        measure(count)
