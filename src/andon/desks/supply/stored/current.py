"""The stored plant as it stands now: its tables, the policy's estimates, what we placed and its setbacks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import polars as pl
from sqlalchemy import select

from andon.base.messages import Message
from andon.desks.supply.plant.building import LoadedPlant, build_plant
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.plant.stored_form import load_tables
from andon.desks.supply.plant.tables import PlantTables
from andon.desks.supply.stored import messages, placed_rows, schema, setbacks, sites
from andon.desks.supply.stored.catching_up import caught_up
from andon.desks.supply.stored.estimates import with_estimates
from andon.desks.supply.stored.placed import Placed, Standing, with_placed
from andon.desks.supply.stored.sites import DESK, Site
from andon.ledger import policy
from andon.ledger.context import Context
from andon.ledger.records import REAL, Policy
from andon.ledger.transaction import Transaction


@dataclass(frozen=True, eq=False)
class StoredPlant(LoadedPlant):
    site: Site
    table_times: Mapping[str, float]  # when each table was exported
    undisturbed: Plant  # with no setback


def stored_plant(context: Context, sandbox: str = REAL, policy_version: int | None = None) -> StoredPlant:
    """Under the current policy, unless a version is given."""
    with context.read() as tx:
        site = sites.get(tx, sandbox)
        tables = caught_up(load_tables(contents(tx, sandbox)), table_times(tx, sandbox))
        loaded = build_at(site, tables, site.time(tx.now), skip_faulty=True)
        return completed(tx, site, loaded, policy_version)


def contents(tx: Transaction, sandbox: str, *names: str) -> dict[str, bytes]:
    """The stored form of the named tables, or of all."""
    columns = schema.tables.c
    query = select(columns.name, columns.content).where(columns.sandbox == sandbox)
    return {row.name: row.content for row in tx.db.execute(query.where(columns.name.in_(names)) if names else query)}


def table_times(tx: Transaction, sandbox: str) -> dict[str, float]:
    columns = schema.tables.c
    rows = tx.db.execute(select(columns.name, columns.as_of).where(columns.sandbox == sandbox))
    return {row.name: row.as_of for row in rows}


def build_at(site: Site, tables: PlantTables, now: float, *, skip_faulty: bool) -> LoadedPlant:
    """The site's `as_of` stands in for the settings', which may be silent or older than the latest import."""
    others = tables.with_frame("settings", tables["settings"].filter(pl.col("setting") != "as_of"))
    as_of = {"setting": "as_of", "value": datetime.fromtimestamp(site.as_of, UTC).isoformat()}
    return build_plant(others.with_rows("settings", [as_of]), now=now, skip_faulty=skip_faulty)


def completed(tx: Transaction, site: Site, loaded: LoadedPlant, policy_version: int | None = None) -> StoredPlant:
    estimates = (
        policy.version(tx, DESK, policy_version, simulated=site.simulated)
        if policy_version
        else policy.current(tx, DESK, simulated=site.simulated)
    )
    placed = placed_rows.on_their_way(tx, site.sandbox, loaded.plant.now)
    times = table_times(tx, site.sandbox)
    label = [messages.SIMULATED(sandbox=site.sandbox)] if site.simulated else []
    notes = (*label, *loaded.report.notes, *_notes(site, times, estimates, placed, loaded.plant.now))
    plant = with_placed(with_estimates(loaded.plant, estimates.values), placed)
    suffered = setbacks.of_site(tx, site.sandbox)
    report = replace(loaded.report, notes=(*notes, *setbacks.notes(site, suffered)))
    return StoredPlant(setbacks.with_setbacks(plant, suffered), report, loaded.tables, site, times, plant)


def _notes(
    site: Site, times: Mapping[str, float], estimates: Policy, placed: Sequence[Placed], now: float
) -> Iterator[Message]:
    kept = {name: time for name, time in sorted(times.items()) if time < site.as_of}
    if kept and not site.simulated:
        yield messages.KEPT_TABLES(tables=tuple(kept), as_of=site.moment(min(kept.values())))
    if estimates.values:
        yield messages.ESTIMATES(version=estimates.version)
    if counted := [each for each in placed if each.standing is Standing.ON_ORDER and each.is_purchase]:
        yield messages.COUNTED(count=len(counted))
    if doubtful := [each for each in counted if each.doubtful(now)]:
        yield messages.DOUBTFUL(count=len(doubtful))
