"""What the plant has suffered and its tables don't show: a machine that is down, and a date that a person confirmed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TypedDict

import numpy as np
from sqlalchemy import delete, select

from andon.base.columns import Flags
from andon.base.messages import Message
from andon.desks.supply.plant.model import Plant, Stop
from andon.desks.supply.stored import messages, schema
from andon.desks.supply.stored.sites import Site
from andon.ledger import signals
from andon.ledger.transaction import Transaction
from andon.store.database import upsert

_rows = schema.setbacks


class Outage(TypedDict):
    cause: str  # the id of the signal that says that the machine is down
    machine: str
    centre: str
    since: float
    until: float
    stated: bool  # a person said until when
    repaired: bool  # a person said that it is back already, though its source has not


class Move(TypedDict):
    """A purchase order line's new arrival. It holds for as long as the line shows the day that it had."""

    po: str
    item: str
    was: float
    arrives: float


@dataclass(kw_only=True)
class Setback:
    """It is kept while it is in force, and after that while an order that it made late is still late."""

    signal_id: str
    sandbox: str
    outage: Outage | None = None
    moves: list[Move] = field(default_factory=list)
    in_force: bool = True
    # Each order that it made late or later, and when that would have shipped late without it. None: on time.
    orders: dict[str, float | None] = field(default_factory=dict)
    looked_at: str | None = None  # how things stood when it was last followed up; None if it has changed since


def of_site(tx: Transaction, sandbox: str) -> list[Setback]:
    """Oldest first."""
    query = select(_rows.c.details).where(_rows.c.sandbox == sandbox).order_by(_rows.c.seq)
    return [Setback(**details) for details in tx.db.scalars(query)]


def save(tx: Transaction, setback: Setback) -> None:
    row = {"signal_id": setback.signal_id, "sandbox": setback.sandbox, "details": asdict(setback)}
    upsert(tx.db, _rows, row, "signal_id")


def end(tx: Transaction, setback: Setback) -> None:
    setback.in_force, setback.looked_at = False, None
    save(tx, setback)
    signals.resolve(tx, [setback.signal_id])


def forget(tx: Transaction, setback: Setback) -> None:
    tx.db.execute(delete(_rows).where(_rows.c.signal_id == setback.signal_id))


def end_overtaken(tx: Transaction, sandbox: str, plant: Plant) -> None:
    """A confirmed date ends once the tables show another for its line, or no longer show the line."""
    for setback in of_site(tx, sandbox):
        if setback.in_force and setback.moves:
            holding = [move for move in setback.moves if lines_of(plant, move).any()]
            plant = _with_moves(plant, holding)
            if not holding:
                end(tx, setback)
            elif holding != setback.moves:
                save(tx, replace(setback, moves=holding))


def with_setbacks(plant: Plant, setbacks: Sequence[Setback]) -> Plant:
    in_force = [each for each in setbacks if each.in_force]
    for each in in_force:
        plant = _with_moves(plant, each.moves)
    return _with_outages(plant, [each.outage for each in in_force if each.outage])


def notes(site: Site, setbacks: Sequence[Setback]) -> Iterator[Message]:
    in_force = [each for each in setbacks if each.in_force]
    for out in (each.outage for each in in_force if each.outage and not each.outage["repaired"]):
        yield messages.MACHINE_OUT(centre=out["centre"], machine=out["machine"], until=site.moment(out["until"]))
    if moved := list(dict.fromkeys(move["po"] for each in in_force for move in each.moves)):
        yield messages.CONFIRMED_DATES(count=len(moved), po=moved[-1])


def lines_of(plant: Plant, move: Move) -> Flags:
    """A purchase that we placed goes by our key until the ERP gives it a number."""
    lines = plant.purchase_orders
    found: Flags = (lines.po == move["po"]) | (lines.reference == move["po"])
    for row in np.flatnonzero(found):
        same_day = plant.day(lines.expected[row]) == plant.day(move["was"])
        found[row] = same_day and plant.items.id[lines.item[row]] == move["item"]
    return found


def _with_moves(plant: Plant, moves: Sequence[Move]) -> Plant:
    """An offer to pull a line in was made before the supplier's news, so it lapses."""
    lines = plant.purchase_orders
    expected, pull_in_to = lines.expected.copy(), lines.pull_in_to.copy()
    for move in moves:
        rows = lines_of(plant, move)
        expected[rows], pull_in_to[rows] = move["arrives"], np.nan
    return replace(plant, purchase_orders=replace(lines, expected=expected, pull_in_to=pull_in_to))


def _with_outages(plant: Plant, outages: Sequence[Outage]) -> Plant:
    """A work centre's machines are alike, so the longest stop takes the last of them, and so on."""
    rows = {id: row for row, id in enumerate(plant.centres.id.tolist())}
    taken, stops = Counter[int](), []
    for each in sorted(outages, key=lambda each: -each["until"]):
        centre = rows.get(each["centre"])
        if centre is not None and each["until"] > plant.now and taken[centre] < plant.centres.machines[centre]:
            stops.append(
                Stop(centre, int(plant.centres.machines[centre]) - taken[centre], each["since"], each["until"])
            )
            taken[centre] += 1
    return replace(plant, stops=tuple(stops))
