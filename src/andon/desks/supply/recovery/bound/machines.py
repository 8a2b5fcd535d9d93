"""The rule that a work centre does no more than its machines have hours for. Work may be cut and paused freely."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from andon.base.columns import Floats, Ints
from andon.base.working_time import HOUR
from andon.desks.supply.plant.model import NONE
from andon.desks.supply.recovery.bound.allowance import Allowance
from andon.desks.supply.recovery.bound.materials import Flow, Load
from andon.desks.supply.recovery.bound.network import NOISE_SECONDS
from andon.desks.supply.recovery.bound.program import Program


def share_machines(program: Program, loads: Iterable[Load], allowance: Allowance) -> None:
    centres = defaultdict(list)
    for load in loads:
        centres[load.process.centre].append(load)
    for sharing in centres.values():
        releases = np.unique(np.concatenate([load.releases for load in sharing]))
        times = np.unique(np.concatenate([releases, *(load.done.times for load in sharing)]))[1:]
        since = releases[releases.searchsorted(times) - 1]
        process = sharing[0].process
        open_seconds = process.hours.clock(times) - process.hours.clock(since) + 3 * NOISE_SECONDS
        rows = program.at_most(process.machines * open_seconds / HOUR)
        for load in sharing:
            allowance.check()
            worked = _hours_worked(program, load, releases)
            program.extend(rows, worked.by(times), 1)
            program.extend(rows, worked.by(since), -1)


def _hours_worked(program: Program, load: Load, releases: Floats) -> Flow:
    """Units that were not started by a release, and are done by a later time, took their hours in between."""
    process, done = load.process, load.done
    times = np.union1d(releases[(releases > load.releases[0]) & (releases < done.times[-1])], done.times)
    worked = Flow(times, program.running_totals(np.full(len(times), np.inf)), np.full(len(times), np.inf))
    release, end = np.nonzero(load.releases[:, None] < done.times)
    since, until, most = load.releases[release], done.times[end], done.most[end]
    finished, started = done.columns[end], np.where(release == 0, NONE, load.started.by(since))
    run, nothing = process.unit_seconds / HOUR, np.zeros(len(end))
    rows = program.at_most(nothing, (finished, run), (started, -run), (worked.by(until), -1), (worked.by(since), 1))

    fit = process.most_within(process.hours.clock(until) - process.hours.clock(since))
    program.at_most(fit[fit < most], (finished[fit < most], 1), (started[fit < most], -1))
    if process.fixed_seconds:
        setups = np.empty(len(end), dtype=np.int64)
        setups[release == 0] = _jobs_done(program, done)
        setups[release > 0] = later = program.variables(np.ones((release > 0).sum()), whole=program.counting)
        terms = (finished[release > 0], 1), (started[release > 0], -1), (later, -most[release > 0])
        program.at_most(np.zeros(len(later)), *terms)
        program.extend(rows, setups, process.fixed_seconds / HOUR)
    return worked


def _jobs_done(program: Program, done: Flow) -> Ints:
    """A job yields all its units at its end, so each rise in the units done is one more job."""
    count = len(done.times)
    jobs = program.running_totals(np.arange(1, count + 1), whole=program.counting)
    units_before, jobs_before = np.append(NONE, done.columns[:-1]), np.append(NONE, jobs[:-1])
    program.at_most(
        np.zeros(count), (done.columns, 1), (units_before, -1), (jobs, -done.most), (jobs_before, done.most)
    )
    return jobs
