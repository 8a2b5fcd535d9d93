"""A subject's shifts, each cut at the point that the present one has reached: what came before, and what followed."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Columns, Flags, Floats, Ints, total
from andon.desks.fleet.logs.events import State
from andon.desks.fleet.logs.floor import Floor, MachineLog
from andon.desks.fleet.logs.shifts import Shifts

BINS = 96  # of the look back, which is one shift long
STEPS = 24  # of the rest of the shift
NEARBY = 1 / 12  # of a shift: earlier shifts are also cut this much sooner and later, for more examples
_MEMORY = 0.8  # what a shift still counts for after each later one
_SELDOM_SECONDS = 660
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

    subject: Ints
    outputs: Ints  # how many machines it has
    start: Floats
    shifts_ago: Ints
    worked_before: Ints
    made: Floats  # in the whole shift, as far as it has come
    elapsed: Floats  # the share of the shift that lay before the cut
    reported: Floats  # and the share that the counts covered, where the look back ends
    moved: Floats  # by how much of a shift the cut was moved
    past: Floats  # the rate in each bin, oldest first
    follows_on: Flags  # it has worked before, and the last shift ended as this one began, so the whole look back counts
    future: Floats  # by each step, what had been added, over all the seconds that remained
    usual: Floats  # the mean rate of the shifts before, and `brisk` their rate while running
    brisk: Floats
    remembered: Floats  # how many shifts those two amount to
    stopped: Floats  # for how many bins the outputs had been in a stop, by their states, and `held` the coupled ones
    held: Floats


def courses_of(floor: Floor, subject: Subject, number: int, most_shifts: int) -> Courses:
    """The present shift must have begun. `number` tells the subject's rows from those of others."""
    shifts, logs = floor.shifts(subject.outputs[0]), [floor.log(name) for name in subject.outputs]
    output = _Output(logs, shifts, floor.now)
    kept = _kept(output.finals, most_shifts)
    opened, length = shifts.clock(shifts.start[kept]), shifts.scheduled_seconds[kept]
    elapsed = float((shifts.clock(floor.now) - opened[-1]) / length[-1])
    usual, brisk, remembered = _memory(output.even_rates(opened, length / STEPS, STEPS))

    moves = [move for move in (-NEARBY, NEARBY) if NEARBY <= elapsed + move <= 1 - NEARBY] + [0]
    row = np.append(np.tile(np.arange(len(kept) - 1), len(moves)), len(kept) - 1)
    moved = np.append(np.repeat(moves, len(kept) - 1), 0.0)
    shift, length = kept[row], length[row]
    cut, left = opened[row] + length * (elapsed + moved), np.maximum(length * (1 - elapsed - moved), 1e-6)
    coupled, instants = [floor.log(name) for name in subject.coupled], shifts.instant(cut)
    reported, worked_before = output.reported_by(cut), np.cumsum(np.append(0, output.finals > 0))[shift]
    return Courses(
        subject=np.full(len(row), number),
        outputs=np.full(len(row), len(logs)),
        start=shifts.start[shift],
        shifts_ago=kept[-1] - shift,
        worked_before=worked_before,
        made=output.finals[shift],
        elapsed=elapsed + moved,
        reported=elapsed + moved - (cut - reported) / length,
        moved=moved,
        past=output.even_rates(reported - length, length / BINS, BINS),
        follows_on=(worked_before > 0) & (shifts.end[shift - 1] >= shifts.start[shift]),
        future=output.rates(cut, left / STEPS, STEPS).cumsum(axis=1) / STEPS,
        usual=usual[row],
        brisk=brisk[row],
        remembered=remembered[row],
        stopped=stop_ages(logs, shifts, instants).mean(axis=0) * BINS / length,
        held=stop_ages(coupled, shifts, instants).max(axis=0) * BINS / length,
    )


