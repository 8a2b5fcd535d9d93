"""Deliveries with their first promises: those that came, and those that are overdue."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from andon.base.columns import Columns, Flags, Floats, Ints, group_edges
from andon.base.working_time import DAY, LocalTime
from andon.desks.supply.plant.tables import PlantTables

# A line that is still open so long after its promise was most likely never closed.
FORGOTTEN_DAYS = 180
COLUMNS = {"po": pl.String, "supplier": pl.String, "item": pl.String} | dict.fromkeys(
    ("ordered", "promised", "received"), pl.Float64
)
_LINE = [pl.col("po").alias("po_key"), pl.col("item").fill_null("").str.to_lowercase().alias("item_key")]
_KEYS = ["po_key", "item_key"]


@dataclass(frozen=True, eq=False, repr=False)
class Deliveries(Columns):
    """One row for each line, in the order of their promises."""

    delivery: Ints  # the same for the lines of one purchase order that were promised for one day
    ordered: Floats  # NaN where it is not known
    promised: Floats
    received: Floats  # where it is open: when it was last seen to be
    open: Flags

    @cached_property
    def slip(self) -> Floats:
        """A bare date says nothing of the hour, so then only whole days count."""
        bare = (self.promised % DAY == 0) | (self.received % DAY == 0)
        exact = (self.received - self.promised) / DAY
        return np.where(bare & ~self.open, day_of(self.received) - day_of(self.promised), exact)

    @property
    def late(self) -> Flags:
        return self.open | (day_of(self.received) > day_of(self.promised))

    @cached_property
    def arrived(self) -> int:
        """How many deliveries have come."""
        return len(np.unique(self.delivery[~self.open]))

    def known_at(self, time: float) -> "Deliveries":
        """Lines that were not due yet are left out, since only the early ones among them would show."""
        due = self.take((self.promised <= time) & ((self.promised < time) | (self.received <= time)))
        return replace(due, received=np.minimum(due.received, time), open=due.open | (due.received > time))


@dataclass(frozen=True, eq=False)
class History:
    by_supplier: Mapping[str, Deliveries]
    now: float
    unpromised: int  # receipts that teach nothing, since nothing says when they were due

    def known(self, supplier: str) -> Deliveries | None:
        found = self.by_supplier.get(supplier)
        return found and found.known_at(self.now)


def day_of(wall: Floats) -> Floats:
    """Midnight belongs to the day that it ends."""
    return np.ceil(wall / DAY) - 1


def weekday_of(wall: Floats) -> Floats:
    """Monday is 0."""
    return (day_of(wall) + 3) % 7


def receipts_in(tables: PlantTables) -> pl.DataFrame:
    """A return is no delivery."""
    return tables.used("receipts").filter(pl.col("quantity").fill_null(1) > 0).select(*COLUMNS)


def history_of(
    tables: PlantTables, receipts: pl.DataFrame, now: float | None, promises: pl.DataFrame | None = None
) -> History:
    """`promises` are first ones that the tables no longer show. With no `now`, it ends with its last receipt."""
    stated = tables["purchase_orders"].select("po", "item", "promised")
    came = _first_promised(receipts, stated if promises is None else pl.concat([stated, promises]))
    came = _promised_by_offers(_with_ids(came, tables), tables)
    now = float(came["received"].to_numpy().max(initial=0)) if now is None else now
    usable = came.drop_nulls("promised").with_columns(open=False)
    rows = pl.concat([usable, _with_ids(_overdue(tables, came, now), tables)])
    spelt_alike = pl.col("supplier").first().over(pl.col("supplier").str.to_lowercase())
    rows = rows.with_columns(spelt_alike).sort("supplier", "promised", "po", "received")
    return _grouped(rows, tables.settings.zone, now, len(came) - len(usable))


def _first_promised(receipts: pl.DataFrame, promises: pl.DataFrame) -> pl.DataFrame:
    """Each receipt takes the last of its line's first promises that is no later than its own."""
    known = promises.drop_nulls().select(*_LINE, first="promised").sort("first")
    rows = receipts.with_columns(*_LINE, own=pl.coalesce("promised", "received")).sort("own")
    rows = rows.join_asof(known, left_on="own", right_on="first", by=_KEYS, check_sortedness=False)
    rows = rows.join(known.group_by(_KEYS).agg(earliest=pl.col("first").min()), on=_KEYS, how="left")
    return rows.with_columns(promised=pl.coalesce("first", "promised", "earliest")).select(*COLUMNS)


