"""`check` and `recover`: plan a plant, and store nothing."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.errors import AndonError
from andon.base.operations import Access, Input, operation
from andon.desks.supply.operations import tools
from andon.desks.supply.operations.inputs import SkipFaulty, Sure, TimeLimit
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.supply import reports
    from andon.desks.supply.plant.building import LoadedPlant
    from andon.desks.supply.reports import CheckReport, RecoverReport
else:
    reports = Deferred("andon.desks.supply.reports")

_Plant = Annotated[Path | None, Input("A folder of tables, or one workbook. Without it, the stored plant.")]
_Delay = Annotated[
    Mapping[str, float] | None,
    Input(
        "What if this purchase order, or all from this supplier or of this item, is so many days later.",
        "PO_OR_SUPPLIER=DAYS",
        minimum=0,
        maximum=3650,
    ),
]
_Out = Annotated[
    Path | None, Input("Write the plan to this folder, or to a workbook ending in .xlsx.", "DIR", writes=True)
]


@operation("supply check", Access.READ, view=reports.check_view, route="POST /plant/check", tool=tools.CHECK)
def check(
    context: Context,
    plant: _Plant = None,
    *,
    delay: _Delay = None,
    about: Annotated[
        str | None, Input("List only what concerns this purchase order, supplier or item.", "NAME", max_length=200)
    ] = None,
    out: _Out = None,
    skip_faulty: SkipFaulty = False,
) -> "CheckReport":
    """Find the orders that will be late, and why.

    Plans on usual offers alone, with no extra spend.
    """
    from andon.desks.supply.narrowing import narrowed
    from andon.desks.supply.plan_files import write_plan
    from andon.desks.supply.planning.what_if import delayed
    from andon.desks.supply.recovery.usual import plan_as_usual
    from andon.desks.supply.reporting import check_report

    loaded = _load(context, plant, out, skip_faulty)
    planned = delayed(loaded.plant, delay) if delay else loaded.plant
    context.caller.progress("Planning", 0, None)
    plan = plan_as_usual(planned)
    if out:
        write_plan(planned, plan, out)
    without_delay = plan_as_usual(loaded.plant) if delay else None
    report = check_report(planned, loaded.report, plan, without_delay=without_delay, written_to=out)
    return narrowed(report, planned, about) if about else report


@operation("supply recover", Access.READ, view=reports.recover_view, route="POST /plant/recover", tool=tools.WHAT_IF)
def recover(
    context: Context,
    plant: _Plant = None,
    *,
    time_limit: TimeLimit = 5,
    expedite_limit: Annotated[
        Decimal | None, Input("The most extra spend, in place of the plant's own limit.", "AMOUNT", minimum=0)
    ] = None,
    sure: Sure = None,
    delay: _Delay = None,
    out: _Out = None,
    skip_faulty: SkipFaulty = False,
) -> "RecoverReport":
    """Compare ways to save late orders, and recommend one.

    Searches over offers, pull-ins, who gets scarce stock and the order of work. With a history of receipts, each
    order has its chance of shipping on time.
    """
    started = monotonic()
    from andon.desks.supply.hindsight.weighing import weigh_options
    from andon.desks.supply.plan_files import write_plan
    from andon.desks.supply.planning.what_if import delayed
    from andon.desks.supply.recovery.options import Budget
    from andon.desks.supply.reporting import recover_report

    loaded = _load(context, plant, out, skip_faulty)
    planned = delayed(loaded.plant, delay) if delay else loaded.plant
    if expedite_limit is not None:
        planned = replace(planned, expedite_limit=float(expedite_limit))
    # Reading may take a second beyond the limit; after that it comes out of the search.
    seconds = max(time_limit - max(monotonic() - started - 1, 0), 0)
    recovery = weigh_options(context, loaded, planned, Budget(seconds), sure)
    if out:
        write_plan(planned, recovery.best.plan, out)
    return recover_report(planned, loaded.report, recovery, out)


def _load(context: Context, plant: Path | None, out: Path | None, skip_faulty: bool) -> "LoadedPlant":
    from andon.desks.supply.plant.loading import load_plant

    if out:
        _guard_tables(plant, out)
    if plant is None:
        from andon.desks.supply.stored.current import stored_plant

        return stored_plant(context)
    return load_plant(
        plant,
        now=context.clock().timestamp(),
        skip_faulty=skip_faulty,
        data_dir=context.data_dir,
        progress=context.caller.progress,
    )


def _guard_tables(plant: Path | None, out: Path) -> None:
    """A plan has a shipments table, as a plant does. It must neither replace that one nor be read as it."""
    folder = out.parent if out.suffix.lower() == ".xlsx" else out
    among_tables = plant is not None and plant.resolve() in (out.resolve(), folder.resolve())
    if among_tables or ((out / "shipments.csv").exists() and not (out / "pull_ins.csv").exists()):
        raise AndonError(f"{out} is among a plant's own tables. Write the plan somewhere else.", code="bad_input")


OPERATIONS = (check, recover)
