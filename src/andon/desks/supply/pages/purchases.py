"""Purchases of Andon's that the tables leave in doubt, for a person to settle."""

from andon.base.languages import _
from andon.desks.supply.operations import stored
from andon.desks.supply.stored import placed_rows, settling, sites
from andon.ledger.context import Context
from andon.ledger.pages import Go, Show, Visit, Work
from andon.ledger.records import REAL


def doubts_page(context: Context, visit: Visit) -> Show:
    lines = []
    with context.read() as tx:
        if site := sites.find(tx, REAL):
            now = site.time(tx.now)
            lines = [settling.describe(site, each, now) for each in placed_rows.in_doubt(tx, now)]
    paged = visit.listing(["arrives"], 25).cut(
        lines, text=lambda each: f"{each.item} {each.supplier}", keys={"arrives": lambda each: each.arrives}
    )
    return Show("supply/purchases.html", lines=paged)


def settle(context: Context, visit: Visit) -> Work:
    def run(own: Context) -> Go:
        visit.run(stored.settle, own)
        return Go("/supply/purchases", _("Your finding is recorded."))

    return Work(_("Settling the doubt"), run)