class _Output:
    """Good pieces on the scheduled clock, each when it was reported, as a forecast made then would have known it."""

    def __init__(self, logs: list[MachineLog], shifts: Shifts, now: float) -> None:
        time, good = (np.concatenate([getattr(log.counts, name) for log in logs]) for name in ("time", "good"))
        holder = shifts.holding(time)
        rows = np.flatnonzero((holder >= 0) & (good != 0))
        rows = rows[time[rows].argsort(kind="stable")]
        self.finals = total(holder[rows], good[rows], shifts.latest(now) + 1)
        self._clock = shifts.clock(time[rows]) - _TOLERANCE_SECONDS
        self._made = np.append(0, np.cumsum(good[rows]))
        self._machine = np.repeat(np.arange(len(logs)), [len(log.counts) for log in logs])[rows]
        # Counts that come more seldom than the bins would look like bursts at a far higher pace.
        latest = max((log.counts.time[-50:] for log in logs), key=len)
        latest = latest[shifts.holding(latest) >= 0]
        began = np.maximum(np.append(-np.inf, latest[:-1]), shifts.start[shifts.holding(latest)])
        usual = float(np.median(shifts.clock(latest) - shifts.clock(began))) if len(latest) else 0
        self._period = usual if usual > _SELDOM_SECONDS else 0

    def reported_by(self, cuts: Floats) -> Floats:
        """Where counts come seldom, the time since the last is no stop until the next is overdue."""
        last = np.append(-np.inf, self._clock + _TOLERANCE_SECONDS)[self._clock.searchsorted(cuts, "right")]
        return np.maximum(last, cuts - self._period) if self._period else cuts

    def even_rates(self, opens: Floats, bin_seconds: Floats, bins: int) -> Floats:
        """As `rates`, but a count that comes seldom is spread over its period."""
        if not self._period or not len(self._clock):
            return self.rates(opens, bin_seconds, bins)
        edges = opens[:, None] + bin_seconds[:, None] * np.arange(bins + 1) - _TOLERANCE_SECONDS
        made = np.zeros(edges.shape)
        for own in (self._machine == number for number in np.unique(self._machine)):
            ended, so_far = self._clock[own], np.append(0, np.diff(self._made)[own].cumsum())
            began = np.maximum(np.append(-np.inf, ended[:-1]), ended - self._period)
            made += np.interp(edges, np.column_stack([began, ended]).ravel(), np.repeat(so_far, 2)[1:-1])
        return np.asarray(np.maximum(np.diff(made).round(6), 0) / bin_seconds[:, None])

    def rates(self, opens: Floats, bin_seconds: Floats, bins: int) -> Floats:
        """A row of bins from each opening."""
        edges = opens[:, None] + bin_seconds[:, None] * np.arange(bins + 1)
        made = np.diff(self._made[self._clock.searchsorted(edges, "right")])
        return np.asarray(np.maximum(made, 0) / bin_seconds[:, None])


def _kept(finals: Floats, most: int) -> Ints:
    """The latest shifts with output, the recent idle ones, and last the present one."""
    present = len(finals) - 1
    worked = np.flatnonzero(finals[:present] > 0)
    return np.union1d(worked[-most:], np.arange(max(worked.min(initial=present), present - most // 3), present + 1))


def _memory(rates: Floats) -> tuple[Floats, Floats, Floats]:
    """For each shift, fading means over the worked shifts before it. Weights of rate squared leave out stops."""
    worked = rates.any(axis=1)
    brisk = (rates**3).sum(axis=1) / np.where(worked, (rates**2).sum(axis=1), 1)
    growth = _MEMORY ** -np.cumsum(worked, dtype=float)
    sums = np.cumsum(np.array([rates.mean(axis=1), brisk, worked]) * growth, axis=1) / growth
    usual, brisk, count = np.column_stack([np.zeros(3), sums[:, :-1]])
    return usual / np.maximum(count, 1), brisk / np.maximum(count, 1), count


def stop_ages(logs: list[MachineLog], shifts: Shifts, instants: Floats) -> Floats:
    """For each machine and instant, the scheduled seconds since its stop began. Zero where it was in none."""
    ages = np.zeros((max(len(logs), 1), len(instants)))
    for row, log in enumerate(logs):
        if log.has_states:
            spells = log.spells
            spell = np.maximum(spells.start.searchsorted(instants + _TOLERANCE_SECONDS, "right") - 1, 0)
            seconds = np.maximum(shifts.clock(instants) - shifts.clock(spells.start[spell]), 1)
            ages[row] = np.where(_OWN_STOP[spells.state[spell]], seconds, 0)
    return ages
