"""The simulated ERP, given the same plant."""

from andon.desks.supply.plant.loading import load_plant
from andon.desks.supply.stored.choices import DEFAULT_SEQUENCING
from andon.simulators.erp import SimulatedErp
from tests.connectors.erp import plant
from tests.supply.plants import write_plant


class Simulated:
    sale, dozen, each = "SO-1", "dozen", "each"

    def __init__(self, folder, now):
        def table(header, rows):
            return "\n".join([header, *(",".join(map(str, row)) for row in rows)])

        offers = [
            (f"{s} {i}", s, i, *terms, "dozen" * packs, 12 if packs else 1) for s, i, *terms, packs in plant.OFFERS
        ]
        tables = write_plant(
            folder / "plant",
            settings=f"setting,value\ncurrency,EUR\ntimezone,{plant.ZONE}\ncompany,{plant.COMPANY}\ndecimal_mark,.",
            rates=f"currency,rate\nUSD,{plant.EUROS_PER_DOLLAR}",
            items=table("item,uom", plant.UNITS.items()),
            stock=table("item,quantity", plant.STOCK.items()),
            bom="parent,component,quantity\nPUMP,CTRL,1\nPUMP,RESIN,0.25",
            offers=table("offer,supplier,item,lead_days,unit_price,currency,purchase_uom,units_per_pack", offers),
            orders=f"order,item,quantity,due,status\nSO-1,PUMP,{plant.PUMPS},{plant.day(plant.DUE_DAYS)},open\n"
            f"SO-2,PUMP,70,{plant.day(3)},cancelled",
            purchase_orders="po,supplier,item,quantity,promised\n"
            f"PO-1,{plant.SLOW},CTRL,{plant.ON_ORDER},{plant.day(plant.ON_ORDER_DAYS)}",
        )
        self.connector = SimulatedErp(folder, "contract")
        self.connector.create(load_plant(tables, now=now).tables, now, reference=False)

    def orders(self, key):
        return [True for _ in self.connector.orders_under(key)]

    def receive(self, number):
        self.connector.advance(40 * 86400, DEFAULT_SEQUENCING)

    def ship(self, number):
        """Its shop ships by itself."""
