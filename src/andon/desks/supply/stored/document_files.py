"""A document as the CSV file that a person or a script takes to the ERP."""

from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import cast

from andon.base.messages import spell
from andon.desks.supply.plant.layouts.order_file import OrderLine, order_rows
from andon.desks.supply.stored.documents import Document, PurchaseOrder
from andon.ledger.records import Action

_LABEL = "SIMULATED-"


def file_name(action: Action) -> str:
    return f"{_LABEL * bool(action.sandbox)}{action.effect.payload['type'].replace('_', '-')}-{action.id}.csv"


def write_document(action: Action, path: Path) -> None:
    import polars as pl

    from andon.base.tables.writing import write_csv

    header, *rows = _rows(_LABEL * bool(action.sandbox) + action.id, cast(Document, action.effect.payload))
    write_csv(pl.DataFrame(rows, header, orient="row"), path)


def _rows(key: str, document: Document) -> list[list[str]]:
    if document["type"] == "purchase_order":
        return order_rows(document["form"], order_lines(key, document))
    start = [key, document["supplier"]]
    if document["type"] == "pull_in":
        line = [document["po"], document["item"], _plain(document["quantity"]), document["expected"]]
        return [
            ["reference", "supplier", "po", "item", "quantity", "expected", "pull_in_to", "pull_in_fee", "currency"],
            [*start, *line, document["arrives"], document["fee"], document["currency"]],
        ]
    return [
        ["reference", "supplier", "email", "po", "item", "outstanding", "expected"],
        *(
            [*start, document["email"], line["po"], line["item"], _plain(line["quantity"]), line["expected"]]
            for line in document["lines"]
        ),
    ]


def _plain(quantity: float) -> str:
    return spell(quantity).replace(",", "")


def order_lines(key: str, order: PurchaseOrder) -> list[OrderLine]:
    return [
        OrderLine(
            reference=key,
            supplier=order["supplier"],
            item=line["item"],
            quantity=Decimal(line["order_quantity"]),
            uom=line["order_uom"],
            units_per_pack=Decimal(line["units_per_pack"]),
            unit_price=Decimal(line["unit_price"]),
            currency=line["currency"],
            ordered=datetime.fromisoformat(order["dated"]),
            arrives=datetime.fromisoformat(line["arrives"]),
            expedite_fee=Decimal(line["expedite_fee"]),
            offer=line["offer"],
        )
        for line in order["lines"]
    ]
