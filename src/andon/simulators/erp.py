"""A simulated ERP with its suppliers. It commits to a database of its own, and knows what the planner cannot see.

It keeps each sandbox's tables as they were at the last change, and runs the shop on from there when it is asked.
So the outcome does not depend on how many steps the clock was advanced in.
"""

import json
import sqlite3
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import cast

import numpy as np
import polars as pl

from andon.base.errors import AndonError
from andon.desks.supply.planning.lead_times import LeadTimes
from andon.desks.supply.plant.building import build_plant
from andon.desks.supply.plant.stored_form import dump_table, load_tables
from andon.desks.supply.plant.tables import PlantTables
from andon.desks.supply.stored.choices import DEFAULT_SEQUENCING, Sequencing
from andon.desks.supply.stored.document_files import order_lines
from andon.desks.supply.stored.documents import (
    Acknowledgement,
    Document,
    MissedCutoff,
    PullIn,
    PurchaseOrder,
    instant,
    iso,
)
from andon.desks.supply.stored.estimates import Cutoff, with_estimates
from andon.desks.supply.stored.messages import KEY_TAKEN, NOT_ON_OFFER
from andon.desks.supply.stored.read_back import HeldLine, HeldOrder, OrderState
from andon.ledger.connector import Answer, Done, Reach, Refused
from andon.ledger.records import Action, Json
from andon.simulators import shop_floor
from andon.simulators.bookings import Booking

DATABASE_FILE = "simulated-erp.db"
_HERE = Path(__file__).parent
_TABLES = (
    "sandboxes (sandbox TEXT PRIMARY KEY, state TEXT NOT NULL)",
    "tables (sandbox TEXT, name TEXT, content BLOB NOT NULL, PRIMARY KEY (sandbox, name))",
    "documents (sandbox TEXT, key TEXT, type TEXT NOT NULL, content TEXT NOT NULL, answer TEXT NOT NULL,"
    " PRIMARY KEY (sandbox, key))",
)


@dataclass
class _State:
    opened: float  # hour 0
    changed: float  # the time at which the stored tables hold
    clock: float
    cutoffs: list[Cutoff]  # the hidden truths
    sequencing: Sequencing
    bookings: Sequence[Booking] = ()


