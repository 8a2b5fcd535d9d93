"""The supplier scorecard and the forecast track record."""

from collections.abc import Callable
from typing import Any

from andon.base.charts import Scale
from andon.base.languages import _
from andon.base.recent import Recent
from andon.desks.supply.hindsight.results import Scorecard, TrackRecord, Verdict
from andon.desks.supply.operations import learning
from andon.desks.supply.pages.places import Place
from andon.ledger import audit
from andon.ledger.context import Context
from andon.ledger.pages import Go, Show, Visit, Work

_VERDICTS = {
    Verdict.TOO_FEW: (_("Too few deliveries"), "neutral"),
    Verdict.IN_USE: (_("Plans use it"), "good"),
    Verdict.WINS: (_("Wins its backtest"), "warn"),
    Verdict.NO_BETTER: (_("No clear gain"), "neutral"),
}
_TOP, _BOTTOM = 16, 176
_KEPT: Recent[Any] = Recent(4)


def scorecard_page(context: Context, visit: Visit, place: Place) -> Show:
    card: Scorecard = _kept(context, place, learning.scorecard)
    rank = {each.supplier: number for number, each in enumerate(card.suppliers)}
    suppliers = visit.listing(["on_time", "supplier", "deliveries", "p90"], 25).cut(
        card.suppliers,
        text=lambda each: f"{each.supplier} {each.name}",
        keys={
            "on_time": lambda each: rank[each.supplier],
            "supplier": lambda each: (each.name or each.supplier).casefold(),
            "deliveries": lambda each: each.deliveries,
            "p90": lambda each: each.p90_slip_days,
        },
    )
    winning = sum(each.verdict is Verdict.WINS for each in card.suppliers)
    return Show(
        "supply/scorecard.html", place=place, card=card, suppliers=suppliers, winning=winning, verdicts=_VERDICTS
    )


def track_record_page(context: Context, visit: Visit, place: Place) -> Show:
    record: TrackRecord = _kept(context, place, learning.track_record)
    orders = visit.listing(["-shipped", "order", "error"], 25).cut(
        record.orders,
        text=lambda each: each.order,
        keys={
            "shipped": lambda each: each.observed,
            "order": lambda each: each.order,
            "error": lambda each: each.error_hours and abs(each.error_hours),
        },
    )
    x = Scale(0, len(record.deliveries.periods) if record.deliveries else 1, 0, 100)
    y = Scale.round([100], _BOTTOM, _TOP)
    return Show("supply/track_record.html", place=place, record=record, orders=orders, x=x, y=y)


def learn(context: Context, visit: Visit, place: Place) -> Work:
    def run(own: Context) -> Go:
        if proposal := learning.learn(own, workspace_id=place.sandbox).proposal:
            return Go(f"/proposals/{proposal}")
        own.caller.warn(visit.language.say(_("Nothing is proposed: these estimates have been decided on already.")))
        return Go(place.link("suppliers"))

    return Work(_("Backtesting the estimates"), run)


def _kept(context: Context, place: Place, operation: Callable[..., object]) -> Any:
    """Every change in the store has an audit entry."""
    with context.read() as tx:
        key = context.data_dir, place.sandbox, id(operation), audit.head(tx.db)
    return _KEPT.get(key, lambda: operation(context, workspace_id=place.sandbox))
