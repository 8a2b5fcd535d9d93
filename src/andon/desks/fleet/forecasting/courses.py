"""A subject's shifts, each cut at the point that the present one has reached: what came before, and what followed."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Columns, Flags, Floats, Ints
from andon.desks.fleet.logs.events import State
from andon.desks.fleet.logs.floor import Floor, MachineLog
from andon.desks.fleet.logs.shifts import Shifts

BINS = 96  # of the look back, which is one shift long
STEPS = 24  # of the rest of the shift
NEARBY = 1 / 12  # of a shift: earlier shifts are also cut this much sooner and later, for more examples
_TOLERANCE_SECONDS = 1e-3  # so that rounding never puts a count on the wrong side of an edge
_OWN_STOP = np.isin(np.arange(len(State)), [State.IDLE, State.SETUP, State.DOWN, State.PLANNED])


@dataclass(frozen=True, slots=True)
class Subject:
    """Machines whose good pieces are forecast together, and the others that can starve or block them."""

    outputs: tuple[str, ...]
    coupled: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Courses(Columns):
    """A row for each cut. Rates are pieces a scheduled second. A subject's last row is its present shift."""

    start: Floats
    shifts_ago: Ints
    elapsed: Floats  # the share of the shift that lay before the cut
    moved: Floats  # by how much of a shift the cut was moved
    past: Floats  # the rate in each bin, oldest first
    follows_on: Flags  # the shift before ended as this one began, so the whole look back counts
    future: Floats  # by each step, what had been added, over all the seconds that remained
    usual: Floats  # the mean rate of the shifts before, and `brisk` their rate while running
    brisk: Floats
    remembered: Floats  # how many shifts those two amount to
    stopped: Floats  # for how many bins the outputs had been in a stop, by their states, and `held` the coupled ones
    held: Floats


_MEMORY = 0.8  # what a shift still counts for after each later one


def courses_of(floor: Floor, subject: Subject, most_shifts: int) -> tuple[Courses, float]:
    """With what the present shift has made so far. That shift must have begun."""
    shifts = floor.shifts(subject.outputs[0])
    present = shifts.latest(floor.now)
    logs = [floor.log(name) for name in subject.outputs]
    time, good = (np.concatenate([getattr(log.counts, name) for log in logs]) for name in ("time", "good"))
    if len(logs) > 1:
        order = time.argsort(kind="stable")
        time, good = time[order], good[order]
    holder = shifts.holding(time)
    time, good, holder = time[holder >= 0], good[holder >= 0], holder[holder >= 0]
    finals = np.bincount(holder, good, present + 1)
    kept = _kept(finals, most_shifts)
    clock, made = shifts.clock(time) - _TOLERANCE_SECONDS, np.concatenate([[0], np.cumsum(good)])

    def made_by(readings: Floats) -> Floats:
        return np.asarray(made[clock.searchsorted(readings, "right")])

    opened, length = shifts.clock(shifts.start[kept]), shifts.scheduled_seconds[kept]
    elapsed = float((shifts.clock(floor.now) - opened[-1]) / length[-1])
    quarters = np.diff(made_by(opened[:, None] + length[:, None] * np.linspace(0, 1, STEPS + 1)))
    memory = _memory(np.maximum(quarters, 0) / length[:, None] * STEPS)

    moves = [move for move in (-NEARBY, NEARBY) if NEARBY <= elapsed + move <= 1 - NEARBY] + [0]
    row = np.concatenate([np.tile(np.arange(len(kept) - 1), len(moves)), [len(kept) - 1]])
    moved = np.append(np.repeat(moves, len(kept) - 1), 0.0)
    cut, bin_seconds = opened[row] + length[row] * (elapsed + moved), length[row] / BINS
    left = np.maximum(opened[row] + length[row] - cut, _TOLERANCE_SECONDS / 2)
    before = made_by(cut[:, None] + bin_seconds[:, None] * np.arange(-BINS, 1))
    after = made_by(cut[:, None] + left[:, None] * np.arange(1, STEPS + 1) / STEPS)
    follows_on = (kept > 0) & (shifts.end[kept - 1] >= shifts.start[kept])
    instants = shifts.instant(cut)
    courses = Courses(
        shifts.start[kept][row],
        present - kept[row],
        elapsed + moved,
        moved,
        np.maximum(np.diff(before), 0) / bin_seconds[:, None],
        follows_on[row],
        np.maximum(after - before[:, -1:], 0) / left[:, None],
        *(each[row] for each in memory),
        _stop_ages(logs, shifts, instants).mean(axis=0) / bin_seconds,
        _stop_ages([floor.log(name) for name in subject.coupled], shifts, instants).max(axis=0) / bin_seconds,
    )
    return courses, float(finals[present])


def _kept(finals: Floats, most: int) -> Ints:
    """The latest shifts with output, the recent idle ones, and last the present one."""
    present = len(finals) - 1
    worked = np.flatnonzero(finals[:present] > 0)
    return np.union1d(worked[-most:], np.arange(max(worked.min(initial=present), present - most // 3), present + 1))


def _memory(rates: Floats) -> tuple[Floats, Floats, Floats]:
    """For each shift, fading means over the worked shifts before it. Weighing rates by their square leaves out stops."""
    worked = rates.any(axis=1)
    brisk = (rates**3).sum(axis=1) / np.where(worked, (rates**2).sum(axis=1), 1)
    growth = _MEMORY ** -np.cumsum(worked, dtype=float)
    sums = np.cumsum(np.array([rates.mean(axis=1), brisk, worked]) * growth, axis=1) / growth
    usual, brisk, count = np.column_stack([np.zeros(3), sums[:, :-1]])
    return usual / np.maximum(count, 1), brisk / np.maximum(count, 1), count


def _stop_ages(logs: list[MachineLog], shifts: Shifts, instants: Floats) -> Floats:
    """For each machine and instant, the scheduled seconds since its stop began. Zero where it was in none."""
    ages = np.zeros((max(len(logs), 1), len(instants)))
    for row, log in enumerate(logs):
        if log.has_states:
            spells = log.spells
            spell = np.maximum(spells.start.searchsorted(instants + _TOLERANCE_SECONDS, "right") - 1, 0)
            seconds = np.maximum(shifts.clock(instants) - shifts.clock(spells.start[spell]), 1)
            ages[row] = np.where(_OWN_STOP[spells.state[spell]], seconds, 0)
    return ages