class SimulatedErp:
    reach = Reach.SIMULATED
    unique_keys = True
    reference_plant = _HERE / "orange"

    def __init__(self, data_dir: Path, sandbox: str) -> None:
        self._file, self._sandbox = data_dir / DATABASE_FILE, sandbox
        self.destination = f"sandbox {sandbox}"

    def create(self, tables: PlantTables, now: float, *, reference: bool) -> None:
        truths = tomllib.loads((_HERE / "orange-truths.toml").read_text("utf-8")) if reference else {}
        with self._transaction() as db:
            for table in ("tables", "documents"):
                db.execute(f"DELETE FROM {table} WHERE sandbox = ?", [self._sandbox])
            self._save(db, _State(now, now, now, truths.get("cutoffs", []), DEFAULT_SEQUENCING), tables)

    def advance(self, seconds: float, sequencing: Sequencing) -> None:
        with self._transaction() as db:
            state, tables = self._state(db), PlantTables()
            if json.dumps(sequencing) != json.dumps(state.sequencing):
                tables = self._tables_now(db, state)
                state.sequencing = sequencing
            state.clock += seconds
            self._save(db, state, tables)

    def read_plant(self, stored: PlantTables) -> PlantTables:
        with self._transaction() as db:
            return self._tables_now(db, self._state(db))

    def orders_under(self, key: str) -> list[HeldOrder]:
        query = "SELECT content, answer FROM documents WHERE sandbox = ? AND key = ? AND type = 'purchase_order'"
        with self._transaction() as db:
            return [_held(*map(json.loads, row)) for row in db.execute(query, [self._sandbox, key])]

    def export(self) -> tuple[PlantTables, float]:
        with self._transaction() as db:
            state = self._state(db)
            tables = self._tables_now(db, state)
        return PlantTables(
            {name: tables.table(name) for name in shop_floor.MOVING_TABLES if name in tables}
        ), state.clock

    def send(self, action: Action) -> Answer:
        document = cast(Document, action.effect.payload)
        with self._transaction() as db:
            if earlier := self._answer(db, action):
                return earlier
            state, answer = self._state(db), Done()
            tables = self._tables_now(db, state)
            if document["type"] == "purchase_order":
                count = "SELECT count(*) FROM documents WHERE sandbox = ? AND type = 'purchase_order'"
                number = f"SIM-PO-{db.execute(count, [self._sandbox]).fetchone()[0] + 1:04}"
                acknowledged = _acknowledge(state, tables, document, number)
                if isinstance(acknowledged, Refused):
                    return acknowledged
                answer = Done(number, {"acknowledged": acknowledged})
                tables = _with_order(tables, document, acknowledged, action.id)
            elif document["type"] == "pull_in":
                answer, tables = Done(document["po"]), _with_pull_in(tables, document)
            self._save(db, state, tables, only=shop_floor.MOVING_TABLES)
            row = self._sandbox, action.id, document["type"], json.dumps(document), json.dumps(asdict(answer))
            db.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?)", row)
            return answer

    def look_up(self, action: Action) -> Answer | None:
        with self._transaction() as db:
            return self._answer(db, action)

    def _answer(self, db: sqlite3.Connection, action: Action) -> Answer | None:
        query = "SELECT content, answer FROM documents WHERE sandbox = ? AND key = ?"
        for content, answer in db.execute(query, [self._sandbox, action.id]):
            same = json.loads(content) == action.effect.payload
            return Done(**json.loads(answer)) if same else Refused(KEY_TAKEN(key=action.id))
        return None

    def _state(self, db: sqlite3.Connection) -> _State:
        for (state,) in db.execute("SELECT state FROM sandboxes WHERE sandbox = ?", [self._sandbox]):
            return _State(**json.loads(state))
        raise AndonError(f"{self._file} has no sandbox {self._sandbox!r}. Make a new one with `andon supply seed`.")

    def _tables_now(self, db: sqlite3.Connection, state: _State) -> PlantTables:
        """Also brings `state` up to its clock, so save it only together with them."""
        tables = load_tables(dict(db.execute("SELECT name, content FROM tables WHERE sandbox = ?", [self._sandbox])))
        if state.clock == state.changed:
            return tables
        plant = build_plant(tables, now=state.changed, skip_faulty=True).plant
        tables, state.bookings = shop_floor.run(
            tables, plant, state.sequencing, state.bookings, opened=state.opened, until=state.clock
        )
        state.changed = state.clock
        return tables

    def _save(self, db: sqlite3.Connection, state: _State, tables: PlantTables, only: tuple[str, ...] = ()) -> None:
        db.execute("INSERT OR REPLACE INTO sandboxes VALUES (?, ?)", [self._sandbox, json.dumps(asdict(state))])
        rows = [(self._sandbox, name, dump_table(tables, name)) for name in tables.names if not only or name in only]
        db.executemany("INSERT OR REPLACE INTO tables VALUES (?, ?, ?)", rows)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        if not self._file.exists():
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file.touch(mode=0o600)
        with closing(sqlite3.connect(self._file, timeout=60, isolation_level=None)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            for table in _TABLES:
                db.execute(f"CREATE TABLE IF NOT EXISTS {table}")
            yield db


def _acknowledge(state: _State, tables: PlantTables, order: PurchaseOrder, po: str) -> list[Acknowledgement] | Refused:
    """The supplier delivers on the day asked for if it can. No order arrives sooner than one placed at hour 0."""
    stated = build_plant(tables, now=state.opened, skip_faulty=True).plant
    rows = {id: row for row, id in enumerate(stated.offers.id.tolist())}
    if unknown := [line["offer"] for line in order["lines"] if line["offer"] not in rows]:
        return Refused(NOT_ON_OFFER(offer=unknown[0]))
    offers = np.array([rows[line["offer"]] for line in order["lines"]])
    asked = np.array([instant(line["arrives"]) for line in order["lines"]])
    now = np.full(len(offers), state.clock)
    by_the_tables = LeadTimes(stated).arrival(offers, now)
    in_truth = LeadTimes(with_estimates(stated, {"cutoffs": state.cutoffs})).arrival(offers, now)
    cutoff = next((each for each in state.cutoffs if each["supplier"] == order["supplier"]), None)
    acknowledged = []
    for wanted, usual, soonest in zip(asked, by_the_tables, in_truth, strict=True):
        line = Acknowledgement(po=po, arrives=iso(stated, max(wanted, soonest)))
        if cutoff and soonest > usual:
            line["missed_cutoff"] = MissedCutoff(cutoff=cutoff["cutoff"], delay_hours=cutoff["delay_hours"])
        acknowledged.append(line)
    return acknowledged


def _held(order: PurchaseOrder, answer: Json) -> HeldOrder:
    lines = [
        HeldLine(each.item, float(each.quantity), each.uom, line["quantity"], float(each.unit_price), each.arrives)
        for each, line in zip(order_lines("", order), order["lines"], strict=True)
    ]
    number, currency = answer["reference"], order["lines"][0]["currency"]
    return HeldOrder(number, number, OrderState.CONFIRMED, order["supplier"], currency, lines)


def _with_order(
    tables: PlantTables, order: PurchaseOrder, acknowledged: list[Acknowledgement], key: str
) -> PlantTables:
    rows = [
        {
            "po": confirmed["po"],
            "supplier": order["supplier"],
            "item": line["item"],
            "quantity": line["quantity"],
            "promised": instant(confirmed["arrives"]),
            "reference": key,
        }
        for line, confirmed in zip(order["lines"], acknowledged, strict=True)
    ]
    return tables.with_rows("purchase_orders", rows)


def _with_pull_in(tables: PlantTables, request: PullIn) -> PlantTables:
    line = (pl.col("po") == request["po"]) & (pl.col("item") == request["item"]) & pl.col("pull_in_to").is_not_null()
    pulled = tables["purchase_orders"].with_columns(
        expected=pl.when(line).then("pull_in_to").otherwise("expected"),
        pull_in_to=pl.when(~line).then("pull_in_to"),
        pull_in_fee=pl.when(~line).then("pull_in_fee"),
    )
    return tables.with_frame("purchase_orders", pulled)
