"""What the parts of the checker share while they go through one plan."""

from collections import defaultdict
from collections.abc import Iterator

from andon.base.messages import Message, Phrase, Value
from andon.desks.supply.checking import messages
from andon.desks.supply.checking.diary import Diary
from andon.desks.supply.checking.written import SPARE_SECONDS, SPARE_UNITS, Job, PullIn, Purchase, Shipment, is_multiple
from andon.desks.supply.plant.model import Plant

Entry = Purchase | PullIn | Job | Shipment
_TABLES = {Purchase: "purchases", PullIn: "pull_ins", Job: "jobs", Shipment: "shipments"}


def about(entry: Entry, phrase: Phrase, **values: Value) -> Message:
    return phrase(table=_TABLES[type(entry)], row=entry.row, **values)


class Account:
    """The receipts and issues of one thing."""

    def __init__(self) -> None:
        self._entries: list[tuple[float, bool, float]] = []

    def receive(self, instant: float, quantity: float) -> None:
        self._entries.append((instant - SPARE_SECONDS, False, quantity))

    def issue(self, instant: float, quantity: float) -> None:
        self._entries.append((instant, True, -quantity))

    def unmet_issues(self) -> Iterator[tuple[float, float]]:
        """When an issue finds too little, and how much it must get elsewhere."""
        held = 0.0
        for instant, _, change in sorted(self._entries):
            held += change
            if held < 0:
                yield instant, -held
                held = 0.0

    def audit(self) -> tuple[tuple[float, float] | None, float]:
        """The first time that it is overdrawn and by how much, and the closing balance."""
        balance, overdrawn = 0.0, None
        for instant, _, change in sorted(self._entries):
            balance += change
            if balance < -SPARE_UNITS and overdrawn is None:
                overdrawn = instant, -balance
        return overdrawn, balance


class Inspection:
    def __init__(self, plant: Plant) -> None:
        self.plant = plant
        self.breaches: list[Message] = []
        self.stock: defaultdict[int, Account] = defaultdict(Account)
        self.diaries = {row: Diary(calendar, plant.zone) for row, calendar in enumerate(plant.calendars)}
        self.components: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
        for parent, component, per_unit in zip(
            plant.bom.parent.tolist(), plant.bom.component.tolist(), plant.bom.per_unit.tolist(), strict=True
        ):
            self.components[parent].append((component, per_unit))
        self._items = {name: row for row, name in enumerate(plant.items.id)}

    def flag(self, entry: Entry, phrase: Phrase, **values: Value) -> None:
        self.breaches.append(about(entry, phrase, **values))

    def admit(self, entry: Purchase | Job | Shipment, begins: float) -> int | None:
        """Applies the rules that all rows share. Returns the row's item, or None if the row means nothing."""
        item = self._items.get(entry.item)
        if item is None or entry.quantity <= 0:
            self.flag(entry, messages.UNKNOWN_ITEM if item is None else messages.NO_QUANTITY, item=entry.item)
            return None
        if begins < self.plant.now - SPARE_SECONDS:
            self.flag(
                entry, messages.IN_THE_PAST, time=self.plant.moment(begins), now=self.plant.moment(self.plant.now)
            )
        if self.plant.items.whole[item] and not isinstance(entry, Shipment) and not is_multiple(entry.quantity, 1):
            self.flag(entry, messages.PART_OF_A_UNIT, item=entry.item, quantity=entry.quantity)
        return item

    def issue_components(self, item: int, instant: float, quantity: float) -> None:
        for component, per_unit in self.components[item]:
            self.stock[component].issue(instant, quantity * per_unit)
