"""Judging a written plan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.errors import AndonError
from andon.base.messages import Message
from andon.base.money import Money
from andon.base.operations import Access, Input, operation
from andon.base.views import Facts, Table, View
from andon.desks.supply.checking import messages

if TYPE_CHECKING:
    from andon.desks.supply.plant.model import Plant
    from andon.ledger.context import Context


@dataclass(frozen=True, slots=True)
class Breach:
    rule: str
    message: Message


@dataclass(frozen=True, slots=True)
class Verified:
    valid: bool
    breaches: Sequence[Breach]
    as_of: datetime
    orders_late: int
    orders_unshipped: int
    late_days: float
    currency: str
    late_cost_minor: Money
    incremental_cost_minor: Money
    purchase_value_minor: Money
    mean_order_day: float


def _view(result: Verified) -> View:
    yield messages.VALID() if result.valid else messages.INVALID(count=len(result.breaches))
    rows = [(breach.rule, breach.message) for breach in result.breaches]
    yield Table(["Rule", "What is wrong"], rows, limit=20, rest="Add --json to see them all.")
    yield Facts(
        [
            ("As of", result.as_of),
            ("Orders late", result.orders_late),
            ("Of which never ship", result.orders_unshipped or None),
            ("Late days", result.late_days),
            ("Late cost", result.late_cost_minor),
            ("Extra spend", result.incremental_cost_minor),
            ("Purchase value", result.purchase_value_minor),
            ("Mean order day", result.mean_order_day),
        ]
    )


@operation("supply verify", Access.READ, view=_view)
def verify(
    context: "Context",
    plant: Annotated[Path, Input("A folder of tables, or one workbook.")],
    plan: Annotated[Path, Input("The folder or workbook that --out wrote.")],
    *,
    as_of: Annotated[datetime | None, Input("When the plan was made, if the plant has no as_of.", "TIME")] = None,
    expedite_limit: Annotated[float | None, Input("Use this limit, not the plant's.", "AMOUNT", minimum=0)] = None,
    skip_faulty: Annotated[bool, Input("Leave out the orders that faulty rows touch.")] = False,
) -> Verified:
    """Check a written plan against its plant.

    Lists each rule that the plan breaks and works out its figures again, with none of the planner's code.
    Use it on a plan that was edited by hand or made by another tool.
    """
    from andon.desks.supply.checking import verdict
    from andon.desks.supply.checking.reading import read_plan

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
