"""Which orders a setback makes late, or later."""

from collections.abc import Mapping, Sequence

from andon.desks.supply.cases import freshness
from andon.desks.supply.planning.plan import Choices, Plan
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.stored.setbacks import Setback, with_setbacks

NEVER = 2e11  # stands for infinity, which JSON cannot hold

Late = Mapping[str, float]  # each late order, and when it ships


def late_lines(plant: Plant, plan: Plan) -> dict[str, list[int]]:
    lines: dict[str, list[int]] = {}
    for line in plan.late.tolist():
        if plan.ships[line] - plant.orders.due[line] > freshness.GRACE_SECONDS:
            lines.setdefault(plant.orders.order[line], []).append(line)
    return lines


def late_in(plant: Plant, plan: Plan) -> Late:
    return {order: min(float(plan.ships[lines].max()), NEVER) for order, lines in late_lines(plant, plan).items()}


def worse(plant: Plant, late: Late, before: Mapping[str, float | None]) -> list[str]:
    """Those of `before` that are late now, and were on time or would have shipped on an earlier day."""
    return [
        order
        for order, was in before.items()
        if order in late and (was is None or plant.day(late[order]) > plant.day(was))
    ]


def blame(undisturbed: Plant, choices: Choices | None, setbacks: Sequence[Setback]) -> Late | None:
    """Gives each setback that is new the orders that slip when it is added to those before it.

    If there is one, it also gives what is late with them all.
    """
    new = [each for each in setbacks if each.in_force and each.looked_at is None]
    so_far = {each.signal_id for each in setbacks} - {each.signal_id for each in new}

    def late() -> Late:
        plant = with_setbacks(undisturbed, [each for each in setbacks if each.signal_id in so_far])
        return late_in(plant, freshness.plan_again(plant, choices))

    if not new:
        return None
    before = late()
    for setback in new:
        so_far.add(setback.signal_id)
        after = late()
        for order in worse(undisturbed, after, {order: before.get(order) for order in after}):
            setback.orders.setdefault(order, before.get(order))
        before = after
    return before


def shipping(plant: Plant, instant: float) -> str | None:
    return plant.moment(instant).isoformat(timespec="seconds") if instant < NEVER else None
