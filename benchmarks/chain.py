"""From a supplier's notice to the inbox, as whole commands: python -m benchmarks.chain PLANT

The notice delays the plant's largest purchase orders that are still to come.
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from andon import app
from andon.desks.supply.stored.current import stored_plant
from benchmarks.command import Run, andon, yardstick_seconds

ORDERS = 3


def main(plant: Path) -> None:
    with TemporaryDirectory() as data:

        def step(name: str, *arguments: object) -> Run:
            run = andon(*arguments, data=data)
            print(f"{name:<28} {run.cpu_seconds:5.2f} CPU s")
            return run

        step("import", "supply", "import", plant)
        with app.open_context(Path(data)) as context:
            stored = stored_plant(context).plant
        lines = stored.purchase_orders.take(stored.purchase_orders.expected > stored.now)
        orders = list(dict.fromkeys(lines.po[lines.quantity.argsort()[::-1]]))[:ORDERS]
        step("worker, nothing to follow", "worker", "--once")
        text = "\n".join(f"PO {po} is delayed by another 8 weeks." for po in orders)
        proposed = step("notice", "supply", "notice", text).result["proposals"]
        step("approve", "approve", *(each["id"] for each in proposed))
        step("worker, following", "worker", "--once")
        step("worker, nothing new", "worker", "--once")
        inbox = step("inbox", "inbox", "--limit", 1000).result
    print(
        f"{len(stored.orders):,} order lines, {len(inbox['stories'])} stories",
        Counter(each["kind"] for each in inbox["items"]),
    )
    print(f"Yardstick {yardstick_seconds():.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
