"""The fleet desk, as the ledger and the faces see it."""

from pathlib import Path
from typing import TYPE_CHECKING

from andon.base.deferred import Deferred
from andon.desks.fleet.operations import backtesting, logs, stages
from andon.ledger.desk import Desk, Job
from andon.ledger.health import Check

if TYPE_CHECKING:
    from andon.desks.fleet.feeds import standing as _feeds
    from andon.desks.fleet.loop import kinds, measuring, scanning
else:
    _feeds = Deferred("andon.desks.fleet.feeds.standing")
    kinds, measuring, scanning = (Deferred(f"andon.desks.fleet.loop.{n}") for n in ("kinds", "measuring", "scanning"))

DESK = Desk(
    name="fleet",
    summary="See whether a shift will make its target, why not, and what to do.",
    operations=(
        *stages.OPERATIONS,
        *logs.OPERATIONS,
        *backtesting.OPERATIONS,
    ),
    kinds=kinds.kinds,
    jobs=lambda: (Job("scan", 60, scanning.scan), Job("outcomes", 60, measuring.measure_outcomes)),
    messages=tuple(
        f"andon.desks.fleet.{part}.messages" for part in ("logs", "measures", "forecasting", "evaluating", "loop")
    ),
    skill=Path(__file__).parent / "skill" / "SKILL.md",
    checks=(Check("machine feeds", _feeds.check),),
    listen=_feeds.listen,
    files=("simulated-fleet.db",),
)
