"""Writes the report of what was read, left out and assumed."""

from collections.abc import Iterator

import numpy as np

from andon.base.columns import Texts
from andon.base.messages import Message
from andon.base.tables.headers import some
from andon.base.working_time import DAY, HOUR
from andon.desks.supply.plant import messages
from andon.desks.supply.plant.draft import Draft
from andon.desks.supply.plant.model import NONE, Plant
from andon.desks.supply.plant.report import ReadingReport, TableRead
from andon.desks.supply.plant.rows import Rows
from andon.desks.supply.plant.tables import PlantTables


def write_report(tables: PlantTables, draft: Draft, plant: Plant, clock: float) -> ReadingReport:
    overdue = _distinct(plant.purchase_orders.po[plant.purchase_orders.expected < plant.now])
    past_due = _distinct(plant.orders.order[plant.orders.due < plant.now])
    in_use = draft.centres.cited(plant.steps.centre)[:-1]
    always_open = _distinct(plant.centres.id[in_use & (plant.centres.calendar == NONE)])
    as_of = tables.settings.as_of
    exported = tables.oldest_saved if as_of is None else as_of
    age = None if exported is None else max(clock - exported, 0)

    notes = list(_time(plant, stated=as_of is not None, age=age or 0))
    if overdue:
        arrives = plant.moment(plant.now + plant.overdue_seconds)
        notes.append(messages.OVERDUE(count=len(overdue), orders=some(overdue), arrives=arrives))
    if past_due:
        notes.append(messages.PAST_DUE(count=len(past_due), orders=some(past_due)))
    if always_open:
        notes.append(messages.ALWAYS_OPEN(count=len(always_open), centres=some(always_open)))
    subcontractors = draft.suppliers.cited(plant.steps.supplier)[:-1]
    if unapproved := _distinct(plant.suppliers.id[subcontractors & ~plant.suppliers.approved]):
        notes.append(messages.UNAPPROVED_SUBCONTRACTORS(suppliers=some(unapproved)))
    notes += [*_defaults(tables, plant), *draft.notes, *_unused_calendars(plant), *_copies(draft), *tables.notes]
    notes += [note for name in tables.names for note in tables.table(name).notes]
    return ReadingReport(
        as_of=plant.moment(plant.now),
        age_hours=None if age is None else round(age / HOUR, 1),
        tables=tuple(_table_read(draft.rows[name], tuple(tables.table(name).headers)) for name in tables.names),
        overdue_purchase_orders=overdue,
        past_due_orders=past_due,
        always_open=always_open,
        notes=tuple(notes),
    )


def _distinct(ids: Texts) -> tuple[str, ...]:
    return tuple(dict.fromkeys(ids.tolist()))


def _table_read(rows: Rows, files: tuple[str, ...]) -> TableRead:
    used, left_out = int(rows.kept.sum()), dict(rows.left_out)
    if faulty := rows.total - used - sum(left_out.values()):
        left_out["faulty"] = faulty
    return TableRead(rows.name, files, rows.total, used, left_out)


def _time(plant: Plant, *, stated: bool, age: float) -> Iterator[Message]:
    days = int(age // DAY)
    old = messages.DAYS(count=days) if days else messages.HOURS(count=int(age // HOUR))
    now = plant.moment(plant.now).strftime("%Y-%m-%d %H:%M")
    yield (messages.AS_OF if stated else messages.AS_OF_NOW)(time=now, zone=plant.zone.key)
    if age >= HOUR:
        yield (messages.EXPORT_AGE if stated else messages.FILE_AGE)(age=old)


def _defaults(tables: PlantTables, plant: Plant) -> Iterator[Message]:
    stated = tables.settings.stated
    defaults = {
        "timezone": messages.DEFAULT_ZONE(),
        "currency": messages.EVIDENT_CURRENCY(currency=plant.currency)
        if plant.currency
        else messages.DEFAULT_CURRENCY(),
        "calendar": messages.DEFAULT_CALENDAR(),
        "expedite_limit": messages.DEFAULT_LIMIT(),
        "safety_margin_days": messages.DEFAULT_MARGIN(days=plant.safety_margin_days),
    }
    if assumed := tuple(message for name, message in defaults.items() if name not in stated):
        yield messages.DEFAULTS(defaults=assumed)
    for name, phrase in (("orders", messages.NO_ORDERS), ("stock", messages.NO_STOCK)):
        if not len(tables[name]):
            yield phrase()


def _unused_calendars(plant: Plant) -> Iterator[Message]:
    used = {plant.calendar, *plant.centres.calendar.tolist(), *plant.suppliers.calendar.tolist()}
    if names := [calendar.name for number, calendar in enumerate(plant.calendars) if number not in used]:
        yield messages.UNUSED_CALENDARS(count=len(names), calendars=some(names))


def _copies(draft: Draft) -> Iterator[Message]:
    """Two lines of one order can be alike, so they both count, but a person should know."""
    for name, key in (("orders", "order"), ("purchase_orders", "po")):
        rows = draft.rows[name]
        if (copies := rows.copies() & rows.kept).any():
            count = int(np.count_nonzero(copies))
            yield messages.COPIES(count=count, table=name, orders=some(_distinct(rows.texts(key)[copies])))
