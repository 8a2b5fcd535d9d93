"""Forecasts are kept as they are made, and scored when their shifts have ended."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from statistics import fmean
from typing import TYPE_CHECKING

from sqlalchemy import delete, func, insert, select, update

from andon.desks.fleet.loop.figures import exact, ratio
from andon.desks.fleet.loop.results import Calibration, KeptForecast, TrackRecord
from andon.desks.fleet.loop.schema import forecasts
from andon.desks.fleet.loop.situation import Line
from andon.ledger.context import Context
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction

if TYPE_CHECKING:
    from andon.desks.fleet.logs.floor import Floor

_SCORED, _LISTED = 5000, 50  # the newest
_KEPT_FOR = timedelta(days=400)
_GRACE_SECONDS = 300  # for a shift's last counts to arrive
_BINS = 5
_rows = forecasts.c


def keep(tx: Transaction, sandbox: str, at: datetime, lines: Sequence[Line]) -> None:
    """The first in each quarter of a shift, so that looking more often gives no line more weight."""
    running = select(_rows.line, _rows.shift_start, _rows.quarter).where(_rows.sandbox == sandbox, ~_rows.settled)
    kept = {(line, start.timestamp(), quarter) for line, start, quarter in tx.db.execute(running)}
    settled_until = tx.db.scalar(select(func.max(_rows.at)).where(_rows.sandbox == sandbox, _rows.settled))
    new = []
    for line in lines:
        quarter = int(4 * (at - line.shift_start) / (line.shift_end - line.shift_start))
        fresh = (line.line, line.shift_start.timestamp(), quarter) not in kept
        if fresh and line.final and line.minutes_remaining and (settled_until is None or at > settled_until):
            row = {name: getattr(line, name) for name in ("line", "shift_start", "shift_end", "target", "chance")}
            new.append(
                row | {name: getattr(line.final, name) for name in ("low", "middle", "high")} | {"quarter": quarter}
            )
    if new:
        tx.db.execute(insert(forecasts).values(sandbox=sandbox, at=at, settled=False), new)


def settle(tx: Transaction, sandbox: str, floor: "Floor") -> None:
    """A shift with no count at all is left unscored: its output is not known to be zero."""
    ours = _rows.sandbox == sandbox
    ended = ours, ~_rows.settled, _rows.shift_end <= floor.local(floor.now - _GRACE_SECONDS)
    shifts = tx.db.execute(select(_rows.line, _rows.shift_start, _rows.shift_end).where(*ended).distinct()).all()
    for line, start, end in shifts:
        outputs = floor.lines[line].outputs if line in floor.lines else ()
        counts = [floor.log(name).counts.between(start.timestamp(), end.timestamp()) for name in outputs]
        actual = sum(float(each.good.sum()) for each in counts) if any(map(len, counts)) else None
        this = ours, _rows.line == line, _rows.shift_start == start
        tx.db.execute(update(forecasts).where(*this).values(settled=True, actual=actual))
    if shifts:
        tx.db.execute(delete(forecasts).where(ours, _rows.settled, _rows.at < floor.local(floor.now) - _KEPT_FOR))


def of(context: Context, sandbox: str) -> TrackRecord:
    ours = _rows.sandbox == sandbox
    columns = (_rows[name] for name in KeptForecast.__dataclass_fields__)
    newest = (
        select(*columns).where(ours, _rows.settled, _rows.actual.is_not(None)).order_by(_rows.at.desc(), _rows.line)
    )
    with context.read() as tx:
        waiting = tx.db.scalar(select(func.count()).where(ours, ~_rows.settled)) or 0
        scored = [KeptForecast(**row._asdict()) for row in tx.db.execute(newest.limit(_SCORED))]
    if not scored:
        return TrackRecord(simulated=sandbox != REAL, forecasts=0, waiting=waiting)
    chances = [(f.chance, f.actual >= f.target) for f in scored if f.chance is not None and f.target is not None]
    return TrackRecord(
        simulated=sandbox != REAL,
        forecasts=len(scored),
        waiting=waiting,
        coverage=ratio(fmean(each.low <= each.actual <= each.high for each in scored)),
        brier=ratio(fmean((chance - reached) ** 2 for chance, reached in chances)) if chances else None,
        mean_error_units=exact(fmean(abs(each.actual - each.middle) for each in scored)),
        calibration=list(_calibration(chances)),
        items=scored[:_LISTED],
    )


def _calibration(chances: Sequence[tuple[float, bool]]) -> Iterator[Calibration]:
    for number in range(_BINS):
        if within := [pair for pair in chances if min(int(pair[0] * _BINS), _BINS - 1) == number]:
            said, reached = (round(fmean(column), 4) for column in zip(*within, strict=True))
            yield Calibration(number / _BINS, (number + 1) / _BINS, len(within), said, reached)