def _with_ids(rows: pl.DataFrame, tables: PlantTables) -> pl.DataFrame:
    """A receipt may give a supplier's name, or its id in another letter case."""
    listed = tables.used("suppliers")
    ids = pl.concat([tables.used(name)["supplier"] for name in ("purchase_orders", "offers", "suppliers")])
    spellings = {name.lower(): id for id, name in listed.select("supplier", "name").drop_nulls().iter_rows()}
    spellings |= {id.lower(): id for id in ids.drop_nulls().unique(maintain_order=True)}
    own = pl.col("supplier")
    return rows.with_columns(own.str.to_lowercase().replace_strict(spellings, default=own)) if spellings else rows


def _promised_by_offers(rows: pl.DataFrame, tables: PlantTables) -> pl.DataFrame:
    """With no promise on record, the supplier's stated lead time is the promise, if it states only one."""
    days = pl.col("lead_days").fill_null(0) + pl.col("lead_hours").fill_null(0) / 24
    leads = _with_ids(tables.used("offers"), tables).select(
        "supplier", _LINE[1], days=days, working=pl.col("lead_working_days").fill_null(0).ceil().cast(pl.Int32)
    )
    leads = leads.unique().unique(["supplier", "item_key"], keep="none")
    rows = rows.with_columns(_LINE[1]).join(leads, on=["supplier", "item_key"], how="left")
    placed = pl.from_epoch((pl.col("ordered") - 1).cast(pl.Int64)).dt.replace_time_zone("UTC")
    placed = placed.dt.convert_time_zone(tables.settings.zone.key).dt.date()
    worked = (placed.dt.add_business_days(pl.col("working"), roll="forward") - placed).dt.total_days()
    lead = pl.when(pl.col("working") > 0).then(worked).otherwise("days")
    return rows.with_columns(promised=pl.coalesce("promised", pl.col("ordered") + lead * DAY)).select(*COLUMNS)


def _overdue(tables: PlantTables, came: pl.DataFrame, now: float) -> pl.DataFrame:
    """Lines of which nothing has come."""
    lines = tables.used("purchase_orders").filter(
        pl.col("supplier").is_not_null(),
        pl.col("received").fill_null(0) == 0,
        pl.col("promised").is_between(now - FORGOTTEN_DAYS * DAY, now, closed="left"),
    )
    lines = lines.with_columns(_LINE).join(came.select(*_LINE, "promised"), on=[*_KEYS, "promised"], how="anti")
    return lines.with_columns(ordered=pl.lit(None, pl.Float64), received=pl.lit(now, pl.Float64)).select(
        *COLUMNS, open=True
    )


def _grouped(rows: pl.DataFrame, zone: ZoneInfo, now: float, unpromised: int) -> History:
    times = rows.select("ordered", "promised", "received").to_numpy().astype(float)
    known = times[np.isfinite(times)]
    local = LocalTime(zone, known.min(initial=now) - DAY, known.max(initial=now) + DAY)
    ordered, promised, received = local.wall(times.T)
    keys = rows.select("supplier", pl.col("po").fill_null(""), day=day_of(promised))
    delivery = keys.with_row_index().select(pl.col("index").first().over(keys.columns)).to_series().to_numpy()
    every = Deliveries(delivery.astype(np.int64), ordered, promised, received, rows["open"].to_numpy())
    names = rows["supplier"].unique(maintain_order=True).to_list()
    edges = group_edges(rows["supplier"].rle_id().to_numpy().astype(np.int64), len(names))
    by_supplier = {name: every.take(np.arange(edges[n], edges[n + 1])) for n, name in enumerate(names)}
    return History(by_supplier, float(local.wall(np.array([now]))[0]), unpromised)
