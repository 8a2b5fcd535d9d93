"""Which plant a page is about, and the addresses of its other pages."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlencode

from andon.base.languages import Words, _
from andon.desks.supply.cases import records
from andon.desks.supply.cases.results import WALKTHROUGH
from andon.desks.supply.stored import sites
from andon.ledger.context import Context
from andon.ledger.pages import Visit
from andon.ledger.records import REAL, SAMPLE
from andon.ledger.transaction import Transaction


@dataclass(frozen=True)
class Place:
    sandbox: str
    others: tuple[str, ...] = ()  # the plants that a person may want instead
    delay: Mapping[str, object] = field(default_factory=dict)  # the query of a what-if, which its orders keep

    @property
    def simulated(self) -> bool:
        return self.sandbox != REAL

    @property
    def choices(self) -> list[tuple[str, Words]]:
        return [(each, plant_name(each)) for each in sorted({self.sandbox, *self.others})]

    def link(self, path: str, **query: object) -> str:
        given = {name: value for name, value in ({"plant": self.sandbox} | query).items() if value}
        return f"/supply/{path}?{urlencode(given)}".removesuffix("?")

    def order(self, order: str) -> str:
        return self.link("what-if/timeline" if self.delay else "orders/timeline", order=order, **self.delay)

    def part(self, item: str) -> str:
        return self.link("parts/stock", item=item)

    def centre(self, centre: str) -> str:
        return self.link("load/centre", centre=centre)


def plant_name(sandbox: str) -> Words:
    if sandbox.startswith(WALKTHROUGH):
        return _("Walkthrough")
    if sandbox.startswith(SAMPLE):
        return _("Sample company")
    return _("Your plant") if sandbox == REAL else _("Sandbox {name}", name=sandbox)


def main_plants(tx: Transaction) -> tuple[str, ...]:
    """The real one and the sample company, as far as they are there."""
    sites_of = sites.find(tx, REAL), records.latest_sample(tx)
    return tuple(each.sandbox for each in sites_of if each)


def find_place(context: Context, visit: Visit) -> Place | None:
    """The plant asked for. Else the real one, the sample company, or the latest sandbox; None if there is none."""
    asked = visit.form.get("plant") or visit.query.get("plant", "")
    with context.read() as tx:
        known = main_plants(tx)
        if asked:
            return Place(sites.get(tx, asked if asked.isprintable() else ascii(asked)).sandbox, known)
        chosen = known or [case.sandbox for case in records.find(tx, limit=1)]
    return Place(chosen[0], known) if chosen else None
