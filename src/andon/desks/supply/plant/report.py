"""What was read, left out and assumed. It opens every result."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from andon.base.errors import Fault
from andon.base.messages import Message
from andon.base.views import Heading, Table, View
from andon.desks.supply.plant import messages


@dataclass(frozen=True, slots=True)
class TableRead:
    table: str
    files: tuple[str, ...]
    rows: int
    used: int
    left_out: Mapping[str, int]  # by status, or by another reason


@dataclass(frozen=True, slots=True)
class NotPlanned:
    order: str
    reason: Message


@dataclass(frozen=True, slots=True)
class ReadingReport:
    as_of: datetime
    age_hours: float | None  # of the export; None where nothing tells
    tables: tuple[TableRead, ...]
    overdue_purchase_orders: tuple[str, ...]
    past_due_orders: tuple[str, ...]
    always_open: tuple[str, ...]  # work centres
    notes: tuple[Message, ...]
    skipped: tuple[Fault, ...] = ()
    not_planned: tuple[NotPlanned, ...] = ()

    def lines(self) -> list[str]:
        counts = tuple(messages.TABLE_ROWS(table=table.table, rows=table.rows) for table in self.tables)
        lines = [messages.READ(tables=counts)]
        for table in self.tables:
            if reasons := tuple(messages.ROWS_BECAUSE(rows=rows, reason=why) for why, rows in table.left_out.items()):
                lines.append(messages.LEFT_OUT(table=table.table, reasons=reasons))
        return [str(line) for line in (*lines, *self.notes)]

    def view(self) -> View:
        yield Heading("What was read and assumed")
        yield from self.lines()
        if self.skipped:
            yield Heading("Skipped as faulty")
            yield Table(
                ["Fault"], [(str(fault),) for fault in self.skipped], limit=20, rest="Add --json to see them all."
            )
        if self.not_planned:
            yield Heading("Not planned")
            orders = [(order.order, order.reason) for order in self.not_planned]
            yield Table(["Order", "Why"], orders, limit=20, rest="Add --json to see them all.")
