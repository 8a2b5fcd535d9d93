"""With faulty rows skipped, finds the items and orders that depend on one, and so cannot be planned."""

import numpy as np

from andon.base.columns import Flags, Ints
from andon.base.errors import Fault
from andon.base.tables.specs import FILE, ROW
from andon.desks.supply.plant import messages
from andon.desks.supply.plant.draft import Draft
from andon.desks.supply.plant.making import is_any
from andon.desks.supply.plant.model import NONE, Orders, Source
from andon.desks.supply.plant.report import NotPlanned

_HELD_BACK = "held back"


class HoldingBack:
    """A cause is a faulty row's number in `_places`. Arrays of causes have a last NONE, which NONE indexes."""

    def __init__(self, draft: Draft, source: Ints) -> None:
        self._draft = draft
        self._places: list[tuple[str, int]] = []
        self._own = {name: self._number(name) for name in draft.rows}
        self.unskippable: list[Fault] = []
        self._items = self._item_causes(source)

    @property
    def items(self) -> Flags:
        return self._items[:-1] > NONE

    def hold_back(self, orders: Orders) -> tuple[NotPlanned, ...]:
        """Leaves out every line of each such order, and the work that would make such an item."""
        draft, rows = self._draft, self._draft.rows["orders"]
        by_line = np.where(rows.kept, self._items[orders.item], self._own["orders"])
        by_order = _spread(orders.number, by_line, len(orders))
        rows.leave_out(by_order[orders.number] != NONE, _HELD_BACK)
        draft.rows["work_orders"].leave_out(self._items[draft.item_of("work_orders")] != NONE, _HELD_BACK)
        firsts = np.unique(orders.number, return_index=True)[1]
        held = [(orders.order[line], by_order[orders.number[line]]) for line in firsts]
        return tuple(self._not_planned(order, cause) for order, cause in held if cause != NONE and order)

    def _number(self, table: str) -> Ints:
        faulty = np.flatnonzero(self._draft.rows[table].faulty)
        causes = np.full(len(self._draft.rows[table]), NONE)
        causes[faulty] = len(self._places) + np.arange(len(faulty))
        self._places += [(table, position) for position in faulty.tolist()]
        return causes

    def _item_causes(self, source: Ints) -> Ints:
        draft, own = self._draft, self._own
        calendars = np.maximum(
            _spread(draft.calendars.own, own["calendars"], len(draft.calendars)),
            _spread(draft.calendar_of["closures"], own["closures"], len(draft.calendars)),
        )
        self._refuse_unplaced(calendars)
        centres = np.maximum(own["work_centers"], calendars[draft.calendar_of["work_centers"]])
        centres = _spread(draft.centres.own, centres, len(draft.centres))
        suppliers = np.maximum(own["suppliers"], calendars[draft.calendar_of["suppliers"]])
        suppliers = _spread(draft.suppliers.own, suppliers, len(draft.suppliers))
        parent, component = draft.item_of("bom", "parent"), draft.item_of("bom", "component")
        touched = [
            (draft.items.own, own["items"]),
            (parent, own["bom"]),
            (draft.item_of("routings"), np.maximum(centres[draft.centre_of], suppliers[draft.supplier_of["routings"]])),
            (draft.item_of("offers"), suppliers[draft.supplier_of["offers"]]),
            *(
                (draft.item_of(name), own[name])
                for name in ("routings", "offers", "stock", "purchase_orders", "work_orders")
            ),
        ]
        targets, causes = (np.concatenate(arrays) for arrays in zip(*touched, strict=True))
        items = _spread(targets, causes, len(draft.items))
        used = is_any(source, parent, Source.MAKE, Source.PHANTOM) & draft.rows["bom"].kept
        while (rising := used & (items[component] != NONE) & (items[parent] == NONE)).any():
            items[parent[rising]] = items[component[rising]]
        return items

    def _refuse_unplaced(self, calendars: Ints) -> None:
        """Some faulty rows may bear on any order, so nothing can be planned without them."""
        draft = self._draft
        causes = [calendars[draft.calendar : draft.calendar + 1]] if draft.calendar != NONE else []
        for table, column in (
            ("bom", "parent"),
            ("routings", "item"),
            ("calendars", "calendar"),
            ("closures", "calendar"),
        ):
            causes.append(self._own[table][~draft.rows[table].given(column)])
        for cause in [cause for cause in np.concatenate(causes).tolist() if cause != NONE][:20]:
            problem = "This row cannot be skipped, as any order may depend on it"
            self.unskippable.append(Fault(problem, *self._place(cause), fix="Correct it, or remove it."))

    def _place(self, cause: int) -> tuple[str, int]:
        table, position = self._places[cause]
        frame = self._draft.rows[table].frame
        return frame[FILE][position] or table, frame[ROW][position] or position + 1

    def _not_planned(self, order: str, cause: int) -> NotPlanned:
        file, row = self._place(cause)
        return NotPlanned(order, messages.DEPENDS_ON_FAULT(file=file, row=str(row)))


def _spread(targets: Ints, causes: Ints, count: int) -> Ints:
    """For each of `count` things, the cause of one row that bears on it."""
    spread, caused = np.full(count + 1, NONE), causes != NONE
    spread[targets[caused][::-1]] = causes[caused][::-1]
    spread[NONE] = NONE
    return spread
