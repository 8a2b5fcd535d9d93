"""Times `sales score`, `sales review` and the sales pages with 100,000 leads.

python -m benchmarks.sales_pages
"""

import re
import time
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from andon import app
from andon.simulators.company.sales_tables import conversation_rows
from benchmarks.command import andon
from tests.sales.scoring.histories import hidden, history
from tests.web.serving import client_of, patient_room, served

LEADS, HOT, CHAT_COPIES = 100_000, 20_000, 5_000
PAGES = (
    "leads leads?sort=name&page=900 leads?q=firm17 leads?stage=hot leads/L99999 conversations conversations?show=all "
    "conversations?q=firm17 conversations/web-2041-7 signals signals?page=300 signals?q=firm17 workflows "
    "workflows/templates briefing"
)


def write_chats(path: Path, count: int) -> None:
    chats = pl.DataFrame(conversation_rows(datetime.now(UTC)))
    copies = pl.DataFrame({"copy": range(count)}).join(chats, how="cross")
    named = copies.with_columns(conversation=pl.format("{}-{}", "conversation", "copy"), lead=pl.format("L{}", "copy"))
    named.drop("copy").write_csv(path)


def write_files(folder: Path) -> tuple[Path, Path]:
    leads, won, _ = history(LEADS)
    is_open, is_hot = hidden(won, 0.5)[1], np.arange(LEADS) >= LEADS - HOT
    leads.with_columns(
        name="Person " + pl.col("id"),
        status=np.select([is_hot, is_open, won], ["Hot", "New", "Won"], "Lost"),
        priority=np.where(is_hot, "High", "Medium"),
        last_contact="created",
    ).write_csv(folder / "leads.csv")
    write_chats(folder / "chats.csv", CHAT_COPIES)
    return folder / "leads.csv", folder / "chats.csv"


def time_pages(data: Path) -> None:
    """The server runs in this process, whose CPU time is then that of the requests."""
    with app.open_context(data) as context, served(patient_room(context)) as site, client_of(site) as client:
        proposal = re.findall(r"/proposals/p-\w+", client.get("/").text)[-1]
        for path in ("/", proposal, *(f"/sales/{page}" for page in PAGES.split())):
            seconds = []
            for _ in range(7):
                started = time.process_time()
                client.get(path).raise_for_status()
                seconds.append(time.process_time() - started)
            print(f"{1000 * median(seconds):5.0f} CPU ms  {path}")


if __name__ == "__main__":
    with TemporaryDirectory() as files, TemporaryDirectory() as data:
        leads, chats = write_files(Path(files))
        for command in (("score", leads, "--label", "status"), ("review", chats)):
            run = andon("sales", *command)
            print(f"sales {command[0]}: {run.cpu_seconds:.2f} CPU s, {run.megabytes:.0f} MB")
        for file in (leads, chats):
            andon("sales", "import", file, data=data)
        for workflow in ("inbound_sales", "outbound_growth", "daily_ops_briefing"):
            andon("sales", "run", workflow, data=data)
        time_pages(Path(data))
