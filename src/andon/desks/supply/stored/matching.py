"""Finds our purchases in a newer export, so that each is bought once and counted once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from math import isclose
from typing import NamedTuple, TypeVar

from andon.base.working_time import DAY
from andon.desks.supply.stored.placed import NOISE, Delivery, Placed, Standing

_WORD = re.compile(r"[a-z0-9-]+")


class Stage(Enum):
    DRAFT = "draft"  # the plant leaves it out, so our own line goes on counting
    LIVE = "live"  # open, or received and in stock
    CANCELLED = "cancelled"


class ErpLine(NamedTuple):
    po: str
    supplier: str
    quantity: float  # as ordered, in stock units
    expected: float | None
    reference: str
    stage: Stage
    delivered: bool  # nothing more is coming on it


class Receipt(NamedTuple):
    po: str
    supplier: str
    quantity: float | None
    received: float


Row = TypeVar("Row", ErpLine, Receipt)


@dataclass(frozen=True)
class Export:
    """What the tables say, by item. Items and suppliers are in lower case, since tables may differ in it."""

    lines: Mapping[str, Sequence[ErpLine]]
    receipts: Mapping[str, Sequence[Receipt]]  # those that name no item are under ""
    first_seen: Mapping[tuple[str, str], int]  # the revision at which a purchase order and item first appeared
    vanished: frozenset[tuple[str, str]]  # supplier and item of the open lines that this import no longer has
    as_of: float  # of the purchase orders
    stock_as_of: float  # infinite where the stock table came with this import


def match(placed: Sequence[Placed], export: Export) -> None:
    """Updates the lines in place. Those that are already settled only keep their rows from being taken again."""
    by_item: dict[str, list[Placed]] = defaultdict(list)
    for each in placed:
        by_item[each.item.lower()].append(each)
    keys = {each.key for each in placed}
    for item, ours in by_item.items():
        lines = export.lines.get(item, ())
        purchases = [each for each in ours if each.is_purchase]
        unsettled = [each for each in purchases if each.standing in (Standing.ON_ORDER, Standing.IN_ERP)]
        unknown = [each for each in unsettled if not _follow_known_rows(each, lines, export)]
        if unknown:
            others = [line for line in lines if not _names(line) & keys]
            _match_by_likeness(unknown, purchases, others, export)
        _receive(unsettled, purchases, export)
        for each in ours:
            if not each.is_purchase and not any(_still_shows_old_date(each, line) for line in lines):
                each.standing = Standing.IN_ERP


def keys_in(reference: str) -> list[str]:
    """An ERP that merges orders joins their references with commas."""
    return _WORD.findall(reference.lower())


def _names(line: ErpLine) -> set[str]:
    return {line.po.lower(), *keys_in(line.reference)}


def _still_shows_old_date(pull_in: Placed, line: ErpLine) -> bool:
    return line.po == pull_in.po and line.expected == pull_in.pulled_in_from


def _follow_known_rows(placed: Placed, lines: Sequence[ErpLine], export: Export) -> bool:
    """Follows the rows that carry its key, or that it was matched with before. False if it is still to be found."""
    rows = [line for line in lines if placed.key in _names(line) or line.po == placed.po]
    if rows:
        # A cancelled order that was amended leaves two rows with one reference.
        _take(placed, min(rows, key=lambda row: (row.stage is Stage.CANCELLED, row.stage is Stage.DRAFT)), export)
    elif placed.listed is not None and export.as_of < placed.listed:
        # This export is from before the ERP had it, so we count it ourselves again.
        placed.standing = Standing.ON_ORDER
    elif placed.standing is Standing.ON_ORDER and not (placed.acknowledged or _deliveries(placed, export)):
        # A draft that has left the table may have been confirmed under another number.
        placed.po = ""
    return bool(placed.po)


def _take(placed: Placed, row: ErpLine, export: Export) -> None:
    placed.po, placed.candidates = row.po, []
    placed.standing = {Stage.DRAFT: Standing.ON_ORDER, Stage.LIVE: Standing.IN_ERP}.get(row.stage, Standing.GONE)
    if row.stage is Stage.LIVE:
        placed.acknowledged, placed.listed = placed.acknowledged or row.expected, placed.listed or export.as_of


def _match_by_likeness(
    unknown: Sequence[Placed], ours: Sequence[Placed], lines: Sequence[ErpLine], export: Export
) -> None:
    """A new row or receipt with the same supplier and quantity is ours. One that differs in either may be."""
    taken = Counter(each.po for each in ours if each.po)
    # Each line that is already matched keeps one row of its purchase order.
    free = [line for line in lines if line.stage is not Stage.CANCELLED and not _use_one(taken, line.po)]
    item = unknown[0].item.lower()
    receipts = _unclaimed(export.receipts.get(item, ()), ours)
    for placed in unknown:
        # Some ERPs list only what is still to come.
        same = [line for line in _new(placed, free, export) if _same(placed, line) or _same(placed, line, receipts)]
        if same:
            row = min(same, key=lambda line: abs((line.expected or 0) - placed.forecast))
            _take(placed, row, export)
            free.remove(row)
    listed = {line.po for line in export.lines.get(item, ())} | {each.po or each.key for each in ours}
    receipts = [each for each in receipts if each.po not in listed]
    for placed in unknown:
        if not placed.po and not placed.deliveries:
            _match_receipt(placed, receipts, export)
    for placed in unknown:
        alike: list[ErpLine | Receipt] = [*_new(placed, free, export), *_new(placed, receipts, export)]
        doubts = [each.po for each in alike if each.supplier in (placed.supplier.lower(), "")]
        placed.candidates = [] if placed.po or placed.deliveries else list(dict.fromkeys(doubts))


def _use_one(counts: Counter[str], po: str) -> bool:
    counts[po] -= 1
    return counts[po] >= 0


def _unclaimed(receipts: Sequence[Receipt], ours: Sequence[Placed]) -> list[Receipt]:
    held = {delivery for each in ours for delivery in each.deliveries}
    return [each for each in receipts if _delivery(each) not in held]


def _match_receipt(placed: Placed, receipts: list[Receipt], export: Export) -> None:
    """It came and was closed between two exports, so only its receipts show it."""
    for receipt in _new(placed, receipts, export):
        # A receipt that names no order may as well belong to an older one that has just left the table.
        rival = not receipt.po and (placed.supplier.lower(), placed.item.lower()) in export.vanished
        others = [] if _same(placed, receipt) else [e for e in receipts if e.po == receipt.po and e is not receipt]
        if _same(placed, receipt, others) and not rival:
            placed.po, placed.deliveries = receipt.po, [_delivery(each) for each in (receipt, *others)]
            for each in (receipt, *others):
                receipts.remove(each)
            return


def _new(placed: Placed, rows: Iterable[Row], export: Export) -> list[Row]:
    return [
        row
        for row in rows
        if export.first_seen.get((row.po, placed.item.lower()), placed.revision + 1) > placed.revision
        and row.po not in placed.ruled_out
        # A day's leeway, since the clock of a stored plant may run ahead of the ERP's.
        and not (isinstance(row, Receipt) and row.received <= placed.ordered - DAY * bool(row.po))
    ]


def _same(placed: Placed, row: ErpLine | Receipt, receipts: Sequence[Receipt] = ()) -> bool:
    """Those of `receipts` that are on the row's purchase order add to its quantity."""
    quantity = (row.quantity or 0) + sum(each.quantity or 0 for each in receipts if each.po and each.po == row.po)
    return row.supplier == placed.supplier.lower() and isclose(quantity, placed.quantity, abs_tol=NOISE)


