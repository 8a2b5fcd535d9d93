"""What if a supplier or a purchase order is late, or the limit on extra spend is another. Nothing is stored."""

from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np

from andon.base.errors import InputError, NotFoundError
from andon.base.forms import typed_inputs
from andon.base.languages import _
from andon.base.recent import Recent
from andon.desks.supply.hindsight.weighing import weigh_options
from andon.desks.supply.operations import planning
from andon.desks.supply.outlook.orders import newly_late
from andon.desks.supply.pages.comparing import compare
from andon.desks.supply.pages.orders import order_table, timeline_in
from andon.desks.supply.pages.places import Place
from andon.desks.supply.pages.scenes import Scene, scene_of
from andon.desks.supply.planning.what_if import delayed
from andon.desks.supply.recovery.options import Budget
from andon.desks.supply.reporting import recover_report
from andon.desks.supply.reports import RecoverReport
from andon.desks.supply.stored.current import stored_plant
from andon.ledger.context import Context
from andon.ledger.pages import Go, Show, Visit, Work

_SUGGESTIONS, _SHORTCUTS = 300, 4


@dataclass(frozen=True)
class _Search:
    sandbox: str
    delay: dict[str, float]
    report: RecoverReport


_SEARCHES: Recent[_Search] = Recent(8)


def what_if_page(context: Context, visit: Visit, place: Place) -> Show:
    scene = scene_of(context, place.sandbox)
    name, days = visit.query.get("late", "").strip(), visit.query.get("days", "7")
    result: dict[str, object] = {}
    try:
        if name:
            after = scene.delayed(name, _delay(name, days)[name])
            result = {"after": after, "orders": order_table(visit, after, found := newly_late(scene, after))}
            result["newly_late"], place = len(found), replace(place, delay={"late": name, "days": days})
    except InputError as refusal:
        result = {"faults": refusal.faults}
    suppliers = _busiest_suppliers(scene)
    return Show(
        "supply/what_if.html",
        place=place,
        scene=scene,
        name=name,
        days=days,
        limit=None if scene.plant.expedite_limit == inf else scene.plant.expedite_limit,
        shortcuts=suppliers[:_SHORTCUTS],
        suggestions=[*suppliers[:_SUGGESTIONS], *list(dict.fromkeys(scene.plant.purchase_orders.po))[:_SUGGESTIONS]],
        **{"after": None, "faults": ()} | result,
    )


def timeline_page(context: Context, visit: Visit, place: Place) -> Show:
    name, days = visit.query.get("late", ""), visit.query.get("days", "")
    delay = _delay(name, days)[name]
    scene = scene_of(context, place.sandbox).delayed(name, delay)
    return timeline_in(scene, visit, replace(place, delay={"late": name, "days": days}))


def search(context: Context, visit: Visit, place: Place) -> Work:
    name, limit = visit.form.get("late", ""), visit.form.get("limit", "")
    delay = _delay(name, visit.form.get("days", "")) if name else {}
    changes: dict[str, Any] = {"expedite_limit": float(_checked("expedite_limit", "limit", limit)) if limit else inf}
    sure = _checked("sure", "sure", visit.form["sure"]) if visit.form.get("sure") else None

    def run(context: Context) -> Go:
        scene = scene_of(context, place.sandbox)
        plant = replace(delayed(scene.plant, delay) if delay else scene.plant, **changes)
        found = weigh_options(context, stored_plant(context, place.sandbox), plant, Budget(), sure)
        report = recover_report(plant, scene.reading, found)
        return Go(place.link("what-if/options", search=_SEARCHES.add(_Search(place.sandbox, delay, report))))

    return Work(_("Comparing recovery plans"), run)


def options_page(context: Context, visit: Visit, place: Place) -> Show:
    found = _SEARCHES.find(visit.query.get("search"))
    if found is None or found.sandbox != place.sandbox:
        raise NotFoundError(visit.language.say(_("This what-if is no longer kept. Run it again.")))
    scene, report = scene_of(context, place.sandbox), found.report
    limit = float(report.expedite_limit_minor.major) if report.expedite_limit_minor else inf
    comparison = compare(visit, scene, report.options, report.recommended, limit=limit, first=report.recommended)
    return Show(
        "supply/what_if_options.html", place=place, scene=scene, delay=found.delay, report=report, comparison=comparison
    )


def _delay(name: str, days: str) -> dict[str, float]:
    return dict(_checked("delay", "days", f"{name}={days}"))


def _checked(input_name: str, field: str, text: str) -> Any:
    """Typed and bounded as that input of `supply recover` is."""
    parameter = next(each for each in planning.recover.parameters if each.name == input_name)
    value = typed_inputs({field: parameter}, {field: [text]}, as_text=True)[input_name]
    if faults := parameter.faults(value):
        raise InputError(faults)
    return value


def _busiest_suppliers(scene: Scene) -> list[str]:
    """By how many deliveries the plan expects of them."""
    plant = scene.plant
    rows = np.append(plant.purchase_orders.supplier, plant.offers.supplier[scene.plan.purchases.offer])
    counts = np.bincount(rows[rows >= 0], minlength=len(plant.suppliers))
    return [scene.supplier_names[id] for id in plant.suppliers.id[np.argsort(-counts, kind="stable")]]
