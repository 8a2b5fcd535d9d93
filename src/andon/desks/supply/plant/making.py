"""Builds what the plant makes, and with what: items, the bill of materials, routings and calendars."""

import numpy as np
import polars as pl

from andon.base.columns import Flags, Floats, Ints
from andon.base.tables.headers import some
from andon.base.tables.words import WEEK
from andon.base.working_time import DAY, HOUR, Calendar, Shift
from andon.desks.supply.plant import messages
from andon.desks.supply.plant.draft import Draft
from andon.desks.supply.plant.model import NONE, Bom, Centres, Items, Source, Steps
from andon.desks.supply.plant.rows import repeated
from andon.desks.supply.plant.units import is_measure


def sources(draft: Draft) -> Ints:
    rows, items = draft.rows["items"], draft.items
    stated = np.full(len(rows), NONE)
    if rows.frame["source"].count():
        numbers = {source.name.lower(): int(source) for source in Source}
        stated = rows.frame["source"].replace_strict(numbers, default=NONE, return_dtype=pl.Int64).to_numpy()
    stated = items.spread(stated, NONE)
    made = items.cited(draft.item_of("bom", "parent"), draft.item_of("routings"))[:-1]
    return np.where(stated == NONE, np.where(made, Source.MAKE, Source.BUY), stated)


def is_any(source: Ints, items: Ints, *kinds: Source) -> Flags:
    """False where the item is NONE."""
    found: Flags = np.append(np.isin(source, kinds), False)[items]
    return found


def build_items(draft: Draft, source: Ints, level: Ints, held_back: Flags) -> Items:
    rows, items = draft.rows["items"], draft.items
    uom = items.spread(rows.texts("uom", "each"), "each")
    measures = [unit for unit in set(uom) if is_measure(unit)]
    return Items(
        id=items.texts(),
        name=items.spread(rows.texts("name"), ""),
        uom=uom,
        whole=~np.isin(uom, measures),
        source=source,
        has_bom=items.cited(draft.item_of("bom", "parent"))[:-1],
        stock=_stock(draft),
        safety_stock=np.where(held_back, 0, items.spread(rows.numbers("safety_stock", 0), 0)),
        lead_seconds=items.spread(rows.numbers("lead_days", 0), 0) * DAY,
        level=level,
    )


def _stock(draft: Draft) -> Floats:
    rows = draft.rows["stock"]
    if rows.frame["status"].count():
        status = (
            rows.frame["status"].str.normalize("NFKC").str.to_lowercase().str.strip_suffix(".").fill_null("available")
        )
        usable = (status == "available").to_numpy()
        for word in status.filter(~usable).unique(maintain_order=True).head(20):
            rows.leave_out((status == word).to_numpy(), word)
        rows.leave_out(~usable, "not available")
    kept = rows.kept
    stock = np.bincount(draft.item_of("stock")[kept], rows.numbers("quantity")[kept], len(draft.items)).round(9)
    if negative := [draft.items.ids[item] for item in np.flatnonzero(stock < 0)]:
        draft.notes.append(messages.NEGATIVE_STOCK(count=len(negative), items=some(negative)))
    return np.maximum(stock, 0.0)


def leave_out_unused(draft: Draft, source: Ints) -> None:
    bom, routings = draft.rows["bom"], draft.rows["routings"]
    bom.leave_out(is_any(source, draft.item_of("bom", "parent"), Source.BUY, Source.UNTRACKED), "parent is not made")
    bom.leave_out(is_any(source, draft.item_of("bom", "component"), Source.UNTRACKED), "untracked component")
    bom.leave_out(bom.numbers("quantity") == 0, "zero quantity")
    routings.leave_out(~is_any(source, draft.item_of("routings"), Source.MAKE), "item is not made")


