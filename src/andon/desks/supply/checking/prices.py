"""Which of an item's offers are the usual ones, and what buying from another costs on top."""

from collections.abc import Sequence

from andon.desks.supply.checking.written import SPARE_UNITS
from andon.desks.supply.plant.model import Plant


class PriceList:
    """The offers for one item."""

    def __init__(self, plant: Plant, rows: Sequence[int]) -> None:
        self.rows = rows
        self._offers = offers = plant.offers
        by_price = sorted(rows, key=lambda row: (offers.unit_price[row], offers.lead_seconds[row]))
        self._approved = [row for row in by_price if plant.suppliers.approved[offers.supplier[row]]]
        free = [row for row in self._approved if offers.fee[row] == 0]
        preferred = {offers.supplier[row] for row in rows if offers.preferred[row]}
        contenders = [row for row in free if offers.supplier[row] in preferred] or free
        breaks: dict[float, int] = {}
        for row in contenders:
            if offers.supplier[row] == offers.supplier[contenders[0]]:
                breaks.setdefault(offers.min_quantity[row], row)
        self.usual = [row for _, row in sorted(breaks.items())]

    def extra_spend(self, row: int, quantity: float) -> float:
        if row in self.usual:
            return 0.0
        offers = self._offers
        reached = [usual for usual in self.usual if offers.min_quantity[usual] <= quantity + SPARE_UNITS]
        yardsticks = reached or self.usual[:1] or self._approved or [row]
        premium = offers.unit_price[row] - min(offers.unit_price[other] for other in yardsticks)
        return float(offers.fee[row] + quantity * max(premium, 0))
