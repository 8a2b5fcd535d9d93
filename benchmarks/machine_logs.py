"""Times `fleet oee` and `fleet import` on invented logs that are out of order and have repeats.

    python -m benchmarks.machine_logs FOLDER [--events N] [--spells] [--store]

The logs are written to FOLDER unless they are there already.
"""

import argparse
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.command import Run, andon, yardstick_seconds

FIRST = 1_767_589_200  # a Monday, 06:00 in Berlin


def write_logs(folder: Path, events: int, spells: bool, machines: int = 200, seed: int = 1) -> None:
    import numpy as np
    import polars as pl

    random, names = np.random.default_rng(seed), pl.Series([f"M-{number:03}" for number in range(machines)])

    def times(seconds: np.ndarray) -> pl.Series:
        instants = pl.Series((FIRST + seconds.ravel()) * 1000).cast(pl.Datetime("ms", "UTC"))
        return instants.dt.convert_time_zone("Europe/Berlin").dt.strftime("%Y-%m-%dT%H:%M:%S%:z")

    def write(name: str, seconds: np.ndarray, **columns: object) -> None:
        rows = pl.DataFrame({"machine": names.gather(np.repeat(np.arange(machines), seconds.shape[1])), **columns})
        order = np.argsort(seconds.ravel() + random.uniform(0, 900, seconds.size))
        order[1::100] = order[::100][: len(order[1::100])]
        rows[order].write_csv(folder / f"{name}.csv")

    folder.mkdir(parents=True)
    (folder / "settings.csv").write_text("setting,value\ntimezone,Europe/Berlin\n")
    shifts = "shift,days,start,end\nearly,Mon-Sun,06:00,14:00\nlate,Mon-Sun,14:00,22:00\nnight,Mon-Sun,22:00,06:00\n"
    (folder / "shifts.csv").write_text(shifts)
    pl.DataFrame({"machine": names, "ideal_cycle_seconds": 5}).write_csv(folder / "machines.csv")
    share = 0.95 if spells else 0.5
    lengths = random.integers(20, 580, (machines, int(events * share) // machines))
    ends = lengths.cumsum(axis=1)
    stop = np.where(np.arange(ends.shape[1]) % 2, random.integers(1, 4, ends.shape), 0).ravel()
    when = {"start": times(ends - lengths), "end": times(ends)} if spells else {"time": times(ends - lengths)}
    state, reason = pl.Series(["running", "down", "starved", "setup"]), pl.Series([None, "jam", None, "tool change"])
    write("states", ends, **when, state=state.gather(stop), reason=reason.gather(stop))
    period = round(300 * share / (1 - share))
    read = np.tile(np.arange(1, events // machines - ends.shape[1] + 1) * period, (machines, 1))
    counter = random.poisson(period / 12, read.shape).cumsum(axis=1) % 2**16
    write("counts", read, time=times(read), counter=counter.ravel(), scrap=random.poisson(0.2, read.size))


def report(what: str, run: Run) -> None:
    print(f"{what}: {run.cpu_seconds:.1f} CPU s, {run.megabytes:,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--events", type=int, default=10_000_000)
    parser.add_argument("--spells", action="store_true", help="nearly all events are states with a start and an end")
    parser.add_argument("--store", action="store_true", help="also import them, and measure the stored fleet")
    given = parser.parse_args()
    if not given.folder.exists():
        # In a process of its own, since a child's peak memory starts from its parent's.
        writer = get_context("spawn").Process(target=write_logs, args=(given.folder, given.events, given.spells))
        writer.start()
        writer.join()
    print(f"yardstick: {yardstick_seconds():.2f} s")
    run = andon("fleet", "oee", given.folder)
    report(f"oee, {len(run.result['rows']):,} machine-shifts", run)
    if given.store:
        with TemporaryDirectory() as data:
            report("import", andon("fleet", "import", given.folder, data=data))
            print(f"stored: {(Path(data) / 'andon.db').stat().st_size / 1e6:,.0f} MB")
            report("oee of the last 7 stored days", andon("fleet", "oee", "--days", 7, data=data))


if __name__ == "__main__":
    main()
