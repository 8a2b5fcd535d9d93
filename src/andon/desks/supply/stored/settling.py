"""A person's word on a purchase of ours that the tables leave in doubt."""

from andon.base.errors import ConflictError, NotFoundError
from andon.base.messages import Message
from andon.desks.supply.plant.stored_form import load_tables
from andon.desks.supply.stored import current, messages, placed_rows, sites
from andon.desks.supply.stored.importing import match_placed
from andon.desks.supply.stored.placed import Placed, Standing
from andon.desks.supply.stored.results import PlacedLine, PlacedList
from andon.desks.supply.stored.sites import Site
from andon.ledger import people
from andon.ledger.context import Context
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction


def settle(context: Context, id: str, *, po: str | None = None, gone: bool = False) -> None:
    """It is the purchase order `po`; or nothing more is coming; or, with neither, it is none of its candidates."""
    with people.deciding(context) as tx:
        site, placed = sites.get(tx, REAL), _get(tx, id)
        if placed.standing is not Standing.ON_ORDER:
            raise ConflictError(
                f"{placed.id} is {placed.standing}, so Andon no longer counts it and nothing is in doubt."
            )
        if po is not None:
            _require_listed(tx, placed, po)
            placed.po = po
        elif gone:
            placed.standing = Standing.GONE
        else:
            placed.ruled_out += placed.candidates
        placed.candidates = []
        placed_rows.save(tx, [placed])
        match_placed(tx, site)
        site.revision += 1
        sites.save(tx, site)
        tx.audit("purchase.settled", placed.key, {"line": placed.id, "po": po, "gone": gone}, subject=placed.case_id)


def on_their_way(context: Context) -> PlacedList:
    with context.read() as tx:
        stored = current.stored_plant(context)
        lines = placed_rows.on_their_way(tx, REAL, stored.plant.now)
    return PlacedList(stored.report, [describe(stored.site, each, stored.plant.now) for each in lines])


def describe(site: Site, placed: Placed, now: float) -> PlacedLine:
    return PlacedLine(
        id=placed.id,
        case=placed.case_id,
        supplier=placed.supplier,
        item=placed.item,
        quantity=placed.quantity,
        arrives=site.moment(placed.arrives),
        standing=placed.standing.value,
        po=placed.po or None,
        received=placed.received,
        candidates=[each for each in placed.candidates if each],
        doubt=_doubt(placed) if placed.doubtful(now) else None,
    )


def _doubt(placed: Placed) -> Message:
    candidates = tuple(each or messages.UNNAMED_RECEIPT() for each in placed.candidates)
    return messages.MAY_BE(candidates=candidates) if candidates else messages.UNSEEN()


def _get(tx: Transaction, id: str) -> Placed:
    for placed in placed_rows.of_site(tx, REAL):
        if placed.id == id.strip().lower():
            return placed
    raise NotFoundError(f"Andon placed no line {id!r}. `andon supply placed` lists them.")


def _require_listed(tx: Transaction, placed: Placed, po: str) -> None:
    tables = load_tables(current.contents(tx, REAL, "purchase_orders", "receipts"))
    lines = [row for name in tables.names for row in tables[name].select("po", "item").iter_rows()]
    if not any(listed == po and (item or placed.item).lower() == placed.item.lower() for listed, item in lines):
        raise NotFoundError(f"Neither purchase_orders nor receipts has {placed.item} on {po!r}. Import it first.")
