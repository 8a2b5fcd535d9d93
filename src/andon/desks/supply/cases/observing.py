"""Newer tables, from a user's export or a simulated ERP, and all that follows from them."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import cast

from andon.base.errors import ConflictError, Fault, InputError
from andon.base.working_time import HOUR
from andon.desks.supply.cases import evaluation, follow_up, opening, presenting, records
from andon.desks.supply.cases.records import Case
from andon.desks.supply.cases.results import Imported, State
from andon.desks.supply.plant.loading import load_plant, read_tables
from andon.desks.supply.plant.stored_form import load_tables
from andon.desks.supply.plant.tables import PlantTables
from andon.desks.supply.stored import current, schema, settling, sites
from andon.desks.supply.stored.choices import DEFAULT_SEQUENCING
from andon.desks.supply.stored.erp import SIMULATED_ERP, SimulatedErp
from andon.desks.supply.stored.importing import Stored, store_tables
from andon.ledger.context import Context
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction


class _DryRunError(Exception):
    """Rolls a transaction back."""


def import_plant(context: Context, path: Path, *, skip_faulty: bool, drop_others: bool, dry_run: bool) -> Imported:
    stored, closed = store_files(context, path, skip_faulty=skip_faulty, drop_others=drop_others, dry_run=dry_run)
    return reported(context, stored, closed, dry_run=dry_run)


def reported(context: Context, stored: Stored, closed: list[str], *, dry_run: bool) -> Imported:
    context.caller.progress("Following the approved plan", 0, None)
    found = follow_up.FollowUp() if dry_run else follow_up.follow_up(context, REAL)
    return Imported(
        reading=stored.now.report,
        changed=stored.changed,
        dry_run=dry_run,
        tables=stored.tables,
        moved=stored.moved,
        placed=[settling.describe(stored.now.site, each, stored.now.plant.now) for each in stored.matched],
        cases_closed=closed,
        proposals=presenting.waiting(found.proposed),
        newly_late=found.newly_late,
    )


def store_files(
    context: Context, path: Path, *, skip_faulty: bool, drop_others: bool = False, dry_run: bool = False
) -> tuple[Stored, list[str]]:
    earlier, now = kept_tables(context, drop_others=drop_others)
    new = read_tables(path, now=now, data_dir=context.data_dir, stored=earlier, progress=context.caller.progress)
    return store(context, new, skip_faulty=skip_faulty, drop_others=drop_others, dry_run=dry_run)


def kept_tables(context: Context, *, drop_others: bool) -> tuple[PlantTables | None, float]:
    """What newer tables join, and the plant's time."""
    with context.read() as tx:
        site = None if drop_others else sites.find(tx, REAL)
        earlier = replace(load_tables(current.contents(tx, REAL)), order_form=site.order_form) if site else None
        return earlier, site.time(tx.now) if site else tx.now.timestamp()


def store(
    context: Context,
    new: PlantTables,
    *,
    skip_faulty: bool,
    drop_others: bool,
    dry_run: bool,
    read_at: datetime | None = None,
) -> tuple[Stored, list[str]]:
    """Also gives the cases that these tables close."""
    context.caller.progress("Storing the tables", 0, None)
    with suppress(_DryRunError), context.write() as tx:
        # Tables that were read later may show an order of ours that these lack, which would then look received.
        if read_at and (site := sites.find(tx, REAL)) and read_at < site.imported_at <= tx.now:
            raise ConflictError("Other tables were imported while the ERP was being read. Sync again.")
        stored = store_tables(tx, REAL, new, skip_faulty=skip_faulty, drop_others=drop_others)
        watched = evaluation.watch(tx, REAL, stored.now.tables) if stored.changed else []
        under_way = {case.id for case in watched if case.state is not State.CLOSED}
        evaluated = [evaluation.evaluate(tx, case) for case in watched]
        if dry_run:
            raise _DryRunError
    return stored, [case.id for case in evaluated if case.state is State.CLOSED and case.id in under_way]


def evaluate(context: Context, id: str) -> None:
    with context.write() as tx:
        case = records.get(tx, id)
        tables = load_tables(current.contents(tx, case.sandbox, "orders", "shipments"))
        evaluation.watch(tx, case.sandbox, tables)
        evaluation.evaluate(tx, case)


def seed(context: Context, sandbox: str | None, path: Path | None) -> Case:
    """A sandbox that exists already is left as it is."""
    if sandbox is not None and not (sandbox.strip() and sandbox.isprintable()):
        raise InputError([Fault("cannot name a sandbox", value=sandbox, fix="Use 1 to 128 printable characters.")])
    clock = context.clock().timestamp()
    files = path or _erp(context, REAL).reference_plant
    loaded = load_plant(files, now=clock, data_dir=context.data_dir, progress=context.caller.progress)
    return make_sandbox(context, sandbox, loaded.tables, loaded.plant.now, reference=path is None)


def make_sandbox(
    context: Context, sandbox: str | None, tables: PlantTables, now: float, *, reference: bool = False
) -> Case:
    with context.write() as tx:
        if sandbox and (case := records.latest(tx, sandbox)):
            return case
        sandbox = sandbox or tx.new_id("w", schema.sites.c.sandbox)
        store_tables(tx, sandbox, tables, as_of=now)
        _erp(context, sandbox).create(tables, now, reference=reference)
        return opening.new_case(tx, sandbox)


def advance(context: Context, id: str, hours: float) -> None:
    with context.write() as tx:
        case = records.get(tx, id)
        if not sites.get(tx, case.sandbox).simulated:
            raise ConflictError(
                f"Case {case.id} is real, and only a sandbox's clock can be advanced. "
                "Import newer tables with `andon supply import`.",
                code="not_simulated",
            )
        followed, erp = records.followed(tx, case.sandbox), _erp(context, case.sandbox)
        plan = records.plan_of(tx, followed, followed.selected) if followed else None
        # The lock keeps two advances in order. If this transaction is lost, the next one reads what it missed.
        erp.advance(round(hours * HOUR), plan["choices"]["sequencing"] if plan else DEFAULT_SEQUENCING)
        _take_export(tx, case, *erp.export())
    follow_up.follow_up(context, case.sandbox)


def _take_export(tx: Transaction, case: Case, tables: PlantTables, as_of: float) -> None:
    stored = store_tables(tx, case.sandbox, tables, as_of=as_of, skip_faulty=True)
    evaluation.watch(tx, case.sandbox, stored.now.tables)


def _erp(context: Context, sandbox: str) -> SimulatedErp:
    return cast(SimulatedErp, context.connector(SIMULATED_ERP, sandbox))
