"""Accuracy and speed of the roster's search.

python -m benchmarks.roster accuracy SOURCE REQUESTS [--multilingual]
python -m benchmarks.roster speed SOURCE REQUESTS [--entries N]

SOURCE is what `roster add` takes, or a JSON object of descriptions by name. Each line of REQUESTS has a `query`, its
`relevant` slugs (none where nothing fits) and a `lang`.
"""

import argparse
import json
import math
import random
from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import process_time

from andon import app
from andon.base.operations import Caller, Face
from andon.desks.roster import operations, stored
from andon.desks.roster.searching import Roster
from andon.faces import tools
from benchmarks.command import andon, median_run, yardstick_seconds

LONG_WORDS = 30


def loadable(source: Path, folder: Path, keep: int | None) -> Path:
    if source.is_dir() or not isinstance(described := json.loads(source.read_bytes()), dict):
        return source
    kept = random.Random(1).sample(list(described), keep or len(described))
    return written([{"slug": name, "description": described[name]} for name in kept], folder)


def written(rows: list[dict[str, str]], folder: Path) -> Path:
    (folder / "agents.json").write_text(json.dumps(rows))
    return folder / "agents.json"


def multiplied(data: Path, count: int) -> list[dict[str, str]]:
    """Entries made of the words of the stored ones, each different."""
    with app.open_context(data) as context, context.read() as tx:
        real = stored.in_use(tx)
    draw, rows = random.Random(1), []
    for number in range(count):
        one, other = draw.choices(real, k=2)
        words = f"{one.description} {other.description}".split()
        body = " ".join(one.body.split()[:60])
        rows.append({"name": f"{one.name} {number}", "description": " ".join(draw.choices(words, k=20)), "body": body})
    return rows


def accuracy(data: Path, requests: list[dict], together: bool) -> None:
    groups = defaultdict(list)
    with app.open_context(data) as context:
        index = Roster(context).index
    for each in requests:
        kind = "other languages" if each["lang"] != "en" else "English"
        long = ", long" * (len(each["query"].split()) > LONG_WORDS and not together)
        groups[kind + long].append((index.search(each["query"]), set(each["relevant"]) & set(index.ids)))
    for name, group in sorted(groups.items()):
        fitting = [
            (found, [match.id in relevant for match in found.matches], relevant)
            for found, relevant in group
            if relevant
        ]
        unfit = [found for found, relevant in group if not relevant]
        right = [found.matches[0].id in relevant for found, relevant in group if found.sure]
        print(f"{name}: {len(fitting)} fit and {len(unfit)} do not")
        figures = {
            "hit@1": [any(hits[:1]) for _, hits, _ in fitting],
            "hit@5": [any(hits) for _, hits, _ in fitting],
            "nDCG@5": [gain(hits) / gain([True] * len(relevant)) for _, hits, relevant in fitting],
            "answered": [found.confident for found, _, _ in fitting],
            "declined": [not found.confident for found in unfit],
            "sure": [found.sure for found, _, _ in fitting],
            "right when sure": right,
        }
        print("  " + ", ".join(f"{label} {mean(values):.3f}" for label, values in figures.items() if values))


def gain(hits: list[bool]) -> float:
    return sum(hit / math.log2(rank + 2) for rank, hit in enumerate(hits[:5]))


def speed(data: Path, requests: list[dict]) -> None:
    def as_hermes_does(query: str) -> None:
        with app.open_context(data, Caller(Face.HERMES)) as own:
            tools.call(own, "agency_agents_search", {"query": query})

    queries = [each["query"] for each in requests]
    with app.open_context(data) as context:
        ways = {"warm search": lambda query: operations.find(context, query), "tool call": as_hermes_does}
        for name, search in ways.items():
            for label, chosen in (("", queries), (", 12 requests in one", [". ".join(queries[:12])] * 9)):
                times = []
                for query in chosen:
                    started = process_time()
                    search(query)
                    times.append(process_time() - started)
                print(f"{name}{label}: {median(times) * 1000:.1f} ms")
    cold = median_run(lambda: andon("roster", "search", queries[0], data=data), 3)
    print(f"cold command: {cold.cpu_seconds:.2f} s, {cold.megabytes:.0f} MB. Yardstick: {yardstick_seconds():.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["accuracy", "speed"])
    parser.add_argument("source", type=Path)
    parser.add_argument("requests", type=Path, nargs="+")
    parser.add_argument("--multilingual", action="store_true")
    parser.add_argument("--together", action="store_true", help="do not report long requests apart")
    parser.add_argument("--keep", type=int, help="of a JSON object, keep this many entries")
    parser.add_argument("--entries", type=int, help="add this many made-up entries")
    parser.add_argument("--data", type=Path, help="a workspace to keep the index in")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        data = given.data or Path(scratch)
        data.mkdir(exist_ok=True)
        (data / "andon.toml").write_text("[matching]\nmultilingual = true\n" * given.multilingual)
        added = andon("roster", "add", loadable(given.source, data, given.keep), data=data)
        print(f"roster add: {added.cpu_seconds:.1f} s")
        if given.entries:
            more = written(multiplied(data, given.entries), data)
            print(f"{given.entries:,} more: {andon('roster', 'add', more, data=data).cpu_seconds:.1f} s")
        for file in given.requests:
            print(file.name)
            requests = list(map(json.loads, file.read_text("utf-8").splitlines()))
            if given.measure == "accuracy":
                accuracy(data, requests, given.together)
            else:
                speed(data, requests)


if __name__ == "__main__":
    main()
