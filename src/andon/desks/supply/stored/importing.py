"""Replacing a site's tables, and keeping what must outlive them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from math import inf
from typing import cast

import polars as pl
from sqlalchemy import delete, insert, update

from andon.desks.supply.chain.jobs import review_setbacks
from andon.desks.supply.plant.layouts.order_file import OrderForm
from andon.desks.supply.plant.stored_form import dump_table, load_tables
from andon.desks.supply.plant.tables import PlantTables
from andon.desks.supply.stored import (
    changes,
    current,
    messages,
    past_receipts,
    placed_rows,
    promises,
    schema,
    setbacks,
    sites,
)
from andon.desks.supply.stored.catching_up import caught_up
from andon.desks.supply.stored.current import StoredPlant
from andon.desks.supply.stored.matching import ErpLine, Export, Receipt, Stage, match
from andon.desks.supply.stored.placed import Placed
from andon.desks.supply.stored.results import Moved, TableChange
from andon.desks.supply.stored.sites import Site
from andon.ledger.transaction import Transaction

_STAGES = {"draft": Stage.DRAFT, "quotation": Stage.DRAFT, "on hold": Stage.DRAFT, "cancelled": Stage.CANCELLED}


@dataclass(frozen=True)
class Stored:
    now: StoredPlant
    changed: bool
    tables: Sequence[TableChange]
    moved: Sequence[Moved]
    matched: Sequence[Placed]  # our purchases whose standing has changed


def store_tables(
    tx: Transaction,
    sandbox: str,
    new: PlantTables,
    *,
    as_of: float | None = None,
    skip_faulty: bool = False,
    drop_others: bool = False,
) -> Stored:
    """Raises every fault of the plant that they would make, and the transaction then changes nothing."""
    before = sites.find(tx, sandbox)
    old_contents = current.contents(tx, sandbox)
    old = load_tables(old_contents)
    kept = PlantTables() if drop_others else replace(old, order_form=before.order_form if before else None)
    site = _next_site(tx, sandbox, before, kept.replaced_by(new), as_of or _time_of(tx, before, new))
    sites.save(tx, site)
    if "purchase_orders" in new:
        new = promises.keep_first(tx, sandbox, new, site.revision)
    merged = kept.replaced_by(new)
    contents = {name: dump_table(new, name) for name in new.names}
    different = {name: content for name, content in contents.items() if content != old_contents.get(name)}
    dropped = [name for name in old.names if name not in merged]
    same_site = before is not None and as_of in (None, before.as_of) and before.order_form == site.order_form
    changed = bool(different or dropped) or not same_site
    if before and not changed:
        # The same export again must not turn the clock back, nor make a plan stale.
        site = before
        sites.save(tx, site)
    times = current.table_times(tx, sandbox) | (dict.fromkeys(new.names, site.as_of) if changed else {})
    loaded = current.build_at(site, caught_up(merged, times), site.time(tx.now), skip_faulty=skip_faulty)
    matched: Sequence[Placed] = ()
    if changed:
        if "receipts" in different or drop_others:
            past_receipts.keep_earlier(tx, sandbox, old, merged, forget=drop_others)
        _write(tx, site, different, new.names, dropped)
        matched = _match(tx, site, merged, _vanished(old, merged), inf if "stock" in new else None)
        if not loaded.report.skipped and setbacks.of_site(tx, sandbox):
            setbacks.end_overtaken(tx, sandbox, current.completed(tx, site, loaded).undisturbed)
        review_setbacks(tx)
    if before and site.as_of < before.as_of:
        older = messages.OLDER_EXPORT(as_of=site.moment(site.as_of), stored=site.moment(before.as_of))
        loaded = replace(loaded, report=replace(loaded.report, notes=(*loaded.report.notes, older)))
    tables = [changes.table_change(name, old, merged) for name in (*new.names, *dropped)]
    return Stored(
        current.completed(tx, site, loaded), changed, tables, changes.moved_arrivals(site, old, merged), matched
    )


def match_placed(tx: Transaction, site: Site) -> None:
    """Looks for our purchases in the tables that are already stored."""
    _match(tx, site, load_tables(current.contents(tx, site.sandbox, "purchase_orders", "receipts")), frozenset(), None)


def _time_of(tx: Transaction, before: Site | None, new: PlantTables) -> float:
    """Tables that come without settings leave the plant's clock running."""
    if before and "settings" not in new:
        return before.time(tx.now)
    return new.settings.as_of or tx.now.timestamp()


