"""Keeps what we placed."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, and_, bindparam, insert, or_, select, update

from andon.desks.supply.stored.placed import Delivery, Placed, Standing
from andon.desks.supply.stored.schema import placed
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction


def add(tx: Transaction, sandbox: str, lines: Sequence[Placed]) -> None:
    rows = [{"id": each.id, "sandbox": sandbox, "case_id": each.case_id, **_columns(each)} for each in lines]
    tx.db.execute(insert(placed), rows)


def save(tx: Transaction, lines: Sequence[Placed]) -> None:
    if rows := [{"target": each.id, **_columns(each)} for each in lines]:
        tx.db.execute(update(placed).where(placed.c.id == bindparam("target")), rows)


def of_site(tx: Transaction, sandbox: str) -> list[Placed]:
    return _where(tx, placed.c.sandbox == sandbox)


def of_case(tx: Transaction, case_id: str) -> list[Placed]:
    return _where(tx, placed.c.case_id == case_id)


def on_their_way(tx: Transaction, sandbox: str, now: float) -> list[Placed]:
    """Those that we count ourselves, and those that the ERP counts and that are not due yet."""
    not_due = and_(placed.c.standing == Standing.IN_ERP.value, placed.c.arrives > int(now))
    return _where(tx, placed.c.sandbox == sandbox, or_(placed.c.standing == Standing.ON_ORDER.value, not_due))


def in_doubt(tx: Transaction, now: float) -> list[Placed]:
    counted = _where(tx, placed.c.sandbox == REAL, placed.c.standing == Standing.ON_ORDER.value)
    return [each for each in counted if each.doubtful(now)]


def _columns(line: Placed) -> dict[str, Any]:
    return {"standing": line.standing.value, "arrives": int(line.arrives), "details": asdict(line)}


def _where(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Placed]:
    stored = tx.db.scalars(select(placed.c.details).where(*conditions).order_by(placed.c.seq))
    return [
        Placed(
            **each | {"standing": Standing(each["standing"]), "deliveries": [Delivery(*d) for d in each["deliveries"]]}
        )
        for each in stored
    ]
