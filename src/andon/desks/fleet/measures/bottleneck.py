"""A line's bottleneck by the active-period method of Roser, Nakano and Tanaka.

A machine is active unless it waits. At each instant the bottleneck is the one whose active period is the longest.
"""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Floats
from andon.desks.fleet.logs.events import State
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.logs.layout import Line
from andon.desks.fleet.logs.shifts import Shifts
from andon.desks.fleet.logs.spells import Spells

_ACTIVE = np.isin(np.arange(len(State)), [State.RUNNING, State.DOWN, State.SETUP, State.PLANNED])


@dataclass(frozen=True, slots=True)
class Activity:
    machine: str
    share: float  # of the scheduled time, that in which it was the bottleneck; equals divide it
    mean_active_seconds: float
    periods: int


def bottleneck(floor: Floor, line: Line, since: float | None = None) -> list[Activity]:
    """Each machine, the bottleneck first, over the latest shift or from `since`. Empty if no state is recorded."""
    logs = [floor.log(name) for name in line.machines]
    shifts = logs[0].shifts
    if (index := shifts.latest(floor.now)) < 0:
        return []
    start = float(shifts.start[index]) if since is None else since
    periods = [_active_periods(log.spells.between(start, floor.now), shifts) for log in logs]
    edges = np.unique(np.concatenate([edge for pair in periods for edge in pair]))
    if len(edges) < 2:
        return []
    lengths = np.array([_length_at(edges[:-1], *pair) for pair in periods])
    longest = (lengths == lengths.max(axis=0)) & (lengths > 0)
    seconds = (longest / np.maximum(longest.sum(axis=0), 1)) @ np.diff(edges)
    shares = seconds / (shifts.clock(floor.now) - shifts.clock(start))
    found = [
        Activity(log.machine.id, share, float((ended - began).sum()) / max(len(began), 1), len(began))
        for log, share, (began, ended) in zip(logs, shares.tolist(), periods, strict=True)
    ]
    return sorted(found, key=lambda each: (-each.share, -each.mean_active_seconds))


def _active_periods(spells: Spells, shifts: Shifts) -> tuple[Floats, Floats]:
    """On the scheduled clock, so that a break interrupts nothing."""
    began, ended = shifts.clock(spells.start), shifts.clock(spells.end)
    scheduled = ended > began
    change = np.diff(_ACTIVE[spells.state[scheduled]].astype(np.int8), prepend=0, append=0)
    edges = np.append(began[scheduled], ended[-1:] if len(ended) else 0)
    return edges[change > 0], edges[change < 0]


def _length_at(instants: Floats, began: Floats, ended: Floats) -> Floats:
    period = ended.searchsorted(instants, "right")
    return np.where(np.append(began, np.inf)[period] <= instants, np.append(ended - began, 0)[period], 0)
