"""What a model is shown of a shortage. It comes from the plant's tables and the plan, never from a simulator."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from andon.base.messages import Message, spell
from andon.desks.supply.planning.pegging import peg
from andon.desks.supply.planning.plan import CauseKind, Plan
from andon.desks.supply.plant.model import NONE, Plant, Source
from andon.desks.supply.review import messages

MOST_ORDERS = 20
_MOST_CAUSES = 8
_MOST_PARENTS = 4


@dataclass(frozen=True)
class Dossier:
    item: str | None
    shortage_units: float
    orders_held_up: int  # by the item
    orders_late: int  # for any reason
    orders: Sequence[Mapping[str, Any]]
    evidence: Mapping[str, Message]

    @property
    def order_ids(self) -> list[str]:
        return list(dict.fromkeys(each["id"] for each in self.orders))

    @property
    def summary(self) -> Message:
        if self.item is None:
            return messages.NOT_SHORT(count=self.orders_late)
        return messages.SHORT(
            count=self.orders_held_up, total=self.orders_late, units=self.shortage_units, item=self.item
        )

    def to_data(self) -> dict[str, Any]:
        evidence = [{"id": id, "text": str(message)} for id, message in self.evidence.items()]
        return vars(self) | {"evidence": evidence}


def gather(plant: Plant, plan: Plan) -> Dossier:
    """Of the one part that holds up most order lines. The plan has a late line."""
    waits_for = _parts_waited_for(plant, plan)
    if not waits_for:
        late = plan.late.tolist()
        return Dossier(None, 0, 0, plan.orders_late, _orders(plant, plan, late, {}), _numbered(_causes(plan, late)))
    ((item, _),) = Counter(waits_for.values()).most_common(1)
    held = [line for line, part in waits_for.items() if part == item]
    takes: dict[int, float] = {}
    uses = plan.uses.take((plan.uses.item == item) & (plan.uses.line != NONE))
    for line, quantity in zip(uses.line.tolist(), uses.quantity.tolist(), strict=True):
        takes[line] = takes.get(line, 0) + quantity
    last_due = plant.orders.due[held].max()
    rivals = [line for line in sorted(takes.keys() - set(held)) if plant.orders.due[line] <= last_due]
    return Dossier(
        item=plant.items.id[item],
        shortage_units=_figure(_too_late(plant, plan, item, held)),
        orders_held_up=len(set(plant.orders.number[held].tolist())),
        orders_late=plan.orders_late,
        orders=_orders(plant, plan, held + rivals, takes),
        evidence=_numbered([*_causes(plan, held), *_stock_and_recipes(plant, item)]),
    )


def _parts_waited_for(plant: Plant, plan: Plan) -> dict[int, int]:
    row_of = {id: row for row, id in enumerate(plant.items.id.tolist())}
    found = {}
    for line in plan.late.tolist():
        cause = plan.causes[line]
        if cause.kind in (CauseKind.WORK_CENTER, CauseKind.PRODUCTION_TIME, CauseKind.PAST_DUE):
            continue
        item = row_of[cause.chain[-1]]
        # A made item's lead time is a subcontractor's.
        if cause.kind is not CauseKind.LEAD_TIME or plant.items.source[item] == Source.BUY:
            found[line] = item
    return found


def _too_late(plant: Plant, plan: Plan, item: int, lines: Sequence[int]) -> float:
    """The units that come after they would have had to, for these lines to ship when they are due."""
    pegs = peg(plant, plan)
    pegs = pegs.take((pegs.item == item) & np.isin(pegs.line, lines))
    pegs = pegs.take(np.isfinite(plan.ships[pegs.line]))
    needed = np.maximum(pegs.used - (plan.ships - plant.orders.due)[pegs.line], plant.now)
    never = sum(each.quantity for each in plan.unsupplied if each.item == item)
    return float(pegs.quantity[pegs.available > needed].sum()) + never


def _orders(plant: Plant, plan: Plan, lines: Sequence[int], takes: Mapping[int, float]) -> list[dict[str, Any]]:
    orders, late = plant.orders, set(plan.late.tolist())
    return [
        {
            "id": orders.order[line],
            "product": plant.items.id[orders.item[line]],
            "quantity": _figure(orders.quantity[line]),
            "units_of_item": _figure(takes[line]) if line in takes else None,
            "due": spell(plant.moment(orders.due[line])),
            "ships": spell(plant.moment(plan.ships[line])) if np.isfinite(plan.ships[line]) else "never",
            "late": line in late,
        }
        for line in sorted(lines[:MOST_ORDERS], key=lambda line: orders.due[line])
    ]


def _causes(plan: Plan, lines: Sequence[int]) -> list[Message]:
    by_subject = {plan.causes[line].subject: plan.causes[line].message for line in reversed(lines)}
    commonest = Counter(plan.causes[line].subject for line in lines).most_common(_MOST_CAUSES)
    return [by_subject[subject] for subject, _ in commonest]


def _stock_and_recipes(plant: Plant, item: int) -> list[Message]:
    name, bom = plant.items.id[item], plant.bom
    return [
        messages.STOCK(item=name, quantity=_figure(plant.items.stock[item])),
        *(
            messages.RECIPE(parent=plant.items.id[bom.parent[row]], quantity=_figure(bom.per_unit[row]), item=name)
            for row in np.flatnonzero(bom.component == item)[:_MOST_PARENTS]
        ),
    ]


def _numbered(evidence: Sequence[Message]) -> dict[str, Message]:
    return {f"E{number}": each for number, each in enumerate(evidence, 1)}


def _figure(quantity: float) -> float:
    rounded = round(float(quantity), 6)
    return int(rounded) if rounded.is_integer() else rounded
