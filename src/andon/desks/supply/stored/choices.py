"""A plan's choices by name instead of row number, so that they outlive an import."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import TypedDict, TypeVar

from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.plant.model import Plant

_LineName = tuple[str, str, str, float]
_Value = TypeVar("_Value")


class Sequencing(TypedDict):
    """How the shop takes its work."""

    # Order, line, item and due date, then the value. A line whose date has moved goes back to the default rules.
    turn: list[tuple[str, str, str, float, float]]
    wait_until: list[tuple[str, str, str, float, float]]
    lots: list[tuple[str, str, str, float, int]]
    batch_seconds: float | None


class NamedChoices(TypedDict):
    rush: dict[str, float]
    pull_ins: list[tuple[str, str]]  # po and item
    sequencing: Sequencing


DEFAULT_SEQUENCING = Sequencing(turn=[], wait_until=[], lots=[], batch_seconds=None)
_NEVER = 1e15  # stands for infinity, which JSON cannot hold


def name_choices(plant: Plant, choices: Choices) -> NamedChoices:
    lines = _line_names(plant) if choices.turn or choices.wait_until or choices.lots else []
    open_orders = _open_order_names(plant)
    return NamedChoices(
        rush={plant.offers.id[row]: min(float(most), _NEVER) for row, most in choices.rush.items()},
        pull_ins=[open_orders[row] for row in sorted(choices.pull_ins)],
        sequencing=Sequencing(
            turn=[(*lines[row], min(float(turn), _NEVER)) for row, turn in sorted(choices.turn.items())],
            wait_until=[(*lines[row], min(float(until), _NEVER)) for row, until in sorted(choices.wait_until.items())],
            lots=[(*lines[row], int(count)) for row, count in sorted(choices.lots.items())],
            batch_seconds=None if choices.batch_seconds is None else min(float(choices.batch_seconds), _NEVER),
        ),
    )


def find_choices(plant: Plant, named: NamedChoices) -> Choices:
    """Those that still mean something in this plant."""
    rush = named["rush"]
    pull_ins = set(map(tuple, named["pull_ins"]))
    can_pull_in = (plant.purchase_orders.pull_in_to >= plant.now).tolist()
    sequencing = named["sequencing"]
    lines = _line_names(plant) if any(sequencing.values()) else []
    return Choices(
        rush={row: rush[id] for row, id in enumerate(plant.offers.id.tolist()) if id in rush},
        pull_ins=frozenset(
            row for row, name in enumerate(_open_order_names(plant)) if name in pull_ins and can_pull_in[row]
        ),
        turn=_by_row(lines, sequencing["turn"]),
        wait_until=_by_row(lines, sequencing["wait_until"]),
        lots=_by_row(lines, sequencing["lots"]),
        batch_seconds=sequencing["batch_seconds"],
    )


def _by_row(lines: Sequence[_LineName], named: Sequence[tuple[str, str, str, float, _Value]]) -> dict[int, _Value]:
    """Lines that have one name, as when an order repeats an item, take their values in order."""
    values: dict[_LineName, deque[_Value]] = defaultdict(deque)
    for order, line, item, due, value in named:
        values[order, line, item, due].append(value)
    return {row: values[name].popleft() for row, name in enumerate(lines) if values.get(name)}


def _line_names(plant: Plant) -> list[_LineName]:
    orders = plant.orders
    return list(zip(orders.order, orders.line, plant.items.id[orders.item], orders.due.tolist(), strict=True))


def _open_order_names(plant: Plant) -> list[tuple[str, str]]:
    return list(zip(plant.purchase_orders.po, plant.items.id[plant.purchase_orders.item], strict=True))
