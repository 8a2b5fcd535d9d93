"""The rules for new purchases and for purchase orders that are already open."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isclose, isnan

from andon.base.messages import Message
from andon.base.working_time import DAY, Calendar, Shift
from andon.desks.supply.checking import messages
from andon.desks.supply.checking.diary import Diary
from andon.desks.supply.checking.inspection import Inspection, about
from andon.desks.supply.checking.prices import PriceList
from andon.desks.supply.checking.written import SPARE_SECONDS, SPARE_UNITS, PullIn, Purchase, is_multiple
from andon.desks.supply.plant.model import Source

_MONDAY_TO_FRIDAY = Calendar("", tuple(Shift(weekday, 0, int(DAY)) for weekday in range(5)))


class Buying:
    def __init__(self, inspection: Inspection) -> None:
        self._inspection = inspection
        self._plant = plant = inspection.plant
        self._hours = inspection.diaries.get(plant.calendar)
        self._working_week = self._hours or Diary(_MONDAY_TO_FRIDAY, plant.zone)
        self._bought: defaultdict[int, float] = defaultdict(float)
        rows = defaultdict(list)
        for row, item in enumerate(plant.offers.item.tolist()):
            rows[item].append(row)
        self.price_lists = {item: PriceList(plant, offers) for item, offers in rows.items()}
        self.extra_spend = self.value = self.value_days = 0.0

    def receive_open_orders(self, pull_ins: Sequence[PullIn]) -> None:
        plant, lines = self._plant, self._plant.purchase_orders
        asked, granted = {(pull_in.po, pull_in.item) for pull_in in pull_ins}, set()
        for line, item in enumerate(lines.item.tolist()):
            key, comes = (lines.po[line], plant.items.id[item]), float(lines.expected[line])
            if key in asked and not isnan(lines.pull_in_to[line]):
                granted.add(key)
                comes = float(lines.pull_in_to[line])
                self.extra_spend += float(lines.pull_in_fee[line])
            if comes < plant.now:
                comes = plant.now + plant.overdue_seconds
            received = self._hours.receives(comes) if self._hours else comes
            self._inspection.stock[item].receive(received, float(lines.quantity[line]))
        for pull_in in pull_ins:
            if (pull_in.po, pull_in.item) not in granted:
                self._inspection.flag(pull_in, messages.NO_PULL_IN, po=pull_in.po, item=pull_in.item)

    def place(self, purchase: Purchase) -> None:
        inspection, plant = self._inspection, self._plant
        item = inspection.admit(purchase, purchase.ordered)
        if item is None:
            return
        inspection.stock[item].receive(purchase.arrives, purchase.quantity)
        if plant.items.source[item] != Source.BUY:
            inspection.flag(purchase, messages.NOT_BOUGHT, item=purchase.item)
        for instant in (purchase.ordered, purchase.arrives):
            if self._hours and not self._hours.is_open(instant):
                inspection.flag(purchase, messages.CLOSED, time=plant.moment(instant))

        # With no id, several rows may be meant. The purchase is read as the cheapest one that allows it.
        readings = {offer: list(self._breaches(purchase, offer)) for offer in self._offers_meant(purchase, item)}
        if not readings:
            inspection.flag(purchase, messages.UNKNOWN_OFFER, supplier=purchase.supplier, item=purchase.item)
            return
        extra = {offer: self.price_lists[item].extra_spend(offer, purchase.quantity) for offer in readings}
        offer = min(readings, key=lambda row: (len(readings[row]), extra[row], plant.offers.unit_price[row]))
        inspection.breaches += readings[offer]
        self._bought[offer] += purchase.quantity
        value = purchase.quantity * float(plant.offers.unit_price[offer])
        self.extra_spend += extra[offer]
        self.value += value
        self.value_days += value * (purchase.ordered - plant.now) / DAY

    def _offers_meant(self, purchase: Purchase, item: int) -> list[int]:
        offers, suppliers = self._plant.offers, self._plant.suppliers
        return [
            row
            for row in (self.price_lists[item].rows if item in self.price_lists else ())
            if suppliers.id[offers.supplier[row]] == purchase.supplier and purchase.offer in ("", offers.id[row])
        ]

    def _breaches(self, purchase: Purchase, offer: int) -> Iterator[Message]:
        plant, offers, quantity = self._plant, self._plant.offers, purchase.quantity
        if not plant.suppliers.approved[offers.supplier[offer]]:
            yield about(purchase, messages.UNAPPROVED, supplier=purchase.supplier)
        if quantity < (minimum := float(offers.min_quantity[offer])) - SPARE_UNITS:
            yield about(purchase, messages.UNDER_MINIMUM, quantity=quantity, minimum=minimum)
        if (multiple := float(offers.multiple[offer])) and not is_multiple(quantity, multiple):
            yield about(purchase, messages.NOT_A_MULTIPLE, quantity=quantity, multiple=multiple)
        if (total := self._bought[offer] + quantity) > (maximum := float(offers.max_quantity[offer])) + SPARE_UNITS:
            yield about(purchase, messages.OVER_MAXIMUM, quantity=total, maximum=maximum)
        # Waiting does not dodge a cutoff that has been missed.
        soonest = max(self._delivery(offer, ordered) for ordered in (plant.now, purchase.ordered))
        if purchase.arrives < soonest - SPARE_SECONDS:
            yield about(purchase, messages.TOO_SOON, time=plant.moment(soonest))
        packs, price = quantity / float(offers.units_per_pack[offer]), offers.quoted_price[offer]
        stated = [(purchase.order_quantity, packs), (purchase.unit_price, float(price or 0))]
        if purchase.currency not in ("", offers.currency[offer]) or not all(
            written is None or isclose(written, right, abs_tol=2e-6) for written, right in stated
        ):
            yield about(purchase, messages.WRONG_TERMS, quantity=packs, currency=offers.currency[offer], price=price)

    def _delivery(self, offer: int, ordered: float) -> float:
        plant, suppliers = self._plant, self._plant.suppliers
        supplier, clock = plant.offers.supplier[offer], plant.moment(ordered)
        if clock.hour * 3600 + clock.minute * 60 + clock.second > suppliers.cutoff_seconds[supplier]:
            ordered += float(suppliers.cutoff_delay_seconds[supplier])
        if days := float(plant.offers.lead_working_days[offer]):
            diary = self._inspection.diaries.get(suppliers.calendar[supplier], self._working_week)
            ordered = diary.working_days_after(ordered, days)
        return ordered + float(plant.offers.lead_seconds[offer])
