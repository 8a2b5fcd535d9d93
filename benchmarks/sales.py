"""Times the sales desk's commands on invented leads, a fifth of whom are due: python -m benchmarks.sales [LEADS]."""

import csv
import random
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from andon import app
from andon.ledger.operations import deciding
from benchmarks.command import andon, yardstick_seconds

HEADER = "id,name,email,company,phone,source,status,priority,last_contact,opted_out,industry,employees,notes"
SOURCES = ("website", "referral", "trade fair", "advert")


def write_leads(path: Path, count: int, seed: int = 7) -> None:
    draw, now = random.Random(seed), datetime.now(UTC)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER.split(","))
        for number in range(count):
            due, source = number % 5 == 0, draw.choice(SOURCES)
            closed = "won" if draw.random() < 0.2 + 0.4 * (source == "referral") else "lost"
            name = " ".join("".join(draw.choices("aeilmnorst", k=6)).title() for _ in range(2))
            who = (f"L{number}", name, f"p{number}@firm{number % 5000}.example", f"Firm {number % 5000}")
            standing = (closed if number % 5 == 1 else "new", "high" if due else "low")
            contacted = (now - timedelta(days=draw.uniform(3, 90))).isoformat(timespec="seconds")
            own = (f"industry {draw.randrange(30)}", draw.randrange(5, 900), "Met at the spring fair")
            writer.writerow((*who, f"+1 555 {number:07}", source, *standing, contacted, "no", *own))


def approval_milliseconds(data: Path) -> float:
    """Inside one process, since starting Python takes longer than approving."""
    ids = [item["id"] for item in andon("inbox", "--limit", 51, data=data).result["items"]]
    times = []
    with app.open_context(data) as context:
        for id in ids:
            started = process_time()
            deciding.approve(context, (id,))
            times.append(process_time() - started)
    return 1000 * median(times)


def main(count: int) -> None:
    print(f"{count:,} leads; yardstick {yardstick_seconds():.2f} s")
    with TemporaryDirectory() as folder:
        data, file = Path(folder, "data"), Path(folder, "leads.csv")
        write_leads(file, count)
        for label, *words in (
            ("import, into a new workspace", "import", file),
            ("import again", "import", file),
            ("inbound_sales", "run", "inbound_sales"),
            ("inbound_sales again", "run", "inbound_sales"),
            ("outbound_growth", "run", "outbound_growth"),
            ("daily_ops_briefing", "run", "daily_ops_briefing"),
            ("search", "leads", "--search", "firm 42"),
            ("export", "export", Path(folder, "out.csv")),
        ):
            run = andon("sales", *words, data=data)
            made = {key: value for key, value in run.result.items() if key.endswith("created")}
            print(f"{label:30}{run.cpu_seconds:7.2f} CPU s{run.megabytes:7.0f} MB  {made or ''}", flush=True)
        print(f"{'approve one':30}{approval_milliseconds(data):7.1f} CPU ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