def build_bom(draft: Draft) -> Bom:
    rows, count = draft.rows["bom"], max(len(draft.items), 1)
    kept = rows.kept
    per_unit = rows.numbers("quantity") * (1 + rows.numbers("scrap_percent", 0) / 100)
    pairs = draft.item_of("bom", "parent") * count + draft.item_of("bom", "component")
    distinct, pair = np.unique(pairs[kept], return_inverse=True)
    return Bom(distinct // count, distinct % count, np.bincount(pair, per_unit[kept], len(distinct)).astype(float))


def check_steps(draft: Draft) -> Floats:
    """Gives each row's price in the plant's currency."""
    rows = draft.rows["routings"]
    inside, outside = rows.given("work_center"), rows.given("supplier")
    fix = "A step is done either at a work centre or by a supplier, so clear one of them."
    rows.add(inside & outside, "supplier", "is given as well as a work centre", fix)
    for doer, name in ((inside, "run_minutes"), (outside, "lead_days")):
        rows.add(doer & ~rows.given(name) & ~rows.faulty, name, "The cell is empty", "Fill it in.", quote=False)
    rows.refuse_repeats("step", "item", fix="Give each of an item's steps its own number.")
    return rows.numbers("unit_price", 0) * draft.rates(rows)


def build_steps(draft: Draft, unit_price: Floats) -> Steps:
    rows, item = draft.rows["routings"], draft.item_of("routings")
    number = rows.frame["step"].cast(pl.Float64, strict=False).to_numpy()
    # An item's steps run in the file's order unless every one of them has a number.
    unnumbered = draft.items.cited(item[np.isnan(number)])[item]
    order = np.lexsort((np.where(unnumbered, 0, number), item))
    outside = rows.given("supplier")
    steps = Steps(
        item=item,
        step=rows.texts("step"),
        centre=draft.centre_of,
        run_seconds=np.where(outside, 0, rows.numbers("run_minutes", 0) * 60),
        setup_seconds=np.where(outside, 0, rows.numbers("setup_minutes", 0) * 60),
        wait_seconds=rows.numbers("wait_hours", 0) * HOUR,
        supplier=draft.supplier_of["routings"],
        lead_seconds=np.where(outside, rows.numbers("lead_days", 0) * DAY, 0),
        unit_price=np.where(outside, unit_price, 0),
    ).take(order[rows.kept[order]])
    if unnumbered.any():
        _number_blank_steps(steps, len(draft.items))
    return steps


def _number_blank_steps(steps: Steps, items: int) -> None:
    """A plan must tell an item's steps apart."""
    several = np.bincount(steps.item, minlength=items)[steps.item] > 1
    position = np.arange(len(steps)) - np.searchsorted(steps.item, steps.item) + 1
    blank = several & (steps.step == repeated("", len(steps)))
    steps.step[blank] = [str(number) for number in position[blank]]


def build_centres(draft: Draft) -> Centres:
    centres = draft.centres
    own = centres.spread(draft.calendar_of["work_centers"], NONE)
    machines = centres.spread(centres.table.numbers("machines", 1), 1).astype(np.int64)
    return Centres(centres.texts(), machines, np.where(own == NONE, draft.calendar, own))


def check_closures(draft: Draft) -> None:
    rows = draft.rows["closures"]
    backwards = rows.numbers("end") <= rows.numbers("start")
    rows.add(backwards, "end", "The closure does not end after it starts", "Give its last day.", quote=False)
    rows.leave_out(np.full(len(rows), not draft.calendars.listed), "no calendar to close")


def build_calendars(draft: Draft) -> tuple[Calendar, ...]:
    rows, closures, count = draft.rows["calendars"], draft.rows["closures"], draft.calendars.listed
    shifts: list[list[Shift]] = [[] for _ in range(count)]
    starts, ends = rows.numbers("start") % DAY, rows.numbers("end")
    for position, days in zip(np.flatnonzero(rows.kept), rows.texts("days")[rows.kept], strict=True):
        start, end = int(starts[position]), int(ends[position] + DAY * (ends[position] <= starts[position]))
        shifts[draft.calendars.own[position]] += [Shift(WEEK.index(day), start, end) for day in days.split()]
    spans = np.column_stack([closures.numbers("start"), closures.numbers("end")])[closures.kept]
    closed = draft.calendar_of["closures"][closures.kept]
    # Whatever uses a calendar with no sound row is held back, so its hours only have to exist.
    always = [Shift(day, 0, int(DAY)) for day in range(7)]
    return tuple(
        Calendar(name, tuple(shifts[n] or always), tuple((a, b) for a, b in spans[np.isin(closed, (n, NONE))].tolist()))
        for n, name in enumerate(draft.calendars.ids[:count])
    )
