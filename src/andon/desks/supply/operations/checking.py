"""Judging a written plan."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.errors import AndonError
from andon.base.money import Money
from andon.base.operations import Access, Input, operation
from andon.desks.supply.operations.inputs import SkipFaulty

if TYPE_CHECKING:
    from andon.desks.supply.operations import views
    from andon.desks.supply.operations.views import Verified
    from andon.desks.supply.plant.model import Plant
    from andon.ledger.context import Context
else:
    views = Deferred("andon.desks.supply.operations.views")


@operation("supply verify", Access.READ, view=views.verified)
def verify(
    context: "Context",
    plant: Annotated[Path, Input("A folder of tables, or one workbook.")],
    plan: Annotated[Path, Input("The folder or workbook that --out wrote.")],
    *,
    as_of: Annotated[datetime | None, Input("When the plan was made, if the plant has no as_of.", "TIME")] = None,
    expedite_limit: Annotated[float | None, Input("Use this limit, not the plant's.", "AMOUNT", minimum=0)] = None,
    skip_faulty: SkipFaulty = False,
) -> "Verified":
    """Check a written plan against its plant.

    Lists each rule that the plan breaks and works out its figures again, with none of the planner's code.
    Use it on a plan that was edited by hand or made by another tool.
    """
    from andon.desks.supply.checking import verdict
    from andon.desks.supply.checking.reading import read_plan
    from andon.desks.supply.operations.views import Breach, Verified

    model = _plant_at(context, plant, as_of, skip_faulty)
    if expedite_limit is not None:
        model = replace(model, expedite_limit=expedite_limit)
    found = verdict.verify(model, read_plan(plan, model))
    return Verified(
        valid=found.valid,
        breaches=[Breach(verdict.rule_of(breach), breach) for breach in found.breaches],
        as_of=model.moment(model.now),
        orders_late=len(found.late_orders),
        orders_unshipped=len(found.unshipped_orders),
        late_days=round(found.late_days, 3),
        currency=model.currency,
        late_cost_minor=Money.of(found.late_cost, model.currency),
        incremental_cost_minor=Money.of(found.extra_spend, model.currency),
        purchase_value_minor=Money.of(found.purchase_value, model.currency),
        mean_order_day=round(found.mean_order_day, 1),
    )


def _plant_at(context: "Context", path: Path, as_of: datetime | None, skip_faulty: bool) -> "Plant":
    from andon.base.tables.times import FIRST_YEAR, LAST_YEAR
    from andon.desks.supply.plant.loading import load_plant

    now, progress = context.clock().timestamp(), context.caller.progress
    loaded = load_plant(path, now=now, skip_faulty=skip_faulty, data_dir=context.data_dir, progress=progress)
    if as_of is None:
        # The clock has moved on since the plan was made, so judging by it would fault a sound plan.
        if loaded.tables.settings.as_of is None:
            raise AndonError(f"{path} has no as_of setting. Give --as-of, the time of planning.", code="bad_input")
        return loaded.plant
    if not FIRST_YEAR <= as_of.year <= LAST_YEAR:
        raise AndonError(f"--as-of {as_of} is not in the years {FIRST_YEAR} to {LAST_YEAR}.", code="bad_input")
    return replace(loaded.plant, now=as_of.replace(tzinfo=as_of.tzinfo or loaded.plant.zone).timestamp())


OPERATIONS = (verify,)
