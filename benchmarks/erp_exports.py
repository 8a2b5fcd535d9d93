"""Times the loading of a large plant in each ERP's layout: python -m benchmarks.erp_exports [ORDER_LINES]"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from andon.desks.supply.plant.loading import load_plant

EXAMPLES = Path(__file__).parents[1] / "examples"
LINES_IN_AN_ORDER = 4

# For each file: how many order lines there are for each added row, and that row's own and child cells.
ROWS = {
    "erpnext": {
        "item.csv": (5, "P{n},Part {n},Nos,1,0.0,5,0.0", "Nos,1.0,Weser Metall"),
        "item-price.csv": (5, "P{n},Standard Buying,1,,Nos,1.{n},EUR,0,2026-01-01", ""),
        "bin.csv": (5, "P{n},Stores - DL", "{n}.0"),
        "sales-order.csv": (1, "S{order},Customer {order},To Deliver", "r{n},P{item},3.0,Nos,1.0,0.0,2026-04-{day}"),
    },
    "odoo": {
        "product.product.csv": (5, "P{n},Part {n},Goods,True,Units,Units", "Buy"),
        "product.supplierinfo.csv": (5, "1,Weser Metall,[P{n}] Part {n},0.0,Units,1.{n},EUR,5,", ""),
        "stock.quant.csv": (5, "[P{n}] Part {n},WH/Stock,Internal Location", "{n}.0"),
        "sale.order.csv": (
            1,
            "S{order},Customer {order},Sales Order,2026-04-{day} 12:00:00,",
            "[P{item}] Part {item},3.0,Units,0.0",
        ),
    },
}


def write_exports(erp: str, folder: Path, lines: int) -> None:
    shutil.copytree(EXAMPLES / erp, folder)
    for name, (share, own, child) in ROWS[erp].items():
        with (folder / name).open("a") as file:
            for n in range(lines // share):
                order, position = divmod(n, LINES_IN_AN_ORDER)
                start = "," * own.count(",") if share == 1 and position else own
                file.write(f"{start},{child}\n".format(n=n, order=order, item=n % (lines // 5), day=10 + order % 20))


def main(lines: int) -> None:
    for erp in ROWS:
        with tempfile.TemporaryDirectory() as scratch:
            write_exports(erp, Path(scratch) / erp, lines)
            started = time.process_time()
            plant = load_plant(Path(scratch) / erp, now=time.time()).plant
            seconds = time.process_time() - started
        print(f"{erp}: {len(plant.orders):,} order lines and {len(plant.items):,} items in {seconds:.2f} CPU s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
