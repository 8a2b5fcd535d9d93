"""A plan's choices by name instead of row number, so that they outlive an import."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, NotRequired, TypedDict

import numpy as np

from andon.desks.supply.planning.plan import Allowance, Choices
from andon.desks.supply.plant.model import Plant

_LineName = tuple[str, str, str, float]
_NEVER = 1e15  # stands for infinity, which JSON cannot hold
# Every other choice is about how the shop takes its work, and is either one number or a number for each order line.
_SEQUENCING = [field.name for field in fields(Choices) if field.name not in ("rush", "pull_ins", "allowances")]


class Sequencing(TypedDict):
    # Order, line, item and due date, then the value. A line whose date has moved goes back to the default rules.
    by_line: dict[str, list[tuple[str, str, str, float, float]]]
    overall: dict[str, float]


class NamedChoices(TypedDict):
    rush: dict[str, float]
    pull_ins: list[tuple[str, str]]  # po and item
    sequencing: Sequencing
    allowances: NotRequired[dict[str, tuple[float, float]]]  # by supplier


DEFAULT_SEQUENCING = Sequencing(by_line={}, overall={})


def name_choices(plant: Plant, choices: Choices) -> NamedChoices:
    lines, open_orders = _line_names(plant), _open_order_names(plant)
    sequencing = Sequencing(by_line={}, overall={})
    for name in _SEQUENCING:
        if (value := getattr(choices, name)) == getattr(Choices(), name):
            continue
        if isinstance(value, Mapping):
            sequencing["by_line"][name] = [(*line, _finite(value[n])) for n, line in enumerate(lines) if n in value]
        else:
            sequencing["overall"][name] = _finite(value)
    return NamedChoices(
        rush={plant.offers.id[row]: _finite(most) for row, most in choices.rush.items()},
        pull_ins=[open_orders[row] for row in sorted(choices.pull_ins)],
        sequencing=sequencing,
        allowances={plant.suppliers.id[row]: each for row, each in choices.allowances.items()},
    )


def find_choices(plant: Plant, named: NamedChoices) -> Choices:
    """Those that still mean something in this plant, and to this release's planner."""
    rush, pull_ins, sequencing = named["rush"], set(map(tuple, named["pull_ins"])), named["sequencing"]
    can_pull_in = (plant.purchase_orders.pull_in_to >= plant.now).tolist()
    lines, allowed = _line_names(plant), named.get("allowances", {})
    found: dict[str, Any] = {name: _by_row(lines, values) for name, values in sequencing["by_line"].items()}
    found |= {name: _restored(value) for name, value in sequencing["overall"].items()}
    return Choices(
        rush={row: _restored(rush[id]) for row, id in enumerate(plant.offers.id.tolist()) if id in rush},
        pull_ins=frozenset(
            row for row, name in enumerate(_open_order_names(plant)) if name in pull_ins and can_pull_in[row]
        ),
        allowances={row: Allowance(*allowed[id]) for row, id in enumerate(plant.suppliers.id) if id in allowed},
        **{name: value for name, value in found.items() if name in _SEQUENCING},
    )


def _finite(value: float) -> float:
    plain: float = value.item() if isinstance(value, np.generic) else value
    return max(min(plain, _NEVER), -_NEVER)


def _restored(value: float) -> float:
    return value if abs(value) < _NEVER else value * np.inf


def _by_row(lines: Sequence[_LineName], named: Sequence[tuple[str, str, str, float, float]]) -> dict[int, float]:
    """Lines that have one name, as when an order repeats an item, take their values in order."""
    values: dict[_LineName, deque[float]] = defaultdict(deque)
    for order, line, item, due, value in named:
        values[order, line, item, due].append(_restored(value))
    return {row: values[name].popleft() for row, name in enumerate(lines) if values.get(name)}


def _line_names(plant: Plant) -> list[_LineName]:
    orders = plant.orders
    return list(zip(orders.order, orders.line, plant.items.id[orders.item], orders.due.tolist(), strict=True))


def _open_order_names(plant: Plant) -> list[tuple[str, str]]:
    return list(zip(plant.purchase_orders.po, plant.items.id[plant.purchase_orders.item], strict=True))
