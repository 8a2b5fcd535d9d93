"""The desk's addresses. A page's module loads with its first request, so the server starts without the planner."""

from importlib import import_module
from pathlib import Path
from typing import Any

from andon.base.languages import _
from andon.base.operations import Access
from andon.desks.supply.pages.places import find_place
from andon.ledger.context import Context
from andon.ledger.pages import Go, Handler, Link, Pages, Reply, Show, Visit, get, post

EVENTS = {
    "case.opened": _("Opened a case"),
    "review.started": _("Asked a model to review the evidence"),
    "review.ended": _("Ended an evidence review"),
    "case.planned": _("Compared recovery plans"),
    "case.selected": _("Chose a recovery plan"),
    "case.moved": _("Changed a case's status"),
    "case.reopened": _("Reopened a case for a new decision"),
    "case.evaluated": _("Compared a forecast with what happened"),
    "case.cancelled": _("Cancelled a case"),
    "case.erased": _("Erased a case"),
    "plant.imported": _("Imported a plant's tables"),
    "plant.capacity_taken": _("Took a machine that is down out of the plan"),
    "purchase.settled": _("Settled a doubtful purchase"),
}


def _later(name: str) -> Any:
    module, function = name.split(".")
    return lambda *given: getattr(import_module(f"{__package__}.{module}"), function)(*given)


def _of_plant(name: str) -> Handler:
    def handle(context: Context, visit: Visit) -> Reply:
        place = find_place(context, visit)
        reply: Reply = _later(name)(context, visit, place) if place else Show("supply/no_plant.html")
        return reply

    return handle


def _about(id: str) -> Link | None:
    if id == "plant":
        return Link("/supply/data", _("Files"))
    return Link(f"/supply/cases/{id}", _("Case")) if id.startswith("c-") else None


_CASE, _UPLOAD = "/supply/cases/{id}", "/supply/data/{upload}"

PAGES = Pages(
    title=_("Supply"),
    templates=Path(__file__).parent / "templates",
    styles=Path(__file__).parent / "supply.css",
    links=[
        Link("/supply/orders", _("Orders"), "alert"),
        Link("/supply/cases", _("Cases"), "folder"),
        Link("/supply/parts", _("Parts"), "box"),
        Link("/supply/load", _("Work centres"), "chart"),
        Link("/supply/suppliers", _("Suppliers"), "list"),
        Link("/supply/track-record", _("Track record"), "check"),
        Link("/supply/what-if", _("What if"), "clock"),
        Link("/supply/setbacks", _("Delays and stops"), "chat"),
        Link("/supply/data", _("Files"), "upload"),
    ],
    routes=[
        get("/supply")(lambda context, visit: Go("/supply/orders")),
        get("/supply/orders")(_of_plant("orders.orders_page")),
        get("/supply/orders/timeline")(_of_plant("orders.timeline_page")),
        get("/supply/parts")(_of_plant("parts.parts_page")),
        get("/supply/parts/stock")(_of_plant("parts.stock_page")),
        get("/supply/load")(_of_plant("centres.load_page")),
        get("/supply/load/centre")(_of_plant("centres.centre_page")),
        get("/supply/suppliers")(_of_plant("hindsight.scorecard_page")),
        post("/supply/suppliers/learn")(_of_plant("hindsight.learn")),
        get("/supply/track-record")(_of_plant("hindsight.track_record_page")),
        get("/supply/what-if")(_of_plant("what_ifs.what_if_page")),
        post("/supply/what-if/search", Access.READ)(_of_plant("what_ifs.search")),
        get("/supply/what-if/timeline")(_of_plant("what_ifs.timeline_page")),
        get("/supply/what-if/options")(_of_plant("what_ifs.options_page")),
        get("/supply/cases")(_later("cases.list_page")),
        post("/supply/cases/open")(_of_plant("case_steps.open_case")),
        post("/supply/cases/seed")(_later("case_steps.seed")),
        post("/supply/cases/sample", Access.DECIDE)(_later("case_steps.renew_sample")),
        get(_CASE)(_later("cases.case_page")),
        post(f"{_CASE}/plan")(_later("case_steps.plan")),
        post(f"{_CASE}/select", Access.DECIDE)(_later("case_steps.select")),
        post(f"{_CASE}/execute")(_later("case_steps.execute")),
        post(f"{_CASE}/reconcile")(_later("case_steps.reconcile")),
        post(f"{_CASE}/observe")(_later("case_steps.observe")),
        post(f"{_CASE}/correction", Access.DECIDE)(_later("case_steps.correct")),
        post(f"{_CASE}/cancel", Access.DECIDE)(_later("case_steps.cancel")),
        post(f"{_CASE}/export", Access.READ)(_later("case_steps.download_plan")),
        get("/supply/order-files/{action}")(_later("case_steps.download_order")),
        get("/supply/purchases")(_later("purchases.doubts_page")),
        post("/supply/purchases/settle", Access.DECIDE)(_later("purchases.settle")),
        get("/supply/setbacks")(_of_plant("setbacks.setbacks_page")),
        post("/supply/setbacks/notice")(_of_plant("setbacks.paste")),
        post("/supply/setbacks/expect", Access.DECIDE)(_of_plant("setbacks.expect")),
        get("/supply/template")(_later("uploads.template")),
        get("/supply/data")(_later("uploads.data_page")),
        post("/supply/data", uploads=True)(_later("uploads.receive")),
        post("/supply/sync")(_later("uploads.sync")),
        post("/supply/headers/forget")(_later("uploads.forget_header")),
        get(_UPLOAD)(_later("uploads.review_page")),
        post(_UPLOAD)(_later("uploads.review_again")),
        post(f"{_UPLOAD}/import")(_later("uploads.store")),
        get(f"{_UPLOAD}/columns/{{sheet}}")(_later("uploads.columns_page")),
        post(f"{_UPLOAD}/columns/{{sheet}}")(_later("uploads.map_columns")),
    ],
    prepare=_later("scenes.prepare"),
    notices=_later("today.notices"),
    card=_later("today.card"),
    policy=_later("today.policy"),
    events=EVENTS,
    about=_about,
)
