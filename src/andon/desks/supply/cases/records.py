"""A case and its stored options."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypedDict

from sqlalchemy import ColumnElement, delete, insert, select

from andon.base.errors import ConflictError, NotFoundError
from andon.base.messages import Message
from andon.desks.supply.cases.results import State
from andon.desks.supply.chain.jobs import review_setbacks
from andon.desks.supply.stored.choices import NamedChoices
from andon.desks.supply.stored.documents import Document
from andon.desks.supply.stored.schema import cases, options
from andon.ledger.records import SAMPLE, Draft, Json
from andon.ledger.transaction import Transaction
from andon.store.database import count_rows, upsert

ENDED = frozenset({State.CLOSED, State.CANCELLED})


@dataclass(kw_only=True)
class Case:
    id: str
    sandbox: str
    policy_version: int
    opened_at: datetime
    state: State = State.OPEN
    revision: int = 1
    signal_id: str | None = None
    recommended: str | None = None
    selected: str | None = None  # the approved option
    proposal_id: str | None = None  # the proposal that approved it
    note: Message | None = None  # why it was planned again, or cancelled
    evaluated: bool = False

    def require_revision(self, expected: int | None) -> None:
        if expected not in (None, self.revision):
            raise ConflictError(
                f"Case {self.id} is at revision {self.revision}, not {expected}. "
                f"Look at it again with `andon supply case {self.id}`.",
                code="stale_revision",
            )

    def require_undecided(self) -> None:
        if self.state in ENDED:
            raise ConflictError(f"Case {self.id} is {self.state}. `andon supply open` starts another.")
        if self.selected:
            raise ConflictError(
                f"The option {self.selected} of case {self.id} is already approved. "
                f"To choose again, run `andon supply cancel {self.id}` and open a new case."
            )


class Basis(TypedDict):
    """What a plan was made on, and what it came to. Times are on the plant's clock."""

    revision: int
    at: float
    good_until: float  # till then, time alone changes nothing that matters
    horizon: float  # it orders what is due by then
    extra_spend_minor: int
    late: list[str]


class ForecastLine(TypedDict):
    order: str
    line: str
    item: str
    quantity: float
    due: str
    ships: str | None  # None: never


class Forecast(TypedDict):
    lines: list[ForecastLine]
    since: str  # earlier shipments are history
    history: list[list[Any]]  # the shipments of these orders that were already known


class StoredPlan(TypedDict):
    basis: Basis
    choices: NamedChoices  # building these again gives the plan
    used_offers: list[str]  # the rush offers among them that the plan buys from
    used_pull_ins: list[tuple[str, str]]
    documents: list[Document]
    forecast: Forecast
    due_value_minor: int  # what the documents commit the plant to


def orders_of(proposal: Draft) -> set[str]:
    return {line["order"] for line in proposal.forecast["lines"]}


def find(tx: Transaction, *conditions: ColumnElement[bool], limit: int | None = None, offset: int = 0) -> list[Case]:
    """Newest first."""
    query = select(cases).where(*conditions).order_by(cases.c.seq.desc()).limit(limit).offset(offset)
    found = []
    for row in tx.db.execute(query):
        columns = row._asdict()
        columns.update(state=State(row.state), note=row.note and Message.from_record(row.note))
        del columns["seq"]
        found.append(Case(**columns))
    return found


def count(tx: Transaction) -> int:
    return count_rows(tx.db, cases)


def get(tx: Transaction, id: str) -> Case:
    id = id.strip().lower()
    for case in find(tx, cases.c.id == id) if id.isascii() and id.isprintable() else ():
        return case
    raise NotFoundError(f"There is no case {id!r}. `andon supply list` shows them.")


def latest(tx: Transaction, sandbox: str) -> Case | None:
    return next(iter(find(tx, cases.c.sandbox == sandbox, limit=1)), None)


def latest_sample(tx: Transaction) -> Case | None:
    """The sample company gets a new sandbox each time that it starts afresh."""
    return next(iter(find(tx, cases.c.sandbox.startswith(SAMPLE), limit=1)), None)


def active(tx: Transaction, sandbox: str) -> list[Case]:
    return find(tx, cases.c.sandbox == sandbox, cases.c.state.not_in(sorted(map(str, ENDED))))


def followed(tx: Transaction, sandbox: str) -> Case | None:
    """The case whose approved plan the site is working to."""
    approved = cases.c.selected.is_not(None), cases.c.state != State.CANCELLED.value
    return next(iter(find(tx, cases.c.sandbox == sandbox, *approved, limit=1)), None)


def save(tx: Transaction, case: Case) -> None:
    row = vars(case) | {"state": case.state.value, "note": case.note and case.note.to_record()}
    upsert(tx.db, cases, row, "id")


def revise(tx: Transaction, case: Case, event: str, details: Json | None = None) -> None:
    """Stores a change that anyone who is about to decide must see first."""
    case.revision += 1
    save(tx, case)
    review_setbacks(tx)
    details = {"revision": case.revision, "state": case.state.value, **(details or {})}
    tx.audit(f"case.{event}", case.id, details, subject=case.id, sandbox=case.sandbox)


def replace_options(tx: Transaction, case: Case, new: Sequence[tuple[str, Json, StoredPlan]]) -> None:
    tx.db.execute(delete(options).where(options.c.case_id == case.id))
    for position, (id, summary, plan) in enumerate(new):
        tx.db.execute(insert(options).values(case_id=case.id, position=position, id=id, summary=summary, plan=plan))


def summaries(tx: Transaction, case: Case) -> list[Json]:
    return list(
        tx.db.scalars(select(options.c.summary).where(options.c.case_id == case.id).order_by(options.c.position))
    )


def plan_of(tx: Transaction, case: Case, option: str | None) -> StoredPlan:
    query = select(options.c.plan).where(options.c.case_id == case.id, options.c.id == option)
    plan: StoredPlan = tx.db.execute(query).scalar_one()
    return plan