def _next_site(tx: Transaction, sandbox: str, before: Site | None, tables: PlantTables, as_of: float) -> Site:
    return Site(
        sandbox=sandbox,
        revision=before.revision + 1 if before else 1,
        started=before.started if before else as_of,
        as_of=as_of,
        imported_at=tx.now,
        timezone=tables.settings.zone.key,
        order_form=cast(OrderForm | None, tables.order_form),
        checked=before.checked if before else None,
    )


def _write(
    tx: Transaction, site: Site, different: Mapping[str, bytes], supplied: Sequence[str], dropped: Sequence[str]
) -> None:
    table, ours = schema.tables, schema.tables.c.sandbox == site.sandbox
    tx.db.execute(delete(table).where(ours, table.c.name.in_([*different, *dropped])))
    tx.db.execute(update(table).where(ours, table.c.name.in_(supplied)).values(as_of=site.as_of))
    for name, content in different.items():
        tx.db.execute(insert(table).values(sandbox=site.sandbox, name=name, as_of=site.as_of, content=content))
    details = {"revision": site.revision, "replaced": list(different), "dropped": dropped}
    tx.audit("plant.imported", "plant", details, sandbox=site.sandbox)


def _vanished(old: PlantTables, new: PlantTables) -> frozenset[tuple[str, str]]:
    """Supplier and item of each open line that has been received or has left the table."""
    gone = old.used("purchase_orders").join(
        new.used("purchase_orders"), on=["po", "item", "received"], how="anti", nulls_equal=True
    )
    return frozenset(gone.select(pl.col("supplier", "item").fill_null("").str.to_lowercase()).iter_rows())


def _match(
    tx: Transaction, site: Site, tables: PlantTables, vanished: frozenset[tuple[str, str]], stock_as_of: float | None
) -> list[Placed]:
    placed = placed_rows.of_site(tx, site.sandbox)
    if not placed:
        return []
    before = deepcopy(placed)
    items = list({each.item.lower() for each in placed})
    times = current.table_times(tx, site.sandbox)
    export = Export(
        lines=_erp_lines(tables, items),
        receipts=_receipts(tables, items),
        first_seen=promises.first_seen(tx, site.sandbox),
        vanished=vanished,
        as_of=times.get("purchase_orders", site.as_of),
        stock_as_of=stock_as_of or times.get("stock", 0),
    )
    match(placed, export)
    changed = [each for each, was in zip(placed, before, strict=True) if each != was]
    placed_rows.save(tx, changed)
    return changed


def _of_items(frame: pl.DataFrame, items: Sequence[str]) -> pl.DataFrame:
    names = pl.col("item", "supplier").fill_null("").str.to_lowercase()
    return frame.with_columns(names, pl.col("po").fill_null("")).filter(pl.col("item").is_in([*items, ""]))


def _erp_lines(tables: PlantTables, items: Sequence[str]) -> dict[str, list[ErpLine]]:
    lines = defaultdict(list)
    for row in _of_items(tables["purchase_orders"], items).iter_rows(named=True):
        quantity = (row["quantity"] or 0) * (row["units_per_pack"] or 1)
        # A faulty row is left out of the plant, like a draft.
        stage = Stage.DRAFT if row["_faulty"] else _STAGES.get(row["status"], Stage.LIVE)
        expected = row["expected"] or row["promised"]
        delivered = row["status"] == "closed" or (row["received"] or 0) >= (row["quantity"] or 0)
        lines[row["item"]].append(
            ErpLine(row["po"], row["supplier"], quantity, expected, row["reference"] or "", stage, delivered)
        )
    return lines


def _receipts(tables: PlantTables, items: Sequence[str]) -> dict[str, list[Receipt]]:
    receipts = defaultdict(list)
    rows = _of_items(tables.used("receipts"), items).select("item", "po", "supplier", "quantity", "received")
    for item, *receipt in rows.iter_rows():
        receipts[item].append(Receipt(*receipt))
    return receipts
