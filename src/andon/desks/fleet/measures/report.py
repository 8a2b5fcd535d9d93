"""OEE for each machine and shift, with what casts doubt on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from andon.base.messages import Phrase
from andon.base.progress import Progress, unwatched
from andon.base.tables.headers import some
from andon.desks.fleet.logs.events import COUNTER, SCRAP
from andon.desks.fleet.logs.floor import Floor, MachineLog
from andon.desks.fleet.measures import messages
from andon.desks.fleet.measures.oee import Tallies, each_oee, tallies, total_oee
from andon.desks.fleet.measures.results import MachineOee, Oee, OeeReport, ShiftOee

OVER_IDEAL = "performance_over_100"
UNKNOWN_TIME = "unknown_time"
_FIGURES = [field.name for field in fields(Oee)]


def oee_report(floor: Floor, progress: Progress = unwatched) -> OeeReport:
    parts: list[Tallies] = []
    machines: list[MachineOee] = []
    rows: list[ShiftOee] = []
    concerned: dict[Phrase, list[str]] = defaultdict(list)
    outside = 0.0
    for done, log in enumerate(floor.logs()):
        progress("Cleaning the records", done, len(floor.machines))
        counts = log.counts.between(floor.since + 86_400, floor.now)
        outside += float(counts.good[log.shifts.holding(counts.time) < 0].sum())
        if not len(tallied := tallies(log)):
            continue
        own = list(_rows(floor, log, tallied))
        flags = tuple(sorted({flag for row in own for flag in row.flags}))
        whole = MachineOee(**_figures(total_oee([tallied])), machine=log.machine.id, line=log.machine.line, flags=flags)
        parts.append(tallied)
        machines.append(whole)
        rows += own
        for phrase in _concerns(floor, whole):
            concerned[phrase].append(whole.machine)
    warnings = [*floor.notes, *(phrase(machines=some(names)) for phrase, names in concerned.items())]
    if unknown := round(sum(row.unknown_minutes for row in rows if UNKNOWN_TIME in row.flags)):
        warnings.append(messages.UNKNOWN_TIME(minutes=unknown))
    if outside:
        warnings.append(messages.OUTSIDE_SHIFTS(good=round(outside, 3)))
    return OeeReport(total_oee(parts), machines, rows, warnings, floor.simulated)


def _rows(floor: Floor, log: MachineLog, tallied: Tallies) -> Iterator[ShiftOee]:
    shifts, flags = log.shifts, _flags(log)
    for index, figures in zip(np.flatnonzero(log.has_data).tolist(), each_oee(tallied), strict=True):
        found = flags.get(index, set())
        if (figures.performance or 0) > 1 + 1e-9 or (figures.oee or 0) > 1 + 1e-9:
            found.add(OVER_IDEAL)
        if figures.unknown_minutes > 1e-3 and log.has_states:
            found.add(UNKNOWN_TIME)
        start = floor.local(shifts.start[index])
        yield ShiftOee(
            **_figures(figures),
            machine=log.machine.id,
            line=log.machine.line,
            flags=tuple(sorted(found)),
            shift=shifts.name[index],
            shift_start=start,
            day=start.date(),
        )


def _figures(oee: Oee) -> dict[str, Any]:
    return {name: getattr(oee, name) for name in _FIGURES}


def _flags(log: MachineLog) -> dict[int, set[str]]:
    flags: dict[int, set[str]] = defaultdict(set)
    for kind, start, end in log.doubts:
        first = int(log.shifts.end.searchsorted(start, "left" if start == end else "right"))
        for index in range(first, log.shifts.latest(end) + 1):
            flags[index].add(kind.value)
    return flags


def _concerns(floor: Floor, whole: MachineOee) -> Sequence[Phrase]:
    scrap = floor.series(whole.machine, SCRAP).value
    rises = np.diff(scrap) if len(floor.series(whole.machine, COUNTER)) else scrap[:0]
    found = {
        messages.OVER_IDEAL: OVER_IDEAL in whole.flags,
        messages.NO_IDEAL: whole.oee is None and whole.planned_minutes > 0,
        messages.NO_STATES: whole.availability is None and whole.planned_minutes > 0,
        messages.SCRAP_RISES: bool((rises >= 0).all()) and np.count_nonzero(rises) >= 3,
    }
    found |= {phrase: kind in whole.flags for kind, phrase in messages.DOUBTS.items()}
    return [phrase for phrase, holds in found.items() if holds]
