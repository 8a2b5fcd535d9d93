"""Writes each purchase order, pull-in and reminder to a CSV file, for a person or a script to take to the ERP.

A file is first put in a hidden folder named after its key, which can be made only once, and then moved out of it.
So a key is written once, even if the file has since been taken away or a process dies in between.
"""

import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import cast

from andon.base.errors import AndonError
from andon.base.messages import spell
from andon.desks.supply.plant.layouts.order_file import OrderLine, order_rows
from andon.desks.supply.stored.documents import Document, PurchaseOrder
from andon.desks.supply.stored.messages import CANNOT_WRITE
from andon.ledger.connector import Answer, Done, Reach, Refused
from andon.ledger.context import Context
from andon.ledger.records import Action

_KEYS = ".written"


@dataclass(frozen=True)
class _Settings:
    folder: str = "outbox"  # within the data folder, unless it is absolute


class OrderFiles:
    reach = Reach.FILE
    unique_keys = True

    def __init__(self, context: Context) -> None:
        self.destination = context.settings.section("order_files", _Settings).folder
        self._folder = context.data_dir / Path(self.destination).expanduser()

    def send(self, action: Action) -> Answer:
        waiting, file = self._paths(action)
        if not waiting.parent.exists():
            try:
                _put_aside(_rows(action.id, cast(Document, action.effect.payload)), waiting)
            except (OSError, AndonError) as error:
                if not waiting.parent.exists():
                    cause = error.strerror if isinstance(error, OSError) else None
                    return Refused(CANNOT_WRITE(folder=str(self._folder), cause=cause or str(error)))
        with suppress(FileNotFoundError):
            waiting.replace(file)
        _sync(self._folder)
        return Done(str(file))

    def look_up(self, action: Action) -> Answer | None:
        waiting, file = self._paths(action)
        return Done(str(file)) if waiting.parent.exists() and not waiting.exists() else None

    def _paths(self, action: Action) -> tuple[Path, Path]:
        name = f"{action.effect.payload['type'].replace('_', '-')}-{action.id}.csv"
        return self._folder / _KEYS / action.id / name, self._folder / name


def _put_aside(rows: list[list[str]], waiting: Path) -> None:
    import polars as pl

    from andon.base.tables.writing import write_csv

    keys = waiting.parent.parent
    keys.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=keys, prefix=".") as scratch:
        draft = Path(scratch) / "draft"
        write_csv(pl.DataFrame(rows[1:], rows[0], orient="row"), draft / waiting.name)
        # A folder that holds something cannot be renamed over, which is what makes the key unique.
        (draft / "key").touch()
        _sync(draft / waiting.name)
        _sync(draft)
        draft.rename(waiting.parent)
    _sync(keys)


def _sync(path: Path) -> None:
    # Windows and some shared drives cannot sync a folder.
    with suppress(OSError):
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _rows(key: str, document: Document) -> list[list[str]]:
    if document["type"] == "purchase_order":
        return order_rows(document["form"], _order_lines(key, document))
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


def _order_lines(key: str, order: PurchaseOrder) -> list[OrderLine]:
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
