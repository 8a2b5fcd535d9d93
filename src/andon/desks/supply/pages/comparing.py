"""Recovery options side by side: the chart of spend against orders saved, and one option in full."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite

from andon.base.charts import Scale
from andon.base.languages import Words, _
from andon.base.listing import Paged
from andon.desks.supply.pages.option_names import option_name
from andon.desks.supply.pages.orders import lateness
from andon.desks.supply.pages.scenes import Scene
from andon.desks.supply.reports import IN_DOUBT_PERCENT, OptionReport, Shipment
from andon.ledger.pages import Visit

_LEFT, _RIGHT, _TOP, _BOTTOM = 2, 98, 36, 176
_DOT_PERCENT, _DOT_PIXELS = 2, 12  # a dot that is nearer than this to another steps aside


@dataclass(frozen=True, slots=True)
class Choice:
    number: int
    name: Words
    option: OptionReport
    recommended: bool
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class OrderChange:
    waiting: Shipment
    chosen: Shipment
    verdict: Words
    tone: str


@dataclass(frozen=True, slots=True)
class Comparison:
    choices: list[Choice]
    shown: Choice
    orders: Paged[OrderChange]
    x: Scale
    y: Scale
    limit: float | None
    frontier: list[tuple[float, float]]  # the most that an approvable option saves, for each spend


def compare(
    visit: Visit,
    scene: Scene,
    options: Sequence[OptionReport],
    recommended: str | None,
    *,
    limit: float,
    first: str | None,
) -> Comparison:
    """`first` is the option to show unless another is asked for."""
    spends = [float(each.incremental_cost_minor.major) for each in options]
    saved = [options[0].orders_late - each.orders_late for each in options]
    in_sight = isfinite(limit) and limit <= 2 * max(spends)
    x = Scale.round([*spends, limit if in_sight else 0], _LEFT, _RIGHT)
    y = Scale.round(saved, _BOTTOM, _TOP, whole=True)
    choices: list[Choice] = []
    for number, (option, spend, count) in enumerate(zip(options, spends, saved, strict=True), 1):
        across = x(spend)
        while any(abs(across - other.x) < _DOT_PERCENT and abs(y(count) - other.y) < _DOT_PIXELS for other in choices):
            across += _DOT_PERCENT + 0.5
        name = option_name(option, scene.supplier_names)
        choices.append(Choice(number, name, option, option.id == recommended, across, y(count)))
    by_id = {each.option.id: each for each in choices}
    shown = by_id.get(visit.query.get("option", "")) or by_id.get(first or "", choices[0])
    frontier = [(choices[0].x, choices[0].y)]
    for each in choices:
        if each.option.approvable and each.y < frontier[-1][1]:
            frontier.append((each.x, each.y))
    orders = order_changes(visit, options[0], shown.option)
    return Comparison(choices, shown, orders, x, y, limit if in_sight else None, frontier)


def order_changes(visit: Visit, waiting: OptionReport, option: OptionReport) -> Paged[OrderChange]:
    """The orders that are late or in doubt in either of the two. With none, all that the options list."""
    pairs = list(zip(waiting.orders, option.orders, strict=True))
    pairs = [pair for pair in pairs if any(map(_in_doubt, pair)) or len(pairs) <= 10] or pairs
    found = visit.listing(["due", "order", "result"], 20).cut(
        pairs,
        text=lambda pair: pair[0].order,
        keys={"due": lambda pair: pair[0].due, "order": lambda pair: pair[0].order, "result": lambda p: not p[1].late},
    )
    return found.listing.of([_change(*pair) for pair in found.rows], found.total)


def _in_doubt(order: Shipment) -> bool:
    return order.late or (order.chance_on_time is not None and 100 * order.chance_on_time < IN_DOUBT_PERCENT)


def _change(waiting: Shipment, chosen: Shipment) -> OrderChange:
    if chosen.late:
        return OrderChange(waiting, chosen, lateness(chosen.due, chosen.ships), "bad")
    return OrderChange(waiting, chosen, *((_("Saved"), "good") if waiting.late else (_("On time"), "neutral")))
