"""Times the supply pages on a stored plant, and the start of the demo.

python -m benchmarks.pages PLANT
"""

import argparse
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import unescape
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from benchmarks.command import andon, serving


@contextmanager
def visiting(data: str, *arguments: str) -> Iterator[httpx.Client]:
    with serving(data, *arguments) as url, httpx.Client(base_url=url, trust_env=False, timeout=600) as client:
        yield client


def seconds(client: httpx.Client, path: str) -> float:
    started = time.perf_counter()
    client.get(path).raise_for_status()
    return time.perf_counter() - started


def time_demo() -> None:
    with TemporaryDirectory() as folder:
        for run in ("first", "second"):
            started = time.perf_counter()
            with visiting(folder, "demo", "--no-browser") as client:
                page, shown = client.get("/").text, time.perf_counter() - started
                while "data-refresh" in page:
                    time.sleep(0.05)
                    page = client.get("/").text
                print(f"demo, {run} run: a page in {shown:.2f} s, decisions in {time.perf_counter() - started:.2f} s")


def time_pages(plant: str) -> None:
    with TemporaryDirectory() as folder:
        andon("supply", "open", plant, data=folder)
        with visiting(folder, "serve") as client:

            def link(path: str, pattern: str) -> str:
                return unescape(re.findall(f'href="({pattern}[^"]*)"', client.get(path).text)[0])

            print(f"{1000 * seconds(client, '/supply/orders'):7.0f} ms  the first page, which plans")
            case = link("/supply/cases", "/supply/cases/c-")
            paths = ["/", "/supply/orders", "/supply/orders?show=all&sort=item&page=3", "/supply/orders?show=all&q=1"]
            paths += [link("/supply/orders", "/supply/orders/timeline"), "/supply/parts", "/supply/parts?q=1"]
            paths += [link("/supply/parts", "/supply/parts/stock"), "/supply/load", "/supply/what-if", "/supply/data"]
            paths += ["/supply/cases", *(f"{case}?tab={tab}" for tab in ("overview", "plan", "activity", "outcome"))]
            with suppress(IndexError):
                paths.append(link("/supply/load", "/supply/load/centre"))
            for path in paths:
                first, *rest = (1000 * seconds(client, path) for _ in range(8))
                print(f"{median(rest):7.0f} ms  {path} ({first:.0f} ms the first time)")
            what_if = link("/supply/what-if", r"/supply/what-if\?")
            print(f"{1000 * median(seconds(client, f'{what_if}{n}') for n in range(3)):7.0f} ms  a new what-if")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plant")
    plant = parser.parse_args().plant
    time_demo()
    time_pages(plant)
