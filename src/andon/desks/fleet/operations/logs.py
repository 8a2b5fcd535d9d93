"""The commands on machine logs and feeds."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.errors import AndonError
from andon.base.operations import Access, Input, operation

if TYPE_CHECKING:
    from andon.desks.fleet.feeds.standing import Feeds
    from andon.desks.fleet.measures.results import OeeReport
    from andon.desks.fleet.operations import log_views as views
    from andon.desks.fleet.operations.log_views import Template
    from andon.desks.fleet.stored.results import Imported
    from andon.ledger.context import Context
else:
    views = Deferred("andon.desks.fleet.operations.log_views")


@operation("fleet oee", Access.READ, view=views.oee, route="POST /fleet/oee")
def oee(
    context: Context,
    logs: Annotated[Path | None, Input("A folder of tables, or one workbook; the stored fleet by default.")] = None,
    *,
    feed: Annotated[str | None, Input("Read this feed first, and report on its fleet.", "NAME")] = None,
    days: Annotated[int, Input("How many days of the stored fleet.", minimum=1, maximum=3660)] = 28,
) -> OeeReport:
    """Measure OEE for each machine and shift.

    Records are cleaned first, and whatever casts doubt on a row is in its flags.
    """
    from andon.desks.fleet.measures.report import oee_report

    if logs and feed:
        raise AndonError("Give either tables or --feed, not both.", code="bad_input")
    if logs:
        from andon.desks.fleet.tables.reading import read_logs

        floor = read_logs(logs, progress=context.caller.progress)
    else:
        from andon.desks.fleet.feeds.live import stored_or_live

        floor = stored_or_live(context, feed, days=days)
    report = oee_report(floor, context.caller.progress)
    for warning in report.warnings:
        context.caller.warn(warning)
    return report


@operation("fleet import", Access.PROPOSE, view=views.imported, route="POST /fleet/logs")
def import_logs(
    context: Context,
    logs: Annotated[Path, Input("A folder of tables, or one workbook.")],
    *,
    dry_run: Annotated[bool, Input("Report what would change, and store nothing.")] = False,
) -> Imported:
    """Store machine logs.

    Records are added to those already stored, and replace any of the same machine and time. The other tables that
    are supplied replace the stored ones.
    """
    from andon.desks.fleet.stored import importing

    result = importing.import_logs(context, logs, dry_run=dry_run)
    for warning in result.warnings:
        context.caller.warn(warning)
    return result


@operation("fleet template", Access.READ, view=views.template)
def template(
    context: Context,
    file: Annotated[
        Path | None, Input("A workbook (fleet.xlsx by default), or a folder for CSV files.", writes=True)
    ] = None,
    *,
    overwrite: Annotated[bool, Input("Replace files that are already there.")] = False,
) -> Template:
    """Write example machine logs to fill in."""
    from andon.desks.fleet.operations.log_views import Template
    from andon.desks.fleet.tables.template import write_example

    path = file or Path("fleet.xlsx")
    return Template(path, write_example(path, overwrite=overwrite))


@operation("fleet feeds", Access.READ, view=views.feeds, route="GET /fleet/feeds")
def feeds(context: Context) -> Feeds:
    """List the live feeds, and how each is doing."""
    from andon.desks.fleet.feeds.declared import declared
    from andon.desks.fleet.feeds.standing import Feeds, standing_of

    return Feeds([standing_of(context, feed) for feed in declared(context).values()])


@operation("fleet follow", Access.PROPOSE, view=views.feeds)
def follow(
    context: Context,
    names: Annotated[tuple[str, ...], Input("The feeds; all of them by default.", "FEED")] = (),
    *,
    once: Annotated[bool, Input("Store what is new and stop. A feed that fails is an error.")] = False,
) -> Feeds:
    """Store what the live feeds report, until interrupted.

    `andon serve` and `andon worker` do this too.
    """
    from andon.desks.fleet.feeds import live

    live.run(context, names, once=once)
    return feeds(context)


OPERATIONS = (oee, import_logs, template, feeds, follow)
