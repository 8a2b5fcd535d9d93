"""Each desk's main jobs and the ledger's, through every face, at the usual size and at ten times that.

python -m benchmarks.jobs GENERATOR ROSTER [--hermes PYTHON] [--seed N] [--sizes 1 10] [--only WORD...] [--keep FOLDER]

GENERATOR writes a plant, as for benchmarks.planning, and ROSTER is what `roster add` takes. It runs on Linux.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from andon import app
from andon.base.operations import AnyOperation, Face
from andon.ledger.context import Context, random_id
from benchmarks import faces, machine_logs, roster, sales, sales_pages
from benchmarks.command import andon, yardstick_seconds
from benchmarks.faces import Inputs
from benchmarks.scout import EXAMPLES, TENANT

OPERATIONS = {each.name: each for each in app.OPERATIONS}
REQUEST = "our welding cell keeps missing its weekly output, who can look into why"
MOST_CALLS, ENOUGH_SECONDS = 5, 1.0


def set_up(folder: Path, size: int, given: argparse.Namespace) -> None:
    """Writes the inputs and stores them in one workspace, as a company that uses every desk has them."""
    data, seed = folder / "data", given.seed
    data.mkdir(parents=True)
    (data / "andon.toml").write_text(f"[tools]\nfolders = {json.dumps([str(folder)])}\n")
    plant = ["--items", 2_000 * size, "--orders", 1_000 * size, "--seed", seed, "--rich", "--load", 0.6]
    subprocess.run([sys.executable, given.generator, folder / "plant", *map(str, plant)], check=True)
    machine_logs.write_logs(folder / "logs", 200_000 * size, False, 20 * size, seed)
    sales.write_leads(folder / "leads.csv", 10_000 * size, seed)
    sales_pages.write_chats(folder / "chats.csv", 200 * size)
    listings = json.loads((EXAMPLES / "catalog.json").read_bytes())
    copies = [each | {"listing_id": f"{each['listing_id']}-{n}"} for n in range(size) for each in listings]
    (folder / "catalog.json").write_text(json.dumps(copies))

    def store(*words: object) -> Any:
        run = andon(*words, data=data)
        print(f"The first {words[0]} {words[1]}: {run.cpu_seconds:.2f} CPU s", flush=True)
        return run.result

    store("supply", "import", folder / "plant")
    store("supply", "open")
    store("fleet", "import", folder / "logs")
    store("sales", "import", folder / "leads.csv")
    store("sales", "run", "inbound_sales")
    agents = store("roster", "add", given.roster)["agents"]
    if size > 1:
        store("roster", "add", roster.written(roster.multiplied(data, agents * (size - 1)), folder))


def jobs(folder: Path, context: Context) -> Iterator[tuple[str, str, Inputs | Callable[[], Inputs]]]:
    """An operation, a remark and its inputs, or a function that makes them anew for each call."""

    def run(name: str, **inputs: object) -> Any:
        return OPERATIONS[name].run(context, inputs)

    def mail() -> Inputs:
        return {"ids": (run("inbox", desk="sales", limit=1).items[0].id,)}

    def approved_recovery() -> Inputs:
        case = run("supply plan", id=run("supply seed", workspace_id=random_id()).id)
        run("supply select", id=case.id, option=case.recommended, expected_revision=case.revision)
        return {"ids": (run("inbox", desk="supply", status="approved").items[0].id,)}

    backups = (folder / f"{random_id()}.zip" for _ in count())
    yield "supply check", "", {"plant": folder / "plant"}
    yield "supply check", "stored", {}
    yield "supply import", "unchanged", {"plant": folder / "plant"}
    yield "supply case", "", {"id": next(each.id for each in run("supply list").cases if not each.simulated)}
    yield "fleet oee", "", {"logs": folder / "logs"}
    yield "fleet analyze", "stored", {}
    yield "sales import", "unchanged", {"file": folder / "leads.csv"}
    yield "sales run", "again", {"workflow": "inbound_sales"}
    yield "sales brief", "", {}
    yield "sales leads", "search", {"search": "firm 42"}
    yield "sales score", "", {"file": folder / "leads.csv", "label": "status"}
    yield "sales review", "", {"file": folder / "chats.csv"}
    yield "roster search", "", {"query": REQUEST}
    yield "roster find", "", {"query": REQUEST}
    yield "scout preview", "", {"text": REQUEST, "catalog": folder / "catalog.json", "tenant": TENANT}
    yield "inbox", "", {"limit": 20}
    yield "show", "", {"id": mail()["ids"][0]}
    yield "approve", "a mail", mail
    yield "execute", "a recovery", approved_recovery
    yield "audit", "", {"limit": 50}
    yield "audit", "verify", {"verify": True, "limit": 1}
    yield "backup", "", lambda: {"file": next(backups)}
    yield "restore", "", lambda: {"file": run("backup", file=next(backups)).path}


def cell(face: Face | None, call: faces.Call, operation: AnyOperation[Context], inputs: Callable[[], Inputs]) -> str:
    if not (faces.offers(face, operation) and faces.takes(face, operation, first := inputs())):
        return ""
    # The first call in a running process loads what the operation needs. A command always has to.
    seconds = [call(operation, first)][: face is Face.CLI]
    while len(seconds) < MOST_CALLS and sum(seconds) < ENOUGH_SECONDS:
        seconds.append(call(operation, inputs()))
    return f"{median(seconds) * 1000:,.0f}"


def measure(folder: Path, given: argparse.Namespace) -> None:
    with ExitStack() as stack:
        context = stack.enter_context(app.open_context(folder / "data"))
        calls = faces.open_all(stack, context, given.hermes)
        print(f"{'Median CPU ms':28}", *(f"{face or 'work':>7}" for face in calls))
        for name, remark, inputs in jobs(folder, context):
            if not given.only or set(given.only) & set(name.split()):
                make = inputs if callable(inputs) else partial(dict, inputs)
                cells = [cell(face, call, OPERATIONS[name], make) for face, call in calls.items()]
                print(f"{f'{name} {remark}':28}", *(f"{each:>7}" for each in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("generator", type=Path)
    parser.add_argument("roster", type=Path)
    parser.add_argument("--hermes", help="the Python of a Hermes that has Andon installed")
    parser.add_argument("--seed", type=int, default=4111)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--only", nargs="+", help="words of the commands to time")
    parser.add_argument("--keep", type=Path, help="a folder for the inputs and workspaces, which later runs use again")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for size in given.sizes:
            print(f"{size} times the usual size; yardstick {yardstick_seconds():.2f} s")
            folder = (given.keep or Path(scratch)).absolute() / str(size)
            if not folder.exists():
                set_up(folder, size, given)
            measure(folder, given)


if __name__ == "__main__":
    main()
