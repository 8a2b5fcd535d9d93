"""Times `andon supply sync` against the fake ERPs of the tests, which run in this process and are not counted."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.command import andon, yardstick_seconds
from tests.connectors.erp.fake_erpnext import FakeErpNext
from tests.connectors.erp.fake_odoo import FakeOdoo
from tests.connectors.erp.sites import connect

LINES_PER_ORDER, LINES_PER_ITEM = 4, 5


def fill(site: FakeErpNext | FakeOdoo, lines: int) -> None:
    items = [f"PART-{number:06}" for number in range(lines // LINES_PER_ITEM)]
    for item in items:
        site.add_product(item)
    for first in range(0, lines, LINES_PER_ORDER):
        site.add_sale([(items[line % len(items)], 1 + line % 9) for line in range(first, first + LINES_PER_ORDER)])


def main() -> None:
    print(f"Yardstick {yardstick_seconds():.2f} s")
    for fake in (FakeErpNext, FakeOdoo):
        for lines in (10_000, 100_000):
            with fake().serving() as site, TemporaryDirectory() as data:
                fill(site, lines)
                os.environ["ANDON_ERP_SECRET"] = site.secret
                connect(site, Path(data), page_size=1000)
                first = andon("supply", "sync", data=data)
                calls, again = len(site.calls), andon("supply", "sync", data=data)
            assert {each["table"]: each["rows"] for each in first.result["tables"]}["orders"] > lines
            print(
                f"{fake.__name__} {lines:,} lines: {first.cpu_seconds:.1f} CPU s, {first.megabytes:.0f} MB, "
                f"{calls} requests; unchanged {again.cpu_seconds:.1f} CPU s"
            )


if __name__ == "__main__":
    main()
