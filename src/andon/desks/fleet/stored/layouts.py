"""What the tables and each feed say of a fleet. The user's tables have the last word."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import select

from andon.desks.fleet.logs.layout import Layout, Machine, Period, Rules, Weekly
from andon.desks.fleet.stored.schema import layouts
from andon.ledger.transaction import Transaction
from andon.store.database import upsert

TABLES = ""  # the source that is no feed


def of_source(tx: Transaction, sandbox: str, source: str) -> Layout | None:
    record = tx.db.scalar(select(layouts.c.layout).where(layouts.c.sandbox == sandbox, layouts.c.source == source))
    return None if record is None else _restored(record)


def save(tx: Transaction, sandbox: str, source: str, layout: Layout) -> bool:
    """Whether that changed it."""
    if of_source(tx, sandbox, source) == layout:
        return False
    upsert(tx.db, layouts, {"sandbox": sandbox, "source": source, "layout": asdict(layout)}, "sandbox", "source")
    return True


def combined(tx: Transaction, sandbox: str) -> Layout:
    records = tx.db.scalars(select(layouts.c.layout).where(layouts.c.sandbox == sandbox).order_by(layouts.c.source))
    first, *others = [_restored(record) for record in records] or [Layout()]
    for other in others:
        first = _filled_in(first, other)
    return first


def _filled_in(layout: Layout, other: Layout) -> Layout:
    machines = {machine.id: machine for machine in other.machines}
    for machine in layout.machines:
        given = {name: value for name, value in asdict(machine).items() if value not in (None, "")}
        machines[machine.id] = replace(machines.get(machine.id, machine), **given)
    own_targets = {machines[machine.id].line for machine in layout.machines if machine.target_per_shift is not None}
    return replace(
        layout,
        timezone=layout.timezone if "timezone" in layout.settings or layout.shifts else other.timezone,
        company=layout.company or other.company,
        currency=layout.currency or other.currency,
        machines=tuple(machines.values()),
        shifts=layout.shifts or other.shifts,
        line_targets={line: target for line, target in other.line_targets.items() if line not in own_targets}
        | dict(layout.line_targets),
        output_inferred=layout.output_inferred or other.output_inferred,
    )


def _restored(record: Mapping[str, Any]) -> Layout:
    parts: dict[str, Any] = {
        "machines": tuple(Machine(**row) for row in record["machines"]),
        "rules": Rules(**record["rules"]),
    }
    for name in ("shifts", "breaks"):
        parts[name] = tuple(Weekly(**row | {"weekdays": tuple(row["weekdays"])}) for row in record[name])
    for name in ("closures", "overtime"):
        parts[name] = tuple(Period(**row) for row in record[name])
    return Layout(**{**record, **parts})
