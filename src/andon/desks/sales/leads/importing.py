"""Importing a file of leads or of conversations. Its header tells which."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from andon.base.errors import DryRunError, Fault, InputError
from andon.base.tables.grid import Sheet
from andon.desks.sales import messages
from andon.desks.sales.conversations import importing as conversation_importing
from andon.desks.sales.conversations import reading as conversation_reading
from andon.desks.sales.conversations.rows import link_to_leads
from andon.desks.sales.leads import storing
from andon.desks.sales.leads.columns import find_header, meanings
from andon.desks.sales.leads.reading import read_leads
from andon.desks.sales.records import Contact
from andon.desks.sales.results import Imported
from andon.desks.sales.settings import sales_settings
from andon.desks.sales.sheets import sheet_of, sheets_in
from andon.desks.sales.workflows.detecting import settle
from andon.ledger.context import Context
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction


def import_file(context: Context, path: Path, *, dry_run: bool = False, sandbox: str = REAL) -> Imported:
    return _import(context, sheets_in(path, context.caller.progress), dry_run, sandbox)


def import_contacts(
    context: Context, rows: Sequence[Contact], source: str = "contacts", *, dry_run: bool = False, sandbox: str = REAL
) -> Imported:
    """Rows that another system gave. `source` stands in messages where a file's name would."""
    return _import(context, [sheet_of(rows, source)] if rows else [], dry_run, sandbox)


def _import(context: Context, sheets: Sequence[Sheet], dry_run: bool, sandbox: str) -> Imported:
    settings = sales_settings(context.settings)
    spoken = [sheet for sheet in sheets if conversation_reading.holds_turns(sheet)]
    headed = _sheets_of_leads([sheet for sheet in sheets if sheet not in spoken])
    if sheets and not (spoken or headed):
        fix = "Leads need a column such as email, name or id. Conversations need conversation, role and text."
        raise InputError([Fault("No header of leads or conversations was found", sheets[0].file, fix=fix)])
    tables = [read_leads(sheet, at, settings) for sheet, at in headed.items()]
    turns = [conversation_reading.turns_in(sheet, settings) for sheet in spoken]
    counts: Counter[str] = Counter()
    rejected = [fault for each in tables for fault in each.rejected] + [f for each in turns for f in each.faults]
    try:
        with context.write() as tx:
            for table in tables:
                context.caller.progress("Storing the leads", 0, 1)
                merged = storing.compare(tx, table, sandbox)
                storing.store(tx, merged, table.opt_outs, sandbox)
                counts.update(merged.rows)
                rejected += merged.rejected
            for each in turns:
                counts.update(conversation_importing.store(tx, each.frame, sandbox))
            if dry_run:
                raise DryRunError
            _finish(tx, counts, len(rejected), sandbox)
    except DryRunError:
        pass
    passed_over = tuple(sheet.file for sheet in sheets if sheet not in spoken and sheet not in headed)
    return Imported(
        table=" and ".join(["leads"] * bool(tables or not turns) + ["conversations"] * bool(turns)),
        rows=counts["created"] + counts["updated"] + counts["unchanged"] + len(rejected),
        created=counts["created"],
        updated=counts["updated"],
        unchanged=counts["unchanged"],
        duplicates=counts["duplicates"],
        rejected=sorted(rejected, key=lambda fault: (fault.file, fault.row)),
        dry_run=dry_run,
        columns={header: name for each in tables for header, name in each.columns.items()},
        notes=[
            *(note for each in tables for note in each.notes),
            *(note for each in turns for note in each.notes),
            *[messages.PASSED_OVER(sheets=passed_over)] * bool(passed_over),
        ],
    )


def _sheets_of_leads(sheets: Sequence[Sheet]) -> dict[Sheet, int]:
    """With the place of each one's header. Where some sheets have addresses, the others are passed over."""
    headed = {sheet: at for sheet in sheets if (at := find_header(sheet)) is not None}
    return {sheet: at for sheet, at in headed.items() if "email" in meanings(sheet.top[at])} or headed


def _finish(tx: Transaction, counts: Counter[str], rejected: int, sandbox: str) -> None:
    link_to_leads(tx, sandbox)
    settle(tx, sandbox)
    tx.audit("sales.imported", "", {**counts, "rejected": rejected}, sandbox=sandbox)
