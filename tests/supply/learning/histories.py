"""Receipts of simulated suppliers whose slips are known."""

from datetime import datetime, timedelta
from random import Random

TODAY = datetime.fromisoformat("2026-01-05")
HEADER = "po,supplier,item,ordered,promised,received"


def history(supplier, slip, count=120, *, seed=0, every_days=3.0, until=TODAY, lines=1):
    """`slip` takes the generator and the time of ordering, and gives days. Each line draws its own."""
    random, rows = Random(f"{supplier}{seed}"), []
    for number in range(count):
        day = (until - timedelta(50 + number * every_days)).replace(hour=0, minute=0, second=0)
        ordered = day + timedelta(hours=random.randrange(8, 18), minutes=10)
        promised = day + timedelta(random.randint(5, 11))
        for line in range(lines):
            received = promised + timedelta(slip(random, ordered))
            dates = f"{ordered:%Y-%m-%d %H:%M},{promised:%Y-%m-%d},{received:%Y-%m-%d}"
            rows.append(f"{supplier}-{seed}-{number},{supplier},PART-{line},{dates}")
    return rows


def receipts(*histories):
    return "\n".join([HEADER, *(row for rows in histories for row in rows)])


def punctual(random, ordered):
    return 0


def late_by(*days):
    return lambda random, ordered: random.choice(days)