def _delivery(receipt: Receipt) -> Delivery:
    return Delivery(receipt.po, receipt.received, receipt.quantity)


def _deliveries(placed: Placed, export: Export) -> list[Delivery]:
    receipts = (*export.receipts.get(placed.item.lower(), ()), *export.receipts.get("", ()))
    reported = Counter(_delivery(each) for each in receipts if each.po and each.po in (placed.po, placed.key))
    # An export may repeat the receipts of earlier ones, or hold only the latest.
    return sorted((Counter(placed.deliveries) | reported).elements(), key=lambda each: each.received)


def _unnamed_delivery(placed: Placed, ours: Sequence[Placed], export: Export) -> list[Delivery]:
    """Once its row is no longer open, a receipt like it that names no order is its own."""
    lines, receipts = export.lines.get(placed.item.lower(), ()), export.receipts.get(placed.item.lower(), ())
    if placed.standing is not Standing.IN_ERP or any(line.po == placed.po and not line.delivered for line in lines):
        return []
    unnamed = _new(placed, _unclaimed([each for each in receipts if not each.po], ours), export)
    return sorted((_delivery(each) for each in unnamed if _same(placed, each)), key=lambda each: each.received)[-1:]


def _receive(unsettled: Sequence[Placed], ours: Sequence[Placed], export: Export) -> None:
    for placed in unsettled:
        placed.deliveries = _deliveries(placed, export) or _unnamed_delivery(placed, ours, export)
        siblings = [each for each in ours[: ours.index(placed)] if _share_deliveries(each, placed)]
        _count_deliveries(placed, ahead=sum(each.quantity for each in siblings), stock_as_of=export.stock_as_of)


def _share_deliveries(one: Placed, other: Placed) -> bool:
    named = any(delivery.po for delivery in other.deliveries)
    return named and (one.po or one.key) == (other.po or other.key)


def _count_deliveries(placed: Placed, *, ahead: float, stock_as_of: float) -> None:
    """`ahead` is what earlier lines for the item on the same purchase order take first."""
    total = -ahead
    for delivery in placed.deliveries:
        total = placed.quantity if delivery.quantity is None else total + delivery.quantity
        placed.received = min(max(total, 0), placed.quantity)
        if delivery.received <= stock_as_of:
            placed.stocked = max(placed.stocked, placed.received)
        if placed.received >= placed.quantity - NOISE:
            placed.received_at, placed.candidates = delivery.received, []
            break
    if placed.received_at is not None and placed.standing is not Standing.GONE:
        counted_elsewhere = placed.standing is Standing.IN_ERP or placed.stocked >= placed.quantity - NOISE
        placed.standing = Standing.RECEIVED if counted_elsewhere else Standing.ON_ORDER
